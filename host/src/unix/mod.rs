//! Linux, macOS and the other Unix hosts.

mod calls;
pub mod files;
pub mod memory;

use std::os::unix::process::CommandExt;
use std::process::Command;

pub use calls::exit;

/// The `GOOS` that zhbox and the host's real Go can both run.
pub const SHARED_GOOS: &str = "linux";

/// Sets the name that a program finds in `os.Args[0]`.
pub fn set_program_name(command: &mut Command, name: &str) {
    command.arg0(name);
}
