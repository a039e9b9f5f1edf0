//! Where C#'s numbers are not Go's: shifts, division, conversions from floats, and constants taken for `int32`.

use zhbox_frontend::ast::{self, Expr, ExprKind};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{TypeId, Value};

use super::context::Emit;
use super::interfaces::GENERIC;
use super::{Lowering, calls};
use crate::Rule;
use crate::build::{Target, Values, bits};
use crate::layout::Class;
use crate::mir::{BinaryOp, Callee, Operand};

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

/// Makes a call of a generic function, if C# infers its one type argument from bare constants alone.
pub fn call_with_int32<'p>(cx: &mut impl Lowering<'p>, func: &'p Expr, args: &'p [Expr]) -> Option<Values> {
    let (program, info) = (cx.program(), cx.info());
    let is_inferred = matches!(func.kind, ExprKind::Ident(_) | ExprKind::Selector { .. });
    info.instance(func.id).filter(|instance| is_inferred && *instance.type_args == [TypeId::INT])?;
    let declared = program.object(info.named_object(func)?).func()?;
    let signature_for = |ty| program.signature(program.subst(program.func_header(declared).ty, &[ty]));
    let (wide, narrow) = (signature_for(TypeId::INT)?, signature_for(TypeId::INT32)?);
    let is_plain = |(&wide, &narrow): (&TypeId, &TypeId)| wide == narrow || wide == TypeId::INT;
    let is_narrowed = |index: usize| wide.params[index] != narrow.params[index];
    let applies = !wide.variadic
        && args.len() == wide.params.len()
        && wide.results.iter().zip(&narrow.results).all(is_plain)
        && (0..args.len()).all(|index| !is_narrowed(index) || bare_int(cx, &args[index]).is_some())
        && wide.params.iter().zip(&narrow.params).all(is_plain)
        && program
            .implements(TypeId::INT32, program.constraint(program.func_header(declared).type_params[0]));
    if !applies || !cx.lacks(Rule::FixIntConstants) {
        return None;
    }
    let operand = |(index, (arg, &ty)): (usize, (&'p Expr, &TypeId))| match bare_int(cx, arg) {
        Some(value) if is_narrowed(index) => cx.constant(value, ty),
        _ => calls::by_value(cx, arg, ty),
    };
    let operands = args.iter().zip(&narrow.params).enumerate().map(operand).collect();
    let callee = Callee::Static(cx.symbols_mut().declared(declared, &[TypeId::INT32]));
    let target = Target { callee, receiver: None, declared: Some(declared) };
    let values = calls::invoke(cx, target, operands, &narrow.results).into_iter().zip(&wide.results);
    Some(
        values
            .map(|(value, &ty)| if cx.type_of(&value) == ty { value } else { cx.convert_number(value, ty) })
            .collect(),
    )
}

/// The value of an `int` constant that go2cs writes as it stands: one made of literals alone, which fits an `int32`.
fn bare_int<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> Option<&'p Value> {
    let value = cx.info().constant(expr.id).filter(|_| cx.ty(expr) == TypeId::INT)?;
    (i32::try_from(value.as_i128()?).is_ok() && is_made_of_literals(expr)).then_some(value)
}

fn is_made_of_literals(expr: &Expr) -> bool {
    with_stack(|| match &expr.kind {
        ExprKind::Paren(operand) | ExprKind::Unary { operand, .. } => is_made_of_literals(operand),
        ExprKind::Binary { left, right, .. } => is_made_of_literals(left) && is_made_of_literals(right),
        kind => matches!(kind, ExprKind::Literal(_)),
    })
}
