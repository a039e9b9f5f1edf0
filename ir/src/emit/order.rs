//! The order of evaluation: where Go's specification leaves it open and C#'s does not, and where go2cs changes it.

use zhbox_frontend::ast::visit::{Node, for_each_child, walk};
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, Range};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{FuncId, Mode, ObjectId, Type, TypeId};

use super::context::Emit;
use super::{Lowering, doubts, refs};
use crate::Rule;

/// Whether a statement goes from left to right, where gc would make its calls first.
pub fn is_left_to_right<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.lacks(Rule::FixEvaluationOrder)
}

/// Whether the calls among a call's arguments are made before any `ref` argument checks its pointer.
pub fn calls_before_refs<'p>(cx: &impl Lowering<'p>, callee: Option<FuncId>, arity: usize) -> bool {
    cx.is_converted()
        && (0..arity).any(|index| refs::takes_ref(cx, callee, index))
        && cx.has(Rule::FixNilTiming)
}

/// Whether an assignment finds its storage, with all its checks, before it evaluates the right side.
pub fn finds_storage_first<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.is_converted()
}

/// Whether a target of a tuple, which has these before it, is checked before any of them is assigned.
pub fn checks_target_first<'p>(cx: &impl Lowering<'p>, earlier: &[Expr], target: &Expr) -> bool {
    !earlier.is_empty()
        && cx.variable(target).is_none()
        && doubts::is_unchecked(cx)
        && cx.lacks(Rule::FixTupleTargets)
}

/// Whether the map of a target is read only when its entry is stored. It is a struct, which C# holds by `ref`.
pub fn reads_map_last<'p>(cx: &impl Lowering<'p>, earlier: &[Expr], has_calls: bool) -> bool {
    let may_replace = |target: &Expr| {
        !target.is_blank() && matches!(cx.program().under(cx.ty(target)), Type::Map { .. } | Type::Struct(_))
    };
    if earlier.iter().any(may_replace) {
        cx.lacks(Rule::FixTupleTargets)
    } else {
        has_calls && cx.is_converted()
    }
}

/// Whether go2cs writes a statement for each of several targets. It writes one tuple if it knows that all exist
/// already, or sees that a later value mentions an earlier target.
pub fn assigns_one_by_one<'p>(cx: &impl Lowering<'p>, targets: &'p [Expr], values: &'p [Expr]) -> bool {
    let Some((plan, (_, earlier))) = cx.plan().zip(targets.split_last()) else { return false };
    let declared = |target: &Expr| cx.info().def(target.id);
    let exists = |target: &Expr| !target.is_blank() && declared(target).is_none();
    let is_reassigned = |target: &Expr| exists(target) && !matches!(target.kind, ExprKind::Paren(_));
    if targets.len() != values.len() || !earlier.iter().any(exists) || targets.iter().all(is_reassigned) {
        return false;
    }
    let fits_tuple = |target: &Expr| ![TypeId::STRING, TypeId::UNSAFE_POINTER].contains(&cx.written(target));
    let is_reused = |(index, target): (usize, &Expr)| {
        cx.variable(target)
            .is_some_and(|var| values[index + 1..].iter().any(|value| mentions(cx, value, var)))
    };
    let is_tuple = targets.iter().filter_map(declared).any(|var| !plan.is_boxed(var))
        && targets.iter().all(fits_tuple)
        && earlier.iter().enumerate().any(is_reused);
    !is_tuple && cx.lacks(Rule::FixParallelAssign)
}

/// Whether `for i, s[i] = range …` assigns its key before it finds the place of its value.
pub fn binds_one_by_one<'p>(cx: &impl Lowering<'p>, range: &'p Range) -> bool {
    let key = range.key.as_ref().and_then(|key| cx.variable(key));
    key.zip(range.value.as_ref()).is_some_and(|(key, value)| mentions(cx, value, key))
        && cx.lacks(Rule::FixParallelAssign)
}

fn mentions<'p>(cx: &impl Lowering<'p>, expr: &'p Expr, var: ObjectId) -> bool {
    let mut is_found = false;
    walk(Node::Expr(expr), &mut |node: Node<'p>| {
        is_found |= matches!(node, Node::Expr(expr) if cx.info().object(expr.id) == Some(var));
        !is_found
    });
    is_found
}

/// The `g()` of each `f(g())` with several results from `g`, which go2cs calls ahead of the statement. That is once
/// only, although the expressions may be a condition that `repeats`.
pub fn hoisted_calls<'p>(
    cx: &mut impl Lowering<'p>,
    exprs: impl IntoIterator<Item = &'p Expr>,
    repeats: bool,
) -> Vec<&'p Expr> {
    let (mut found, mut is_late) = (Vec::new(), repeats);
    if cx.is_converted() {
        exprs.into_iter().for_each(|expr| find_spread_calls(cx, expr, &mut is_late, &mut found));
    }
    found.retain(|&(call, is_late)| !is_late || cx.at(call.span, |cx| cx.lacks(Rule::FixSpreadOrder)));
    found.into_iter().map(|(call, _)| call).collect()
}

/// Notes with each whether Go would have made another call before it, or might not make it at all.
fn find_spread_calls<'p>(
    cx: &impl Lowering<'p>,
    expr: &'p Expr,
    is_late: &mut bool,
    found: &mut Vec<(&'p Expr, bool)>,
) {
    with_stack(|| match &expr.kind {
        ExprKind::FuncLit(_) => {}
        _ if matches!(cx.info().mode(expr.id), Mode::Constant | Mode::Type) => {}
        ExprKind::Binary { op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, left, right } => {
            find_spread_calls(cx, left, is_late, found);
            *is_late = true;
            find_spread_calls(cx, right, is_late, found);
        }
        kind => {
            for_each_child(Node::Expr(expr), &mut |child| {
                let (Node::Expr(child), was_late) = (child, *is_late) else { return };
                find_spread_calls(cx, child, is_late, found);
                let is_tuple = matches!(cx.program().ty(cx.written(child)), Type::Tuple(_));
                if is_tuple && matches!((kind, &child.kind), (ExprKind::Call { .. }, ExprKind::Call { .. })) {
                    found.push((child, was_late));
                }
            });
            *is_late |= matches!(kind, ExprKind::Call { func, .. } if cx.info().mode(func.id) != Mode::Type);
        }
    });
}
