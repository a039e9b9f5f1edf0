//! The host of a test binary.

use std::collections::HashMap;
use std::time::Duration;

use zhbox_vm::{Event, Host, Measurement, Stop, Stream};

use super::{TestEvent, Verdict};
use crate::Measured;

/// The event by which a test says that it is skipped since it counts allocations, which `go` does not model.
pub(crate) const UNMETERED_EVENT: &str = "unmetered";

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
}

impl<'a> Listener<'a> {
    pub fn new(package: &'a str, report: &'a mut dyn FnMut(TestEvent)) -> Self {
        let (running, unfinished_line, unsupported, allocs_calls) = Default::default();
        Self { package, report, running, unfinished_line, unsupported, allocs_calls }
    }

    fn print(&mut self, test: &str, bytes: &[u8]) {
        if self.unfinished_line.0 != test {
            self.flush();
            self.unfinished_line.0 = test.to_owned();
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished_line.1.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.flush();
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
        let elapsed = Duration::from_nanos(nanoseconds.max(0) as u64);
        (self.report)(TestEvent::Ended { test, verdict, elapsed });
    }

    pub fn running(&self) -> &[String] {
        &self.running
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

    fn event(&mut self, Event { kind, name: test, text, number }: Event) {
        match kind.as_str() {
            "output" => self.print(&test, text.as_bytes()),
            "unsupported" => _ = self.unsupported.insert(test, text),
            UNMETERED_EVENT => {}
            "pass" => self.end(test, Verdict::Pass, number),
            "fail" => self.end(test, Verdict::Fail, number),
            "skip" => {
                let verdict = self.unsupported.remove(&test).map_or(Verdict::Skip, Verdict::Unsupported);
                self.end(test, verdict, number);
            }
            _ => {
                self.flush();
                if kind == "pause" {
                    self.forget(&test)
                } else {
                    self.running.push(test.clone())
                }
                (self.report)(TestEvent::Step { test, action: kind });
            }
        }
    }

    fn measured(&mut self, Measurement { label: name, runs, bill, .. }: Measurement) {
        let calls = self.allocs_calls.entry(name.clone()).or_default();
        *calls += 1;
        // It was cut short.
        if runs == 0 {
            return;
        }
        let measured = Measured {
            package: self.package.to_owned(),
            name,
            call: *calls,
            runs,
            bill,
            ..Measured::default()
        };
        (self.report)(TestEvent::Measured(Box::new(measured)));
    }
}
