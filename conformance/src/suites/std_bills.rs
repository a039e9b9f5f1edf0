//! The `AllocsPerRun` calls of the standard library's tests, against `data/std-tests.tsv`.

use std::collections::BTreeSet;

use zhbox_driver::{Measured, TestEvent};

use super::{Selection, config, guarded, in_parallel, open_for, test_events};
use crate::Case;
use crate::table::{self, Row};

/// A whole test's bytes were measured with a little of the CLR's own work among them.
const BYTES_TOLERANCE: f64 = 0.01;
const SECONDS: u64 = 300;

pub(super) fn run(selection: &Selection) -> Vec<Case> {
    let mut rows = table::read("std-tests.tsv");
    rows.retain(|row| selection.takes(&row["package"]));
    judge_all(rows)
}

pub(super) fn judge_all(rows: Vec<Row>) -> Vec<Case> {
    in_parallel(&table::by_run(rows), |rows| {
        let bills = guarded(|| bills(rows));
        let case = |row: &Row| Case {
            name: format!("{} {} #{} [{}]", row["package"], row["test"], row["call"], row["rules"]),
            result: bills.as_ref().map_err(String::clone).and_then(|bills| judge(row, bills)),
        };
        rows.iter().map(case).collect()
    })
}

fn bills(rows: &[Row]) -> Result<Vec<Measured>, String> {
    let goos = rows[0].get("goos").map_or("linux", String::as_str);
    let session = open_for(goos, &rows[0]["rules"], None, ".".into(), &rows[0]["package"])
        .map_err(|error| error.to_string())?;
    let tests: BTreeSet<&str> = rows.iter().filter_map(|row| row["test"].split('/').next()).collect();
    let filter = format!("-test.run=^({})$", Vec::from_iter(tests).join("|"));
    let (events, _) = test_events(&session, &config(&[&filter], SECONDS))?;
    let bills = events.into_iter().filter_map(|event| match event {
        TestEvent::Measured(measured) => Some(*measured),
        _ => None,
    });
    Ok(bills.collect())
}

fn judge(row: &Row, bills: &[Measured]) -> Result<(), String> {
    let is_wanted = |bill: &&Measured| bill.name == row["test"] && bill.call.to_string() == row["call"];
    let measured = bills.iter().find(is_wanted).ok_or("it was not measured")?;
    // A row without `runs` gives the figures of one run.
    let total = measured
        .bill
        .total()
        .per(if row.contains_key("runs") { 1 } else { measured.runs })
        .ok_or("it had no runs")?;
    let near = row["bytes"]
        .parse::<u64>()
        .ok()
        .filter(|&want| want.abs_diff(total.bytes) as f64 <= BYTES_TOLERANCE * want as f64);
    table::compare(
        row,
        &[
            ("counted", Some(total.counted.to_string())),
            ("bytes", Some(near.unwrap_or(total.bytes).to_string())),
        ],
    )
}
