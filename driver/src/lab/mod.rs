//! The what-if lab: one workload, parsed and checked once, and billed under many rule sets on every core.
//!
//! - `compare` sets bills side by side, and `blockers` says why a change saved nothing.
//! - `rank` prices every rule, and `search` finds the fewest that reach a target.
//! - `world` gives every run the same input and files.

mod blockers;
mod compare;
mod rank;
mod search;
mod trial;
pub(crate) mod world;

use std::num::NonZero;

pub use blockers::{Blocked, Blocker};
pub use compare::{Comparison, Difference, Move, Row, Variant, WhatIf};
pub use rank::{Effect, Ranked, Ranking};
pub use search::{Reach, Target};
pub use trial::Unpriced;
use zhbox_ir::RuleSet;
use zhbox_vm::Config;

use self::trial::{Harness, Prepared, Trial};
use self::world::World;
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
    /// How many rule sets run at once. The default is one for each core.
    pub jobs: Option<NonZero<usize>>,
    /// Is told of each rule set as its run starts.
    pub progress: &'s (dyn Fn(&RuleSet) + Sync),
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
        let mut programs = Vec::new();
        let mut add = |target: &zhbox_frontend::loader::Target, harness, runnable| {
            let world = World::new(!matches!(harness, Harness::Tests));
            programs.push(Prepared { package: target.import_path.clone(), harness, runnable, world });
        };
        match workload {
            Workload::Program => {
                let config = Config { bill_main: true, ..config.clone() };
                let runnable = session.runnable_main(&config)?;
                add(&session.targets()[0], Harness::Main, runnable);
            }
            Workload::Functions(pattern) => {
                for (target, name, callables) in session.matching_callables(pattern)? {
                    let runnable = session.runnable_calls(target, &name, &callables, config)?;
                    add(target, Harness::Calls(callables.into_iter().map(|it| it.name).collect()), runnable);
                }
            }
            Workload::Tests => {
                for target in session.targets() {
                    if let Some(runnable) = session.runnable_tests(target, config)? {
                        add(target, Harness::Tests, runnable);
                    }
                }
            }
        }
        let mut lab = Lab { session, programs, jobs: None, progress: &|_| {} };
        if config.args.iter().any(|arg| arg.starts_with("-test.bench=")) {
            lab.settle_iterations()?;
        }
        Ok(lab)
    }

    /// Makes every run give a benchmark the `b.N` that the session's rules lead to. With another, its set-up would
    /// weigh differently, and that would show as a saving.
    fn settle_iterations(&mut self) -> Result<(), Error> {
        let Ok(readings) = self.trial(&self.session.options().rules)? else { return Ok(()) };
        for (index, prepared) in self.programs.iter_mut().enumerate() {
            let own = readings.iter().filter(|it| it.program == index).map(|it| &it.measured);
            let benchmarks = own.filter(|it| matches!(it.origin, Origin::Benchmark { .. }));
            prepared
                .runnable
                .config
                .args
                .insert(1, list_flag("iterations", benchmarks.map(|it| (&it.name, it.runs))));
        }
        Ok(())
    }

    /// Verifies and runs the workload under each rule set.
    fn trials<R: Send>(&self, sets: &[RuleSet], digest: impl Fn(Trial) -> R + Sync) -> Result<Vec<R>, Error> {
        let run = |rules: &RuleSet| {
            (self.progress)(rules);
            self.trial(rules).map(&digest)
        };
        in_parallel(sets, self.jobs, run).into_iter().collect()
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
}

fn nothing_measured() -> Error {
    Error::Usage(
        "no test that ran calls testing.AllocsPerRun, and no benchmark ended; \
         choose benchmarks with -bench, whole tests with --bill-tests, or functions with --func"
            .into(),
    )
}
