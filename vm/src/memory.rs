//! Guest memory: one reserved mapping, of which only the pages in use cost anything.
//!
//! A guest address is an offset plus [`BASE`], so one unsigned comparison finds both a nil pointer
//! and a wild one. Every access made for the guest passes that comparison.

use bytemuck::{Pod, Zeroable};
use memmap2::{MmapOptions, MmapRaw};

use crate::outcome::{Fallible, Fault};

/// The guest address of the first byte. It is where gc starts its heap.
pub const BASE: u64 = 0xc0_0000_0000;

/// An address below this is nil, or a field of nil.
pub(crate) const NIL_PAGE: u64 = 4096;

/// Mapped bytes past the end, so that an access this long need only check where it starts.
pub(crate) const SLACK: u64 = 64 << 10;

/// The last bytes of memory are never allocated, and stand for any array that has no backing yet.
pub(crate) const ZEROS: u64 = 16 << 20;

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
    mapping: MmapRaw,
    size: u64,
}

impl Memory {
    pub(crate) fn reserve(size: u64) -> std::io::Result<Memory> {
        let mapping = MmapOptions::new().len((size + SLACK) as usize).no_reserve_swap().map_anon()?;
        // Only a hint: a growing heap then takes far fewer page faults.
        #[cfg(target_os = "linux")]
        mapping.advise(memmap2::Advice::HugePage).ok();
        Ok(Memory { mapping: mapping.into(), size })
    }

    /// The host's address of the byte at [`BASE`].
    #[inline(always)]
    pub(crate) fn start(&self) -> *mut u8 {
        self.mapping.as_mut_ptr()
    }

    #[inline(always)]
    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    /// The address of [`ZEROS`] zero bytes.
    pub(crate) fn zeros(&self) -> u64 {
        BASE + self.size - ZEROS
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
