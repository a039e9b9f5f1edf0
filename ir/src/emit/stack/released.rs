//! The check for uses of a released slot, which goes ahead of everything that follows an address.
//!
//! `runtime/slots.go` poisons every word of a released object, and never hands its memory out again while anything
//! points to it. So a check is one load and one comparison, and needs no table.

use zhbox_frontend::{Type, TypeId};

use crate::build::{Moment, Word, bits, int};
use crate::emit::Lowering;
use crate::layout::{Class, WORD};
use crate::mir::{
    BinaryOp, Callee, Func, FuncKind, Indexed, Local, NIL_BOX, Op, Operand, Place, Root, Rvalue, Step,
};

/// The high half of a poisoned word, as `poisonMark` has it.
const MARK: u64 = 0xdead_5107;

/// The file that writes the poison.
const POISONER: &str = "runtime/slots.go";

/// The intrinsics that follow a raw address. The first three do so only if their last argument is not 0.
const SIZED_READERS: [&str; 3] = ["Memmove", "Memclr", "Write"];
const READERS: [&str; 9] =
    ["Pack", "Unpack", "Equal", "Hash", "MapLookup", "MapInsert", "MapDelete", "MapClear", "MapClone"];

/// Adds the checks to the function in hand.
pub(super) fn check_uses<'p>(cx: &mut impl Lowering<'p>) {
    let file = cx.symbols().info(cx.code().func).span.file;
    if file != zhbox_frontend::Span::NONE.file && cx.program().file(file).path.ends_with(POISONER) {
        return;
    }
    // The locals that are known to point to live objects. Only a call, or another goroutine, can release one.
    let mut live = Vec::new();
    cx.rebuild(|cx, moment| match moment {
        Moment::Before(Op::Assign(place, rvalue)) => {
            value(cx, rvalue, &mut live);
            access(cx, place, true, &mut live);
            live.retain(|&local| {
                place.root != Root::Local(local) || place.steps.iter().any(Step::is_indirect)
            });
        }
        Moment::Before(Op::Call { callee, args, .. }) => {
            match *callee {
                Callee::Static(func) => arguments(cx, func, args),
                Callee::Value(ref closure) => pointee(cx, closure),
                Callee::Method(..) => {}
            }
            live.clear();
        }
        Moment::Before(Op::Tick) | Moment::End(_) => live.clear(),
        _ => {}
    });
}

fn value<'p>(cx: &mut impl Lowering<'p>, rvalue: &Rvalue, live: &mut Vec<Local>) {
    match rvalue {
        Rvalue::Load(place) => access(cx, place, true, live),
        Rvalue::Address(place) => access(cx, place, false, live),
        Rvalue::Binary(_, left, right) => [left, right].into_iter().for_each(|it| text(cx, it)),
        Rvalue::MapLookup { map, key } | Rvalue::MapInsert { map, key, .. } => {
            pointee(cx, map);
            text(cx, key);
        }
        Rvalue::Unwrap { value, ty } if !cx.symbols().layouts.is_direct(*ty) => {
            let data = cx.word(value, Word::Value);
            check(cx, data, true);
        }
        _ => {}
    }
}

/// Checks each address that is read on the way to a place, and the place itself if it `is_touched`.
fn access<'p>(cx: &mut impl Lowering<'p>, place: &Place, is_touched: bool, live: &mut Vec<Local>) {
    let hops: Vec<usize> = (0..place.steps.len()).filter(|&at| place.steps[at].is_indirect()).collect();
    let on_the_way = hops.iter().skip(1).map(|&end| (end, TypeId::UINTPTR));
    let last = (is_touched && !hops.is_empty() && cx.layout(place.ty).size > 0)
        .then_some((place.steps.len(), place.ty));
    for (order, (end, ty)) in on_the_way.chain(last).enumerate() {
        if let (Root::Local(local), 0, 0) = (place.root, order, hops[0]) {
            if live.contains(&local) {
                continue;
            }
            live.push(local);
        }
        let address = cx.borrow(Place { root: place.root, steps: place.steps[..end].into(), ty });
        check(cx, address, cx.layout(ty).align >= WORD);
    }
}

/// What an intrinsic is given, it may read.
fn arguments<'p>(cx: &mut impl Lowering<'p>, callee: Func, args: &[Operand]) {
    let info = cx.symbols().info(callee);
    if info.kind != FuncKind::Intrinsic {
        return;
    }
    let name = info.name.rsplit('.').next().unwrap_or_default();
    let (is_sized, reads) = (SIZED_READERS.contains(&name), READERS.contains(&name));
    for arg in args {
        let ty = cx.type_of(arg);
        match *cx.program().under(ty) {
            Type::Slice(elem) if cx.layout(elem).size > 0 => elements(cx, arg),
            Type::Pointer(to) if cx.layout(to).size > 0 && !is_sized => pointee(cx, arg),
            _ if cx.layout(ty).class == Class::String => text(cx, arg),
            _ if !matches!(cx.layout(ty).class, Class::Address | Class::Backed { .. }) => {}
            _ if is_sized => cx.unless_zero(&args[args.len() - 1], |cx| pointee(cx, arg)),
            _ if reads => pointee(cx, arg),
            _ => {}
        }
    }
}

fn text<'p>(cx: &mut impl Lowering<'p>, value: &Operand) {
    if cx.layout(cx.type_of(value)).class == Class::String {
        elements(cx, value);
    }
}

fn elements<'p>(cx: &mut impl Lowering<'p>, sequence: &Operand) {
    if sequence.local().is_some() {
        let [data, len] = [Word::Data, Word::Len].map(|word| cx.word(sequence, word));
        cx.unless_zero(&len, |cx| pointee(cx, &data));
    }
}

fn pointee<'p>(cx: &mut impl Lowering<'p>, pointer: &Operand) {
    if pointer.local().is_some() {
        let address = cx.eval(Rvalue::Use(pointer.clone()), TypeId::UINTPTR);
        let is_set = cx.compare(BinaryOp::Gt, address.clone(), bits(NIL_BOX, TypeId::UINTPTR));
        cx.when(is_set, |cx| check(cx, address, false));
    }
}

/// Ends the run if the word that holds this address is poisoned.
fn check<'p>(cx: &mut impl Lowering<'p>, address: Operand, is_aligned: bool) {
    let word = match is_aligned {
        true => address,
        false => cx.eval(
            Rvalue::Binary(BinaryOp::And, address, bits(!(WORD - 1), TypeId::UINTPTR)),
            TypeId::UINTPTR,
        ),
    };
    let high = Step::Index { index: int(1), stride: WORD / 2, of: Indexed::Unchecked };
    let high = cx.spill(word.clone()).then(high, TypeId::UINT32);
    let high = cx.load(high);
    let is_marked = cx.compare(BinaryOp::Eq, high, bits(MARK, TypeId::UINT32));
    cx.when(is_marked, |cx| drop(cx.runtime("checkPoison", [word])));
}
