//! Maps, which are .NET's `Dictionary`, and their tables.

use zhbox_frontend::TypeId;

use super::context::Emit;
use super::{Lowering, arrays, assumptions, declare, keys};
use crate::Rule;
use crate::build::int;
use crate::mir::{BinaryOp, Object, Operand, Rvalue};

declare! {
    MAKE "make-map": "make(map[K]V, n)" => "new map<K, V>(n)";
    INSERT "insert-key": "m[k] = v" => "m[k] = v;, which may grow the table";
}

/// The room that a literal of so many entries asks for. C#'s collection initialiser asks for none.
pub fn room_for_literal<'p>(cx: &impl Lowering<'p>, entries: usize) -> Option<Operand> {
    (!cx.is_converted()).then(|| int(entries as u64))
}

/// A new map, with a table if it is asked for room.
pub fn make<'p>(cx: &mut impl Lowering<'p>, ty: TypeId, room: Option<Operand>) {
    let (key, value) = cx.key_and_value(ty);
    if let Some(room) = room.as_ref().filter(|room| room.local().is_some() && cx.lacks(Rule::FixMakeCheck)) {
        let is_negative = cx.compare_zero(BinaryOp::Lt, room);
        cx.when(is_negative, |cx| cx.raise("crashNegativeSize", []));
    }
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
    if keys::are_charged(cx, &key) {
        keys::charge_search(cx, &map, &key);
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
    if keys::are_charged(cx, key) {
        unless_empty(cx, map, |cx| keys::charge_search(cx, map, key));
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
