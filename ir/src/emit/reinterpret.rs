//! Which views of memory through `unsafe` mean on .NET what they mean in Go. The others are doubted.
//!
//! The CLR orders the fields of a struct that holds references as it likes. A string, a slice, an array and an
//! interface each have another layout than Go's, and a pointer is a box. So only numbers can be seen as other numbers.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{Type, TypeId};

use super::boxes::Tag;
use super::doubts::{self, quoted};
use super::{Lowering, arrays};
use crate::build::address_operand;
use crate::mir::{BinaryOp, Operand};

/// Whether a type is numbers alone, which lie where Go has them.
fn is_plain<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    match cx.program().under(ty) {
        Type::Basic(kind) => kind.is_numeric() || kind.is_boolean(),
        Type::Struct(fields) => with_stack(|| {
            // Embedded fields come last in C#, and an empty struct takes a byte.
            let is_in_place = |ty| is_plain(cx, ty) && cx.layout(ty).size > 0;
            fields.is_sorted_by_key(|field| field.embedded)
                && fields.iter().all(|field| is_in_place(field.ty))
        }),
        _ => false,
    }
}

/// Whether the address that go2cs takes of a `ty` is that of plain numbers. An array gives its backing's.
fn has_plain_address<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    match *cx.program().under(ty) {
        Type::Array { elem, .. } => is_plain(cx, elem),
        _ => is_plain(cx, ty),
    }
}

/// Whether two types have the same fields in the same order, but for wrappers around a single field.
pub(super) fn are_alike<'p>(cx: &impl Lowering<'p>, a: TypeId, b: TypeId) -> bool {
    let program = cx.program();
    let unwrapped = |ty| {
        let inner = |&ty: &TypeId| if let [field] = program.fields(ty) { Some(field.ty) } else { None };
        program.underlying(std::iter::successors(Some(ty), inner).last().unwrap_or(ty))
    };
    let (a, b) = (unwrapped(a), unwrapped(b));
    let (ours, theirs) = (program.fields(a), program.fields(b));
    a == b
        || !ours.is_empty()
            && ours.len() == theirs.len()
            && ours
                .iter()
                .zip(theirs)
                .all(|(x, y)| x.embedded == y.embedded && with_stack(|| are_alike(cx, x.ty, y.ty)))
}

/// `(*U)(unsafe.Pointer(p))`, where `source` is `p`.
pub(super) fn cast<'p>(cx: &mut impl Lowering<'p>, source: &Expr, to: TypeId) {
    let from = cx.elem(cx.ty(source));
    if !doubts::is_unchecked(cx) || are_alike(cx, from, to) {
        return;
    }
    let (seen, as_other) = (quoted(cx, from), quoted(cx, to));
    if !has_plain_address(cx, from) || !is_plain(cx, to) {
        doubts::result(
            cx,
            &format!("a {seen} is seen as a {as_other}, and .NET lays them out otherwise than Go"),
        );
    } else if cx.layout(to).size > cx.layout(from).size && is_field_of_managed(cx, source) {
        doubts::result(
            cx,
            &format!("a {as_other} is read past a field, in a struct whose fields .NET reorders"),
        );
    }
}

/// Whether a pointer is `&x.f`, where `x` is not plain and `f` has no backing of its own.
fn is_field_of_managed<'p>(cx: &impl Lowering<'p>, pointer: &Expr) -> bool {
    let field = address_operand(pointer).and_then(|place| cx.selected_field(place));
    field.is_some_and(|it| {
        !is_plain(cx, cx.concrete(it.holder)) && !arrays::has_backings(cx, cx.concrete(it.ty))
    })
}

/// The `address` of the typed pointer `source` becomes an `unsafe.Pointer` or a `uintptr`.
pub(super) fn erase<'p>(cx: &mut impl Lowering<'p>, source: &Expr, address: &Operand) {
    let from = cx.elem(cx.ty(source));
    if doubts::is_unchecked(cx) && (!has_plain_address(cx, from) || is_field_of_managed(cx, source)) {
        Tag::Managed.put(cx, address);
        Tag::Erased(from).put(cx, address);
    }
}

/// An erased `address` is about to be moved by arithmetic.
pub(super) fn offset<'p>(cx: &mut impl Lowering<'p>, address: &Operand) {
    if doubts::is_unchecked(cx) {
        let is_managed = Tag::Managed.is_on(cx, address);
        let reason =
            "one of Go's offsets is used in a value that holds references, which .NET lays out otherwise";
        cx.when(is_managed, |cx| doubts::result(cx, reason));
    }
}

/// An erased `address` becomes a pointer to a `to`. That is sound for numbers, and for the type that it had.
pub(super) fn restore<'p>(cx: &mut impl Lowering<'p>, address: &Operand, to: TypeId) {
    if !doubts::is_unchecked(cx) {
        return;
    }
    let is_suspect = if is_plain(cx, to) {
        Tag::Managed.is_on(cx, address)
    } else {
        cx.compare_zero(BinaryOp::Ne, address)
    };
    cx.when(is_suspect, |cx| {
        let is_restored = Tag::Erased(to).is_on(cx, address);
        let reason =
            format!("memory is seen as a {}, and .NET lays it out otherwise than Go", quoted(cx, to));
        cx.either(is_restored, |_| {}, |cx| doubts::result(cx, &reason));
    });
}
