//! Floating-point constants, which Go folds exactly and C# computes a step at a time.

use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{Mode, TypeId, Value};

use super::context::Emit;
use super::{Lowering, doubts};
use crate::Rule;
use crate::build::bits;
use crate::mir::Operand;

/// What C# makes of a constant, if that is not Go's value. A declared constant is written out whole.
pub fn constant<'p>(cx: &impl Lowering<'p>, expr: &Expr, value: &Value) -> Option<Operand> {
    let ty = cx.ty(expr);
    let stepwise = match (&expr.unparen().kind, ty) {
        (ExprKind::Literal(_) | ExprKind::Ident(_), _) => return None,
        (_, TypeId::FLOAT32 | TypeId::FLOAT64 | TypeId::BOOL) if !doubts::is_unchecked(cx) => return None,
        (_, TypeId::FLOAT64) => differing(rounded(cx, expr, |it| it)?, exact(value)?)?.to_bits(),
        (_, TypeId::FLOAT32) => {
            let single = |it: f64| f64::from(it as f32);
            (differing(rounded(cx, expr, single)?, single(exact(value)?))? as f32).to_bits().into()
        }
        (ExprKind::Binary { op: op @ (BinaryOp::Eq | BinaryOp::Ne), left, right }, TypeId::BOOL)
            if has_float(cx, expr) =>
        {
            let holds =
                (rounded(cx, left, |it| it)? == rounded(cx, right, |it| it)?) == (*op == BinaryOp::Eq);
            (Some(holds) != value.as_bool()).then_some(holds.into())?
        }
        _ => return None,
    };
    cx.lacks(Rule::FixFloatConstants).then(|| bits(stepwise, ty))
}

/// go2cs writes the exact value of a constant that would overflow on the way.
fn differing(stepwise: f64, exact: f64) -> Option<f64> {
    (stepwise.is_finite() && stepwise.to_bits() != exact.to_bits()).then_some(stepwise)
}

/// Adding zero turns a negative zero, which no constant is, into a positive one.
fn exact(value: &Value) -> Option<f64> {
    matches!(value, Value::Int(_) | Value::BigInt(_) | Value::Float(_))
        .then(|| Some(value.as_f64()? + 0.0))?
}

/// The value of a constant when `round` follows each step.
fn rounded<'p>(cx: &impl Lowering<'p>, expr: &Expr, round: fn(f64) -> f64) -> Option<f64> {
    let (whole, part) = (exact(cx.info().constant(expr.id)?)?, |part| rounded(cx, part, round));
    with_stack(|| {
        Some(round(match &expr.kind {
            _ if !has_float(cx, expr) => whole,
            ExprKind::Paren(inner) => part(inner)?,
            ExprKind::Call { args, .. } if cx.ty(expr) == TypeId::FLOAT64 && is_conversion(cx, expr) => {
                part(&args[0])?
            }
            ExprKind::Unary { op: UnaryOp::Neg, operand } => -part(operand)?,
            ExprKind::Binary { op: BinaryOp::Add, left, right } => part(left)? + part(right)?,
            ExprKind::Binary { op: BinaryOp::Sub, left, right } => part(left)? - part(right)?,
            ExprKind::Binary { op: BinaryOp::Mul, left, right } => part(left)? * part(right)?,
            ExprKind::Binary { op: BinaryOp::Div, left, right } => part(left)? / part(right)?,
            _ => whole,
        }))
    })
}

fn is_conversion<'p>(cx: &impl Lowering<'p>, call: &Expr) -> bool {
    matches!(&call.kind, ExprKind::Call { func, .. } if cx.info().mode(func.id) == Mode::Type)
}

/// Whether some operand is no integer, so that C# computes in `double`.
fn has_float<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    with_stack(|| match &expr.kind {
        ExprKind::Paren(operand) | ExprKind::Unary { operand, .. } => has_float(cx, operand),
        ExprKind::Binary { left, right, .. } => has_float(cx, left) || has_float(cx, right),
        ExprKind::Literal(_) => {
            is_fraction(cx, expr) || cx.program().text(expr.span).contains('.') && is_number(cx, expr)
        }
        _ => is_fraction(cx, expr),
    })
}

fn is_fraction<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    cx.info().constant(expr.id).and_then(exact).is_some_and(|value| value.fract() != 0.0)
}

fn is_number<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    cx.info().constant(expr.id).and_then(exact).is_some()
}
