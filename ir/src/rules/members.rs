//! Some of the catalogue's rules, as bits.

use super::Rule;

const WORD_BITS: usize = u64::BITS as usize;

/// Some rules, with no regard to what they need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Members([u64; Rule::ALL.len().div_ceil(WORD_BITS)]);

impl Members {
    /// Whether the rule is one of them.
    pub fn contains(&self, rule: Rule) -> bool {
        self.0[rule as usize / WORD_BITS] >> (rule as usize % WORD_BITS) & 1 == 1
    }

    /// Adds or removes a rule.
    pub fn set(&mut self, rule: Rule, on: bool) {
        let (word, bit) = (&mut self.0[rule as usize / WORD_BITS], rule as usize % WORD_BITS);
        *word = *word & !(1 << bit) | u64::from(on) << bit;
    }

    /// The rules, in catalogue order.
    pub fn iter(self) -> impl Iterator<Item = Rule> {
        Rule::ALL.iter().copied().filter(move |&rule| self.contains(rule))
    }
}

impl FromIterator<Rule> for Members {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Members {
        let mut members = Members::default();
        rules.into_iter().for_each(|rule| members.set(rule, true));
        members
    }
}
