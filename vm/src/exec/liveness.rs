//! Clearing dead variables from frames, so that a collection that the program asks for finds what gc's would.
//!
//! Frames are scanned conservatively. That keeps a little garbage, which only a finalizer or a weak pointer
//! can notice, and programs that look for those call `runtime.GC`.

use crate::{Fallible, Machine};

impl Machine<'_> {
    /// `zhbox.Collect`.
    pub(crate) fn collect_exactly(&mut self) -> Fallible {
        for stack in self.parked.iter_mut().flatten().chain([&mut self.stack]) {
            let running = self.routines.running(stack).map(|_| (stack.ip, stack.fp, None));
            let waiting = stack.records().iter().filter(|record| record.is_frame());
            let waiting = waiting.map(|record| {
                let results = u32::try_from(record.results.addr().wrapping_sub(record.fp.addr()));
                (record.ip, record.fp, results.ok())
            });
            for (ip, fp, results) in waiting.chain(running) {
                let (code, frame) = (self.routines.code_at(ip), self.memory.address_of(fp));
                for dead in code.liveness.dead_bytes(code.offset(ip), results) {
                    self.memory.clear(frame + u64::from(dead.start), dead.len() as u64)?;
                }
            }
        }
        self.collect()
    }
}
