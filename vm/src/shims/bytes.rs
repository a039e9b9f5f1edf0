//! Searching and comparing bytes, for package `internal/bytealg`.

use crate::memory::{Slice, Str};
use crate::shim::shims;
use crate::{Fallible, Machine};

shims! {
    pub(super) fn find;
    "internal/bytealg.Compare" => compare::<Slice>,
    "internal/bytealg.compareStrings" => compare::<Str>,
    "internal/bytealg.Count" => count::<Slice>,
    "internal/bytealg.CountString" => count::<Str>,
    "internal/bytealg.Index" => index::<Slice>,
    "internal/bytealg.IndexString" => index::<Str>,
    "internal/bytealg.IndexByte" => index_byte::<Slice>,
    "internal/bytealg.IndexByteString" => index_byte::<Str>,
}

impl From<Slice> for Str {
    fn from(bytes: Slice) -> Str {
        Str { data: bytes.data, len: bytes.len }
    }
}

fn compare<T: Into<Str>>(machine: &mut Machine, a: T, b: T) -> Fallible<i64> {
    Ok(machine.memory.str(a.into())?.cmp(machine.memory.str(b.into())?) as i64)
}

fn count<T: Into<Str>>(machine: &mut Machine, text: T, byte: u8) -> Fallible<u64> {
    Ok(memchr::memchr_iter(byte, machine.memory.str(text.into())?).count() as u64)
}

fn index<T: Into<Str>>(machine: &mut Machine, text: T, part: T) -> Fallible<i64> {
    Ok(position(memchr::memmem::find(machine.memory.str(text.into())?, machine.memory.str(part.into())?)))
}

fn index_byte<T: Into<Str>>(machine: &mut Machine, text: T, byte: u8) -> Fallible<i64> {
    Ok(position(memchr::memchr(byte, machine.memory.str(text.into())?)))
}

fn position(found: Option<usize>) -> i64 {
    found.map_or(-1, |at| at as i64)
}
