//! `zhbox compare`: two sets of bills side by side, or go2cs's own readings beside each preset's bills.

use std::collections::BTreeSet;
use std::path::Path;

use zhbox_driver::compare::{Agreement, Faults, Fit, Reading, Readings, Rebiller, Setting, changes};
use zhbox_driver::{Error, Session};
use zhbox_ir::{Preset, RuleSet};
use zhbox_vm::Config;

use crate::args::{BuildFlags, CompareArgs};
use crate::report::lab::compare as layout;
use crate::report::words::printable;
use crate::report::{self, progress};
use crate::status::{Outcome, Status};

pub fn run(args: &CompareArgs) -> Outcome {
    let first = Readings::read(&args.first)?;
    let saved = match &args.second[..] {
        [path] if is_saved(Path::new(path)) => match Readings::read(path.as_ref())? {
            Readings::Zhbox(_) if !args.batch.build.rules.is_empty() => {
                return Err(usage("two files are compared as they are, so --rules means nothing").into());
            }
            Readings::Zhbox(readings) => Some(readings),
            Readings::Go2cs(_) => {
                return Err(usage("go2cs's readings go first, and zhbox's bills second").into());
            }
        },
        _ => None,
    };
    let config = super::machine(&args.batch.machine, args.args.clone());
    match first {
        Readings::Zhbox(before) => compare_bills(args, before, saved, &config),
        Readings::Go2cs(theirs) => compare_with_go2cs(args, theirs, saved, &config),
    }
}

/// A folder, a Go file and an import path are workloads.
fn is_saved(path: &Path) -> bool {
    let has_extension =
        |known: &[&str]| path.extension().is_some_and(|it| known.iter().any(|known| it == *known));
    !path.is_dir() && !has_extension(&["go"]) && (path.exists() || has_extension(&["json", "jsonl"]))
}

fn usage(message: &str) -> Error {
    Error::Usage(message.to_owned())
}

fn compare_bills(
    args: &CompareArgs,
    mut before: Vec<Reading>,
    saved: Option<Vec<Reading>>,
    config: &Config,
) -> Outcome {
    if args.batch.build.rules.len() > 1 {
        return Err(usage("saved bills are compared with one rule set; `zhbox whatif` compares many").into());
    }
    let recorded = Setting::shared_by(&before);
    let (after, setting, status) = match saved {
        Some(after) => {
            let setting = Setting::shared_by(&after);
            (after, setting, Status::Fine)
        }
        None => {
            let sessions = open(args, &as_recorded(args, recorded.as_ref())?, &before)?;
            keep_targets(args, &sessions, &mut before)?;
            let (after, faults) = bill(args, &sessions, &before, config)?;
            note_faults(&faults);
            let setting = Some(Setting::of(&sessions[0]));
            (after, setting, if faults.is_empty() { Status::Fine } else { Status::Unfinished })
        }
    };
    if let Some((old, new)) = recorded.zip(setting.as_ref()).filter(|(old, new)| old != *new) {
        report::note(printable(&format!("the first bills are under {old}, and the second under {new}")));
    }
    let changes = changes(&before, &after);
    match args.batch.build.json {
        true => layout::print_changes_as_json(&changes)?,
        false => {
            layout::changes(&changes, args.top).print()?;
            setting.map_or(Ok(()), |it| print_basis(&it.rules))?;
        }
    }
    if !changes.iter().any(|it| it.before.is_some() && it.after.is_some()) {
        return Err(usage("the two sides have no measurement in common").into());
    }
    Ok(status)
}

/// The flags that bill under the `recorded` rules again, unless the user has chosen others.
fn as_recorded(args: &CompareArgs, recorded: Option<&Setting>) -> Result<BuildFlags, Error> {
    match recorded.filter(|_| args.batch.build.rules.is_empty()) {
        None => Ok(args.batch.build.clone()),
        Some(Setting { rules, go }) if rules.parse::<RuleSet>().is_ok() => {
            super::flags_for(rules, go, &args.batch.build, &args.second)
        }
        Some(Setting { rules, .. }) => Err(usage(&printable(&format!(
            "{} was billed under `{rules}`; name its rules file, or other rules, with --rules",
            args.first.display()
        )))),
    }
}

/// Ends the report with what the preset stands on, if `rules` start with one.
fn print_basis(rules: &str) -> std::io::Result<()> {
    report::basis::print(&rules.split([',', ';']).next().and_then(|preset| preset.parse().ok()))
}

fn compare_with_go2cs(
    args: &CompareArgs,
    mut theirs: Vec<Reading>,
    saved: Option<Vec<Reading>>,
    config: &Config,
) -> Outcome {
    let mut candidates = Vec::from_iter(saved.map(|ours| (args.second[0].clone(), (ours, Vec::new()))));
    if candidates.is_empty() {
        let presets = Preset::ALL.iter().filter(|it| **it != Preset::Go).map(|it| it.name().to_owned());
        let all = if args.batch.build.rules.is_empty() {
            presets.collect()
        } else {
            args.batch.build.rules.clone()
        };
        let mut opened = Vec::new();
        for rules in all {
            let build = BuildFlags { rules: vec![rules.clone()], ..args.batch.build.clone() };
            opened.push(open(args, &build, &theirs).map(|sessions| (rules, sessions)));
        }
        // The Go of one preset may lack the packages, but a rule set that the user names must do.
        if args.batch.build.rules.is_empty() && opened.iter().any(Result::is_ok) {
            opened.retain(Result::is_ok);
        }
        let opened = opened.into_iter().collect::<Result<Vec<_>, _>>()?;
        keep_targets(args, opened.iter().flat_map(|(_, sessions)| sessions), &mut theirs)?;
        for (rules, sessions) in opened {
            candidates.push((rules, bill(args, &sessions, &theirs, config)?));
        }
    }
    let fits: Vec<_> =
        candidates.iter().map(|(label, (ours, _))| Fit::new(label.clone(), &theirs, ours)).collect();
    let best = (0..fits.len()).max_by_key(|&index| fits[index].score()).expect("there is a preset");
    note_faults(&candidates[best].1.1);
    match args.batch.build.json {
        true => layout::print_fits_as_json(&fits, best)?,
        false => {
            layout::fits(&fits, best, args.top).print()?;
            let (label, (ours, _)) = &candidates[best];
            print_basis(Setting::shared_by(ours).as_ref().map_or(label, |it| &it.rules))?;
        }
    }
    let status = |agreement| match agreement {
        Agreement::Unbilled => Status::Unfinished,
        Agreement::CountDiffers | Agreement::BytesDiffer => Status::Finding,
        Agreement::AboveBound | Agreement::Agrees => Status::Fine,
    };
    Ok(fits[best].rows.iter().map(|row| status(row.agreement)).max().unwrap_or(Status::Fine))
}

/// The workload that the user named, or else each package of `wanted` that can be found.
fn open(args: &CompareArgs, build: &BuildFlags, wanted: &[Reading]) -> Result<Vec<Session>, Error> {
    let open = |patterns: &[String]| match super::open(build, patterns)? {
        session if session.options().rules.is_go() => Err(usage("the preset `go` makes no bills to compare")),
        session => Ok(session),
    };
    if !args.second.is_empty() {
        return Ok(vec![open(&args.second)?]);
    }
    if wanted.iter().any(|it| it.package.is_empty()) {
        return Err(Error::Usage(format!(
            "{} does not say which package it is of; name that after it",
            args.first.display()
        )));
    }
    let packages = BTreeSet::from_iter(wanted.iter().map(|it| &it.package));
    let mut opened: Vec<_> =
        packages.into_iter().map(|package| open(std::slice::from_ref(package))).collect();
    if opened.iter().any(Result::is_ok) {
        opened.retain(Result::is_ok);
    }
    opened.into_iter().collect()
}

/// Leaves out the readings of other packages than those that the user named.
fn keep_targets<'s>(
    args: &CompareArgs,
    sessions: impl IntoIterator<Item = &'s Session>,
    readings: &mut Vec<Reading>,
) -> Result<(), Error> {
    let targets =
        BTreeSet::from_iter(sessions.into_iter().flat_map(Session::targets).map(|it| &it.import_path));
    readings.retain(|it| args.second.is_empty() || it.package.is_empty() || targets.contains(&it.package));
    let nothing =
        || Error::Usage(format!("{} has nothing for {}", args.first.display(), args.second.join(" ")));
    if readings.is_empty() { Err(nothing()) } else { Ok(()) }
}

fn bill(
    args: &CompareArgs,
    sessions: &[Session],
    wanted: &[Reading],
    config: &Config,
) -> Result<(Vec<Reading>, Faults), Error> {
    let spinner =
        progress::spinner(&format!("billing under {}", sessions[0].options().rules.preset().name()));
    let progress = |package: &str| spinner.set_message(printable(package));
    Rebiller { config, jobs: args.batch.jobs, progress: &progress }.bill(sessions, wanted)
}

fn note_faults(faults: &Faults) {
    faults
        .iter()
        .for_each(|(package, fault)| report::note(format_args!("{package} is not billed in full: {fault}")));
}
