//! `ref`: the parameters, arguments and expressions that the plan spares a box.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Builtin, FuncId, Mode, TypeId};

use super::context::Emit;
use super::{Lowering, arrays, nil, unsafe_ops};
use crate::Rule;
use crate::build::{Word, address_operand, zero};
use crate::mir::{Operand, Place, Root, Rvalue, Step, Ty};
use crate::plan::{Form, Passing};

/// How a function takes a parameter of this type. The index does not count a receiver.
pub fn parameter<'p>(cx: &impl Lowering<'p>, func: Option<FuncId>, index: usize, ty: TypeId) -> Ty {
    ref_if(cx, takes_ref(cx, func, index), ty)
}

/// How a method takes its receiver.
pub fn receiver<'p>(cx: &impl Lowering<'p>, func: Option<FuncId>, ty: TypeId) -> Ty {
    ref_if(cx, takes_ref_receiver(cx, func), ty)
}

/// How a function returns a result.
pub fn result<'p>(cx: &impl Lowering<'p>, func: Option<FuncId>, ty: TypeId) -> Ty {
    ref_if(cx, returns_receiver(cx, func), ty)
}

fn ref_if<'p>(cx: &impl Lowering<'p>, is_ref: bool, ty: TypeId) -> Ty {
    if is_ref { Ty::Ref(cx.elem(ty)) } else { Ty::Value(ty) }
}

pub(super) fn takes_ref<'p>(cx: &impl Lowering<'p>, func: Option<FuncId>, index: usize) -> bool {
    let takes_ref = |func| cx.planner().takes_ref(func, index);
    // A declaration that is linked to another function forwards to it, and unwraps what that takes as `ref`.
    !cx.is_go() && func.is_some_and(|func| takes_ref(func) || takes_ref(cx.symbols().linked(func)))
}

pub(super) fn takes_ref_receiver<'p>(cx: &impl Lowering<'p>, func: Option<FuncId>) -> bool {
    !cx.is_go() && func.is_some_and(|func| cx.planner().takes_ref_receiver(func))
}

/// Whether the one result of a method is its `ref` receiver.
pub(super) fn returns_receiver<'p>(cx: &impl Lowering<'p>, func: Option<FuncId>) -> bool {
    !cx.is_go() && func.is_some_and(|func| cx.planner().returns_receiver(func))
}

pub(super) fn form<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> Option<Form> {
    cx.plan()?.form(expr.id)
}

/// Whether a pointer expression is a `ref`, and so has no box.
pub(super) fn is_ref<'p>(cx: &impl Lowering<'p>, pointer: &Expr) -> bool {
    let storage = cx.variable(pointer.unparen()).and_then(|var| cx.storage(var));
    form(cx, pointer.unparen()) == Some(Form::Ref)
        || storage.is_some_and(|storage| matches!(cx.ty_of(&storage.local().into()), Ty::Ref(_)))
}

/// The value of an address, a conversion or a builtin, if the plan spares it its box.
pub fn without_box<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Option<Operand> {
    let form = form(cx, expr)?;
    let argument = match &expr.kind {
        ExprKind::Call { func, args, .. } => Some((cx.info().mode(func.id), &args[0])),
        _ => None,
    };
    let place = match (form, address_operand(expr), argument) {
        (Form::BitCast, ..) => return Some(unsafe_ops::bit_cast(cx, expr, cx.ty(expr))),
        (Form::Fixed, Some(element), _) => {
            let place = cx.place(element);
            return Some(cx.address(place));
        }
        (Form::Fixed, _, Some((mode, argument))) => {
            let value = cx.operand(argument);
            let address =
                if mode == Mode::Type { nil::plain(cx, value) } else { cx.word(&value, Word::Data) };
            return Some(cx.retype(address, cx.ty(expr)));
        }
        (_, Some(literal), _) if matches!(literal.kind, ExprKind::Composite { .. }) => {
            let value = cx.operand(literal);
            kept_in_frame(cx, value)
        }
        (_, Some(place), _) => cx.writable_place(place),
        (_, _, Some((Mode::Builtin(Builtin::New), argument))) => {
            new_in_frame(cx, argument, cx.elem(cx.ty(expr)))
        }
        (_, _, Some((_, address))) => {
            let array =
                cx.writable_place(address_operand(address).expect("the plan converts only an address"));
            array_as(cx, array, cx.elem(cx.ty(expr)))
        }
        _ => unreachable!("only an address, a conversion or a builtin has a form"),
    };
    Some(cx.borrow(place))
}

/// An argument for a `ref` parameter, as its row has it. A box is unwrapped when the call is made.
pub(super) fn argument<'p>(cx: &mut impl Lowering<'p>, arg: &'p Expr) -> Operand {
    let passing = cx.plan().and_then(|plan| plan.argument(arg.id)).map(|argument| argument.passing);
    let converted = match &arg.unparen().kind {
        ExprKind::Call { args, .. } => args.first().and_then(address_operand),
        _ => None,
    };
    let place = match (passing, address_operand(arg), converted) {
        (Some(Passing::Direct { nonnil }), Some(operand), _) if nonnil && cx.has(Rule::NaiveByref) => {
            return unchecked(cx, operand);
        }
        (Some(Passing::Direct { .. }), Some(operand), _) => cx.writable_place(operand),
        (Some(Passing::Temporary), Some(literal), _) => cx.place(literal),
        (Some(Passing::HeaderCopy | Passing::Accessor), _, Some(operand)) => {
            let source = cx.writable_place(operand);
            array_as(cx, source, cx.elem(cx.ty(arg)))
        }
        _ if cx.is_nil(arg) => return zero(cx.ty(arg)),
        _ => return cx.operand(arg),
    };
    cx.borrow(place)
}

/// `DerefOrNull`: the `ref` to what a box holds.
pub(super) fn unbox<'p>(cx: &mut impl Lowering<'p>, pointer: Operand) -> Operand {
    match cx.ty_of(&pointer) {
        Ty::Ref(_) => pointer,
        Ty::Value(ty) => cx.compute(Rvalue::Use(pointer), Ty::Ref(cx.elem(ty))),
    }
}

/// The `ref` to a field that `naive-byref` forms without looking at the pointer.
fn unchecked<'p>(cx: &mut impl Lowering<'p>, operand: &'p Expr) -> Operand {
    let place = cx.place(operand);
    let offsets = place.steps.iter().skip(1).map(|step| match step {
        Step::Field { name, offset } => Some((*name, *offset)),
        _ => None,
    });
    let fields = offsets.collect::<Option<Vec<_>>>().filter(|_| place.steps.first() == Some(&Step::Deref));
    match (place.root, fields.as_deref()) {
        (Root::Local(base), Some(fields @ [.., (name, _)])) => {
            let offset = fields.iter().map(|field| field.1).sum();
            cx.compute(Rvalue::FieldBox { base: base.into(), name: *name, offset }, Ty::Ref(place.ty))
        }
        _ => cx.borrow(place),
    }
}

/// An array seen as another array type, on its way to a `ref` parameter.
fn array_as<'p>(cx: &mut impl Lowering<'p>, array: Place, ty: TypeId) -> Place {
    if !cx.has(Rule::RefAccessor) {
        return arrays::seen_as(cx, array, ty);
    }
    // The accessor makes a lazy backing in the array itself, and returns a `ref` to its header.
    arrays::header(cx, array.clone());
    Place { ty, ..array }
}

/// Storage that C# has in the frame. Here it is a cell, which the VM puts there too if it is small.
fn frame_storage<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) -> Place {
    let cell = cx.new_cell(ty);
    cx.deref(cell, ty)
}

fn kept_in_frame<'p>(cx: &mut impl Lowering<'p>, value: Operand) -> Place {
    let place = frame_storage(cx, cx.type_of(&value));
    cx.store(place.clone(), value);
    place
}

fn new_in_frame<'p>(cx: &mut impl Lowering<'p>, argument: &'p Expr, ty: TypeId) -> Place {
    if cx.info().mode(argument.id) != Mode::Type {
        let value = cx.owned(argument, ty);
        return kept_in_frame(cx, value);
    }
    let place = frame_storage(cx, ty);
    arrays::construct_new(cx, place.clone(), argument);
    place
}
