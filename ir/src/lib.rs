//! What go2cs emits for a Go program: the rules, the plan that they lead to, and the IR that shows it.

pub mod instruments;
pub mod layout;
mod lower;
pub mod mir;
mod module;
pub mod plan;
pub mod rules;
pub mod text;
pub mod verify;

pub use module::Module;
pub use rules::{Preset, Rule, RuleSet};
