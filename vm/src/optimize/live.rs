//! Which bytes may still be read: when each block ends, and in a walk backwards from there.

use super::cells::Cells;
use crate::lir::{Access, Body, Loc, Op, Value};

/// Past this many words of bit sets, a cell that any block needs is taken to be needed everywhere. That
/// keeps the time linear.
const MAX_WORDS: usize = 1 << 16;

/// Which bytes of each cell are still to be read.
pub struct Liveness<'a> {
    cells: &'a Cells,
    at_end: LiveOut<'a>,
    /// A bit for each byte. It holds only in the block whose number, counted from 1, is beside it.
    live: Vec<(u32, u8)>,
    block: u32,
}

impl<'a> Liveness<'a> {
    pub fn of(body: &mut Body, cells: &'a Cells) -> Self {
        Liveness { cells, at_end: LiveOut::of(body, cells), live: vec![(0, 0); cells.count()], block: 0 }
    }

    /// Goes to the end of a block.
    pub fn enter(&mut self, block: usize) {
        self.block = block as u32 + 1;
    }

    /// Steps back over what an instruction writes.
    #[inline]
    pub fn overwrite(&mut self, op: &mut Op) {
        op.writes(|loc, size| self.update(*loc, size, |live, bytes| live & !bytes));
    }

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
    pub fn read(&mut self, access: Access) {
        if let Access::Read(Value::At(loc), size) = access {
            self.update(*loc, size, |live, bytes| live | bytes);
        }
    }

    #[inline]
    pub fn is_unread(&self, loc: Loc, size: u32) -> bool {
        self.cells.is_tracked(loc)
            && self.cells.parts(loc, size).all(|(cell, bytes)| self.get(cell) & mask(bytes) == 0)
    }
}

fn mask(bytes: std::ops::Range<u32>) -> u8 {
    ((1u32 << bytes.end) - (1 << bytes.start)) as u8
}

/// Which cells may still be read when each block ends.
struct LiveOut<'a> {
    cells: &'a Cells,
    /// A bit for each exposed cell, in `width` words for each block. Empty if that is too many.
    sets: Vec<u64>,
    width: usize,
}

impl<'a> LiveOut<'a> {
    fn of(body: &mut Body, cells: &'a Cells) -> Self {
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
    fn has(&self, block: usize, cell: usize) -> bool {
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
