//! A goroutine's stack. Frames lie in guest memory, in segments that never move, so a `ref` into one
//! stays good. Return addresses lie in the host's memory, out of the guest's reach.

#![allow(unsafe_code)]

use std::mem::offset_of;
use std::ops::Range;
use std::ptr::null_mut;

use zhbox_costmodel::Cost;

use crate::Fallible;
use crate::bytecode::Ip;
use crate::bytecode::control::landings;
use crate::heap::Heap;
use crate::lir::arith::Evaluator;
use crate::memory::Memory;
use crate::meters::recent::{ROOT_PATH, extend};
use crate::meters::{Called, Node};

/// The size of a goroutine's first segment. Each later one is twice as long, up to a limit.
pub const FIRST_SEGMENT: u64 = 2 << 10;
const MAX_SEGMENT: u64 = 4 << 20;

/// How a call returns.
#[derive(Clone, Copy)]
pub struct Link {
    pub ip: Ip,
    pub results: *mut u8,
    /// 1, or 0 if the caller is a wrapper.
    pub weight: u32,
}

/// A frame that waits for a call to return.
#[derive(Clone, Copy)]
#[repr(C)] // A call sets `depth` and `node` at once.
pub struct Record {
    pub ip: Ip,
    pub fp: *mut u8,
    pub results: *mut u8,
    /// A hash of the calls up to this one, which tells what its node will be.
    pub path: u64,
    /// The number of frames up to and including this one, wrappers aside.
    pub depth: u32,
    /// The call's place in the bill, once a charge has asked for it.
    pub node: Node,
}

impl Record {
    fn new(Link { ip, results, weight }: Link, fp: *mut u8, below: &Record) -> Record {
        Record { ip, fp, results, path: below.path_to(ip), depth: below.depth + weight, node: Node::UNKNOWN }
    }

    /// The path of the call that ends at `ip`, in the function that this one called.
    fn path_to(&self, ip: Ip) -> u64 {
        extend(&mut Evaluator, self.path, ip.addr() as u64)
    }

    /// Whether it stands for a frame, and not for the start of a segment or of the stack.
    pub fn is_frame(&self) -> bool {
        !landings().contains(&self.ip)
    }
}

struct Segment {
    addresses: Range<u64>,
    /// Where its frames end, while a later segment is in use.
    used: u64,
}

pub struct Stack {
    /// The registers, while no handler holds them.
    pub ip: Ip,
    pub fp: *mut u8,
    /// The latest record in `records`.
    pub top: *mut Record,
    /// The last record that there is room for.
    last: *mut Record,
    /// The end of the current segment.
    limit: *mut u8,
    records: Vec<Record>,
    segments: Vec<Segment>,
    current: usize,
    /// The bytes of the segments before the current one.
    below: u64,
    /// The goroutine's meters, while it is parked.
    pub meters: Cost,
}

impl Stack {
    pub const TOP: usize = offset_of!(Stack, top);
    pub const LAST: usize = offset_of!(Stack, last);
    pub const LIMIT: usize = offset_of!(Stack, limit);

    /// A stack with no frames. Its first one will start at `fp`.
    pub fn new(memory: &mut Memory, heap: &mut Heap, size: u64) -> Fallible<Stack> {
        let mut stack = Stack {
            ip: landings()[1],
            fp: null_mut(),
            top: null_mut(),
            last: null_mut(),
            limit: null_mut(),
            records: vec![
                Record {
                    ip: landings()[1],
                    fp: null_mut(),
                    results: null_mut(),
                    path: ROOT_PATH,
                    depth: 0,
                    node: Node::ROOT
                };
                16
            ],
            segments: vec![Segment::new(memory, heap, size)?],
            current: 0,
            below: 0,
            meters: Cost::ZERO,
        };
        stack.restart(memory);
        Ok(stack)
    }

    /// Drops every frame, and all but the first segment.
    pub fn restart(&mut self, memory: &Memory) {
        self.segments.truncate(1);
        self.records.truncate(64);
        self.records.shrink_to_fit();
        (self.ip, self.below, self.meters) = (landings()[1], 0, Cost::ZERO);
        self.set_height(1);
        self.fp = self.select(memory, 0);
    }

    /// The bytes of frames and records, roughly.
    pub fn size(&self) -> u64 {
        self.below + (self.height() * size_of::<Record>()) as u64
    }

    /// Pushes a frame of `size` bytes at `window`, or else in another segment, and makes it current.
    pub fn push(
        &mut self,
        memory: &mut Memory,
        heap: &mut Heap,
        link: Link,
        window: *mut u8,
        size: u64,
    ) -> Fallible {
        self.push_record(link);
        if window as usize + size as usize <= self.limit as usize {
            self.fp = window;
            return Ok(());
        }
        self.push_record(Link { ip: landings()[0], weight: 0, ..link });
        self.segments[self.current].used = memory.address_of(window);
        let (next, before) = (self.current + 1, self.segments[self.current].size());
        if self.segments.get(next).is_none_or(|spare| spare.size() < size) {
            self.segments.truncate(next);
            self.segments.push(Segment::new(
                memory,
                heap,
                (2 * before).min(MAX_SEGMENT).max(size + FIRST_SEGMENT),
            )?);
        }
        self.below += before;
        self.fp = self.select(memory, next);
        Ok(())
    }

    /// Returns from the current frame, without results.
    pub fn pop(&mut self, memory: &Memory) {
        let height = self.height() - 1;
        let record = self.records[height];
        (self.ip, self.fp) = (record.ip, record.fp);
        self.set_height(height);
        if record.ip == landings()[0] {
            self.leave_segment(memory);
        }
    }

    /// Completes the return from the first frame of a segment.
    pub fn leave_segment(&mut self, memory: &Memory) {
        self.select(memory, self.current - 1);
        self.below -= self.segments[self.current].size();
        self.pop(memory);
    }

    /// The frames that wait, oldest first.
    #[inline(always)]
    pub fn records(&mut self) -> &mut [Record] {
        // SAFETY: `top` is always one of the records. Unlike indexing, this leaves `top` valid.
        unsafe { std::slice::from_raw_parts_mut(self.records.as_mut_ptr(), self.height()) }
    }

    /// Finds the node of the latest call. `follow` leads from that of one call to the next, and is asked only
    /// about the calls that have none yet.
    #[inline(always)]
    pub fn node_of_calls(&mut self, mut follow: impl FnMut(Node, Ip) -> Called) -> Node {
        let records = self.records();
        let known = records.iter().rposition(|record| record.node != Node::UNKNOWN);
        let (mut below, rest) = records[known.unwrap_or(0)..].split_first_mut().expect("a stack has a root");
        for record in rest {
            let Called { node, is_folded } = follow(below.node, record.ip);
            // Paths are folded with their nodes, or recursion would have ever new ones.
            let path =
                if is_folded { extend(&mut Evaluator, 0, node.0.into()) } else { below.path_to(record.ip) };
            (record.node, record.path) = (node, path);
            below = record;
        }
        below.node
    }

    /// The place that each frame has reached, innermost first.
    pub fn trail(&self) -> impl Iterator<Item = Ip> {
        let waiting = self.records[..self.height()].iter().rev().map(|record| record.ip);
        std::iter::once(self.ip).chain(waiting).filter(|ip| !landings().contains(ip))
    }

    /// What the collector must keep and scan, if the frames end at `end`. Spare segments but one are let go.
    pub fn roots(&mut self, end: u64) -> impl Iterator<Item = Range<u64>> {
        self.segments.truncate(self.current + 2);
        self.segments[self.current].used = end;
        let (used, spare) = self.segments.split_at(self.current + 1);
        let used = used.iter().map(|segment| segment.addresses.start..segment.used);
        used.chain(spare.iter().map(|segment| segment.addresses.start..segment.addresses.start))
    }

    #[inline(always)]
    fn height(&self) -> usize {
        (self.top as usize).wrapping_sub(self.records.as_ptr() as usize).wrapping_add(size_of::<Record>())
            / size_of::<Record>()
    }

    fn set_height(&mut self, height: usize) {
        self.top = self.records.as_mut_ptr().wrapping_add(height - 1);
        self.last = self.records.as_mut_ptr().wrapping_add(self.records.len() - 1);
    }

    fn push_record(&mut self, link: Link) {
        let height = self.height();
        let record = Record::new(link, self.fp, &self.records[height - 1]);
        if height == self.records.len() {
            self.records.resize(height + height.min(1 << 16), record);
        }
        self.records[height] = record;
        self.set_height(height + 1);
    }

    /// Makes a segment current, and returns its start.
    fn select(&mut self, memory: &Memory, index: usize) -> *mut u8 {
        let segment = &self.segments[index];
        let start = memory.find(segment.addresses.start, segment.size()).expect("the heap lies in memory");
        (self.current, self.limit) = (index, start.wrapping_add(segment.size() as usize));
        start
    }
}

impl Segment {
    fn new(memory: &mut Memory, heap: &mut Heap, size: u64) -> Fallible<Segment> {
        let start = heap.allocate(memory, size, false)?;
        Ok(Segment { addresses: start..start + size, used: start })
    }

    fn size(&self) -> u64 {
        self.addresses.end - self.addresses.start
    }
}
