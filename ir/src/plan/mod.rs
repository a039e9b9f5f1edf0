//! The plan: what go2cs decides from syntax, each verdict with its reason.
#![allow(unused)]

mod verdict;

pub use verdict::*;
use zhbox_frontend::{FuncId, ObjectId, Program};

use crate::RuleSet;

/// Why a verdict holds.
#[derive(Clone, Copy, Debug)]
pub struct Reason {}

/// Answers questions about a program under a rule set. It works each answer out on first need.
pub struct Planner<'p> {
    program: &'p Program,
    empty: BodyPlan,
}

impl<'p> Planner<'p> {
    pub fn new(program: &'p Program, rules: &RuleSet) -> Self {
        Planner { program, empty: BodyPlan::default() }
    }

    /// Whether a pointer parameter is `ref T` and not `ж<T>`. The index does not count a receiver.
    /// For a function that has a replacement, ask about the real one.
    pub fn is_ref_param(&self, func: FuncId, index: usize) -> bool {
        false
    }

    /// How a function takes its receiver.
    pub fn receiver(&self, func: FuncId) -> Receiver {
        Receiver::Value
    }

    /// Whether a package-level variable lives in a box.
    pub fn is_boxed_global(&self, var: ObjectId) -> bool {
        false
    }

    /// Who writes a function's C#.
    pub fn ownership(&self, func: FuncId) -> Ownership {
        Ownership::Converted
    }

    /// The verdicts on a function or initialiser, and on the literals inside it.
    pub fn body(&self, unit: Unit) -> &BodyPlan {
        &self.empty
    }
}
