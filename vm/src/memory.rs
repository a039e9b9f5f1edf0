//! Guest memory: one reserved mapping, which becomes usable as the heap grows into it.
//!
//! A guest address is an offset plus [`BASE`], so one unsigned comparison finds both a nil pointer
//! and a wild one. Every access made for the guest passes that comparison.

#![allow(unsafe_code)]

use std::io;

use bytemuck::{Pod, Zeroable};
use zhbox_host::memory::Reservation;

use crate::outcome::{Fallible, Fault};

/// The guest address of the first byte. It is where gc starts its heap.
pub const BASE: u64 = 0xc0_0000_0000;

/// An address below this is nil, or a field of nil.
pub(crate) const NIL_PAGE: u64 = 4096;

/// Mapped bytes past the end, so that an access this long need only check where it starts.
pub(crate) const SLACK: u64 = 64 << 10;

/// The first bytes of memory are never allocated, and stand for any array that has no backing yet.
pub(crate) const ZEROS: u64 = 16 << 20;

/// Memory grows by multiples of this.
const STEP: u64 = 4 << 20;

/// A Go string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Str {
    pub data: u64,
    pub len: u64,
}

/// A Go slice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Slice {
    pub data: u64,
    pub len: u64,
    pub cap: u64,
}

/// A Go interface: a type word, and the value itself or the address of a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Iface {
    pub ty: u64,
    pub data: u64,
}

/// All the memory that the guest can name.
pub struct Memory {
    mapping: Reservation,
    /// The bytes that are usable, which never shrink, and the most that can be. [`SLACK`] follows both.
    size: u64,
    capacity: u64,
    /// What turns an address into an offset. Reading it takes less native code than a constant so long.
    bias: u64,
}

impl Memory {
    pub(crate) const SIZE: usize = std::mem::offset_of!(Memory, size);
    pub(crate) const BIAS: usize = std::mem::offset_of!(Memory, bias);

    pub(crate) fn reserve(capacity: u64) -> io::Result<Memory> {
        let mut memory = Memory {
            mapping: Reservation::new((capacity + SLACK) as usize)?,
            size: 0,
            capacity,
            bias: BASE.wrapping_neg(),
        };
        memory.grow_to(ZEROS)?;
        Ok(memory)
    }

    /// Makes at least so many bytes usable.
    pub(crate) fn grow_to(&mut self, bytes: u64) -> io::Result<()> {
        if bytes > self.capacity {
            return Err(io::ErrorKind::OutOfMemory.into());
        } else if bytes > self.size {
            let size = bytes.next_multiple_of(STEP).min(self.capacity);
            self.mapping.commit((size + SLACK) as usize)?;
            self.size = size;
        }
        Ok(())
    }

    /// The host's address of the byte at [`BASE`].
    #[inline(always)]
    pub(crate) fn start(&self) -> *mut u8 {
        self.mapping.start()
    }

    /// The address of [`ZEROS`] zero bytes.
    pub(crate) fn zeros(&self) -> u64 {
        BASE
    }

    /// The guest's address of a byte in the mapping.
    pub(crate) fn address_of(&self, host: *const u8) -> u64 {
        (host as u64).wrapping_sub(self.start() as u64).wrapping_add(BASE)
    }

    /// The host's address of `len` bytes that all lie in the mapping. No bytes lie anywhere.
    #[inline(always)]
    pub(crate) fn find(&self, address: u64, len: u64) -> Option<*mut u8> {
        let offset = address.wrapping_sub(BASE);
        if offset < self.size && (len <= SLACK || len <= self.size - offset) {
            Some(self.start().wrapping_add(offset as usize))
        } else {
            (len == 0).then(|| self.start())
        }
    }

    #[inline(always)]
    pub(crate) fn locate(&self, address: u64, len: u64) -> Fallible<*mut u8> {
        match self.find(address, len) {
            Some(host) => Ok(host),
            None => Err(Fault::Nil(address).into()),
        }
    }

    #[inline(always)]
    pub fn bytes(&self, address: u64, len: u64) -> Fallible<&[u8]> {
        // SAFETY: `locate` checked the range, and writes need `&mut self`.
        Ok(unsafe { std::slice::from_raw_parts(self.locate(address, len)?, len as usize) })
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self, address: u64, len: u64) -> Fallible<&mut [u8]> {
        // SAFETY: `locate` checked the range, and the borrow is exclusive.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.locate(address, len)?, len as usize) })
    }

    /// The bytes of a string.
    #[inline(always)]
    pub fn str(&self, string: Str) -> Fallible<&[u8]> {
        self.bytes(string.data, string.len)
    }

    /// A string as Rust text, with invalid UTF-8 replaced.
    pub fn text(&self, string: Str) -> Fallible<String> {
        Ok(String::from_utf8_lossy(self.str(string)?).into_owned())
    }

    #[inline(always)]
    pub fn read<T: Pod>(&self, address: u64) -> Fallible<T> {
        Ok(bytemuck::pod_read_unaligned(self.bytes(address, size_of::<T>() as u64)?))
    }

    #[inline(always)]
    pub fn write<T: Pod>(&mut self, address: u64, value: T) -> Fallible {
        self.write_bytes(address, bytemuck::bytes_of(&value))
    }

    #[inline(always)]
    pub fn write_bytes(&mut self, address: u64, bytes: &[u8]) -> Fallible {
        self.bytes_mut(address, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(())
    }

    /// Copies bytes. The ranges may overlap.
    #[inline(always)]
    pub fn copy(&mut self, to: u64, from: u64, len: u64) -> Fallible {
        let (to, from) = (self.locate(to, len)?, self.locate(from, len)?);
        // SAFETY: `locate` checked both ranges.
        unsafe { to.copy_from(from, len as usize) };
        Ok(())
    }

    #[inline(always)]
    pub fn clear(&mut self, address: u64, len: u64) -> Fallible {
        self.bytes_mut(address, len)?.fill(0);
        Ok(())
    }
}
