//! A backward sweep over each block: drops what is never read, computes a value where it is about to be
//! copied to, and joins a comparison to the branch on it.

use super::cells::Cells;
use super::live::LiveOut;
use crate::lir::{Access, Block, Body, Cond, End, Inst, Loc, Num, Op, Test, Value};

/// Which bytes of each cell are still to be read.
struct Liveness<'a> {
    cells: &'a Cells,
    at_end: LiveOut<'a>,
    /// A bit for each byte. It holds only in the block whose number, counted from 1, is beside it.
    live: Vec<(u32, u8)>,
    block: u32,
}

pub fn sweep(body: &mut Body, cells: &Cells) {
    let mut liveness =
        Liveness { cells, at_end: LiveOut::of(body, cells), live: vec![(0, 0); cells.count()], block: 0 };
    for block in &mut body.blocks {
        liveness.block += 1;
        while liveness.fuse_test(block) {}
        block.end.visit(|access| liveness.read(access));
        let mut kept = Vec::with_capacity(block.insts.len());
        while let Some(mut inst) = block.insts.pop() {
            if liveness.is_dead(&mut inst.op) {
                continue;
            }
            if let Op::Move { dst, src: Value::At(src), size } = inst.op
                && liveness.is_unread(src, size)
                && let Some(previous) = block.insts.last_mut()
                && redirect(previous, src, dst, size, body.vars[dst.var])
            {
                continue;
            }
            inst.op.writes(|loc, size| liveness.update(*loc, size, |live, bytes| live & !bytes));
            inst.op.reads(&mut |access| liveness.read(access));
            kept.push(inst);
        }
        kept.reverse();
        block.insts = kept;
    }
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

fn mask(bytes: std::ops::Range<u32>) -> u8 {
    ((1u32 << bytes.end) - (1 << bytes.start)) as u8
}

impl Liveness<'_> {
    #[inline]
    fn get(&self, cell: usize) -> u8 {
        match self.live[cell] {
            _ if self.cells.is_always_live(cell) => u8::MAX,
            (block, live) if block == self.block => live,
            _ if self.at_end.has(self.block as usize - 1, cell) => u8::MAX,
            _ => 0,
        }
    }

    #[inline]
    fn update(&mut self, loc: Loc, size: u32, change: impl Fn(u8, u8) -> u8) {
        for (cell, bytes) in self.cells.parts(loc, size) {
            self.live[cell] = (self.block, change(self.get(cell), mask(bytes)));
        }
    }

    #[inline]
    fn read(&mut self, access: Access) {
        if let Access::Read(Value::At(loc), size) = access {
            self.update(*loc, size, |live, bytes| live | bytes);
        }
    }

    #[inline]
    fn is_unread(&self, loc: Loc, size: u32) -> bool {
        self.cells.is_tracked(loc)
            && self.cells.parts(loc, size).all(|(cell, bytes)| self.get(cell) & mask(bytes) == 0)
    }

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
