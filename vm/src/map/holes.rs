//! Which entries of a map have been deleted, so that `range` steps over any number of them at once.
//!
//! The first level has a bit for each entry. Each further level has a bit for each word of the one below,
//! which is set when all of that word's are. Only a deletion, or the reuse of a deleted entry, writes here.

use crate::Fallible;
use crate::memory::Memory;

const BITS: u64 = u64::BITS as u64;

/// A level, and through it all those above.
#[derive(Clone, Copy)]
pub struct Holes {
    pub start: u64,
    pub bits: u64,
}

impl Holes {
    /// The bytes of all the levels for so many entries.
    pub fn size(entries: u64) -> u64 {
        let levels = std::iter::successors(Some(Holes { start: 0, bits: entries }), |level| level.above());
        levels.last().map_or(0, Holes::end)
    }

    fn end(self) -> u64 {
        self.start.wrapping_add(8 * self.bits.div_ceil(BITS))
    }

    fn above(self) -> Option<Holes> {
        (self.bits > BITS).then(|| Holes { start: self.end(), bits: self.bits.div_ceil(BITS) })
    }

    fn word_of(self, index: u64) -> u64 {
        self.start.wrapping_add(8 * (index / BITS))
    }

    pub fn set(self, memory: &mut Memory, index: u64, is_hole: bool) -> Fallible {
        let (old, bit) = (memory.read::<u64>(self.word_of(index))?, 1 << (index % BITS));
        memory.write(self.word_of(index), if is_hole { old | bit } else { old & !bit })?;
        match self.above() {
            Some(above) if old | bit == u64::MAX => above.set(memory, index / BITS, is_hole),
            _ => Ok(()),
        }
    }

    /// The first index from `index` on that is no hole. It may lie past the entries.
    pub fn skip(self, memory: &Memory, index: u64) -> Fallible<u64> {
        if index >= self.bits {
            return Ok(index);
        }
        let first_clear = |index: u64| -> Fallible<u64> {
            Ok(index
                + u64::from((memory.read::<u64>(self.word_of(index))? >> (index % BITS)).trailing_ones()))
        };
        let found = first_clear(index)?;
        match self.above() {
            Some(above) if found / BITS > index / BITS => match above.skip(memory, found / BITS)? * BITS {
                past if past >= self.bits => Ok(past),
                next => first_clear(next),
            },
            _ => Ok(found),
        }
    }
}
