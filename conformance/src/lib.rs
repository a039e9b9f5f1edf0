//! Holds zhbox to answers that come from elsewhere: go2cs on .NET, and Go's own tests.
//!
//! A [`Suite`] yields cases. Each has a file in `known-failures/`, and a [`Score`] objects both to a
//! failure that is not listed there and to a listed case that passes.

#![forbid(unsafe_code)]

mod findings;
mod mutation;
mod score;
mod suites;
mod table;

use std::path::{Path, PathBuf};

pub use findings::{earlier_findings, findings};
pub use mutation::{Samples, Stage, front_end_survives};
pub use score::{Case, Score};
pub use suites::{Selection, Suite};

/// A file or folder of this crate.
fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
