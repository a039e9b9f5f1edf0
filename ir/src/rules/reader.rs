//! Reads a rule set, and remembers which rules were asked about.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use super::members::AtomicMembers;
use super::{Grant, Members, Rule, RuleSet};

const GRANTS: [Grant; 2] = [Grant::RefForms, Grant::Primaries];

thread_local! {
    /// What this thread's innermost [tracked](Reader::track) work has asked.
    static ASKED: Cell<Facts> = const { Cell::new(Facts::NONE) };
}

/// The plan's only way to a rule. Threads may share it.
pub(crate) struct Reader {
    rules: RuleSet,
    /// The same for all [siblings](Self::sibling).
    family: u64,
    truths: Facts,
    /// By [`Grant`], the rules that settle it.
    grounds: [Members; GRANTS.len()],
    consulted: AtomicMembers,
}

/// Some things that a rule set may be asked: whether rules are on, and whether any makes a grant.
#[derive(Clone, Copy, PartialEq)]
struct Facts {
    rules: Members,
    /// A bit for each.
    grants: u8,
}

/// What some work has asked, and which of that was true.
#[derive(Clone, Copy)]
pub(crate) struct Basis {
    family: u64,
    asked: Facts,
    truths: Facts,
}

impl Facts {
    const NONE: Facts = Facts { rules: Members::NONE, grants: 0 };

    fn union(self, other: Facts) -> Facts {
        Facts { rules: self.rules.union(other.rules), grants: self.grants | other.grants }
    }

    fn intersection(self, other: Facts) -> Facts {
        Facts { rules: self.rules.intersection(other.rules), grants: self.grants & other.grants }
    }

    fn has(self, grant: Grant) -> bool {
        self.grants >> grant as u8 & 1 == 1
    }
}

impl Reader {
    pub fn new(rules: RuleSet) -> Reader {
        static FAMILIES: AtomicU64 = AtomicU64::new(0);
        let mut truths = Facts { rules: rules.members, grants: 0 };
        let grounds = GRANTS.map(|grant| {
            let granting =
                || Rule::ALL.iter().copied().filter(move |it| it.declaration().grants.contains(&grant));
            let first = granting().find(|&rule| rules.has(rule));
            truths.grants |= u8::from(first.is_some()) << grant as u8;
            first.map_or_else(|| granting().collect(), |rule| Members::from_iter([rule]))
        });
        let family = FAMILIES.fetch_add(1, Ordering::Relaxed);
        Reader { rules, family, truths, grounds, consulted: AtomicMembers::default() }
    }

    /// A reader that may use this one's results, if the two sets differ only in which rules are on.
    pub fn sibling(&self, rules: &RuleSet) -> Option<Reader> {
        rules.has_terms_of(&self.rules).then(|| Reader { family: self.family, ..Reader::new(rules.clone()) })
    }

    pub fn set(&self) -> &RuleSet {
        &self.rules
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.ask(Facts { rules: Members::from_iter([rule]), grants: 0 });
        self.rules.has(rule)
    }

    /// Whether some rule that is on calls for an analysis.
    pub fn grants(&self, grant: Grant) -> bool {
        self.ask(Facts { grants: 1 << grant as u8, ..Facts::NONE });
        self.truths.has(grant)
    }

    pub fn consulted(&self) -> Members {
        self.consulted.get()
    }

    /// Does some work on this thread. Whatever keeps its result must [rely on](Self::rely_on) the basis at each use.
    pub fn track<T>(&self, work: impl FnOnce() -> T) -> (T, Basis) {
        let outer = ASKED.replace(Facts::NONE);
        let (result, asked) = (work(), ASKED.get());
        ASKED.set(outer.union(asked));
        (result, Basis { family: self.family, asked, truths: asked.intersection(self.truths) })
    }

    /// Whether some work would be told the same again.
    pub fn agrees_with(&self, basis: Basis) -> bool {
        basis.family == self.family && basis.asked.intersection(self.truths) == basis.truths
    }

    /// Notes that an earlier result is used, as if its work were done again.
    pub fn rely_on(&self, basis: Basis) {
        self.ask(basis.asked);
    }

    #[inline]
    fn ask(&self, facts: Facts) {
        ASKED.set(ASKED.get().union(facts));
        let grounds =
            GRANTS.into_iter().filter(|&grant| facts.has(grant)).map(|it| self.grounds[it as usize]);
        self.consulted.add(grounds.fold(facts.rules, Members::union));
    }
}
