//! Shows how measurements stand against a budget.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;
use zhbox_driver::Measured;
use zhbox_driver::budget::{Absence, Growth, Lapse, Standing};

use super::bill::per_run;
use super::source::Sources;
use super::style::BAD;
use super::table::Table;
use super::words::{counted, printable};
use super::{doubts, print_json};

type Judged<'m> = (&'m Measured, Standing);

/// Says what the budget refuses.
pub fn print(all: &[Judged], absences: &[Absence], top: usize, sources: &Sources) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    for (measured, standing) in all {
        let name = full_name(&measured.package, &measured.title());
        match standing {
            Standing::Within | Standing::Loose { .. } => {}
            Standing::Unrecorded => {
                writeln!(out, "\n{BAD}no budget:{BAD:#} {name}; record it with --update")?
            }
            Standing::Panicked => {
                writeln!(out, "\n{BAD}not measured:{BAD:#} {name} now panics; --update accepts that")?
            }
            Standing::Exceeded { allowed, grown } => {
                let [objects, bytes] = per_run(measured.bill.total(), measured.runs);
                let [most_objects, most_bytes] = per_run(*allowed, measured.runs);
                writeln!(out, "\n{BAD}over budget:{BAD:#} {name}")?;
                writeln!(
                    out,
                    "  objects per run: {objects}, allowed {most_objects}; bytes: {bytes}, allowed {most_bytes}\n"
                )?;
                write!(out, "{}", growth(&grown[..grown.len().min(top.max(1))], measured.runs, sources))?;
            }
        }
    }
    for Absence { package, title, lapse } in absences {
        let why = match lapse {
            None => continue,
            Some(Lapse::Skipped) => "was skipped; --update accepts that",
            Some(Lapse::NotMeasured) => "passed without finishing the measurement; --update accepts that",
            Some(Lapse::Failed) => "failed before it finished the measurement",
        };
        writeln!(out, "\n{BAD}not measured:{BAD:#} {} {why}", full_name(package, title))?;
    }
    Ok(())
}

fn growth(grown: &[Growth], runs: u64, sources: &Sources) -> Table {
    let mut table =
        Table::new(&["objects before", "now", "bytes before", "now"], &["line", "site that grew"]);
    for Growth { site, location, before, after } in grown {
        let ([old_objects, old_bytes], [objects, bytes]) = (per_run(*before, runs), per_run(*after, runs));
        table.row([old_objects, objects, old_bytes, bytes, sources.place(location), site.clone()]);
    }
    table
}

/// The same as a line of JSON for each.
pub fn print_as_json(all: &[Judged], absences: &[Absence]) -> io::Result<()> {
    for (measured, standing) in all {
        let (verdict, allowed, grown) = match standing {
            Standing::Within | Standing::Loose { .. } => continue,
            Standing::Unrecorded => ("unrecorded", None, &[][..]),
            Standing::Panicked => ("unmeasured", None, &[][..]),
            Standing::Exceeded { allowed, grown } => ("exceeded", Some(allowed), &grown[..]),
        };
        print_json(&json!({
            "budget": verdict,
            "package": measured.package,
            "name": measured.title(),
            "runs": measured.runs,
            "allowed": allowed,
            "measured": measured.bill.total(),
            "grown": grown,
            "doubts": measured.bill.doubts,
        }))?;
    }
    absences.iter().filter(|it| it.lapse.is_some()).try_for_each(|it| {
        print_json(&json!({
            "budget": "unmeasured", "package": it.package, "name": it.title,
            "runs": 0, "allowed": null, "measured": null, "grown": [], "doubts": [],
        }))
    })
}

/// Names the ceilings whose tests did not run, since a test that has gone holds nothing; and after an update, those
/// whose tests may now skip them.
pub fn note_absences(absences: &[Absence], path: &Path, is_update: bool) {
    let some = |is_wanted: fn(Option<Lapse>) -> bool| {
        first_and_others(
            absences.iter().filter(|it| is_wanted(it.lapse)).map(|it| full_name(&it.package, &it.title)),
        )
    };
    if let Some(names) = some(|lapse| lapse.is_none()) {
        let path = path.display();
        super::note(format_args!("this run did not measure {names}; delete from {path} any that are gone"));
    }
    if is_update && let Some(names) = some(|lapse| matches!(lapse, Some(Lapse::Skipped | Lapse::NotMeasured)))
    {
        super::note(format_args!("{names} made no measurement; the old ceiling stays, marked `skipped`"));
    }
}

/// Names the ceilings that would let a cost double.
pub fn note_loose(all: &[Judged]) {
    let loose = all.iter().filter_map(|(measured, standing)| {
        let Standing::Loose { allowed } = standing else { return None };
        let [objects, bytes] = per_run(measured.bill.total(), measured.runs);
        let [most_objects, most_bytes] = per_run(*allowed, measured.runs);
        let name = full_name(&measured.package, &measured.title());
        Some(format!("{name} (objects: {objects} of {most_objects}; bytes: {bytes} of {most_bytes})"))
    });
    if let Some(names) = first_and_others(loose) {
        super::note(format_args!("the ceiling is far too loose for {names}; --update tightens it"));
    }
}

/// Names the measurements whose ceilings may say little of .NET, with the first doubt.
pub fn note_doubts(all: &[Measured], sources: &Sources) {
    let doubted = || all.iter().filter(|it| doubts::verdict(&it.bill).is_some());
    let names = first_and_others(doubted().map(|it| full_name(&it.package, &it.title())));
    let gravest = doubted().next().and_then(|it| it.bill.doubts.iter().min_by_key(|doubt| doubt.what));
    if let Some((names, (_, sentence))) = names.zip(gravest.map(|it| doubts::describe(it, sources))) {
        super::note(format_args!("the budget rests on a doubted bill for {names}: {}", printable(&sentence)));
    }
}

fn first_and_others(mut names: impl Iterator<Item = String>) -> Option<String> {
    let first = names.next()?;
    Some(match names.count() {
        0 => first,
        others => format!("{first} and {}", counted(others, "other")),
    })
}

fn full_name(package: &str, title: &str) -> String {
    printable(&format!("{package} {title}"))
}
