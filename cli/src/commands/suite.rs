//! `zhbox suite`: `diff` on a folder of cases, held to a list of expected divergences.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use serde_json::json;
use zhbox_driver::Error;
use zhbox_driver::diff::Comparison;
use zhbox_driver::diff::suite::{Check, Settings, Standing, Suite};

use crate::args::SuiteArgs;
use crate::report::style::{BAD, GOOD};
use crate::report::words::{counted, grouped, printable};
use crate::report::{basis, check_files, comparison, junit, print_json, progress, write_file};
use crate::status::{Outcome, Status};

pub fn run(args: &SuiteArgs) -> Outcome {
    let folder = Vec::from_iter(std::path::absolute(&args.folder).map(|it| it.display().to_string()));
    let (sets, build) = super::diff::rule_sets(&args.batch.build, &folder)?;
    let options = super::options(&build, &folder)?;
    let suite = Suite::open(&args.folder, args.expected.as_deref())?;
    let list = suite.list().to_owned();
    let outputs = [("--update", &args.update.then(|| list.clone())), ("--junit", &args.junit)];
    check_files(&outputs, &args.batch.build.rules, &[], || {
        Vec::from_iter((!args.update).then(|| list.clone()))
    })?;
    let cases = suite.cases(args.shard);
    let bar = progress::bar(cases.len() as u64, "cases");
    let settings = Settings {
        options: &options,
        sets: &sets,
        functions: args.func.as_deref(),
        config: &super::machine(&args.batch.machine, Vec::new()),
        jobs: args.batch.jobs,
        progress: &|case| {
            bar.set_message(printable(case));
            bar.inc(1);
        },
    };
    let checks = suite.run(&cases, &settings, &progress::fetch_bar());
    bar.finish_and_clear();
    let mut checks = checks?;
    if checks.is_empty() && args.shard.is_none() {
        return Err(Error::Usage(format!("{} holds nothing to compare", args.folder.display())).into());
    }
    if args.update {
        suite.update(&mut checks)?;
    }
    if let Some(path) = &args.junit {
        write_file(path, junit::report(&checks))?;
    }
    match build.json {
        true => checks.iter().try_for_each(|check| print_json(&record(check)))?,
        false => print(&checks, cases.len()).and_then(|()| basis::print(&sets))?,
    }
    Ok(checks.iter().map(|check| status_of(&check.standing)).max().unwrap_or(Status::Fine))
}

fn status_of(standing: &Standing) -> Status {
    match standing {
        Standing::AsExpected => Status::Fine,
        Standing::Failed(_) | Standing::Broken(Error::Refused(_)) => Status::Finding,
        Standing::Undecided(_) | Standing::Broken(Error::RealGo(_)) => Status::Unfinished,
        Standing::Broken(_) => Status::Invalid,
    }
}

fn record(check: &Check) -> serde_json::Value {
    let mut record = check
        .comparison
        .as_ref()
        .map_or_else(|| json!({ "func": check.name, "rules": check.rules }), comparison::record);
    record["case"] = json!(check.case);
    record["problem"] = json!(check.standing.problem());
    record
}

fn print(checks: &[Check], cases: usize) -> std::io::Result<()> {
    let (mut out, mut tally, mut problems) = (anstream::stdout(), BTreeMap::new(), 0);
    let mut told = BTreeSet::new();
    for check in checks {
        check.comparison.iter().for_each(|it| *tally.entry(it.verdict).or_default() += 1);
        let Some(problem) = check.standing.problem() else { continue };
        problems += 1;
        let title = format!("{} {}", check.case, check.name);
        let problem = printable(problem.lines().next().unwrap_or_default());
        writeln!(out, "{BAD}FAIL{BAD:#} {}: {problem}", printable(title.trim_end()))?;
        let is_told =
            |it: &Comparison| it.like.iter().any(|like| told.contains(&(&check.case, &check.rules, like)));
        let news = check.comparison.as_ref().filter(|it| !is_told(it));
        writeln!(out, "{}", news.map_or_else(String::new, comparison::describe))?;
        told.insert((&check.case, &check.rules, &check.name));
    }
    let ending = if problems == 0 {
        format!("{GOOD}all as expected{GOOD:#}")
    } else {
        format!("{BAD}{problems} not as expected{BAD:#}")
    };
    writeln!(out, "{}: {}; {ending}", counted(grouped(cases as u64), "case"), comparison::summary(&tally))
}
