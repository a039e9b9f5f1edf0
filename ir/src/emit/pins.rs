//! Pins: a box is pinned the first time that its address is asked for, if its storage can be.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Type, TypeId};

use super::boxes::Tag;
use super::context::Emit;
use super::{Lowering, declare, refs};
use crate::Rule;
use crate::build::address_operand;
use crate::layout::Class;
use crate::mir::Operand;

declare! {
    PIN "pin": "uintptr(unsafe.Pointer(p))" => "(uintptr)p, which makes a PinnedBuffer";
}

/// Asks the box `pointer` for its `address`.
pub(super) fn pin<'p>(cx: &mut impl Lowering<'p>, pointer: &Expr, address: &Operand) {
    if refs::is_ref(cx, pointer) {
        return;
    }
    cx.bill(PIN, |cx| {
        let pointee = cx.elem(cx.ty(pointer));
        // The conversion asks whether the pointee is an array, which boxes a header.
        if matches!(cx.layout(pointee).class, Class::Backed { .. } | Class::Slice) {
            cx.charge_boxing(pointee);
        }
        if !is_pinnable(cx, pointee) || is_in_managed_owner(cx, pointer) {
            return;
        }
        cx.unless_zero(address, |cx| match is_fresh(cx, pointer) {
            true => charge(cx, address),
            false => {
                let is_new = Tag::Pinned.put(cx, address);
                cx.when(is_new, |cx| charge(cx, address));
            }
        });
    });
}

fn is_pinnable<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    !cx.layout(ty).has_pointers || matches!(cx.layout(ty).class, Class::Backed { .. })
}

/// Whether the pointer is `&x.f`, where `x` holds references and `f` has no backing of its own.
fn is_in_managed_owner<'p>(cx: &impl Lowering<'p>, pointer: &Expr) -> bool {
    let Some(ExprKind::Selector { base, .. }) = address_operand(pointer).map(|place| &place.kind) else {
        return false;
    };
    let (program, owner) = (cx.program(), cx.program().behind_pointer(cx.ty(base)));
    !matches!(program.under(cx.elem(cx.ty(pointer))), Type::Array { .. })
        && matches!(program.under(owner), Type::Struct(_))
        && !is_pinnable(cx, owner)
}

/// Whether the function has just made the box, which then has no pin whatever its address has had.
fn is_fresh<'p>(cx: &impl Lowering<'p>, pointer: &Expr) -> bool {
    match address_operand(pointer) {
        Some(place) => {
            cx.variable(place).is_none()
                && !(cx.selected_field(place).is_some() && cx.has(Rule::InternFields))
        }
        None => cx.variable(pointer).zip(cx.plan()).is_some_and(|(var, plan)| plan.holds_element_box(var)),
    }
}

/// Charges for a new pin.
pub(super) fn charge<'p>(cx: &mut impl Lowering<'p>, address: &Operand) {
    cx.charge_class("pin", &[]);
    if cx.has(Rule::PinRegistry) {
        let is_new = Tag::Registered.put(cx, address);
        cx.when(is_new, |cx| cx.charge_class("pin-node", &[]));
    }
}
