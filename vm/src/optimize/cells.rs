//! Cells: the words of the variables that the optimiser follows, and how each is used.

use std::ops::Range;

use cranelift_entity::EntityRef;

use crate::lir::{Access, Body, Loc, Op, Value};

/// A longer variable is left alone, like one whose address is taken.
const MAX_TRACKED: u32 = 96;

const UNTRACKED: u32 = u32::MAX;

pub struct Cells {
    /// The first cell of each variable, and its size.
    vars: Vec<(u32, u32)>,
    uses: Vec<Uses>,
    exposed_count: u32,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    writes: u32,
    /// Its number among the cells that some block reads without having written them.
    exposed: Option<u32>,
    /// Whether the recover block reads it, which it may do after any instruction.
    recovered: bool,
    /// One more than the last block that wrote it, and how many of its first bytes that block wrote.
    written_in: u32,
    written: u32,
}

impl Cells {
    pub fn of(body: &mut Body) -> Cells {
        let pinned = body.addressed();
        let mut count = 0;
        let vars = body.vars.iter().map(|(var, &size)| {
            if size > MAX_TRACKED || pinned.contains(var) {
                return (UNTRACKED, size);
            }
            count += size.div_ceil(8);
            (count - size.div_ceil(8), size)
        });
        let vars = vars.collect();
        let mut cells = Cells { vars, uses: vec![Uses::default(); count as usize], exposed_count: 0 };
        for &param in body.params.iter().chain(&body.closure) {
            cells.range(param.into(), body.vars[param]).for_each(|cell| cells.uses[cell].writes = 1);
        }
        for (block, number) in body.blocks.iter_mut().zip(1..) {
            block.visit(|access| cells.note(access, number));
        }
        for var in body.recovered() {
            cells.range(var.into(), body.vars[var]).for_each(|cell| cells.uses[cell].recovered = true);
        }
        cells
    }

    #[inline]
    fn note(&mut self, access: Access, block: u32) {
        match access {
            Access::Read(Value::At(loc), size) => {
                for (cell, bytes) in self.parts(*loc, size) {
                    let uses = &mut self.uses[cell];
                    if uses.exposed.is_none() && (uses.written_in != block || uses.written < bytes.end) {
                        uses.exposed = Some(self.exposed_count);
                        self.exposed_count += 1;
                    }
                }
            }
            Access::Write(loc, size) => {
                for (cell, bytes) in self.parts(*loc, size) {
                    let uses = &mut self.uses[cell];
                    if uses.written_in != block {
                        (uses.written_in, uses.written) = (block, 0);
                    }
                    if bytes.start <= uses.written {
                        uses.written = uses.written.max(bytes.end);
                    }
                    uses.writes += 1;
                }
            }
            Access::Read(..) | Access::Pin(_) => {}
        }
    }

    pub fn count(&self) -> usize {
        self.uses.len()
    }

    pub fn is_tracked(&self, loc: Loc) -> bool {
        self.vars[loc.var.index()].0 != UNTRACKED
    }

    /// Whether an instruction may change what is in no cell.
    pub fn changes_memory(&self, op: &mut Op) -> bool {
        let mut changes = op.may_write_memory();
        op.writes(|loc, _| changes |= !self.is_tracked(*loc));
        changes
    }

    /// Whether an instruction mentions only variables that no store can change.
    pub fn holds_operands(&self, op: &mut Op) -> bool {
        let mut all = true;
        op.visit(|mut access| all &= access.var().is_none_or(|&mut var| self.is_tracked(var.into())));
        all
    }

    /// The cells that some bytes touch. There are none if the variable is not followed.
    #[inline]
    pub fn range(&self, loc: Loc, size: u32) -> Range<usize> {
        match self.vars[loc.var.index()] {
            (UNTRACKED, _) => 0..0,
            (first, whole) => {
                (first + loc.offset / 8) as usize
                    ..(first + (loc.offset + size).min(whole).div_ceil(8)) as usize
            }
        }
    }

    /// The same cells, each with the bytes of it that are touched.
    #[inline]
    pub fn parts(&self, loc: Loc, size: u32) -> impl Iterator<Item = (usize, Range<u32>)> + use<> {
        let (start, end) = (loc.offset % 8, loc.offset % 8 + size);
        self.range(loc, size)
            .zip((0..).step_by(8))
            .map(move |(cell, at)| (cell, start.saturating_sub(at)..(end - at).min(8)))
    }

    /// The cell that holds all of these bytes, if one does.
    #[inline]
    pub fn single(&self, loc: Loc, size: u32) -> Option<usize> {
        let range = self.range(loc, size);
        (range.len() == 1).then_some(range.start)
    }

    /// Whether the cell is written in one place only. That place then comes before every read.
    pub fn is_stable(&self, cell: usize) -> bool {
        self.uses[cell].writes == 1
    }

    /// The cells that some bytes fill.
    #[inline]
    pub fn covered(&self, loc: Loc, size: u32) -> Range<usize> {
        let (range, end) = (self.range(loc, size), loc.offset + size);
        let ends_within = !end.is_multiple_of(8) && end < self.vars[loc.var.index()].1;
        range.start + usize::from(!loc.offset.is_multiple_of(8))..range.end.saturating_sub(ends_within.into())
    }

    /// The cell's number among those that carry a value from one block to another.
    #[inline]
    pub fn exposed(&self, cell: usize) -> Option<usize> {
        self.uses[cell].exposed.map(|number| number as usize)
    }

    pub fn exposed_count(&self) -> usize {
        self.exposed_count as usize
    }

    #[inline]
    pub fn is_always_live(&self, cell: usize) -> bool {
        self.uses[cell].recovered
    }
}
