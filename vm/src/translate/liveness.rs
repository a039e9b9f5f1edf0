//! Which bytes of a frame hold nothing that will be read, while it waits for a call.

use std::ops::{Range, RangeInclusive};

use super::paths::Paths;
use crate::lir::Var;

const WORD: u32 = 8;

/// A variable with more bytes is kept whole, since each word takes a search.
const LONGEST_TRACED: u32 = 256;

/// A variable's bytes in the frame, and the instructions of the body that may need them, counted from 1.
pub struct Tenancy {
    pub bytes: Range<u32>,
    pub during: RangeInclusive<u32>,
    /// The variable and its size, unless a pointer may reach it.
    pub plain: Option<(Var, u32)>,
}

#[derive(Default)]
pub struct Liveness {
    pub tenancies: Vec<Tenancy>,
    pub paths: Paths,
    /// The code of each call, in order, with the number of its instruction.
    pub calls: Vec<(Range<u32>, u32)>,
    /// Where the variables end.
    pub window: u32,
}

impl Liveness {
    /// The dead stretches when the code has reached this offset. There are none unless it is in a call.
    /// A new variable at `results`, where the call has yet to store its results, holds only what was there before.
    pub fn dead_bytes(&self, offset: u32, results: Option<u32>) -> Vec<Range<u32>> {
        let call = self.calls.get(self.calls.partition_point(|(code, _)| code.end < offset));
        let Some((_, now)) = call.filter(|(code, _)| code.start < offset) else { return Vec::new() };
        let live = self.tenancies.iter().filter(|tenancy| {
            let is_awaited = tenancy.during.start() == now && Some(tenancy.bytes.start) == results;
            tenancy.during.contains(now) && !is_awaited
        });
        let mut live: Vec<_> = live.flat_map(|tenancy| self.needed_parts(tenancy, *now)).collect();
        live.sort_unstable();
        let (mut dead, mut reached) = (Vec::new(), 0);
        for (start, end) in live.into_iter().chain([(self.window, self.window)]) {
            dead.extend((reached < start).then_some(reached..start));
            reached = reached.max(end);
        }
        dead
    }

    /// A tenancy is one stretch of code, which also covers paths on which the variable is unset or done with.
    fn needed_parts(&self, Tenancy { bytes, plain, .. }: &Tenancy, now: u32) -> Vec<(u32, u32)> {
        let traced = plain.filter(|&(_, size)| size <= LONGEST_TRACED);
        let Some((var, size)) = traced else { return vec![(bytes.start, bytes.end)] };
        let words = (0..size).step_by(WORD as usize).map(|offset| offset..size.min(offset + WORD));
        let needed = words.filter(|word| self.paths.may_read(now, var, word));
        needed.map(|word| (bytes.start + word.start, bytes.start + word.start + WORD)).collect()
    }
}
