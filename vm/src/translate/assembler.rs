//! Writes instructions one after another, and settles their jumps and handlers at the end.

use crate::bytecode::{Emitted, Handler, Instr, fuse, handler};
use crate::lir::Origin;
use crate::optimize::Handover;
use crate::routine::Note;

use super::Arg;

/// The length of a handler or a label.
const ADDRESS_WORDS: usize = size_of::<usize>() / 4;

#[derive(Default)]
pub struct Assembler {
    words: Vec<u32>,
    /// Each instruction's place among the words, and its handler.
    starts: Vec<usize>,
    code: Vec<Emitted>,
    /// The latest [result](Instr::RESULT).
    result: Option<u32>,
    /// The offset of each block.
    labels: Vec<u32>,
    /// The first word of each label, and the block that it leads to.
    jumps: Vec<(usize, usize)>,
    /// The offset of each tick that leads elsewhere when time is up, and that block.
    detours: Vec<(u32, usize)>,
    notes: Vec<Note>,
}

impl Assembler {
    /// The bytes written so far.
    pub fn offset(&self) -> u32 {
        4 * self.words.len() as u32
    }

    pub fn start_block(&mut self, block: usize) {
        self.labels.resize(self.labels.len().max(block + 1), 0);
        self.labels[block] = self.offset();
    }

    pub fn label(&self, block: usize) -> u32 {
        self.labels[block]
    }

    #[inline]
    pub fn emit<I: Instr>(&mut self, instr: I) {
        self.emit_as(handler::<I>, instr);
    }

    /// Emits the operands of `instr` with the handler of another instruction of its family.
    #[inline]
    pub fn emit_as<I: Instr>(&mut self, handler: Handler, instr: I) {
        // SAFETY: instructions are packed from whole words, so they have no padding.
        self.push(handler, I::RESULT, unsafe {
            std::slice::from_raw_parts((&raw const instr).cast(), size_of::<I>())
        });
    }

    #[inline(never)]
    fn push(&mut self, handler: Handler, result: Option<usize>, operands: &[u8]) {
        self.starts.push(self.words.len());
        self.words.extend([0; ADDRESS_WORDS]);
        self.data(operands);
        let words = &self.words[self.words.len() - operands.len() / 4..];
        let fed = words.iter().take(8).rfold(0, |fed, &word| fed << 1 | u8::from(Some(word) == self.result));
        self.result = result.map_or(self.result, |word| words.get(word).copied());
        self.code.push(Emitted { handler, fed, handover: Handover::None });
    }

    /// The number of instructions so far.
    pub fn count(&self) -> usize {
        self.code.len()
    }

    /// Says what the latest instruction gets from those before it.
    pub fn hand_over(&mut self, handover: Handover) {
        self.code.last_mut().into_iter().for_each(|last| last.handover = handover);
    }

    /// Appends bytes that are no instruction.
    pub fn data(&mut self, bytes: &[u8]) {
        self.words.extend(bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)));
    }

    /// Makes the label that was written last lead to a block.
    pub fn leads_to(&mut self, block: usize) {
        self.jumps.push((self.words.len() - ADDRESS_WORDS, block));
    }

    /// Appends a label that is part of no instruction.
    pub fn label_of(&mut self, block: usize) {
        self.words.extend([0; ADDRESS_WORDS]);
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

    pub fn finish(self) -> (Box<[u32]>, Vec<Note>) {
        let mut words = self.words.into_boxed_slice();
        let start = words.as_ptr().expose_provenance();
        let labels = self.jumps.into_iter().map(|(word, block)| (word, start + self.labels[block] as usize));
        let handlers =
            self.starts.into_iter().zip(fuse(&self.code).into_iter().map(|handler| handler as usize));
        for (word, address) in labels.chain(handlers) {
            words[word..][..ADDRESS_WORDS].copy_from_slice(bytemuck::cast_slice(&[address]));
        }
        (words, self.notes)
    }
}
