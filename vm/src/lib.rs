//! Runs a module's IR, and meters what converted code would allocate.
//!
//! A function is compiled when it is first called: from the module's IR to an untyped one (`lir`), through
//! the optimiser if it is hot (`optimize`), to threaded register code (`translate`, `bytecode`), and if it is
//! very hot to `native` code. All that the guest can name lies in one mapping (`memory`), which holds its heap,
//! its maps and its frames. Goroutines, channels and panics belong to package `runtime`, which is Go code over
//! the `intrinsics`.

// The few modules that need it say so.
#![deny(unsafe_code)]

mod bytecode;
mod clock;
mod config;
mod exec;
mod heap;
mod intrinsics;
mod lir;
mod machine;
mod map;
mod memory;
mod meters;
mod native;
mod natives;
mod optimize;
mod outcome;
mod regexp;
mod routine;
mod shim;
mod shims;
mod stack;
mod translate;
mod types;

#[cfg(feature = "count-pairs")]
pub use bytecode::census::take_pairs;
pub use config::{Config, Engine, Event, Host, Measurement, Stream, World};
pub use machine::Machine;
pub use native::has_idle_core;
pub use outcome::{Outcome, StackFrame, Stop};
pub use regexp::Regexp;

use outcome::{Fallible, Fault, Trap};

/// Tries a property on so many cases, which are the same each time, and shrinks one that fails.
#[cfg(test)]
fn properties(cases: u64) -> quickcheck::QuickCheck {
    const LONGEST_LIST: usize = 4000;
    quickcheck::QuickCheck::new()
        .rng(quickcheck::Gen::from_size_and_seed(LONGEST_LIST, 1))
        .tests(cases)
        .max_tests(cases)
}
