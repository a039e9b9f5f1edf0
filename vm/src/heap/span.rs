//! A span: pages that hold objects of one size, and a mark bit for each.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::classes::SizeClass;
use super::pages::PAGE;

/// The default span has no pages, and is an unused entry of the table.
#[derive(Default)]
pub struct Span {
    /// From the start of memory, in bytes.
    pub offset: u64,
    pub pages: u64,
    pub object_size: u64,
    pub objects: usize,
    /// Absent if the span is one large object.
    pub class: Option<SizeClass>,
    pub has_pointers: bool,
    /// 2^40 over the object size, rounded up, so that marking need not divide. Zero for a large object.
    reciprocal: u64,
    marks: SmallVec<[u64; 2]>,
}

impl Span {
    pub fn small(offset: u64, class: SizeClass) -> Span {
        let (pages, object_size) = (class.pages(), class.size());
        let objects = (pages * PAGE / object_size) as usize;
        Span {
            offset,
            pages,
            object_size,
            objects,
            class: Some(class),
            has_pointers: class.has_pointers(),
            reciprocal: (1u64 << 40).div_ceil(object_size),
            marks: smallvec![0; objects.div_ceil(64)],
        }
    }

    pub fn large(offset: u64, object_size: u64, has_pointers: bool) -> Span {
        let pages = object_size.div_ceil(PAGE);
        Span { offset, pages, object_size, objects: 1, has_pointers, marks: smallvec![0], ..Span::default() }
    }

    #[inline(always)]
    pub fn holds(&self, offset: u64) -> bool {
        offset.wrapping_sub(self.offset) < self.pages * PAGE
    }

    /// The first pages of memory, as one object without bytes.
    pub fn reserved(pages: u64) -> Span {
        Span { pages, ..Span::large(0, 0, false) }
    }

    /// The object that holds the byte at this offset from the start of memory.
    #[inline(always)]
    pub fn object_at(&self, offset: u64) -> Option<usize> {
        let index = (((offset - self.offset) * self.reciprocal) >> 40) as usize;
        (index < self.objects).then_some(index)
    }

    #[inline(always)]
    pub fn offset_of(&self, object: usize) -> u64 {
        self.offset + object as u64 * self.object_size
    }

    #[inline(always)]
    pub fn is_marked(&self, object: usize) -> bool {
        self.marks[object / 64] >> (object % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn mark(&mut self, object: usize) {
        self.marks[object / 64] |= 1 << (object % 64);
    }

    pub fn clear_marks(&mut self) {
        self.marks.fill(0);
    }

    pub fn marked(&self) -> usize {
        self.marks.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The first run of unmarked objects at or after `from`.
    pub fn free_run(&self, from: usize) -> Range<usize> {
        let start = self.find(from, false);
        start..self.find(start, true)
    }

    fn find(&self, mut object: usize, marked: bool) -> usize {
        while object < self.objects {
            let word = self.marks[object / 64];
            let wanted = (if marked { word } else { !word }) >> (object % 64);
            if wanted != 0 {
                return (object + wanted.trailing_zeros() as usize).min(self.objects);
            }
            object = (object / 64 + 1) * 64;
        }
        self.objects
    }
}
