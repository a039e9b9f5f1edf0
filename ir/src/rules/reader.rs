//! Reads a rule set, and remembers which rules were asked about.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Grant, Members, Rule, RuleSet};

/// The plan's only way to a rule. Threads may share it.
pub(crate) struct Reader {
    rules: RuleSet,
    consulted: [AtomicBool; Rule::ALL.len()],
    /// By [`Grant`].
    granted: [OnceLock<bool>; 2],
}

impl Reader {
    pub fn new(rules: RuleSet) -> Reader {
        Reader { rules, consulted: [const { AtomicBool::new(false) }; _], granted: Default::default() }
    }

    pub fn set(&self) -> &RuleSet {
        &self.rules
    }

    pub fn has(&self, rule: Rule) -> bool {
        // Threads that only read the flag do not fight over its cache line.
        if !self.consulted[rule as usize].load(Relaxed) {
            self.consulted[rule as usize].store(true, Relaxed);
        }
        self.rules.has(rule)
    }

    /// Whether some rule that is on calls for an analysis.
    pub fn grants(&self, grant: Grant) -> bool {
        let is_granted =
            || Rule::ALL.iter().any(|&it| it.declaration().grants.contains(&grant) && self.has(it));
        *self.granted[grant as usize].get_or_init(is_granted)
    }

    pub fn consulted(&self) -> Members {
        Rule::ALL.iter().copied().filter(|&rule| self.consulted[rule as usize].load(Relaxed)).collect()
    }
}
