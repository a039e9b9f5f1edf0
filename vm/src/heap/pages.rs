//! The page allocator: which runs of guest memory are free, and which span owns each page.

use std::collections::BTreeSet;

pub const PAGE: u64 = 8 << 10;

const FREE: u32 = u32::MAX;

pub struct Pages {
    /// The span of each page that has ever been used. The pages beyond are still zero.
    owners: Vec<u32>,
    /// The length and the first page of each free run.
    free: BTreeSet<(usize, usize)>,
    capacity: usize,
}

/// Pages that were just handed out.
pub struct Run {
    /// From the start of memory, in bytes.
    pub offset: u64,
    /// How many of the first bytes have been used before, and need clearing.
    pub dirty: u64,
}

impl Pages {
    pub fn new(bytes: u64) -> Pages {
        Pages { owners: Vec::new(), free: BTreeSet::new(), capacity: (bytes / PAGE) as usize }
    }

    /// The span that holds the byte at this offset.
    #[inline(always)]
    pub fn owner(&self, offset: u64) -> Option<usize> {
        self.owners.get((offset / PAGE) as usize).filter(|&&span| span != FREE).map(|&span| span as usize)
    }

    /// Gives a span the free run that fits best, or else new pages.
    pub fn take(&mut self, count: u64, span: usize) -> Option<Run> {
        let (count, used) = (count as usize, self.owners.len());
        let first = match self.free.range((count, 0)..).next().copied() {
            Some((len, first)) => {
                self.free.remove(&(len, first));
                self.free.extend((len > count).then_some((len - count, first + count)));
                first
            }
            None if count <= self.capacity - used => {
                self.owners.resize(used + count, FREE);
                used
            }
            None => return None,
        };
        self.owners[first..first + count].fill(span as u32);
        Some(Run { offset: first as u64 * PAGE, dirty: (used - first).min(count) as u64 * PAGE })
    }

    /// Frees a span's pages. They are handed out again after [`Pages::gather`].
    pub fn release(&mut self, offset: u64, count: u64) {
        self.owners[(offset / PAGE) as usize..][..count as usize].fill(FREE);
    }

    /// Joins the free pages into runs.
    pub fn gather(&mut self) {
        self.free.clear();
        let mut first = 0;
        for run in self.owners.chunk_by(|a, b| (*a == FREE) == (*b == FREE)) {
            self.free.extend((run[0] == FREE).then_some((run.len(), first)));
            first += run.len();
        }
    }
}
