//! Runs one package's tests, in as many programs as that takes.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::rc::Rc;
use std::time::Duration;

use zhbox_frontend::loader::Target;
use zhbox_host::surroundings::{self, Change, Source, Surroundings};
use zhbox_ir::plan::Planner;
use zhbox_vm::{Config, Outcome, Stop};

use super::{Death, Excerpt, Listener, Recount, TestEvent, Testing, Verdict, list_flag, top_level};
use crate::execute::{Company, execute};
use crate::run::Runnable;
use crate::{Error, Origin, Session, is_benchmark};

/// A package's test program.
struct Program<'r, 'p> {
    session: &'r Session,
    target: &'r Target,
    /// The user's own, without the program's name.
    config: &'r Config,
    runnable: &'r Runnable,
    planner: &'r Planner<'p>,
}

/// Gives tests an empty standard input, as `go test` does.
struct NoInput;

impl Surroundings for NoInput {
    fn read_input(&self, _: Source, _: &mut [u8], _: Duration) -> Option<io::Result<usize>> {
        Some(Ok(0))
    }

    fn permits(&self, _: Change) -> bool {
        true
    }
}

/// What has become of top-level tests.
#[derive(Default)]
struct Results {
    ended: BTreeSet<String>,
    failed: BTreeSet<String>,
    /// Those that called `AllocsPerRun`.
    counting: HashSet<String>,
}

impl Session {
    pub(crate) fn test_package_with(
        &self,
        target: &Target,
        config: &Config,
        testing: &Testing,
        report: &mut dyn FnMut(TestEvent),
    ) {
        report(TestEvent::Started);
        let run = |mut runnable: Runnable| {
            if let Some(iterations) = testing.iterations.get(&target.import_path) {
                runnable.config.args.insert(1, list_flag("iterations", iterations));
            }
            let planner = self.planner(&runnable.program);
            Program { session: self, target, config, runnable: &runnable, planner: &planner }
                .test(testing, report)
        };
        let result = surroundings::within(Rc::new(NoInput), || {
            self.runnable_tests(target, config).and_then(|runnable| runnable.map(run).transpose())
        });
        report(TestEvent::Finished(result));
    }
}

impl Program<'_, '_> {
    fn test(&self, testing: &Testing, report: &mut dyn FnMut(TestEvent)) -> Result<Outcome, Error> {
        let mut results = Results::default();
        let outcome = self.run(&BTreeSet::new(), None, testing.goes_on, &mut |mut event| {
            results.note(&event);
            if let TestEvent::Measured(measured) = &mut event {
                measured.explain(self.planner);
            }
            report(event);
        })?;
        results.failed.retain(|test| results.counting.contains(test) && !is_benchmark(test));
        if testing.recounts && matches!(outcome.stop, Stop::Exit(_)) && !results.failed.is_empty() {
            report(TestEvent::Recounted(self.recount(&results)?));
        }
        Ok(outcome)
    }

    /// Runs all but the `omitted`, and gives the outcome of the first program.
    fn run(
        &self,
        omitted: &BTreeSet<String>,
        flag: Option<String>,
        goes_on: bool,
        report: &mut dyn FnMut(TestEvent),
    ) -> Result<Outcome, Error> {
        let mut listener = Listener::new(&self.target.import_path, report);
        let mut first = None;
        loop {
            let ended_before = listener.ended().len();
            let names: BTreeSet<&str> = omitted.iter().chain(listener.ended()).map(String::as_str).collect();
            let omission =
                (!names.is_empty()).then(|| format!("-test.omit={}", Vec::from_iter(names).join(" ")));
            let flags: Vec<String> =
                omission.into_iter().chain(listener.resumption_flag()).chain(flag.clone()).collect();
            let outcome = if flags.is_empty() {
                self.runnable.start(self.planner, &mut listener)?
            } else {
                // The first start has verified the program.
                let mut config = self.runnable.config.clone();
                config.args.splice(1..1, flags);
                execute(self.planner, Company::Scout, self.runnable.main, config, &mut listener)?
            };
            if listener.ended().len() > ended_before && listener.take_retry() {
                continue;
            }
            let dead = listener.take_dead();
            listener.end_the_rest(&outcome.stop);
            if outcome.stop == Stop::Interrupted {
                return Ok(outcome);
            }
            let Some(undone) = listener.take_undone() else { return Ok(first.unwrap_or(outcome)) };
            let has_advanced = listener.ended().len() > ended_before;
            let may_go_on = goes_on && has_advanced && outcome.stop != Stop::Timeout;
            let resumes = may_go_on && dead.as_ref().is_some_and(|dead| listener.resume(dead));
            let goes_on = may_go_on && (undone > 0 || resumes);
            let test = dead.as_deref().map(|dead| top_level(dead).to_owned());
            let is_in_subtest = dead != test;
            let death = Death { test, outcome: outcome.clone(), undone, goes_on, is_in_subtest, resumes };
            listener.report(TestEvent::Died(death));
            let first = first.get_or_insert(outcome);
            if !goes_on {
                return Ok(first.clone());
            }
        }
    }

    /// Runs the failed tests again, with `AllocsPerRun` answering 0, which most accept; and then as in real Go.
    fn recount(&self, first: &Results) -> Result<Recount, Error> {
        let mut failing = first.failed.clone();
        let mut output = self.run_answering(Vec::new(), &first.ended, &mut failing)?;
        if !failing.is_empty() {
            match self.answers_of_go(&failing) {
                Ok(answers) => {
                    output.push(b"That is with counts of 0. With those of real Go:\n");
                    output.push(&self.run_answering(answers, &first.ended, &mut failing)?.into_bytes());
                }
                Err(Error::Interrupted) => {}
                Err(error) => output
                    .push(format!("That is with counts of 0. Go's own are not known: {error}\n").as_bytes()),
            }
        }
        let output = if failing.is_empty() { Vec::new() } else { output.into_bytes() };
        Ok(Recount { excused: first.failed.difference(&failing).cloned().collect(), output })
    }

    /// Runs the `failing` among `all`, and takes out those that now pass. A call without an answer gets 0.
    fn run_answering(
        &self,
        answers: Vec<(String, String)>,
        all: &BTreeSet<String>,
        failing: &mut BTreeSet<String>,
    ) -> Result<Excerpt, Error> {
        let flag = list_flag("answers", answers.into_iter().chain([("*".into(), "0".into())]));
        let (mut results, mut output) = (Results::default(), Excerpt::default());
        let outcome = self.run(&(all - &*failing), Some(flag), true, &mut |event| {
            results.note(&event);
            if let TestEvent::Output { line, .. } = &event {
                output.push(line);
            }
        })?;
        // A program that fails with no test to blame, as `TestMain` may make it, excuses none.
        if outcome.stop == Stop::Exit(0) || !results.failed.is_empty() {
            failing.retain(|test| results.failed.contains(test) || !results.ended.contains(test));
        }
        Ok(output)
    }

    fn answers_of_go(&self, tests: &BTreeSet<String>) -> Result<Vec<(String, String)>, Error> {
        let mut config = self.config.clone();
        config.args.retain(|arg| {
            !["-test.run=", "-test.bench", "-test.billtests"].iter().any(|it| arg.starts_with(it))
        });
        config.args.insert(
            0,
            format!("-test.run=^({})$", Vec::from_iter(tests.iter().map(String::as_str)).join("|")),
        );
        self.session.answers_of_go(self.target, &config)
    }
}

impl Results {
    fn note(&mut self, event: &TestEvent) {
        match event {
            TestEvent::Measured(measured) if measured.origin == Origin::AllocsPerRun => {
                self.counting.insert(top_level(&measured.name).to_owned());
            }
            TestEvent::Ended { test, verdict, .. } if test == top_level(test) => {
                self.ended.insert(test.clone());
                self.failed.extend((*verdict == Verdict::Fail).then(|| test.clone()));
            }
            _ => {}
        }
    }
}
