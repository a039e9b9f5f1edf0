//! How a run ended before its work did.

use std::fmt;

use zhbox_vm::{Event, Host, Measurement, Outcome, Stop, Stream};

/// How the runtime starts the message with which it ends a program.
const LAST_WORDS: [&str; 3] = ["panic: ", "fatal error: ", "Unhandled exception. "];

/// The lab shows no output, so this keeps the line that says why.
#[derive(Clone, Debug)]
pub struct EarlyEnd {
    pub outcome: Outcome,
    /// The first line of a panic or a fatal error.
    pub message: Option<String>,
}

/// Stands between a program and its host.
pub(super) struct Witness<'a> {
    host: &'a mut dyn Host,
    message: Option<String>,
}

impl<'a> Witness<'a> {
    pub fn new(host: &'a mut dyn Host) -> Self {
        Witness { host, message: None }
    }

    /// How the run ended, for when it had more to do.
    pub fn testify(self, outcome: Outcome) -> EarlyEnd {
        EarlyEnd { message: self.message.filter(|_| matches!(outcome.stop, Stop::Exit(_))), outcome }
    }
}

impl Host for Witness<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Stderr {
            let is_last = LAST_WORDS.iter().any(|start| bytes.starts_with(start.as_bytes()));
            let line = bytes.split(|&byte| byte == b'\n').next().filter(|_| is_last);
            self.message = line.map(|line| String::from_utf8_lossy(line).into_owned());
        }
        self.host.write(stream, bytes);
    }

    fn event(&mut self, event: Event) {
        self.host.event(event);
    }

    fn measured(&mut self, measurement: Measurement) {
        self.host.measured(measurement);
    }
}

impl fmt::Display for EarlyEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.outcome.stop)?;
        self.message.iter().try_for_each(|message| write!(f, ", after {message:?}"))
    }
}
