//! Drops a test for a word that is filled on first use, such as an array's lazy backing, when an earlier
//! test has seen to it.
//!
//! Filling one word changes no word that is filled already. Any other store may.

use super::cells::Cells;
use crate::lir::{Address, Block, Body, Cond, End, Inst, Loc, Num, Op, Test, Value};

/// The most words that are remembered.
const MAX_FILLED: usize = 8;

/// A block that ends by loading a word, and fills it on a detour if it is zero.
struct Fill {
    word: Address,
    into: Loc,
    join: usize,
}

pub fn drop_repeats(body: &mut Body, cells: &Cells) {
    let entries = body.entries();
    let mut arriving: Vec<Vec<(Address, Loc)>> = vec![Vec::new(); body.blocks.len()];
    for index in 0..body.blocks.len() {
        let Some(Fill { word, into, join }) = Fill::of(&body.blocks, index, &entries) else { continue };
        let Block { insts, end } = &mut body.blocks[index];
        let (load, before) = insts.split_last_mut().expect("a fill has its load");
        if !cells.holds_operands(&mut load.op) || word.mentions(into.var) {
            continue;
        }
        let mut filled = std::mem::take(&mut arriving[index]);
        before.iter_mut().for_each(|inst| forget_changed(&mut filled, &mut inst.op, cells));
        let holder = filled.iter().find(|each| each.0 == word).map(|each| each.1);
        forget_changed(&mut filled, &mut load.op, cells);
        if let Some(holder) = holder {
            (load.op, *end) = (Op::Move { dst: into, src: holder.into(), size: 8 }, End::Goto(join));
        } else {
            let End::Branch { then: detour, .. } = *end else { continue };
            let detour = body.blocks[detour].insts.iter_mut().filter(|inst| !inst.op.may_write_memory());
            detour.for_each(|inst| forget_changed(&mut filled, &mut inst.op, cells));
            filled.truncate(MAX_FILLED - 1);
            filled.push((word, into));
        }
        arriving[join] = filled;
    }
}

fn forget_changed(filled: &mut Vec<(Address, Loc)>, op: &mut Op, cells: &Cells) {
    if cells.changes_memory(op) {
        filled.clear();
    }
    op.writes(|loc, _| filled.retain(|(word, holder)| holder.var != loc.var && !word.mentions(loc.var)));
}

impl Fill {
    fn of(blocks: &[Block], index: usize, entries: &[u32]) -> Option<Fill> {
        let Block { insts, end: End::Branch { test, then, otherwise: join } } = &blocks[index] else {
            return None;
        };
        let Op::Load { dst: into, from: word, size: 8 } = &insts.last()?.op else { return None };
        let detour = &blocks[*then];
        let [charges @ .., new, copy, store] = &detour.insts[..] else { return None };
        let Op::New { dst: made, .. } = new.op else { return None };
        let made = Value::At(made);
        let is_fill = matches!(*test, Test { cond: Cond::Eq, num: Num::U64, a, b: Value::Imm(0) } if a == Value::At(*into))
            && charges.iter().all(|Inst { op, .. }| matches!(op, Op::Charge(..)))
            && matches!(copy.op, Op::Move { dst, src, size: 8 } if (dst, src) == (*into, made))
            && matches!(&store.op, Op::Store { to, src, size: 8 } if (to, *src) == (word, made))
            && matches!(detour.end, End::Goto(next) if next == *join)
            && (entries[*then], entries[*join]) == (1, 2)
            && *join > index;
        is_fill.then_some(Fill { word: **word, into: *into, join: *join })
    }
}
