//! `&a[i] == &b[j]` under `element-compare`: a comparison of backings and indices, with no box for either side.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Type, TypeId, VarKind};

use crate::Rule;
use crate::build::address_operand;
use crate::emit::Lowering;
use crate::emit::context::Emit;
use crate::mir::{BinaryOp, Operand, Rvalue};

/// The value of a comparison, if the rule covers both its sides. Each index is checked at once, the left first.
pub fn compare<'p>(cx: &mut impl Lowering<'p>, op: BinaryOp, sides: [&'p Expr; 2]) -> Option<Operand> {
    let elements = [covered(cx, sides[0])?, covered(cx, sides[1])?];
    (cx.is_converted() && cx.has(Rule::ElementCompare)).then(|| {
        let [left, right] = elements.map(|element| {
            let place = cx.place(element);
            cx.at(element.span, |cx| cx.eval(Rvalue::Address(place), TypeId::UNSAFE_POINTER))
        });
        cx.compare(op, left, right)
    })
}

/// The `x[i]` of `&x[i]`, unless go2cs reaches `x` through a box and it is a named array, a field or an element.
fn covered<'p>(cx: &impl Lowering<'p>, address: &'p Expr) -> Option<&'p Expr> {
    let element = address_operand(address).filter(|_| !cx.is_evaluated(address))?;
    let ExprKind::Index { base, .. } = &element.kind else { return None };
    let (program, written) = (cx.program(), cx.written(base));
    let is_receiver =
        |expr| cx.variable(expr).is_some_and(|it| program.object(it).var_kind() == Some(VarKind::Receiver));
    let is_covered = match (program.under(written), &base.kind) {
        (Type::Slice(_), _) => true,
        (Type::Array { .. }, ExprKind::Selector { base: owner, .. }) if is_receiver(owner) => true,
        (Type::Array { .. }, _) => !cx.is_named(written) && cx.variable(base).is_some(),
        (&Type::Pointer(array), _) => !cx.is_named(array),
        _ => false,
    };
    is_covered.then_some(element)
}
