//! How a command ends: its exit status, or the failure that cut it short.

use std::io;

use zhbox_driver::Error;
use zhbox_driver::toolchain::ToolchainError;

use crate::report::{self, problems};

/// What a shell reports for a process that a closed pipe has ended.
const CLOSED_PIPE: i32 = 141;

/// An exit status. Where a command meets several, it ends with the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine,
    /// zhbox met an unsupported feature or a limit.
    Unfinished,
    /// A test failed, a rule set was refused, or a budget was exceeded.
    Finding,
    /// Bad usage or invalid Go.
    Invalid,
    /// The Go program's own status.
    Passed(i32),
    Interrupted,
}

impl Status {
    pub fn code(self) -> i32 {
        match self {
            Status::Fine => 0,
            Status::Finding => 1,
            Status::Invalid => 2,
            Status::Unfinished => 125,
            Status::Interrupted => 130,
            Status::Passed(code) => code,
        }
    }
}

/// Why a command stopped early.
#[derive(Debug)]
pub enum Failure {
    Driver(Error),
    /// Standard output or standard error could not be written.
    Output(io::Error),
}

pub type Outcome = Result<Status, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Driver(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

impl Failure {
    /// Tells the user, on standard error.
    pub fn report(&self) -> Status {
        match self {
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                Status::Passed(CLOSED_PIPE)
            }
            Failure::Output(error) => {
                report::error(format_args!("cannot write the output: {error}"));
                Status::Unfinished
            }
            Failure::Driver(Error::Invalid(found)) => {
                // With standard error gone, the status is all that can be said.
                _ = problems::print(found, false);
                Status::Invalid
            }
            Failure::Driver(Error::Refused(found)) => {
                _ = problems::print(found, false);
                report::error("the converted code would not compile under these rules");
                Status::Finding
            }
            Failure::Driver(Error::Interrupted) => Status::Interrupted,
            Failure::Driver(error) => {
                report::error(error);
                let is_ours =
                    matches!(error, Error::RealGo(_) | Error::Toolchain(ToolchainError::Unavailable { .. }));
                if is_ours { Status::Unfinished } else { Status::Invalid }
            }
        }
    }
}
