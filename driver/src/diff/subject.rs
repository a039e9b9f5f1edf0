//! One target's workload, checked once, and run on the VM under any rules.

use std::collections::{BTreeMap, HashSet};

use zhbox_frontend::loader::Target;
use zhbox_ir::RuleSet;
use zhbox_ir::instruments::Instruments;
use zhbox_vm::{Config, Event, Host, Measurement, Outcome, Stop, Stream};

use super::behaviour::{self, Behaviour, Ending, top_level};
use super::locate::{MAX_STEPS, Step};
use crate::harness::{self, Callable, RESULT_EVENT};
use crate::lab::Workload;
use crate::run::{Runnable, execute_with, set_variable};
use crate::test::{Listener, UNMETERED_EVENT};
use crate::{Error, Problem, Session, TestEvent, Verdict, lower};

/// What a subject's items are.
pub(super) enum Kind {
    Program,
    /// Functions of a package of this name.
    Functions(String, Vec<Callable>),
    Tests,
}

pub(crate) struct Subject<'s> {
    pub(super) session: &'s Session,
    pub(super) target: &'s Target,
    pub(super) kind: Kind,
    pub(super) runnable: Runnable,
    /// The items. Tests are known once real Go has run them.
    pub(super) names: Vec<String>,
    /// Whether an item behaves the same whichever others have run before it.
    pub is_independent: bool,
}

/// How to run a subject.
pub(crate) struct Run<'a> {
    pub rules: &'a RuleSet,
    /// Is added to the seed.
    pub reseed: u64,
    pub instruments: Option<&'a dyn Instruments>,
}

impl<'a> Run<'a> {
    pub fn of(rules: &'a RuleSet) -> Self {
        Run { rules, reseed: 0, instruments: None }
    }
}

impl<'s> Subject<'s> {
    /// The subject of each target in turn. A package without tests has none.
    pub fn all(
        session: &'s Session,
        workload: &Workload,
        config: &'s Config,
    ) -> Box<dyn Iterator<Item = Result<Option<Subject<'s>>, Error>> + 's> {
        let subject = move |target, kind, runnable, names| {
            let is_independent = matches!(kind, Kind::Tests);
            Subject { session, target, kind, runnable, names, is_independent }
        };
        match workload {
            Workload::Program => Box::new(std::iter::once(session.runnable_main(config).map(|runnable| {
                Some(subject(&session.targets()[0], Kind::Program, runnable, vec!["main".into()]))
            }))),
            Workload::Tests => Box::new(session.targets().iter().map(move |target| {
                Ok(session
                    .runnable_tests(target, config)?
                    .map(|it| subject(target, Kind::Tests, it, Vec::new())))
            })),
            Workload::Functions(pattern) => match session.matching_callables(pattern) {
                Ok(found) => Box::new(found.into_iter().map(move |(target, package, callables)| {
                    let runnable = session.runnable_calls(target, &package, &callables, config)?;
                    let names = callables.iter().map(|callable| callable.name.clone()).collect();
                    Ok(Some(subject(target, Kind::Functions(package, callables), runnable, names)))
                })),
                Err(error) => Box::new(std::iter::once(Err(error))),
            },
        }
    }

    pub fn items(&self) -> Vec<usize> {
        (0..self.names.len()).collect()
    }

    /// What must run for these items to behave as they did at first.
    pub(super) fn with_company(&self, items: &[usize]) -> Vec<usize> {
        if self.is_independent { items.to_vec() } else { self.items() }
    }

    /// What C# would refuse.
    pub fn refusals(&self, rules: &RuleSet) -> Vec<Problem> {
        match rules.is_go() {
            true => Vec::new(),
            false => {
                lower::refusals_before_running(&self.session.planner_under(&self.runnable.program, rules))
            }
        }
    }

    /// Checks that a rule set of the user's can be run.
    pub(super) fn admit(&self, rules: &RuleSet) -> Result<(), Error> {
        self.session.check_names(&self.runnable.program, rules)?;
        let problems = self.refusals(rules);
        if problems.is_empty() { Ok(()) } else { Err(Error::Refused(problems)) }
    }

    /// The behaviour of each of these items, which are in ascending order.
    pub fn observe(&self, run: &Run, items: &[usize]) -> Result<Vec<Behaviour>, Error> {
        let planner = self.session.planner_under(&self.runnable.program, run.rules);
        in_turn(items, |items| {
            let mut config = self.runnable.config.clone();
            config.seed = config.seed.wrapping_add(run.reseed);
            // Runs with one seed choose the same temporary names, so each has a folder of its own.
            let scratch = super::real::scratch()?;
            set_variable(&mut config, "TMPDIR", scratch.path().display().to_string());
            match self.kind {
                Kind::Program => {}
                Kind::Functions(..) => config.env.insert(0, harness::choice(self.names.len(), items)),
                Kind::Tests => config.args.push(self.test_filter(items)),
            }
            let start = |host: &mut dyn Host| match execute_with(
                &planner,
                run.instruments,
                self.runnable.main,
                config,
                host,
            )? {
                Outcome { stop: Stop::Interrupted, .. } => Err(Error::Interrupted),
                outcome => Ok(outcome),
            };
            match self.kind {
                Kind::Tests => self.observe_tests(items, start),
                _ => {
                    let mut recorder = Recorder::default();
                    let ending = ending(start(&mut recorder)?);
                    let Recorder { mut done, output, trace, .. } = recorder;
                    let last = match self.kind {
                        Kind::Program => Behaviour::of_program(&output, ending),
                        _ => Behaviour::of_last_function(&output, ending),
                    };
                    done.push(Behaviour { trace, ..last });
                    Ok(items.iter().copied().zip(done).collect())
                }
            }
        })
    }

    /// The flag that runs just these tests, and of their subtests those that the user chose.
    pub(super) fn test_filter(&self, items: &[usize]) -> String {
        let own = self.runnable.config.args.iter().rev().find_map(|arg| arg.strip_prefix("-test.run="));
        let subtests = own.and_then(|pattern| Some(&pattern[pattern.find('/')?..])).unwrap_or_default();
        let names: Vec<&str> = items.iter().map(|&item| self.names[item].as_str()).collect();
        format!("-test.run=^({})${subtests}", names.join("|"))
    }

    /// Those of these tests that have a behaviour. If none has, the run ended before any test began.
    pub(super) fn tests_among(
        &self,
        items: &[usize],
        mut tests: BTreeMap<String, Behaviour>,
        ending: Ending,
    ) -> Seen {
        let seen: Seen =
            items.iter().filter_map(|&item| Some((item, tests.remove(&self.names[item])?))).collect();
        let absent = |&item: &usize| (item, Behaviour::of_program(&[], ending.clone()));
        if seen.is_empty() { items.iter().map(absent).collect() } else { seen }
    }

    fn observe_tests(
        &self,
        items: &[usize],
        start: impl FnOnce(&mut dyn Host) -> Result<Outcome, Error>,
    ) -> Result<Seen, Error> {
        let (mut verdicts, mut unsupported) = (BTreeMap::new(), Vec::new());
        let mut report = |event| {
            if let TestEvent::Ended { test, verdict, .. } = event {
                let word = match verdict {
                    Verdict::Pass => "pass",
                    Verdict::Fail => "fail",
                    Verdict::Skip => "skip",
                    Verdict::Unsupported(feature) => {
                        return unsupported.push((test, format!("unsupported: {feature}")));
                    }
                };
                verdicts.insert(test, word);
            }
        };
        let mut listener = Listener::new(&self.target.import_path, &mut report);
        let mut recorder = Recorder { tests: Some(&mut listener), ..Recorder::default() };
        let outcome = start(&mut recorder)?;
        let Recorder { mut trace, counting, .. } = recorder;
        let running = listener.running().to_vec();
        listener.end_the_rest(&outcome.stop);
        let ending = ending(outcome);
        if let Err(why) = &ending {
            unsupported.extend(running.into_iter().map(|test| (test, why.clone())));
        }
        let mut tests = behaviour::of_tests(&verdicts);
        for (test, why) in unsupported {
            tests.insert(top_level(&test).to_owned(), Behaviour::unfinished(why));
        }
        for (name, test) in &mut tests {
            (test.counts_allocations, test.trace) = (counting.contains(name), std::mem::take(&mut trace));
        }
        Ok(self.tests_among(items, tests, ending))
    }
}

/// The items that one process got to, with their behaviour. There is at least one.
pub(super) type Seen = Vec<(usize, Behaviour)>;

/// Starts processes until each item has run. One that ends its process takes no other with it.
pub(super) fn in_turn(
    items: &[usize],
    mut start: impl FnMut(&[usize]) -> Result<Seen, Error>,
) -> Result<Vec<Behaviour>, Error> {
    let (mut seen, mut left) = (BTreeMap::new(), items.to_vec());
    while !left.is_empty() {
        seen.extend(start(&left)?);
        left.retain(|item| !seen.contains_key(item));
    }
    Ok(seen.into_values().collect())
}

fn ending(outcome: Outcome) -> Ending {
    match outcome.stop {
        Stop::Exit(status) => Ok(status),
        stop => Err(outcome.stack.iter().fold(stop.to_string(), |text, frame| format!("{text}\n{frame}"))),
    }
}

/// Keeps the output and the trace of each item.
#[derive(Default)]
struct Recorder<'a> {
    done: Vec<Behaviour>,
    output: Vec<u8>,
    trace: Vec<Step>,
    /// The top-level tests that have called `AllocsPerRun`.
    counting: HashSet<String>,
    /// Gets all but the trace and the bills.
    tests: Option<&'a mut dyn Host>,
}

impl Host for Recorder<'_> {
    fn write(&mut self, _: Stream, bytes: &[u8]) {
        if self.tests.is_none() {
            self.output.extend_from_slice(bytes);
        }
    }

    fn event(&mut self, event: Event) {
        match (Step::of(&event), &mut self.tests) {
            (Some(step), _) => self.trace.extend((self.trace.len() < MAX_STEPS).then_some(step)),
            (None, _) if event.kind == UNMETERED_EVENT => {
                _ = self.counting.insert(top_level(&event.name).into())
            }
            (None, Some(tests)) => tests.event(event),
            (None, None) if event.kind == RESULT_EVENT => {
                let behaviour = Behaviour::new(event.text, &std::mem::take(&mut self.output));
                self.done.push(Behaviour { trace: std::mem::take(&mut self.trace), ..behaviour });
            }
            (None, None) => self.output.extend(event.text.bytes().filter(|_| event.kind == "output")),
        }
    }

    fn measured(&mut self, measurement: Measurement) {
        self.counting.insert(top_level(&measurement.label).into());
    }
}
