//! The heap: a bump allocator over the free runs of size-classed spans.
//!
//! Allocation never collects. It only makes a collection [due](Heap::is_due), and the machine starts
//! one where every guest address that matters is in guest memory. Objects never move.

mod classes;
mod collect;
mod pages;
mod span;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use classes::{MAX_SMALL, SizeClass};
pub use collect::Watchers;
use pages::{PAGE, Pages};
use span::Span;

use crate::memory::{BASE, Memory, ZEROS};
use crate::{Fallible, Stop, Trap};

/// The address of every object that has no bytes. It keeps the span of the [`ZEROS`].
pub const EMPTY_OBJECT: u64 = BASE;

/// The fewest bytes that are allocated between two collections.
const MIN_BUDGET: u64 = 4 << 20;

pub struct Heap {
    /// For each size class, zeroed addresses that are ready to hand out.
    ready: [Range<u64>; classes::COUNT],
    /// For each size class, the spans still to be swept, each with the first object not yet looked at.
    unswept: [Vec<(usize, usize)>; classes::COUNT],
    spans: Vec<Span>,
    unused_spans: Vec<usize>,
    pages: Pages,
    /// The bytes that may be allocated before the next collection.
    budget: i64,
    limit: u64,
    stats: Stats,
    /// Objects that last as long as the run: globals and constants.
    kept: Vec<u64>,
    pub watchers: Watchers,
}

/// What the heap has done so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// Bytes that survived the last collection, or were allocated since.
    pub in_use: u64,
    pub total_bytes: u64,
    pub total_objects: u64,
    pub freed_objects: u64,
    pub collections: u64,
}

impl Heap {
    pub const READY: usize = std::mem::offset_of!(Heap, ready);

    /// The address space that a heap of at most `limit` live bytes needs, garbage included.
    pub fn reservation(limit: u64) -> u64 {
        limit.saturating_mul(2).min(1 << 44).next_multiple_of(PAGE) + 2 * MIN_BUDGET + ZEROS
    }

    pub fn new(limit: u64) -> Heap {
        let mut heap = Heap {
            ready: std::array::from_fn(|_| 0..0),
            unswept: std::array::from_fn(|_| Vec::new()),
            spans: vec![Span::reserved(ZEROS / PAGE)],
            unused_spans: Vec::new(),
            pages: Pages::new(Heap::reservation(limit)),
            budget: MIN_BUDGET as i64,
            limit,
            stats: Stats::default(),
            kept: vec![EMPTY_OBJECT],
            watchers: Watchers::default(),
        };
        heap.pages.take(ZEROS / PAGE, 0);
        heap
    }

    /// A small zeroed object, if one is ready.
    #[inline(always)]
    pub fn take_ready(&mut self, size: u64, has_pointers: bool) -> Option<u64> {
        let class = (1..=MAX_SMALL).contains(&size).then(|| SizeClass::of(size, has_pointers))?;
        let (ready, size) = (self.ready.get_mut(class.index())?, class.size());
        (ready.start < ready.end).then(|| {
            ready.start += size;
            ready.start - size
        })
    }

    /// The address of so many zero bytes. The collector looks into them only if `has_pointers`.
    #[inline]
    pub fn allocate(&mut self, memory: &mut Memory, size: u64, has_pointers: bool) -> Fallible<u64> {
        loop {
            match (self.take_ready(size, has_pointers), size) {
                (Some(address), _) => return Ok(address),
                (None, 0) => return Ok(EMPTY_OBJECT),
                (None, ..=MAX_SMALL) => self.refill(memory, SizeClass::of(size, has_pointers))?,
                (None, _) => return self.allocate_large(memory, size, has_pointers),
            }
        }
    }

    /// Makes an object last as long as the run.
    pub fn keep(&mut self, address: u64) {
        self.kept.push(address);
    }

    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.budget < 0
    }

    pub fn stats(&self) -> Stats {
        let mut stats = self.stats;
        for ready in self.ready.iter().filter(|ready| !ready.is_empty()) {
            let bytes = ready.end - ready.start;
            stats.in_use -= bytes;
            stats.total_bytes -= bytes;
            stats.total_objects -=
                self.pages.owner(ready.start - BASE).map_or(0, |span| bytes / self.spans[span].object_size);
        }
        stats
    }

    /// Makes the next free run of a class ready. This is all the sweeping that a span in use gets.
    #[inline(never)]
    pub fn refill(&mut self, memory: &mut Memory, class: SizeClass) -> Fallible {
        while let Some((index, from)) = self.unswept[class.index()].pop() {
            let span = &self.spans[index];
            let run = span.free_run(from);
            if !run.is_empty() {
                self.unswept[class.index()].push((index, run.end));
                let (start, bytes) = (BASE + span.offset_of(run.start), run.len() as u64 * span.object_size);
                self.make_ready(class, start, run.len());
                return memory.clear(start, bytes);
            }
        }
        let index = self.add_span(memory, class.pages(), |offset| Span::small(offset, class))?;
        self.make_ready(class, BASE + self.spans[index].offset, self.spans[index].objects);
        Ok(())
    }

    fn make_ready(&mut self, class: SizeClass, start: u64, objects: usize) {
        let bytes = objects as u64 * class.size();
        self.ready[class.index()] = start..start + bytes;
        self.account(bytes, objects as u64);
    }

    #[inline(never)]
    fn allocate_large(&mut self, memory: &mut Memory, size: u64, has_pointers: bool) -> Fallible<u64> {
        if size > self.limit {
            return Err(self.exhausted());
        }
        let index = self.add_span(memory, size.div_ceil(PAGE), |at| Span::large(at, size, has_pointers))?;
        self.account(size, 1);
        Ok(BASE + self.spans[index].offset)
    }

    fn add_span(&mut self, memory: &mut Memory, pages: u64, span: impl Fn(u64) -> Span) -> Fallible<usize> {
        let index = self.unused_spans.pop().unwrap_or_else(|| {
            self.spans.push(Span::default());
            self.spans.len() - 1
        });
        let run = self.pages.take(pages, index).ok_or_else(|| self.exhausted())?;
        memory.grow_to(run.offset + pages * PAGE).map_err(|_| self.exhausted())?;
        memory.clear(BASE + run.offset, run.dirty)?;
        self.spans[index] = span(run.offset);
        Ok(index)
    }

    fn account(&mut self, bytes: u64, objects: u64) {
        self.budget -= bytes as i64;
        self.stats.in_use += bytes;
        self.stats.total_bytes += bytes;
        self.stats.total_objects += objects;
    }

    /// The end of a run that needs more memory than it may have.
    pub fn exhausted(&self) -> Trap {
        Stop::OutOfMemory { limit: self.limit }.into()
    }
}
