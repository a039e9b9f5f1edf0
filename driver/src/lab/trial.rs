//! One run of the whole workload under one rule set.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use zhbox_costmodel::{Bill, Cost};
use zhbox_ir::RuleSet;
use zhbox_ir::plan::Planner;
use zhbox_vm::{Config, Outcome, Stop, Stream};

use super::Lab;
use super::world::{Visit, World};
use crate::run::{Collector, Runnable, execute};
use crate::test::Listener;
use crate::{Error, Measured, Problem, TestEvent, Verdict, lower};

/// The program of one target.
pub(super) struct Prepared {
    pub package: String,
    pub harness: Harness,
    pub runnable: Runnable,
    /// Every run of it must go through this.
    pub world: World,
}

/// How a program reports its bills.
pub(super) enum Harness {
    Main,
    /// It calls these functions in turn.
    Calls(Vec<String>),
    Tests,
}

/// One bill of a trial. Its result is a function's, a test's verdict, or a program's exit status.
pub(super) struct Reading {
    pub measured: Measured,
    /// An index into the lab's programs.
    pub program: usize,
    /// A hash of what sound rules must keep: a function's result, or a program's output and status.
    pub behaviour: u64,
}

/// Why a rule set has no price.
#[derive(Clone, Debug)]
pub enum Unpriced {
    /// The converted code would not compile. There is at least one problem.
    Refused(Vec<Problem>),
    /// The program ended before its work did.
    Stopped(Outcome),
}

pub(super) type Trial = Result<Vec<Reading>, Unpriced>;

impl Reading {
    /// What tells it from the other readings of a trial.
    pub fn key(&self) -> (usize, &str, u32) {
        (self.program, &self.measured.name, self.measured.call)
    }

    /// A cost of this reading, for another number of runs.
    pub fn over(&self, runs: u64, cost: Cost) -> Cost {
        cost.rescaled(self.measured.runs, runs)
    }
}

impl Lab<'_> {
    pub(super) fn trial(&self, rules: &RuleSet) -> Result<Trial, Error> {
        let mut readings = Vec::new();
        for (index, prepared) in self.programs.iter().enumerate() {
            let planner = self.session.planner_under(&prepared.runnable.program, rules);
            let problems = lower::refusals_before_running(&planner);
            if !problems.is_empty() {
                return Ok(Err(Unpriced::Refused(problems)));
            }
            let bills =
                prepared.world.visit(&prepared.runnable.config, |config, visit| match &prepared.harness {
                    Harness::Tests => prepared.test(&planner, config),
                    _ => prepared.call(&planner, config, visit),
                })?;
            let reading = |(measured, behaviour)| Reading { measured, program: index, behaviour };
            match bills {
                Ok(bills) => readings.extend(bills.into_iter().map(reading)),
                Err(outcome) => return Ok(Err(Unpriced::Stopped(outcome))),
            }
        }
        Ok(Ok(readings))
    }
}

/// Each bill with the hash of its behaviour, or how the program ended too soon.
type Bills = Result<Vec<(Measured, u64)>, Outcome>;

impl Prepared {
    fn call(&self, planner: &Planner, config: Config, visit: &Visit) -> Result<Bills, Error> {
        let mut printed = DefaultHasher::new();
        let mut output = |stream, bytes: &[u8]| {
            for chunk in bytes.utf8_chunks().filter(|_| stream == Stream::Stdout) {
                let text = visit.anonymous(chunk.valid());
                text.as_bytes().iter().chain(chunk.invalid()).for_each(|&byte| printed.write_u8(byte));
            }
        };
        let mut collector = Collector::new(&mut output);
        let outcome = execute(planner, self.runnable.main, config, &mut collector)?;
        let Collector { latest, calls, .. } = collector;
        let bill = |name: &str, result: String, bill: Bill, mut behaviour: DefaultHasher| {
            visit.anonymous(&result).hash(&mut behaviour);
            (Measured::of_call(&self.package, name, Some(result), bill), behaviour.finish())
        };
        Ok(match (&self.harness, &outcome.stop) {
            (Harness::Main, Stop::Exit(_)) => {
                Ok(vec![bill("main", outcome.stop.to_string(), latest.unwrap_or_default(), printed)])
            }
            (Harness::Calls(names), _) if names.len() == calls.len() => Ok((names.iter().zip(calls))
                .map(|(name, (result, it))| bill(name, result, it, DefaultHasher::new()))
                .collect()),
            _ => Err(outcome),
        })
    }

    fn test(&self, planner: &Planner, config: Config) -> Result<Bills, Error> {
        let (mut all, mut verdicts) = (Vec::new(), HashMap::new());
        let mut report = |event| match event {
            TestEvent::Measured(measured) => all.push(*measured),
            TestEvent::Ended { test, verdict, .. } => _ = verdicts.insert(test, verdict),
            _ => {}
        };
        let mut listener = Listener::new(&self.package, &mut report);
        let outcome = execute(planner, self.runnable.main, config, &mut listener)?;
        // A test that fails exits with 1, as one with Go's own limits on allocations usually does.
        if !matches!(outcome.stop, Stop::Exit(0 | 1)) {
            return Ok(Err(outcome));
        }
        // `-count` repeats a measurement.
        let mut seen = HashSet::new();
        all.retain(|it: &Measured| seen.insert(it.title()));
        let with_verdict = |measured: Measured| {
            let verdict = verdicts.get(&measured.name).map(|verdict| match verdict {
                Verdict::Pass => "pass",
                Verdict::Fail => "fail",
                Verdict::Skip | Verdict::Unsupported(_) => "skip",
            });
            (Measured { result: verdict.map(str::to_owned), ..measured }, 0)
        };
        Ok(Ok(all.into_iter().map(with_verdict).collect()))
    }
}
