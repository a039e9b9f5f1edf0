//! Maps, in guest memory and in the shape of .NET's `Dictionary`.
//!
//! Entries lie in one array and keep their index for life. A deleted one joins a free list, and is
//! the first to be reused. So walking the array gives `Dictionary`'s order, and is safe from any change
//! made on the way. The table really doubles; the capacity that `Dictionary` would have is only tracked.

mod holes;
mod key;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
use zhbox_costmodel::growth::{dictionary_capacity, dictionary_grown};

use holes::Holes;
use key::{Key, KeyKind, with_key};

use crate::heap::Heap;
use crate::memory::Memory;
use crate::types::{Types, Values};
use crate::{Fallible, Fault};

/// The most entries that a size hint reserves.
const MAX_HINT: u64 = 1 << 20;

/// What a map value points to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    len: u64,
    /// Two [`Link::next`] for each entry of capacity, and then the [`Holes`].
    buckets: u64,
    /// Each is a [`Link`], a key and a value.
    entries: u64,
    /// Zero or a power of two.
    capacity: u32,
    /// How many entries have ever been in use.
    used: u32,
    free: u32,
    /// Counts the keys added, as `Dictionary`'s version does.
    version: u32,
    /// The capacity that `Dictionary` would have.
    modelled: u32,
    key_type: u32,
    key_size: u32,
    stride: u32,
    key_kind: u32,
    has_pointers: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    /// Zero marks a free entry.
    hash: u32,
    /// The next entry of the bucket or of the free list, counted from 1. Zero ends the chain.
    next: u32,
}

/// The state of a `range`, as `zhbox.MapIter` declares it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Iter {
    pub key: u64,
    pub value: u64,
    pub map: u64,
    started: u32,
    version: u32,
    /// The walk covers the first `end` entries, from `first` around.
    first: u32,
    end: u32,
    visited: u64,
}

/// How `range` behaves.
#[derive(Clone, Copy)]
pub struct Order {
    /// Chooses the first entry, unless the walk starts at the beginning.
    pub random: Option<u64>,
    /// Whether a key may be added on the way.
    pub allows_insert: bool,
}

const KEY: u64 = size_of::<Link>() as u64;

impl Header {
    #[inline(always)]
    fn entry(&self, number: u32) -> u64 {
        self.entries.wrapping_add(u64::from(number.wrapping_sub(1)) * u64::from(self.stride))
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> u64 {
        self.buckets.wrapping_add(4 * u64::from(hash & self.capacity.wrapping_mul(2).wrapping_sub(1)))
    }

    fn buckets_size(&self) -> u64 {
        8 * u64::from(self.capacity)
    }

    fn holes(&self) -> Holes {
        Holes { start: self.buckets.wrapping_add(self.buckets_size()), bits: self.capacity.into() }
    }

    #[inline(always)]
    fn value_of(&self, entry: u64) -> u64 {
        entry.wrapping_add(KEY + u64::from(self.key_size).next_multiple_of(8))
    }
}

/// The operations on maps. A map and a key are each given by its address.
pub struct Maps<'a> {
    pub memory: &'a mut Memory,
    pub heap: &'a mut Heap,
    pub types: &'a Types,
}

/// The result of a search.
struct Probe {
    hash: u32,
    /// The entry's number, or zero.
    found: u32,
    /// The address of the link that leads to it.
    from: u64,
}

impl Maps<'_> {
    /// An empty map with keys and values of the types that these words name.
    pub fn create(&mut self, key_type: u64, value_type: u64, hint: u64) -> Fallible<u64> {
        let (key, value) = (self.types.info(key_type)?, self.types.info(value_type)?.layout);
        let padded = |size: u64| size.min(u32::MAX.into()).next_multiple_of(8);
        let stride = KEY + padded(key.layout.size) + padded(value.size);
        let mut header = Header {
            modelled: dictionary_capacity(hint) as u32,
            key_type: key_type as u32,
            key_size: key.layout.size as u32,
            stride: stride.try_into().map_err(|_| self.heap.exhausted())?,
            key_kind: KeyKind::of(key) as u32,
            has_pointers: (key.layout.has_pointers || value.has_pointers).into(),
            ..Header::zeroed()
        };
        if (1..=MAX_HINT).contains(&hint) {
            self.resize(&mut header, hint.next_power_of_two() as u32)?;
        }
        self.place(header)
    }

    /// The address of a key's value, or zero.
    #[inline(always)]
    pub fn lookup(&self, map: u64, key: u64) -> Fallible<u64> {
        if map == 0 {
            return Ok(0);
        }
        let header: Header = self.memory.read(map)?;
        Ok(match self.probe(&header, key)?.found {
            0 => 0,
            found => header.value_of(header.entry(found)),
        })
    }

    /// The address of a key's value, which is zeroed if the key is new; and the capacity that
    /// `Dictionary` grew to for it, or zero.
    #[inline(always)]
    pub fn insert(&mut self, map: u64, key: u64) -> Fallible<(u64, u32)> {
        if map == 0 {
            return Err(Fault::NilMap.into());
        }
        let header: Header = self.memory.read(map)?;
        let probe = self.probe(&header, key)?;
        if probe.found == 0 {
            // A key that holds a NaN is never found again, so such keys are scattered and not left in one chain.
            let is_lost = header.key_kind == KeyKind::Any as u32 && !self.equals_itself(&header, key)?;
            let scatter = if is_lost { header.version.wrapping_mul(0x9e37_79b9) >> 1 } else { 0 };
            return self.add(map, key, probe.hash ^ scatter);
        }
        let entry = header.entry(probe.found);
        if header.key_kind == KeyKind::Any as u32 {
            // Equal keys may differ, as +0 and -0 do, and Go keeps the latest.
            self.memory.copy(entry + KEY, key, header.key_size.into())?;
        }
        Ok((header.value_of(entry), 0))
    }

    fn equals_itself(&self, header: &Header, address: u64) -> Fallible<bool> {
        let values = Values::new(self.types, self.memory);
        with_key!(header, self.memory, values, address, |key| key.matches(self.memory, address))
    }

    #[inline(never)]
    fn add(&mut self, map: u64, key: u64, hash: u32) -> Fallible<(u64, u32)> {
        let mut header: Header = self.memory.read(map)?;
        let mut grown = 0;
        let mut number = header.free;
        if number != 0 {
            header.free = self.memory.read::<Link>(header.entry(number))?.next;
            header.holes().set(self.memory, (number - 1).into(), false)?;
        } else {
            if header.used >= header.capacity {
                let capacity = header.capacity.checked_mul(4).ok_or_else(|| self.heap.exhausted())? / 2;
                self.resize(&mut header, capacity.max(4))?;
            }
            if header.used == header.modelled {
                header.modelled = dictionary_grown(header.modelled.into()) as u32;
                grown = header.modelled;
            }
            header.used = header.used.wrapping_add(1);
            number = header.used;
        }
        self.link(&header, number, hash)?;
        let entry = header.entry(number);
        self.memory.copy(entry + KEY, key, header.key_size.into())?;
        header.len = header.len.wrapping_add(1);
        header.version = header.version.wrapping_add(1);
        self.memory.write(map, header)?;
        Ok((header.value_of(entry), grown))
    }

    pub fn delete(&mut self, map: u64, key: u64) -> Fallible {
        if map == 0 {
            return Ok(());
        }
        let mut header: Header = self.memory.read(map)?;
        let Probe { found: found @ 1.., from, .. } = self.probe(&header, key)? else { return Ok(()) };
        let entry = header.entry(found);
        self.memory.write(from, self.memory.read::<Link>(entry)?.next)?;
        self.memory.clear(entry, header.stride.into())?;
        self.memory.write(entry, Link { hash: 0, next: header.free })?;
        header.holes().set(self.memory, (found - 1).into(), true)?;
        header.free = found;
        header.len = header.len.wrapping_sub(1);
        self.memory.write(map, header)
    }

    pub fn clear(&mut self, map: u64) -> Fallible {
        if map == 0 {
            return Ok(());
        }
        let header: Header = self.memory.read(map)?;
        // Entry by entry, since a map that was once large keeps its buckets.
        for number in 1..=header.used {
            match self.memory.read::<Link>(header.entry(number))?.hash {
                0 => header.holes().set(self.memory, (number - 1).into(), false)?,
                hash => self.memory.write(header.bucket(hash), 0u32)?,
            }
        }
        self.memory.clear(header.entries, u64::from(header.used) * u64::from(header.stride))?;
        self.memory.write(map, Header { len: 0, used: 0, free: 0, ..header })
    }

    pub fn duplicate(&mut self, map: u64) -> Fallible<u64> {
        if map == 0 {
            return Ok(0);
        }
        let mut header: Header = self.memory.read(map)?;
        let capacity = header.used.checked_next_power_of_two().ok_or_else(|| self.heap.exhausted())?;
        self.resize(&mut header, capacity)?;
        self.place(header)
    }

    /// Moves to the next entry, if there is one.
    pub fn next(&self, iter: &mut Iter, order: Order) -> Fallible<bool> {
        if iter.map == 0 {
            return Ok(false);
        }
        let header: Header = self.memory.read(iter.map)?;
        if iter.started == 0 {
            let first = order.random.and_then(|random| random.checked_rem(header.used.into())).unwrap_or(0);
            *iter =
                Iter { started: 1, version: header.version, first: first as u32, end: header.used, ..*iter };
        } else if !order.allows_insert && iter.version != header.version {
            return Err(Fault::MapChanged.into());
        }
        let end = u64::from(iter.end);
        while iter.visited < end {
            let index = u64::from(iter.first) + iter.visited;
            let index = index.checked_sub(end).unwrap_or(index);
            let entry = header.entry((index as u32).wrapping_add(1));
            if index >= header.used.into() {
                // The map was cleared on the way.
                iter.visited += end.saturating_sub(index).max(1);
            } else if self.memory.read::<Link>(entry)?.hash == 0 {
                iter.visited +=
                    header.holes().skip(self.memory, index)?.min(end).saturating_sub(index).max(1);
            } else {
                (iter.key, iter.value, iter.visited) =
                    (entry + KEY, header.value_of(entry), iter.visited + 1);
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn probe(&self, header: &Header, key: u64) -> Fallible<Probe> {
        let values = Values::new(self.types, self.memory);
        with_key!(header, self.memory, values, key, |key| self.search(header, key))
    }

    #[inline(always)]
    fn search(&self, header: &Header, key: impl Key) -> Fallible<Probe> {
        let hash = key.hash()? as u32 | 1 << 31;
        let mut probe = Probe { hash, found: 0, from: header.bucket(hash) };
        if header.len == 0 {
            return Ok(probe);
        }
        probe.found = self.memory.read(probe.from)?;
        // The count ends a chain that the guest has tied into a ring.
        for _ in 0..header.used {
            if probe.found == 0 {
                break;
            }
            let entry = header.entry(probe.found);
            let link: Link = self.memory.read(entry)?;
            if link.hash == hash && key.matches(self.memory, entry + KEY)? {
                break;
            }
            (probe.found, probe.from) = (link.next, entry + 4);
        }
        Ok(probe)
    }

    fn link(&mut self, header: &Header, number: u32, hash: u32) -> Fallible {
        let bucket = header.bucket(hash);
        self.memory.write(header.entry(number), Link { hash, next: self.memory.read(bucket)? })?;
        self.memory.write(bucket, number)
    }

    /// Moves the entries into new arrays.
    #[inline(never)]
    fn resize(&mut self, header: &mut Header, capacity: u32) -> Fallible {
        let (old, stride) = (header.entries, u64::from(header.stride));
        header.capacity = capacity;
        let size = header.buckets_size() + Holes::size(capacity.into());
        header.buckets = self.heap.allocate(self.memory, size, false)?;
        header.entries =
            self.heap.allocate(self.memory, stride * u64::from(capacity), header.has_pointers != 0)?;
        self.memory.copy(header.entries, old, stride * u64::from(header.used))?;
        for number in 1..=header.used {
            match self.memory.read::<Link>(header.entry(number))?.hash {
                0 => header.holes().set(self.memory, (number - 1).into(), true)?,
                hash => self.link(header, number, hash)?,
            }
        }
        Ok(())
    }

    fn place(&mut self, header: Header) -> Fallible<u64> {
        let map = self.heap.allocate(self.memory, size_of::<Header>() as u64, true)?;
        self.memory.write(map, header)?;
        Ok(map)
    }
}
