//! Mapped files. A mapping is a copy in guest memory, which the guest's own reads and writes keep in step with
//! the file. A real one would let a truncation, by anybody, end zhbox with a bus error.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::Range;

use zhbox_host::files as host;
use zhbox_host::linux::{Errno, errno};

use super::{Files, transfer};
use crate::memory::{Memory, Slice};
use crate::shim::shims;
use crate::{Fallible, Machine, Trap};

shims! {
    pub(super) fn find;
    "Map" => map,
    "Flush" => flush,
    "Unmap" => unmap,
}

/// A shared mapping.
pub(super) struct Mapping {
    /// It outlives the guest's descriptor.
    file: File,
    identity: Identity,
    address: u64,
    /// The part of the file that it shows.
    range: Range<u64>,
    is_writable: bool,
}

/// A device and an inode.
type Identity = (u64, u64);

fn identity(file: &File) -> io::Result<Identity> {
    host::stat(file.into(), true).map(|stat| (stat.device, stat.inode))
}

impl Mapping {
    /// The part of `range` that is mapped: its offset in the file, and its bytes.
    fn window<'a>(&self, memory: &'a mut Memory, range: &Range<u64>) -> Fallible<(u64, &'a mut [u8])> {
        let (start, end) = (range.start.max(self.range.start), range.end.min(self.range.end));
        let address = self.address.wrapping_add(start - self.range.start);
        Ok((start, memory.bytes_mut(address, end.saturating_sub(start))?))
    }

    fn load(&self, memory: &mut Memory, range: &Range<u64>) -> Fallible<io::Result<()>> {
        let (start, mut bytes) = self.window(memory, range)?;
        let len = bytes.len() as u64;
        Ok(transfer(&self.file, start as i64, |file| io::copy(&mut file.take(len), &mut bytes).map(drop)))
    }

    /// Writes the pages that differ from the file. What lies past its end is lost, as on Linux.
    fn store(&self, memory: &mut Memory, range: &Range<u64>) -> Fallible<io::Result<()>> {
        const PIECE: usize = 64 << 10;
        let (start, bytes) = self.window(memory, range)?;
        let mut held = Vec::new();
        for (piece, offset) in bytes.chunks(PIECE).zip((start as i64..).step_by(PIECE)) {
            held.clear();
            let mut stored = transfer(&self.file, offset, |file| {
                file.take(piece.len() as u64).read_to_end(&mut held).map(drop)
            });
            if stored.is_ok() && !piece.starts_with(&held) {
                stored = transfer(&self.file, offset, |mut file| file.write_all(&piece[..held.len()]));
            }
            if stored.is_err() || held.len() < piece.len() {
                return Ok(stored);
            }
        }
        Ok(Ok(()))
    }
}

impl Files {
    /// The mappings of an open file.
    fn mappings_of(&self, handle: i64) -> impl Iterator<Item = &Mapping> {
        let file = self.get(handle).ok().filter(|_| !self.mappings.is_empty());
        let identity = file.and_then(|file| identity(file).ok());
        self.mappings.iter().filter(move |mapping| Some(mapping.identity) == identity)
    }

    fn position(&self, handle: i64) -> u64 {
        self.get(handle).and_then(|mut file| file.stream_position()).unwrap_or(0)
    }
}

fn map(
    machine: &mut Machine,
    handle: i64,
    to: Slice,
    offset: u64,
    shared: bool,
    writable: bool,
) -> Fallible<Errno> {
    before_read(machine, handle, offset as i64, to.len)?;
    let (files, range) = (&mut machine.shims.files, offset..offset.saturating_add(to.len));
    let would_part = |other: &Mapping| {
        (writable || other.is_writable) && other.range.start < range.end && range.start < other.range.end
    };
    if shared && files.mappings_of(handle).any(would_part) {
        return Err(Trap::Unsupported("a second mapping of a file that is written through memory".into()));
    }
    let opened = files.get(handle).and_then(|file| Ok((file.try_clone()?, identity(file)?)));
    let (file, identity) = match opened {
        Ok(opened) => opened,
        Err(error) => return Ok(errno(Err(error))),
    };
    let mapping = Mapping { file, identity, address: to.data, range, is_writable: writable };
    let loaded = mapping.load(&mut machine.memory, &mapping.range)?;
    files.mappings.extend((shared && loaded.is_ok()).then_some(mapping));
    Ok(errno(loaded))
}

/// Writes back the mapping that holds an address.
fn flush(machine: &mut Machine, address: u64) -> Fallible<Errno> {
    let holds =
        |it: &&Mapping| it.is_writable && address.wrapping_sub(it.address) < it.range.end - it.range.start;
    let Some(mapping) = machine.shims.files.mappings.iter().find(holds) else { return Ok(0) };
    mapping.store(&mut machine.memory, &mapping.range).map(errno)
}

fn unmap(machine: &mut Machine, address: u64) -> Fallible<Errno> {
    let errno = flush(machine, address)?;
    machine.shims.files.mappings.retain(|mapping| mapping.address != address);
    Ok(errno)
}

/// Brings the file up to date. A negative offset is its position.
pub(super) fn before_read(machine: &mut Machine, handle: i64, offset: i64, len: u64) -> Fallible {
    let files = &machine.shims.files;
    for mapping in files.mappings_of(handle).filter(|mapping| mapping.is_writable) {
        let start = offset.try_into().unwrap_or_else(|_| files.position(handle));
        // A failure shows again when the mapping is flushed.
        _ = mapping.store(&mut machine.memory, &(start..start.saturating_add(len)))?;
    }
    Ok(())
}

/// Brings the mappings up to date. After a write at a negative offset, the position is at its end.
pub(super) fn after_write(machine: &mut Machine, handle: i64, offset: i64, len: u64) -> Fallible {
    let files = &machine.shims.files;
    for mapping in files.mappings_of(handle) {
        let start = offset.try_into().unwrap_or_else(|_| files.position(handle).saturating_sub(len));
        if mapping.load(&mut machine.memory, &(start..start + len))?.is_err() {
            return Err(Trap::Unsupported("a mapped file that can no longer be read".into()));
        }
    }
    Ok(())
}

/// Clears what the file has lost.
pub(super) fn after_cut(machine: &mut Machine, handle: i64, lost: Range<u64>) -> Fallible {
    for mapping in machine.shims.files.mappings_of(handle) {
        mapping.window(&mut machine.memory, &lost)?.1.fill(0);
    }
    Ok(())
}

/// However the program ends, what it wrote through memory reaches the file.
impl Drop for Machine<'_> {
    fn drop(&mut self) {
        for mapping in self.shims.files.mappings.iter().filter(|mapping| mapping.is_writable) {
            // As on Linux, only `msync` reports a failure.
            _ = mapping.store(&mut self.memory, &mapping.range);
        }
    }
}
