//! Nil, which go2cs spells in two ways: the null reference, and the shared `NilBox`.

use zhbox_frontend::TypeId;

use super::Lowering;
use super::context::Emit;
use crate::Rule;
use crate::build::{Word, bits, zero};
use crate::layout::Class;
use crate::mir::{BinaryOp, NIL_BOX, Op, Operand, Rvalue};

/// `nil` as an argument or in a conversion, where a pointer is the `NilBox`.
pub fn typed<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> Operand {
    if cx.is_pointer(ty) && cx.lacks(Rule::FixNilAddress) { bits(NIL_BOX, ty) } else { zero(ty) }
}

/// `x == nil` or `x != nil`.
pub fn compare<'p>(cx: &mut impl Lowering<'p>, op: BinaryOp, value: Operand) -> Operand {
    let ty = cx.type_of(&value);
    let word = match cx.layout(ty).class {
        Class::Slice => cx.word(&value, Word::Data),
        Class::Interface => cx.word(&value, Word::Type),
        _ if has_two_spellings(cx, ty) => {
            let op = if op == BinaryOp::Eq { BinaryOp::Le } else { BinaryOp::Gt };
            return cx.compare(op, value, bits(NIL_BOX, ty));
        }
        _ => value,
    };
    cx.compare_zero(op, &word)
}

/// Whether a value of this type may be the `NilBox`. Hand-written code is given it too.
pub(super) fn has_two_spellings<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    (cx.is_pointer(ty) || cx.is_unsafe_pointer(ty)) && !cx.has(Rule::FixNilAddress)
}

/// A pointer as an address, which is zero for either nil.
pub fn plain<'p>(cx: &mut impl Lowering<'p>, pointer: Operand) -> Operand {
    let address = cx.eval(Rvalue::Use(pointer), TypeId::UNSAFE_POINTER);
    if !cx.has(Rule::FixNilAddress) {
        let is_nil_box = cx.compare(BinaryOp::Eq, address.clone(), bits(NIL_BOX, TypeId::UNSAFE_POINTER));
        let place = cx.spill(address.clone());
        cx.when(is_nil_box, |cx| cx.store(place, zero(TypeId::UNSAFE_POINTER)));
    }
    address
}

/// The check in `&p.f`. Only the null reference fails it: a field of the `NilBox` fails when it is used.
pub(super) fn check_owner<'p>(cx: &mut impl Lowering<'p>, owner: &Operand) {
    if cx.lacks(Rule::FixNilAddress) {
        let is_null = cx.compare_zero(BinaryOp::Eq, owner);
        cx.when(is_null, |cx| cx.push(Op::NilCheck(owner.clone())));
    } else {
        cx.push(Op::NilCheck(owner.clone()));
    }
}
