//! Runs packages' tests, several packages at once, and reports on them in order.

mod listener;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use zhbox_frontend::loader::{Request, Target};
use zhbox_vm::{Config, Outcome};

pub(crate) use self::listener::{Listener, UNMETERED_EVENT};
use crate::parallel::WORKER_STACK_BYTES;
use crate::run::Runnable;
use crate::{Error, Measured, Session, Source, harness};

/// Something that happened in a package's tests. An empty `test` means the package itself.
#[derive(Debug)]
pub enum TestEvent {
    /// The package's turn has come.
    Started,
    /// A test starts, waits for its turn among parallel tests, or goes on: `run`, `pause` or `cont`.
    Step { test: String, action: String },
    /// One line of output. Only a test's last may lack its newline.
    Output { test: String, line: Vec<u8> },
    /// An `AllocsPerRun` call ended.
    Measured(Box<Measured>),
    /// A test ended. The time is the program's own, and so the same in every run.
    Ended { test: String, verdict: Verdict, elapsed: Duration },
    /// The package's last event. There is no outcome if it has no test files.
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
        jobs: usize,
        mut report: impl FnMut(&Target, TestEvent) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (senders, receivers): (Vec<_>, Vec<_>) = self.targets().iter().map(|_| mpsc::channel()).unzip();
        let queue = Mutex::new(self.targets().iter().zip(senders));
        let next = || queue.lock().expect("no holder of the lock panics").next();
        let work = || {
            while let Some((target, events)) = next() {
                // Nobody listens once the report has broken off.
                let mut send = |event| _ = events.send(event);
                if !config.interrupt.load(Ordering::Relaxed) {
                    self.test_package(target, config, &mut send);
                }
            }
        };
        thread::scope(|scope| {
            for _ in 0..jobs.clamp(1, self.targets().len()) {
                let worker = thread::Builder::new().stack_size(WORKER_STACK_BYTES);
                worker.spawn_scoped(scope, work).expect("the system can start a thread");
            }
            let mut packages = self.targets().iter().zip(receivers);
            let flow = packages
                .try_for_each(|(target, events)| events.iter().try_for_each(|event| report(target, event)));
            config.interrupt.fetch_or(flow.is_break(), Ordering::Relaxed);
            flow
        })
    }

    /// The names of the functions in the targets' test files that `-run` may choose.
    pub fn test_names(&self) -> Vec<String> {
        let files = self.targets().iter().flat_map(|target| self.loader(Source::Real).test_files(target));
        files.flatten().flat_map(|file| harness::test_names(&file)).collect()
    }

    /// Runs the tests of one target on this thread.
    pub fn test_package(&self, target: &Target, config: &Config, report: &mut dyn FnMut(TestEvent)) {
        report(TestEvent::Started);
        let result = self.run_tests(target, config, report);
        report(TestEvent::Finished(result));
    }

    fn run_tests(
        &self,
        target: &Target,
        config: &Config,
        report: &mut dyn FnMut(TestEvent),
    ) -> Result<Option<Outcome>, Error> {
        let Some(runnable) = self.runnable_tests(target, config)? else { return Ok(None) };
        let planner = self.planner(&runnable.program);
        let mut explain_and_report = |mut event: TestEvent| {
            if let TestEvent::Measured(measured) = &mut event {
                measured.explain(&planner);
            }
            report(event);
        };
        let mut listener = Listener::new(&target.import_path, &mut explain_and_report);
        let outcome = runnable.start(&planner, &mut listener)?;
        listener.end_the_rest(&outcome.stop);
        Ok(Some(outcome))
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
