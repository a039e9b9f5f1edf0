//! Which bytes of a frame hold nothing that will be read, while it waits for a call.

use std::ops::{Range, RangeInclusive};

/// A variable's bytes in the frame, and the instructions of the body that need them, counted from 1.
pub struct Tenancy {
    pub bytes: Range<u32>,
    pub during: RangeInclusive<u32>,
}

#[derive(Default)]
pub struct Liveness {
    pub tenancies: Vec<Tenancy>,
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
        let mut live: Vec<_> = live.map(|tenancy| (tenancy.bytes.start, tenancy.bytes.end)).collect();
        live.sort_unstable();
        let (mut dead, mut reached) = (Vec::new(), 0);
        for (start, end) in live.into_iter().chain([(self.window, self.window)]) {
            dead.extend((reached < start).then_some(reached..start));
            reached = reached.max(end);
        }
        dead
    }
}
