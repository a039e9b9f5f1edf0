//! Lays out `compare`: what moved between two sets of bills, or how bills fit go2cs's readings.

use std::cmp::Reverse;
use std::io;
use std::path::Path;

use serde_json::json;
use zhbox_costmodel::Cost;
use zhbox_driver::compare::{Agreement, Change, Fit, Reading, Row};

use super::{Block, Report, movement_in_words};
use crate::report::bill::{add_remainder, per_run, short_function};
use crate::report::table::Table;
use crate::report::words::{clipped, counted};
use crate::report::{doubts, print_json};

const LONGEST_OBJECT: usize = 48;

/// The measurements that differ, and the sites of the `top` that differ most.
pub fn changes(all: &[Change], top: usize) -> Report {
    let mut report = Report::default();
    let (same, mut changed): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| it.before == it.after && it.moved.is_empty());
    let mut table = Table::new(&["objects", "bytes"], &["per run of"]);
    for it in &changed {
        let [objects, bytes] = arrows(it.before, it.after, it.runs);
        let bytes = if it.lower_bound { format!("≥ {bytes}") } else { bytes };
        let objects = format!("{}{objects}", doubts::mark_of(&it.doubts));
        table.row([objects, bytes, format!("{} {}", it.package, it.name)]);
    }
    if !changed.is_empty() {
        report.add(Block::Table(table));
    }
    let lone = changed.iter().filter(|it| it.before.is_none() || it.after.is_none()).count();
    let tally =
        format!("{} changed, {} the same, {lone} on one side only.", changed.len() - lone, same.len());
    changed.retain(|it| !it.moved.is_empty());
    changed.sort_by_key(|it| Reverse((it.saves + it.adds).per(it.runs)));
    for it in changed.iter().take(top) {
        report.add(Block::Heading(format!(
            "{} {}: {}",
            it.package,
            it.name,
            movement_in_words(it.saves, it.adds, it.runs)
        )));
        let mut table = Table::new(&["objects", "bytes"], &["line", "function", "kind", "object"]);
        for site in it.moved.iter().take(top) {
            let cells = site_cells(&site.file, site.line, &site.function, &site.kind, &site.object);
            table.row(arrows(Some(site.before), Some(site.after), it.runs).into_iter().chain(cells));
        }
        if it.moved.len() > top {
            table.row([
                String::new(),
                String::new(),
                format!("({})", counted(it.moved.len() - top, "other site")),
            ]);
        }
        report.add(Block::Table(table));
    }
    report.add_doubts(all.iter().flat_map(|it| &it.doubts), top, |at| place(&at.file, at.line));
    report.add(Block::Text(format!("{}: {tally}", counted(all.len(), "measurement"))));
    report
}

fn arrows(before: Option<Cost>, after: Option<Cost>, runs: u64) -> [String; 2] {
    let [before, after] = [before, after].map(|cost| cells(cost.map(|cost| (cost, runs))));
    [0, 1].map(|meter| format!("{} → {}", before[meter], after[meter]))
}

fn cells(cost: Option<(Cost, u64)>) -> [String; 2] {
    cost.map_or(["-", "-"].map(String::from), |(cost, runs)| per_run(cost, runs))
}

/// A file may be of another checkout or another machine, so only its own name is shown.
fn place(file: &str, line: u32) -> String {
    format!("{}:{line}", Path::new(file).file_name().unwrap_or_default().display())
}

fn site_cells(file: &str, line: u32, function: &str, kind: &str, object: &str) -> [String; 4] {
    [place(file, line), short_function(function).to_owned(), kind.to_owned(), clipped(object, LONGEST_OBJECT)]
}

pub fn print_changes_as_json(all: &[Change]) -> io::Result<()> {
    all.iter().try_for_each(|change| {
        let mut record = json!({ "record": "change" });
        record
            .as_object_mut()
            .into_iter()
            .zip(json!(change).as_object())
            .for_each(|(to, from)| to.extend(from.clone()));
        print_json(&record)
    })
}

/// The score of each, then the rows in which the `best` disagrees, with zhbox's split of the first `top`.
pub fn fits(all: &[Fit], best: usize, top: usize) -> Report {
    let (mut report, fit) = (Report::default(), &all[best]);
    let mut table = Table::new(&["billed", "same count", "and bytes"], &["under"]);
    for it in all {
        let billed = it.rows.iter().filter(|row| row.ours.is_some()).count();
        table.row([billed].iter().chain(&it.score()).map(ToString::to_string).chain([it.label.clone()]));
    }
    report.add(Block::Table(table));
    report.add(Block::Text(verdict(all, fit)));
    let billed = fit.rows.iter().filter_map(|row| row.ours.as_ref());
    report.add_doubts(billed.flat_map(|it| &it.doubts), top, |at| place(&at.file, at.line));
    let mut misses: Vec<&Row> = fit.rows.iter().filter(|row| row.agreement < Agreement::Agrees).collect();
    misses.sort_by_key(|row| (row.ours.is_none(), row.agreement));
    if misses.is_empty() {
        return report;
    }
    let mut table = Table::new(&["go2cs objects", "bytes", "zhbox objects", "bytes"], &["per run of", ""]);
    for row @ Row { theirs, ours, agreement } in &misses {
        let figures =
            [Some(*theirs), ours.as_ref()].into_iter().flat_map(|it| cells(it.map(|it| (it.total, it.runs))));
        let remark = match agreement {
            Agreement::Unbilled => "no bill",
            Agreement::CountDiffers => "the count differs",
            Agreement::BytesDiffer => "the bytes differ",
            Agreement::AboveBound | Agreement::Agrees => "zhbox's bytes are a lower bound",
        };
        let mut figures: Vec<String> = figures.collect();
        figures[2].insert_str(0, doubts::mark_of(ours.iter().flat_map(|it| &it.doubts)));
        table.row(figures.into_iter().chain([name(row), remark.to_owned()]));
    }
    report.add(Block::Table(table));
    misses.retain(|row| row.agreement < Agreement::AboveBound);
    let split: Vec<_> = misses
        .iter()
        .filter_map(|row| Some((row, row.ours.as_ref().filter(|it| !it.sites.is_empty())?)))
        .collect();
    for (row, ours) in split.iter().take(top) {
        report.add(Block::Heading(format!("{}, as zhbox splits it", name(row))));
        report.add(Block::Table(sites(ours, top)));
    }
    if split.len() > top && top > 0 {
        report
            .add(Block::Text(format!("{} not split; raise --top.", counted(split.len() - top, "other row"))));
    }
    report
}

fn verdict(all: &[Fit], best: &Fit) -> String {
    let ([counts, bytes], readings) = (best.score(), counted(best.rows.len(), "reading"));
    let equals: Vec<&str> = all.iter().filter(|it| it.score() == best.score()).map(|it| &*it.label).collect();
    let lead = match equals.len() {
        _ if all.len() == 1 => String::new(),
        _ if counts == 0 => format!("None fits; the rows are for {}. ", best.label),
        1 => format!("{} fits best. ", best.label),
        _ => format!("{} fit equally well; the rows are for the last. ", equals.join(" and ")),
    };
    format!(
        "{lead}Of go2cs's {readings}, it has the count of {counts}, and of {bytes} the bytes too, within 1%."
    )
}

fn name(Row { theirs, ours, .. }: &Row) -> String {
    format!("{} {}", ours.as_ref().unwrap_or(theirs).package, theirs.name).trim_start().to_owned()
}

fn sites(Reading { sites, runs, .. }: &Reading, top: usize) -> Table {
    let mut table = Table::new(&["objects", "bytes"], &["line", "function", "kind", "object"]);
    for site in sites.iter().take(top) {
        let cells = site_cells(&site.file, site.line, &site.function, &site.kind, &site.object);
        table.row(per_run(site.cost, *runs).into_iter().chain(cells));
    }
    add_remainder(&mut table, sites.iter().skip(top).map(|site| site.cost), *runs, "other site");
    table
}

pub fn print_fits_as_json(all: &[Fit], best: usize) -> io::Result<()> {
    for (index, fit) in all.iter().enumerate() {
        let [counts, bytes] = fit.score();
        print_json(&json!({
            "record": "fit", "rules": fit.label, "best": index == best,
            "readings": fit.rows.len(), "counts": counts, "bytes": bytes,
        }))?;
    }
    let figures =
        |it: &Reading| json!({ "runs": it.runs, "counted": it.total.counted, "bytes": it.total.bytes });
    all[best].rows.iter().try_for_each(|Row { theirs, ours, agreement }| {
        print_json(&json!({
            "record": "reading", "package": ours.as_ref().unwrap_or(theirs).package, "name": theirs.name,
            "rules": all[best].label, "agreement": agreement,
            "go2cs": figures(theirs), "zhbox": ours.as_ref().map(figures),
            "sites": ours.as_ref().map(|it| &it.sites),
            "doubts": ours.as_ref().map_or(&[][..], |it| &it.doubts),
        }))
    })
}
