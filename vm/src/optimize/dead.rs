//! A backward sweep over each block: drops what is never read, computes a value where it is about to be
//! copied to, and joins a comparison to the branch on it.

use super::cells::Cells;
use super::live::Liveness;
use crate::lir::{Block, Body, Cond, End, Inst, Loc, Num, Op, Test, Value};

/// How far before a copy its source may be computed, as in `i, j = i+1, j-1`.
const MAX_LOOK_BACK: usize = 4;

pub fn sweep(body: &mut Body, cells: &Cells) {
    let mut liveness = Liveness::of(body, cells);
    for (index, block) in body.blocks.iter_mut().enumerate() {
        liveness.enter(index);
        while liveness.fuse_test(block) {}
        block.end.visit(|access| liveness.read(access));
        let mut kept = Vec::with_capacity(block.insts.len());
        while let Some(mut inst) = block.insts.pop() {
            if liveness.is_dead(&mut inst.op) {
                continue;
            }
            if let Op::Move { dst, src: Value::At(src), size } = inst.op
                && liveness.is_unread(src, size)
                && reachable(&mut block.insts, src, dst, cells)
                    .any(|earlier| redirect(earlier, src, dst, size, body.vars[dst.var]))
            {
                continue;
            }
            liveness.overwrite(&mut inst.op);
            inst.op.reads(&mut |access| liveness.read(access));
            kept.push(inst);
        }
        kept.reverse();
        block.insts = kept;
    }
}

/// The latest instructions, as far back as a copy from `from` to `to` could be made unnoticed.
fn reachable<'a>(
    insts: &'a mut [Inst],
    from: Loc,
    to: Loc,
    cells: &Cells,
) -> impl Iterator<Item = &'a mut Inst> {
    let is_unseen = cells.is_tracked(to);
    let mut is_open = true;
    insts.iter_mut().rev().take(MAX_LOOK_BACK).map_while(move |inst| {
        let was_open = std::mem::replace(&mut is_open, is_unseen && inst.op.is_pure());
        inst.op
            .visit(|mut access| is_open &= access.var().is_none_or(|var| ![from.var, to.var].contains(var)));
        was_open.then_some(inst)
    })
}

/// Makes an instruction that writes exactly `from` write `to`, a place in a variable of `whole` bytes.
fn redirect(inst: &mut Inst, from: Loc, to: Loc, size: u32, whole: u32) -> bool {
    // A callee may write the padding after its results.
    let is_padded = to.offset.is_multiple_of(8) && (size.is_multiple_of(8) || to.offset + size == whole);
    if from.var == to.var || matches!(inst.op, Op::Call(_)) && !is_padded {
        return false;
    }
    let (mut found, mut clashes) = (false, false);
    inst.op.writes(|loc, each| {
        found |= (*loc, each) == (from, size);
        clashes |= *loc == to;
    });
    if found && !clashes {
        inst.op.writes(|loc, _| *loc = if *loc == from { to } else { *loc });
    }
    found && !clashes
}

fn is_constant_move(inst: &Inst) -> bool {
    matches!(inst.op, Op::Move { src: Value::Imm(_), .. })
}

impl Liveness<'_> {
    /// Whether the instruction can go. If not, it may be left copying fewer words.
    fn is_dead(&self, op: &mut Op) -> bool {
        let mut unread = op.is_pure();
        op.writes(|loc, size| unread = unread && self.is_unread(*loc, size));
        if let Op::Move { dst, size, .. } | Op::Load { dst, size, .. } = op {
            while *size > 8 && self.is_unread(dst.plus(*size - 8), 8) {
                *size -= 8;
            }
        }
        if let Op::Move { dst, src, size } = op {
            while *size > 8 && self.is_unread(*dst, 8) {
                (*dst, *src, *size) = (dst.plus(8), src.part(8, 8), *size - 8);
            }
            return unread || *src == Value::At(*dst);
        }
        unread
    }

    /// Branches on a comparison in place of the boolean that it yields.
    fn fuse_test(&self, block: &mut Block) -> bool {
        if let End::Branch { test, then, otherwise } = &mut block.end
            && let Test {
                cond: cond @ (Cond::Eq | Cond::Ne),
                num: Num::U8,
                a: Value::At(flag),
                b: Value::Imm(0),
            } = *test
            && self.is_unread(flag, 1)
            && let Some(at) = block.insts.iter().rposition(|inst| !is_constant_move(inst))
            && let Op::Compare { dst, test: compared } = block.insts[at].op
            && dst == flag
            && let vars = [Some(flag.var), compared.a.var(), compared.b.var()]
            && !block.insts[at + 1..]
                .iter()
                .any(|inst| matches!(inst.op, Op::Move { dst, .. } if vars.contains(&Some(dst.var))))
        {
            *test = compared;
            if cond == Cond::Eq {
                std::mem::swap(then, otherwise);
            }
            block.insts.remove(at);
            return true;
        }
        false
    }
}
