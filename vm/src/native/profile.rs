//! What is known of a function's code: its instructions, which of its blocks have run, and how often it has.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Native;
use super::queue::Job;
use crate::bytecode::control::Visit;
use crate::bytecode::{Handler, Ip, Opcode, Words, handler};
use crate::memory::Memory;
use crate::routine::Code;

/// The calls and rounds of loops between two reports to the tier.
const INTERVAL: u32 = 256;

/// A function's instructions and blocks, in the order of its code.
#[derive(Default)]
pub struct Listing {
    pub instrs: Vec<Listed>,
    pub blocks: Vec<ListedBlock>,
}

pub struct Listed {
    pub offset: u32,
    pub opcode: Opcode,
}

pub struct ListedBlock {
    pub offset: u32,
    /// The index of its first instruction.
    pub first: usize,
    /// Only a jump to an entry leads to a lower rank, or to the same.
    pub rank: usize,
    /// Whether it starts the function or a loop.
    pub is_entry: bool,
}

impl Listing {
    /// The instructions of a block.
    pub fn range(&self, block: usize) -> Range<usize> {
        self.blocks[block].first..self.blocks.get(block + 1).map_or(self.instrs.len(), |next| next.first)
    }

    pub fn block_at(&self, offset: u32) -> usize {
        self.blocks.binary_search_by_key(&offset, |block| block.offset).expect("a block starts there")
    }
}

/// The part of a profile that the compiler's thread reads.
pub struct Subject {
    pub listing: Listing,
    /// The bytes of the frame that a pointer may reach, in order.
    pub addressed: Vec<Range<u32>>,
    pub visited: Vec<AtomicBool>,
    /// The calls and rounds that have been interpreted since it was last compiled.
    pub heat: AtomicU64,
}

#[derive(Default)]
pub struct Profile {
    pub native: Cell<Option<Native>>,
    countdown: Cell<u32>,
    subject: OnceCell<Arc<Subject>>,
    /// Whether all blocks are compiled, and not just those that have run.
    is_eager: bool,
    /// How many blocks have run, and how many the native code has.
    visited: Cell<usize>,
    compiled: Cell<usize>,
    /// Each compilation takes twice the heat of the last, so there are few.
    compilations: Cell<u32>,
    /// Stays set if the function cannot be compiled.
    is_queued: Cell<bool>,
}

impl Profile {
    pub fn patient() -> Profile {
        Profile { countdown: Cell::new(INTERVAL), ..Profile::default() }
    }

    pub fn eager() -> Profile {
        Profile { is_eager: true, ..Profile::default() }
    }

    /// Takes the finished code, and has each block report when it first runs.
    pub fn describe(&self, words: &Words, listing: Listing, addressed: Vec<Range<u32>>) {
        if self.is_eager {
            self.visited.set(listing.blocks.len());
        } else {
            listing.blocks.iter().for_each(|block| words.set::<Handler>(block.offset, handler::<Visit>));
        }
        let visited = listing.blocks.iter().map(|_| AtomicBool::new(self.is_eager)).collect();
        self.subject
            .get_or_init(|| Arc::new(Subject { listing, addressed, visited, heat: AtomicU64::new(0) }));
    }

    /// Counts a call or a round, and returns whether it is time to [report](Profile::heat_up).
    #[inline(always)]
    pub fn count(&self) -> bool {
        self.countdown.replace(self.countdown.get().wrapping_sub(1)) == 0
    }

    /// The job of compiling the code, if it has reached this heat and there is anything new in it.
    pub(super) fn heat_up(&self, words: &Words, memory: &Memory, threshold: u64) -> Option<Job> {
        self.countdown.set(INTERVAL);
        let subject = self.subject.get()?;
        let heat = subject.heat.fetch_add(INTERVAL.into(), Relaxed) + u64::from(INTERVAL);
        let is_due = heat.unbounded_shr(self.compilations.get()) >= threshold
            && self.visited.get() > self.compiled.get()
            && !self.is_queued.replace(true);
        is_due.then(|| Job {
            subject: subject.clone(),
            words: words.clone(),
            address: words.at(0).expose_provenance(),
            memory: memory.start().expose_provenance(),
            profile: std::ptr::from_ref(self).expose_provenance(),
        })
    }

    pub(super) fn install(&self, native: Native, blocks: usize) {
        self.native.set(Some(native));
        self.compiled.set(blocks);
        self.compilations.update(|count| count + 1);
        self.is_queued.set(false);
        self.subject.get().into_iter().for_each(|subject| subject.heat.store(0, Relaxed));
    }
}

impl Code {
    /// Notes that the block at `ip` has run, and gives it its own handler back.
    pub fn visit(&self, ip: Ip) {
        let profile = self.profile.as_ref().expect("only profiled code reports its blocks");
        let Subject { listing, visited, .. } = &**profile.subject.get().expect("the code is finished");
        let block = listing.block_at(self.offset(ip));
        self.words.set(self.offset(ip), listing.instrs[listing.blocks[block].first].opcode.handler);
        visited[block].store(true, Relaxed);
        profile.visited.update(|count| count + 1);
    }
}
