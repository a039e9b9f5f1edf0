//! A call of a twin, which is lent some of its caller's slots.

use std::sync::Arc;

use zhbox_frontend::{Span, TypeId};

use super::{TWIN, count, lent, reserve};
use crate::build::{Target, Values, Word, int, type_word};
use crate::emit::context::Emit;
use crate::emit::{Lowering, calls};
use crate::mir::{BinaryOp, Callee, Operand, Rvalue, Work};
use crate::plan::Twin;

/// Makes the call at `span`: of a twin, if it has one.
pub fn invoke<'p, L: Lowering<'p>>(
    cx: &mut L,
    span: Span,
    target: Target,
    args: Vec<Operand>,
    results: &[TypeId],
) -> Values {
    let Some((twin, first)) = twin_at(cx, span) else { return calls::invoke(cx, target, args, results) };
    let call_twin = |cx: &mut L, target: Target, args| {
        cx.bill(TWIN, |cx| count(cx, Work::TwinCalled, int(1)));
        calls::invoke_with(cx, target, args, Some(first), results)
    };
    match (&target.callee, twin.receiver) {
        (&Callee::Static(func), None) if let Some(twin) = cx.symbols_mut().twin_of(func, &twin) => {
            call_twin(cx, Target { callee: Callee::Static(twin), ..target }, args)
        }
        // Go names the type only by its package's name, so the call is guarded.
        (Callee::Method(interface, _), Some(ty))
            if let func = cx.symbols_mut().declared(twin.func, &[])
                && let Some(func) = cx.symbols_mut().twin_of(func, &twin) =>
        {
            let (value, dynamic) = (interface.clone(), cx.word(interface, Word::Type));
            let places: Vec<_> = results.iter().map(|&ty| cx.temp(ty)).collect();
            let keep = |cx: &mut L, values: Values| {
                places.iter().zip(values).for_each(|(to, it)| cx.store(to.clone(), it))
            };
            let direct = |cx: &mut L| {
                let receiver = Some(cx.eval(Rvalue::Unwrap { value, ty }, ty));
                let target = Target { callee: Callee::Static(func), receiver, declared: Some(twin.func) };
                let values = call_twin(cx, target, args.clone());
                keep(cx, values);
            };
            let indirect = |cx: &mut L| {
                let values = calls::invoke(cx, target, args.clone(), results);
                keep(cx, values);
            };
            let holds = cx.compare(BinaryOp::Eq, dynamic, type_word(ty));
            cx.either(holds, direct, indirect);
            places.into_iter().map(|place| cx.read(place)).collect()
        }
        _ => calls::invoke(cx, target, args, results),
    }
}

/// The twin of a call, and the index of its first slot. A twin hands on some of those that it is lent itself.
fn twin_at<'p>(cx: &mut impl Lowering<'p>, span: Span) -> Option<(Arc<Twin>, Operand)> {
    let stack = &cx.emitted().stack;
    if let Some(outer) = &stack.twin
        && let Some(position) = outer.calls.iter().position(|call| call.0 == span)
    {
        let earlier: usize = outer.calls[..position].iter().map(|(_, twin)| twin.slots()).sum();
        let (twin, offset) = (outer.calls[position].1.clone(), outer.sites.len() + earlier);
        return Some((twin, lent(cx, offset)));
    }
    let twin = stack.slots?.twins.get(&span)?.clone();
    let first = reserve(cx, twin.slots());
    Some((twin, first))
}
