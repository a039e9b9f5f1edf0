//! A hash table for the lookups that a charge makes in each new frame. One depends on the last, so what counts is their
//! latency: here a multiplication and a load, which is a third of a general table's.

/// Something that knows its own hash, of which the high bits are used.
pub trait Hashed {
    fn hash(&self) -> u64;
}

/// It is at most half full, and probes linearly.
pub struct Table<T> {
    entries: Vec<Option<T>>,
    /// Turns a hash into an index.
    shift: u32,
    len: usize,
}

impl<T: Hashed> Table<T> {
    pub fn new() -> Table<T> {
        Table::of(1 << 8)
    }

    fn of(capacity: usize) -> Table<T> {
        let entries = std::iter::repeat_with(|| None).take(capacity).collect();
        Table { entries, shift: u64::BITS - capacity.ilog2(), len: 0 }
    }

    #[inline(always)]
    pub fn find(&mut self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Option<&mut T> {
        self.probe(hash, is_wanted)?.as_mut()
    }

    /// The wanted entry, or the empty one where it belongs.
    #[inline(always)]
    fn probe(&mut self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Option<&mut Option<T>> {
        let mut index = (hash >> self.shift) as usize;
        while self.entries.get(index)?.as_ref().is_some_and(|entry| !is_wanted(entry)) {
            std::hint::cold_path();
            index = (index + 1) & (self.entries.len() - 1);
        }
        self.entries.get_mut(index)
    }

    /// Adds an entry that is not there yet.
    pub fn insert(&mut self, entry: T) {
        if 2 * self.len == self.entries.len() {
            let old = std::mem::replace(self, Table::of(2 * self.entries.len()));
            old.entries.into_iter().flatten().for_each(|entry| self.insert(entry));
        }
        let empty = self.probe(entry.hash(), |_| false).expect("an index is in range");
        *empty = Some(entry);
        self.len += 1;
    }
}
