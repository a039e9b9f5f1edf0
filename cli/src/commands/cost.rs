//! `zhbox cost`: bills a program's `main`, or one call of each matching function.

use zhbox_driver::budget::Run;
use zhbox_driver::compare::Setting;
use zhbox_driver::{Call, Session};
use zhbox_vm::{Stop, Stream};

use super::billing::{self, Billing};
use crate::args::CostArgs;
use crate::report::guest::{self, Relay};
use crate::report::source::Sources;
use crate::report::{self, bill_json, print_json, progress};
use crate::status::{Failure, Outcome, Status};

pub fn run(args: &CostArgs) -> Outcome {
    zhbox_host::memory::put_off_huge_pages();
    let (session, budget) = billing::open(&args.build, &args.bill, &args.targets, &args.args)?;
    let mut billing = Billing::new(&session, &args.bill, budget);
    let (calls, exit) = measure(&session, args)?;
    let (mut status, mut all) = (Status::Fine, Vec::new());
    if let Some(exit) = exit.filter(|exit| *exit != Stop::Exit(0)) {
        report::note(format_args!("the program ended with {exit}"));
        status = Status::Finding;
    }
    for call in calls {
        if args.build.json {
            print_json(&bill_json::call_record(&call, &Setting::of(&session)))?;
        }
        match call {
            Call::Billed(measured) => all.push(measured),
            Call::Unfinished { name, outcome, doubts, .. } => {
                report::error(format_args!("{name} has no bill: {}", guest::explanation(&outcome)));
                report::doubts::print(
                    &mut anstream::stderr(),
                    &doubts,
                    args.bill.top,
                    &Sources::new(&session),
                )?;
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
    billing.finish(&Run { measured: &all, ..Run::default() }, status, args.build.json)
}

/// The calls, and how `main` ended if it is `main` that has a bill.
fn measure(session: &Session, args: &CostArgs) -> Result<(Vec<Call>, Option<Stop>), Failure> {
    let config = args.bill.applied_to(super::machine(&args.machine, args.args.clone()));
    let (mut relay, mut spinner) = (Relay::new(&config), Some(progress::spinner("billing")));
    let mut output = |stream, bytes: &[u8]| {
        spinner.take().inspect(|spinner| spinner.finish_and_clear());
        // JSON has standard output to itself.
        relay.write(if args.build.json { Stream::Stderr } else { stream }, bytes)
    };
    let measured = match &args.func {
        Some(pattern) => (session.cost_of_functions(pattern, &config, &mut output)?, None),
        None => {
            let (outcome, measured) = session.cost_of_main(&config, &mut output)?;
            let exit = measured.is_some().then(|| outcome.stop.clone());
            let (package, name) = (session.targets()[0].import_path.clone(), "main".to_owned());
            let unfinished = Call::Unfinished { package, name, outcome, doubts: Vec::new() };
            (vec![measured.map_or(unfinished, Call::Billed)], exit)
        }
    };
    relay.finish()?;
    Ok(measured)
}
