//! `zhbox cost`: bills a program's `main`, or one call of each matching function.

use serde_json::json;
use zhbox_driver::{Call, Measured, Session};
use zhbox_ir::Preset;
use zhbox_vm::{Config, Stop, Stream};

use super::billing::Billing;
use crate::args::CostArgs;
use crate::report::guest::{self, Relay};
use crate::report::{self, bill, print_json};
use crate::status::{Failure, Outcome, Status};

pub fn run(args: &CostArgs) -> Outcome {
    let session = super::open(&args.build, Preset::August2026, &args.targets)?;
    let mut billing = Billing::new(&session, &args.bill)?;
    let calls = measure(&session, args, &super::machine(&args.machine, args.args.clone()))?;
    let (mut status, mut all) = (calls.status, Vec::new());
    for call in calls.calls {
        if args.build.json {
            print_json(&record(&call))?;
        }
        match call {
            Call::Billed(measured) => all.push(measured),
            Call::Unfinished { name, outcome, .. } => {
                report::error(format_args!("{name} has no bill: {}", guest::explanation(&outcome)));
                status = status.max(guest::status_of_stop(&outcome.stop));
            }
        }
    }
    if !args.build.json {
        billing.print(&all)?;
        if session.options().rules.is_go() {
            report::note("the preset `go` does not model allocation, so its bills are empty");
        }
    }
    Ok(if all.is_empty() { status } else { status.max(billing.finish(&all, args.build.json)?) })
}

struct Calls {
    calls: Vec<Call>,
    /// A finding if `main` ended with a status of its own.
    status: Status,
}

fn measure(session: &Session, args: &CostArgs, config: &Config) -> Result<Calls, Failure> {
    let mut relay = Relay::new(config);
    // JSON has standard output to itself.
    let mut output =
        |stream, bytes: &[u8]| relay.write(if args.build.json { Stream::Stderr } else { stream }, bytes);
    let calls = match &args.func {
        Some(pattern) => {
            Calls { calls: session.cost_of_functions(pattern, config, &mut output)?, status: Status::Fine }
        }
        None => match session.cost_of_main(config, &mut output)? {
            (outcome, Some(measured)) => {
                let failed = outcome.stop != Stop::Exit(0);
                if failed {
                    report::note(format_args!("the program ended with {}", outcome.stop));
                }
                Calls {
                    calls: vec![Call::Billed(measured)],
                    status: if failed { Status::Finding } else { Status::Fine },
                }
            }
            (outcome, None) => {
                let package = session.targets()[0].import_path.clone();
                Calls {
                    calls: vec![Call::Unfinished { package, name: "main".to_owned(), outcome }],
                    status: Status::Fine,
                }
            }
        },
    };
    relay.finish()?;
    Ok(calls)
}

fn record(call: &Call) -> serde_json::Value {
    match call {
        Call::Billed(measured @ Measured { package, name, result, bill, .. }) => json!({
            "package": package,
            "func": name,
            "result": result,
            "counted": bill.total().counted,
            "bytes": bill.total().bytes,
            "lower_bound": bill.is_lower_bound(),
            "sites": bill::site_records(measured),
            "causes": measured.by_root_cause(),
            "functions": bill::function_records(bill),
        }),
        Call::Unfinished { package, name, outcome } => {
            json!({ "package": package, "func": name, "result": call.result(), "error": outcome.stop.to_string() })
        }
    }
}
