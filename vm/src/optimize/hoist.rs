//! Takes out of a simple loop what every round computes alike.
//!
//! The first round runs whole, so a panic comes where it did. So does the first after each preemption,
//! when other goroutines may have changed memory.

use hashbrown::HashMap;

use super::cells::Cells;
use crate::lir::{Access, Block, Body, End, Inst, Op, Value};

/// The longest loop that is copied.
const MAX_LENGTH: usize = 48;

/// Only for a body that is about to be translated: no other pass knows [`End::Tick`].
pub fn hoist_invariants(body: &mut Body) {
    let is_loop = |(index, block): (usize, &Block)| block.end.successors().contains(&index).then_some(index);
    let loops: Vec<_> = body.blocks.iter().enumerate().filter_map(is_loop).collect();
    if loops.is_empty() {
        return;
    }
    let cells = Cells::of(body);
    for index in loops {
        let insts = &mut body.blocks[index].insts;
        if insts.len() <= MAX_LENGTH
            && !insts.iter().any(|inst| matches!(inst.op, Op::Call(_)))
            && let Some(tick) =
                insts.iter().position(is_tick).filter(|&at| !insts[at + 1..].iter().any(is_tick))
            && let varying = varying(insts, tick, &cells)
            && varying.len() < tick
        {
            split(&mut body.blocks, index, tick, varying);
        }
    }
    body.sort_blocks();
}

fn is_tick(inst: &Inst) -> bool {
    matches!(inst.op, Op::Tick)
}

/// The instructions before the tick that a later round must run again.
fn varying(insts: &mut [Inst], tick: usize, cells: &Cells) -> Vec<Inst> {
    let (mut writes, mut changes_memory) = (HashMap::<usize, u32>::new(), false);
    for inst in insts.iter_mut().filter(|inst| !is_tick(inst)) {
        changes_memory |= cells.changes_memory(&mut inst.op);
        inst.op.writes(|loc, size| {
            cells.range(*loc, size).for_each(|cell| *writes.entry(cell).or_default() += 1);
        });
    }
    let mut varying = insts[..tick].to_vec();
    varying.retain_mut(|Inst { op, .. }| {
        let mut is_invariant = match op {
            Op::Load { .. } => !changes_memory,
            Op::Move { .. } | Op::Unary { .. } | Op::Binary { .. } | Op::Lea { .. } | Op::NilCheck(_) => true,
            _ => false,
        } && cells.holds_operands(op);
        op.visit(|access| match access {
            Access::Read(Value::At(loc), size) => {
                is_invariant &= cells.range(*loc, size).all(|cell| !writes.contains_key(&cell))
            }
            Access::Write(loc, size) => {
                is_invariant &= cells.range(*loc, size).all(|cell| writes[&cell] == 1)
            }
            Access::Read(..) | Access::Pin(_) => {}
        });
        if is_invariant {
            op.writes(|loc, size| cells.range(*loc, size).for_each(|cell| _ = writes.remove(&cell)));
        }
        !is_invariant
    });
    varying
}

/// Makes the loop at `whole` go on in a short copy, which leaves for the whole one when time is up.
fn split(blocks: &mut Vec<Block>, whole: usize, tick: usize, varying: Vec<Inst>) {
    let [first_test, short, test, preempted] = std::array::from_fn(|offset| blocks.len() + offset);
    let slow =
        Block { insts: blocks[whole].insts.split_off(tick), end: std::mem::take(&mut blocks[whole].end) };
    let mut fast = Block { insts: slow.insts[1..].to_vec(), end: slow.end.clone() };
    fast.end.retarget(|to| if to == whole { short } else { to });
    blocks[whole].end = End::Tick { then: first_test, otherwise: preempted };
    let short = Block { insts: varying, end: End::Tick { then: test, otherwise: preempted } };
    blocks.extend([fast.clone(), short, fast, slow]);
}
