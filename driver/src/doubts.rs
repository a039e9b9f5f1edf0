//! Carries the doubts about a run's results into every bill that closes after them.

use zhbox_costmodel::bill::{Doubt, Doubted, Location};
use zhbox_frontend::Program;
use zhbox_ir::emit::DISTRUST;
use zhbox_ir::instruments::decode;
use zhbox_vm::{Event, Host, Measurement, Stream};

/// Stands between a program and its host.
pub(crate) struct Doubter<'a> {
    program: &'a Program,
    host: &'a mut dyn Host,
    doubts: Vec<Doubt>,
}

impl<'a> Doubter<'a> {
    pub fn new(program: &'a Program, host: &'a mut dyn Host) -> Self {
        Doubter { program, host, doubts: Vec::new() }
    }
}

impl Host for Doubter<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.host.write(stream, bytes);
    }

    /// The host gets a doubt with its file and line, in place of a span that only the program can read.
    fn event(&mut self, event: Event) {
        if event.kind != DISTRUST {
            return self.host.event(event);
        }
        // A replacement has named the file and the line itself.
        let event = match decode(&event.name).map(|span| Location::of(self.program, span)) {
            Some(Location { file, line, .. }) => {
                Event { name: file.to_string(), number: line.into(), ..event }
            }
            None => event,
        };
        if let Some(doubt) = doubt_of(&event).filter(|doubt| !self.doubts.contains(doubt)) {
            self.doubts.push(doubt);
            self.host.event(event);
        }
    }

    fn measured(&mut self, mut measurement: Measurement) {
        measurement.bill.doubts.splice(..0, self.doubts.iter().cloned());
        self.host.measured(measurement);
    }
}

/// The doubt that a host is told of, if the event is one.
pub(crate) fn doubt_of(event: &Event) -> Option<Doubt> {
    (event.kind == DISTRUST).then(|| {
        let location = Location { file: event.name.as_str().into(), line: event.number as u32, column: 0 };
        Doubt { what: Doubted::Result, location, reason: event.text.clone() }
    })
}
