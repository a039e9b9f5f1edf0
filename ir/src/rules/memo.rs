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

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::rules::{Rule, RuleSet};

    #[test]
    fn work_is_done_again_only_if_a_rule_that_it_reaches_differs() {
        let (inner, outer, times) = (Memo::default(), Memo::default(), Cell::new(0));
        let first = Reader::new(RuleSet::default());
        inner.get_or_init(&first, || first.has(Rule::CopyString));
        let answer = |text: &str| {
            let rules = first.sibling(&text.parse().unwrap()).unwrap();
            let work = || {
                times.update(|times| times + 1);
                *inner.get_or_init(&rules, || rules.has(Rule::CopyString))
            };
            (*outer.get_or_init(&rules, work), times.get(), Vec::from_iter(rules.consulted().iter()))
        };
        let consulted = vec![Rule::CopyString];
        assert_eq!(answer("2026-08"), (false, 1, consulted.clone()));
        assert_eq!(answer("2026-08,+append-make"), (false, 1, consulted.clone()));
        assert_eq!(answer("2026-08,+copy-string"), (true, 2, consulted.clone()));
        assert_eq!(answer("2026-08,-ref-params"), (false, 2, consulted));
    }

    #[test]
    fn strangers_share_nothing() {
        let (memo, [one, other]) = (Memo::default(), [(); 2].map(|()| Reader::new(RuleSet::default())));
        assert_eq!([memo.get_or_init(&one, || 1), memo.get_or_init(&other, || 2)], [&1, &2]);
        assert!(one.sibling(&"2026-09".parse().unwrap()).is_none());
    }
}
