//! Finds the results that only the next instruction reads. The bytecode need not store those.

use super::cells::Cells;
use super::live::Liveness;
use crate::lir::{Access, Address, Base, Body, Inst, Loc, Op, Value};

/// What an instruction gets from those just before it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Handover {
    #[default]
    None,
    /// One operand is the result of the one before, which nothing else reads.
    Result,
    /// It stores such a result in the place that the last but one loaded.
    Update,
}

/// For each block, the handover to each of its instructions, and then to its end. An operator that
/// commutes gets such a result on its left.
pub fn handovers(body: &mut Body) -> Vec<Vec<Handover>> {
    let cells = Cells::of(body);
    let mut liveness = Liveness::of(body, &cells);
    let blocks = body.blocks.iter_mut().enumerate().map(|(index, block)| {
        liveness.enter(index);
        let mut found = vec![Handover::None; block.insts.len() + 1];
        let mut rest = &mut block.insts[..];
        if let Some(mut tally) = Tally::of_last(rest, &liveness) {
            block.end.visit(|access| tally.note(access));
            found[rest.len()] = tally.handover();
        }
        block.end.visit(|access| liveness.read(access));
        while let Some((Inst { op, .. }, before)) = rest.split_last_mut() {
            liveness.overwrite(op);
            if let Some(mut tally) = Tally::of_last(before, &liveness) {
                if let Op::Binary { op, a, b, .. } = op
                    && op.commutes()
                    && *b == Value::At(tally.result)
                {
                    std::mem::swap(a, b);
                }
                op.reads(&mut |access| tally.note(access));
                tally.excuse(op);
                found[before.len()] = match tally.handover() {
                    Handover::Result if is_update(before, op) => Handover::Update,
                    other => other,
                };
            }
            op.reads(&mut |access| liveness.read(access));
            rest = before;
        }
        found
    });
    blocks.collect()
}

/// The reads that one instruction makes of a result.
struct Tally {
    result: Loc,
    size: u32,
    /// Those that start where it does and stay within it, and the others.
    exact: u32,
    others: u32,
}

impl Tally {
    /// For the result of the last of `insts`, if no instruction after the next reads it.
    fn of_last(insts: &mut [Inst], liveness: &Liveness) -> Option<Tally> {
        let mut last = None;
        insts.last_mut()?.op.writes(|loc, size| last = Some((*loc, size)));
        let (result, size) = last.filter(|&(loc, size)| liveness.is_unread(loc, size))?;
        Some(Tally { result, size, exact: 0, others: 0 })
    }

    fn note(&mut self, access: Access) {
        let (Access::Read(&mut Value::At(loc), size), Loc { var, offset }) = (access, self.result) else {
            return;
        };
        if loc == self.result && size <= self.size {
            self.exact += 1;
        } else if loc.var == var && loc.offset < offset + self.size && offset < loc.offset + size {
            self.others += 1;
        }
    }

    /// A slice's address and length are one operand, and only a panic reads the index to blame.
    fn excuse(&mut self, op: &Op) {
        let Some(&Address { base, index: Some(index), backed, .. }) = op.address() else { return };
        let result = Value::At(self.result);
        if self.size == 16 && base == Base::Pointer(result) && index.bound == Some(result.part(8, 8)) {
            self.others -= 1;
        } else if self.size >= 8 && index.value == result && backed == Some(result) {
            self.exact -= 1;
        }
    }

    fn handover(&self) -> Handover {
        if (self.exact, self.others) == (1, 0) { Handover::Result } else { Handover::None }
    }
}

fn is_update(before: &[Inst], op: &Op) -> bool {
    let [
        ..,
        Inst { op: Op::Load { dst: old, from, size: loaded }, .. },
        Inst { op: Op::Binary { dst: new, .. }, .. },
    ] = before
    else {
        return false;
    };
    matches!(op, Op::Store { to, size, .. } if to == from && size == loaded)
        && !from.mentions(old.var)
        && !from.mentions(new.var)
}
