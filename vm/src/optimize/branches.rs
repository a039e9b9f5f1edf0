//! Fewer jumps: threading through empty blocks, joining straight runs, and testing a loop at its end.

use crate::lir::{Block, Body, End, Op};

/// How many empty blocks a jump is followed through, which bounds the walk around an empty loop.
const MAX_HOPS: usize = 8;

/// The most instructions that are copied to save a jump.
const MAX_COPIED: usize = 4;

pub fn thread(body: &mut Body) {
    if body.blocks.len() == 1 {
        return;
    }
    let loop_ends = body.loop_ends();
    for index in (0..body.blocks.len()).rev() {
        let mut end = std::mem::take(&mut body.blocks[index].end);
        end.retarget(|to| destination(&body.blocks, to));
        // A copy of a branch may turn out to be decided. A loop's own test waits for `rotate_loops`.
        if let End::Goto(to) = end
            && to != index
            && loop_ends[to].is_none()
            && let Block { insts, end: next @ (End::Branch { .. } | End::Return(_)) } = &body.blocks[to]
            && insts.is_empty()
        {
            end = next.clone();
        }
        body.blocks[index].end = end;
    }
    body.sort_blocks();
    join(body);
}

fn destination(blocks: &[Block], mut to: usize) -> usize {
    for _ in 0..MAX_HOPS {
        match blocks[to] {
            Block { ref insts, end: End::Goto(next) } if insts.is_empty() => to = next,
            _ => break,
        }
    }
    to
}

/// Appends each block to the only one that leads to it.
fn join(body: &mut Body) {
    let entries = body.entries();
    let mut joined = false;
    for index in 0..body.blocks.len() {
        while let End::Goto(next) = body.blocks[index].end
            && next != index
            && entries[next] == 1
        {
            let next = std::mem::take(&mut body.blocks[next]);
            append(&mut body.blocks[index], next);
            joined = true;
        }
    }
    if joined {
        body.sort_blocks();
    }
}

fn append(block: &mut Block, next: Block) {
    block.insts.extend(next.insts);
    block.end = next.end;
}

/// Replaces each jump that would be an instruction with a copy of the short block that it leads to.
pub fn rotate_loops(body: &mut Body) {
    for index in (0..body.blocks.len()).rev() {
        if let End::Goto(to) = body.blocks[index].end
            && to != index
            && to != index + 1
            && let next @ Block { insts, end: End::Branch { .. } | End::Return(_) } = &body.blocks[to]
            && insts.len() <= MAX_COPIED
            && !insts.iter().any(|inst| matches!(inst.op, Op::Call(_)))
        {
            let next = next.clone();
            append(&mut body.blocks[index], next);
        }
    }
    body.sort_blocks();
    join(body);
}
