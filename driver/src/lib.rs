//! Joins the other crates into one run from Go source to a bill.

pub mod toolchain;
