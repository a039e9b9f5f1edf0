//! Bills a program's `main`, or one call of each function that matches a pattern.

use zhbox_costmodel::bill::Doubt;
use zhbox_frontend::loader::{Request, Target};
use zhbox_vm::{Config, Outcome, Regexp, Stop};

use crate::harness::{self, Callable};
use crate::pattern::compile;
use crate::run::{Collector, Output, Runnable};
use crate::{Error, Measured, Session, Source, did_you_mean};

/// The status with which a panic that nothing recovers ends a Go program.
pub(crate) const PANIC_STATUS: i32 = 2;

/// The status with which zhbox ends a converted program that would wait for ever.
const HANG_STATUS: i32 = 124;

/// A target, its package's name, and its functions that are to be billed.
type Matches<'s> = (&'s Target, String, Vec<Callable>);

/// What became of one function.
#[derive(Debug)]
pub enum Call {
    Billed(Measured),
    /// The program ended during the call, so there is no bill.
    Unfinished {
        package: String,
        name: String,
        outcome: Outcome,
        /// What made the run doubtful before it ended.
        doubts: Vec<Doubt>,
    },
}

impl Call {
    /// The function's name.
    pub fn name(&self) -> &str {
        let (Call::Billed(Measured { name, .. }) | Call::Unfinished { name, .. }) = self;
        name
    }

    /// What the function returned, as `fmt.Sprint` shows it; or `panic`; or `hang`, if it ran out of time.
    pub fn result(&self) -> Option<&str> {
        match self {
            Call::Billed(measured) => measured.result.as_deref(),
            Call::Unfinished { outcome, .. } => match outcome.stop {
                Stop::Exit(PANIC_STATUS) => Some("panic"),
                Stop::Timeout | Stop::Exit(HANG_STATUS) => Some("hang"),
                _ => None,
            },
        }
    }
}

impl Session {
    /// Runs the one target, a main package, and bills its `main`. There is a bill if the program exited.
    pub fn cost_of_main(
        &self,
        config: &Config,
        output: Output,
    ) -> Result<(Outcome, Option<Measured>), Error> {
        let mut collector = Collector::new(output);
        let config = Config { bill_main: true, ..config.clone() };
        let runnable = self.runnable_main(&config)?;
        let planner = self.planner(&runnable.program);
        let outcome = runnable.start(&planner, &mut collector)?;
        let measured = matches!(outcome.stop, Stop::Exit(_)).then(|| {
            let bill = collector.latest.unwrap_or_default();
            let mut measured = Measured::of_call(&self.targets()[0].import_path, "main", None, bill);
            measured.explain(&planner);
            measured
        });
        Ok((outcome, measured))
    }

    /// Calls each function without parameters that matches `pattern` twice, and bills the second call.
    pub fn cost_of_functions(
        &self,
        pattern: &str,
        config: &Config,
        output: Output,
    ) -> Result<Vec<Call>, Error> {
        let mut calls = Vec::new();
        for (target, name, chosen) in self.matching_callables(pattern)? {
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
        Ok(calls)
    }

    /// Each target that has functions to bill, with its package's name. There is at least one.
    pub(crate) fn matching_callables(&self, pattern: &str) -> Result<Vec<Matches<'_>>, Error> {
        let found = self.callables(&compile(pattern)?)?;
        if found.is_empty() { Err(self.nothing_to_call(pattern)?) } else { Ok(found) }
    }

    /// The same, but there may be none.
    pub(crate) fn callables(&self, regex: &Regexp) -> Result<Vec<Matches<'_>>, Error> {
        let mut found = Vec::new();
        for target in self.targets() {
            let (name, mut callables) = harness::callables(&self.loader(Source::Real).source_files(target)?);
            callables.retain(|func| regex.is_match(&func.name));
            found.extend((!callables.is_empty()).then_some((target, name, callables)));
        }
        Ok(found)
    }

    /// Why `pattern` chooses nothing. Invalid Go is the likelier reason, so that comes first.
    fn nothing_to_call(&self, pattern: &str) -> Result<Error, Error> {
        let (program, regex) = (self.whole_program(Source::Real, false)?, compile(pattern)?);
        let funcs = program.roots().flat_map(|root| program.package_funcs(root));
        let hint = match funcs.map(|&func| program.func_name(func)).find(|name| regex.is_match(name)) {
            Some(name) => {
                format!("; zhbox has no arguments for `{name}`, so bill a function or a test that calls it")
            }
            None => {
                let all = self.callables(&compile("")?)?.into_iter().flat_map(|(.., callables)| callables);
                did_you_mean(pattern.trim_matches(['^', '$']), all.map(|func| func.name))
            }
        };
        Ok(Error::Usage(format!("no function without parameters matches `{pattern}`{hint}")))
    }

    /// The program that bills each of `callables`.
    pub(crate) fn runnable_calls(
        &self,
        target: &Target,
        package_name: &str,
        callables: &[Callable],
        config: &Config,
    ) -> Result<Runnable, Error> {
        let package = &target.import_path;
        let (source, main_path) =
            (harness::calls(package, package_name, callables), format!("{package}.cost"));
        let request = Request {
            roots: std::slice::from_ref(target),
            addition: Some(&source.addition),
            main: Some((&main_path, &source.main)),
            with_tests: false,
        };
        self.runnable_generated(&request, config, package, &self.options().dir)
    }

    /// Bills `callables` in one run, up to and including the first that ends it.
    fn call_in_turn(
        &self,
        target: &Target,
        package_name: &str,
        callables: &[Callable],
        config: &Config,
        output: Output,
    ) -> Result<Vec<Call>, Error> {
        let package = &target.import_path;
        let mut collector = Collector::new(output);
        let runnable = self.runnable_calls(target, package_name, callables, config)?;
        let planner = self.planner(&runnable.program);
        let outcome = runnable.start(&planner, &mut collector)?;
        let unfinished = callables.get(collector.calls.len());
        let unfinished = unfinished.map(|func| Call::Unfinished {
            package: package.clone(),
            name: func.name.clone(),
            outcome,
            doubts: collector.doubts,
        });
        let billed = callables.iter().zip(collector.calls);
        let billed = billed.map(|(func, (result, bill))| {
            let mut measured = Measured::of_call(package, &func.name, Some(result), bill);
            measured.explain(&planner);
            Call::Billed(measured)
        });
        Ok(billed.chain(unfinished).collect())
    }
}

fn ends_the_command(call: &Call) -> bool {
    matches!(call, Call::Unfinished { outcome: Outcome { stop: Stop::Interrupted, .. }, .. })
}
