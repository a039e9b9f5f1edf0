//! Reads the bills in what `test --json` or `cost --json` printed, in this release or an earlier one.

use serde::Deserialize;
use serde_json::Value;
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Doubt;

use super::{Reading, Setting, SiteCost};
use crate::Origin;

/// An `allocs` event or a `cost` record.
#[derive(Deserialize)]
struct Record {
    #[serde(alias = "Package")]
    package: String,
    /// An `AllocsPerRun` outside any test has none.
    #[serde(alias = "Test", default)]
    func: String,
    #[serde(rename = "Call")]
    call: Option<u32>,
    /// Earlier releases recorded neither this nor the next.
    #[serde(alias = "Rules")]
    rules: Option<String>,
    #[serde(alias = "GoVersion")]
    go_version: Option<String>,
    #[serde(rename = "Runs")]
    runs: Option<u64>,
    #[serde(rename = "Of")]
    of: Option<String>,
    #[serde(rename = "Steady")]
    steady: Option<bool>,
    #[serde(alias = "Counted")]
    counted: u64,
    #[serde(alias = "Bytes")]
    bytes: u64,
    #[serde(alias = "LowerBound")]
    lower_bound: bool,
    #[serde(alias = "Doubts", default)]
    doubts: Vec<Doubt>,
    #[serde(alias = "Sites")]
    sites: Vec<SiteCost>,
}

/// Lines that are no JSON objects, such as notes from standard error, are passed over.
pub(super) fn read(text: &str) -> Result<Vec<Reading>, String> {
    let mut readings = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| line.starts_with("{\"")) {
        let damaged = |error: serde_json::Error| format!("line {number} is damaged: {error}");
        let value: Value = serde_json::from_str(line).map_err(damaged)?;
        if value["Action"] == "allocs" || value["func"].is_string() && value["sites"].is_array() {
            readings.push(Record::deserialize(value).map_err(damaged)?.into());
        }
    }
    Ok(readings)
}

impl From<Record> for Reading {
    fn from(record: Record) -> Self {
        let origin = match (record.of.as_deref(), record.runs) {
            (Some("benchmark"), _) => Origin::Benchmark { is_steady: record.steady != Some(false) },
            (Some("test"), _) => Origin::WholeTest,
            (_, Some(_)) => Origin::AllocsPerRun,
            (_, None) => Origin::Call,
        };
        Reading {
            package: record.package,
            name: record.func,
            call: record.call.unwrap_or(1),
            setting: record.rules.zip(record.go_version).map(|(rules, go)| Setting { rules, go }),
            origin,
            runs: record.runs.unwrap_or(1).max(1),
            total: Cost { counted: record.counted, bytes: record.bytes },
            is_lower_bound: record.lower_bound,
            doubts: record.doubts,
            sites: record.sites,
        }
    }
}
