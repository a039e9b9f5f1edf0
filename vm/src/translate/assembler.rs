//! Writes instructions one after another, and settles their jumps and handlers at the end.

use crate::bytecode::{Emitted, Handler, Instr, fuse, handler};
use crate::lir::Origin;
use crate::routine::Note;

use super::Arg;

#[derive(Default)]
pub struct Assembler {
    words: Vec<u32>,
    /// Each instruction's place among the words, and its handler.
    starts: Vec<usize>,
    code: Vec<Emitted>,
    /// The [result](Instr::RESULT) of the latest.
    result: Option<u32>,
    /// The offset of each block.
    labels: Vec<u32>,
    /// The word that holds a distance, the offset that it is counted from, and the block that it leads to.
    jumps: Vec<(usize, u32, usize)>,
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
    fn push(&mut self, handler: Handler, result: usize, operands: &[u8]) {
        self.starts.push(self.words.len());
        self.words.extend([0; size_of::<Handler>() / 4]);
        self.data(operands);
        let words = &self.words[self.words.len() - operands.len() / 4..];
        let fed = words.iter().take(8).rfold(0, |fed, &word| fed << 1 | u8::from(Some(word) == self.result));
        self.result = words.get(result).copied();
        self.code.push(Emitted { handler, fed });
    }

    /// Appends bytes that are no instruction.
    pub fn data(&mut self, bytes: &[u8]) {
        self.words.extend(bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)));
    }

    /// Makes the last word the distance from the offset `from` to a block.
    pub fn leads_to(&mut self, block: usize, from: u32) {
        self.jumps.push((self.words.len() - 1, from, block));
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

    pub fn finish(mut self) -> (Box<[u32]>, Vec<Note>) {
        for (word, from, block) in self.jumps {
            self.words[word] = self.labels[block].wrapping_sub(from);
        }
        for (start, handler) in self.starts.into_iter().zip(fuse(&self.code)) {
            let bytes = bytemuck::cast_slice_mut::<u32, u8>(&mut self.words[start..]);
            bytes[..size_of::<Handler>()].copy_from_slice(&(handler as usize).to_ne_bytes());
        }
        (self.words.into(), self.notes)
    }
}
