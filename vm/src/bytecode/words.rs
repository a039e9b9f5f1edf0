//! The memory that holds bytecode.

use std::cell::Cell;
use std::mem::MaybeUninit;

use super::Ip;

/// Handlers and operands. They are not stored as integers, so the pointers among them keep their provenance.
#[derive(Clone, Default)]
pub struct Words(Vec<Cell<MaybeUninit<u32>>>);

impl Words {
    /// The length in bytes, which offsets count too.
    pub fn len(&self) -> u32 {
        size_of_val(&self.0[..]) as u32
    }

    pub fn at(&self, offset: usize) -> Ip {
        self.0.as_ptr().cast::<u8>().wrapping_add(offset)
    }

    pub fn push<T: Copy>(&mut self, value: T) {
        let offset = self.len();
        self.0.resize(self.0.len() + size_of::<T>().div_ceil(4), Cell::new(MaybeUninit::uninit()));
        self.set(offset, value);
    }

    pub fn set<T: Copy>(&self, offset: u32, value: T) {
        let cells = &self.0[offset as usize / 4..][..size_of::<T>().div_ceil(4)];
        // SAFETY: the cells have room for the value, and may hold any bytes.
        unsafe { cells.as_ptr().cast_mut().cast::<T>().write_unaligned(value) }
    }
}
