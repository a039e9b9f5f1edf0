//! Bills a program's `main`, or one call of each function that matches a pattern.

use regex_lite::Regex;
use zhbox_frontend::loader::{Request, Target};
use zhbox_vm::{Config, Event, Host, Measurement, Outcome, Stop, Stream};

use crate::harness::{self, Callable, RESULT_EVENT};
use crate::{Error, Measured, Session, Source, did_you_mean};

/// The status with which a panic that nothing recovers ends a Go program.
const PANIC_STATUS: i32 = 2;

/// What became of one function.
#[derive(Debug)]
pub enum Call {
    Billed(Measured),
    /// The program ended during the call, so there is no bill.
    Unfinished {
        package: String,
        name: String,
        outcome: Outcome,
    },
}

impl Call {
    /// What the function returned, as `fmt.Sprint` shows it, or `panic`.
    pub fn result(&self) -> Option<&str> {
        match self {
            Call::Billed(measured) => measured.result.as_deref(),
            Call::Unfinished { outcome, .. } => (outcome.stop == Stop::Exit(PANIC_STATUS)).then_some("panic"),
        }
    }
}

/// Keeps the bills that generated code asks for, and passes output on.
struct Collector<'a> {
    package: &'a str,
    output: &'a mut dyn FnMut(Stream, &[u8]),
    /// The latest bill. Any before it came from the measured code's own use of `AllocsPerRun`.
    latest: Option<Measurement>,
    measured: Vec<Measured>,
}

impl Host for Collector<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        (self.output)(stream, bytes);
    }

    fn event(&mut self, event: Event) {
        if let Some(Measurement { bill, .. }) = self.latest.take_if(|_| event.kind == RESULT_EVENT) {
            let (package, name, result) = (self.package.to_owned(), event.name, Some(event.text));
            self.measured.push(Measured { package, name, call: 1, runs: 1, result, bill });
        }
    }

    fn measured(&mut self, measurement: Measurement) {
        self.latest = Some(measurement);
    }
}

impl Session {
    /// Runs the one target, a main package, and bills its `main`. There is a bill if the program exited.
    pub fn cost_of_main(
        &self,
        config: &Config,
        output: &mut dyn FnMut(Stream, &[u8]),
    ) -> Result<(Outcome, Option<Measured>), Error> {
        let package = &self.only_target()?.import_path;
        let mut collector = Collector { package, output, latest: None, measured: Vec::new() };
        let outcome = self.run(&Config { bill_main: true, ..config.clone() }, &mut collector)?;
        let last = collector.latest.filter(|_| matches!(outcome.stop, Stop::Exit(_)));
        let measured = last.map(|Measurement { bill, .. }| Measured {
            package: package.clone(),
            name: "main".to_owned(),
            call: 1,
            runs: 1,
            result: None,
            bill,
        });
        Ok((outcome, measured))
    }

    /// Calls each function without parameters that matches `pattern` twice, and bills the second call.
    pub fn cost_of_functions(
        &self,
        pattern: &str,
        config: &Config,
        output: &mut dyn FnMut(Stream, &[u8]),
    ) -> Result<Vec<Call>, Error> {
        let regex = compile(pattern)?;
        let (mut calls, mut others) = (Vec::new(), Vec::new());
        for target in self.targets() {
            let (name, callables) = harness::callables(&self.loader(Source::Real).source_files(target)?);
            let (chosen, rest): (Vec<_>, Vec<_>) =
                callables.into_iter().partition(|func| regex.is_match(&func.name));
            others.extend(rest.into_iter().map(|func| func.name));
            // A call that ends the program takes no later one with it: those start afresh.
            let mut left = &chosen[..];
            while !left.is_empty() {
                let done = self.call_in_turn(target, &name, left, config, output)?;
                left = &left[done.len()..];
                calls.extend(done);
                if calls.last().is_some_and(ends_the_command) {
                    return Ok(calls);
                }
            }
        }
        if calls.is_empty() {
            self.whole_program(Source::Real, false)?;
            let hint = did_you_mean(pattern.trim_matches(['^', '$']), others);
            return Err(Error::Usage(format!("no function without parameters matches `{pattern}`{hint}")));
        }
        Ok(calls)
    }

    /// Bills `callables` in one run, up to and including the first that ends it.
    fn call_in_turn(
        &self,
        target: &Target,
        package_name: &str,
        callables: &[Callable],
        config: &Config,
        output: &mut dyn FnMut(Stream, &[u8]),
    ) -> Result<Vec<Call>, Error> {
        let package = &target.import_path;
        let (source, main_path) =
            (harness::calls(package, package_name, callables), format!("{package}.cost"));
        let request = Request {
            roots: std::slice::from_ref(target),
            addition: Some(&source.addition),
            main: Some((&main_path, &source.main)),
            with_tests: false,
        };
        let mut collector = Collector { package, output, latest: None, measured: Vec::new() };
        let outcome = self.run_generated(
            &request,
            self.configured(config, package, &self.options().dir),
            &mut collector,
        )?;
        let unfinished = callables.get(collector.measured.len());
        let unfinished = unfinished.map(|func| Call::Unfinished {
            package: package.clone(),
            name: func.name.clone(),
            outcome,
        });
        Ok(collector.measured.into_iter().map(Call::Billed).chain(unfinished).collect())
    }
}

fn ends_the_command(call: &Call) -> bool {
    matches!(call, Call::Unfinished { outcome: Outcome { stop: Stop::Interrupted | Stop::Timeout, .. }, .. })
}

/// Compiles the value of `--func`.
pub(crate) fn compile(pattern: &str) -> Result<Regex, Error> {
    Regex::new(pattern)
        .map_err(|error| Error::Usage(format!("`{pattern}` is not a regular expression: {error}")))
}
