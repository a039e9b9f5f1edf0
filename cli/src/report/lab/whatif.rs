//! Lays out a what-if: the bills side by side, and for each rule set the sites that moved or what blocks it.

use std::cmp::Reverse;

use zhbox_costmodel::Cost;
use zhbox_driver::lab::{Comparison, Difference, Row, WhatIf};

use super::chart::{Bar, Chart};
use super::{Block, FIGURES, Report, figures, movement_in_words, why_unpriced};
use crate::report::bill::{per_run, work_done};
use crate::report::doubts;
use crate::report::source::Sources;
use crate::report::table::Table;
use crate::report::words::{average, clipped, counted};

const LONGEST_TEXT: usize = 48;

/// Of several measurements, the `top` that move most are shown in detail.
pub fn report(whatif: &WhatIf, top: usize, sources: &mut Sources) -> Report {
    let (mut report, all) = (Report::default(), &whatif.comparisons);
    if all.is_empty() {
        report.add(Block::Text("No rule set has a price.".into()));
    } else if all.len() > 1 {
        add_overview(&mut report, whatif);
    }
    let mut detailed: Vec<usize> = (0..all.len()).collect();
    detailed.sort_by_cached_key(|&index| Reverse(interest(&all[index])));
    detailed.retain(|&index| all.len() == 1 || interest(&all[index]) != Default::default());
    let left_out = detailed.drain(detailed.len().min(if all.len() == 1 { 1 } else { top })..).count();
    detailed.sort_unstable();
    for comparison in detailed.into_iter().map(|index| &all[index]) {
        add_bills(&mut report, whatif, comparison);
        for row in comparison.rows.iter().filter(|row| row.against.is_some() && top > 0) {
            add_details(&mut report, &whatif.variants[row.variant].label, row, comparison.runs, top, sources);
        }
    }
    if left_out > 0 && top > 0 {
        let others = counted(left_out, "other measurement");
        report.add(Block::Text(format!("{others} not shown in detail; raise --top.")));
    }
    report.add_doubts(all.iter().flat_map(|it| &it.rows).flat_map(|row| &row.doubts), top, |at| {
        sources.place(at)
    });
    report
}

/// Whether behaviour changes, how much moves, and what it cost to begin with.
fn interest(Comparison { rows, runs, .. }: &Comparison) -> (bool, Cost, Cost) {
    let moved: Cost = rows.iter().map(|row| row.difference.saves + row.difference.adds).sum();
    let changes_behaviour = rows.iter().any(|row| row.difference.changes_behaviour);
    (changes_behaviour, moved.rescaled(*runs, 100), rows[0].total.rescaled(*runs, 100))
}

/// A row for each measurement, and two columns for each rule set.
fn add_overview(report: &mut Report, whatif: &WhatIf) {
    let mut legend = Table::new(&["#"], &["rules"]);
    let mut headings = Vec::new();
    for (number, variant) in (1..).zip(&whatif.variants) {
        legend.row([format!("#{number}"), variant.label.clone()]);
        headings.extend([format!("#{number} objects"), "bytes".to_owned()]);
    }
    let mut table = Table::new(&Vec::from_iter(headings.iter().map(String::as_str)), &["per run of"]);
    let has_packages = whatif.comparisons.iter().any(|it| it.package != whatif.comparisons[0].package);
    for Comparison { package, title, runs, rows, .. } in &whatif.comparisons {
        let cells = |variant| match rows.iter().find(|row| row.variant == variant) {
            Some(row) => {
                let [objects, bytes] = per_run(row.total, *runs);
                [format!("{}{objects}", doubts::mark_of(&row.doubts)), bounded(row, bytes)]
            }
            None => ["-", "-"].map(String::from),
        };
        let name = if has_packages { format!("{package}.{title}") } else { title.clone() };
        table.row((0..whatif.variants.len()).flat_map(cells).chain([name]));
    }
    report.add(Block::Table(legend));
    report.add(Block::Table(table));
}

fn bounded(row: &Row, bytes: String) -> String {
    if row.is_lower_bound { format!("≥ {bytes}") } else { bytes }
}

fn add_bills(report: &mut Report, whatif: &WhatIf, comparison: &Comparison) {
    let Comparison { package, title, runs, rows, .. } = comparison;
    let (mut table, mut bars) = (Table::new(&FIGURES, &["rules", "result"]), Vec::new());
    for (index, variant) in whatif.variants.iter().enumerate() {
        let label = variant.label.clone();
        let Some(row) = rows.iter().find(|row| row.variant == index) else {
            let why = variant.unpriced.as_ref().map_or("not measured".to_owned(), why_unpriced);
            table.row(["-", "", "", "-", "", ""].map(String::from).into_iter().chain([label, why]));
            continue;
        };
        let Difference { saves, adds, changes_behaviour, .. } = row.difference;
        let mut cells = figures(row.total, saves, adds, *runs);
        cells[0].insert_str(0, doubts::mark_of(&row.doubts));
        cells[3] = bounded(row, std::mem::take(&mut cells[3]));
        let result = clipped(row.result.as_deref().unwrap_or_default(), LONGEST_TEXT);
        let warning = if changes_behaviour { " (behaviour changes)" } else { "" };
        table.row(cells.into_iter().chain([label.clone(), result + warning + &work_done(&row.work, *runs)]));
        bars.push(Bar { label, total: row.total, saves, adds });
    }
    report.add(Block::Heading(format!("{package} {title}{}", if *runs > 1 { ", per run" } else { "" })));
    report.add(Block::Chart(Chart { runs: *runs, bars }));
    report.add(Block::Table(table));
}

fn add_details(report: &mut Report, label: &str, row: &Row, runs: u64, top: usize, sources: &mut Sources) {
    let Difference { saves, adds, ref moved, .. } = row.difference;
    if !moved.is_empty() {
        let sites = counted(moved.len(), "site");
        report.add(Block::Text(format!("{label} {}, at {sites}:", movement_in_words(saves, adds, runs))));
        let mut table = Table::new(&["objects", "bytes"], &["place", "kind", "object", "source"]);
        for it in moved.iter().take(top) {
            let (site, change) =
                (&it.site, |before, after| format!("{} → {}", average(before, runs), average(after, runs)));
            table.row([
                change(it.before.counted, it.after.counted),
                change(it.before.bytes, it.after.bytes),
                format!("{}:{}", sources.place(&site.location), site.location.column),
                site.kind.to_string(),
                clipped(&site.object, LONGEST_TEXT),
                clipped(sources.line(&site.location), LONGEST_TEXT),
            ]);
        }
        if moved.len() > top {
            let others = format!("({})", counted(moved.len() - top, "other site"));
            table.row([String::new(), String::new(), others]);
        }
        report.add(Block::Table(table));
    }
    match &row.blocked {
        Some(blocked) => {
            let on_balance = if saves == Cost::ZERO { "" } else { " on balance" };
            report.add(Block::Text(format!("{label} saves nothing{on_balance}: {}.", blocked.summary)));
            report.add_causes(&blocked.blockers, runs, top, sources);
        }
        None if moved.is_empty() => report.add(Block::Text(format!("{label} moves no site."))),
        None => {}
    }
}
