//! `zhbox diff`: behaviour under the rules against real Go's, with causes.

use std::collections::BTreeMap;
use std::io::Write;

use zhbox_driver::diff::Verdict;
use zhbox_driver::{Error, Written};
use zhbox_ir::RuleSet;

use crate::args::{BuildFlags, DiffArgs};
use crate::report::{basis, comparison, print_json, progress};
use crate::status::{Outcome, Status};

pub fn run(args: &DiffArgs) -> Outcome {
    let (sets, build) = rule_sets(&args.build, &args.workload.targets)?;
    let session = super::open(&build, &args.workload.targets)?;
    let workload = args.workload.workload(&session)?;
    let config = super::machine(&args.machine, args.workload.to_arguments());
    let (mut tally, mut written) = (BTreeMap::<Verdict, u64>::new(), Ok(()));
    let spinner = progress::spinner("comparing with real Go");
    let result = session.diff(&workload, &sets, &config, &mut |it| {
        *tally.entry(it.verdict).or_default() += 1;
        let print = || match it.verdict {
            _ if build.json => print_json(&comparison::record(&it)),
            Verdict::Same => Ok(()),
            _ if it.like.is_some() => Ok(()),
            _ => writeln!(anstream::stdout(), "{}", comparison::describe(&it)),
        };
        if written.is_ok() {
            written = spinner.suspend(print);
        }
    });
    spinner.finish_and_clear();
    written?;
    if tally.is_empty() && result.is_ok() {
        let message =
            "no test ran, so there is nothing to compare; choose others with -run, or functions with --func";
        return Err(Error::Usage(message.into()).into());
    }
    if !build.json && !tally.is_empty() {
        writeln!(anstream::stdout(), "{}", comparison::summary(&tally))?;
        basis::print(&sets)?;
    }
    result?;
    Ok(tally.keys().map(|&verdict| status_of(verdict)).max().unwrap_or(Status::Fine))
}

/// The rule sets to compare under, and the flags with the first of them, which decides the Go release.
pub fn rule_sets(flags: &BuildFlags, targets: &[String]) -> Result<(Vec<RuleSet>, BuildFlags), Error> {
    let (mut sets, default) = (Vec::new(), super::default_options(flags, targets)?.rules);
    for text in &flags.rules {
        let rules = Written::parse(text, sets.first().unwrap_or(&default))?.rules;
        sets.extend((!sets.contains(&rules)).then_some(rules));
    }
    sets.extend(sets.is_empty().then_some(default));
    Ok((sets, BuildFlags { rules: flags.rules.iter().take(1).cloned().collect(), ..flags.clone() }))
}

pub fn status_of(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Same | Verdict::Unspecified => Status::Fine,
        Verdict::Doubted | Verdict::Diverges => Status::Finding,
        Verdict::Fault | Verdict::Unfinished => Status::Unfinished,
    }
}
