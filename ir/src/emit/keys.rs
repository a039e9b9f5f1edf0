//! The keys of maps: what .NET's `Dictionary` boxes to hash one, and to compare it with those of the same hash.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Type, TypeId};

use super::context::Emit;
use super::limits::can_take_apart;
use super::{Lowering, arrays, boxes, declare, equality, maps};
use crate::Rule;
use crate::build::{Word, bits, boolean, int, type_word, zero};
use crate::layout::{Class, WORD};
use crate::mir::{BinaryOp, Doubted, Object, Operand, Place, Rvalue};
use crate::symbols::{Flag, Hidden};

declare! {
    SEARCH "hash-key": "m[k], with a struct, array or named string as key" => "HashCode.Combine(new object[]{…}), k.Equals((object)other)";
}

/// The hash of an array reads only so many elements, at its end.
const HASHED_ELEMENTS: u64 = 8;
/// The most entries of a map that zhbox goes through to find keys of the same hash.
const MOST_SCANNED: u64 = 64;

/// A key. go2cs does not clone its arrays, and with `fix-element-copy` only the map does, if the key is new.
pub fn key<'p>(cx: &mut impl Lowering<'p>, key: &'p Expr, ty: TypeId) -> Operand {
    if cx.ty(key) == ty && arrays::is_cloned_when_read(cx, key) && !cx.lacks(Rule::FixElementCopy) {
        return arrays::unbilled_clone(cx, key);
    }
    let value = arrays::cloned_under(cx, Rule::FixElementCopy, key, ty);
    // Unless a run can tell, a key that is read from a field is taken for the one that was stored.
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

/// Whether a search for this key allocates. A bill can then tell that C# searches twice in `m[k] op= v`.
pub fn are_charged<'p>(cx: &impl Lowering<'p>, key: &Operand) -> bool {
    let ty = cx.type_of(key);
    cx.is_metered()
        && can_take_apart(cx, ty)
        && (matches!(cx.layout(ty).class, Class::Struct | Class::Backed { .. } | Class::Interface)
            || equality::is_plain_wrapper(cx, ty))
}

/// Charges for hashing a key, and for each comparison with a key of the map.
pub(super) fn charge_search<'p>(cx: &mut impl Lowering<'p>, map: &Operand, key: &Operand) {
    cx.bill(SEARCH, |cx| {
        let entry = cx.eval(Rvalue::MapLookup { map: map.clone(), key: key.clone() }, TypeId::UNSAFE_POINTER);
        let place = cx.spill(key.clone());
        if equality::is_plain_wrapper(cx, place.ty) {
            cx.charge_boxing(place.ty);
        }
        charge_hash(cx, place.clone());
        charge_collisions(cx, map, place.clone(), &entry);
        cx.unless_zero(&entry, |cx| match cx.program().is_interface(place.ty) {
            true => charge_interface_hit(cx, entry.clone(), key),
            false => {
                // The stored key is equal to this one, and has arrays of its own.
                let stored = cx.metering(false, |cx| arrays::copy_of(cx, place.clone(), place.ty));
                charge_comparison(cx, [key.clone(), stored]);
            }
        });
    });
}

/// The body of the method that hashes a value which an interface holds.
pub fn hash_method<'p>(cx: &mut impl Lowering<'p>, value: Place) {
    if can_take_apart(cx, value.ty) {
        cx.bill(SEARCH, |cx| charge_hash(cx, value));
    }
}

/// Generated code hashes the parts of a value as objects.
fn charge_hash<'p>(cx: &mut impl Lowering<'p>, value: Place) {
    match *cx.program().under(value.ty) {
        Type::Struct(ref fields) if fields.is_empty() => cx.charge_boxing(value.ty),
        Type::Struct(ref fields) => cx.charge_references(fields.len()),
        Type::Basic(kind) if kind.is_string() && cx.is_named(value.ty) => cx.charge_boxing(TypeId::STRING),
        Type::Interface(_) => {
            let interface = cx.load(value.clone());
            cx.call_hidden(&interface, Hidden::Hash, Vec::new());
        }
        _ => {}
    }
    for_hashed_parts(cx, value, &mut |cx, part| {
        cx.charge_boxing(part.ty);
        charge_hash(cx, part);
    });
}

/// Visits the fields of a struct, or the elements of an array that its hash reads.
fn for_hashed_parts<'p, L: Lowering<'p>>(cx: &mut L, value: Place, visit: &mut dyn FnMut(&mut L, Place)) {
    match cx.layout(value.ty).class {
        Class::Struct => {
            for index in 0..cx.program().fields(value.ty).len() {
                let field = cx.field(value.clone(), index);
                visit(cx, field);
            }
        }
        Class::Backed { elem, len } => {
            let (data, count) =
                (cx.eval(Rvalue::Load(value), TypeId::UNSAFE_POINTER), len.min(HASHED_ELEMENTS));
            cx.unless_zero(&data.clone(), |cx| {
                cx.repeat(int(count), |cx, index| {
                    let (first, index) = (cx.spill(data), cx.binary(BinaryOp::Add, index, int(len - count)));
                    let element = cx.unchecked(first, index, elem);
                    visit(cx, element);
                });
            });
        }
        _ => {}
    }
}

/// Visits the numbers, strings and references that the hash of a value is made of.
fn for_hashed_scalars<'p, L: Lowering<'p>>(cx: &mut L, value: Place, visit: &mut dyn FnMut(&mut L, Place)) {
    match cx.layout(value.ty).class {
        Class::Struct | Class::Backed { .. } => {
            for_hashed_parts(cx, value, &mut |cx, part| for_hashed_scalars(cx, part, visit));
        }
        _ => visit(cx, value),
    }
}

fn is_wide_integer<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    let layout = cx.layout(ty);
    matches!(layout.class, Class::Signed | Class::Unsigned) && layout.size == WORD
}

/// Whether a scalar is a NaN, or an interface that holds one.
fn is_unlike_itself<'p>(cx: &mut impl Lowering<'p>, scalar: &Place) -> Option<Operand> {
    matches!(cx.layout(scalar.ty).class, Class::Float | Class::Interface).then(|| {
        let value = cx.load(scalar.clone());
        cx.compare(BinaryOp::Ne, value.clone(), value)
    })
}

/// Whether the type of a key has had keys that share a hash for more than chance: those with a NaN, with a negative
/// integer, whose halves cancel out, or with elements that the hash skips.
fn may_collide<'p>(cx: &mut impl Lowering<'p>, key: &Place) -> Operand {
    if matches!(cx.layout(key.ty).class, Class::Backed { len, .. } if len > HASHED_ELEMENTS) {
        return boolean(true);
    }
    let flag = cx.flag(Flag::Collides(key.ty));
    for_hashed_scalars(cx, key.clone(), &mut |cx, scalar| {
        let is_odd = match cx.layout(scalar.ty).class {
            Class::Signed if is_wide_integer(cx, scalar.ty) => {
                let value = cx.load(scalar);
                Some(cx.compare_zero(BinaryOp::Lt, &value))
            }
            _ => is_unlike_itself(cx, &scalar),
        };
        is_odd.into_iter().for_each(|is_odd| cx.when(is_odd, |cx| cx.store(flag.clone(), boolean(true))));
    });
    cx.load(flag)
}

/// A number that two keys share if they share their hash on .NET.
fn fingerprint<'p>(cx: &mut impl Lowering<'p>, key: Place) -> Operand {
    let result = cx.eval(Rvalue::Use(zero(TypeId::UINT64)), TypeId::UINT64);
    let total = cx.spill(result.clone());
    for_hashed_scalars(cx, key, &mut |cx, scalar| {
        let mut copy = cx.spilled_copy(scalar);
        if is_wide_integer(cx, copy.ty) {
            let value = cx.eval(Rvalue::Load(copy), TypeId::UINT64);
            let high = cx.binary(BinaryOp::Shr, value.clone(), bits(u32::BITS.into(), TypeId::UINT64));
            let folded = cx.binary(BinaryOp::Xor, value, high);
            let folded = cx.convert_number(folded, TypeId::UINT32);
            copy = cx.spill(folded);
        }
        let is_skipped = is_unlike_itself(cx, &copy).unwrap_or(boolean(false));
        let (ty, address) = (type_word(copy.ty), cx.borrow(copy));
        cx.either(
            is_skipped,
            |cx| cx.increment(&result),
            |cx| {
                let hash = cx.intrinsic("Hash", [ty, address, result.clone()]).remove(0);
                cx.store(total.clone(), hash);
            },
        );
    });
    result
}

/// A search compares its key with each other one of the same hash, from the latest back to its own `entry`.
fn charge_collisions<'p, L: Lowering<'p>>(cx: &mut L, map: &Operand, key: Place, entry: &Operand) {
    if equality::is_plain_wrapper(cx, key.ty) {
        return;
    }
    let scan = |cx: &mut L| {
        let (cursor, wanted) = (cx.temp(cx.runtime_type("keyCursor")), fingerprint(cx, key.clone()));
        cx.store(cursor.clone(), zero(cursor.ty));
        let (again, done, cursor) = (cx.new_block(), cx.new_block(), cx.borrow(cursor));
        cx.enter(again);
        let other = cx.runtime("nextLaterKey", [cursor, map.clone(), entry.clone()]).remove(0);
        let is_done = cx.compare_zero(BinaryOp::Eq, &other);
        cx.goto_if(is_done, done);
        let other = cx.deref(other, key.ty);
        let found = fingerprint(cx, other.clone());
        let collides = cx.compare(BinaryOp::Eq, found, wanted);
        cx.when(collides, |cx| {
            let sides = [other, key.clone()].map(|side| cx.load(side));
            charge_comparison(cx, sides);
        });
        cx.goto(again);
        cx.enter(done);
    };
    let may_collide = may_collide(cx, &key);
    cx.when(may_collide, |cx| {
        maps::unless_empty(cx, map, |cx| {
            let len = maps::length(cx, map);
            let is_small = cx.compare(BinaryOp::Le, len, int(MOST_SCANNED));
            let reason = "keys of this type may share a hash on .NET, and each comparison of two allocates";
            cx.either(is_small, scan, |cx| cx.charge(Object::Doubt(Doubted::Bytes, reason.into())));
        });
    });
}

/// `Equals`, which takes one key as an object.
fn charge_comparison<'p>(cx: &mut impl Lowering<'p>, keys: [Operand; 2]) {
    let ty = cx.type_of(&keys[0]);
    if matches!(cx.layout(ty).class, Class::Struct | Class::Backed { .. }) {
        cx.charge_boxing(ty);
    }
    equality::charge_values(cx, keys);
}

/// golib's comparer asks whether two keys are one object, before it compares their values.
fn charge_interface_hit<'p>(cx: &mut impl Lowering<'p>, entry: Operand, key: &Operand) {
    let is_fresh = key.local().is_some_and(|local| cx.emitted().fresh_boxes.contains(&local));
    let (boxed, is_known) = (cx.retype(key.clone(), TypeId::ANY), cx.symbols().layouts.keeps_identities());
    let answers = cx.runtime("isStoredKey", [entry, boxed, boolean(is_known), boolean(!is_fresh)]);
    let reason = "a key costs nothing to find if it is the very object that was stored";
    cx.when(answers[1].clone(), |cx| cx.charge(Object::Doubt(Doubted::Bytes, reason.into())));
    let is_other = cx.not(answers[0].clone());
    cx.when(is_other, |cx| equality::charge_values(cx, [key.clone(), key.clone()]));
}

/// Makes an `interface` that `value` has just entered an object of its own, if a run is to tell such objects apart.
/// Otherwise all that hold one constant, or a value of no size, would share their data.
pub fn give_identity<'p>(cx: &mut impl Lowering<'p>, value: &Operand, interface: &Operand) {
    let (ty, layouts) = (cx.type_of(value), &cx.symbols().layouts);
    let is_empty = cx.layout(ty).size == 0;
    if layouts.keeps_identities() && !layouts.is_direct(ty) && (is_empty || value.local().is_none()) {
        let cell = cx.new_cell(if is_empty { TypeId::BYTE } else { ty });
        let (copy, data) = (cx.deref(cell.clone(), ty), cx.spill(interface.clone()).word(Word::Value));
        cx.store(copy, value.clone());
        cx.store(data, cell);
    }
}
