//! Runs a module's IR, and meters what converted code would allocate.
#![allow(unused)]

mod config;
mod machine;
mod memory;
mod outcome;
mod shim;
mod shims;

pub use config::{Config, Event, Host, Measurement, Stream};
pub use machine::Machine;
pub use outcome::{Outcome, StackFrame, Stop};

use outcome::{Fallible, Trap};
