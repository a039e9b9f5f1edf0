//! Interfaces: the boxes and adapters that C# needs to put a value in, and to assert it out.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Type, TypeId};

use super::adapters::{Bridge, bridge, inherits};
use super::boxes::Tag;
use super::context::Emit;
use super::dynamic::Holder;
use super::{Lowering, arrays, declare, identity, nil};
use crate::Rule;
use crate::build::{Target, Word};
use crate::mir::{BinaryOp, Callee, Dynamic, Object, Operand};

declare! {
    ENTER "box-value": "var x any = v" => "any x = v;";
    ADAPT "adapt-to-interface": "var w io.Writer = p" => "io.Writer w = new TжWriter(p);";
    CONVERT "convert-interface": "var r io.Reader = rw" => "io.Reader r = new ReadWriterᴠReader(rw);";
    ASSERT "assert": "x.(io.Reader), err.(T)" => "x._<io.Reader>(), err._<T>()";
    CALL "call-through-shell": "x.(fmt.Stringer).String(), on a value" => "(@string)binding.Invoke(0, target), in a shell";
    GENERIC "convert-generic-integer": "T(n), int(t), t + 1, where T is a named integer" => "ConvertToType<T>(n), which calls a constructor by reflection";
}

/// Notes that the source assigns a `ty` to a `target`, since go2cs generates code for each such pair.
pub fn record<'p>(cx: &mut impl Lowering<'p>, ty: TypeId, target: TypeId) {
    if !cx.is_go() && cx.has_methods(target) {
        let span = cx.code().span;
        cx.emission_mut().pairs.unrecorded.push((span, ty, target));
    }
}

/// A value of a concrete type enters an interface.
pub fn enter<'p>(cx: &mut impl Lowering<'p>, ty: TypeId, interface: TypeId) {
    match (cx.program().under(ty), cx.has_methods(interface)) {
        (Type::Pointer(_), true) => cx.bill(ADAPT, |cx| cx.charge(Holder::PointerAdapter.object())),
        (Type::Func(_), true) => cx.bill(ADAPT, |cx| cx.charge(Holder::ValueAdapter(ty).object())),
        _ => cx.bill(ENTER, |cx| cx.charge_boxing(ty)),
    }
}

/// An interface becomes another.
pub fn convert<'p>(cx: &mut impl Lowering<'p>, value: &Operand, to: TypeId) {
    if !cx.is_metered() {
        return;
    }
    let from = cx.type_of(value);
    match bridge(cx.program(), from, to, cx.code().span) {
        Bridge::None => {}
        Bridge::Adapter => cx.bill(CONVERT, |cx| cx.charge(Holder::InterfaceAdapter.object())),
        Bridge::UnlessMet => cx.bill(CONVERT, |cx| {
            let dynamic = cx.word(value, Word::Type);
            cx.charge_dynamic(Dynamic::Conversion { from }, dynamic);
        }),
    }
}

/// `any` keeps the adapter of the interface that it is given, which an assertion back to that then finds.
pub fn keep_adapter<'p>(cx: &mut impl Lowering<'p>, value: &Operand, to: TypeId) {
    let from = cx.type_of(value);
    if cx.is_metered() && cx.has_methods(from) && cx.program().is_interface(to) && !cx.has_methods(to) {
        let data = cx.word(value, Word::Value);
        cx.unless_zero(&data, |cx| _ = Tag::Adapted(from).put(cx, &data));
    }
}

/// A method is called on what an assertion has given, which may be a shell.
pub fn call<'p>(cx: &mut impl Lowering<'p>, selector: &Expr, target: &Target) {
    if let Callee::Method(value, _) = &target.callee
        && cx.plan().is_some_and(|plan| plan.is_asserted(selector.id))
    {
        let dynamic = Dynamic::Call { interface: cx.type_of(value), method: cx.ty(selector) };
        cx.bill(CALL, |cx| {
            let type_word = cx.word(value, Word::Type);
            cx.charge_dynamic(dynamic, type_word);
        });
    }
}

/// An assertion has found that an interface holds a `ty`.
pub fn assert<'p>(cx: &mut impl Lowering<'p>, value: &Operand, ty: TypeId) {
    if may_be_message(cx, value, ty) {
        cx.runtime("takeString", [value.clone()]);
    }
    let is_known = |dynamic: &_| {
        matches!(dynamic, Dynamic::Assertion { .. }) && inherits(cx.program(), cx.type_of(value), ty)
    };
    if let Some(dynamic) = work_to_narrow(cx, value, ty).filter(|dynamic| !is_known(dynamic)) {
        cx.bill(ASSERT, |cx| {
            let [type_word, data] = [Word::Type, Word::Value].map(|word| cx.word(value, word));
            if cx.has_methods(cx.type_of(value)) {
                return cx.charge_dynamic(dynamic, type_word);
            }
            let is_adapted = Tag::Adapted(ty).is_on(cx, &data);
            cx.either(is_adapted, |_| {}, |cx| cx.charge_dynamic(dynamic, type_word));
        });
    }
    // Each spelling of such a type is a struct of its own in C#.
    if matches!(cx.program().ty(ty), Type::Struct(fields) if !fields.is_empty()) {
        cx.bill(ASSERT, |cx| cx.charge(Object::Opaque("copying an unnamed struct by reflection".into())));
    }
}

/// A type switch tries the case `ty`, and takes it if `holds`.
pub fn try_case<'p>(cx: &mut impl Lowering<'p>, value: &Operand, ty: TypeId, holds: Operand) {
    identity::doubt_spelling(cx, ty, holds.clone());
    if may_be_message(cx, value, ty) {
        return cx.when(holds, |cx| _ = cx.runtime("takeString", [value.clone()]));
    }
    let Some(dynamic) = work_to_narrow(cx, value, ty) else { return };
    cx.when(holds, |cx| {
        cx.bill(ASSERT, |cx| {
            let type_word = cx.word(value, Word::Type);
            // The switch has stripped any adapter once already.
            if matches!(dynamic, Dynamic::Unwrapping { .. }) {
                cx.charge_dynamic(dynamic, type_word.clone());
            }
            cx.charge_dynamic(dynamic, type_word);
        });
    });
}

/// Whether a `ty` that comes out of an interface may be the text of a run-time error, which is a .NET string.
fn may_be_message<'p>(cx: &impl Lowering<'p>, value: &Operand, ty: TypeId) -> bool {
    ty == TypeId::STRING && cx.is_metered() && cx.type_of(value) == TypeId::ANY
}

/// What may allocate when an interface turns out to hold a `ty`.
fn work_to_narrow<'p>(cx: &impl Lowering<'p>, value: &Operand, ty: TypeId) -> Option<Dynamic> {
    let from = cx.type_of(value);
    match cx.program().is_interface(ty) {
        _ if !cx.is_metered() => None,
        true => cx.has_methods(ty).then_some(Dynamic::Assertion { interface: ty }),
        false => {
            (cx.has_methods(from) && !cx.is_pointer(ty)).then_some(Dynamic::Unwrapping { interface: from })
        }
    }
}

/// A value that has just been taken out of an interface, which shares its arrays.
pub fn leave<'p>(cx: &mut impl Lowering<'p>, value: Operand) -> Operand {
    let (ty, place) = (cx.type_of(&value), cx.spill(value.clone()));
    if cx.is_pointer(ty) && cx.lacks(Rule::FixNilAddress) {
        // A nil pointer went into the interface as the `NilBox`.
        let is_nil = cx.compare_zero(BinaryOp::Eq, &value);
        cx.when(is_nil, |cx| cx.store(place, nil::typed(cx, ty)));
    } else if arrays::needs_clone(cx, ty) && !cx.lacks(Rule::FixInterfaceArrays) {
        return arrays::clone(cx, place);
    }
    value
}
