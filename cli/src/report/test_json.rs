//! The events of `go test -json`, and one more, `allocs`. None has a `Time`, so that runs are repeatable.

use std::borrow::Cow;
use std::io;
use std::time::Duration;

use serde::Serialize;
use zhbox_driver::{Measured, RootCause, TestEvent, Verdict};

use super::bill::costly_functions;
use super::bill_json::{SiteRecord, site_records};
use super::print_json;

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
struct Record<'a> {
    action: &'a str,
    package: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    test: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    output: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elapsed: Option<f64>,
    #[serde(skip_serializing_if = "str::is_empty")]
    unsupported: &'a str,
    #[serde(flatten)]
    allocs: Option<Allocs<'a>>,
}

/// Totals over the runs of one `AllocsPerRun` call.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Allocs<'a> {
    call: u32,
    runs: u64,
    counted: u64,
    bytes: u64,
    lower_bound: bool,
    sites: Vec<SiteRecord<'a>>,
    causes: Vec<RootCause<'a>>,
    functions: Vec<zhbox_costmodel::bill::FunctionCost<'a>>,
}

/// Prints any event but the last, which needs [`print_end`].
pub fn print(package: &str, event: &TestEvent) -> io::Result<()> {
    let record = match event {
        TestEvent::Started => Record { action: "start", ..Record::default() },
        TestEvent::Step { test, action } => Record { action, test, ..Record::default() },
        TestEvent::Output { test, line } => {
            Record { action: "output", test, output: String::from_utf8_lossy(line), ..Record::default() }
        }
        TestEvent::Measured(measured) => Record {
            action: "allocs",
            test: &measured.name,
            allocs: Some(allocs(measured)),
            ..Record::default()
        },
        TestEvent::Ended { test, verdict, elapsed } => Record { test, ..ending(verdict, *elapsed) },
        TestEvent::Finished(_) => return Ok(()),
    };
    print_json(&Record { package, ..record })
}

/// Prints a package's last line of output, and its verdict.
pub fn print_end(package: &str, line: &str, verdict: Verdict) -> io::Result<()> {
    print_json(&Record { action: "output", package, output: line.into(), ..Record::default() })?;
    print_json(&Record { package, ..ending(&verdict, Duration::ZERO) })
}

fn ending(verdict: &Verdict, elapsed: Duration) -> Record<'_> {
    let (action, unsupported) = match verdict {
        Verdict::Pass => ("pass", ""),
        Verdict::Fail => ("fail", ""),
        Verdict::Skip => ("skip", ""),
        Verdict::Unsupported(feature) => ("skip", feature.as_str()),
    };
    Record { action, unsupported, elapsed: Some(elapsed.as_millis() as f64 / 1000.0), ..Record::default() }
}

fn allocs(measured @ Measured { call, runs, bill, .. }: &Measured) -> Allocs<'_> {
    let total = bill.total();
    Allocs {
        call: *call,
        runs: *runs,
        counted: total.counted,
        bytes: total.bytes,
        lower_bound: bill.is_lower_bound(),
        sites: site_records(measured),
        causes: measured.by_root_cause(),
        functions: costly_functions(bill),
    }
}
