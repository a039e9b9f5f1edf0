//! Which cells may still be read when each block ends.

use super::cells::Cells;
use crate::lir::{Access, Body, Value};

/// Past this many words of bit sets, a cell that any block needs is taken to be needed everywhere. That
/// keeps the time linear.
const MAX_WORDS: usize = 1 << 16;

pub struct LiveOut<'a> {
    cells: &'a Cells,
    /// A bit for each exposed cell, in `width` words for each block. Empty if that is too many.
    sets: Vec<u64>,
    width: usize,
}

impl<'a> LiveOut<'a> {
    pub fn of(body: &mut Body, cells: &'a Cells) -> Self {
        let width = cells.exposed_count().div_ceil(64);
        let words = width * body.blocks.len();
        if words == 0 || words > MAX_WORDS {
            return LiveOut { cells, sets: Vec::new(), width };
        }
        let (mut live_in, mut written) = (vec![0; words], vec![0; words]);
        for ((block, read), written) in
            body.blocks.iter_mut().zip(live_in.chunks_mut(width)).zip(written.chunks_mut(width))
        {
            block.visit(|access| note(cells, access, read, written));
        }
        let successors: Vec<_> = body.blocks.iter().map(|block| block.end.successors()).collect();
        let (mut sets, mut changed) = (vec![0; words], true);
        while std::mem::take(&mut changed) {
            for (block, successors) in successors.iter().enumerate().rev() {
                for word in 0..width {
                    let at = block * width + word;
                    let out = successors.iter().fold(0, |out, next| out | live_in[next * width + word]);
                    changed |= std::mem::replace(&mut sets[at], out) != out;
                    live_in[at] |= out & !written[at];
                }
            }
        }
        LiveOut { cells, sets, width }
    }

    #[inline]
    pub fn has(&self, block: usize, cell: usize) -> bool {
        self.cells.exposed(cell).is_some_and(|bit| {
            self.sets.get(block * self.width + bit / 64).is_none_or(|word| word >> (bit % 64) & 1 == 1)
        })
    }
}

/// Adds to the cells that a block reads before it has written them, or to those that it writes whole.
#[inline]
fn note(cells: &Cells, access: Access, read: &mut [u64], written: &mut [u64]) {
    match access {
        Access::Read(Value::At(loc), size) => {
            for bit in cells.range(*loc, size).filter_map(|cell| cells.exposed(cell)) {
                read[bit / 64] |= 1 << (bit % 64) & !written[bit / 64];
            }
        }
        Access::Write(loc, size) => {
            for bit in cells.covered(*loc, size).filter_map(|cell| cells.exposed(cell)) {
                written[bit / 64] |= 1 << (bit % 64);
            }
        }
        Access::Read(..) | Access::Pin(_) => {}
    }
}
