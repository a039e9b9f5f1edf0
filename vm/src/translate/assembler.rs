//! Writes instructions one after another, and settles their jumps and handlers at the end.

use super::Arg;
use crate::bytecode::control::Label;
use crate::bytecode::{Handler, Instr, Opcode, Words, fused};
use crate::lir::Origin;
use crate::native::{Listed, ListedBlock, Listing};
use crate::routine::Note;

#[derive(Default)]
pub struct Assembler {
    words: Words,
    listing: Listing,
    /// The offset of each block.
    labels: Vec<u32>,
    /// The offset of each label and that of its instruction, and the block that it leads to.
    jumps: Vec<(u32, u32, usize)>,
    /// The offset of each tick that leads elsewhere when time is up, and that block.
    detours: Vec<(u32, usize)>,
    notes: Vec<Note>,
}

impl Assembler {
    /// The bytes written so far.
    pub fn offset(&self) -> u32 {
        self.words.len()
    }

    /// The block `is_entry` if it starts the function or a loop.
    pub fn start_block(&mut self, block: usize, is_entry: bool) {
        let (offset, first) = (self.offset(), self.listing.instrs.len());
        self.labels.resize(self.labels.len().max(block + 1), 0);
        self.labels[block] = offset;
        self.listing.blocks.pop_if(|empty| empty.offset == offset);
        self.listing.blocks.push(ListedBlock { offset, first, rank: block, is_entry });
    }

    pub fn label(&self, block: usize) -> u32 {
        self.labels[block]
    }

    #[inline]
    pub fn emit<I: Instr>(&mut self, instr: I) {
        self.emit_as(Opcode::of::<I>(), instr);
    }

    /// Emits the operands of `instr` with the opcode of another instruction of its family.
    #[inline]
    pub fn emit_as<I: Instr>(&mut self, opcode: Opcode, instr: I) {
        self.start(opcode);
        self.data(instr);
    }

    /// Emits an instruction that only some engines have, so that it changes the note on no other.
    pub fn emit_unnoted<I: Instr>(&mut self, instr: I) {
        let start = self.offset();
        self.emit(instr);
        if let Some(last) = self.notes.last_mut().filter(|last| last.end == start) {
            last.end = self.words.len();
        }
    }

    #[inline(never)]
    fn start(&mut self, opcode: Opcode) {
        self.listing.instrs.push(Listed { offset: self.offset(), opcode });
        self.words.push(opcode.handler);
    }

    /// Appends a value to the latest instruction.
    pub fn data(&mut self, value: impl Copy) {
        self.words.push(value);
    }

    /// Makes the label that was written last lead to a block.
    pub fn leads_to(&mut self, block: usize) {
        let instr = self.listing.instrs.last().expect("a label is part of an instruction");
        self.jumps.push((self.offset() - size_of::<Label>() as u32, instr.offset, block));
    }

    /// Appends a label to the latest instruction.
    pub fn label_of(&mut self, block: usize) {
        self.data(Label::PENDING);
        self.leads_to(block);
    }

    /// Makes the tick that comes next lead to a block when time is up.
    pub fn detour(&mut self, block: usize) {
        self.detours.push((self.offset(), block));
    }

    /// Each such tick's offset, in order, with that of its block.
    pub fn detours(&self) -> Vec<(u32, u32)> {
        self.detours.iter().map(|&(tick, block)| (tick, self.labels[block])).collect()
    }

    /// Says where the instructions since the last note come from.
    pub fn note(&mut self, origin: Origin, backed: Option<[Arg; 2]>) {
        let end = self.offset();
        match self.notes.last_mut() {
            Some(last) if last.end == end => {}
            Some(last) if last.origin == origin && last.backed.is_none() && backed.is_none() => {
                last.end = end
            }
            _ => self.notes.push(Note { end, origin, backed }),
        }
    }

    pub fn finish(self, fuses: bool) -> (Words, Vec<Note>, Listing) {
        let Assembler { words, mut listing, labels, jumps, notes, .. } = self;
        for (label, instr, block) in jumps {
            words.set(label, Label(labels[block].wrapping_sub(instr) as i32));
        }
        for block in 0..if fuses { listing.blocks.len() } else { 0 } {
            let range = listing.range(block);
            let instrs = &mut listing.instrs[range];
            for second in 1..instrs.len() {
                let next = instrs[second].opcode.handler;
                let Listed { offset, opcode } = &mut instrs[second - 1];
                if let Some(both) = fused(opcode.handler, next) {
                    opcode.handler = both;
                    words.set::<Handler>(*offset, both);
                }
            }
        }
        (words, notes, listing)
    }
}
