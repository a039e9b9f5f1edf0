//! How a replacement asks about the rules, and declares what the C# that it stands for allocates.
//!
//! It calls the functions of `internal/zhbox`'s `model.go`. They are expanded here into the same operations as
//! converted code has, so a rule reprices both.

use smallvec::smallvec;
use zhbox_frontend::ast::{Expr, FuncDecl};
use zhbox_frontend::{TypeId, Value};

use super::context::{Emit, Frame, TEXT};
use super::{Lowering, all_operations, boxes, declare, interfaces, pins};
use crate::Rule;
use crate::build::{Values, boolean, type_word};
use crate::mir::{Amount, Doubted, Object, Operand};
use crate::symbols::INTRINSICS;

declare! {
    HAND_WRITTEN "hand-written": "a call into sync, reflect, time or runtime" => "what go2cs writes by hand for it";
    MAKE_CHANNEL "make-channel": "make(chan T, n)" => "new channel<T>(n)";
    COMMUNICATE "communicate": "c <- v, <-c" => "c.ᐸꟷ(v), ᐸꟷ(c), which may park";
    SELECT "select": "select { case <-c: … }" => "switch (select(ᐸꟷ(c, ꓸꓸꓸ))) { … }";
    PANIC "panic": "panic(v)" => "throw panic(v);";
}

/// The directive that names the operation which each call of a replacement function is.
const IS: &str = "zhbox:operation";
/// The same for a function that does a part of one.
const IS_PART_OF: &str = "zhbox:part-of";

impl Frame<'_> {
    /// The same state, for the body of a declaration that may name its operation.
    pub fn of_declaration(self, decl: &FuncDecl) -> Self {
        Frame {
            operation: named(decl, IS).or_else(|| named(decl, IS_PART_OF)).unwrap_or(self.operation),
            ..self
        }
    }
}

/// Starts the body of a declaration. If each call of it is an operation, that is counted.
pub fn enter<'p>(cx: &mut impl Lowering<'p>, decl: &FuncDecl) {
    if let Some(operation) = named(decl, IS).filter(|_| !cx.is_go()) {
        cx.metering(true, |cx| cx.bill(operation, |_| {}));
    }
}

fn named(decl: &FuncDecl, directive: &str) -> Option<&'static crate::mir::Operation> {
    let name = decl.directive(directive)?.args.trim();
    all_operations().find(|operation| operation.name == name)
}

/// A case of a `select` boxes the `ty` that it would send, whether or not it has a channel.
pub fn offer<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) {
    cx.bill(SELECT, |cx| cx.charge_boxing(ty));
}

/// Expands a call if it is one of the model's.
pub fn expand<'p>(cx: &mut impl Lowering<'p>, func: &'p Expr, args: &'p [Expr]) -> Option<Values> {
    let (program, info) = (cx.program(), cx.info());
    let callee = program.object(info.named_object(func)?);
    if callee.func().is_none() || program.package(callee.package?).path != INTRINSICS {
        return None;
    }
    let written = info.instance(func.id).map_or(&[][..], |instance| &instance.type_args);
    let types: Vec<_> = written.iter().map(|&ty| cx.concrete(ty)).collect();
    let constants: Vec<_> = args.iter().map(|arg| info.constant(arg.id)).collect();
    let text = constants.first().and_then(|&it| it?.as_bytes()).and_then(|bytes| str::from_utf8(bytes).ok());
    match callee.name.as_str() {
        "TypeFor" => Some(smallvec![type_word(types[0])]),
        "Rule" if text == Some("go") => Some(smallvec![boolean(cx.is_go())]),
        "Rule" => Some(smallvec![boolean(cx.has(Rule::named(text?)?))]),
        name => {
            let what = name.strip_prefix("Charge")?;
            if !cx.is_go() {
                let operands: Vec<_> = args.iter().map(|arg| cx.operand(arg)).collect();
                let is_counted = constants.last().and_then(|&it| it).and_then(Value::as_bool);
                cx.metering(true, |cx| charge(cx, what, &types, &operands, text, is_counted))?;
            }
            Some(Values::new())
        }
    }
}

/// Makes the charge of `Charge…`, whose first argument may be a `name` and whose last may be `is_counted`.
fn charge<'p>(
    cx: &mut impl Lowering<'p>,
    what: &str,
    types: &[TypeId],
    operands: &[Operand],
    name: Option<&str>,
    is_counted: Option<bool>,
) -> Option<()> {
    match (what, types, operands) {
        ("Box", &[ty], _) => cx.bill(boxes::NEW, |cx| boxes::charge_standard(cx, ty, None)),
        ("Field", &[ty, _], [owner, field]) => boxes::charge_field(cx, owner, field, ty),
        ("FieldBox", &[ty], _) => cx.bill(boxes::FIELD, |cx| cx.charge(Object::FieldBox(ty))),
        ("Element", &[ty], _) => cx.bill(boxes::ELEMENT, |cx| boxes::charge_element(cx, cx.elem(ty), ty)),
        ("ElementBox", &[ty], _) => cx.bill(boxes::ELEMENT, |cx| cx.charge(Object::ElementBox(ty))),
        ("Interface", &[ty, interface], _) => interfaces::enter(cx, ty, interface),
        ("Pin", _, [address]) => cx.bill(pins::PIN, |cx| pins::charge(cx, address)),
        _ => {
            let (object, amount) = match (what, operands) {
                ("Delegate", _) => (Object::Delegate, Amount::One),
                ("Backing", [len, _]) => (
                    Object::Backing { element: types[0], counted: is_counted? },
                    Amount::Elements(len.clone()),
                ),
                ("Text", [len]) => (TEXT, Amount::Elements(len.clone())),
                ("Boxed", [ty]) => (Object::Boxed { ty: None, counted: false }, Amount::Dynamic(ty.clone())),
                ("Class" | "ClassOf", _) => (Object::class(name?, types), Amount::One),
                ("ClassFor", [_, ty]) => (Object::class(name?, &[]), Amount::Dynamic(ty.clone())),
                ("Doubt", _) => (Object::Doubt(Doubted::Count, name?.into()), Amount::One),
                ("Opaque", _) => (Object::Opaque(name?.into()), Amount::One),
                _ => return None,
            };
            cx.charge_for(None, object, amount);
        }
    }
    Some(())
}
