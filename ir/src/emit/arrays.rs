//! Arrays as go2cs has them: a header over a backing, which must be constructed and cloned.
//!
//! All of this does nothing when the rules store arrays inline. A `written` type is the one in the source:
//! go2cs cannot see the arrays behind a type parameter.

use zhbox_frontend::ast::{self, Expr, ExprKind};
use zhbox_frontend::types::Field;
use zhbox_frontend::{Builtin, Mode, ObjectId, Type, TypeId};

use super::context::{Emit, backing};
use super::limits::can_take_apart;
use super::{Lowering, addresses, boxes, declare, equality, jit};
use crate::Rule;
use crate::build::{int, zero};
use crate::layout::Class;
use crate::mir::{BinaryOp, Operand, Place, Rvalue};

declare! {
    CONSTRUCT "construct-array": "var a [4]T" => "array<T> a = new(4);";
    LAZY "back-named-array": "type A [4]T; var a A; a[0]" => "(m_value ??= new array<T>(4))[0]";
    CLONE "clone-array": "b := a" => "var b = a.Clone();";
    HOLDER "hold-named-array": "type A [4]T; b := a" => "new StrongBox<array<T>>(…), under named-array-holders";
    LENGTH "measure-named-array": "len(a), of a named array" => "len((IArray)a)";
    FROM_SLICE "slice-to-array": "[4]T(s)" => "new array<T>(s, 4)";
    EMBEDDED "construct-embedded-pointer": "var s struct{ *T }" => "new S(nil), which sets its field to new ж<T>(nil)";
}

fn are_inline<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.has(Rule::InlineArrays)
}

/// Whether a value of this type holds the header of an array.
pub fn has_backings<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    !are_inline(cx) && cx.program().nesting(ty).has_arrays && can_take_apart(cx, ty)
}

/// Whether a plain copy of a value shares its arrays, if it has any. go2cs's snapshots and copy boxes rely
/// on that, so where arrays are inline the storage itself must be shared.
pub(super) fn copies_shallowly<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    !are_inline(cx) || !cx.program().nesting(ty).has_arrays
}

/// Whether an array without a backing gets one when it is used. Otherwise its length is 0.
fn has_lazy_backing<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    cx.is_named(ty) || !cx.lacks(Rule::FixDefaultArrays)
}

/// An array that is about to be indexed.
pub fn indexed<'p>(cx: &mut impl Lowering<'p>, array: Place) -> Place {
    if has_lazy_backing(cx, array.ty) { header(cx, array) } else { array }
}

/// A copy of an array's header, after any lazy backing has been made in the array itself.
pub(super) fn header<'p>(cx: &mut impl Lowering<'p>, array: Place) -> Place {
    let header = cx.load(array.clone());
    let copy = cx.spill(header.clone());
    if let Class::Backed { elem, len } = cx.layout(array.ty).class
        && has_lazy_backing(cx, array.ty)
    {
        let is_missing = cx.compare_zero(BinaryOp::Eq, &header);
        cx.when(is_missing, |cx| {
            let data = cx.perform(LAZY, |cx| new_backing(cx, &array, elem, len));
            hold(cx, array.ty);
            cx.store(copy.clone(), data.clone());
            cx.store(array, data);
        });
    }
    copy
}

/// Charges for the holder of a header that an array of type `ty` is given, if that is a named one.
pub(super) fn hold<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) {
    let is_named_array = cx.is_named(ty) && matches!(cx.layout(ty).class, Class::Backed { .. });
    if cx.is_metered() && is_named_array && cx.has(Rule::NamedArrayHolders) {
        cx.bill(HOLDER, |cx| cx.charge_class("array-holder", &[]));
    }
}

fn new_backing<'p>(cx: &mut impl Lowering<'p>, array: &Place, elem: TypeId, len: u64) -> Operand {
    if len > 0 || !cx.has(Rule::SharedEmptyArrays) {
        jit::unescaping(cx, jit::is_local_array(cx, array), |cx| cx.charge_run(backing(elem), int(len)));
    }
    cx.new_run(elem, int(len))
}

/// The length that C# finds in an array's header.
fn header_length<'p>(cx: &mut impl Lowering<'p>, header: Place, len: u64) -> Operand {
    if has_lazy_backing(cx, header.ty) {
        return int(len);
    }
    let result = cx.eval(Rvalue::Use(int(len)), TypeId::INT);
    let data = cx.eval(Rvalue::Load(header), TypeId::UNSAFE_POINTER);
    let (is_default, place) = (cx.compare_zero(BinaryOp::Eq, &data), cx.spill(result.clone()));
    cx.when(is_default, |cx| cx.store(place, int(0)));
    result
}

/// The address and the length of the elements of `operand`, an array or a pointer to one, which is sliced.
pub fn elements<'p>(cx: &mut impl Lowering<'p>, operand: &'p Expr) -> (Operand, Operand) {
    let mut array = cx.indexable(operand);
    // go2cs reads the array of a pointer variable into a copy, which then gets any lazy backing.
    if array.ty != cx.ty(operand)
        && !addresses::is_aliased_pointer(cx, operand)
        && cx.lacks(Rule::FixLazyBacking)
        && has_backings(cx, array.ty)
    {
        array = cx.spilled_copy(array);
    }
    match cx.layout(array.ty).class {
        Class::Array { len, .. } => (cx.eval(Rvalue::Address(array), TypeId::UNSAFE_POINTER), int(len)),
        Class::Backed { len, .. } => {
            let header = header(cx, array);
            (cx.read(header.clone()), header_length(cx, header, len))
        }
        _ => unreachable!("the checker wants an array here"),
    }
}

/// The value of a constant that is `len` of an array which may be C#'s default header: an element of something.
pub fn unfolded_length<'p>(cx: &mut impl Lowering<'p>, constant: &'p Expr) -> Option<Operand> {
    let ExprKind::Call { func, args, .. } = &constant.kind else { return None };
    let is_length = matches!(cx.info().mode(func.id), Mode::Builtin(Builtin::Len | Builtin::Cap));
    let array = args.first().filter(|array| is_length && matches!(array.kind, ExprKind::Index { .. }))?;
    let Class::Backed { len, .. } = cx.layout(cx.ty(array)).class else { return None };
    if has_lazy_backing(cx, cx.ty(array)) {
        return None;
    }
    let header = cx.place(array);
    Some(header_length(cx, header, len))
}

/// What C# evaluates of a constant. It asks an array for its `len`, which boxes a named one and may make its backing.
pub fn parts_of_constant<'p>(cx: &mut impl Lowering<'p>, constant: &'p Expr) {
    match &constant.kind {
        _ if !cx.is_metered() || are_inline(cx) => {}
        ExprKind::Paren(operand) | ExprKind::Unary { operand, .. } => parts_of_constant(cx, operand),
        ExprKind::Binary { op, left, right } => {
            if matches!(op, ast::BinaryOp::Eq | ast::BinaryOp::Ne) {
                equality::constants(cx, [left, right]);
            }
            for operand in [left, right] {
                cx.at(operand.span, |cx| parts_of_constant(cx, operand));
            }
        }
        ExprKind::Call { func, args, .. } => match (cx.info().mode(func.id), &args[..]) {
            (Mode::Type, [operand]) => parts_of_constant(cx, operand),
            (Mode::Builtin(Builtin::Len | Builtin::Cap), [array])
                if cx.info().constant(array.id).is_none() =>
            {
                let ty = cx.program().behind_pointer(cx.ty(array));
                if cx.is_named(ty) {
                    let mut place = cx.indexable(array);
                    if ty == cx.ty(array) || !addresses::is_aliased_pointer(cx, array) {
                        cx.bill(LENGTH, |cx| cx.charge_boxing(ty));
                        place = cx.spilled_copy(place);
                    }
                    header(cx, place);
                } else if matches!(array.kind, ExprKind::Composite { .. }) {
                    cx.operand(array);
                }
            }
            _ => {}
        },
        _ => {}
    }
}

/// Whether the zero value of a type is more than C#'s `default`.
pub(super) fn needs_construction<'p>(cx: &impl Lowering<'p>, written: TypeId) -> bool {
    !cx.is_go()
        && can_take_apart(cx, written)
        && match (cx.program().ty(written), cx.program().under(written)) {
            (Type::Array { .. }, _) => !are_inline(cx),
            (_, Type::Struct(fields)) => {
                fields.iter().any(|field| !field.name.is_blank() && is_constructed(cx, field))
                    && !(wraps_a_struct(cx, written) && cx.lacks(Rule::FixDefaultArrays))
            }
            _ => false,
        }
}

/// Whether a type is declared as another named struct, which go2cs wraps and does not look into.
pub(super) fn wraps_a_struct<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    let program = cx.program();
    let Type::Named(named) = program.ty(ty) else { return false };
    program.type_spec(named.object).is_some_and(|spec| program.named_type(&spec.ty).is_some())
}

pub(super) fn is_constructed<'p>(cx: &impl Lowering<'p>, field: &Field) -> bool {
    let points_at_named = cx.program().pointee(field.ty).is_some_and(|pointee| cx.is_named(pointee));
    field.embedded && cx.is_metered() && points_at_named || needs_construction(cx, field.ty)
}

/// Turns zero bytes into a variable's zero value. A box is always given `new T()`, which sets blank fields too.
pub fn construct_variable<'p>(cx: &mut impl Lowering<'p>, place: Place, var: ObjectId) {
    let written = cx.program().object_type(var);
    let is_new = cx.is_metered() && boxes::is_boxed(cx, var) && !wraps_a_struct(cx, written);
    if is_new || needs_construction(cx, written) {
        construct(cx, place, written);
    }
}

/// What a variable's box is filled with ahead of the value that it is declared with.
pub fn construct_ahead<'p>(cx: &mut impl Lowering<'p>, place: Place, var: ObjectId) {
    let is_boxed_struct =
        cx.is_metered() && boxes::is_boxed(cx, var) && cx.layout(place.ty).class == Class::Struct;
    if is_boxed_struct && needs_construction(cx, place.ty) && cx.has(Rule::ZeroedBoxes) {
        construct(cx, place.clone(), place.ty);
    }
}

/// Turns zero bytes into the value of `new(T)`. The runtime library runs the constructor of whatever struct `T` stands for.
pub fn construct_new<'p>(cx: &mut impl Lowering<'p>, place: Place, ty: &Expr) {
    let written = if cx.layout(place.ty).class == Class::Struct { place.ty } else { cx.written(ty) };
    construct(cx, place, written);
}

/// Does to zero bytes what the C# constructor of their type does.
pub fn construct<'p>(cx: &mut impl Lowering<'p>, place: Place, written: TypeId) {
    match (cx.program().ty(written), cx.layout(place.ty).class) {
        _ if cx.is_go() || !can_take_apart(cx, written) => {}
        (&Type::Array { elem: written, .. }, Class::Backed { elem, len }) => {
            let data = cx.perform(CONSTRUCT, |cx| new_backing(cx, &place, elem, len));
            cx.store(place, data.clone());
            let first = cx.spill(data);
            construct_run(cx, first, int(len), written, elem);
        }
        (_, Class::Struct) => {
            for (index, field) in cx.program().fields(written).iter().enumerate() {
                construct_field(cx, place.clone(), field, index);
            }
        }
        _ => {}
    }
}

pub(super) fn construct_field<'p>(cx: &mut impl Lowering<'p>, owner: Place, written: &Field, index: usize) {
    if is_constructed(cx, written) {
        let field = cx.field(owner, index);
        match cx.program().pointee(field.ty) {
            Some(pointee) => cx.bill(EMBEDDED, |cx| cx.charge_class("nil-box", &[pointee])),
            None => construct(cx, field, written.ty),
        }
    }
}

pub(super) fn construct_run<'p>(
    cx: &mut impl Lowering<'p>,
    first: Place,
    count: Operand,
    written: TypeId,
    elem: TypeId,
) {
    if needs_construction(cx, written) {
        cx.repeat(count, |cx, index| {
            let element = cx.unchecked(first, index, elem);
            construct(cx, element, written);
        });
    }
}

/// Whether a copy of a value must be given arrays of its own.
pub(super) fn needs_clone<'p>(cx: &impl Lowering<'p>, written: TypeId) -> bool {
    has_backings(cx, cx.concrete(written))
        && match cx.program().under(written) {
            Type::Array { .. } => true,
            Type::Struct(fields) => fields.iter().any(|field| is_cloned(cx, field)),
            Type::Param(_) => !cx.lacks(Rule::FixGenericCopy) && needs_clone(cx, cx.concrete(written)),
            _ => false,
        }
}

fn is_cloned<'p>(cx: &impl Lowering<'p>, field: &Field) -> bool {
    !field.name.is_blank()
        && needs_clone(cx, field.ty)
        && !(field.embedded && cx.lacks(Rule::FixEmbeddedArrays))
}

/// go2cs takes anything but a read of storage to be a copy already.
pub(super) fn is_cloned_when_read<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    use ExprKind::{Composite, Ident, Index, Selector, Star};
    let kind = &expr.unparen().kind;
    let is_shared = match cx.is_converted() {
        true => matches!(kind, Ident(_) | Selector { .. } | Index { .. } | Star(_)),
        false => !matches!(kind, Composite { .. }),
    };
    is_shared && needs_clone(cx, cx.written(expr))
}

/// A clone of an expression's value, if a copy calls for one.
pub fn clone_of<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Option<Operand> {
    is_cloned_when_read(cx, expr).then(|| {
        cx.at(expr.span, |cx| {
            let source = cx.place(expr);
            clone(cx, source)
        })
    })
}

/// The same where C# makes none, and zhbox needs one so that later writes do not reach the value.
pub(super) fn unbilled_clone<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Operand {
    cx.at(expr.span, |cx| {
        let source = cx.place(expr);
        cx.metering(false, |cx| clone(cx, source))
    })
}

/// An expression as a `ty`. Where `fix` is missing, go2cs forgets to clone it.
pub(super) fn cloned_under<'p>(cx: &mut impl Lowering<'p>, fix: Rule, expr: &'p Expr, ty: TypeId) -> Operand {
    if needs_clone(cx, cx.written(expr)) && !cx.lacks(fix) {
        cx.owned(expr, ty)
    } else {
        cx.converted(expr, ty)
    }
}

/// An argument, or the operand of a conversion, that enters an interface.
pub fn into_interface<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr, interface: TypeId) -> Operand {
    cloned_under(cx, Rule::FixInterfaceArrays, expr, interface)
}

/// A copy of what a place holds, cloned if its written type calls for that.
pub fn copy_of<'p>(cx: &mut impl Lowering<'p>, place: Place, written: TypeId) -> Operand {
    if needs_clone(cx, written) { clone(cx, place) } else { cx.load(place) }
}

/// A deep copy. It makes the lazy backings of its source.
pub(super) fn clone<'p>(cx: &mut impl Lowering<'p>, source: Place) -> Operand {
    if matches!(cx.layout(source.ty).class, Class::Backed { .. }) {
        return duplicate(cx, source, false);
    }
    let value = cx.load(source.clone());
    let copy = cx.spill(value.clone());
    for (index, field) in cx.program().fields(source.ty).iter().enumerate() {
        if is_cloned(cx, field) {
            let part = clone(cx, cx.field(source.clone(), index));
            cx.store(cx.field(copy.clone(), index), part);
        }
    }
    value
}

/// A deep copy of an array, whose own backing may come from a pool.
pub(super) fn duplicate<'p>(cx: &mut impl Lowering<'p>, array: Place, is_pooled: bool) -> Operand {
    let Class::Backed { elem, len } = cx.layout(array.ty).class else { return cx.load(array) };
    let copy = header(cx, array);
    let header = cx.read(copy.clone());
    if len > 0 {
        cx.unless_zero(&header, |cx| {
            if !is_pooled {
                cx.bill(CLONE, |cx| cx.charge_run(backing(elem), int(len)));
                hold(cx, copy.ty);
            }
            let data = cx.duplicate_run(header.clone(), int(len), elem);
            cx.store(copy.clone(), data);
            clone_run(cx, copy, int(len), elem);
        });
    }
    header
}

/// Replaces each element with its clone, which C# hands back in a box.
pub(super) fn clone_run<'p>(cx: &mut impl Lowering<'p>, first: Place, count: Operand, elem: TypeId) {
    if needs_clone(cx, elem) {
        cx.repeat(count, |cx, index| {
            let element = cx.unchecked(first, index, elem);
            let copy = clone(cx, element.clone());
            cx.bill(CLONE, |cx| cx.charge_boxing(elem));
            cx.store(element, copy);
        });
    }
}

/// `T(x)`, where both hold arrays. go2cs shares them, and a named array hands out the backing that a copy makes.
pub fn convert<'p>(cx: &mut impl Lowering<'p>, arg: &'p Expr, to: TypeId) -> Operand {
    if cx.ty(arg) != to {
        hold(cx, to);
    }
    if cx.is_converted() && is_cloned_when_read(cx, arg) && cx.has(Rule::FixArrayConversion) {
        return cx.owned(arg, to);
    }
    let mut value = cx.operand(arg);
    if cx.is_converted() && matches!(cx.layout(to).class, Class::Backed { .. }) && !cx.is_named(to) {
        let copy = cx.snapshot(value);
        let copy = cx.spill(copy);
        let header = header(cx, copy);
        value = cx.read(header);
    }
    cx.retype(value, to)
}

/// An array seen as another array type. go2cs can only copy its header, so assigning to all of the result
/// does not reach the array.
pub(super) fn seen_as<'p>(cx: &mut impl Lowering<'p>, array: Place, ty: TypeId) -> Place {
    let header = header(cx, array.clone());
    let is_copied = !are_inline(cx) && cx.lacks(Rule::FixConversionWrite);
    Place { ty, ..if is_copied { header } else { array } }
}

/// The elements at an address as a `ty`: a copy of them as an array, or a pointer to such an array.
pub fn from_elements<'p>(cx: &mut impl Lowering<'p>, data: Operand, ty: TypeId) -> Operand {
    let array = cx.program().behind_pointer(ty);
    match cx.layout(array).class {
        Class::Backed { .. } if array != ty => header_box(cx, data, ty),
        Class::Backed { elem, len } => {
            cx.bill(FROM_SLICE, |cx| cx.charge_run(backing(elem), int(len)));
            hold(cx, ty);
            let copy = cx.duplicate_run(data, int(len), elem);
            cx.retype(copy, ty)
        }
        _ if array != ty => cx.retype(data, ty),
        Class::Array { len: 0, .. } => zero(ty),
        _ => {
            let source = cx.deref(data, ty);
            cx.load(source)
        }
    }
}

/// A pointer of type `ty` to an array over memory that exists, or nil for the address zero.
pub(super) fn header_box<'p>(cx: &mut impl Lowering<'p>, data: Operand, ty: TypeId) -> Operand {
    let result = cx.eval(Rvalue::Use(data.clone()), ty);
    let place = cx.spill(result.clone());
    cx.unless_zero(&data.clone(), |cx| {
        let header = cx.retype(data, cx.elem(ty));
        let pointer = boxes::of_copy(cx, header);
        cx.store(place, pointer);
    });
    result
}
