//! Runs the analyses of one unit, and gathers their verdicts.

use zhbox_frontend::Type;
use zhbox_frontend::ast::{Expr, ExprKind, StmtKind};

use super::ref_params::whole_place;
use super::tree::{Origin, Tree, Variable};
use super::typing::Method;
use super::{BodyPlan, LoopVariable, Planner, Receiver, Unit};
use super::{
    arguments, assertions, boxes, captures, display_classes, escapes, forms, packs, pins, texts, views,
};
use crate::Rule;

pub(super) fn plan(planner: &Planner<'_>, unit: Unit) -> BodyPlan {
    let tree = &*planner.tree(unit);
    let forms = forms::plan(planner, tree);
    let storage: Vec<_> =
        tree.variables.iter().map(|var| boxes::storage(planner, tree, var, &forms)).collect();
    let string_views = views::string_views(tree, &storage);
    let mut plan = BodyPlan {
        arguments: arguments::plan(planner, tree),
        texts: texts::plan(planner, tree, &string_views),
        string_views,
        forms: forms.by_node,
        defers_in_frame: planner.defers_in_frame(tree).clone(),
        element_holders: pins::element_holders(tree),
        asserted_calls: assertions::calls(tree),
        ..BodyPlan::default()
    };
    super::string_twins::plan(planner, tree, &mut plan);
    for (var, storage) in tree.variables.iter().zip(&storage) {
        plan.boxed.extend(storage.boxed.map(|reason| (var.object, reason)));
        if planner.forced_storage(tree, var) == Some(None) {
            plan.denied_boxes.insert(var.object);
        }
        if is_per_iteration(tree, var, storage.boxed.is_some()) {
            plan.loop_variables.insert(var.object, LoopVariable::PerIteration);
        }
        plan.holders.extend(storage.has_holder.then_some(var.object));
        if has_preamble(planner, tree, var) {
            plan.preambles.insert(var.object);
        }
        if matches!(var.origin, Origin::Variadic) {
            plan.pack_parameters.insert(var.object);
            plan.copied_packs
                .extend(packs::needs_for_copy(planner, tree, var).next().map(|reason| (var.object, reason)));
        }
    }
    display_classes::plan(tree, &captures::sites(planner, tree, &storage), &mut plan);
    if planner.rules.has(Rule::JitEscape) {
        plan.escapes = escapes::plan(planner, tree, &plan);
    }
    plan
}

/// go2cs does not look at the language version here.
fn is_per_iteration<'p>(tree: &Tree<'p>, var: &Variable<'p>, is_boxed: bool) -> bool {
    match captures::loop_of(tree, var).map(|stmt| &stmt.kind) {
        Some(StmtKind::For(clause)) => {
            let mut captured =
                tree.mentions(var.object).iter().filter(|mention| tree.is_captured(var, mention));
            let is_in_body = |mention: &&Expr| clause.body.span.contains(mention.span);
            if is_boxed { captured.all(is_in_body) } else { captured.any(is_in_body) }
        }
        Some(StmtKind::Range(range)) => {
            let subject = tree.program.core_type(tree.type_of(&range.subject)).map(|ty| tree.program.ty(ty));
            !is_boxed || !matches!(subject, Some(Type::Basic(_) | Type::Chan { .. } | Type::Func(_)))
        }
        _ => false,
    }
}

/// A parameter that arrives as a box is unwrapped on entry if the body uses what it points to.
fn has_preamble<'p>(planner: &Planner, tree: &Tree<'p>, var: &Variable<'p>) -> bool {
    let (Unit::Func(func), None, true) = (tree.unit, var.owner, tree.is_plain_pointer(var.ty)) else {
        return false;
    };
    let uses_pointee = |&mention: &&'p Expr| {
        let pointer = tree.parenthesized(mention);
        let Some(parent) = tree.parent_expr(pointer) else {
            return tree.is_ranged_over(pointer) || tree.assignment_to(pointer).is_some();
        };
        let is_box_method = |method| planner.receiver(method) == Receiver::Box;
        match (&parent.kind, tree.method(parent)) {
            _ if tree.is_captured(var, mention) => false,
            (_, Some(Method::Pointer(method))) => !is_box_method(method),
            (ExprKind::Star(_) | ExprKind::Selector { .. } | ExprKind::Index { .. }, _) => {
                let place = whole_place(tree, parent);
                let is_boxed_address = match tree.pointer_method_on(place) {
                    Some((_, method)) => is_box_method(method),
                    None => tree
                        .address_of(place)
                        .is_some_and(|it| super::reversion::destination(planner, tree, it).is_err()),
                };
                !is_boxed_address || tree.crosses_pointer(place)
            }
            (kind, _) => matches!(kind, ExprKind::Slice { .. }),
        }
    };
    let arrives_as_box = match var.origin {
        Origin::Receiver => planner.receiver(func) == Receiver::Box,
        Origin::Param(index) => !planner.is_ref_param(func, index),
        _ => false,
    };
    arrives_as_box && tree.mentions(var.object).iter().any(uses_pointee)
}
