//! Counts which instruction follows which, to choose the pairs that are fused. Only a benchmark turns this on.

use std::cell::{Cell, RefCell};

use hashbrown::HashMap;

use super::Ip;

/// The names of two instructions' types.
pub type Pair = [&'static str; 2];

thread_local! {
    /// The latest instruction, and where it ends.
    static LATEST: Cell<(&'static str, Ip)> = const { Cell::new(("", std::ptr::null())) };
    /// By the addresses of the names, which are quicker to hash.
    static COUNTS: RefCell<HashMap<[*const u8; 2], (Pair, u64)>> = RefCell::default();
}

/// The first of a pair has no name if a jump came between them.
#[inline(never)]
pub(super) fn note(name: &'static str, start: Ip, end: Ip) {
    let (latest, next) = LATEST.replace((name, end));
    let pair = [if next == start { latest } else { "" }, name];
    COUNTS.with_borrow_mut(|counts| counts.entry(pair.map(str::as_ptr)).or_insert((pair, 0)).1 += 1);
}

/// What this thread has interpreted since the last call.
pub fn take_pairs() -> Vec<(Pair, u64)> {
    COUNTS.take().into_values().collect()
}
