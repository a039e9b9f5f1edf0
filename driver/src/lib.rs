//! Joins the other crates into one run from Go source to a bill.
//!
//! A [`Session`] finds the toolchain and the packages that some patterns name; its methods check,
//! run, test and bill them. Nothing here prints: results and errors come back as data.

pub mod census;
mod error;
mod query;
mod options;
mod replacements;
mod run;
mod session;
mod suggest;
pub mod toolchain;

pub use error::{Error, Place, Problem};
pub use options::{Options, parse_rules};
pub use query::Query;
pub use session::{Checked, Session, Source};
pub use suggest::did_you_mean;
