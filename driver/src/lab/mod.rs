//! The what-if lab: one workload, parsed and checked once, and billed under many rule sets on every core.
//!
//! - `compare` sets bills side by side, and `blockers` says why a change saved nothing.
//! - `rank` prices every rule on the `scales`, and `search` finds the fewest that reach a target.
//! - `runs` spares them most of their runs, with a forecast from each program's `footprint`.
//!   Their planners are siblings, so they share plans and lowered code.
//! - `world` gives every run the same input and files.

mod blockers;
mod choice;
mod compare;
mod early_end;
mod footprint;
mod rank;
mod runs;
mod scales;
mod search;
mod trial;
pub(crate) mod world;

use std::num::NonZero;

pub use blockers::{Blocked, Blocker};
pub use compare::{Comparison, Difference, Move, Row, Variant, WhatIf};
pub use early_end::EarlyEnd;
pub use rank::{Ranked, Ranking};
pub use scales::{Effect, Saving, Spread};
pub use search::{Reach, Target};
pub use trial::Unpriced;
use zhbox_ir::RuleSet;
use zhbox_vm::Config;

use self::choice::Choice;
use self::trial::{Harness, Prepared, Trial};
use crate::test::list_flag;
use crate::{Error, Origin, Session, Source, harness, in_parallel};

/// What is billed.
#[derive(Clone, Debug)]
pub enum Workload {
    /// The `main` of the one target.
    Program,
    /// One call of each function without parameters that matches this pattern.
    Functions(String),
    /// Each measurement of the targets' tests. The machine's arguments are the `-test.*` flags.
    Tests,
}

/// A workload that is ready to run under any rules.
pub struct Lab<'s> {
    session: &'s Session,
    programs: Vec<Prepared>,
    /// The targets, out of several, that could not be loaded.
    unloaded: Vec<LeftOut>,
    /// Whether a ranking verifies and runs every rule set by itself.
    pub is_exhaustive: bool,
    /// How many rule sets run at once. The default is one for each core.
    pub jobs: Option<NonZero<usize>>,
    /// Is told of each rule set as its run starts.
    pub progress: &'s (dyn Fn(&RuleSet) + Sync),
}

/// One of several packages, which cannot be loaded or does not run to its end.
#[derive(Clone, Debug)]
pub struct LeftOut {
    pub package: String,
    pub reason: String,
}

impl Session {
    /// The program if the one target is a main package, and else the tests.
    pub fn natural_workload(&self) -> Result<Workload, Error> {
        let [target] = self.targets() else { return Ok(Workload::Tests) };
        let (name, _) = harness::callables(&self.loader(Source::Real).source_files(target)?);
        Ok(if name == "main" { Workload::Program } else { Workload::Tests })
    }
}

impl<'s> Lab<'s> {
    /// Loads and checks the workload.
    pub fn open(session: &'s Session, workload: &Workload, config: &Config) -> Result<Self, Error> {
        let (mut programs, mut faults) = (Vec::new(), Vec::new());
        let mut add = |target, harness, runnable| programs.push(Prepared::new(target, harness, runnable));
        let mut leave_out =
            |target: &zhbox_frontend::loader::Target, error| faults.push((target.import_path.clone(), error));
        match workload {
            Workload::Program => {
                let config = Config { bill_main: true, ..config.clone() };
                let runnable = session.runnable_main(&config)?;
                add(&session.targets()[0], Harness::Main, runnable);
            }
            Workload::Functions(pattern) => {
                for (target, name, callables) in session.matching_callables(pattern)? {
                    let runnable = session.runnable_calls(target, &name, &callables, config);
                    let harness = Harness::Calls(callables.into_iter().map(|it| it.name).collect());
                    runnable.map_or_else(|error| leave_out(target, error), |it| add(target, harness, it));
                }
            }
            Workload::Tests => {
                let (targets, choice) = (session.targets(), Choice::of(&config.args));
                let load = |target: &_| match targets.len() == 1 || choice.admits(session, target) {
                    true => session.runnable_tests(target, config),
                    false => Ok(None),
                };
                for (target, loaded) in targets.iter().zip(in_parallel(targets, None, load)) {
                    match loaded {
                        Ok(Some(runnable)) => add(target, Harness::Tests, runnable),
                        Ok(None) => {}
                        Err(error) => leave_out(target, error),
                    }
                }
            }
        }
        if programs.is_empty() && !faults.is_empty() {
            return Err(faults.swap_remove(0).1);
        }
        let left_out = |(package, error): (String, Error)| LeftOut { package, reason: error.to_string() };
        let unloaded = faults.into_iter().map(left_out).collect();
        let mut lab =
            Lab { session, programs, unloaded, is_exhaustive: false, jobs: None, progress: &|_| {} };
        if config.args.iter().any(|arg| arg.starts_with("-test.bench=")) {
            lab.settle_iterations()?;
        }
        Ok(lab)
    }

    /// Makes every run give a benchmark the `b.N` that the session's rules lead to. With another, its set-up would
    /// weigh differently, and that would show as a saving.
    fn settle_iterations(&mut self) -> Result<(), Error> {
        let (programs, rules) = (Vec::from_iter(0..self.programs.len()), &self.session.options().rules);
        let trials = in_parallel(&programs, self.jobs, |&program| self.trial(program, rules));
        for (prepared, trial) in self.programs.iter_mut().zip(trials) {
            let Ok(readings) = trial? else { continue };
            let own = readings.iter().map(|it| &it.measured);
            let benchmarks = own.filter(|it| matches!(it.origin, Origin::Benchmark { .. }));
            prepared
                .runnable
                .config
                .args
                .insert(1, list_flag("iterations", benchmarks.map(|it| (&it.name, it.runs))));
        }
        Ok(())
    }

    /// The packages that did not load, and those whose run under the first rule set ended early.
    fn left_out<'t>(&self, baselines: impl Iterator<Item = &'t Trial>) -> Vec<LeftOut> {
        let stopped = self.programs.iter().zip(baselines).filter_map(|(program, trial)| {
            let Err(Unpriced::Stopped(end)) = trial else { return None };
            Some(LeftOut { package: program.package.clone(), reason: format!("its run ended early: {end}") })
        });
        let mut all: Vec<LeftOut> = self.unloaded.iter().cloned().chain(stopped).collect();
        all.sort_by(|one, other| one.package.cmp(&other.package));
        all
    }

    /// Checks that a rule set of the user's can be billed.
    fn admit(&self, rules: &RuleSet) -> Result<(), Error> {
        if rules.is_go() {
            return Err(Error::Usage(
                "the preset `go` makes no bills, so there is nothing to compare".into(),
            ));
        }
        self.programs.iter().try_for_each(|it| self.session.check_names(&it.runnable.program, rules))
    }

    fn nothing_measured(&self) -> Error {
        let advice = "no test that ran calls testing.AllocsPerRun, and no benchmark ended; \
         choose benchmarks with -bench, whole tests with --bill-tests, or functions with --func";
        let unloaded = self.unloaded.iter().map(|it| format!("\n{} is left out: {}", it.package, it.reason));
        Error::Usage(advice.to_owned() + &String::from_iter(unloaded))
    }
}
