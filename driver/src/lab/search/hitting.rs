//! The smallest hitting set: the fewest rules that have one from each of some sets.

use zhbox_ir::Rule;
use zhbox_ir::rules::Members;

/// A branch-and-bound search.
struct Hitting<'a> {
    /// Each rule, with all that it brings along.
    choices: &'a [(Rule, Members)],
    sets: &'a [Members],
    best: Members,
}

/// The fewest of `choices` that hit each of `sets`. Among as few, the earlier choices win.
pub(super) fn smallest(choices: &[(Rule, Members)], sets: &[Members]) -> Members {
    let mut search = Hitting { choices, sets, best: choices.iter().map(|choice| choice.0).collect() };
    search.extend(Members::default(), Members::default());
    search.best
}

impl Hitting<'_> {
    /// The number of rules, and the sum of their places among the choices.
    fn weight(&self, rules: Members) -> (u32, usize) {
        let places = self.choices.iter().enumerate().filter(|(_, choice)| rules.contains(choice.0));
        (rules.count(), places.map(|(place, _)| place).sum())
    }

    /// Tries the ways to add to `chosen`. Those with a `barred` rule have been tried.
    fn extend(&mut self, chosen: Members, mut barred: Members) {
        let unhit = self.sets.iter().filter(|set| set.is_disjoint(chosen));
        let mut open: Vec<Members> = unhit.map(|set| set.difference(barred)).collect();
        open.sort_by_key(|set| set.count());
        let (count, places) = self.weight(chosen);
        if (count + disjoint(&open), places) >= self.weight(self.best) {
            return;
        }
        let Some(narrowest) = open.first() else {
            self.best = chosen;
            return;
        };
        for &(rule, brought) in self.choices.iter().filter(|choice| narrowest.contains(choice.0)) {
            if brought.is_disjoint(barred) {
                self.extend(chosen.union(brought), barred);
            }
            barred.set(rule, true);
        }
    }
}

/// How many of `sets` have no rule in common, at the least. Each of those takes a rule of its own.
fn disjoint(sets: &[Members]) -> u32 {
    let (mut taken, mut count) = (Members::default(), 0);
    for &set in sets {
        if set.is_disjoint(taken) {
            (taken, count) = (taken.union(set), count + 1);
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use quickcheck::{Gen, QuickCheck};

    use super::*;

    const RULES: usize = u8::BITS as usize;

    fn members(bits: u8) -> Members {
        (0..RULES).filter(|bit| bits >> bit & 1 == 1).map(|bit| Rule::ALL[bit]).collect()
    }

    /// Each odd rule brings the one before it.
    fn is_as_small_as_any(sets: Vec<(u8, u8)>) -> bool {
        let brought = |bit: usize| members(1 << bit | 1 << (bit - bit % 2));
        let choices: Vec<_> = (0..RULES).map(|bit| (Rule::ALL[bit], brought(bit))).collect();
        let sparse = sets.iter().map(|(one, other)| one & other).filter(|&bits| bits != 0);
        let sets: Vec<_> = sparse.map(members).collect();
        let serves = |rules: &Members| {
            choices.iter().all(|&(rule, all)| !rules.contains(rule) || rules.union(all) == *rules)
                && sets.iter().all(|set| !set.is_disjoint(*rules))
        };
        let weight = |rules: Members| (rules.count(), rules.iter().map(|rule| rule as usize).sum::<usize>());
        let found = smallest(&choices, &sets);
        serves(&found) && (0..=u8::MAX).map(members).filter(serves).map(weight).min() == Some(weight(found))
    }

    #[test]
    fn the_set_is_as_small_as_any() {
        let mut check = QuickCheck::new().rng(Gen::from_size_and_seed(RULES, 1)).tests(500);
        check.quickcheck(is_as_small_as_any as fn(_) -> _);
    }
}
