//! Composite literals: the backings of arrays and slices, and what a struct's constructor does besides.

use zhbox_frontend::ast::{Element, Expr, ExprKind};
use zhbox_frontend::types::Field;
use zhbox_frontend::{Type, TypeId};

use super::context::{Emit, backing, uncounted_backing};
use super::{Lowering, arrays, boxes, declare, jit};
use crate::Rule;
use crate::build::int;
use crate::layout::Class;
use crate::mir::{BinaryOp, Object, Place, Rvalue};

declare! {
    RUN "literal-backing": "[]T{a, b}, [4]T{a, b}" => "new T[]{a, b}.slice(), new T[]{a, b}.array(4)";
    WASTED "overwritten-array-field": "S{a: [2]T{x, y}}" => "new S(a: …), which first sets a to new(2)";
}

/// The backing of a literal of type `ty`, which has `len` elements, of which it writes the first `given`.
pub fn run<'p>(cx: &mut impl Lowering<'p>, ty: TypeId, elements: &[Element], given: u64, len: u64) {
    let elem = cx.elem(ty);
    arrays::hold(cx, ty);
    cx.bill(RUN, |cx| {
        let mut keys = elements.iter().filter_map(|element| element.key.as_ref()).peekable();
        if keys.clone().any(|key| !matches!(key.kind, ExprKind::Literal(_))) {
            charge_sparse(cx, ty, elements.len() as u64, given, len);
        } else if keys.peek().is_some() {
            cx.charge_run(backing(elem), int(len));
        } else if given == len || given == 0 && cx.is_named(ty) {
            cx.charge_run(uncounted_backing(elem), int(len));
        } else {
            // C# makes the elements that are given, and the runtime library pads a copy of them.
            if given > 0 || cx.layout(elem).has_pointers {
                let is_local = !cx.layout(elem).has_pointers && jit::fits_stack(cx, elem, given);
                jit::unescaping(cx, is_local, |cx| cx.charge_run(uncounted_backing(elem), int(given)));
            }
            cx.charge_run(backing(elem), int(len));
        }
    });
}

/// Whether no bill sees the literals in hand.
pub fn is_free<'p>(cx: &impl Lowering<'p>) -> bool {
    !cx.is_metered()
}

/// Keys that are not all literals go through a `Dictionary`, which is then read out in order.
fn charge_sparse<'p>(cx: &mut impl Lowering<'p>, ty: TypeId, entries: u64, given: u64, len: u64) {
    let elem = cx.elem(ty);
    cx.charge_class("sparse-array", &[elem]);
    let room = cx.eval(Rvalue::Use(int(0)), TypeId::INT);
    let (place, again) = (cx.spill(room.clone()), cx.new_block());
    cx.enter(again);
    let grown = cx.intrinsic("GrownCapacity", [room.clone()]).remove(0);
    cx.store(place, grown);
    cx.charge_run(Object::MapTable { key: TypeId::INT32, value: elem }, room.clone());
    let is_full = cx.compare(BinaryOp::Lt, room, int(entries));
    cx.goto_if(is_full, again);
    cx.charge_run(backing(elem), int(given));
    if !matches!(cx.program().under(ty), Type::Slice(_)) {
        cx.charge_run(backing(elem), int(len));
    }
}

/// What is done for a field ahead of its `value`. Every constructor runs an array field's initialiser.
pub fn given_field<'p>(
    cx: &mut impl Lowering<'p>,
    literal: &Expr,
    field: &Place,
    written: &Field,
    value: &Expr,
) {
    if cx.is_metered() && matches!(cx.program().ty(written.ty), Type::Array { .. }) {
        let elem = cx.elem(field.ty);
        // The JIT sees that a full literal is not null, and drops the dead store unless it is exposed.
        if is_full_array(cx, value) && !arrays::needs_construction(cx, elem) && !is_exposed(cx, literal) {
            cx.bill(WASTED, |cx| cx.charge(Object::Elided(elem)));
        } else {
            arrays::construct(cx, field.clone(), written.ty);
        }
    }
}

/// A field that a literal omits. The constructor that takes fields leaves an embedded struct as C#'s default.
pub fn omitted_field<'p>(
    cx: &mut impl Lowering<'p>,
    owner: Place,
    written: &Field,
    index: usize,
    has_elements: bool,
) {
    let is_left = has_elements && written.embedded && !cx.is_pointer(written.ty);
    if arrays::is_constructed(cx, written) && !(is_left && cx.lacks(Rule::FixDefaultArrays)) {
        arrays::construct_field(cx, owner, written, index);
    }
}

fn is_full_array<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    let (ExprKind::Composite { elements, .. }, Class::Backed { len, .. }) =
        (&expr.kind, cx.layout(cx.ty(expr)).class)
    else {
        return false;
    };
    len > 0 && elements.len() as u64 == len && elements.iter().all(|element| element.key.is_none())
}

/// Whether a literal goes straight into a variable without a box whose address is taken.
fn is_exposed<'p>(cx: &impl Lowering<'p>, literal: &Expr) -> bool {
    cx.holder_of(literal.id).is_some_and(|var| cx.is_addressed(var) && !boxes::is_boxed(cx, var))
}
