//! Joins the other crates into one run from Go source to a bill.
//!
//! A [`Session`] finds the toolchain and the packages that some patterns name; its methods check,
//! run, test and bill them. Nothing here prints: results and errors come back as data.

#![forbid(unsafe_code)]

pub mod budget;
mod causes;
pub mod census;
mod chain;
pub mod compare;
mod cost;
pub mod diff;
mod doubts;
mod error;
mod escapes;
mod execute;
mod explain;
pub mod files;
pub mod fuzz;
mod godebug;
mod harness;
pub mod lab;
mod literal;
mod lower;
pub mod manual;
mod measured;
mod options;
mod parallel;
mod pattern;
mod replacements;
mod rules;
mod run;
mod session;
mod suggest;
mod test;
pub mod toolchain;

pub use causes::{Holder, RootCause};
pub use chain::{Chain, Link};
pub use cost::Call;
pub use error::{Error, Place, Problem};
pub use escapes::Judged;
pub use explain::{Made, Performed, Query, RuleEffect};
pub use measured::{Measured, Origin, is_benchmark};
pub use options::Options;
pub use parallel::{in_parallel, with_deep_stacks};
pub use rules::{Written, parse_rules};
pub use run::Output;
pub use session::{Checked, Session, Source};
pub use suggest::did_you_mean;
pub use test::{Death, Excerpt, Recount, TestEvent, Testing, Verdict};
