//! One target's workload, checked once, and run on the VM under any rules.

use std::collections::{BTreeMap, HashSet};

use zhbox_costmodel::bill::Doubt;
use zhbox_frontend::loader::Target;
use zhbox_ir::RuleSet;
use zhbox_ir::instruments::Instruments;
use zhbox_ir::plan::Planner;
use zhbox_vm::{Config, Event, Host, Measurement, Outcome, Stop, Stream};

use super::behaviour::{self, Behaviour, Ending, top_level};
use super::locate::{MAX_STEPS, Step};
use crate::doubts::doubt_of;
use crate::execute::{Company, execute};
use crate::harness::{self, Callable, RESULT_EVENT};
use crate::lab::Workload;
use crate::lab::world::World;
use crate::run::Runnable;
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
    /// What real Go's `AllocsPerRun` answers in each test that calls it, as `-test.answers` takes them.
    pub(super) answers: BTreeMap<usize, String>,
    pub(super) world: World,
    inherited: lower::Inherited,
    /// Whether an item behaves the same whichever others have run before it.
    pub is_independent: bool,
}

/// How to run a subject.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a, 'p> {
    pub planner: &'a Planner<'p>,
    /// Is added to the seed.
    pub reseed: u64,
    pub instruments: Option<&'a dyn Instruments>,
    /// Whether `AllocsPerRun` gives the converted code's counts. Otherwise it gives real Go's.
    pub counts: bool,
}

impl<'a, 'p> Run<'a, 'p> {
    pub fn of(planner: &'a Planner<'p>) -> Self {
        Run { planner, reseed: 0, instruments: None, counts: false }
    }
}

/// What one run of all the tests under the `go` preset shows.
#[derive(Default)]
pub(super) struct Survey {
    /// The top-level tests that it got to.
    pub tests: BTreeMap<String, Behaviour>,
    /// Those of them that call `AllocsPerRun`, and were skipped for want of an answer.
    pub counting: HashSet<String>,
    /// Whether the run got to its end.
    pub is_whole: bool,
}

impl<'s> Subject<'s> {
    /// The subject of each target in turn. A package without tests has none.
    pub fn all(
        session: &'s Session,
        workload: &Workload,
        config: &'s Config,
    ) -> Box<dyn Iterator<Item = Result<Option<Subject<'s>>, Error>> + 's> {
        let subject = move |target, kind, runnable, names| {
            let are_tests = matches!(kind, Kind::Tests);
            let (answers, world) = (BTreeMap::new(), World::new(!are_tests));
            let inherited = lower::Inherited::default();
            Subject {
                session,
                target,
                kind,
                runnable,
                names,
                answers,
                world,
                inherited,
                is_independent: are_tests,
            }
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

    /// The plan under some rules, which serves any number of runs.
    pub fn plan(&self, rules: &RuleSet) -> Planner<'_> {
        self.session.planner_under(&self.runnable.program, rules)
    }

    /// What C# would refuse.
    pub fn refusals(&self, rules: &RuleSet) -> Vec<Problem> {
        if rules.is_go() { Vec::new() } else { lower::refusals_before_running(&self.plan(rules)) }
    }

    /// Checks a rule set of the user's, and gives what C# would refuse because of its changes to its preset.
    pub(super) fn admit(&self, rules: &RuleSet) -> Result<Vec<Problem>, Error> {
        self.session.check_names(&self.runnable.program, rules)?;
        Ok(if rules.is_go() {
            Vec::new()
        } else {
            self.inherited.new_refusals(self.session, &self.plan(rules))
        })
    }

    /// The behaviour of each of these items, which are in ascending order.
    pub fn observe(&self, run: &Run, items: &[usize]) -> Result<Vec<Behaviour>, Error> {
        in_turn(items, |items| {
            let mut config = self.runnable.config.clone();
            match self.kind {
                Kind::Program => {}
                Kind::Functions(..) => config.env.insert(0, harness::choice(self.names.len(), items)),
                Kind::Tests => {
                    let answers = items.iter().filter_map(|item| self.answers.get(item));
                    // A run that has gone astray may ask more often than Go's did.
                    let answers = answers.map(String::as_str).chain(["* 0"]).filter(|_| !run.counts);
                    let flags = answers.map(|answers| format!("-test.answers={answers}"));
                    config.args.splice(1..1, flags);
                    config.args.push(self.test_filter(items));
                    let (survey, ending) = self.run_tests(run, config)?;
                    return Ok(self.tests_among(items, survey.tests, ending));
                }
            }
            self.world.visit(&config, |config, _| {
                let mut recorder = Recorder::default();
                let ending = ending(self.start(run, config, &mut recorder)?);
                let Recorder { mut done, output, trace, doubts, .. } = recorder;
                let last = match self.kind {
                    Kind::Program => Behaviour::of_program(&output, ending),
                    _ => Behaviour::of_last_function(&output, ending),
                };
                done.push(Behaviour { trace, doubts, ..last });
                Ok(items.iter().copied().zip(done).collect())
            })
        })
    }

    /// Runs the tests that the user chose, before their names are known.
    pub(super) fn survey(&self, run: &Run) -> Result<Survey, Error> {
        Ok(self.run_tests(run, self.runnable.config.clone())?.0)
    }

    fn start(&self, run: &Run, mut config: Config, host: &mut dyn Host) -> Result<Outcome, Error> {
        config.seed = config.seed.wrapping_add(run.reseed);
        let company = run.instruments.map_or(Company::None, Company::Instruments);
        match execute(run.planner, company, self.runnable.main, config, host)? {
            Outcome { stop: Stop::Interrupted, .. } => Err(Error::Interrupted),
            outcome => Ok(outcome),
        }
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

    fn run_tests(&self, run: &Run, mut config: Config) -> Result<(Survey, Ending), Error> {
        // Real Go needs this to name its tests, and they can tell.
        config.args.insert(1, "-test.v".into());
        self.world.visit(&config, |config, _| self.listen(run, config))
    }

    fn listen(&self, run: &Run, config: Config) -> Result<(Survey, Ending), Error> {
        let (mut verdicts, mut unsupported) = (BTreeMap::new(), Vec::new());
        // How many of the doubts had arisen when each test ended.
        let (mut doubts, mut arisen) = (Vec::new(), BTreeMap::new());
        let mut report = |event| match event {
            TestEvent::Doubted { doubt, .. } => doubts.push(doubt),
            TestEvent::Ended { test, verdict, .. } => {
                arisen.insert(test.clone(), doubts.len());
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
            _ => {}
        };
        let mut listener = Listener::new(&self.target.import_path, &mut report);
        let mut recorder = Recorder { tests: Some(&mut listener), ..Recorder::default() };
        let outcome = self.start(run, config, &mut recorder)?;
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
            test.trace = std::mem::take(&mut trace);
            test.doubts = doubts[..arisen.get(name).copied().unwrap_or_default()].to_vec();
        }
        Ok((Survey { tests, counting, is_whole: matches!(ending, Ok(0 | 1)) }, ending))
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
    doubts: Vec<Doubt>,
    /// The top-level tests that have called `AllocsPerRun` in vain.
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
                let (trace, doubts) = (std::mem::take(&mut self.trace), self.doubts.clone());
                self.done.push(Behaviour { trace, doubts, ..behaviour });
            }
            (None, None) if let Some(doubt) = doubt_of(&event) => self.doubts.push(doubt),
            (None, None) => self.output.extend(event.text.bytes().filter(|_| event.kind == "output")),
        }
    }

    fn measured(&mut self, _: Measurement) {}
}
