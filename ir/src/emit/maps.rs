//! Maps, which are .NET's `Dictionary`: their tables, and what it boxes to hash and compare a key.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Type, TypeId};

use super::context::Emit;
use super::limits::can_take_apart;
use super::{Lowering, arrays, assumptions, boxes, declare, equality};
use crate::Rule;
use crate::build::{boolean, int};
use crate::layout::Class;
use crate::mir::{BinaryOp, Doubted, Object, Operand, Rvalue};

declare! {
    MAKE "make-map": "make(map[K]V, n)" => "new map<K, V>(n)";
    INSERT "insert-key": "m[k] = v" => "m[k] = v;, which may grow the table";
    SEARCH "hash-key": "m[k], with a struct, array or named string as key" => "HashCode.Combine(new object[]{…}), k.Equals((object)other)";
}

/// A key. go2cs does not clone its arrays, and with `fix-element-copy` only the map does, if the key is new.
pub fn key<'p>(cx: &mut impl Lowering<'p>, key: &'p Expr, ty: TypeId) -> Operand {
    if cx.ty(key) == ty && arrays::is_cloned_when_read(cx, key) && !cx.lacks(Rule::FixElementCopy) {
        return arrays::unbilled_clone(cx, key);
    }
    let value = arrays::cloned_under(cx, Rule::FixElementCopy, key, ty);
    // A key that is read from a field is taken for the one that was stored, and any other for a new object.
    if cx.is_metered()
        && cx.program().is_interface(ty)
        && (cx.ty(key) != ty || cx.selected_field(key).is_none())
    {
        let copy = cx.eval(Rvalue::Use(value), ty);
        boxes::note_fresh(cx, &copy);
        return copy;
    }
    value
}

/// The room that a literal of so many entries asks for. C#'s collection initialiser asks for none.
pub fn room_for_literal<'p>(cx: &impl Lowering<'p>, entries: usize) -> Option<Operand> {
    (!cx.is_converted()).then(|| int(entries as u64))
}

/// A new map, with a table if it is asked for room.
pub fn make<'p>(cx: &mut impl Lowering<'p>, ty: TypeId, room: Option<Operand>) {
    let (key, value) = cx.key_and_value(ty);
    cx.bill(MAKE, |cx| {
        cx.charge_class("map", &[key, value]);
        if let Some(room) = room {
            let is_sized = cx.compare_zero(BinaryOp::Gt, &room);
            cx.when(is_sized, |cx| cx.charge_run(Object::MapTable { key, value }, room));
        }
    });
}

/// The address of a key's value, which is added if need be.
pub fn insert<'p, L: Lowering<'p>>(cx: &mut L, map: Operand, key: Operand) -> Operand {
    if is_searched_twice(cx, &key) {
        charge_search(cx, &map, &key);
    }
    let (key_ty, value) = cx.key_and_value(cx.type_of(&map));
    if cx.is_metered() && arrays::needs_clone(cx, key_ty) && cx.has(Rule::FixElementCopy) {
        let found = cx.eval(Rvalue::MapLookup { map: map.clone(), key: key.clone() }, TypeId::UNSAFE_POINTER);
        let (is_new, key) = (cx.compare_zero(BinaryOp::Eq, &found), cx.spill(key.clone()));
        cx.when(is_new, |cx| drop(arrays::clone(cx, key)));
    }
    let entry = cx.temp(TypeId::UNSAFE_POINTER);
    let insert = |cx: &mut L, growth| {
        cx.assign(entry.clone(), Rvalue::MapInsert { map: map.clone(), key: key.clone(), growth })
    };
    match cx.is_metered() {
        true => cx.bill(INSERT, |cx| {
            assumptions::with_site(cx, Object::MapTable { key: key_ty, value }, None, insert)
        }),
        false => insert(cx, None),
    }
    cx.read(entry)
}

/// A lookup or a deletion, which an empty map skips.
pub fn search<'p>(cx: &mut impl Lowering<'p>, map: &Operand, key: &Operand) {
    if is_searched_twice(cx, key) {
        unless_empty(cx, map, |cx| charge_search(cx, map, key));
    }
}

/// That of a map that is not nil.
pub(super) fn length<'p>(cx: &mut impl Lowering<'p>, map: &Operand) -> Operand {
    let len = cx.deref(map.clone(), TypeId::INT);
    cx.load(len)
}

/// Runs `body` if a map has entries.
pub(super) fn unless_empty<'p, L: Lowering<'p>>(cx: &mut L, map: &Operand, body: impl FnOnce(&mut L)) {
    cx.unless_zero(map, |cx| {
        let len = length(cx, map);
        cx.unless_zero(&len, body);
    });
}

/// C# searches twice for the key of `m[k] op= v`. This is whether a bill can tell, as each search allocates.
pub fn is_searched_twice<'p>(cx: &impl Lowering<'p>, key: &Operand) -> bool {
    let ty = cx.type_of(key);
    cx.is_metered()
        && can_take_apart(cx, ty)
        && match cx.layout(ty).class {
            Class::Struct | Class::Backed { .. } | Class::Interface => true,
            class => class == Class::String && ty != TypeId::STRING,
        }
}

/// Charges for hashing a key, and for comparing it if it is there.
fn charge_search<'p>(cx: &mut impl Lowering<'p>, map: &Operand, key: &Operand) {
    let ty = cx.type_of(key);
    cx.bill(SEARCH, |cx| {
        charge_hash(cx, ty);
        let entry = cx.eval(Rvalue::MapLookup { map: map.clone(), key: key.clone() }, TypeId::UNSAFE_POINTER);
        cx.unless_zero(&entry, |cx| {
            if cx.program().is_interface(ty) {
                return charge_interface_hit(cx, entry.clone(), key);
            }
            let place = cx.spill(key.clone());
            if matches!(cx.layout(ty).class, Class::Struct | Class::Backed { .. }) {
                cx.charge_boxing(ty);
            }
            // The stored key is equal to this one, and has arrays of its own.
            let stored = cx.metering(false, |cx| arrays::copy_of(cx, place, ty));
            equality::charge_values(cx, [key.clone(), stored]);
        });
    });
}

/// golib's comparer asks whether two keys are one object, before it compares their values.
fn charge_interface_hit<'p>(cx: &mut impl Lowering<'p>, entry: Operand, key: &Operand) {
    let is_fresh = key.local().is_some_and(|local| cx.emitted().fresh_boxes.contains(&local));
    let boxed = cx.retype(key.clone(), TypeId::ANY);
    let answers = cx.runtime("isStoredKey", [entry, boxed, boolean(!is_fresh)]);
    let reason = "a key costs nothing to find if it is the very object that was stored";
    cx.when(answers[1].clone(), |cx| cx.charge(Object::Doubt(Doubted::Bytes, reason.into())));
    let is_other = cx.not(answers[0].clone());
    cx.when(is_other, |cx| equality::charge_values(cx, [key.clone(), key.clone()]));
}

/// Generated code hashes the parts of a value as objects.
fn charge_hash<'p>(cx: &mut impl Lowering<'p>, ty: TypeId) {
    let parts: Vec<TypeId> = match *cx.program().under(ty) {
        Type::Struct(ref fields) => fields.iter().map(|field| field.ty).collect(),
        Type::Array { len, elem } => {
            return cx.repeat(int(len), |cx, _| {
                cx.charge_boxing(elem);
                charge_hash(cx, elem);
            });
        }
        Type::Basic(kind) if kind.is_string() && ty != TypeId::STRING => vec![TypeId::STRING],
        _ => return,
    };
    cx.charge_references(parts.len());
    for part in parts {
        cx.charge_boxing(part);
        charge_hash(cx, part);
    }
}
