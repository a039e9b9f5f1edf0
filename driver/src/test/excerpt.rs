//! Holds back output in bounded memory.

use std::collections::VecDeque;

/// How much is kept at each end.
const END_BYTES: usize = 8 << 20;

/// The start and the end of some output.
#[derive(Debug, Default)]
pub struct Excerpt {
    start: Vec<u8>,
    left_out: u64,
    end: VecDeque<u8>,
}

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        let (start, end) = bytes.split_at(bytes.len().min(END_BYTES - self.start.len()));
        self.start.extend(start);
        self.end.extend(end);
        let excess = self.end.len().saturating_sub(END_BYTES);
        self.end.drain(..excess);
        self.left_out += excess as u64;
    }

    /// The output, with a line in place of what is left out.
    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.left_out > 0 {
            self.start.extend(format!("\n[{} bytes left out; -v shows them all]\n", self.left_out).bytes());
        }
        self.start.extend(self.end);
        self.start
    }
}
