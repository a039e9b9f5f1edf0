//! Some of the catalogue's rules, as bits.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Rule;

const WORD_BITS: usize = u64::BITS as usize;
const WORDS: usize = Rule::ALL.len().div_ceil(WORD_BITS);

/// Some rules, with no regard to what they need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Members([u64; WORDS]);

/// Members that threads may add to.
#[derive(Default)]
pub(super) struct AtomicMembers([AtomicU64; WORDS]);

impl Members {
    /// No rule.
    pub const NONE: Members = Members([0; WORDS]);

    /// Whether the rule is one of them.
    pub fn contains(&self, rule: Rule) -> bool {
        self.0[rule as usize / WORD_BITS] >> (rule as usize % WORD_BITS) & 1 == 1
    }

    /// Adds or removes a rule.
    pub fn set(&mut self, rule: Rule, on: bool) {
        let (word, bit) = (&mut self.0[rule as usize / WORD_BITS], rule as usize % WORD_BITS);
        *word = *word & !(1 << bit) | u64::from(on) << bit;
    }

    /// The rules that are in either.
    pub fn union(self, other: Members) -> Members {
        Members(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// The rules that are in both.
    pub fn intersection(self, other: Members) -> Members {
        Members(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    /// Those that are not in `other`.
    pub fn difference(self, other: Members) -> Members {
        Members(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// Whether no rule is in both.
    pub fn is_disjoint(self, other: Members) -> bool {
        self.intersection(other) == Members::NONE
    }

    /// How many they are.
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The rules, in catalogue order.
    pub fn iter(self) -> impl Iterator<Item = Rule> {
        Rule::ALL.iter().copied().filter(move |&rule| self.contains(rule))
    }
}

impl AtomicMembers {
    pub fn add(&self, rules: Members) {
        // Threads that only read a word do not fight over its cache line.
        for (word, bits) in self.0.iter().zip(rules.0).filter(|(word, bits)| bits & !word.load(Relaxed) != 0)
        {
            word.fetch_or(bits, Relaxed);
        }
    }

    pub fn get(&self) -> Members {
        Members(self.0.each_ref().map(|word| word.load(Relaxed)))
    }
}

impl FromIterator<Rule> for Members {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Members {
        let mut members = Members::default();
        rules.into_iter().for_each(|rule| members.set(rule, true));
        members
    }
}
