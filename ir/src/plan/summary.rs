//! What one unit contributes to the verdicts of others. It is read off that unit's syntax alone.

use zhbox_frontend::FuncId;

use super::globals::AddressedGlobal;
use super::hoisting::HoistableUse;
use super::inlining::Inlinee;
use super::receivers::ReceiverUses;
use super::ref_params::{CallerVeto, ParamUses};
use super::tree::Tree;
use super::{globals, hoisting, receivers, ref_params};

pub(super) struct Summary {
    pub params: Vec<ParamUses>,
    pub receiver: ReceiverUses,
    pub caller_vetoes: Vec<CallerVeto>,
    pub addressed_globals: Vec<AddressedGlobal>,
    pub hoistable: Vec<HoistableUse>,
    pub inlinee: Inlinee,
    /// The functions and methods that a unit of a test file mentions.
    pub mentioned_by_test: Vec<FuncId>,
}

impl Summary {
    pub fn new(tree: &Tree) -> Self {
        let (program, unit) = (tree.program, tree.unit);
        let is_test = program.file(unit.span(program).file).is_test;
        Summary {
            params: ref_params::param_uses(tree),
            receiver: receivers::receiver_uses(tree),
            caller_vetoes: ref_params::caller_vetoes(tree),
            addressed_globals: globals::addressed_globals(tree),
            hoistable: hoisting::hoistable_uses(tree),
            inlinee: Inlinee::new(tree),
            mentioned_by_test: if is_test { hoisting::mentioned_funcs(tree) } else { Vec::new() },
        }
    }
}
