//! Arithmetic on integers of 8 and 16 bits, which C# does in 32.
//!
//! go2cs casts the result back where it is assigned, passed, returned or compared, and after `&`, `|`, `^` and
//! `<<`. Anything else sees the `int32`, which has not wrapped.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::{BinaryOp as Operator, Expr, ExprKind, UnaryOp as Sign};
use zhbox_frontend::limits::with_stack;

use super::Lowering;
use super::context::Emit;
use crate::Rule;
use crate::build::bits;
use crate::mir::{BinaryOp, Operand, Rvalue, UnaryOp};

/// The value of an expression in a place where nothing casts it back, as an `int32` if that may differ.
pub fn uncast<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Operand {
    if is_seen_wide(cx, expr) { promoted(cx, expr) } else { cx.operand(expr) }
}

/// A division, a remainder or a right shift of something that has not wrapped.
pub fn of_unwrapped<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Option<Operand> {
    let ExprKind::Binary { op, left, right } = &expr.kind else { return None };
    let is_sensitive = matches!(op, Operator::Div | Operator::Rem | Operator::Shr);
    let sees = |operand| is_seen_wide(cx, operand);
    if op.is_comparison() {
        return compare(cx, *op, [left, right]);
    }
    (is_sensitive && (sees(left) || *op != Operator::Shr && sees(right))).then(|| {
        let wide = promoted(cx, expr);
        cx.convert_number(wide, cx.ty(expr))
    })
}

/// go2cs does not look inside parentheses for a side to cast.
fn compare<'p>(cx: &mut impl Lowering<'p>, op: Operator, sides: [&'p Expr; 2]) -> Option<Operand> {
    let is_wide = sides.map(|side| matches!(side.kind, ExprKind::Paren(_)) && is_seen_wide(cx, side));
    if is_wide == [false; 2] || cx.ty(sides[0]) != cx.ty(sides[1]) {
        return None;
    }
    let [left, right] =
        [0, 1].map(|side| if is_wide[side] { promoted(cx, sides[side]) } else { widened(cx, sides[side]) });
    Some(cx.compare(op.into(), left, right))
}

/// The `int32` that enters an interface in place of an expression's own type, if one does.
pub fn for_interface<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr, ty: TypeId) -> Option<Operand> {
    (is_promoted(cx, expr) && cx.program().is_interface(ty) && cx.lacks(Rule::FixNarrowArithmetic))
        .then(|| promoted(cx, expr))
}

/// `x <<= n` and `x >>= n` are C#'s own operators, which take the count modulo the width that they work in.
pub fn count_of_assignment<'p>(
    cx: &mut impl Lowering<'p>,
    target: &Expr,
    count: Operand,
    expr: &Expr,
) -> Operand {
    let ty = cx.written(target);
    if !cx.is_converted() || ty.as_basic().is_none() {
        return count;
    }
    let width = (cx.layout(ty).size * u64::from(u8::BITS)).max(i32::BITS.into());
    let is_small = cx.info().constant(expr.id).and_then(|count| count.as_u64()).is_some_and(|it| it < width);
    if is_small || !cx.lacks(Rule::FixShiftCount) {
        return count;
    }
    let mask = bits(width - 1, cx.type_of(&count));
    cx.binary(BinaryOp::And, count, mask)
}

fn is_seen_wide<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    may_not_fit(cx, expr) && cx.lacks(Rule::FixNarrowArithmetic)
}

/// Whether C# gives the expression the type `int32`, and Go a narrower one.
fn is_promoted<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    use Operator::{Add, Div, Mul, Rem, Shr, Sub};
    let inner = expr.unparen();
    matches!(
        inner.kind,
        ExprKind::Binary { op: Add | Sub | Mul | Div | Rem | Shr, .. }
            | ExprKind::Unary { op: Sign::Neg, .. }
    ) && cx.is_converted()
        && cx.written(expr).as_basic().is_some_and(|kind| kind.is_integer())
        && cx.info().constant(expr.id).is_none()
        && cx.layout(cx.ty(expr)).size < size_of::<i32>() as u64
        && !cx.is_evaluated(expr)
        && !cx.is_evaluated(inner)
}

/// Whether that `int32` may be outside the narrower type.
fn may_not_fit<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    is_promoted(cx, expr)
        && with_stack(|| match &expr.unparen().kind {
            ExprKind::Binary { op: Operator::Shr | Operator::Rem, left, .. } => may_not_fit(cx, left),
            ExprKind::Binary { op: Operator::Div, left, right } => {
                may_not_fit(cx, left) || cx.info().constant(right.id).is_none()
            }
            _ => true,
        })
}

fn promoted<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Operand {
    cx.at(expr.span, |cx| match &expr.unparen().kind {
        _ if !is_promoted(cx, expr) => widened(cx, expr),
        ExprKind::Binary { op, left, right } => {
            let left = promoted(cx, left);
            let right = match op.is_shift() {
                true => {
                    let count = cx.index(right);
                    cx.retype(count, TypeId::UINT64)
                }
                false => promoted(cx, right),
            };
            cx.binary((*op).into(), left, right)
        }
        ExprKind::Unary { operand, .. } => {
            let value = promoted(cx, operand);
            cx.eval(Rvalue::Unary(UnaryOp::Neg, value), TypeId::INT32)
        }
        _ => unreachable!("only an operator is promoted"),
    })
}

fn widened<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Operand {
    let value = cx.operand(expr);
    cx.convert_number(value, TypeId::INT32)
}
