//! Slices: `make`, `append`, `copy` and `clear`.

use zhbox_frontend::ast::{self, Expr, ExprKind};
use zhbox_frontend::{Builtin, Mode, TypeId};

use super::context::{Emit, TEXT, backing, uncounted_backing};
use super::headers::{Headers, is_wrapped};
use super::overwriting::{self, Source};
use super::{Lowering, arrays, declare, doubts, jit, promotion, work};
use crate::Rule;
use crate::build::{Word, int, zero};
use crate::layout::Class;
use crate::mir::{BinaryOp, Operand, Place};

declare! {
    MAKE "make-slice": "make([]T, n)" => "new slice<T>(n)";
    GROW "grow-slice": "append(s, x), when s is full" => "append(s, x)";
    SPREAD "append-to-named-slice": "append(s, x, y), to a named or generic slice" => "append((ISlice)s, new T[]{x, y})";
    RUNES "append-as-runes": "append(b, x, y+1), to bytes" => "append(b, new rune[]{x, y + 1}), which encodes them";
    COPY "copy-slice": "copy(b, str), copy(named, s)" => "copy(b, str.slice()), copy((ISlice<T>)named, s)";
    CLEAR "clear-slice": "clear(s), whose elements hold arrays" => "clear(s), which makes each zero by reflection";
}

/// The backing of a slice that `call` has just made. All its elements are constructed.
pub fn make<'p>(cx: &mut impl Lowering<'p>, call: &Expr, slice: &Operand, cap: Operand, has_capacity: bool) {
    let (elem, written) = (cx.elem(cx.ty(call)), cx.written(call));
    cx.bill(MAKE, |cx| match cx.is_type_param(written) && !has_capacity {
        true => cx.charge_unless_empty(backing(elem), cap.clone()),
        false => cx.charge_run(backing(elem), cap.clone()),
    });
    let first = cx.spill(slice.clone()).word(Word::Data);
    arrays::construct_run(cx, first, cap, cx.program().elem(written).unwrap_or(written), elem);
}

/// What `append` does before it looks at the capacity. `count` is that of the elements, unless they are spread.
pub fn append<'p>(cx: &mut impl Lowering<'p>, slice: &Expr, count: Option<usize>) {
    // A named slice is boxed on the way in, and the result on the way out.
    let is_inlined = jit::is_class(cx, cx.elem(cx.ty(slice)));
    jit::unescaping(cx, is_inlined, |cx| {
        Headers { named: 2, generic: 1, generic_named: 2 }.charge(cx, slice)
    });
    if let Some(count) = count.filter(|_| is_wrapped(cx, slice) && !cx.has(Rule::SpanAppend)) {
        let elem = cx.elem(cx.ty(slice));
        cx.bill(SPREAD, |cx| cx.charge_run(uncounted_backing(elem), int(count as u64)));
    }
}

/// Whether C# binds `append(args…)` to the overload that takes runes for a slice of bytes. It does if an element
/// is arithmetic, which C# does in `int`, since go2cs casts the result back only for the first.
fn appends_runes<'p>(cx: &impl Lowering<'p>, args: &[Expr]) -> bool {
    use ast::BinaryOp::{Add, Div, Mul, Rem, Shr, Sub};
    let is_int = |(index, arg): (usize, &Expr)| {
        let is_arithmetic = matches!(
            arg.unparen().kind,
            ExprKind::Binary { op: Add | Sub | Mul | Div | Rem | Shr, .. }
                | ExprKind::Unary { op: ast::UnaryOp::Neg, .. }
        );
        let is_cast = index == 0 && !matches!(arg.kind, ExprKind::Paren(_));
        is_arithmetic && !is_cast && cx.info().constant(arg.id).is_none()
    };
    cx.is_converted()
        && cx.program().elem(cx.written(&args[0])) == Some(TypeId::BYTE)
        && args[1..].iter().enumerate().any(is_int)
}

/// The runes that the overload is given, if one may not be ASCII. The standard library appends only digits so.
pub fn appended_runes<'p>(cx: &mut impl Lowering<'p>, args: &'p [Expr]) -> Option<(Operand, Vec<Operand>)> {
    (appends_runes(cx, args) && doubts::is_unchecked(cx) && cx.lacks(Rule::FixNarrowArithmetic)).then(|| {
        let (slice, mut runes) = (cx.operand(&args[0]), Vec::new());
        for arg in &args[1..] {
            let is_cast = runes.is_empty() && !matches!(arg.kind, ExprKind::Paren(_));
            let value = if is_cast { cx.operand(arg) } else { promotion::uncast(cx, arg) };
            runes.push(cx.convert_number(value, TypeId::INT32));
        }
        (slice, runes)
    })
}

/// The bytes that the overload makes of its runes, which are `len` unless all are ASCII.
pub fn encode_runes<'p>(cx: &mut impl Lowering<'p>, args: &[Expr], len: Option<Operand>) {
    if appends_runes(cx, args) {
        cx.bill(RUNES, |cx| cx.charge_run(backing(TypeId::BYTE), len.unwrap_or(int(args.len() as u64 - 1))));
    }
}

/// The `n` of a `make([]T, n)` that is spread into `append`, if only that is passed.
pub fn appended_length<'p>(cx: &impl Lowering<'p>, source: &'p Expr, elem: TypeId) -> Option<&'p Expr> {
    let ExprKind::Call { func, args, .. } = &source.unparen().kind else { return None };
    let ([_, len], Mode::Builtin(Builtin::Make)) = (&args[..], cx.info().mode(func.id)) else { return None };
    (cx.is_converted() && !arrays::needs_construction(cx, elem) && cx.has(Rule::AppendMake)).then_some(len)
}

/// The new backing of a slice that has grown, into which `len` elements have moved.
pub fn grow<'p>(cx: &mut impl Lowering<'p>, slice: &Operand, len: Operand) {
    let elem = cx.elem(cx.type_of(slice));
    cx.bill(GROW, |cx| {
        let cap = cx.word(slice, Word::Cap);
        cx.charge_run(backing(elem), cap);
    });
    let first = cx.spill(slice.clone()).word(Word::Data);
    unshare(cx, first, len, elem);
}

/// Whether storing an element must keep the backings that it has.
fn assigns_in_place<'p>(cx: &impl Lowering<'p>, elem: TypeId) -> bool {
    cx.is_converted() && arrays::has_backings(cx, elem) && cx.has(Rule::FixArrayAssign)
}

/// Stores one element that `append` is given.
pub fn store_element<'p>(cx: &mut impl Lowering<'p>, element: Place, value: Operand) {
    if cx.is_converted() { overwriting::assign(cx, element, value) } else { cx.store(element, value) }
}

/// Moves elements, which may overlap.
pub fn move_elements<'p>(
    cx: &mut impl Lowering<'p>,
    to: Operand,
    from: Operand,
    count: Operand,
    elem: TypeId,
) {
    if assigns_in_place(cx, elem) && cx.has(Rule::FixElementCopy) {
        let clones = cx.duplicate_run(from, count.clone(), elem);
        let runs = [to, clones].map(|data| cx.spill(data));
        cx.metering(false, |cx| arrays::clone_run(cx, runs[1].clone(), count.clone(), elem));
        return overwriting::overwrite_run(cx, runs, count, elem, Source::Shared);
    }
    cx.move_run(to.clone(), from, count.clone(), elem);
    let first = cx.spill(to);
    unshare(cx, first, count, elem);
}

/// Gives elements that were copied bit for bit arrays of their own, which go2cs does not.
fn unshare<'p>(cx: &mut impl Lowering<'p>, first: Place, count: Operand, elem: TypeId) {
    if arrays::needs_clone(cx, elem) && !cx.lacks(Rule::FixElementCopy) {
        arrays::clone_run(cx, first, count, elem);
    }
}

/// `copy`, of these arguments and their values. It copies all of a string first.
pub fn copy<'p>(cx: &mut impl Lowering<'p>, args: &[Expr], to: Operand, from: Operand) -> Operand {
    let elem = cx.elem(cx.type_of(&to));
    let [data, len] = [Word::Data, Word::Len].map(|word| cx.word(&to, word));
    let [source, available] = [Word::Data, Word::Len].map(|word| cx.word(&from, word));
    let is_string = cx.layout(cx.type_of(&from)).class == Class::String;
    cx.bill(COPY, |cx| match args {
        _ if is_string && cx.has(Rule::CopyString) => {}
        _ if is_string => cx.charge_unless_empty(TEXT, available.clone()),
        [to, from] if is_wrapped(cx, to) => [to, from].into_iter().for_each(|it| cx.charge_boxing(cx.ty(it))),
        [_, from] if is_wrapped(cx, from) => cx.charge_boxing(cx.ty(from)),
        _ => {}
    });
    if assigns_in_place(cx, elem) {
        // Elements of no size are counted, and not moved.
        let count = cx.runtime("slicecopy", [data.clone(), len, source.clone(), available, int(0)]).remove(0);
        move_elements(cx, data, source, count.clone(), elem);
        return count;
    }
    let size = int(cx.layout(elem).size);
    let count = cx.runtime("slicecopy", [data.clone(), len, source.clone(), available, size]).remove(0);
    work::copy_native(cx, &data, &source, &count);
    let first = cx.spill(data);
    unshare(cx, first, count.clone(), elem);
    count
}

/// `clear`. The runtime library makes each zero value through reflection, from the element that it replaces.
pub fn clear<'p>(cx: &mut impl Lowering<'p>, slice: Operand) {
    let elem = cx.elem(cx.type_of(&slice));
    let (data, len) = (cx.word(&slice, Word::Data), cx.word(&slice, Word::Len));
    if assigns_in_place(cx, elem) {
        let first = cx.spill(data);
        return cx.repeat(len, |cx, index| {
            let (element, cleared) = (cx.unchecked(first, index, elem), cx.temp(elem));
            cx.store(cleared.clone(), zero(elem));
            arrays::construct(cx, cleared.clone(), elem);
            overwriting::overwrite(cx, element, cleared, Source::Given);
        });
    }
    let bytes = cx.binary(BinaryOp::Mul, len.clone(), int(cx.layout(elem).size));
    cx.intrinsic("Memclr", [data.clone(), bytes]);
    let first = cx.spill(data);
    let is_array = matches!(cx.layout(elem).class, Class::Backed { .. });
    if is_array || cx.layout(elem).class == Class::Struct && arrays::needs_construction(cx, elem) {
        cx.bill(CLEAR, |cx| {
            cx.repeat(len.clone(), |cx, _| {
                cx.charge_boxing(elem);
                // The old array is boxed too, to learn its length.
                if is_array {
                    cx.charge_boxing(elem);
                }
            });
        });
    }
    arrays::construct_run(cx, first, len, elem, elem);
}
