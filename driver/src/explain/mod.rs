//! What `explain` is asked, and what converted code does there.

mod instances;
mod operations;
mod query;
mod reach;

pub use operations::{Made, Performed, RuleEffect};
pub use query::Query;
