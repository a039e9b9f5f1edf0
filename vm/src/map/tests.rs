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
    let (mut map, mut tree) = (Fixture::new(Part::Bytes(8)), BTreeMap::new());
    for step in 0..20_000 {
        let random = hash_word(1, step) >> 8;
        let key = random % 700;
        let at = map.with(key, |maps, map, key| maps.lookup(map, key));
        assert_eq!(map.memory.read(at).ok(), tree.get(&key).copied());
        if random.is_multiple_of(3) {
            map.delete(key);
            tree.remove(&key);
        } else {
            map.set(key, step);
            tree.insert(key, step);
        }
    }
    let mut entries = map.entries(Order { random: Some(12345), allows_insert: true });
    entries.sort_unstable();
    assert_eq!(entries, Vec::from_iter(tree));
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
