//! `zhbox test`: runs packages' tests as converted, and shows the bill of each measurement.

mod death;
mod package;

use std::collections::HashMap;
use std::io::{self, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use zhbox_driver::budget::{self, Budget};
use zhbox_driver::{Error, Measured, Session, TestEvent, Testing, Verdict, did_you_mean};
use zhbox_frontend::loader::Target;

use self::package::Package;
use super::billing::{self, Billing};
use crate::args::TestArgs;
use crate::report::style::{BAD, GOOD, NOTE};
use crate::report::words::printable;
use crate::report::{self, progress, test_json};
use crate::status::{Failure, Outcome, Status};

pub fn run(args: &TestArgs) -> Outcome {
    let (session, budget) = billing::open(&args.build, &args.bill, &args.packages, &args.args)?;
    let is_converted = !session.options().rules.is_go();
    if args.go_test.billed.bill_tests && !is_converted {
        return Err(Error::Usage("the preset `go` makes no bills for --bill-tests".to_owned()).into());
    }
    let testing = Testing {
        goes_on: is_converted && !args.go_test.failfast,
        recounts: args.bill.budget.is_some(),
        iterations: budget.as_ref().map(Budget::iterations).unwrap_or_default(),
    };
    let config = args.bill.applied_to(super::machine(&args.machine, test_arguments(args)));
    let jobs = args.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let (package, measured, verdicts) = Default::default();
    let billing = Billing::new(&session, &args.bill, budget);
    let (status, has_reassured) = (Status::Fine, false);
    let mut run =
        Run { args, session: &session, billing, package, measured, verdicts, status, has_reassured };
    let flow = session.test(&config, &testing, jobs, |target, event| match run.take(target, event) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => ControlFlow::Break(error),
    });
    if let ControlFlow::Break(error) = flow {
        return Err(error.into());
    }
    // Ctrl-C may have come between two packages.
    if config.interrupt.load(Ordering::Relaxed) {
        run.status = Status::Interrupted;
    }
    if run.measured.is_empty() && run.status < Status::Invalid && args.go_test.list.is_none() {
        run.say_why_there_is_no_bill();
    }
    let bills_tests = args.go_test.billed.bill_tests;
    let ran = budget::Run { measured: &run.measured, verdicts: run.verdicts, bills_tests };
    run.billing.finish(&ran, run.status, args.build.json)
}

fn test_arguments(args: &TestArgs) -> Vec<String> {
    let verbosity = if args.build.json { "test2json" } else { &args.go_test.verbose.to_string() };
    [vec![format!("-test.v={verbosity}")], args.go_test.to_arguments(), args.args.clone()].concat()
}

/// The state of the whole command.
struct Run<'a> {
    args: &'a TestArgs,
    session: &'a Session,
    billing: Billing<'a>,
    package: Package,
    measured: Vec<Measured>,
    /// By package and test.
    verdicts: HashMap<String, HashMap<String, Verdict>>,
    status: Status,
    /// Whether it has been said that a failure for counts is the answer.
    has_reassured: bool,
}

impl Run<'_> {
    fn say_why_there_is_no_bill(&self) {
        let (flags, session) = (&self.args.go_test, self.session);
        let has_run_any = self.verdicts.values().any(|verdicts| !verdicts.is_empty());
        let has_run_benchmarks =
            self.verdicts.values().flatten().any(|(it, _)| zhbox_driver::is_benchmark(it));
        let suggestion = |pattern: &str| {
            let top_level = pattern.split('/').next().unwrap_or(pattern).trim_matches(['^', '$']);
            did_you_mean(top_level, session.test_names())
        };
        match (&flags.billed.bench, &flags.choice.run) {
            (Some(pattern), _) if !has_run_benchmarks && self.status == Status::Fine => {
                report::note(format_args!("no benchmark ran for `{pattern}`{}", suggestion(pattern)))
            }
            (None, Some(pattern)) if !has_run_any && !suggestion(pattern).is_empty() => {
                report::note(format_args!("no test ran for `{pattern}`{}", suggestion(pattern)))
            }
            (None, _)
                if !flags.billed.bill_tests
                    && !session.options().rules.is_go()
                    && !self.package.was_cut_short =>
            {
                report::note(
                    "no test called testing.AllocsPerRun, so there is no bill; \
                     `-bench .` bills each benchmark, and `--bill-tests` each test",
                )
            }
            _ => {}
        }
    }

    fn take(&mut self, target: &Target, event: TestEvent) -> io::Result<()> {
        let (as_json, flags) = (self.args.build.json, &self.args.go_test);
        let shows_output = flags.verbose || flags.billed.bench.is_some() || flags.list.is_some();
        if as_json && !matches!(event, TestEvent::Started) {
            if let TestEvent::Finished(Err(error)) = &event {
                self.package.failed_build = test_json::print_failed_build(self.session, target, error)?;
            }
            // A build's events come before the start.
            if !std::mem::replace(&mut self.package.has_started, true) {
                test_json::print(&target.import_path, &TestEvent::Started, self.session)?;
            }
            test_json::print(&target.import_path, &event, self.session)?;
        }
        match event {
            TestEvent::Started => {
                let spinner = (!as_json && !shows_output).then(|| progress::spinner(&target.import_path));
                let was_cut_short = self.package.was_cut_short;
                self.package = Package { spinner, was_cut_short, ..Package::default() };
            }
            TestEvent::Step { test, .. } => {
                self.package.spinner.iter().for_each(|spinner| spinner.set_message(printable(&test)))
            }
            TestEvent::Output { line, .. } if !as_json => match shows_output {
                true => io::stdout().write_all(&line)?,
                false => self.package.held_output.push(&line),
            },
            TestEvent::Output { .. } => {}
            TestEvent::Measured(measured) => self.package.measured.push(*measured),
            TestEvent::Doubted { doubt, .. } => self.package.doubt(doubt),
            TestEvent::CutShort { title } => self.package.cut_short.push(title),
            TestEvent::Ended { test, verdict, .. } => self.package.count(test, verdict),
            TestEvent::Died(death) => self.package.deaths.push((death, 0)),
            TestEvent::Recounted(recount) => self.package.recount = Some(recount),
            TestEvent::Finished(result) => self.finish_package(target, result)?,
        }
        Ok(())
    }

    fn finish_package(
        &mut self,
        target: &Target,
        result: Result<Option<zhbox_vm::Outcome>, Error>,
    ) -> io::Result<()> {
        let (path, as_json) = (&target.import_path, self.args.build.json);
        self.package.spinner.take().inspect(|spinner| spinner.finish_and_clear());
        let has_test_files = !matches!(result, Ok(None));
        let stop = result.as_ref().ok().and_then(|outcome| Some(&outcome.as_ref()?.stop));
        let has_passed = self.package.has_passed(stop);
        if !as_json {
            self.package.print_held_output(stop)?;
        }
        let (status, remark) = match result {
            Ok(None) => (Status::Fine, "no test files".to_owned()),
            Ok(Some(outcome)) => self.package.judge(&outcome, &self.args.go_test),
            Err(error) => (Failure::from(error).report(), "build failed".to_owned()),
        };
        death::note_all(&self.package.deaths, self.session, target, self.args);
        self.package.note_cut_short();
        let (style, word) = match status {
            Status::Fine if has_test_files => (GOOD, "ok  "),
            Status::Fine | Status::Unfinished => (NOTE, "?   "),
            _ => (BAD, "FAIL"),
        };
        let remark = if remark.is_empty() { remark } else { format!("\t[{}]", printable(&remark)) };
        if as_json {
            let verdict = match status {
                Status::Fine if !has_test_files => Verdict::Skip,
                Status::Fine => Verdict::Pass,
                Status::Unfinished if has_passed => Verdict::Pass,
                _ => Verdict::Fail,
            };
            let line = format!("{word}\t{path}{remark}\n");
            test_json::print_end(path, &line, verdict, &self.package.failed_build)?;
        } else {
            writeln!(anstream::stdout(), "{style}{word}{style:#}\t{}{remark}", printable(path))?;
            self.billing.print_doubts(&self.package.unbilled_doubts())?;
            self.print_bills(status)?;
        }
        self.status = self.status.max(status);
        self.verdicts.insert(path.clone(), std::mem::take(&mut self.package.verdicts));
        self.measured.append(&mut self.package.measured);
        Ok(())
    }

    fn print_bills(&mut self, status: Status) -> io::Result<()> {
        let fails_for_counts = status == Status::Finding
            && self.args.bill.budget.is_none()
            && self.package.has_failed_counting_test();
        if fails_for_counts && !std::mem::replace(&mut self.has_reassured, true) {
            writeln!(
                anstream::stdout(),
                "\n{NOTE}This is the answer, not an error in zhbox.{NOTE:#} A test that expects Go's allocation counts fails\n\
                 here as it does after go2cs. The converted code allocates this on .NET:"
            )?;
        }
        self.billing.print(&self.package.measured)
    }
}
