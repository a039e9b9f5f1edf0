//! How a run ends.

use std::fmt;

use zhbox_frontend::Position;

/// Why a run ended, and where.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub stop: Stop,
    /// The innermost frames of the goroutine that was running, innermost first. Empty after an exit.
    pub stack: Vec<StackFrame>,
    /// How often the program read the meters, which is the only way for a price to change its course.
    pub meter_readings: u64,
}

/// A reason to end a run. Only [`Stop::Exit`] is the program's own doing: a panic, a deadlock and a
/// stack overflow have printed their message, and exit with 2 as in Go.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("exit status {0}")]
    Exit(i32),
    #[error("out of memory: the program needs more than the limit of {} MiB", .limit >> 20)]
    OutOfMemory { limit: u64 },
    #[error("timed out")]
    Timeout,
    #[error("interrupted")]
    Interrupted,
    #[error("unsupported: {0}")]
    Unsupported(String),
}

/// A call in progress.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    /// The name that Go's tracebacks give.
    pub function: String,
    pub position: Option<Position>,
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(...)", self.function)?;
        self.position.iter().try_for_each(|at| write!(f, "\n\t{}:{}", at.path.display(), at.line))
    }
}

/// Why an operation did not complete.
#[derive(Debug, PartialEq, Eq)]
pub enum Trap {
    Fault(Fault),
    /// A feature that zhbox lacks. Package `testing` may skip the test and go on.
    Unsupported(Box<str>),
    /// The run ends.
    Stop(Box<Stop>),
}

/// A mistake of the program, for which package `runtime` panics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This address is not in guest memory.
    Nil(u64),
    Divide,
    Index {
        index: u64,
        len: u64,
    },
    /// A slice expression is out of range. `code` is gc's `boundsErrorCode`, plus 8 for a string.
    Slice {
        code: u64,
        x: u64,
        y: u64,
    },
    NilMap,
    /// A key was added to a map during `range`, which .NET forbids.
    MapChanged,
    /// The type that this word names has no `==`.
    Uncomparable(u64),
    /// The type that this word names cannot be a key.
    Unhashable(u64),
}

impl From<Fault> for Trap {
    fn from(fault: Fault) -> Self {
        Trap::Fault(fault)
    }
}

impl From<Stop> for Trap {
    fn from(stop: Stop) -> Self {
        Trap::Stop(Box::new(stop))
    }
}

/// The result of an operation on behalf of the guest.
pub type Fallible<T = ()> = Result<T, Trap>;
