//! A function and a method of one name. Both are static methods of the package's class, so they are overloads,
//! and C# takes the method wherever that fits the arguments better.

use zhbox_frontend::ast::{Expr, ExprKind, StmtKind};
use zhbox_frontend::{FuncId, Type, TypeId};

use super::context::Emit;
use super::{Lowering, calls};
use crate::Rule;
use crate::build::{Target, Values};
use crate::mir::Callee;

/// Makes the call `func(args)` as a call of the first argument's method, if C# does.
pub fn call_method<'p>(cx: &mut impl Lowering<'p>, func: &'p Expr, args: &'p [Expr]) -> Option<Values> {
    let program = cx.program();
    let method = better_method(cx, func, args).filter(|_| cx.lacks(Rule::FixOverloads))?;
    if is_whole_body(cx, method, args) {
        cx.raise("hangInOwnCall", []);
    }
    let signature = program.signature(program.func_header(method).ty)?;
    let receiver = Some(cx.operand(&args[0]));
    let rest = args[1..].iter().zip(&signature.params);
    let operands = rest.map(|(arg, &ty)| calls::by_value(cx, arg, ty)).collect();
    let callee = Callee::Static(cx.symbols_mut().declared(method, &[]));
    Some(calls::invoke(cx, Target { callee, receiver, declared: Some(method) }, operands, &signature.results))
}

fn better_method<'p>(cx: &impl Lowering<'p>, func: &Expr, args: &[Expr]) -> Option<FuncId> {
    let program = cx.program();
    let (first, rest) = args.split_first().filter(|_| cx.is_converted())?;
    let declared = program.object(cx.info().named_object(func)?).func()?;
    let (ty, function) = (cx.written(first), program.func(declared));
    let methods = program.declared_methods(program.behind_pointer(ty));
    let method = *methods.iter().find(|&&method| program.func(method).name == function.name)?;
    let (own, header) = (program.func(method), program.func_header(method));
    let (wanted, offered) = (program.signature(cx.written(func))?, program.signature(header.ty)?);
    let parameter = *program.signature(program.func_header(declared).ty)?.params.first()?;
    let fits = |(arg, &param): (&Expr, &TypeId)| program.assignable(cx.written(arg), param);
    let class_of = |file| (program.file_package(file), program.file(file).is_test);
    // A bare name from another class comes through `using static`, which brings no methods with it.
    let sees_both = match func.kind {
        ExprKind::Ident(_) => class_of(func.span.file) == class_of(function.file),
        ref kind => matches!(kind, ExprKind::Selector { .. }),
    };
    let is_overload =
        sees_both && class_of(own.file) == class_of(function.file) && header.type_params.is_empty();
    let is_applicable = header.receiver == Some(ty)
        && parameter != ty
        && !offered.variadic
        && rest.len() == offered.params.len()
        && rest.iter().zip(&offered.params).all(fits)
        && offered.results == wanted.results;
    (is_overload && is_applicable && !is_adapted(cx, ty, parameter)).then_some(method)
}

/// Whether the argument is wrapped for its parameter, which hides its type from C#.
fn is_adapted<'p>(cx: &impl Lowering<'p>, ty: TypeId, parameter: TypeId) -> bool {
    let program = cx.program();
    let package_of = |ty| match program.ty(ty) {
        Type::Named(named) => program.object(named.object).package,
        _ => None,
    };
    let is_implemented = [package_of(parameter), Some(program.file_package(cx.code().span.file))];
    !cx.is_type_param(parameter)
        && cx.has_methods(parameter)
        && (matches!(program.under(ty), Type::Pointer(_) | Type::Func(_))
            || !is_implemented.contains(&package_of(ty)))
}

/// Whether the call in hand is all that `method` does. The JIT makes a loop of that, so no stack overflows.
fn is_whole_body<'p>(cx: &impl Lowering<'p>, method: FuncId, args: &[Expr]) -> bool {
    let (program, call) = (cx.program(), cx.code().span);
    program.func_decl(method).span.contains(call)
        && args.iter().all(|arg| cx.variable(arg).is_some())
        && match &program.body(method).block.stmts[..] {
            [only] => match &only.kind {
                StmtKind::Expr(expr) => expr.span == call,
                StmtKind::Return(values) => values.iter().all(|value| value.span == call),
                _ => false,
            },
            _ => false,
        }
}
