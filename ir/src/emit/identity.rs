//! What an interface holds, where Go tells two things apart and C# does not.

use zhbox_frontend::ast::{CaseClause, ChanDir, Expr};
use zhbox_frontend::{Type, TypeId};

use super::context::Emit;
use super::{Lowering, doubts, funcs};
use crate::Rule;
use crate::build::{type_word, zero};
use crate::mir::{BinaryOp, Block, Operand, Rvalue};

/// The type that an interface knows a `ty` by. One that a generic function declares is the same in every instance.
pub fn dynamic_type<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> TypeId {
    let program = cx.program();
    match program.ty(ty) {
        &Type::Pointer(pointee) if cx.is_named(pointee) => program.pointer_to(dynamic_type(cx, pointee)),
        Type::Named(named)
            if !named.args.is_empty()
                && !program.is_package_level(named.object)
                && !program.has_type_params(program.underlying(program.object_type(named.object)))
                && cx.lacks(Rule::FixTypeIdentity) =>
        {
            program.instantiate(named.object, &[])
        }
        _ => ty,
    }
}

/// Whether the type word `dynamic` passes for the concrete type `ty`.
pub fn is<'p>(cx: &mut impl Lowering<'p>, dynamic: &Operand, ty: TypeId) -> Operand {
    let program = cx.program();
    if matches!(program.ty(ty), Type::Array { .. } | Type::Struct(_)) && cx.lacks(Rule::FixTypeIdentity) {
        cx.runtime("doubtLookalike", [dynamic.clone(), type_word(ty)]);
    }
    let alike = match *program.ty(ty) {
        Type::Chan { elem, .. } if cx.lacks(Rule::FixTypeIdentity) => {
            [ChanDir::Both, ChanDir::Send, ChanDir::Recv].map(|dir| program.chan_of(dir, elem)).to_vec()
        }
        _ if funcs::has_plain_delegate(cx, ty) && cx.lacks(Rule::FixTypeIdentity) => {
            return cx.runtime("hasDelegateOf", [dynamic.clone(), type_word(ty)]).remove(0);
        }
        _ => vec![dynamic_type(cx, ty)],
    };
    let tests: Vec<_> =
        alike.iter().map(|&ty| cx.compare(BinaryOp::Eq, dynamic.clone(), type_word(ty))).collect();
    tests.into_iter().reduce(|one, other| cx.binary(BinaryOp::Or, one, other)).expect("a type is like itself")
}

/// C# has a type for each spelling of an unnamed struct. Only an assertion converts between those.
pub fn doubt_spelling<'p>(cx: &mut impl Lowering<'p>, ty: TypeId, holds: Operand) {
    let is_unnamed_struct = matches!(cx.program().ty(ty), Type::Struct(fields) if !fields.is_empty());
    if is_unnamed_struct && cx.lacks(Rule::FixTypeIdentity) {
        let reason = "go2cs may take two spellings of an unnamed struct for two types";
        cx.when(holds, |cx| doubts::result(cx, reason));
    }
}

/// go2cs follows `case int` with `case int32` unless the switch has one, and `case uint` likewise. This jumps to
/// `clause` for such a value, after it has made `subject` hold the wider type.
pub fn try_narrower_case<'p>(
    cx: &mut impl Lowering<'p>,
    clauses: &[CaseClause],
    case: &Expr,
    (subject, dynamic): (&Operand, &Operand),
    clause: Block,
) {
    let ty = cx.written(case);
    let narrower = match ty {
        TypeId::INT => TypeId::INT32,
        TypeId::UINT => TypeId::UINT32,
        _ => return,
    };
    let mut cases = clauses.iter().flat_map(|clause| &clause.values);
    if cases.any(|case| cx.written(case) == narrower) || !cx.lacks(Rule::FixIntCase) {
        return;
    }
    let is_alone = clauses.iter().any(|clause| matches!(&clause.values[..], [only] if only.id == case.id));
    let holds = cx.compare(BinaryOp::Eq, dynamic.clone(), type_word(narrower));
    cx.when(holds, |cx| {
        if is_alone {
            let held = cx.eval(Rvalue::Unwrap { value: subject.clone(), ty: narrower }, narrower);
            let (value, place) = (cx.convert_number(held, ty), cx.spill(subject.clone()));
            cx.assign(place, Rvalue::Interface { ty, value });
        }
        cx.goto(clause);
    });
}

/// The `interface` that `value` has just entered, which the source gives the type `written`. A nil func is the null
/// reference, as is a nil pointer that generic code cannot see, and null is the nil interface.
pub fn keep_nil<'p>(
    cx: &mut impl Lowering<'p>,
    written: TypeId,
    value: &Operand,
    interface: Operand,
) -> Operand {
    let (ty, to) = (cx.type_of(value), cx.type_of(&interface));
    let may_be_null =
        matches!(cx.program().under(ty), Type::Func(_)) || cx.is_type_param(written) && cx.is_pointer(ty);
    if may_be_null
        && value.local().is_some()
        && cx.program().is_interface(to)
        && !cx.has_methods(to)
        && cx.lacks(Rule::FixNilInterface)
    {
        let (is_null, place) = (cx.compare_zero(BinaryOp::Eq, value), cx.spill(interface.clone()));
        cx.when(is_null, |cx| cx.store(place, zero(to)));
    }
    interface
}
