//! Pointers as type arguments. A box cannot meet a constraint that names the parameter itself, as in
//! `[P point[P]]`, so go2cs wraps each in a proxy as it enters generic code.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{FuncId, Type, TypeId};

use super::context::Emit;
use super::dynamic::Holder;
use super::{Lowering, declare};

declare! {
    WRAP "wrap-type-argument": "f(p), for a func f[P point[P]](p P)" => "f((Tжpoint)p)";
}

/// Whether a proxy stands for `ty` where the source has `written`.
fn is_proxied<'p>(cx: &impl Lowering<'p>, written: TypeId, ty: TypeId) -> bool {
    let program = cx.program();
    let Type::Param(_) = program.ty(written) else { return false };
    let constraint = program.constraint(written);
    cx.is_pointer(ty) && cx.has_methods(constraint) && program.type_args(constraint).contains(&written)
}

/// The proxies of the arguments that a call hands to generic code, or of the results that it hands back to such code.
pub fn call<'p>(cx: &mut impl Lowering<'p>, func: &Expr, callee: Option<FuncId>, args: &[Expr]) {
    let program = cx.program();
    let is_of_parameter =
        matches!(&func.kind, ExprKind::Selector { base, .. } if cx.is_type_param(cx.written(base)));
    let count = match callee.filter(|_| !is_of_parameter) {
        _ if !cx.is_metered() => 0,
        Some(callee) => {
            let params =
                program.signature(program.func_header(callee).ty).into_iter().flat_map(|it| &it.params);
            let enters = |&(&param, arg): &(&TypeId, &Expr)| is_proxied(cx, param, cx.written(arg));
            params.zip(args).filter(enters).count()
        }
        None => {
            let results = program.signature(cx.written(func)).into_iter().flat_map(|it| &it.results);
            results.filter(|&&result| is_proxied(cx, result, cx.concrete(result))).count()
        }
    };
    for _ in 0..count {
        cx.bill(WRAP, |cx| cx.charge(Holder::PointerAdapter.object()));
    }
}
