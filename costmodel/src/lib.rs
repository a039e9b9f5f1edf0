//! What .NET charges for the objects that go2cs's output allocates.
//!
//! A [`Pricer`] turns each allocation site's object into a [`Price`], from the field lists in [`Classes`] and
//! the CLR's layout rules. A running program adds each [`Cost`] to its goroutine's meters and to a [`Ledger`],
//! which becomes a [`Bill`]. Nothing here can change what a program does.

#![forbid(unsafe_code)]

pub mod bill;
mod classes;
mod clr;
pub mod growth;
mod meters;
mod pricer;
mod shapes;

pub use bill::{Bill, Context, Ledger};
pub use classes::{ClassError, Classes};
pub use meters::{AllocsPerRun, Cost};
pub use pricer::{Price, Pricer};
pub use zhbox_ir::Kind;
