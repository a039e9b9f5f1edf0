//! The collector: conservative mark and sweep, with finalizers and weak pointers.
//!
//! Any aligned word that points into an object keeps it, so neither frames nor objects need a map of
//! their pointers. The marks stay until the next collection, and tell the allocator what is free.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::span::Span;
use super::{Heap, MIN_BUDGET};
use crate::Fallible;
use crate::memory::{BASE, Memory};

/// A long object is scanned in pieces of this many bytes, which keeps the work list short.
const PIECE: u64 = 16 << 10;

/// Those who want to know when an object dies.
#[derive(Default)]
pub struct Watchers {
    /// Objects with a finalizer, each with a token that is kept alive for it.
    pub watched: BTreeMap<u64, u64>,
    /// Watched objects that were found dead and revived, with their tokens.
    pub dead: VecDeque<(u64, u64)>,
    /// The targets of weak pointers, by handle. Each becomes zero when its target dies.
    pub weak: Vec<u64>,
    /// Addresses with their tags, which the model uses for what C# keeps in a box. Each dies with its object.
    pub tagged: hashbrown::HashSet<(u64, u64)>,
}

impl Heap {
    /// Frees what cannot be reached from `frames`, which are the used parts of stack segments.
    pub fn collect(&mut self, memory: &Memory, frames: Vec<Range<u64>>) -> Fallible {
        self.stats = self.stats();
        self.ready.fill(0..0);
        self.spans.iter_mut().for_each(Span::clear_marks);

        let mut watchers = std::mem::take(&mut self.watchers);
        let mut roots = self.kept.clone();
        roots.extend(frames.iter().map(|frame| frame.start));
        roots.extend(watchers.watched.values());
        roots.extend(watchers.dead.iter().flat_map(|&(object, token)| [object, token]));
        self.trace(memory, roots, frames)?;
        self.notify(memory, &mut watchers)?;
        watchers.tagged.retain(|&(address, _)| self.unmarked(address).is_none());
        self.watchers = watchers;

        self.sweep();
        let live = self.stats.in_use;
        let room = self.limit.checked_sub(live).ok_or_else(|| self.exhausted())?;
        // The heap peaks at two and a half times what is live.
        self.budget = (live + live / 2).min(room / 2).max(MIN_BUDGET) as i64;
        Ok(())
    }

    fn trace(&mut self, memory: &Memory, roots: Vec<u64>, mut work: Vec<Range<u64>>) -> Fallible {
        let mut latest = 0;
        roots.into_iter().for_each(|root| self.mark(root, &mut latest, &mut work));
        while let Some(Range { start, mut end }) = work.pop() {
            if end - start > PIECE {
                work.push(start + PIECE..end);
                end = start + PIECE;
            }
            for &word in memory.bytes(start, end - start)?.as_chunks().0 {
                self.mark(u64::from_ne_bytes(word), &mut latest, &mut work);
            }
        }
        Ok(())
    }

    /// Most addresses lie in the span of the `latest`, so the processor need not wait for the page table.
    #[inline(always)]
    fn mark(&mut self, address: u64, latest: &mut usize, work: &mut Vec<Range<u64>>) {
        let offset = address.wrapping_sub(BASE);
        if !self.spans[*latest].holds(offset) {
            let Some(owner) = self.pages.owner(offset) else { return };
            *latest = owner;
        }
        let span = &mut self.spans[*latest];
        let Some(object) = span.object_at(offset).filter(|&object| !span.is_marked(object)) else { return };
        span.mark(object);
        if span.has_pointers {
            let start = BASE + span.offset_of(object);
            work.push(start..start + span.object_size);
        }
    }

    /// The bytes to scan in the object at this address, if there is one and it is not marked.
    fn unmarked(&self, address: u64) -> Option<Range<u64>> {
        let offset = address.wrapping_sub(BASE);
        let span = &self.spans[self.pages.owner(offset)?];
        let start = BASE + span.offset_of(span.object_at(offset).filter(|&each| !span.is_marked(each))?);
        Some(start..start + if span.has_pointers { span.object_size } else { 0 })
    }

    /// Clears weak pointers and queues finalizers. As in Go, an object that a dying one points to waits
    /// for a later collection.
    fn notify(&mut self, memory: &Memory, watchers: &mut Watchers) -> Fallible {
        watchers.weak.iter_mut().filter(|weak| self.unmarked(**weak).is_some()).for_each(|weak| *weak = 0);
        let contents = watchers.watched.keys().filter_map(|&object| self.unmarked(object)).collect();
        self.trace(memory, Vec::new(), contents)?;
        watchers.dead.extend(watchers.watched.extract_if(.., |&object, _| self.unmarked(object).is_some()));
        self.trace(memory, watchers.dead.iter().map(|&(object, _)| object).collect(), Vec::new())
    }

    fn sweep(&mut self) {
        self.unswept.iter_mut().for_each(Vec::clear);
        self.stats.in_use = 0;
        self.stats.freed_objects = self.stats.total_objects;
        self.stats.collections += 1;
        for (index, span) in self.spans.iter_mut().enumerate().rev().filter(|(_, span)| span.pages > 0) {
            let marked = span.marked();
            self.stats.in_use += marked as u64 * span.object_size;
            self.stats.freed_objects = self.stats.freed_objects.saturating_sub(marked as u64);
            if marked == 0 {
                self.pages.release(span.offset, span.pages);
                self.unused_spans.push(index);
                *span = Span::default();
            } else if let Some(class) = span.class.filter(|_| marked < span.objects) {
                self.unswept[class.index()].push((index, 0));
            }
        }
        self.pages.gather();
    }
}
