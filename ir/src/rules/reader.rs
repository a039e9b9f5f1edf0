//! Reads a rule set, and remembers which rules were asked about.

use std::cell::Cell;
use std::sync::OnceLock;

use super::members::AtomicMembers;
use super::{Grant, Members, Rule, RuleSet};

thread_local! {
    /// The rules that this thread's innermost [tracked](Reader::track) work has asked about.
    static ASKED: Cell<Members> = const { Cell::new(Members::NONE) };
}

/// The plan's only way to a rule. Threads may share it.
pub(crate) struct Reader {
    rules: RuleSet,
    consulted: AtomicMembers,
    /// By [`Grant`].
    granted: [OnceLock<(bool, Basis)>; 2],
}

/// The rules that some work has asked about, and what it was told.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Basis {
    on: Members,
    off: Members,
}

impl Basis {
    /// Whether the same work would be told the same under `rules`, which [have the terms](RuleSet::has_terms_of) of its own.
    pub fn holds_for(&self, rules: &RuleSet) -> bool {
        self.off.is_disjoint(rules.members) && self.on.difference(rules.members) == Members::NONE
    }
}

impl Reader {
    pub fn new(rules: RuleSet) -> Reader {
        Reader { rules, consulted: AtomicMembers::default(), granted: Default::default() }
    }

    pub fn set(&self) -> &RuleSet {
        &self.rules
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.consult(Members::from_iter([rule]));
        self.rules.has(rule)
    }

    /// Whether some rule that is on calls for an analysis.
    pub fn grants(&self, grant: Grant) -> bool {
        let is_granted =
            || Rule::ALL.iter().any(|&it| it.declaration().grants.contains(&grant) && self.has(it));
        let &(is_granted, basis) = self.granted[grant as usize].get_or_init(|| self.track(is_granted));
        self.rely_on(basis);
        is_granted
    }

    pub fn consulted(&self) -> Members {
        self.consulted.get()
    }

    /// Does some work on this thread. Whatever keeps its result must [rely on](Self::rely_on) the basis at each use.
    pub fn track<T>(&self, work: impl FnOnce() -> T) -> (T, Basis) {
        let outer = ASKED.replace(Members::NONE);
        let (result, asked) = (work(), ASKED.get());
        ASKED.set(outer.union(asked));
        let off = asked.difference(self.rules.members);
        (result, Basis { on: asked.difference(off), off })
    }

    /// Notes that an earlier result is used, as if its work were done again.
    pub fn rely_on(&self, basis: Basis) {
        self.consult(basis.on.union(basis.off));
    }

    fn consult(&self, rules: Members) {
        ASKED.set(ASKED.get().union(rules));
        self.consulted.add(rules);
    }
}
