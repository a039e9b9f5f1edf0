//! Results that depend on the rules, each kept for all the rule sets that would come to the same.

use std::sync::OnceLock;

use super::{Basis, Reader};

/// A `OnceLock` with a value for each way in which the rules have answered its questions.
pub struct Memo<T>(OnceLock<Box<Version<T>>>);

struct Version<T> {
    value: T,
    basis: Basis,
    next: Memo<T>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(OnceLock::new())
    }
}

impl<T> Memo<T> {
    /// What `work` comes to under these rules. It must read them through this reader, and on this thread.
    pub(crate) fn get_or_init(&self, rules: &Reader, work: impl FnOnce() -> T) -> &T {
        let (mut memo, mut work) = (self, Some(work));
        loop {
            let version = memo.0.get_or_init(|| {
                let (value, basis) = rules.track(work.take().expect("a new version is the last"));
                Box::new(Version { value, basis, next: Memo::default() })
            });
            if rules.agrees_with(version.basis) {
                rules.rely_on(version.basis);
                return &version.value;
            }
            memo = &version.next;
        }
    }
}
