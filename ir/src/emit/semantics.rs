//! What the VM and the cost model need of the rules, as data.

use zhbox_frontend::Span;

use super::Emission;
use crate::rules::{ClassEdit, Rule, RuleSet};

/// How the operations that the VM itself supplies behave.
#[derive(Clone, Copy, Debug)]
pub struct Semantics {
    /// Whether the program is go2cs's and not Go's: nil has two spellings, and a map has .NET's order.
    pub is_converted: bool,
    /// Whether `==` on interfaces that hold slices, maps or funcs panics.
    pub refuses_uncomparable: bool,
    /// Whether a map may gain keys during `range`.
    pub allows_insert_in_range: bool,
}

/// How go2cs's runtime library differs from its table of classes.
#[derive(Clone, Debug)]
pub struct Library {
    pub edits: Vec<ClassEdit>,
    /// Whether an array lies inside its owner, with no backing.
    pub has_inline_arrays: bool,
}

impl Emission<'_> {
    /// Notes the rule that every layout depends on, since layouts cannot ask for themselves.
    pub(super) fn consult_layouts(&self) {
        self.planner.has_at(Rule::InlineArrays, Span::NONE);
    }

    pub fn semantics(&self) -> Semantics {
        let has = |rule| self.planner.has_at(rule, Span::NONE);
        self.consult_layouts();
        Semantics {
            is_converted: !self.is_go,
            refuses_uncomparable: has(Rule::FixUncomparable),
            allows_insert_in_range: has(Rule::FixMapRangeInsert),
        }
    }
}

impl From<&RuleSet> for Library {
    fn from(rules: &RuleSet) -> Library {
        Library { edits: rules.class_edits().collect(), has_inline_arrays: rules.has(Rule::InlineArrays) }
    }
}
