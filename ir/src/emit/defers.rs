//! `defer` and `go`: the delegate for the callee, and the closure that keeps its arguments.

use zhbox_frontend::ast::{Expr, Stmt, StmtKind};
use zhbox_frontend::{FuncId, TypeId};

use super::context::Emit;
use super::{Lowering, addresses, arrays, calls, declare, funcs, refs};
use crate::Rule;
use crate::build::address_operand;
use crate::mir::{Member, Object, Operand, Operation};

declare! {
    DEFER "defer": "defer p.M(x)" => "defer(Ꮡp.M, x, ref ᒐ);";
    GO "go": "go p.M(x)" => "goǃ(Ꮡp.M, x);";
}

fn operation(stmt: &Stmt) -> &'static Operation {
    if matches!(stmt.kind, StmtKind::Go(_)) { GO } else { DEFER }
}

/// Whether the function itself makes a deferred call, from operands that it keeps in its frame.
pub fn is_in_frame<'p>(cx: &impl Lowering<'p>, stmt: &Stmt) -> bool {
    cx.plan().is_some_and(|plan| plan.is_in_frame(stmt.id))
}

/// A call of `recover`, for which the deferred call has been wrapped.
pub fn recover<'p>(cx: &mut impl Lowering<'p>) {
    if cx.is_metered() && cx.has(Rule::RecoveringCalls) {
        cx.bill(DEFER, |cx| cx.charge(Object::Opaque("the wrapper of a call that may recover".into())));
    }
}

/// An argument for parameter `index` of `callee`. One for a `ref` parameter is kept as a box.
pub fn argument<'p>(
    cx: &mut impl Lowering<'p>,
    callee: Option<FuncId>,
    index: usize,
    arg: &'p Expr,
    ty: TypeId,
) -> Operand {
    match address_operand(arg).filter(|_| refs::takes_ref(cx, callee, index)) {
        Some(operand) if cx.has(Rule::RefInDefer) => {
            let place = cx.place(operand);
            cx.borrow(place)
        }
        Some(operand) if cx.has(Rule::CopyBoxDefer) => addresses::copy(cx, operand),
        _ if !cx.is_converted() => cx.owned(arg, ty),
        _ if arrays::needs_clone(cx, cx.written(arg)) && cx.has(Rule::FixDeferArrays) => cx.owned(arg, ty),
        _ => calls::by_value(cx, arg, ty),
    }
}

/// The statement keeps `callee` and these operands, and then the arguments that are packed only when it is called.
pub fn keep<'p>(
    cx: &mut impl Lowering<'p>,
    stmt: &Stmt,
    callee: &Expr,
    operands: &[Operand],
    packed: &[Expr],
) {
    cx.bill(operation(stmt), |cx| {
        funcs::charge_lambda(cx, stmt.id);
        if is_in_frame(cx, stmt) {
            return;
        }
        if cx.is_method(callee) && funcs::lambda(cx, stmt.id).is_none() {
            cx.charge(Object::Delegate);
        }
        // Until they are packed, arguments have C#'s own types.
        let loose = packed.iter().map(|arg| match cx.ty(arg) {
            TypeId::INT if cx.info().constant(arg.id).is_some() => TypeId::INT32,
            ty => ty,
        });
        let args: Vec<_> = operands.iter().map(|it| cx.type_of(it)).chain(loose).map(Member::Value).collect();
        // The runtime library keeps a callee and its arguments in a closure of its own.
        if !args.is_empty() {
            cx.charge(Object::DisplayClass([Member::Reference].into_iter().chain(args).collect()));
            cx.charge(Object::Delegate);
        }
    });
}
