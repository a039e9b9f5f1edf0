//! Results that depend on the rules, kept for all [siblings](Planner::sibling) that would come to the same.

use std::sync::OnceLock;

use super::Planner;
use crate::rules::Basis;

/// A `OnceLock` with a value for each way in which the rules have answered its questions.
pub struct Memo<T>(OnceLock<Box<Version<T>>>);

struct Version<T> {
    value: T,
    /// The store of the planners that it may serve.
    store: u64,
    basis: Basis,
    next: Memo<T>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(OnceLock::new())
    }
}

impl<T> Memo<T> {
    /// What `work` comes to under a planner's rules. It must read them through that planner, and on this thread.
    pub fn get_or_init(&self, planner: &Planner, work: impl FnOnce() -> T) -> &T {
        let (mut memo, mut work) = (self, Some(work));
        loop {
            let version = memo.0.get_or_init(|| {
                let (value, basis) = planner.rules.track(work.take().expect("a new version holds"));
                Box::new(Version { value, store: planner.store.id, basis, next: Memo::default() })
            });
            if version.store == planner.store.id && version.basis.holds_for(planner.rules()) {
                planner.rules.rely_on(version.basis);
                return &version.value;
            }
            memo = &version.next;
        }
    }
}
