//! Package `unsafe`, and conversions to and from its `Pointer`, which in C# is a box of its own.

use zhbox_frontend::ast::{self, Expr, ExprKind};
use zhbox_frontend::{Builtin, Mode, Type, TypeId};

use super::context::{Emit, TEXT, backing};
use super::{Lowering, addresses, arrays, boxes, declare, doubts, nil, pins, reinterpret};
use crate::Rule;
use crate::build::{Word, address_operand};
use crate::layout::Class;
use crate::mir::{BinaryOp, Object, Operand, Rvalue};

declare! {
    POINTER "unsafe-pointer": "unsafe.Pointer(p), unsafe.Add(p, n)" => "new @unsafe.Pointer(p), @unsafe.Add(p, n)";
    REINTERPRET "reinterpret": "(*U)(unsafe.Pointer(p))" => "p.Reinterpret<T, U>()";
    SIZE "unsafe-sizeof": "unsafe.Sizeof(x), in generic code" => "@unsafe.Sizeof((object)x)";
    STRING "unsafe-string": "unsafe.String(p, n)" => "@unsafe.String(p, n), which copies";
    SLICE "unsafe-slice": "unsafe.Slice(p, n)" => "@unsafe.Slice(p, n), which copies unless p is an element's box";
    DATA "unsafe-data": "unsafe.SliceData(s), unsafe.StringData(s)" => "@unsafe.SliceData(s), @unsafe.StringData(s)";
}

fn charge_pointer<'p>(cx: &mut impl Lowering<'p>) {
    cx.charge_class("unsafe-pointer", &[]);
}

/// `Sizeof` that is no constant.
pub fn size_of<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) {
    cx.bill(SIZE, |cx| cx.charge_boxing(ty));
}

/// `Add`, whose argument and result are each a new `Pointer`.
pub fn add<'p>(cx: &mut impl Lowering<'p>, pointer: &Operand) {
    reinterpret::offset(cx, pointer);
    cx.bill(POINTER, |cx| {
        charge_pointer(cx);
        charge_pointer(cx);
    });
}

/// The bytes of the result of `String`.
pub fn string<'p>(cx: &mut impl Lowering<'p>, data: Operand, len: &Operand) -> Operand {
    if !cx.lacks(Rule::FixUnsafeString) {
        return data;
    }
    cx.bill(STRING, |cx| cx.charge_unless_empty(TEXT, len.clone()));
    // The standard library never changes the bytes afterwards, so its copy is charged and not made.
    let (program, file) = (cx.program(), cx.code().span.file);
    if program.package(program.file_package(file)).is_std && !program.file(file).is_test {
        return data;
    }
    cx.duplicate_run(data, len.clone(), TypeId::BYTE)
}

/// `Slice`, which gives a view only if the pointer is the box of an element. A pointer does not remember that, so
/// the way that it is written decides.
pub fn slice<'p>(cx: &mut impl Lowering<'p>, pointer: &Expr, len: &Operand) {
    let is_data = |func: &Expr| {
        matches!(cx.info().mode(func.id), Mode::Builtin(Builtin::SliceData | Builtin::StringData))
    };
    let place = address_operand(pointer.unparen()).map(Expr::unparen);
    let is_copied = match &pointer.unparen().kind {
        _ if !doubts::is_unchecked(cx) => return,
        _ if place.is_some_and(|place| matches!(place.kind, ExprKind::Index { .. })) => return,
        ExprKind::Call { func, .. } if is_data(func) => return,
        ExprKind::Call { func, .. } => cx.info().mode(func.id) == Mode::Type,
        _ => place.is_some(),
    };
    if is_copied {
        let elem = cx.elem(cx.ty(pointer));
        cx.bill(SLICE, |cx| cx.charge_unless_empty(backing(elem), len.clone()));
    }
    doubts::result(
        cx,
        "`unsafe.Slice` copies unless its pointer is an element's, and then no write reaches the other side",
    );
}

/// `SliceData` or `StringData` of `arg`, which has this value.
pub fn data<'p>(cx: &mut impl Lowering<'p>, arg: &Expr, value: &Operand) {
    let ty = cx.type_of(value);
    let (elem, is_string) = (cx.elem(ty), cx.layout(ty).class == Class::String);
    cx.bill(DATA, |cx| {
        let is_pinned = is_string && !cx.has(Rule::NativeSlices);
        let telling = cx.word(value, if is_string { Word::Len } else { Word::Data });
        let is_nil = cx.compare_zero(BinaryOp::Eq, &telling);
        cx.either(
            is_nil,
            |cx| cx.charge_class("nil-box", &[elem]),
            |cx| {
                if is_pinned {
                    cx.charge_class("string-pin", &[]);
                    cx.charge(Object::ElementBox(elem));
                } else {
                    boxes::charge_element(cx, elem, cx.program().slice_of(elem));
                }
            },
        );
        // A pin takes a whole array, so a substring is copied first.
        if is_pinned && matches!(arg.unparen().kind, ExprKind::Slice { .. }) {
            let len = cx.word(value, Word::Len);
            cx.charge_unless_empty(TEXT, len);
        }
    });
}

/// The bits of the `x` in `*(*U)(unsafe.Pointer(&x))`, or in a part of that, as a `ty`.
pub(super) fn bit_cast<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr, ty: TypeId) -> Operand {
    let value = match &expr.unparen().kind {
        ExprKind::Star(pointer) => return bit_cast(cx, pointer, ty),
        ExprKind::Call { args, .. } => return bit_cast(cx, &args[0], ty),
        ExprKind::Unary { operand, .. } => cx.operand(operand),
        _ => unreachable!("the plan casts only a converted address"),
    };
    let copy = cx.spill(value);
    let address = cx.eval(Rvalue::Address(copy), TypeId::UNSAFE_POINTER);
    let bits = cx.deref(address, ty);
    cx.load(bits)
}

/// A conversion in which one side is `unsafe.Pointer`. go2cs leaves that out of a pair of them.
pub fn convert<'p>(cx: &mut impl Lowering<'p>, call: &'p Expr, arg: &'p Expr) -> Operand {
    let (from, to) = (cx.ty(arg), cx.ty(call));
    let wrapped = wrapped_pointer(cx, arg).filter(|_| !cx.is_unsafe_pointer(to));
    let typed = wrapped.or_else(|| cx.is_pointer(from).then_some(arg));
    let address = match typed {
        Some(pointer) => raw_address(cx, pointer),
        None => {
            let is_sum = matches!(
                arg.unparen().kind,
                ExprKind::Binary { op: ast::BinaryOp::Add | ast::BinaryOp::Sub, .. }
            );
            let outer = cx.emitted().is_computing_address;
            cx.emitted_mut().is_computing_address |= is_sum;
            let address = cx.operand(arg);
            cx.emitted_mut().is_computing_address = outer;
            address
        }
    };
    doubt(cx, call, typed, &address);
    match (cx.program().pointee(to), typed) {
        _ if points_at_header(cx, call) => return arrays::header_box(cx, address, to),
        (Some(pointee), source) => cx.bill(REINTERPRET, |cx| match source {
            Some(source) if cx.ty(source) == to => {}
            Some(source) if cx.layout(pointee).size <= cx.layout(cx.elem(cx.ty(source))).size => {
                cx.charge(Object::FieldBox(pointee));
            }
            _ => {
                cx.charge_class("native-box", &[pointee]);
                source.into_iter().for_each(|source| pins::pin(cx, source, &address));
            }
        }),
        (None, Some(source)) => cx.bill(POINTER, |cx| {
            if cx.is_unsafe_pointer(to) {
                charge_pointer(cx);
            }
            // The receiver's address is taken from its `ref`, as a `Pointer` of its own.
            match cx.variable(source).is_some_and(|var| addresses::is_pointer_receiver(cx, var)) {
                true => charge_pointer(cx),
                false => pins::pin(cx, source, &address),
            }
        }),
        (None, None) if !cx.is_unsafe_pointer(from) => cx.bill(POINTER, charge_pointer),
        (None, None) => {}
    }
    cx.retype(address, to)
}

/// Says what zhbox cannot know of the conversion `call` of an `address`, which may come from a `typed` pointer.
fn doubt<'p>(cx: &mut impl Lowering<'p>, call: &Expr, typed: Option<&Expr>, address: &Operand) {
    let to = cx.ty(call);
    match (cx.program().pointee(to), typed) {
        _ if !doubts::is_unchecked(cx) => return,
        (Some(pointee), Some(source)) => return reinterpret::cast(cx, source, pointee),
        (Some(pointee), None) => reinterpret::restore(cx, address, pointee),
        (None, Some(source)) => reinterpret::erase(cx, source, address),
        (None, None) => {}
    }
    if cx.emitted().is_computing_address && !cx.is_unsafe_pointer(to) {
        reinterpret::offset(cx, address);
    }
    doubts::count(cx, "go2cs makes another `unsafe.Pointer` at some uses of one, which are not modelled");
}

/// The `p` of `unsafe.Pointer(p)`, if that is a typed pointer.
fn wrapped_pointer<'p>(cx: &impl Lowering<'p>, expr: &'p Expr) -> Option<&'p Expr> {
    let ExprKind::Call { func, args, .. } = &expr.unparen().kind else { return None };
    let is_conversion = cx.info().mode(func.id) == Mode::Type && cx.is_unsafe_pointer(cx.ty(expr));
    args.first().filter(|arg| is_conversion && cx.is_pointer(cx.ty(arg)))
}

/// Whether the source spells this pointer's type as that of an array, which here is only a header.
fn points_at_header<'p>(cx: &impl Lowering<'p>, pointer: &Expr) -> bool {
    let pointee = cx.program().pointee(cx.written(pointer));
    pointee.is_some_and(|ty| matches!(cx.program().under(ty), Type::Array { .. }))
        && !cx.has(Rule::InlineArrays)
}

/// The address of the bytes that a pointer names: for an array, its backing.
fn raw_address<'p>(cx: &mut impl Lowering<'p>, pointer: &'p Expr) -> Operand {
    let value = cx.operand(pointer);
    let address = nil::plain(cx, value);
    if points_at_header(cx, pointer) {
        cx.unless_zero(&address, |cx| {
            let array = cx.deref(address.clone(), cx.elem(cx.ty(pointer)));
            let (header, place) = (arrays::header(cx, array), cx.spill(address.clone()));
            cx.assign(place, Rvalue::Load(header));
        });
    }
    address
}
