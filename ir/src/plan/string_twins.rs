//! `string-twins`: the listed functions take a view for some strings, which their callers then need not copy.

use zhbox_frontend::FuncId;

use super::hoisting::is_string_literal;
use super::tree::{ArgumentOf, Origin, Tree};
use super::views::converted_bytes;
use super::{BodyPlan, Planner, Text, Unit};
use crate::Rule;

pub(super) fn plan(planner: &Planner, tree: &Tree, plan: &mut BodyPlan) {
    for operand in tree.exprs().filter(|it| is_string_literal(it) || converted_bytes(tree, it).is_some()) {
        let Some(ArgumentOf { call, func, index }) = tree.argument_of(operand) else { continue };
        let Some((callee, _)) = tree.declared_callee(func) else { continue };
        if tree.is_deferred(call) || !planner.takes_view(callee, index) {
            continue;
        }
        if plan.texts.get(&operand.id) == Some(&Text::Paid) {
            plan.texts.remove(&operand.id);
        } else if planner.is_listed_function("reader", callee) {
            plan.string_views.insert(operand.id);
        }
    }
    let Unit::Func(func) = tree.unit else { return };
    for var in tree.variables.iter().filter(|var| var.owner.is_none()) {
        if matches!(var.origin, Origin::Param(index) if planner.takes_view(func, index)) {
            plan.string_views.extend(tree.mentions(var.object).iter().map(|mention| mention.id));
        }
    }
}

impl Planner<'_> {
    fn takes_view(&self, func: FuncId, index: usize) -> bool {
        const KINDS: [&str; 5] = ["view0", "view1", "view2", "view3", "view4"];
        KINDS.get(index).is_some_and(|kind| self.is_listed_function(kind, func))
            && self.rules.has(Rule::StringTwins)
    }
}
