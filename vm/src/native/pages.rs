//! The memory that holds native code. It is never writable and executable at once.

use memmap2::{Mmap, MmapMut};

const CHUNK: usize = 256 << 10;

/// Functions start at multiples of this.
const ALIGNMENT: usize = 32;

#[derive(Default)]
pub struct Pages {
    chunks: Vec<Mmap>,
    /// The bytes of the last chunk that are taken.
    used: usize,
}

impl Pages {
    /// The address of a copy of some code, unless the system forbids running it. No code of these pages may
    /// run meanwhile.
    pub fn add(&mut self, code: &[u8]) -> Option<*const u8> {
        if self.chunks.last().is_none_or(|last| self.used + code.len() > last.len()) {
            self.chunks.push(MmapMut::map_anon(code.len().max(CHUNK)).and_then(MmapMut::make_exec).ok()?);
            self.used = 0;
        }
        let filled = self.chunks.pop()?.make_mut().and_then(|mut chunk| {
            chunk[self.used..][..code.len()].copy_from_slice(code);
            chunk.make_exec()
        });
        let chunk = self.chunks.push_mut(filled.expect("pages that were executable can be so again"));
        let start = chunk[self.used..].as_ptr();
        self.used += code.len().next_multiple_of(ALIGNMENT);
        Some(start)
    }
}
