//! `==` and `!=`, with the boxing that C# does to compare.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Type, TypeId};

use super::context::Emit;
use super::limits::can_take_apart;
use super::{Lowering, arrays, declare, nil};
use crate::Rule;
use crate::build::{Word, address_operand, boolean, int, type_word};
use crate::layout::Class;
use crate::mir::{BinaryOp, Block, Dynamic, Operand, Place, Rvalue};
use crate::symbols::Hidden;

declare! {
    INTERFACES "compare-interfaces": "err == io.EOF" => "AreEqual(err, io.EOF), which calls the operator by reflection";
    WRAPPERS "compare-named": "a == b, of a named string, bool, map or channel" => "Equals((object)a.m_value, (object)b.m_value)";
    ARRAYS "compare-arrays": "a == b, of arrays" => "a.Equals(b), which boxes each element";
    ELEMENTS "compare-elements": "&s[i] == &t[j], of named slices" => "Ꮡ(s, i) == Ꮡ(t, j), which slices both";
    GENERIC "compare-generic": "a == b, of a type parameter" => "AreEqual<T>(a, b)";
}

/// What the generated wrapper of a named type does to compare what it wraps, unless that is a number.
#[derive(Clone, Copy)]
enum Wrapper {
    /// It boxes both sides.
    Boxes,
    /// It boxes them again, for reflection to call their operator.
    Reflects,
}

/// Compares a value with `nil`.
pub fn with_nil<'p>(cx: &mut impl Lowering<'p>, op: BinaryOp, value: Operand) -> Operand {
    let ty = cx.type_of(&value);
    if matches!(cx.program().under(ty), Type::Map { .. } | Type::Chan { .. }) {
        charge_wrapper(cx, ty);
    }
    nil::compare(cx, op, value)
}

/// The value of a side. A constant of a named string or boolean type is compared as a variable is.
pub fn side<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Operand {
    let value = cx.operand(expr);
    if is_wrapped(cx, expr) { cx.eval(Rvalue::Use(value), cx.ty(expr)) } else { value }
}

/// A literal binds to the operator of the underlying type.
fn is_wrapped<'p>(cx: &impl Lowering<'p>, side: &Expr) -> bool {
    cx.is_metered()
        && wrapper(cx, cx.ty(side)).is_some()
        && !matches!(side.unparen().kind, ExprKind::Literal(_))
}

/// Whether a type is a named string or boolean, which takes its hash and its `Equals` from .NET's `ValueType`.
pub(super) fn is_plain_wrapper<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    cx.is_named(ty) && cx.program().basic(ty).is_some_and(|kind| kind.is_string() || kind.is_boolean())
}

/// Compares two values as `any`, which had these `types`. Against `any`, a pointer is compared as a C# reference.
pub fn mixed<'p>(
    cx: &mut impl Lowering<'p>,
    op: BinaryOp,
    types: [TypeId; 2],
    sides: [Operand; 2],
) -> Operand {
    let is_any = |ty| cx.program().is_interface(ty) && !cx.has_methods(ty);
    let is_by_reference = types.into_iter().any(is_any) && types.into_iter().any(|ty| cx.is_pointer(ty));
    let [left, right] = sides;
    if is_by_reference { cx.compare(op, left, right) } else { compare(cx, op, left, right) }
}

/// Go folds a comparison of two such constants, and C# does not.
pub(super) fn constants<'p>(cx: &mut impl Lowering<'p>, sides: [&Expr; 2]) {
    if sides.iter().all(|side| is_wrapped(cx, side)) {
        charge_wrapper(cx, cx.ty(sides[0]));
    }
}

/// Two boxes of elements are compared by their storage, which a named slice gives out as a boxed header. A pointer
/// does not remember where it came from, so this sees only `&s[i] == &t[j]`.
pub fn elements<'p>(cx: &mut impl Lowering<'p>, sides: [&Expr; 2]) {
    let container = |side| match &address_operand(side)?.kind {
        ExprKind::Index { base, .. } => Some(cx.ty(base)),
        _ => None,
    };
    let [Some(left), Some(right)] = sides.map(container) else { return };
    for ty in [left, right] {
        if cx.is_named(ty) && cx.layout(ty).class == Class::Slice {
            cx.bill(ELEMENTS, |cx| cx.charge_boxing(ty));
        }
    }
}

/// Generic code compares a struct or an array through a box, and a pointer as an interface.
pub fn operand<'p>(cx: &mut impl Lowering<'p>, expr: &Expr) {
    if cx.is_type_param(cx.written(expr)) {
        let ty = cx.ty(expr);
        cx.bill(GENERIC, |cx| match cx.layout(ty).class {
            Class::Struct | Class::Backed { .. } => cx.charge_boxing(ty),
            Class::Address if !cx.has(Rule::DirectEquality) => {
                cx.charge_dynamic(Dynamic::Equality, type_word(ty))
            }
            _ => {}
        });
    }
}

/// Compares two values of one type.
pub fn compare<'p>(cx: &mut impl Lowering<'p>, op: BinaryOp, left: Operand, right: Operand) -> Operand {
    let ty = cx.type_of(&left);
    if cx.program().is_interface(ty) {
        charge_interfaces(cx, &left, &right);
    } else if nil::has_two_spellings(cx, ty) {
        let either =
            cx.eval(Rvalue::Binary(BinaryOp::Or, left.clone(), right.clone()), TypeId::UNSAFE_POINTER);
        let (are_nil, are_same) = (nil::compare(cx, op, either), cx.compare(op, left, right));
        return cx.binary(if op == BinaryOp::Eq { BinaryOp::Or } else { BinaryOp::And }, are_nil, are_same);
    } else if cx.is_metered() && has_float_elements(cx, ty, false) && cx.lacks(Rule::FixNanElements) {
        let (result, differ) = (cx.temp(TypeId::BOOL), cx.new_block());
        let places = [left, right].map(|side| cx.spill(side));
        cx.store(result.clone(), boolean(op != BinaryOp::Eq));
        charge_parts(cx, places, differ);
        cx.store(result.clone(), boolean(op == BinaryOp::Eq));
        cx.enter(differ);
        return cx.read(result);
    } else if left.local().is_some() && right.local().is_some() {
        // Any other constant binds to the operator of the underlying type.
        charge_values(cx, [left.clone(), right.clone()]);
    }
    cx.compare(op, left, right)
}

/// Values of one dynamic type are compared by calling their operator through reflection.
fn charge_interfaces<'p>(cx: &mut impl Lowering<'p>, left: &Operand, right: &Operand) {
    cx.bill(INTERFACES, |cx| {
        if cx.has(Rule::DirectEquality) {
            return;
        }
        let [dynamic, other] = [left, right].map(|side| cx.word(side, Word::Type));
        let are_alike = cx.compare(BinaryOp::Eq, dynamic.clone(), other);
        cx.when(are_alike, |cx| {
            cx.charge_dynamic(Dynamic::Equality, dynamic);
            let other = cx.retype(right.clone(), TypeId::ANY);
            cx.call_hidden(left, Hidden::Equals, vec![other]);
        });
    });
}

/// The body of that operator, for the value `left`.
pub fn operator<'p>(cx: &mut impl Lowering<'p>, left: Place) {
    let (program, ty) = (cx.program(), left.ty);
    let value = cx.take_signature(program.func_of(&[TypeId::ANY], &[], false)).remove(0);
    if program.comparable(ty) && boxes_to_compare(cx, ty) {
        let sides = [cx.load(left), cx.eval(Rvalue::Unwrap { value, ty }, ty)];
        charge_values(cx, sides);
    }
}

/// Charges for what `==` on two values of one type allocates.
pub(super) fn charge_values<'p>(cx: &mut impl Lowering<'p>, sides: [Operand; 2]) {
    if cx.is_metered() && boxes_to_compare(cx, cx.type_of(&sides[0])) {
        let (differ, places) = (cx.new_block(), sides.map(|side| cx.spill(side)));
        charge_parts(cx, places, differ);
        cx.enter(differ);
    }
}

fn wrapper<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> Option<Wrapper> {
    match cx.program().under(ty) {
        _ if !cx.is_named(ty) => None,
        Type::Basic(kind) if kind.is_boolean() => Some(Wrapper::Boxes),
        Type::Basic(kind) if kind.is_string() => Some(Wrapper::Reflects),
        Type::Map { .. } | Type::Chan { .. } => Some(Wrapper::Reflects),
        Type::Struct(_) if arrays::wraps_a_struct(cx, ty) => Some(Wrapper::Reflects),
        _ => None,
    }
}

fn charge_wrapper<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) {
    let Some(wrapper) = wrapper(cx, ty) else { return };
    cx.bill(WRAPPERS, |cx| {
        box_both(cx, ty);
        if matches!(wrapper, Wrapper::Reflects) {
            box_both(cx, ty);
            cx.charge_references(1);
        }
    });
}

fn box_both<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) {
    cx.charge_boxing(ty);
    cx.charge_boxing(ty);
}

fn boxes_to_compare<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    match cx.layout(ty).class {
        _ if !can_take_apart(cx, ty) => false,
        _ if wrapper(cx, ty).is_some() => true,
        Class::Backed { .. } | Class::Interface => true,
        Class::Struct => cx.program().fields(ty).iter().any(|field| boxes_to_compare(cx, field.ty)),
        _ => false,
    }
}

fn is_inexact<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    matches!(cx.layout(ty).class, Class::Float | Class::Complex)
}

/// Whether a value, which may be in an array already, has a floating-point number inside an array.
fn has_float_elements<'p>(cx: &impl Lowering<'p>, ty: TypeId, is_element: bool) -> bool {
    match cx.layout(ty).class {
        _ if !is_element && !cx.program().nesting(ty).has_arrays || !can_take_apart(cx, ty) => false,
        Class::Backed { elem, .. } => has_float_elements(cx, elem, true),
        Class::Struct => {
            cx.program().fields(ty).iter().any(|field| has_float_elements(cx, field.ty, is_element))
        }
        _ => is_inexact(cx, ty),
    }
}

/// Walks two values as C# compares them, charging as it goes, and jumps to `differ` where it would stop.
fn charge_parts<'p>(cx: &mut impl Lowering<'p>, sides: [Place; 2], differ: Block) {
    let ty = sides[0].ty;
    charge_wrapper(cx, ty);
    match cx.layout(ty).class {
        Class::Struct if boxes_to_compare(cx, ty) => {
            for (index, field) in cx.program().fields(ty).iter().enumerate() {
                if !field.name.is_blank() {
                    charge_parts(cx, sides.clone().map(|side| cx.field(side, index)), differ);
                }
            }
        }
        Class::Backed { elem, len } => cx.bill(ARRAYS, |cx| charge_elements(cx, sides, elem, len, differ)),
        class => {
            let [left, right] = sides.map(|side| cx.load(side));
            if class == Class::Interface {
                charge_interfaces(cx, &left, &right);
            }
            let are_unequal = cx.compare(BinaryOp::Ne, left, right);
            cx.goto_if(are_unequal, differ);
        }
    }
}

fn charge_elements<'p>(cx: &mut impl Lowering<'p>, sides: [Place; 2], elem: TypeId, len: u64, differ: Block) {
    if cx.is_named(sides[0].ty) {
        cx.charge_boxing(sides[0].ty);
    }
    let sides = sides.map(|side| arrays::header(cx, side));
    let [left, right] = sides.clone().map(|side| cx.eval(Rvalue::Load(side), TypeId::UNSAFE_POINTER));
    let are_distinct = cx.compare(BinaryOp::Ne, left.clone(), right.clone());
    cx.when(are_distinct, |cx| {
        for side in [&left, &right] {
            let is_default = cx.compare_zero(BinaryOp::Eq, side);
            cx.goto_if(is_default, differ);
        }
        cx.repeat(int(len), |cx, index| {
            if !cx.has(Rule::SpanEquality) {
                box_both(cx, elem);
                // A struct's own `Equals` takes an object too.
                if matches!(cx.layout(elem).class, Class::Struct | Class::Backed { .. }) {
                    cx.charge_boxing(elem);
                }
            }
            let elements = sides.map(|side| cx.unchecked(side, index.clone(), elem));
            let mut is_compared = boolean(true);
            // `Equals` takes two NaNs for the same.
            if is_inexact(cx, elem) && cx.lacks(Rule::FixNanElements) {
                let [left, right] = elements.clone().map(|side| {
                    let value = cx.load(side);
                    cx.compare(BinaryOp::Eq, value.clone(), value)
                });
                is_compared = cx.binary(BinaryOp::Or, left, right);
            }
            cx.when(is_compared, |cx| charge_parts(cx, elements, differ));
        });
    });
}
