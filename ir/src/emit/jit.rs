//! The objects that .NET's JIT keeps on the stack, under `jit-escape`. They are counted, but take no bytes.

use zhbox_frontend::{FuncId, Type, TypeId};

use super::context::Emit;
use super::{Lowering, arrays, funcs, interfaces};
use crate::Rule;
use crate::build::{Storage, boolean};
use crate::layout::Class;
use crate::mir::{Amount, Const, Object, Operand, Place, Root, Step};
use crate::symbols::Flag;

/// The most bytes of elements in an array on the stack.
const LARGEST_ARRAY: u64 = 512;

/// Emits charges for objects that only an inlined call of the runtime library sees, if `is_local`.
pub(super) fn unescaping<'p, L: Lowering<'p>, R>(
    cx: &mut L,
    is_local: bool,
    body: impl FnOnce(&mut L) -> R,
) -> R {
    let outer = std::mem::replace(&mut cx.emitted_mut().is_unescaping, is_local);
    let result = body(cx);
    cx.emitted_mut().is_unescaping = outer;
    result
}

/// Whether C# has a class for this type. Generic code is shared among those, and is inlined more readily.
pub(super) fn is_class<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    matches!(cx.program().under(ty), Type::Pointer(_) | Type::Interface(_) | Type::Func(_))
}

/// Whether an array is small, and is a part of a local that is only indexed.
pub(super) fn is_local_array<'p>(cx: &impl Lowering<'p>, array: &Place) -> bool {
    let (Some(plan), Class::Backed { elem, len }) = (cx.plan(), cx.layout(array.ty).class) else {
        return false;
    };
    let is_root =
        |&var| matches!(cx.storage(var), Some(Storage::Frame(local)) if array.root == Root::Local(local));
    plan.escapes.only_indexed.iter().any(is_root)
        && array.steps.iter().all(|step| matches!(step, Step::Field { .. }))
        && array.steps.len() <= 1
        && fits_stack(cx, elem, len)
}

/// Whether an array is small and plain enough. A class is stored through a helper, to which the array escapes.
pub(super) fn fits_stack<'p>(cx: &impl Lowering<'p>, elem: TypeId, len: u64) -> bool {
    !is_class(cx, elem)
        && !arrays::needs_construction(cx, elem)
        && !cx.program().nesting(elem).has_arrays
        && len.saturating_mul(cx.layout(elem).size) <= LARGEST_ARRAY
}

/// Calls `charge` with the object where it will be, which may depend on the caller.
pub(super) fn place<'p, L: Lowering<'p>>(
    cx: &mut L,
    object: Object,
    amount: Amount,
    charge: impl Fn(&mut L, Object, Amount),
) {
    let len = match amount {
        Amount::One => Some(0),
        Amount::Elements(Operand::Const(Const::Bits(len), _)) => Some(len),
        _ => None,
    };
    let Some(len) = len.filter(|_| can_stay(cx, &object)) else { return charge(cx, object, amount) };
    let kept = Object::OnStack { object: Box::new(object.clone()), len };
    match is_called_in_loop(cx) {
        Some(is_looped) => {
            cx.either(is_looped, |cx| charge(cx, object, amount), |cx| charge(cx, kept, Amount::One))
        }
        None => charge(cx, kept, Amount::One),
    }
}

fn can_stay<'p>(cx: &impl Lowering<'p>, object: &Object) -> bool {
    let (Some(plan), span, frame) = (cx.plan(), cx.code().span, cx.emitted()) else { return false };
    let values = [funcs::LITERAL, funcs::METHOD, interfaces::ENTER, interfaces::ADAPT, interfaces::CONVERT];
    let is_only_called =
        || values.iter().any(|it| it.name == frame.operation.name) && plan.escapes.is_only_called(span);
    object.is_made()
        && (frame.is_unescaping || is_only_called())
        && !plan.escapes.is_in_loop(span)
        && cx.has(Rule::JitEscape)
}

/// Whether the function in hand has been inlined into a loop this time, if it ever is.
fn is_called_in_loop<'p>(cx: &mut impl Lowering<'p>) -> Option<Operand> {
    let func = cx.plan()?.escapes.inlined?;
    let flag = loop_flag(cx, func);
    Some(cx.load(flag))
}

fn loop_flag<'p>(cx: &mut impl Lowering<'p>, func: FuncId) -> Place {
    cx.flag(Flag::InLoop(func))
}

/// Makes a call, and tells a callee that is inlined whether it lands in a loop.
pub(super) fn call<'p, L: Lowering<'p>, R>(
    cx: &mut L,
    callee: Option<FuncId>,
    call: impl FnOnce(&mut L) -> R,
) -> R {
    let (Some(plan), Some(callee)) = (cx.plan(), callee) else { return call(cx) };
    let is_in_loop = plan.escapes.is_in_loop(cx.code().span);
    let matters = (is_in_loop || plan.escapes.inlined.is_some())
        && cx.planner().inlines_header(callee)
        && cx.has(Rule::JitEscape);
    if !matters {
        return call(cx);
    }
    let inherited = if is_in_loop { None } else { is_called_in_loop(cx) };
    let flag = loop_flag(cx, callee);
    cx.store(flag.clone(), inherited.unwrap_or(boolean(true)));
    let results = call(cx);
    cx.store(flag, boolean(false));
    results
}
