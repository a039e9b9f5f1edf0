//! Where C#'s numbers are not Go's: shifts, division, conversions from floats, and constants taken for `int32`.

use zhbox_frontend::ast::{self, Expr, ExprKind};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{FuncId, TypeId, Value};

use super::Lowering;
use super::context::Emit;
use super::interfaces::GENERIC;
use crate::Rule;
use crate::build::bits;
use crate::layout::Class;
use crate::mir::{BinaryOp, Operand};

/// The type that an expression of a type parameter has in this instance, if that is a named integer.
fn named_integer<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> Option<TypeId> {
    let ty = Some(cx.written(expr)).filter(|&written| cx.is_type_param(written)).map(|it| cx.concrete(it))?;
    (cx.is_named(ty) && cx.program().basic(ty)?.is_integer()).then_some(ty)
}

/// A conversion between numbers. Generic code takes a named integer apart, and makes one, by reflection.
pub fn convert_generic<'p>(cx: &mut impl Lowering<'p>, call: &Expr, arg: &Expr) {
    let is_to_integer = cx.program().basic(cx.ty(call)).is_some_and(|kind| kind.is_integer());
    if let Some(ty) = named_integer(cx, arg).filter(|_| is_to_integer) {
        cx.bill(GENERIC, |cx| {
            [ty, cx.program().underlying(ty)].into_iter().for_each(|it| cx.charge_boxing(it))
        });
    }
    charge_named_integer(cx, call);
}

/// A constant operand is converted to the type parameter on the other side, unless it is a shift's count.
pub fn constants_beside_parameter<'p>(cx: &mut impl Lowering<'p>, op: ast::BinaryOp, operands: [&Expr; 2]) {
    for operand in operands {
        if cx.info().constant(operand.id).is_some() && !matches!(op, ast::BinaryOp::Shl | ast::BinaryOp::Shr)
        {
            charge_named_integer(cx, operand);
        }
    }
}

fn charge_named_integer<'p>(cx: &mut impl Lowering<'p>, made: &Expr) {
    let Some(ty) = named_integer(cx, made) else { return };
    let underlying = cx.program().underlying(ty);
    cx.bill(GENERIC, |cx| {
        // `Convert.ChangeType` starts from a `long`.
        if ![TypeId::INT, TypeId::UINT, TypeId::INT64].contains(&underlying) {
            cx.charge_boxing(TypeId::INT64);
        }
        cx.charge_boxing(underlying);
        cx.charge_references(1);
        cx.charge_boxing(ty);
    });
}

/// Whether a shift takes a negative count for a huge one, and does not panic.
pub fn ignores_sign_of_count<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.lacks(Rule::FixNegativeShift)
}

/// Whether the panic for an index or a bound knows that it is unsigned. C# has cast it to `nint`.
pub fn reports_unsigned_bounds<'p>(cx: &impl Lowering<'p>) -> bool {
    !cx.lacks(Rule::FixRuntimeErrors)
}

/// A signed division. .NET throws when the least `int32` or `int64` is divided by -1; narrower types are widened.
pub fn divide<'p>(cx: &mut impl Lowering<'p>, dividend: &Operand, divisor: &Operand) {
    let ty = cx.type_of(dividend);
    let width = cx.layout(ty).size as u32 * u8::BITS;
    if width >= i32::BITS && divisor.local().is_some() && cx.lacks(Rule::FixDivisionOverflow) {
        let constant = |value: i64| bits(value as u64, ty);
        let negates = cx.compare(BinaryOp::Eq, divisor.clone(), constant(-1));
        cx.when(negates, |cx| {
            let is_least = cx.compare(BinaryOp::Eq, dividend.clone(), constant(-1 << (width - 1)));
            cx.when(is_least, |cx| cx.raise("crashOverflow", []));
        });
    }
}

/// A float as an integer. .NET keeps it within the limits of its type, and a narrow type has those of `int32`.
pub fn float_to_integer<'p>(cx: &mut impl Lowering<'p>, float: Operand, ty: TypeId) -> Operand {
    if !cx.lacks(Rule::FixFloatConversion) {
        return cx.convert_number(float, ty);
    }
    let (least, greatest) = match (cx.layout(ty).class, cx.layout(ty).size as u32 * u8::BITS) {
        (Class::Unsigned, u64::BITS) => (0, u64::MAX),
        (Class::Unsigned, u32::BITS) => (0, u32::MAX.into()),
        (_, i64::BITS) => (i64::MIN, i64::MAX as u64),
        _ => (i32::MIN.into(), i32::MAX as u64),
    };
    let float = cx.convert_number(float, TypeId::FLOAT64);
    let limits = [bits(least as u64, TypeId::INT64), bits(greatest, TypeId::UINT64)];
    let wide = cx.runtime("saturate", [[float].as_slice(), &limits].concat()).remove(0);
    cx.convert_number(wide, ty)
}

/// Whether a switch's tag, an interface, equals a case that is a bare constant. C# matches it by its type too.
pub fn match_constant<'p>(cx: &mut impl Lowering<'p>, tag: &Operand, case: &'p Expr) -> Option<Operand> {
    let value =
        bare_int(cx, case).filter(|_| cx.is_converted() && cx.program().is_interface(cx.type_of(tag)))?;
    let ty = if cx.lacks(Rule::FixIntConstants) { TypeId::INT32 } else { TypeId::INT };
    let [held, is_held] = cx.try_assert(tag.clone(), ty).into_inner().expect("there are two values");
    let wanted = cx.constant(value, ty);
    let is_equal = cx.compare(BinaryOp::Eq, held, wanted);
    let result = cx.temp(TypeId::BOOL);
    cx.store(result.clone(), is_held.clone());
    cx.when(is_held, |cx| cx.store(result.clone(), is_equal));
    Some(cx.read(result))
}

/// The generic function that `func` names and its type arguments, if C# infers others from constants than Go does.
pub fn inferred_otherwise<'p>(
    cx: &impl Lowering<'p>,
    func: &Expr,
    args: &[Expr],
) -> Option<(FuncId, Vec<TypeId>)> {
    let (program, info) = (cx.program(), cx.info());
    let is_inferred = matches!(func.kind, ExprKind::Ident(_) | ExprKind::Selector { .. });
    let instance = info.instance(func.id).filter(|it| is_inferred && it.type_args.contains(&TypeId::INT))?;
    let declared = program.object(info.named_object(func)?).func()?;
    let header = program.func_header(declared);
    let signature = program.signature(header.ty)?;
    let mut params = signature.params.to_vec();
    if let Some(pack) = params.pop_if(|_| signature.variadic) {
        params.resize(args.len().max(params.len() + 1), cx.elem(pack));
    }
    let go: Vec<_> = instance.type_args.iter().map(|&ty| cx.concrete(ty)).collect();
    let infer = |(index, &param): (usize, &TypeId)| {
        let mut given =
            args.iter().zip(&params).filter(|it| *it.1 == param).map(|it| constant_type(cx, it.0));
        let ty = given.next()?.filter(|&first| given.all(|other| other == Some(first)))?;
        let other = [&go[..index], &[ty], &go[index + 1..]].concat();
        let is_plain =
            |&part: &TypeId| part == param || program.subst(part, &go) == program.subst(part, &other);
        let satisfies =
            |(&arg, &param)| program.implements(arg, program.subst(program.constraint(param), &other));
        let is_allowed = other.iter().zip(&header.type_params).all(satisfies);
        (is_allowed && params.iter().chain(&signature.results).all(is_plain)).then_some(ty)
    };
    let inferred = header.type_params.iter().enumerate().map(infer).zip(&go);
    let inferred: Vec<_> = inferred.map(|(ty, &go)| ty.unwrap_or(go)).collect();
    (inferred != go && cx.lacks(Rule::FixIntConstants)).then_some((declared, inferred))
}

/// The type that C# gives a constant which is an `int` in Go, if that is another.
fn constant_type<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> Option<TypeId> {
    let program = cx.program();
    let is_untyped = |leaf: &Expr| {
        let is_declared_so = |it| program.is_package_level(it) && program.object_type(it).is_untyped();
        is_literal(leaf) || cx.info().named_object(leaf).is_some_and(is_declared_so)
    };
    cx.info().constant(expr.id).filter(|_| cx.ty(expr) == TypeId::INT)?;
    match is_made_of(expr, &is_literal) {
        true => bare_int(cx, expr).map(|_| TypeId::INT32),
        false => is_made_of(expr, &is_untyped).then(|| cx.runtime_type("untypedInt")),
    }
}

/// The value of an `int` constant that go2cs writes as it stands: one made of literals alone, which fits an `int32`.
fn bare_int<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> Option<&'p Value> {
    let value = cx.info().constant(expr.id).filter(|_| cx.ty(expr) == TypeId::INT)?;
    (i32::try_from(value.as_i128()?).is_ok() && is_made_of(expr, &is_literal)).then_some(value)
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Literal(_))
}

fn is_made_of(expr: &Expr, is_leaf: &dyn Fn(&Expr) -> bool) -> bool {
    with_stack(|| match &expr.kind {
        ExprKind::Paren(operand) | ExprKind::Unary { operand, .. } => is_made_of(operand, is_leaf),
        ExprKind::Binary { left, right, .. } => is_made_of(left, is_leaf) && is_made_of(right, is_leaf),
        _ => is_leaf(expr),
    })
}
