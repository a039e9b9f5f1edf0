//! The charges that were made lately. An instruction repeats one of them with a comparison and a few additions.
//!
//! A charge is known by a 64-bit hash of its call stack, its instruction and its operand. Each call extends the
//! hash of its caller, so nothing walks the stack. Two of a million such hashes are equal once in 30 million runs.

use std::mem::offset_of;

use zhbox_costmodel::Cost;

use super::charges::Booking;
use crate::lir::arith::Alu;
use crate::lir::{Arith, Num};

const FIRST_CAPACITY: usize = 1 << 8;
const MAX_CAPACITY: usize = 1 << 15;

/// Odd, with well-mixed bits.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
const SHORT_SCATTER: u64 = 0x61c8_8647;

/// The hash of the empty stack.
pub const ROOT_PATH: u64 = SCATTER;

/// A hash with one more word in it.
#[inline(always)]
pub fn extend<A: Alu>(alu: &mut A, hash: A::Word, word: A::Word) -> A::Word {
    let [long, short, half] = [SCATTER, SHORT_SCATTER, u32::BITS.into()].map(|bits| alu.constant(bits));
    let word = alu.arith(Arith::Mul, Num::U64, word, long);
    let hash = alu.arith(Arith::Xor, Num::U64, hash, word);
    let hash = alu.arith(Arith::Mul, Num::U64, hash, short);
    alu.arith(Arith::RotateLeft, Num::U64, hash, half)
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub key: u64,
    /// How often it was repeated.
    pub times: u64,
    /// What it costs each time.
    pub cost: Cost,
}

/// A direct-mapped cache.
pub struct Recent {
    /// A key's entry lies at the offset `key & mask` from `start`.
    start: *mut Entry,
    mask: u64,
    entries: Vec<Entry>,
    /// Where each entry's repeats belong, if a bill takes them.
    bookings: Vec<Option<Booking>>,
    filled: Vec<usize>,
    /// The cache doubles once it has replaced as many entries as it holds.
    replaced: usize,
}

impl Recent {
    pub const START: usize = offset_of!(Recent, start);
    pub const MASK: usize = offset_of!(Recent, mask);

    pub fn new() -> Recent {
        Recent::of(FIRST_CAPACITY)
    }

    fn of(capacity: usize) -> Recent {
        let (mut entries, mask) = (vec![Entry::default(); capacity], (capacity - 1) * size_of::<Entry>());
        let (start, bookings) = (entries.as_mut_ptr(), vec![None; capacity]);
        Recent { start, mask: mask as u64, entries, bookings, filled: Vec::new(), replaced: 0 }
    }

    /// Remembers a charge that has been made, and has `book` take the repeats of those that give way to it.
    pub fn insert(
        &mut self,
        key: u64,
        cost: Cost,
        booking: Option<Booking>,
        mut book: impl FnMut(Booking, Entry),
    ) {
        let capacity = self.entries.len();
        if self.replaced > capacity && capacity < MAX_CAPACITY {
            self.drain(&mut book);
            *self = Recent::of(2 * capacity);
        }
        let index = (key & self.mask) as usize / size_of::<Entry>();
        let old = self.replace(index, Entry { key, times: 0, cost }, booking, book);
        self.filled.extend((old.key == 0).then_some(index));
        self.replaced += usize::from(old.key != 0);
    }

    /// Has `book` take all repeats, and forgets their charges.
    pub fn drain(&mut self, mut book: impl FnMut(Booking, Entry)) {
        while let Some(index) = self.filled.pop() {
            self.replace(index, Entry::default(), None, &mut book);
        }
    }

    fn replace(
        &mut self,
        index: usize,
        entry: Entry,
        booking: Option<Booking>,
        book: impl FnOnce(Booking, Entry),
    ) -> Entry {
        let old = std::mem::replace(&mut self.entries[index], entry);
        self.start = self.entries.as_mut_ptr();
        if let (Some(booking), 1..) = (std::mem::replace(&mut self.bookings[index], booking), old.times) {
            book(booking, old);
        }
        old
    }
}
