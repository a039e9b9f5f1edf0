//! What go2cs emits for a Go program: the rules, the plan that they lead to, and the IR that shows it.
//!
//! Each module imports only those before it: `kind`, `rules`, `mir`, `layout`, `instruments`, `plan`, `symbols`,
//! `build`, `emit`, `lower`, `module`, `verify` and `text`.

#![forbid(unsafe_code)]

mod build;
pub mod emit;
pub mod instruments;
mod kind;
pub mod layout;
mod lower;
pub mod mir;
mod module;
pub mod plan;
pub mod rules;
pub mod scout;
mod symbols;
pub mod text;
pub mod verify;

pub use kind::Kind;
pub use module::Module;
pub use rules::{Preset, Rule, RuleSet};
pub use symbols::Symbols;
