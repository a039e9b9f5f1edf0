//! Boxes: the `ж<T>` that stands for a pointer to a variable, a field or an element.
//!
//! A box is never built, so what it would hold is a tag on the address that it names. That cannot tell two
//! element boxes for one element apart, so making one forgets what the last one held.

use zhbox_frontend::{ObjectId, Symbol, Type, TypeId};

use super::context::{Emit, backing};
use super::limits::can_take_apart;
use super::stack::slots;
use super::{Lowering, arrays, declare, doubts, nil};
use crate::Rule;
use crate::build::{Storage, int, type_word, zero};
use crate::layout::Class;
use crate::mir::{Amount, BinaryOp, Object, Operand, Operation, Place, Rvalue, Step};
use crate::plan::LoopVariable;

declare! {
    VARIABLE "box-variable": "var x T; keep(&x)" => "ref var x = ref heap(new T(), out var Ꮡx); keep(Ꮡx);";
    NEW "box-new": "&T{…}, new(T)" => "Ꮡ(new T(…)), @new<T>()";
    COPY "box-copy": "&x, where x has no box" => "Ꮡ(x)";
    FIELD "box-field": "&p.f" => "p.of(T.Ꮡf)";
    ELEMENT "box-element": "&s[i]" => "Ꮡ(s, i)";
    ARRAY_ELEMENT "box-array-element": "&a[i]" => "Ꮡa.at<T>(i)";
    CONVERSION "convert-pointer": "(*U)(p)" => "p.Reinterpret<T, U>()";
    NAMED "name-pointer": "type P *T; P(p)" => "new P(p)";
    HOLDER "hold-inline-array": "var a [4]T; keep(a[:])" => "new T4[1], under inline-arrays";
}

/// How many structs deep a new element box forgets field boxes. Each embedded one doubles the code for that.
const FORGOTTEN_DEPTH: u32 = 4;

/// What is remembered of an address.
#[derive(Clone, Copy)]
pub(super) enum Tag {
    Pinned,
    /// The table of pins has an entry for it.
    Registered,
    /// A slice that starts here has been spread into a call.
    Spread,
    /// It has a box as a field of this type.
    Field(TypeId),
    /// It has a box as an element of this type.
    Element(TypeId),
    /// On the address zero: some box of this type has had a field box.
    Viewed(TypeId),
    /// `unsafe` has taken it from something that holds references.
    Managed,
    /// `unsafe` has taken it from a pointer to this type.
    Erased(TypeId),
    /// On an interface's data word: it has entered `any` inside the adapter for this interface.
    Adapted(TypeId),
}

impl Tag {
    fn operand<'p>(self, cx: &mut impl Lowering<'p>) -> Operand {
        const VARIANT_BITS: u64 = 4;
        let (variant, subject) = match self {
            Tag::Spread => (8, int(0)),
            Tag::Pinned => (0, int(0)),
            Tag::Registered => (1, int(0)),
            Tag::Field(ty) => (2, type_word(ty)),
            Tag::Element(ty) => (3, type_word(ty)),
            Tag::Viewed(ty) => (4, type_word(ty)),
            Tag::Managed => (5, int(0)),
            Tag::Erased(ty) => (6, type_word(ty)),
            Tag::Adapted(ty) => (7, type_word(ty)),
        };
        let shifted = cx.binary(BinaryOp::Shl, subject, int(VARIANT_BITS));
        cx.binary(BinaryOp::Or, shifted, int(variant))
    }

    /// Tags an address, and gives whether the tag is new.
    pub fn put<'p>(self, cx: &mut impl Lowering<'p>, address: &Operand) -> Operand {
        let tag = self.operand(cx);
        let is_new = cx.intrinsic("Tag", [address.clone(), tag.clone()]).remove(0);
        slots::is_untagged(cx, is_new, address, tag)
    }

    /// Removes the tag, and gives whether it was there.
    fn take<'p>(self, cx: &mut impl Lowering<'p>, address: &Operand) -> Operand {
        let tag = self.operand(cx);
        cx.intrinsic("Untag", [address.clone(), tag]).remove(0)
    }

    /// Whether an address has the tag.
    pub fn is_on<'p>(self, cx: &mut impl Lowering<'p>, address: &Operand) -> Operand {
        let tag = self.operand(cx);
        cx.intrinsic("HasTag", [address.clone(), tag]).remove(0)
    }
}

/// Whether a variable's address can be handed out.
pub fn is_boxed<'p>(cx: &impl Lowering<'p>, var: ObjectId) -> bool {
    cx.plan().map_or(cx.is_addressed(var), |plan| plan.is_boxed(var))
}

/// Whether something can point into a variable that has no box, which must then outlive the frame.
pub fn may_dangle<'p>(cx: &impl Lowering<'p>, var: ObjectId) -> bool {
    cx.is_addressed(var) && (cx.has(Rule::InlineArrays) || cx.has(Rule::FixCopyBox))
}

/// Whether go2cs boxes a loop's variable at the top of the body, and not where it is declared.
pub(super) fn is_boxed_each_iteration<'p>(cx: &impl Lowering<'p>, var: ObjectId) -> bool {
    cx.plan().is_some_and(|plan| plan.loop_variable(var) == LoopVariable::PerIteration)
}

/// A variable's declaration makes its box, whether or not the address is ever taken.
pub fn declare_variable<'p>(cx: &mut impl Lowering<'p>, var: ObjectId) {
    if !is_boxed_each_iteration(cx, var) {
        box_variable(cx, var);
    }
}

/// The top of a loop's body makes the boxes of the loop's own variables.
pub fn begin_iteration<'p>(cx: &mut impl Lowering<'p>, vars: &[ObjectId]) {
    for &var in vars {
        if is_boxed_each_iteration(cx, var) {
            box_variable(cx, var);
        }
    }
}

fn box_variable<'p>(cx: &mut impl Lowering<'p>, var: ObjectId) {
    let (ty, declared) = (cx.var_type(var), cx.program().object(var).span);
    if matches!(cx.storage(var), Some(Storage::Box(_))) {
        slots::variable(cx, var, false, |cx| {
            cx.at(declared, |cx| cx.bill(VARIABLE, |cx| charge_standard(cx, ty, Some(var))));
        });
    } else if cx.plan().is_some_and(|plan| plan.has_holder(var)) {
        let one = Amount::Elements(int(1));
        cx.at(declared, |cx| cx.bill(HOLDER, |cx| cx.charge_for(Some(var), backing(ty), one)));
    }
}

/// A new variable of zero bytes: its address, and its contents.
pub fn new<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) -> (Operand, Place) {
    empty(cx, NEW, ty)
}

/// A box over a copy, which is all that go2cs can make of storage that has none.
pub(super) fn of_copy<'p>(cx: &mut impl Lowering<'p>, value: Operand) -> Operand {
    let (address, contents) = empty(cx, COPY, cx.type_of(&value));
    cx.store(contents, value);
    address
}

fn empty<'p>(cx: &mut impl Lowering<'p>, operation: &'static Operation, ty: TypeId) -> (Operand, Place) {
    let address = cx.new_cell(ty);
    cx.bill(operation, |cx| charge_standard(cx, ty, None));
    (address.clone(), cx.deref(address, ty))
}

/// A standard box has a slot for field boxes once its type has had one.
pub(super) fn charge_standard<'p>(cx: &mut impl Lowering<'p>, ty: TypeId, subject: Option<ObjectId>) {
    if !interns(cx, Rule::InternFields, ty) {
        return cx.charge_for(subject, Object::Box(ty), Amount::One);
    }
    let is_viewed = is_viewed(cx, ty);
    cx.either(
        is_viewed,
        |cx| cx.charge_for(subject, Object::class("slotted-box", &[ty]), Amount::One),
        |cx| cx.charge_for(subject, Object::Box(ty), Amount::One),
    );
}

/// The address of the field at the end of a path of values, inside the `ty` that `owner` points at.
pub fn field<'p>(cx: &mut impl Lowering<'p>, owner: Operand, ty: TypeId, path: &[usize]) -> Operand {
    let start = cx.deref(owner.clone(), ty);
    let field = cx.follow(start, path.iter().copied());
    if !cx.is_converted() {
        return cx.address(field);
    }
    nil::check_owner(cx, &owner);
    let (mut name, mut offset) = (Symbol::BLANK, 0);
    for step in &field.steps {
        if let Step::Field { name: next, offset: within } = *step {
            (name, offset) = (next, offset + within);
        }
    }
    let pointer_ty = cx.program().pointer_to(field.ty);
    let pointer = cx.eval(Rvalue::FieldBox { base: owner.clone(), name, offset }, pointer_ty);
    charge_field(cx, &owner, &pointer, ty);
    pointer
}

/// Charges for the box `field`, made from the box `owner` of a `ty`, unless that has kept one.
pub(super) fn charge_field<'p>(cx: &mut impl Lowering<'p>, owner: &Operand, field: &Operand, ty: TypeId) {
    let object = Object::FieldBox(cx.elem(cx.type_of(field)));
    cx.bill(FIELD, |cx| {
        if !interns(cx, Rule::InternFields, ty) {
            return cx.charge(object);
        }
        if owner.local().is_some_and(|owner| cx.emitted().fresh_boxes.contains(&owner)) {
            note_fresh(cx, field);
            return charge_view(cx, object, ty);
        }
        let is_new = Tag::Field(ty).put(cx, field);
        cx.when(is_new, |cx| charge_view(cx, object, ty));
    });
}

/// Charges for a field box that its owner, a `ty`, then keeps.
fn charge_view<'p>(cx: &mut impl Lowering<'p>, object: Object, ty: TypeId) {
    cx.charge(object);
    cx.charge_class("view-entry", &[]);
    Tag::Viewed(ty).put(cx, &zero(TypeId::UNSAFE_POINTER));
}

/// Charges for an element box that holds its container's header, boxed as an interface.
pub(super) fn charge_element<'p>(cx: &mut impl Lowering<'p>, elem: TypeId, container: TypeId) {
    cx.charge(Object::ElementBox(elem));
    if cx.is_named(container) || !cx.has(Rule::TypedElemRefs) {
        cx.charge(Object::Boxed { ty: Some(container), counted: true });
    }
}

/// How the box of an array's element is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// From the header, as for a receiver's array, which has no box.
    Header,
    /// By `at`, on the array's box.
    Box,
}

/// Charges for the box of an element of an `array`, unless that has kept one.
pub(super) fn charge_array_element<'p, L: Lowering<'p>>(
    cx: &mut L,
    element: &Operand,
    array: TypeId,
    reach: Reach,
) {
    let elem = cx.elem(array);
    let is_published = reach == Reach::Box && cx.is_metered() && cx.has(Rule::PublishedBackings);
    let charge = |cx: &mut L| match reach {
        // An inline array has no header to box.
        _ if cx.has(Rule::InlineArrays) => cx.charge(Object::ElementBox(elem)),
        Reach::Header => charge_element(cx, elem, array),
        Reach::Box => {
            cx.charge(Object::ElementBox(elem));
            // `at` boxes the header to check it, and again to keep it.
            if !is_published {
                super::jit::unescaping(cx, !cx.is_named(array), |cx| cx.charge_boxing(array));
            }
            cx.charge_boxing(array);
        }
    };
    cx.bill(ARRAY_ELEMENT, |cx| {
        if is_published || !interns(cx, Rule::InternElements, elem) {
            note_new_element(cx, element);
            return charge(cx);
        }
        let (is_viewed, is_new) = (is_viewed(cx, elem), Tag::Element(elem).put(cx, element));
        let is_uncached = cx.not(is_viewed);
        let is_made = cx.binary(BinaryOp::Or, is_uncached, is_new);
        cx.when(is_made, |cx| {
            charge(cx);
            forget_element_views(cx, element);
        });
    });
}

/// A pointer of one pointee as a `ty`, which has another. That of an array is a box over a copy of its header.
pub fn convert<'p>(cx: &mut impl Lowering<'p>, pointer: Operand, from: TypeId, ty: TypeId) -> Operand {
    let to = cx.elem(ty);
    if doubts::is_unchecked(cx) && matches!(cx.program().ty(from), Type::Struct(_)) {
        doubts::result(cx, "go2cs converts a pointer to an unnamed struct by copying the struct");
    }
    if cx.is_converted() && matches!(cx.layout(from).class, Class::Backed { .. }) {
        let array = cx.deref(pointer.clone(), from);
        let seen = arrays::seen_as(cx, array, to);
        if cx.lacks(Rule::FixConversionWrite) {
            let header = cx.load(seen);
            let header = cx.retype(header, to);
            return of_copy(cx, header);
        }
    }
    cx.bill(CONVERSION, |cx| {
        let is_set = nil::compare(cx, BinaryOp::Ne, pointer.clone());
        cx.when(is_set, |cx| cx.charge(Object::FieldBox(to)));
    });
    cx.retype(pointer, ty)
}

/// A named pointer type is a class around the box.
pub fn name<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) {
    if cx.is_named(ty) && matches!(cx.program().under(ty), Type::Pointer(_)) {
        cx.bill(NAMED, |cx| cx.charge_class("named-pointer", &[]));
    }
}

/// Notes that a box has just been made, and that no cache holds it.
pub(super) fn note_fresh<'p>(cx: &mut impl Lowering<'p>, pointer: &Operand) {
    cx.emitted_mut().fresh_boxes.extend(pointer.local());
}

/// The same for the box of an element.
pub(super) fn note_new_element<'p>(cx: &mut impl Lowering<'p>, pointer: &Operand) {
    note_fresh(cx, pointer);
    forget_element_views(cx, pointer);
}

/// A new box of an element has none of the field boxes that an earlier one kept.
fn forget_element_views<'p>(cx: &mut impl Lowering<'p>, pointer: &Operand) {
    let ty = cx.elem(cx.type_of(pointer));
    if cx.is_metered() && interns(cx, Rule::InternFields, ty) && can_take_apart(cx, ty) {
        let (is_viewed, address) = (is_viewed(cx, ty), cx.retype(pointer.clone(), TypeId::UNSAFE_POINTER));
        cx.when(is_viewed, |cx| forget_views(cx, &address, [ty, ty], FORGOTTEN_DEPTH));
    }
}

/// Forgets the field boxes that the box of an `owner` has for the `part` at `address`: itself, or a struct that it
/// embeds. Those of a field's own fields go with that field's.
fn forget_views<'p>(cx: &mut impl Lowering<'p>, address: &Operand, [owner, part]: [TypeId; 2], depth: u32) {
    for (index, declared) in cx.program().fields(part).iter().enumerate() {
        let whole = cx.deref(address.clone(), part);
        let Some(&Step::Field { offset, .. }) = cx.field(whole, index).steps.last() else { continue };
        let field = cx.binary(BinaryOp::Add, address.clone(), int(offset));
        let was_kept = Tag::Field(owner).take(cx, &field);
        if depth > 1 && cx.layout(declared.ty).class == Class::Struct {
            cx.when(was_kept, |cx| forget_views(cx, &field, [declared.ty; 2], depth - 1));
            if declared.embedded {
                forget_views(cx, &field, [owner, declared.ty], depth - 1);
            }
        }
    }
}

fn interns<'p>(cx: &impl Lowering<'p>, rule: Rule, ty: TypeId) -> bool {
    cx.layout(ty).class == Class::Struct && cx.has(rule)
}

fn is_viewed<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) -> Operand {
    Tag::Viewed(ty).is_on(cx, &zero(TypeId::UNSAFE_POINTER))
}
