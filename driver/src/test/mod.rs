//! Runs packages' tests, several packages at once, and reports on them in order.

mod excerpt;
mod listener;
mod package;
mod queue;
mod resumption;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use zhbox_costmodel::bill::Doubt;
use zhbox_frontend::loader::{Request, Target};
use zhbox_vm::{Config, Outcome};

pub use self::excerpt::Excerpt;
pub(crate) use self::listener::{Listener, UNMETERED_EVENT};
use crate::parallel::{WORKER_STACK_BYTES, unstarted, workers};
use crate::run::Runnable;
use crate::{Error, Measured, Session, Source, harness};

/// What is done beyond what `go test` does.
#[derive(Debug, Default)]
pub struct Testing {
    /// Whether the tests that a program's death leaves go on in a fresh one.
    pub goes_on: bool,
    /// Whether tests that call `AllocsPerRun` and fail get a [`Recount`].
    pub recounts: bool,
    /// The `b.N` that benchmarks are to end with, by package and name.
    pub iterations: BTreeMap<String, BTreeMap<String, u64>>,
}

/// A program ended before its tests did.
#[derive(Debug)]
pub struct Death {
    /// The top-level test that was running, if one was.
    pub test: Option<String>,
    pub outcome: Outcome,
    /// How many top-level tests, examples and benchmarks it left.
    pub undone: usize,
    /// Whether those now run in a fresh program.
    pub goes_on: bool,
    /// Whether it was in a subtest, so that the test may have had more of those to run.
    pub is_in_subtest: bool,
    /// Whether the test runs again for them.
    pub resumes: bool,
}

/// How the failed tests that call `AllocsPerRun` fare when it answers as they expect.
#[derive(Debug)]
pub struct Recount {
    /// The top-level tests that then pass, whose failures follow from the count alone.
    pub excused: Vec<String>,
    /// What the others then print.
    pub output: Vec<u8>,
}

/// Something that happened in a package's tests. An empty `test` means the package itself.
#[derive(Debug)]
pub enum TestEvent {
    /// The package's turn has come.
    Started,
    /// A test starts, waits for its turn among parallel tests, or goes on: `run`, `pause` or `cont`.
    Step {
        test: String,
        action: String,
    },
    /// One line of output. Only a test's last, and a piece of a very long one, may lack its newline.
    Output {
        test: String,
        line: Vec<u8>,
    },
    /// An `AllocsPerRun` call, a benchmark or a billed test ended.
    Measured(Box<Measured>),
    /// The measurement of this title did not finish, so it has no bill.
    CutShort {
        title: String,
    },
    /// What converted code does is in doubt from here on, in this test and in those that follow.
    Doubted {
        test: String,
        doubt: Doubt,
    },
    Died(Death),
    Recounted(Recount),
    /// A test ended. The time is the program's own, and so the same in every run.
    Ended {
        test: String,
        verdict: Verdict,
        elapsed: Duration,
    },
    /// The package's last event. The outcome is that of its first program, unless Ctrl-C ended a later one.
    /// There is none if it has no test files.
    Finished(Result<Option<Outcome>, Error>),
}

/// How a test ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    Fail,
    Skip,
    /// It was skipped because it needs this feature, which zhbox lacks.
    Unsupported(String),
}

impl Session {
    /// Runs the tests of every target, `jobs` packages at a time. `config.args` are the `-test.*` flags.
    ///
    /// `report` gets all the events of one package before any of the next. If it breaks, the runs stop.
    pub fn test<B>(
        &self,
        config: &Config,
        testing: &Testing,
        jobs: usize,
        mut report: impl FnMut(&Target, TestEvent) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (senders, receivers): (Vec<_>, Vec<_>) = self.targets().iter().map(|_| queue::channel()).unzip();
        let queue = Mutex::new(self.targets().iter().zip(senders));
        let next = || queue.lock().expect("no holder of the lock panics").next();
        let work = || {
            while let Some((target, mut events)) = next() {
                if !config.interrupt.load(Ordering::Relaxed) {
                    self.test_package_with(target, config, testing, &mut |event| events.send(event));
                }
            }
        };
        thread::scope(|scope| {
            let spawn = || thread::Builder::new().stack_size(WORKER_STACK_BYTES).spawn_scoped(scope, work);
            match spawn() {
                // Whatever other threads the system grants share the packages.
                Ok(_) => (1..workers(jobs.min(self.targets().len()))).for_each(|_| drop(spawn())),
                Err(error) => std::iter::from_fn(next).for_each(|(_, mut events)| {
                    events.send(TestEvent::Started);
                    events.send(TestEvent::Finished(Err(Error::Usage(unstarted(&error)))));
                }),
            }
            let mut packages = self.targets().iter().zip(receivers);
            let flow = packages
                .try_for_each(|(target, mut events)| events.try_for_each(|event| report(target, event)));
            config.interrupt.fetch_or(flow.is_break(), Ordering::Relaxed);
            flow
        })
    }

    /// The names of the functions in the targets' test files that `-run` or `-bench` may choose.
    pub fn test_names(&self) -> Vec<String> {
        let files = self.targets().iter().flat_map(|target| self.loader(Source::Real).test_files(target));
        files.flatten().flat_map(|file| harness::test_names(&file)).collect()
    }

    /// What `go test` calls the build that `file` is part of, when it tests `target`.
    pub fn build_of(&self, target: &Target, file: &Path) -> Option<String> {
        let (loader, tested) = (self.loader(Source::Real), &target.import_path);
        let tests = loader.test_files(target).ok()?;
        let request = Request { roots: std::slice::from_ref(target), with_tests: true, ..Request::default() };
        let graph = loader.load(&request).ok()?;
        let package = graph.packages.iter().find(|package| package.files.iter().any(|it| it.path == file))?;
        let is_rebuilt =
            package.is_root && (package.path != *tested || tests.iter().any(|it| !it.is_external));
        Some(if is_rebuilt { format!("{} [{tested}.test]", package.path) } else { package.path.clone() })
    }

    /// Runs the tests of one target on this thread.
    pub fn test_package(&self, target: &Target, config: &Config, report: &mut dyn FnMut(TestEvent)) {
        self.test_package_with(target, config, &Testing::default(), report);
    }

    /// The program that runs a target's tests, if it has test files.
    pub(crate) fn runnable_tests(&self, target: &Target, config: &Config) -> Result<Option<Runnable>, Error> {
        let request = Request { roots: std::slice::from_ref(target), ..Request::default() };
        let files = self.loader(Source::Replaced).test_files(target)?;
        if files.is_empty() {
            return self.program(Source::Real, &request).map(|_| None);
        }
        let (path, main) =
            (format!("{}.test", target.import_path), harness::test_main(&target.import_path, &files)?);
        let request = Request { with_tests: true, main: Some((&path, &main)), ..request };
        self.runnable_generated(&request, config, &path, &target.dir).map(Some)
    }
}

/// The test that `name` is, or is a subtest of.
pub(crate) fn top_level(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// A flag of package `testing` whose value is a list of names and numbers.
pub(crate) fn list_flag(flag: &str, pairs: impl IntoIterator<Item = (impl Display, impl Display)>) -> String {
    let pairs: Vec<_> = pairs.into_iter().map(|(name, number)| format!("{name} {number}")).collect();
    format!("-test.{flag}={}", pairs.join(" "))
}
