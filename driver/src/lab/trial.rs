//! One run of one program under one rule set.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use zhbox_costmodel::{Bill, Cost, Pricer};
use zhbox_frontend::loader::Target;
use zhbox_ir::RuleSet;
use zhbox_ir::plan::Planner;
use zhbox_vm::{Config, Host, Stop, Stream};

use super::Lab;
use super::early_end::{EarlyEnd, Witness};
use super::world::{Visit, World};
use crate::execute::{Company, execute};
use crate::lower::Inherited;
use crate::run::{Collector, Runnable};
use crate::test::Listener;
use crate::{Error, Measured, Origin, Problem, TestEvent, Verdict};

/// The program of one target.
pub(super) struct Prepared {
    pub package: String,
    pub is_std: bool,
    pub harness: Harness,
    pub runnable: Runnable,
    /// Every run of it must go through this.
    world: World,
    inherited: Inherited,
}

/// The results of tests.
pub(super) const PASS: &str = "pass";
pub(super) const FAIL: &str = "fail";

/// `AllocsPerRun` reads the meters before its runs and after them.
const READINGS_PER_MEASUREMENT: u64 = 2;

/// How a program reports its bills.
pub(super) enum Harness {
    Main,
    /// It calls these functions in turn.
    Calls(Vec<String>),
    Tests,
}

/// One bill of a trial. Its result is a function's, a test's verdict, or a program's exit status.
///
/// The bill keeps its items only if the program saw no figures but the answers of its trial's `AllocsPerRun` calls.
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
    Stopped(EarlyEnd),
}

pub(super) type Trial = Result<Vec<Reading>, Unpriced>;

impl Reading {
    /// What tells it from the other readings of a trial.
    pub fn key(&self) -> (usize, &str, u32) {
        (self.program, &self.measured.name, self.measured.call)
    }

    /// The reading at other prices, if the program could not tell the difference.
    pub fn repriced(&self, old: &mut Pricer, new: &mut Pricer) -> Option<Reading> {
        let Measured { package, name, call, origin, runs, result, bill, .. } = &self.measured;
        let repriced = bill.repriced(old, new)?;
        let [answer, new_answer] = [bill, &repriced].map(|it| it.total().allocs_per_run(*runs));
        let (package, name, result) = (package.clone(), name.clone(), result.clone());
        let measured = Measured {
            package,
            name,
            call: *call,
            origin: *origin,
            runs: *runs,
            result,
            bill: repriced,
            chains: Default::default(),
        };
        (*origin != Origin::AllocsPerRun || answer == new_answer).then_some(Reading { measured, ..*self })
    }

    /// A cost of this reading, for another number of runs.
    pub fn over(&self, runs: u64, cost: Cost) -> Cost {
        cost.rescaled(self.measured.runs, runs)
    }
}

impl Lab<'_> {
    pub(super) fn planner(&self, program: usize, rules: &RuleSet) -> Planner<'_> {
        self.session.planner_under(&self.programs[program].runnable.program, rules)
    }

    /// Verifies a program, and runs it if C# would have it.
    pub(super) fn trial(&self, program: usize, rules: &RuleSet) -> Result<Trial, Error> {
        let planner = self.planner(program, rules);
        let problems = self.refusals(program, &planner);
        if problems.is_empty() { self.run(program, &planner) } else { Ok(Err(Unpriced::Refused(problems))) }
    }

    /// What C# would refuse because of the changes to a preset.
    pub(super) fn refusals(&self, program: usize, planner: &Planner) -> Vec<Problem> {
        self.programs[program].inherited.new_refusals(self.session, planner)
    }

    pub(super) fn run(&self, program: usize, planner: &Planner) -> Result<Trial, Error> {
        (self.progress)(planner.rules());
        let prepared = &self.programs[program];
        let config = Config { keeps_items: true, ..prepared.runnable.config.clone() };
        let bills = prepared.world.visit(&config, |config, visit| match &prepared.harness {
            Harness::Tests => prepared.test(planner, config),
            _ => prepared.call(planner, config, visit),
        })?;
        let reading = |(measured, behaviour)| Reading { measured, program, behaviour };
        match bills {
            Ok(bills) => Ok(Ok(bills.into_iter().map(reading).collect())),
            Err(end) if end.outcome.stop == Stop::Interrupted => Err(Error::Interrupted),
            Err(end) => Ok(Err(Unpriced::Stopped(end))),
        }
    }
}

/// Each bill with the hash of its behaviour, or how the program ended too soon.
type Bills = Result<Vec<(Measured, u64)>, EarlyEnd>;

impl Prepared {
    pub fn new(target: &Target, harness: Harness, runnable: Runnable) -> Self {
        let (package, world) = (target.import_path.clone(), World::new(!matches!(harness, Harness::Tests)));
        Prepared { package, is_std: target.is_std, harness, runnable, world, inherited: Inherited::default() }
    }

    pub fn has_tests(&self) -> bool {
        matches!(self.harness, Harness::Tests)
    }

    /// Runs the program. The caller judges whether its end was early.
    fn execute(&self, planner: &Planner, config: Config, host: &mut dyn Host) -> Result<EarlyEnd, Error> {
        let mut witness = Witness::new(host);
        let outcome = execute(planner, Company::None, self.runnable.main, config, &mut witness)?;
        Ok(witness.testify(outcome))
    }

    fn call(&self, planner: &Planner, config: Config, visit: &Visit) -> Result<Bills, Error> {
        let mut printed = DefaultHasher::new();
        let mut output = |stream, bytes: &[u8]| {
            for chunk in bytes.utf8_chunks().filter(|_| stream == Stream::Stdout) {
                let text = visit.anonymous(chunk.valid());
                text.as_bytes().iter().chain(chunk.invalid()).for_each(|&byte| printed.write_u8(byte));
            }
        };
        let mut collector = Collector::new(&mut output);
        let end = self.execute(planner, config, &mut collector)?;
        let outcome = &end.outcome;
        let Collector { latest, calls, .. } = collector;
        let bill = |name: &str, result: String, mut bill: Bill, mut behaviour: DefaultHasher| {
            bill.items.take_if(|_| outcome.meter_readings > 0);
            visit.anonymous(&result).hash(&mut behaviour);
            (Measured::of_call(&self.package, name, Some(result), bill), behaviour.finish())
        };
        Ok(match (&self.harness, &outcome.stop) {
            (Harness::Main, Stop::Exit(_)) if latest.is_some() || end.message.is_none() => {
                Ok(vec![bill("main", outcome.stop.to_string(), latest.unwrap_or_default(), printed)])
            }
            (Harness::Calls(names), _) if names.len() == calls.len() => Ok((names.iter().zip(calls))
                .map(|(name, (result, it))| bill(name, result, it, DefaultHasher::new()))
                .collect()),
            _ => Err(end),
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
        let end = self.execute(planner, config, &mut listener)?;
        let outcome = &end.outcome;
        // A test that fails exits with 1, as one with Go's own limits on allocations usually does.
        if !matches!(outcome.stop, Stop::Exit(0 | 1)) {
            return Ok(Err(end));
        }
        // `-count` repeats a measurement.
        let mut seen = HashSet::new();
        all.retain(|it: &Measured| seen.insert(it.title()));
        let reported = all.iter().filter(|it| it.origin == Origin::AllocsPerRun).count() as u64;
        let with_verdict = |mut measured: Measured| {
            measured.bill.items.take_if(|_| outcome.meter_readings != READINGS_PER_MEASUREMENT * reported);
            let verdict = verdicts.get(&measured.name).map(|verdict| match verdict {
                Verdict::Pass => PASS,
                Verdict::Fail => FAIL,
                Verdict::Skip | Verdict::Unsupported(_) => "skip",
            });
            (Measured { result: verdict.map(str::to_owned), ..measured }, 0)
        };
        Ok(Ok(all.into_iter().map(with_verdict).collect()))
    }
}
