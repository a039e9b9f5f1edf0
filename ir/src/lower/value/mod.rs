//! Converting and asserting values, by their types.

mod complex;
mod convert;
mod interface;
