//! `zhbox census`: the plan's verdicts on whole packages, for one system or several side by side.

use std::io::{self, Write};

use serde_json::{Map, Value, json};
use zhbox_driver::Error;
use zhbox_driver::census::{self, Report};

use crate::args::{BuildFlags, CensusArgs, CensusTable};
use crate::report::style::TITLE;
use crate::report::table::Table;
use crate::report::words::{grouped, printable};
use crate::report::{basis, print_json, progress};
use crate::status::{Outcome, Status};

pub fn run(args: &CensusArgs) -> Outcome {
    let systems: Vec<&str> = args.build.goos.split(',').map(str::trim).collect();
    let mut rules = None;
    let take = |&goos: &&str| {
        let flags = BuildFlags { goos: goos.into(), ..args.build.clone() };
        let session = super::open(&flags, &args.targets)?;
        if matches!(args.table, Some(CensusTable::Sites))
            && !session.options().rules.has(zhbox_ir::Rule::StackSlots)
        {
            return Err(Error::Usage(
                "the table `sites` needs Go's verdicts; add +stack-slots to --rules".into(),
            ));
        }
        rules = Some(session.options().rules.clone());
        progress::during(goos, || session.census())
    };
    let reports = systems.iter().map(take).collect::<Result<Vec<_>, Error>>()?;
    match (args.table, &reports[..]) {
        (Some(table), [report]) => {
            let table = table.of(report);
            print_rows(args, table.columns, &table.rows)?;
        }
        (Some(table), _) => {
            let (columns, rows) = differences(table, &systems, &reports);
            print_rows(args, &columns, &rows)?;
        }
        (None, _) if args.build.json => print_summary_json(&systems, &reports)?,
        (None, _) => print_summary(args, &systems, &reports)?,
    }
    if !args.build.json && !args.tsv {
        basis::print(&rules)?;
    }
    Ok(Status::Fine)
}

impl CensusTable {
    fn of(self, report: &Report) -> &census::Table {
        match self {
            CensusTable::Params => &report.params,
            CensusTable::Locals => &report.locals,
            CensusTable::Receivers => &report.receivers,
            CensusTable::Sites => &report.sites,
        }
    }
}

/// The columns and rows of a table of the verdicts that differ between systems.
fn differences<'a>(
    table: CensusTable,
    systems: &[&'a str],
    reports: &[Report],
) -> (Vec<&'a str>, Vec<Vec<String>>) {
    let tables: Vec<_> = reports.iter().map(|report| table.of(report)).collect();
    let cell = |verdicts: &Vec<&str>| if verdicts.is_empty() { "-".to_owned() } else { verdicts.join(",") };
    let rows = census::differences(&tables).into_iter();
    let rows = rows.map(|(key, verdicts)| key.iter().cloned().chain(verdicts.iter().map(cell)).collect());
    ([&tables[0].columns[..tables[0].key_columns], systems].concat(), rows.collect())
}

fn print_rows(args: &CensusArgs, columns: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
    let mut text;
    if args.build.json {
        return rows.iter().try_for_each(|row| {
            let fields = columns.iter().zip(row).map(|(&column, cell)| (column.into(), typed(column, cell)));
            crate::report::print_json(&Value::Object(fields.collect()))
        });
    } else if args.tsv {
        text = columns.join("\t") + "\n";
        for row in rows {
            text += &(Vec::from_iter(row.iter().map(|cell| printable(cell))).join("\t") + "\n");
        }
    } else {
        let mut table = Table::new(&[], columns);
        rows.iter().for_each(|row| table.row(row.iter().cloned()));
        text = table.to_string();
    }
    anstream::stdout().write_all(text.as_bytes())
}

fn typed(column: &str, cell: &str) -> Value {
    match column {
        "index" => cell.parse::<u64>().ok().into(),
        "lowered" | "lowered_if_exported" | "reverts" => (cell == "yes").into(),
        "why_not" => cell.split(',').filter(|&tag| tag != "-").collect(),
        _ => cell.into(),
    }
}

fn print_summary(args: &CensusArgs, systems: &[&str], reports: &[Report]) -> io::Result<()> {
    let mut out = anstream::stdout();
    for (section, &(heading, _)) in reports[0].summary.iter().enumerate() {
        let figures = |report: &Report| report.summary[section].1.clone();
        let mut table = Table::new(systems, &[heading]);
        let mut shown = Vec::new();
        for (label, _) in reports.iter().flat_map(figures) {
            if !shown.contains(&label) {
                shown.push(label);
                let count =
                    |report| figures(report).iter().find(|it| it.0 == label).map_or(0, |it| it.1 as u64);
                table.row(reports.iter().map(|report| grouped(count(report))).chain([label.to_owned()]));
            }
        }
        if !shown.is_empty() {
            write!(out, "{}{table}", if section == 0 { "" } else { "\n" })?;
        }
    }
    if reports.len() > 1 {
        let (columns, rows) = differences(CensusTable::Params, systems, reports);
        writeln!(out, "\n{TITLE}Parameters that are lowered on some systems only: {}{TITLE:#}", rows.len())?;
        if !rows.is_empty() {
            print_rows(args, &columns, &rows)?;
        }
    }
    Ok(())
}

fn print_summary_json(systems: &[&str], reports: &[Report]) -> io::Result<()> {
    for (goos, report) in systems.iter().zip(reports) {
        for (section, figures) in &report.summary {
            let counts: Map<_, _> =
                figures.iter().map(|&(label, count)| (label.into(), count.into())).collect();
            print_json(&json!({ "goos": goos, "section": section, "counts": counts }))?;
        }
    }
    Ok(())
}
