use std::collections::BTreeMap;

use super::*;
use crate::Fault;
use crate::types::{Part, hash_word};

const IN_PLACE: Order = Order { random: None, allows_insert: false };

/// A map from a word to a word, in a memory of its own.
struct Fixture {
    memory: Memory,
    heap: Heap,
    types: Types,
    map: u64,
    key: u64,
}

impl Fixture {
    fn new(key: Part) -> Fixture {
        let mut memory = Memory::reserve(Heap::reservation(64 << 20)).unwrap();
        let mut heap = Heap::new(64 << 20);
        let (types, key) = (Types::of_one_word(key), heap.allocate(&mut memory, 8, false).unwrap());
        let map = Maps { memory: &mut memory, heap: &mut heap, types: &types }.create(1, 1, 0).unwrap();
        Fixture { memory, heap, types, map, key }
    }

    fn with<R>(&mut self, key: u64, act: impl FnOnce(&mut Maps, u64, u64) -> Fallible<R>) -> R {
        self.memory.write(self.key, key).unwrap();
        act(
            &mut Maps { memory: &mut self.memory, heap: &mut self.heap, types: &self.types },
            self.map,
            self.key,
        )
        .unwrap()
    }

    /// Returns the capacity that `Dictionary` grew to.
    fn set(&mut self, key: u64, value: u64) -> u32 {
        let (at, grown) = self.with(key, |maps, map, key| maps.insert(map, key));
        self.memory.write(at, value).unwrap();
        grown
    }

    fn delete(&mut self, key: u64) {
        self.with(key, |maps, map, key| maps.delete(map, key));
    }

    fn step(&mut self, iter: &mut Iter, order: Order) -> Fallible<Option<(u64, u64)>> {
        iter.map = self.map;
        let found = self.with(0, |maps, _, _| Ok(maps.next(iter, order)))?;
        Ok(found.then(|| (self.memory.read(iter.key).unwrap(), self.memory.read(iter.value).unwrap())))
    }

    fn entries(&mut self, order: Order) -> Vec<(u64, u64)> {
        let mut iter = Iter::default();
        std::iter::from_fn(|| self.step(&mut iter, order).unwrap()).collect()
    }
}

#[test]
fn a_map_agrees_with_a_tree_through_random_changes() {
    const KEYS: u16 = 700;
    /// Each change sets a key to a value, or deletes it.
    fn holds(changes: Vec<(u16, Option<u64>)>) {
        let (mut map, mut tree) = (Fixture::new(Part::Bytes(8)), BTreeMap::new());
        for (key, value) in changes.into_iter().map(|(key, value)| (u64::from(key % KEYS), value)) {
            let at = map.with(key, |maps, map, key| maps.lookup(map, key));
            assert_eq!(map.memory.read(at).ok(), tree.get(&key).copied());
            if let Some(value) = value {
                map.set(key, value);
                tree.insert(key, value);
            } else {
                map.delete(key);
                tree.remove(&key);
            }
        }
        let mut entries = map.entries(Order { random: Some(12345), allows_insert: true });
        entries.sort_unstable();
        assert_eq!(entries, Vec::from_iter(tree));
    }
    crate::properties(30).quickcheck(holds as fn(_));
}

#[test]
fn order_and_growth_are_those_of_a_dictionary() {
    let mut map = Fixture::new(Part::Bytes(8));
    assert_eq!([1, 2, 3, 4].map(|key| map.set(key, 0)), [3, 0, 0, 7]);
    map.delete(1);
    map.delete(3);
    assert_eq!([5, 6, 7].map(|key| map.set(key, 0)), [0; 3]);
    assert_eq!(map.entries(IN_PLACE), [6, 2, 5, 4, 7].map(|key| (key, 0)));
}

#[test]
fn a_dictionary_allows_a_deletion_during_range_but_no_new_key() {
    let (mut map, mut iter) = (Fixture::new(Part::Bytes(8)), Iter::default());
    assert_eq!([1, 2, 3].map(|key| map.set(key, key)), [3, 0, 0]);
    assert_eq!(map.step(&mut iter, IN_PLACE), Ok(Some((1, 1))));
    map.delete(2);
    assert_eq!(map.step(&mut iter, IN_PLACE), Ok(Some((3, 3))));
    map.set(4, 4);
    assert_eq!(map.step(&mut iter, IN_PLACE), Err(Fault::MapChanged.into()));
}

#[test]
fn the_two_zeros_are_one_key_and_each_nan_is_its_own() {
    let mut map = Fixture::new(Part::Float64);
    let [zero, minus_zero, nan] = [0.0, -0.0, f64::NAN].map(f64::to_bits);
    for (key, value) in [(zero, 1), (minus_zero, 2), (nan, 3), (nan, 4)] {
        map.set(key, value);
    }
    assert_eq!(map.entries(IN_PLACE), [(minus_zero, 2), (nan, 3), (nan, 4)]);
}

/// A map of the keys below `len`, each its own value.
fn counting(len: u64) -> Fixture {
    let mut map = Fixture::new(Part::Bytes(8));
    (0..len).for_each(|key| _ = map.set(key, key));
    map
}

#[test]
fn range_never_looks_at_the_inside_of_a_run_of_deleted_entries() {
    const LEN: u64 = 200_000;
    let mut map = counting(LEN);
    let header: Header = map.memory.read(map.map).unwrap();
    for key in 0..LEN {
        assert_eq!(map.step(&mut Iter::default(), IN_PLACE), Ok(Some((key, key))));
        map.delete(key);
        // A walk that read this entry would take it for a live one.
        if key > 0 {
            map.memory.write(header.entry(key as u32 + 1), 1u32).unwrap();
        }
    }
    assert_eq!(map.entries(IN_PLACE), []);
}

#[test]
fn range_finds_every_entry_among_holes_of_any_length() {
    const LEN: u64 = 10_000;
    let (mut map, kept) = (counting(LEN), [0, 63, 64, 130, 4095, 8192, LEN - 2]);
    (0..LEN).filter(|key| !kept.contains(key)).for_each(|key| map.delete(key));
    let keys = |map: &mut Fixture, random| {
        Vec::from_iter(map.entries(Order { random, allows_insert: true }).into_iter().map(|entry| entry.0))
    };
    assert_eq!(keys(&mut map, None), kept);
    assert_eq!(keys(&mut map, Some(5000)), [8192, LEN - 2, 0, 63, 64, 130, 4095]);
    map.map = map.with(0, |maps, map, _| maps.duplicate(map));
    assert_eq!(keys(&mut map, None), kept);
    (LEN..2 * LEN - 7).for_each(|key| _ = map.set(key, 0));
    assert_eq!(keys(&mut map, None).len() as u64, LEN);
}

#[test]
fn a_map_that_was_once_large_is_cleared_and_cloned_at_the_cost_of_what_it_holds() {
    let mut map = counting(10_000);
    (100..9000).for_each(|key| map.delete(key));
    map.with(0, |maps, map, _| maps.clear(map));
    let header: Header = map.memory.read(map.map).unwrap();
    let table = map.memory.bytes(header.buckets, header.buckets_size() + Holes::size(header.capacity.into()));
    assert!(table.unwrap().iter().all(|&byte| byte == 0));

    map.set(1, 1);
    let before = map.heap.stats().total_bytes;
    map.with(0, |maps, map, _| maps.duplicate(map));
    assert!(map.heap.stats().total_bytes - before < 256);

    let unused = header.bucket(hash_word(0, 1) as u32 + 1);
    map.memory.write(unused, u32::MAX).unwrap();
    map.with(0, |maps, map, _| maps.clear(map));
    assert_eq!(map.memory.read(unused), Ok(u32::MAX));
}
