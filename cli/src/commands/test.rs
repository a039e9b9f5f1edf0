//! `zhbox test`: runs packages' tests as converted, and shows the bill of each `AllocsPerRun`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZero;
use std::ops::ControlFlow;

use indicatif::ProgressBar;
use zhbox_driver::{Measured, Session, TestEvent, Verdict, did_you_mean};
use zhbox_ir::Preset;
use zhbox_vm::Stop;

use super::billing::Billing;
use crate::args::TestArgs;
use crate::report::style::{BAD, GOOD, NOTE};
use crate::report::words::printable;
use crate::report::{self, guest, progress, test_json};
use crate::status::{Failure, Outcome, Status};

pub fn run(args: &TestArgs) -> Outcome {
    let session = super::open(&args.build, Preset::August2026, &args.packages)?;
    let billing = Billing::new(&session, &args.bill, &args.build.rules, &args.args)?;
    let config = super::machine(&args.machine, test_arguments(args));
    let jobs = args.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let (package, measured) = Default::default();
    let mut run = Run {
        args,
        billing,
        package,
        measured,
        status: Status::Fine,
        any_test_ended: false,
        has_reassured: false,
    };
    let flow = session.test(&config, jobs, |target, event| match run.take(&target.import_path, event) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => ControlFlow::Break(error),
    });
    if let ControlFlow::Break(error) = flow {
        return Err(error.into());
    }
    if run.measured.is_empty() && run.status != Status::Fine {
        return Ok(run.status);
    }
    if run.measured.is_empty()
        && !args.build.json
        && args.go_test.bench.is_none()
        && args.go_test.list.is_none()
    {
        run.say_why_there_is_no_bill(&session);
    }
    Ok(run.status.max(run.billing.finish(&run.measured, args.build.json)?))
}

fn test_arguments(args: &TestArgs) -> Vec<String> {
    let verbosity = if args.build.json { "test2json" } else { &args.go_test.verbose.to_string() };
    [vec![format!("-test.v={verbosity}")], args.go_test.to_arguments(), args.args.clone()].concat()
}

/// The state of the whole command.
struct Run<'a> {
    args: &'a TestArgs,
    billing: Billing<'a>,
    package: Package,
    measured: Vec<Measured>,
    status: Status,
    any_test_ended: bool,
    /// Whether it has been said that a failure for counts is the answer.
    has_reassured: bool,
}

/// What is known of the package whose events are coming.
#[derive(Default)]
struct Package {
    /// Output that is shown only if the package does not pass, as with `go test`.
    held_output: Vec<u8>,
    measured: Vec<Measured>,
    failed: BTreeSet<String>,
    unsupported: BTreeSet<String>,
    any_test_ended: bool,
    /// Shown while there is no other output.
    spinner: Option<ProgressBar>,
}

impl Run<'_> {
    fn say_why_there_is_no_bill(&self, session: &Session) {
        match &self.args.go_test.choice.run {
            Some(pattern) if !self.any_test_ended => {
                let top_level = pattern.split('/').next().unwrap_or(pattern).trim_matches(['^', '$']);
                let hint = did_you_mean(top_level, session.test_names());
                if !hint.is_empty() {
                    report::note(format_args!("no test ran for `{pattern}`{hint}"));
                }
            }
            _ if session.options().rules.is_go() => {}
            _ => report::note(
                "no test called testing.AllocsPerRun, so there is no bill; `zhbox cost` needs no test",
            ),
        }
    }

    fn take(&mut self, path: &str, event: TestEvent) -> io::Result<()> {
        let (as_json, flags) = (self.args.build.json, &self.args.go_test);
        let shows_output = flags.verbose || flags.bench.is_some() || flags.list.is_some();
        if as_json {
            test_json::print(path, &event)?;
        }
        match event {
            TestEvent::Started => {
                let spinner = (!as_json && !shows_output).then(|| progress::spinner(path));
                self.package = Package { spinner, ..Package::default() };
            }
            TestEvent::Step { test, .. } => {
                self.package.spinner.iter().for_each(|spinner| spinner.set_message(printable(&test)))
            }
            TestEvent::Output { line, .. } if !as_json => match shows_output {
                true => io::stdout().write_all(&line)?,
                false => self.package.held_output.extend(line),
            },
            TestEvent::Output { .. } => {}
            TestEvent::Measured(measured) => self.package.measured.push(*measured),
            TestEvent::Ended { test, verdict, .. } => self.package.count(test, verdict),
            TestEvent::Finished(result) => self.finish_package(path, result)?,
        }
        Ok(())
    }

    fn finish_package(
        &mut self,
        path: &str,
        result: Result<Option<zhbox_vm::Outcome>, zhbox_driver::Error>,
    ) -> io::Result<()> {
        self.package.spinner.take().inspect(|spinner| spinner.finish_and_clear());
        let has_test_files = !matches!(result, Ok(None));
        let stop = result.as_ref().ok().and_then(|outcome| Some(&outcome.as_ref()?.stop));
        let has_passed = stop == Some(&Stop::Exit(0)) && self.package.failed.is_empty();
        if !has_passed {
            // The package's own last word would contradict the budget's.
            let held = &self.package.held_output[..];
            let excused =
                held.strip_suffix(b"FAIL\n").filter(|_| stop.is_some_and(|stop| self.is_excused(stop)));
            io::stdout().write_all(excused.unwrap_or(held))?;
        }
        let (status, remark) = match result {
            Ok(None) => (Status::Fine, "no test files".to_owned()),
            Ok(Some(outcome)) => self.judge(&outcome),
            Err(error) => (Failure::from(error).report(), "build failed".to_owned()),
        };
        let (style, word) = match status {
            Status::Fine if has_test_files => (GOOD, "ok  "),
            Status::Fine | Status::Unfinished => (NOTE, "?   "),
            _ => (BAD, "FAIL"),
        };
        let remark = if remark.is_empty() { remark } else { format!("\t[{remark}]") };
        if self.args.build.json {
            let verdict = match status {
                Status::Fine if !has_test_files => Verdict::Skip,
                Status::Fine => Verdict::Pass,
                Status::Unfinished if has_passed => Verdict::Pass,
                _ => Verdict::Fail,
            };
            test_json::print_end(path, &format!("{word}\t{path}{remark}\n"), verdict)?;
        } else {
            writeln!(anstream::stdout(), "{style}{word}{style:#}\t{path}{remark}")?;
            self.print_bills(status)?;
        }
        self.status = self.status.max(status);
        self.any_test_ended |= self.package.any_test_ended;
        self.measured.append(&mut self.package.measured);
        Ok(())
    }

    /// The package's status, and a remark for its last line.
    fn judge(&self, outcome: &zhbox_vm::Outcome) -> (Status, String) {
        let Package { failed, unsupported, any_test_ended, .. } = &self.package;
        let Stop::Exit(code) = outcome.stop else {
            report::error(guest::explanation(outcome));
            return (guest::status_of_stop(&outcome.stop), outcome.stop.to_string());
        };
        let is_excused = self.is_excused(&outcome.stop);
        if (code != 0 || !failed.is_empty()) && !is_excused {
            (Status::Finding, String::new())
        } else if !unsupported.is_empty() {
            let features: Vec<&str> = unsupported.iter().map(String::as_str).collect();
            (Status::Unfinished, format!("skipped the tests that need {}", features.join(", ")))
        } else if is_excused {
            (Status::Fine, "the budget judges the tests that call AllocsPerRun".to_owned())
        } else if !any_test_ended && self.args.go_test.list.is_none() && self.args.go_test.bench.is_none() {
            (Status::Fine, "no tests to run".to_owned())
        } else {
            (Status::Fine, String::new())
        }
    }

    /// Whether the package failed only in tests that the budget judges.
    fn is_excused(&self, stop: &Stop) -> bool {
        *stop == Stop::Exit(1)
            && self.args.bill.budget.is_some()
            && self.package.only_measuring_tests_failed()
    }

    fn print_bills(&mut self, status: Status) -> io::Result<()> {
        let Package { measured, failed, .. } = &self.package;
        let fails_for_counts =
            status == Status::Finding && measured.iter().any(|one| failed.contains(&one.name));
        if fails_for_counts && !std::mem::replace(&mut self.has_reassured, true) {
            writeln!(
                anstream::stdout(),
                "\n{NOTE}This is the answer, not an error in zhbox.{NOTE:#} A test that expects Go's allocation counts fails\n\
                 here as it does after go2cs. The converted code allocates this on .NET:"
            )?;
        }
        self.billing.print(measured)
    }
}

impl Package {
    fn count(&mut self, test: String, verdict: Verdict) {
        self.any_test_ended = true;
        match verdict {
            Verdict::Fail => _ = self.failed.insert(test),
            Verdict::Unsupported(feature) => _ = self.unsupported.insert(feature),
            Verdict::Pass | Verdict::Skip => {}
        }
    }

    /// Whether tests failed, and each of them called `AllocsPerRun` or has a subtest that failed.
    fn only_measuring_tests_failed(&self) -> bool {
        let measuring: BTreeSet<&str> = self.measured.iter().map(|one| one.name.as_str()).collect();
        let parents =
            self.failed.iter().flat_map(|test| test.match_indices('/').map(|(end, _)| &test[..end]));
        let excused: BTreeSet<&str> = parents.chain(measuring).collect();
        !self.failed.is_empty() && self.failed.iter().all(|test| excused.contains(test.as_str()))
    }
}
