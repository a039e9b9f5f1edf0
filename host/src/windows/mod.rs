//! Windows.

pub mod files;
mod handles;
pub mod memory;

use std::process::Command;
pub use std::process::exit;

/// The `GOOS` that zhbox and the host's real Go can both run.
pub const SHARED_GOOS: &str = "windows";

/// A program always finds its own path in `os.Args[0]`.
pub fn set_program_name(_: &mut Command, _name: &str) {}
