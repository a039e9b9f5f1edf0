//! Making, copying, comparing and converting values, by their types.

mod array;
mod complex;
mod convert;
mod equal;
mod interface;
mod limits;
