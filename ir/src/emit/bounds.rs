//! Indices and bounds that C# cuts to 32 bits, and negative ones that the runtime library takes for absent.
//!
//! The standard library checks a bound before it uses it, so its code is spared this work.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Builtin, Mode, TypeId};

use super::context::Emit;
use super::{Lowering, doubts};
use crate::Rule;
use crate::build::{Word, bits, int};
use crate::layout::{Class, WORD};
use crate::mir::{BinaryOp, Operand, Place, Rvalue, Slicing};

/// The index of an element of `container`, which is written `base`.
pub fn index<'p>(cx: &mut impl Lowering<'p>, base: &Expr, container: &Place, expr: &'p Expr) -> Operand {
    let mut index = cx.index(expr);
    if cx.layout(container.ty).class != Class::String {
        return index;
    }
    // A literal is a span, whose indexer is .NET's own.
    let is_span = matches!(base.kind, ExprKind::Literal(_));
    if is_span || !is_native(cx, expr) {
        index = cut(cx, expr, index);
    }
    if is_span && is_open(cx, expr) && cx.lacks(Rule::FixRuntimeErrors) {
        let len = cx.load(container.clone().word(Word::Len));
        let [position, len] = [index.clone(), len].map(|it| cx.retype(it, TypeId::UINT));
        let is_outside = cx.compare(BinaryOp::Ge, position, len);
        cx.when(is_outside, |cx| cx.raise("crashOutsideLiteral", []));
    }
    index
}

/// The bounds of a slice expression on `base`, as they reach the runtime library.
pub fn slice<'p>(cx: &mut impl Lowering<'p>, base: &Expr, exprs: [Option<&Expr>; 3], slicing: &mut Slicing) {
    let (is_generic, has_max) = (cx.is_type_param(cx.written(base)), exprs[2].is_some());
    let Slicing { base: whole, low, high, max, .. } = slicing;
    let is_string = cx.layout(cx.type_of(whole)).class == Class::String;
    for (expr, (bound, absent)) in
        exprs.into_iter().zip([(low, None), (high, Some(Word::Len)), (max, Some(Word::Cap))])
    {
        let Some((expr, bound)) = expr.zip(bound.as_mut()) else { continue };
        let keeps_width = is_generic || has_max && is_native(cx, expr);
        if is_string || !keeps_width {
            *bound = cut(cx, expr, bound.clone());
        }
        if !is_string && (is_generic || has_max) && is_open(cx, expr) && cx.lacks(Rule::FixSliceBounds) {
            let value = cx.eval(Rvalue::Use(bound.clone()), TypeId::INT);
            let is_absent = match has_max {
                true => cx.compare(BinaryOp::Eq, value.clone(), bits(-1i64 as u64, TypeId::INT)),
                false => cx.compare_zero(BinaryOp::Lt, &value),
            };
            cx.when(is_absent, |cx| {
                let (place, default) =
                    (cx.spill(value.clone()), absent.map_or(int(0), |it| cx.word(whole, it)));
                cx.store(place, default);
            });
            *bound = value;
        }
    }
}

/// The `value` of `expr` after a cast to C#'s `int`.
pub(super) fn cut<'p>(cx: &mut impl Lowering<'p>, expr: &Expr, value: Operand) -> Operand {
    let layout = cx.layout(cx.ty(expr));
    let may_not_fit = layout.size == WORD || (layout.class, layout.size) == (Class::Unsigned, WORD / 2);
    if !may_not_fit || !is_open(cx, expr) || !cx.lacks(Rule::FixSliceBounds) {
        return value;
    }
    let low = cx.convert_number(value, TypeId::INT32);
    cx.convert_number(low, TypeId::INT)
}

/// Whether the expression is an `int`, for which the runtime library has overloads.
fn is_native<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    cx.program().underlying(cx.ty(expr)) == TypeId::INT
}

/// Whether the expression could have any value.
fn is_open<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    let is_length = matches!(&expr.kind, ExprKind::Call { func, .. }
        if matches!(cx.info().mode(func.id), Mode::Builtin(Builtin::Len | Builtin::Cap)));
    !is_length && cx.info().constant(expr.id).is_none() && doubts::is_unchecked(cx)
}
