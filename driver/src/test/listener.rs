//! The host of a test binary.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use zhbox_vm::{Event, Host, Measurement, Stop, Stream};

use super::resumption::Resumption;
use super::{TestEvent, Verdict, top_level};
use crate::doubts::doubt_of;
use crate::{Measured, Origin};

/// The event by which a test says that it is skipped since it counts allocations, which `go` does not model.
pub(crate) const UNMETERED_EVENT: &str = "unmetered";

/// A longer line is reported in pieces.
const LONGEST_LINE: usize = 64 << 10;

/// Turns what package `testing` and the tests themselves report into [`TestEvent`]s.
pub(crate) struct Listener<'a> {
    package: &'a str,
    report: &'a mut dyn FnMut(TestEvent),
    /// The tests that have started and not ended. The last is taken to be the one that prints.
    running: Vec<String>,
    /// The start of a line, and the test that printed it.
    unfinished_line: (String, Vec<u8>),
    unsupported: HashMap<String, String>,
    allocs_calls: HashMap<String, u32>,
    /// The top-level functions that the program means to run, until it has run them all.
    planned: Vec<String>,
    /// Those that have ended, in this program or an earlier one.
    ended: HashSet<String>,
    /// Those that wait for their turn. If a later program starts them again, that is no news.
    paused: HashSet<String>,
    /// Whether the program has given up, since an abandoned test may have spoiled it for the one that was running.
    wants_retry: bool,
    /// The test or subtest that has panicked. It ends before the program does.
    crashed: Option<String>,
    resumption: Resumption,
}

impl<'a> Listener<'a> {
    pub fn new(package: &'a str, report: &'a mut dyn FnMut(TestEvent)) -> Self {
        let (running, unfinished_line, unsupported, allocs_calls, planned, ended, paused) =
            Default::default();
        Self {
            package,
            report,
            running,
            unfinished_line,
            unsupported,
            allocs_calls,
            planned,
            ended,
            paused,
            wants_retry: false,
            crashed: None,
            resumption: Resumption::default(),
        }
    }

    fn print(&mut self, test: &str, bytes: &[u8]) {
        if self.unfinished_line.0 != test {
            self.flush();
            self.unfinished_line.0 = test.to_owned();
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(LONGEST_LINE)) {
            self.unfinished_line.1.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.flush();
            } else if self.unfinished_line.1.len() >= LONGEST_LINE {
                // The last character may lack some of its bytes.
                let line = &mut self.unfinished_line.1;
                let cut = line.len() - line.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
                let rest = line.split_off(cut);
                self.flush();
                self.unfinished_line.1 = rest;
            }
        }
    }

    fn flush(&mut self) {
        let (test, line) = &mut self.unfinished_line;
        if !line.is_empty() {
            (self.report)(TestEvent::Output { test: test.clone(), line: std::mem::take(line) });
        }
    }

    fn forget(&mut self, test: &str) {
        if let Some(index) = self.running.iter().rposition(|name| name == test) {
            self.running.remove(index);
        }
    }

    fn end(&mut self, test: String, verdict: Verdict, nanoseconds: i64) {
        self.flush();
        self.forget(&test);
        if test == top_level(&test) {
            self.ended.insert(test.clone());
        }
        self.resumption.note_end(&test, verdict == Verdict::Fail);
        let elapsed = Duration::from_nanos(nanoseconds.max(0) as u64);
        (self.report)(TestEvent::Ended { test, verdict, elapsed });
    }

    pub fn running(&self) -> &[String] {
        &self.running
    }

    /// The top-level functions that have ended.
    pub fn ended(&self) -> &HashSet<String> {
        &self.ended
    }

    /// The test or subtest in which the program has ended.
    pub fn take_dead(&mut self) -> Option<String> {
        self.crashed.take().or_else(|| self.running.last().cloned())
    }

    /// Whether the next program is to run the tests around one that has died again, for their other subtests.
    pub fn resume(&mut self, dead: &str) -> bool {
        self.resumption.resume(dead) && self.ended.remove(top_level(dead))
    }

    pub fn resumption_flag(&self) -> Option<String> {
        self.resumption.flag()
    }

    /// How many top-level functions the program left undone, if it ended before its tests did.
    pub fn take_undone(&mut self) -> Option<usize> {
        let planned = std::mem::take(&mut self.planned);
        (!planned.is_empty()).then(|| planned.iter().filter(|name| !self.ended.contains(*name)).count())
    }

    /// Whether the tests that were running should start again in a fresh program. If so, they are no longer running.
    pub fn take_retry(&mut self) -> bool {
        let retries = std::mem::take(&mut self.wants_retry) && !self.planned.is_empty();
        if retries {
            self.flush();
            self.planned.clear();
            self.paused.extend(self.running.drain(..));
        }
        retries
    }

    pub fn report(&mut self, event: TestEvent) {
        (self.report)(event);
    }

    fn step(&mut self, test: String, action: String) {
        self.flush();
        let is_news = match action.as_str() {
            "pause" => {
                self.forget(&test);
                self.paused.insert(test.clone())
            }
            "run" => {
                self.running.push(test.clone());
                self.allocs_calls.remove(&test);
                !self.paused.contains(&test)
            }
            _ => {
                self.running.push(test.clone());
                self.paused.remove(&test)
            }
        };
        if is_news {
            (self.report)(TestEvent::Step { test, action });
        }
    }

    /// Ends the tests that were running when the program stopped.
    pub fn end_the_rest(&mut self, stop: &Stop) {
        self.flush();
        let verdict = match stop {
            Stop::Unsupported(feature) => Verdict::Unsupported(feature.clone()),
            _ => Verdict::Fail,
        };
        while let Some(test) = self.running.pop() {
            self.end(test, verdict.clone(), 0);
        }
    }
}

impl Host for Listener<'_> {
    fn write(&mut self, _: Stream, bytes: &[u8]) {
        self.print(&self.running.last().cloned().unwrap_or_default(), bytes);
    }

    fn event(&mut self, event: Event) {
        if let Some(doubt) = doubt_of(&event) {
            let test = self.running.last().cloned().unwrap_or_default();
            return (self.report)(TestEvent::Doubted { test, doubt });
        }
        let Event { kind, name: test, text, number } = event;
        match kind.as_str() {
            "output" => self.print(&test, text.as_bytes()),
            "unsupported" => _ = self.unsupported.insert(test, text),
            "pass" => self.end(test, Verdict::Pass, number),
            "fail" => self.end(test, Verdict::Fail, number),
            "skip" => {
                let verdict = self.unsupported.remove(&test).map_or(Verdict::Skip, Verdict::Unsupported);
                self.end(test, verdict, number);
            }
            "run" | "pause" | "cont" => self.step(test, kind),
            "crash" => {
                self.forget(&test);
                self.running.push(test);
                self.crashed = Some(text);
            }
            "package" => self.print("", format!("pkg: {}\n", self.package).as_bytes()),
            "retry" => self.wants_retry = true,
            "plan" => self.planned.push(test),
            "complete" => self.planned.clear(),
            _ => {}
        }
    }

    fn measured(&mut self, Measurement { label: name, kind, runs, bill }: Measurement) {
        let origin = match kind.as_str() {
            "benchmark" => Origin::Benchmark { is_steady: true },
            "unsteady benchmark" => Origin::Benchmark { is_steady: false },
            "test" => Origin::WholeTest,
            _ => Origin::AllocsPerRun,
        };
        let call = match origin {
            Origin::AllocsPerRun => {
                *self.allocs_calls.entry(name.clone()).and_modify(|calls| *calls += 1).or_insert(1)
            }
            _ => 0,
        };
        if origin == Origin::AllocsPerRun && self.resumption.has_reported(&name, call) {
            return;
        }
        let package = self.package.to_owned();
        let measured = Measured { package, name, call, origin, runs, bill, ..Measured::default() };
        (self.report)(match runs {
            0 => TestEvent::CutShort { title: measured.title() },
            _ => TestEvent::Measured(Box::new(measured)),
        });
    }
}
