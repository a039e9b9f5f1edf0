//! The events of `go test -json`, and two more, `allocs` and `doubt`. None has a `Time`, so that runs are repeatable.

use std::borrow::Cow;
use std::io;
use std::time::Duration;

use serde::Serialize;
use serde_json::json;
use zhbox_costmodel::bill::Doubt;
use zhbox_driver::compare::Setting;
use zhbox_driver::{Error, Measured, Origin, Recount, RootCause, Session, TestEvent, Verdict, is_benchmark};
use zhbox_frontend::loader::Target;

use super::bill::costly_functions;
use super::bill_json::{SiteRecord, site_records};
use super::{print_json, short_path};

/// The first minor release of Go whose `go test -json` has events for builds.
const BUILD_EVENTS_SINCE: u32 = 24;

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
    #[serde(skip_serializing_if = "str::is_empty")]
    failed_build: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<&'a Doubt>,
    #[serde(flatten)]
    allocs: Option<Allocs<'a>>,
}

/// Totals over the runs of one measurement.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Allocs<'a> {
    call: u32,
    runs: u64,
    counted: u64,
    bytes: u64,
    lower_bound: bool,
    jit_saved: u64,
    of: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    steady: Option<bool>,
    doubts: &'a [Doubt],
    operations: Vec<zhbox_costmodel::bill::OperationCost<'a>>,
    sites: Vec<SiteRecord<'a>>,
    causes: Vec<RootCause<'a>>,
    functions: Vec<zhbox_costmodel::bill::FunctionCost<'a>>,
    rules: String,
    go_version: String,
}

/// Prints any event but the last, which needs [`print_end`].
pub fn print(package: &str, event: &TestEvent, session: &Session) -> io::Result<()> {
    let record = match event {
        TestEvent::Started => Record { action: "start", ..Record::default() },
        TestEvent::Step { test, action } => Record { action, test, ..Record::default() },
        TestEvent::Output { test, line } => {
            Record { action: "output", test, output: String::from_utf8_lossy(line), ..Record::default() }
        }
        TestEvent::Measured(measured) => Record {
            action: "allocs",
            test: &measured.name,
            allocs: Some(allocs(measured, session)),
            ..Record::default()
        },
        TestEvent::Doubted { test, doubt } => {
            Record { action: "doubt", test, doubt: Some(doubt), ..Record::default() }
        }
        // Go has no event for a benchmark that passes.
        TestEvent::Ended { test, verdict: Verdict::Pass, .. } if is_benchmark(test) => return Ok(()),
        TestEvent::Ended { test, verdict, elapsed } => Record { test, ..ending(verdict, *elapsed) },
        TestEvent::Recounted(Recount { output, .. }) if !output.is_empty() => {
            Record { action: "output", output: String::from_utf8_lossy(output), ..Record::default() }
        }
        TestEvent::CutShort { .. }
        | TestEvent::Died(_)
        | TestEvent::Recounted(_)
        | TestEvent::Finished(_) => return Ok(()),
    };
    print_json(&Record { package, ..record })
}

/// Prints the events of a build that failed, if this Go has any. Gives the name that they call it by.
pub fn print_failed_build(session: &Session, target: &Target, error: &Error) -> io::Result<String> {
    if session.toolchain().version.minor < BUILD_EVENTS_SINCE {
        return Ok(String::new());
    }
    let (path, mut lines) = (&target.import_path, vec![format!("{error}\n")]);
    let mut build = format!("{path} [{path}.test]");
    if let Error::Invalid(problems) | Error::Refused(problems) = error {
        let line = |it: &zhbox_driver::Problem| {
            let at = &it.place.position;
            format!("{}:{}:{}: {}\n", short_path(&at.path), at.line, at.column, it.message)
        };
        lines = problems.iter().map(line).collect();
        build = session.build_of(target, &problems[0].place.position.path).unwrap_or(build);
    }
    for output in [format!("# {build}\n")].into_iter().chain(lines) {
        print_json(&json!({ "ImportPath": build, "Action": "build-output", "Output": output }))?;
    }
    print_json(&json!({ "ImportPath": build, "Action": "build-fail" }))?;
    Ok(build)
}

/// Prints a package's last line of output, and its verdict.
pub fn print_end(package: &str, line: &str, verdict: Verdict, failed_build: &str) -> io::Result<()> {
    print_json(&Record { action: "output", package, output: line.into(), ..Record::default() })?;
    print_json(&Record { package, failed_build, ..ending(&verdict, Duration::ZERO) })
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

fn allocs<'a>(measured @ Measured { call, runs, bill, .. }: &'a Measured, session: &Session) -> Allocs<'a> {
    let (total, Setting { rules, go }) = (bill.total(), Setting::of(session));
    let (of, steady) = match measured.origin {
        Origin::Benchmark { is_steady } => ("benchmark", Some(is_steady)),
        Origin::WholeTest => ("test", None),
        Origin::AllocsPerRun | Origin::Call => ("AllocsPerRun", None),
    };
    Allocs {
        rules,
        go_version: go,
        call: *call,
        runs: *runs,
        counted: total.counted,
        bytes: total.bytes,
        jit_saved: bill.jit_saved,
        of,
        steady,
        lower_bound: bill.is_lower_bound(),
        doubts: &bill.doubts,
        operations: bill.by_operation(),
        sites: site_records(measured),
        causes: measured.by_root_cause(),
        functions: costly_functions(bill),
    }
}
