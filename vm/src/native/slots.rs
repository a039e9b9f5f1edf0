//! What the processor's registers hold at a point of native code.
//!
//! Every write also goes to the frame, so any of this may be forgotten at any time.

use cranelift_codegen::ir::Inst;
use smallvec::SmallVec;

use super::alu::Word;
use super::emit::Pointer;

/// More would only be spilled.
const MAX_SLOTS: usize = 24;
const MAX_CHECKED: usize = 8;

#[derive(Clone, Default)]
pub struct Slots {
    held: Vec<Held>,
    /// Words that have passed their check, with the host's address that they lead to.
    checked: Vec<(SmallVec<[Word; 5]>, Pointer)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Word(Word),
    /// The index of a [`Join`](super::joins::Join).
    Join(usize),
}

#[derive(Clone, Copy)]
pub struct Held {
    pub offset: u32,
    pub size: u32,
    pub source: Source,
    is_written: bool,
    /// The store that put it in the frame, while nothing can have read it there.
    unseen: Option<Inst>,
}

fn push_recent<T>(list: &mut Vec<T>, max: usize, item: T) {
    list.drain(..(list.len() + 1).saturating_sub(max));
    list.push(item);
}

impl Slots {
    /// A value whose low `size` bytes are those at an offset in the frame.
    pub fn get(&self, offset: u32, size: u32) -> Option<Source> {
        self.held.iter().rfind(|held| held.offset == offset && held.size >= size).map(|held| held.source)
    }

    pub fn loaded(&mut self, offset: u32, size: u32, value: Word) {
        self.held.iter_mut().filter(|held| held.overlaps(offset, size)).for_each(|held| held.unseen = None);
        let held = Held { offset, size, source: Source::Word(value), is_written: false, unseen: None };
        push_recent(&mut self.held, MAX_SLOTS, held);
    }

    /// Notes a store, and passes `discard` the earlier ones that it makes needless.
    pub fn stored(&mut self, offset: u32, size: u32, value: Word, store: Inst, discard: impl FnMut(Inst)) {
        let replaced = self.held.extract_if(.., |held| held.overlaps(offset, size));
        let covered =
            replaced.filter(|held| offset <= held.offset && held.offset + held.size <= offset + size);
        covered.filter_map(|held| held.unseen).for_each(discard);
        let held = Held { offset, size, source: Source::Word(value), is_written: true, unseen: Some(store) };
        push_recent(&mut self.held, MAX_SLOTS, held);
    }

    /// From here, code may run that reads the frame.
    pub fn expose(&mut self) {
        self.held.iter_mut().for_each(|held| held.unseen = None);
    }

    pub fn checked(&self, words: &[Word]) -> Option<Pointer> {
        self.checked.iter().find(|checked| checked.0[..] == *words).map(|checked| checked.1)
    }

    pub fn check(&mut self, words: &[Word], host: Pointer) {
        push_recent(&mut self.checked, MAX_CHECKED, (words.into(), host));
    }

    /// What holds where some ways meet, if they are all the ways there are unless it `is_open`. `join` stands
    /// for a slot that may have another value on each.
    pub fn meet(ways: &[&Slots], is_open: bool, mut join: impl FnMut(&Held) -> Source) -> Slots {
        let Some(mut slots) = ways.first().copied().cloned() else { return Slots::default() };
        slots.checked.retain(|checked| !is_open && ways.iter().all(|way| way.checked.contains(checked)));
        slots.held.retain_mut(|held| {
            let mut sources = ways.iter().map(|way| way.get(held.offset, held.size));
            if !is_open && sources.clone().all(|source| source == Some(held.source)) {
                return true;
            }
            // Reading a slot soon after a write waits for that, which a register does not.
            let pays = sources.all(|source| source.is_some()) && (held.is_written || !is_open);
            if pays {
                (held.source, held.is_written) = (join(held), true);
            }
            pays
        });
        slots
    }
}

impl Held {
    fn overlaps(&self, offset: u32, size: u32) -> bool {
        self.offset < offset + size && offset < self.offset + self.size
    }
}
