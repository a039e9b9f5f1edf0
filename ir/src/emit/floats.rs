//! Floating-point constants, which Go folds exactly and C# computes a step at a time.

use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{TypeId, Value};

use super::context::Emit;
use super::{Lowering, doubts};
use crate::Rule;
use crate::build::bits;
use crate::mir::Operand;

/// What C# makes of a constant `float64`, if that is not Go's value. A declared constant is written out whole.
pub fn constant<'p>(cx: &impl Lowering<'p>, expr: &Expr, value: &Value) -> Option<Operand> {
    let is_computed = matches!(expr.unparen().kind, ExprKind::Binary { .. } | ExprKind::Unary { .. });
    if !is_computed || cx.ty(expr) != TypeId::FLOAT64 || !doubts::is_unchecked(cx) {
        return None;
    }
    let stepwise = rounded(cx, expr).filter(|it| it.is_finite())?.to_bits();
    (stepwise != exact(value)?.to_bits() && cx.lacks(Rule::FixFloatConstants))
        .then(|| bits(stepwise, cx.ty(expr)))
}

/// Adding zero turns a negative zero, which no constant is, into a positive one.
fn exact(value: &Value) -> Option<f64> {
    value.real().as_f64().map(|float| float + 0.0)
}

fn rounded<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> Option<f64> {
    let value = cx.info().constant(expr.id)?;
    with_stack(|| match &expr.kind {
        _ if !has_float(cx, expr) => exact(value),
        ExprKind::Paren(inner) => rounded(cx, inner),
        ExprKind::Unary { op: UnaryOp::Neg, operand } => rounded(cx, operand).map(|it| -it),
        ExprKind::Binary { op, left, right } => match (op, rounded(cx, left)?, rounded(cx, right)?) {
            (BinaryOp::Add, left, right) => Some(left + right),
            (BinaryOp::Sub, left, right) => Some(left - right),
            (BinaryOp::Mul, left, right) => Some(left * right),
            (BinaryOp::Div, left, right) => Some(left / right),
            _ => exact(value),
        },
        _ => exact(value),
    })
}

/// Whether some operand is no integer, so that C# computes in `double`.
fn has_float<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    with_stack(|| match &expr.kind {
        ExprKind::Paren(operand) | ExprKind::Unary { operand, .. } => has_float(cx, operand),
        ExprKind::Binary { left, right, .. } => has_float(cx, left) || has_float(cx, right),
        ExprKind::Literal(_) => cx.program().text(expr.span).contains('.') || is_fraction(cx, expr),
        _ => is_fraction(cx, expr),
    })
}

fn is_fraction<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    cx.info().constant(expr.id).and_then(exact).is_some_and(|value| value.fract() != 0.0)
}
