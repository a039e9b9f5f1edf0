//! A site that takes its objects from a slot, and so pays for them only the first time on each goroutine.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{ObjectId, Span, TypeId};

use super::{ZERO, count, lent, reserve};
use crate::build::{Storage, Word, int, text, type_word};
use crate::emit::boxes::Tag;
use crate::emit::context::Emit;
use crate::emit::{Lowering, arrays, limits};
use crate::layout::Class;
use crate::mir::{Amount, BinaryOp, Local, Operand, Place, Work};
use crate::plan::{SMALL_BUFFER, Shape};

/// How much of a site's source a report quotes.
const QUOTED_BYTES: usize = 40;

/// A slot whose objects are being made.
#[derive(Clone)]
pub(super) struct Taken {
    slot: Operand,
    /// The charges at this span are the slot's, and not those of its operands. With none, all are.
    span: Option<Span>,
    /// For an array whose length varies, the most elements that the slot serves. 0 is no limit.
    limit: Option<u64>,
}

/// The shapes that an expression itself can have.
const OF_EXPRESSIONS: [Shape; 9] = [
    Shape::ConstantMake,
    Shape::VariableMake,
    Shape::New,
    Shape::AddressedLiteral,
    Shape::SliceLiteral,
    Shape::Map,
    Shape::Closure,
    Shape::Conversion,
    Shape::Concatenation,
];

fn lent_offset<'p>(cx: &impl Lowering<'p>, site: (Span, Shape)) -> Option<usize> {
    cx.emitted().stack.twin.as_ref()?.sites.iter().position(|&it| it == site)
}

fn has_slot<'p>(cx: &impl Lowering<'p>, site: (Span, Shape)) -> bool {
    cx.emitted().stack.slots.is_some_and(|slots| slots.sites.contains(&site))
        || lent_offset(cx, site).is_some()
}

/// Takes the slot of a site, for the objects that `make` charges.
fn take<'p, L: Lowering<'p>, R>(
    cx: &mut L,
    site: (Span, Shape),
    (span, limit): (Option<Span>, Option<u64>),
    make: impl FnOnce(&mut L, &Operand) -> R,
) -> R {
    let index = match lent_offset(cx, site) {
        Some(offset) => lent(cx, offset),
        None => reserve(cx, 1),
    };
    let source = cx.program().text(site.0).lines().next().unwrap_or_default();
    let source = &source[..source.floor_char_boundary(QUOTED_BYTES)];
    let source = format!("`{source}`, at {}", cx.program().position(site.0));
    let number = cx.symbols_mut().add_slot_site();
    let slot = cx.runtime("takeSlot", [index, int(number), text(source.as_bytes())]).remove(0);
    let outer = cx.emitted_mut().stack.taken.replace(Taken { slot: slot.clone(), span, limit });
    let result = make(cx, &slot);
    cx.emitted_mut().stack.taken = outer;
    result
}

fn taken_here<'p>(cx: &impl Lowering<'p>) -> Option<Taken> {
    cx.emitted().stack.taken.clone().filter(|taken| taken.span.is_none_or(|span| span == cx.code().span))
}

/// Whether what is charged now is a slot's.
pub(in crate::emit) fn is_filling<'p>(cx: &impl Lowering<'p>) -> bool {
    taken_here(cx).is_some()
}

/// Calls `charge` for an object of the slot that [is being filled](is_filling), if the slot does not have it yet.
pub(in crate::emit) fn charge<'p, L: Lowering<'p>>(
    cx: &mut L,
    amount: Amount,
    charge: impl FnOnce(&mut L, Amount),
) {
    let Taken { slot, limit, .. } = taken_here(cx).expect("a slot is being filled");
    if let (Some(limit), Amount::Elements(len @ Operand::Local(_))) = (limit, &amount) {
        let len = cx.runtime("growSlot", [slot, len.clone(), int(limit)]).remove(0);
        let is_made = cx.compare_zero(BinaryOp::Ge, &len);
        return cx.when(is_made, |cx| charge(cx, Amount::Elements(len)));
    }
    let allocates = cx.runtime("slotAllocates", [slot]).remove(0);
    cx.when(allocates, |cx| charge(cx, amount));
}

/// The shape of an expression, if it has a slot.
pub fn shape_of<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> Option<Shape> {
    let stack = &cx.emitted().stack;
    let has_any = stack.slots.is_some() || stack.twin.is_some();
    OF_EXPRESSIONS.into_iter().find(|&shape| has_any && has_slot(cx, (expr.span, shape)))
}

/// The value of an expression that has a slot.
pub fn expression<'p, L: Lowering<'p>>(
    cx: &mut L,
    expr: &Expr,
    shape: Shape,
    evaluate: impl FnOnce(&mut L) -> Operand,
) -> Operand {
    let (ty, elem) = (cx.ty(expr), cx.elem(cx.ty(expr)));
    let limit = match shape {
        Shape::VariableMake => Some(SMALL_BUFFER / cx.program().size_of(elem).max(1)),
        Shape::Conversion | Shape::Concatenation => Some(SMALL_BUFFER),
        Shape::Map => Some(0),
        _ => None,
    };
    if shape == Shape::VariableMake && limit == Some(0) {
        return evaluate(cx);
    }
    take(cx, (expr.span, shape), (Some(expr.span), limit), |cx, slot| {
        let value = evaluate(cx);
        match cx.layout(ty).class {
            // The VM may share a string's bytes with an operand.
            Class::String => {
                let [data, len] = [Word::Data, Word::Len].map(|word| cx.word(&value, word));
                let copy = cx.duplicate_run(data, len.clone(), TypeId::BYTE);
                fill(cx, slot, TypeId::BYTE, copy.clone(), len.clone());
                return cx.sequence(ty, copy, len, None);
            }
            Class::Slice => {
                let [data, cap] = [Word::Data, Word::Cap].map(|word| cx.word(&value, word));
                match shape {
                    Shape::ConstantMake | Shape::VariableMake => fill_zeroed(cx, slot, elem, data, cap),
                    _ => fill(cx, slot, elem, data, cap),
                }
            }
            _ if cx.is_pointer(ty) => fill_zeroed(cx, slot, elem, value.clone(), int(1)),
            // Every use of a map or a closure starts at its first word. One that captures nothing is a constant.
            _ => fill(cx, slot, TypeId::UINTPTR, value.clone(), int(value.local().is_some().into())),
        }
        value
    })
}

/// The room for a new map, which has the table of its slot if it has one.
pub fn room<'p>(cx: &mut impl Lowering<'p>, asked: Operand) -> Operand {
    match taken_here(cx) {
        Some(taken) => cx.runtime("slotRoom", [taken.slot, asked]).remove(0),
        None => asked,
    }
}

/// The interface that `enter` makes of the `ty` at `span`.
pub fn boxing<'p, L: Lowering<'p>>(
    cx: &mut L,
    span: Span,
    [ty, to]: [TypeId; 2],
    enter: impl FnOnce(&mut L) -> Operand,
) -> Operand {
    if !has_slot(cx, (span, Shape::Boxing)) || !cx.program().is_interface(to) || cx.program().is_interface(ty)
    {
        return enter(cx);
    }
    take(cx, (span, Shape::Boxing), (None, None), |cx, slot| {
        let value = enter(cx);
        if cx.symbols().layouts.is_direct(ty) {
            fill(cx, slot, ty, int(0), int(0));
            return value;
        }
        let (interface, data) = (cx.spill(value.clone()), cx.word(&value, Word::Value));
        let copy = cx.duplicate_run(data, int(1), ty);
        fill(cx, slot, ty, copy.clone(), int(1));
        cx.store(interface.word(Word::Value), copy);
        value
    })
}

/// Declares a variable. A slot keeps the arrays of one that `is_zeroed`; any other comes with its own.
pub fn variable<'p, L: Lowering<'p>>(
    cx: &mut L,
    var: ObjectId,
    is_zeroed: bool,
    declare: impl FnOnce(&mut L),
) {
    let (site, ty) = ((cx.program().object(var).span, Shape::Variable), cx.var_type(var));
    if !has_slot(cx, site) || cx.emitted().stack.taken.as_ref().is_some_and(|taken| taken.span.is_none()) {
        return declare(cx);
    }
    // What a function returns through a named result, it does not clone.
    let keeps_arrays =
        is_zeroed && cx.program().object(var).var_kind() != Some(zhbox_frontend::VarKind::Result);
    if is_zeroed && !keeps_arrays {
        return declare(cx);
    }
    take(cx, site, (None, None), |cx, slot| {
        declare(cx);
        let place = cx.var_place(var);
        match cx.storage(var) {
            Some(Storage::Box(pointer)) if keeps_arrays => fill_zeroed(cx, slot, ty, pointer.into(), int(1)),
            Some(Storage::Box(pointer)) => fill(cx, slot, ty, pointer.into(), int(1)),
            _ => {
                cx.bill(ZERO, |cx| count(cx, Work::ByteZeroed, int(cx.program().size_of(ty))));
                fill_arrays(cx, slot, place);
            }
        }
    });
}

/// A callee's `copy` of its variadic arguments, which are in `pack`.
pub(in crate::emit) fn pack<'p, L: Lowering<'p>>(
    cx: &mut L,
    var: ObjectId,
    pack: Local,
    copy: impl FnOnce(&mut L),
) {
    let (site, ty) = ((cx.program().object(var).span, Shape::Pack), cx.var_type(var));
    if !has_slot(cx, site) {
        return copy(cx);
    }
    take(cx, site, (None, Some(0)), |cx, slot| {
        copy(cx);
        let [data, len] = [Word::Data, Word::Len].map(|word| cx.word(&pack.into(), word));
        // A slice that is spread may be passed as it is. Any other pack may still be the caller's memory here.
        let is_spread = Tag::Spread.is_on(cx, &data);
        let conditions = [cx.not(is_spread), cx.compare_zero(BinaryOp::Gt, &len)];
        let is_copied = cx.binary(BinaryOp::And, conditions[0].clone(), conditions[1].clone());
        cx.when(is_copied, |cx| {
            let own = cx.duplicate_run(data, len.clone(), cx.elem(ty));
            fill(cx, slot, cx.elem(ty), own.clone(), len.clone());
            let slice = cx.sequence(ty, own, len.clone(), Some(len));
            cx.store(cx.whole(pack), slice);
        });
    });
}

/// The display class of this id, which `make` charges. It is reached only through closures, which are checked.
pub(in crate::emit) fn display_class<'p, L: Lowering<'p>>(cx: &mut L, id: usize, make: impl FnOnce(&mut L)) {
    if !cx.emitted().stack.slots.is_some_and(|slots| slots.classes.contains(&id)) {
        return make(cx);
    }
    take(cx, (cx.code().span, Shape::Closure), (None, None), |cx, slot| {
        make(cx);
        fill(cx, slot, TypeId::UINTPTR, int(0), int(0));
    });
}

/// Whether an address is without a tag, given that this use of it is. A slot's objects keep theirs between uses.
pub(in crate::emit) fn is_untagged<'p>(
    cx: &mut impl Lowering<'p>,
    is_new: Operand,
    address: &Operand,
    tag: Operand,
) -> Operand {
    if cx.planner().has_slots() {
        let place = cx.spill(is_new.clone());
        cx.when(is_new.clone(), |cx| {
            let is_new = cx.runtime("isNewToSlots", [address.clone(), tag]).remove(0);
            cx.store(place, is_new);
        });
    }
    is_new
}

fn fill<'p>(cx: &mut impl Lowering<'p>, slot: &Operand, elem: TypeId, data: Operand, len: Operand) {
    cx.runtime("fillSlot", [slot.clone(), type_word(elem), data, len]);
}

/// The same for values that the slot zeroes, with all the arrays in them.
fn fill_zeroed<'p>(cx: &mut impl Lowering<'p>, slot: &Operand, elem: TypeId, data: Operand, len: Operand) {
    cx.bill(ZERO, |cx| {
        let bytes = cx.binary(BinaryOp::Mul, len.clone(), int(cx.program().size_of(elem)));
        count(cx, Work::ByteZeroed, bytes);
    });
    // The lazy backings are made while the slot still counts as new.
    each_run(cx, (elem, data.clone(), len.clone()), &mut |_, _| {});
    each_run(cx, (elem, data, len), &mut |cx, (elem, data, len)| fill(cx, slot, elem, data, len));
}

fn fill_arrays<'p>(cx: &mut impl Lowering<'p>, slot: &Operand, place: Place) {
    each_array(cx, place.clone(), &mut |_, _| {});
    each_array(cx, place, &mut |cx, (elem, data, len)| fill(cx, slot, elem, data, len));
    fill(cx, slot, TypeId::UINTPTR, int(0), int(0));
}

/// The type of some elements, their address and their number.
type Run = (TypeId, Operand, Operand);

/// Visits a run, and the backings of the arrays in it.
fn each_run<'p, L: Lowering<'p>>(cx: &mut L, (elem, data, len): Run, visit: &mut dyn FnMut(&mut L, Run)) {
    visit(cx, (elem, data.clone(), len.clone()));
    if arrays::has_backings(cx, elem) {
        let first = cx.spill(data);
        cx.repeat(len, |cx, index| {
            let element = cx.unchecked(first, index, elem);
            each_array(cx, element, visit);
        });
    }
}

/// Visits the backings of a value. A slot makes the lazy ones at once, as it keeps them from any earlier use.
fn each_array<'p, L: Lowering<'p>>(cx: &mut L, place: Place, visit: &mut dyn FnMut(&mut L, Run)) {
    match cx.layout(place.ty).class {
        _ if !limits::can_take_apart(cx, place.ty) => {}
        Class::Backed { len: 0, .. } => {}
        Class::Backed { elem, len } => {
            let header = arrays::header(cx, place);
            let data = cx.read(header);
            cx.unless_zero(&data.clone(), |cx| each_run(cx, (elem, data, int(len)), visit));
        }
        Class::Struct if arrays::has_backings(cx, place.ty) => {
            for (index, field) in cx.program().fields(place.ty).iter().enumerate() {
                if !field.name.is_blank() {
                    each_array(cx, cx.field(place.clone(), index), visit);
                }
            }
        }
        _ => {}
    }
}
