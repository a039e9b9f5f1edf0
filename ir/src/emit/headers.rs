//! Named and generic containers, whose headers C# boxes to reach them through an interface.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Type, TypeId};

use super::context::Emit;
use super::{Lowering, declare, jit};
use crate::Rule;
use crate::layout::Class;

declare! {
    HEADER "box-header": "len(s), s[1:], of a named or generic slice or map" => "len((ISlice)s), ((ISlice<T>)s)[1..]";
}

/// How many headers an operation boxes, by the type of its operand.
pub(super) struct Headers {
    pub named: usize,
    /// A type parameter that stands for an unnamed type.
    pub generic: usize,
    /// One that stands for a named type.
    pub generic_named: usize,
}

impl Headers {
    /// One, unless the type is spelled out.
    pub const ONE: Headers = Headers { named: 1, generic: 1, generic_named: 1 };
    /// One, in generic code only.
    pub const IF_GENERIC: Headers = Headers { named: 0, ..Headers::ONE };

    pub fn charge<'p>(self, cx: &mut impl Lowering<'p>, operand: &Expr) {
        let (program, ty) = (cx.program(), cx.ty(operand));
        let count = match (program.ty(cx.written(operand)), program.ty(ty)) {
            _ if !cx.is_metered() || cx.layout(ty).class == Class::String => 0,
            (Type::Named(_), _) => self.named,
            (Type::Param(_), Type::Named(_)) => self.generic_named,
            (Type::Param(param), _) if program.core_type(program.object_type(param.object)).is_some() => {
                self.generic
            }
            _ => 0,
        };
        if count > 0 {
            cx.bill(HEADER, |cx| (0..count).for_each(|_| cx.charge_boxing(ty)));
        }
    }
}

/// Whether the source gives an operand a named type or a type parameter.
pub(super) fn is_wrapped<'p>(cx: &impl Lowering<'p>, operand: &Expr) -> bool {
    matches!(cx.program().ty(cx.written(operand)), Type::Named(_) | Type::Param(_))
}

/// A value of a type parameter is handed to something that the source spells as a slice.
pub fn widen<'p>(cx: &mut impl Lowering<'p>, expr: &Expr, written: TypeId) {
    if matches!(cx.program().ty(written), Type::Slice(_)) {
        Headers { generic_named: 2, ..Headers::IF_GENERIC }.charge(cx, expr);
    }
}

/// `delete`.
pub fn delete<'p>(cx: &mut impl Lowering<'p>, map: &Expr) {
    Headers::ONE.charge(cx, map);
}

/// `clear`.
pub fn clear<'p>(cx: &mut impl Lowering<'p>, container: &Expr) {
    jit::unescaping(cx, true, |cx| Headers::ONE.charge(cx, container));
}

/// `len` or `cap` of anything but an array.
pub fn measure<'p>(cx: &mut impl Lowering<'p>, container: &Expr) {
    let is_named_slice =
        cx.is_named(cx.written(container)) && cx.layout(cx.ty(container)).class == Class::Slice;
    let is_typed = is_named_slice && cx.has(Rule::TypedLengths);
    let headers = if is_typed { Headers::IF_GENERIC } else { Headers::ONE };
    jit::unescaping(cx, true, |cx| headers.charge(cx, container));
}

/// A slice expression, which may give a capacity.
pub fn reslice<'p>(cx: &mut impl Lowering<'p>, slice: &Expr, has_max: bool) {
    Headers { generic_named: 1 + usize::from(has_max), ..Headers::IF_GENERIC }.charge(cx, slice);
}
