//! Calls: how each argument reaches its parameter, and what the callee's prologue does with it.

use smallvec::smallvec;
use zhbox_frontend::ast::Expr;
use zhbox_frontend::types::Signature;
use zhbox_frontend::{FuncId, ObjectId, TypeId};

use super::boxes::Tag;
use super::context::{Emit, backing};
use super::stack::slots;
use super::{Lowering, arrays, declare, headers, jit, nil, refs};
use crate::Rule;
use crate::build::{Target, Values, Word, address_operand, int};
use crate::mir::{Amount, BinaryOp, Local, Op, Operand, Ty};
use crate::plan::{Pack, Unit};

declare! {
    PACK "copy-pack": "func f(xs ...T) { keep(xs) }" => "void f(params Span<T> xsʗp) { var xs = xsʗp.slice(); … }";
    NIL_POINTER "pass-nil-pointer": "f(nil), for an unsafe.Pointer" => "f(new Pointer(nil))";
}

/// The argument for parameter `index` of `callee`, which has the type `ty`.
pub fn argument<'p>(
    cx: &mut impl Lowering<'p>,
    callee: Option<FuncId>,
    index: usize,
    arg: &'p Expr,
    ty: TypeId,
) -> Operand {
    match cx.is_converted() && refs::takes_ref(cx, callee, index) {
        true => cx.at(arg.span, |cx| refs::argument(cx, arg)),
        false => by_value(cx, arg, ty),
    }
}

/// An argument for an ordinary parameter. Its arrays are not cloned: the callee does that.
pub(super) fn by_value<'p>(cx: &mut impl Lowering<'p>, arg: &'p Expr, ty: TypeId) -> Operand {
    if cx.is_nil(arg) {
        if ty == TypeId::UNSAFE_POINTER {
            cx.bill(NIL_POINTER, |cx| cx.charge_class("nil-box", &[TypeId::UINTPTR]));
        }
        return nil::typed(cx, ty);
    }
    if cx.program().is_interface(ty) { arrays::into_interface(cx, arg, ty) } else { cx.converted(arg, ty) }
}

/// Whether the last argument is a `[]any` for a `...any`, which C# [takes for the pack](spread_copy) itself.
pub fn spreads_last<'p>(cx: &impl Lowering<'p>, signature: &Signature, args: &[Expr]) -> bool {
    signature.variadic
        && args.len() == signature.params.len()
        && args.last().zip(signature.params.last()).is_some_and(|(arg, &pack)| cx.written(arg) == pack)
        && cx.elem(signature.params[args.len() - 1]) == TypeId::ANY
        && cx.lacks(Rule::FixVariadicPack)
}

/// The array that such a slice is converted to.
pub fn spread_copy<'p>(cx: &mut impl Lowering<'p>, slice: &Operand) {
    cx.bill(PACK, |cx| {
        let len = cx.word(slice, Word::Len);
        cx.charge_unless_empty(backing(TypeId::ANY), len);
    });
}

/// The `slice` of `arg...`. With `fix-spread-alias` the callee keeps it as it is, unless it is a view of a pack.
pub fn spread<'p>(cx: &mut impl Lowering<'p>, arg: &Expr, slice: &Operand) {
    let is_view = cx.variable(arg.unparen()).zip(cx.plan()).is_some_and(|(var, plan)| plan.is_pack_view(var));
    if cx.is_metered() && !is_view && cx.has(Rule::FixSpreadAlias) {
        let (data, len) = (cx.word(slice, Word::Data), cx.word(slice, Word::Len));
        cx.unless_zero(&len, |cx| drop(Tag::Spread.put(cx, &data)));
    }
}

/// What is done with the evaluated arguments of `func(args)` ahead of the callee's first statement.
pub fn hand_over<'p>(
    cx: &mut impl Lowering<'p>,
    func: &Expr,
    callee: Option<FuncId>,
    args: &[Expr],
    operands: &[Operand],
) {
    if let Some(written) = cx.program().signature(cx.written(func)).filter(|written| !written.variadic) {
        args.iter().zip(&written.params).for_each(|(arg, &param)| headers::widen(cx, arg, param));
    }
    let Some(callee) = callee else { return };
    // A box for a field of the `NilBox` fails as the callee unwraps it.
    for (index, (arg, operand)) in args.iter().zip(operands).enumerate() {
        let is_field_box = address_operand(arg).is_some_and(|field| cx.selected_field(field).is_some())
            && matches!(cx.ty_of(operand), Ty::Value(ty) if cx.is_pointer(ty));
        if is_field_box && cx.lacks(Rule::FixNilAddress) && unwraps_on_entry(cx, callee, index) {
            cx.push(Op::NilCheck(operand.clone()));
        }
    }
}

fn unwraps_on_entry<'p>(cx: &impl Lowering<'p>, callee: FuncId, index: usize) -> bool {
    let param = cx.program().body(callee).vars.params.get(index);
    refs::takes_ref(cx, Some(callee), index)
        || param.is_some_and(|&param| cx.planner().body(Unit::Func(callee)).has_preamble(param))
}

/// Makes a call, unwrapping each box that goes to a `ref`.
pub fn invoke<'p>(
    cx: &mut impl Lowering<'p>,
    target: Target,
    args: Vec<Operand>,
    results: &[TypeId],
) -> Values {
    invoke_with(cx, target, args, None, results)
}

/// The same, with the slots that a twin takes after its arguments.
pub(super) fn invoke_with<'p>(
    cx: &mut impl Lowering<'p>,
    target: Target,
    args: Vec<Operand>,
    slots: Option<Operand>,
    results: &[TypeId],
) -> Values {
    let Target { callee, receiver, declared } = target;
    // A primary's result is the `ref` that it was given, and its twin's is the box.
    let returned =
        receiver.clone().filter(|_| refs::returns_receiver(cx, declared)).map(|it| cx.snapshot(it));
    let mut operands = Vec::with_capacity(args.len() + 1);
    operands.extend(
        receiver.map(|it| if refs::takes_ref_receiver(cx, declared) { refs::unbox(cx, it) } else { it }),
    );
    for (index, arg) in args.into_iter().enumerate() {
        operands.push(if refs::takes_ref(cx, declared, index) { refs::unbox(cx, arg) } else { arg });
    }
    operands.extend(slots);
    let values = jit::call(cx, declared, |cx| cx.call(callee, operands, results));
    returned.map_or(values, |receiver| smallvec![receiver])
}

/// The prologue clones the arrays of a parameter or receiver that has a name, and may copy a pack.
pub fn receive<'p>(cx: &mut impl Lowering<'p>, var: ObjectId, local: Local) {
    let object = cx.program().object(var);
    if object.name.as_str().is_empty() || object.name.is_blank() {
        return;
    }
    cx.at(object.span, |cx| {
        if arrays::needs_clone(cx, cx.program().object_type(var)) {
            let copy = arrays::clone(cx, cx.whole(local));
            cx.store(cx.whole(local), copy);
        } else if cx.plan().is_some_and(|plan| plan.pack(var) == Pack::Copy) {
            slots::pack(cx, var, local, |cx| cx.perform(PACK, |cx| copy_pack(cx, var, local)));
        }
    });
}

/// Copies variadic arguments out of the caller's span, even those that were spread from a slice.
fn copy_pack<'p>(cx: &mut impl Lowering<'p>, var: ObjectId, pack: Local) {
    let ty = cx.var_type(var);
    let (element, len) = (cx.elem(ty), cx.word(&pack.into(), Word::Len));
    if cx.lacks(Rule::FixVariadicPack) {
        // Even the copy of nothing is not nil.
        let is_nil = nil::compare(cx, BinaryOp::Eq, pack.into());
        cx.when(is_nil, |cx| {
            let data = cx.new_run(element, int(0));
            cx.store(cx.whole(pack).word(Word::Data), data);
        });
    }
    cx.unless_zero(&len.clone(), |cx| {
        let amount = Amount::Elements(len.clone());
        if !cx.lacks(Rule::FixSpreadAlias) {
            let data = cx.word(&pack.into(), Word::Data);
            let is_spread = Tag::Spread.is_on(cx, &data);
            let is_listed = cx.not(is_spread);
            return cx.when(is_listed, |cx| cx.charge_for(Some(var), backing(element), amount));
        }
        cx.charge_for(Some(var), backing(element), amount);
        let from = cx.word(&pack.into(), Word::Data);
        let data = cx.duplicate_run(from, len.clone(), element);
        let copy = cx.sequence(ty, data, len.clone(), Some(len));
        cx.store(cx.whole(pack), copy);
    });
}
