//! Shows what a Go program prints, and why it ended if that was not its own doing.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use zhbox_vm::{Config, Outcome, Stop, Stream};

use crate::status::Status;

/// Passes a program's output straight on, and stops the program if nobody is reading.
pub struct Relay {
    interrupt: Arc<AtomicBool>,
    failure: Option<io::Error>,
}

impl Relay {
    pub fn new(config: &Config) -> Self {
        Self { interrupt: config.interrupt.clone(), failure: None }
    }

    /// The first write that failed, if any did.
    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) {
        // Each write is flushed, so that the two streams stay in order when they are merged.
        let written = match stream {
            Stream::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Stderr => io::stderr().write_all(bytes),
        };
        if let Err(error) = written {
            self.failure.get_or_insert(error);
            self.interrupt.store(true, Ordering::Relaxed);
        }
    }
}

/// The status that `outcome` calls for. Unless the program exited, says why and where it stopped.
pub fn ending(outcome: &Outcome) -> Status {
    if let Stop::Exit(code) = outcome.stop {
        return if code == 0 { Status::Fine } else { Status::Passed(code) };
    }
    super::error(explanation(outcome));
    status_of_stop(&outcome.stop)
}

/// The status for work that `stop` cut short.
pub fn status_of_stop(stop: &Stop) -> Status {
    match stop {
        Stop::Exit(_) => Status::Finding,
        Stop::Interrupted => Status::Interrupted,
        _ => Status::Unfinished,
    }
}

/// Why a program was stopped, the flag that would let it go further, and its Go stack.
pub fn explanation(outcome: &Outcome) -> String {
    let hint = match outcome.stop {
        Stop::OutOfMemory { .. } => " (see --max-memory)",
        Stop::Timeout => " (see --timeout)",
        _ => "",
    };
    let stack: String = outcome.stack.iter().map(|frame| format!("\n{frame}")).collect();
    format!("{}{hint}{stack}", outcome.stop)
}
