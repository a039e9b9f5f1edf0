//! Each `ProbeXxx` in `data/probes`: its result and bill as converted, and its result as Go.

use zhbox_driver::Call;

use super::{Selection, WITH_JIT, config, guarded, in_parallel, open};
use crate::Case;
use crate::table::{self, Row, UNSCORED};

const TABLES: [&str; 3] = ["probes.tsv", "measured.tsv", "escapes.tsv"];
const SECONDS: u64 = 120;

pub(super) fn run(selection: &Selection) -> Vec<Case> {
    let mut rows: Vec<Row> = measured().filter(|row| selection.takes(&row["package"])).collect();
    let as_go = |row: &Row| result_under(row, "go", &row["go_result"]);
    let with_jit = |row: &Row| {
        table::with(row, &[("rules", &format!("2026-08{WITH_JIT}")), ("bytes", &row["bytes_jit"])])
    };
    let base = || rows.iter().filter(|row| row["rules"] == "2026-08");
    let jitted = base().filter(|row| row["bytes_jit"] != UNSCORED).map(with_jit);
    rows.extend(base().map(as_go).chain(jitted).collect::<Vec<_>>());
    judge_all(rows)
}

/// The rows that were measured on go2cs.
pub(super) fn measured() -> impl Iterator<Item = Row> {
    TABLES.into_iter().flat_map(table::read)
}

pub(super) fn judge_all(rows: Vec<Row>) -> Vec<Case> {
    in_parallel(&table::by_run(rows), |rows| {
        let calls = guarded(|| calls(&rows[0]).map_err(|error| error.to_string()));
        let case = |row: &Row| Case {
            name: format!("{}.{} [{}]", row["package"], row["probe"], row["rules"]),
            result: calls.as_ref().map_err(String::clone).and_then(|calls| judge(row, calls)),
        };
        rows.iter().map(case).collect()
    })
}

/// The row's probe under other rules, where only its result is scored.
pub(super) fn result_under(row: &Row, rules: &str, result: &str) -> Row {
    table::with(row, &[("rules", rules), ("result", result), ("counted", UNSCORED), ("bytes", UNSCORED)])
}

fn calls(row: &Row) -> Result<Vec<Call>, zhbox_driver::Error> {
    let session =
        open(&row["rules"], None, crate::in_crate("data/probes"), &format!("./{}", row["package"]))?;
    session.cost_of_functions("^Probe", &config(&[], SECONDS), &mut |_, _| {})
}

fn judge(row: &Row, calls: &[Call]) -> Result<(), String> {
    let call = calls.iter().find(|call| call.name() == row["probe"]).ok_or("it was not called")?;
    let total = match call {
        Call::Billed(measured) => Some(measured.bill.total()),
        Call::Unfinished { outcome, .. } if call.result().is_none() => return Err(outcome.stop.to_string()),
        Call::Unfinished { .. } => None,
    };
    let found = [
        ("result", call.result().map(str::to_owned)),
        ("counted", total.map(|cost| cost.counted.to_string())),
        ("bytes", total.map(|cost| cost.bytes.to_string())),
    ];
    table::compare(row, &found)
}
