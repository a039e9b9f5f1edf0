//! The intrinsics that the replacement packages need, by topic.
//!
//! Each is declared, and documented, in Go: under `driver/go`, in the package that its name starts with.

mod bytes;
mod files;
mod process;
mod text;
mod types;
mod values;
mod world;

use crate::shim::Shim;

/// What the shims of one machine remember.
#[derive(Default)]
pub struct State {
    files: files::Files,
    patterns: process::Patterns,
    start: world::Start,
    types: types::Answers,
}

/// The shim for the Go function of this name.
pub fn find(name: &str) -> Option<Shim> {
    [bytes::find, files::find, process::find, text::find, types::find, values::find, world::find]
        .iter()
        .find_map(|find| find(name))
}
