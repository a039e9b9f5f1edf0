//! Finds the fewest changes that cure a divergence, for many items at once, by halving.

use std::collections::{BTreeMap, HashMap};

use zhbox_ir::rules::Family;
use zhbox_ir::{Rule, RuleSet};

use crate::Error;

/// Says of each item whether these changes cure it. The items are in ascending order.
pub(crate) type Cures<'a, C> = dyn FnMut(&[C], &[usize]) -> Result<Vec<bool>, Error> + 'a;

/// The rules that may be to blame, likeliest first: fixes that are off, and other rules that are on.
pub(crate) fn suspects(rules: &RuleSet) -> Vec<Rule> {
    let is_suspect = |rule: &Rule| !rules.is_go() && rules.has(*rule) != (rule.family() == Family::Fix);
    let mut suspects: Vec<Rule> = Rule::ALL.iter().copied().filter(is_suspect).collect();
    suspects.sort_by_key(|&rule| match rule.family() {
        Family::KnownBad => 0,
        Family::Fix if rule.declaration().is_unspecified => 1,
        Family::Fix if rule.declaration().is_broad => 3,
        Family::Fix => 2,
        Family::Emission | Family::Meter => 4,
    });
    suspects
}

/// The rules with each of `changes` turned on if it was off, and off if it was on.
pub(crate) fn toggled(rules: &RuleSet, changes: &[Rule]) -> RuleSet {
    changes
        .iter()
        .fold(rules.clone(), |set, &rule| if rules.has(rule) { set.without(rule) } else { set.with(rule) })
}

/// For each item that all the candidates together cure, some that cure it and of which none can be spared.
/// Earlier candidates are preferred.
pub(crate) fn minimal<C: Copy + Ord>(
    items: &[usize],
    candidates: &[C],
    cures: &mut Cures<C>,
) -> Result<HashMap<usize, Vec<C>>, Error> {
    let curable = split(items, candidates, cures)?.0;
    let mut found = HashMap::new();
    for (changes, items) in halve(&curable, &[], candidates, cures)? {
        prune(changes, &items, cures, &mut found)?;
    }
    Ok(found)
}

/// The same, but one candidate alone wherever one is enough.
pub(super) fn smallest<C: Copy + Ord>(
    items: &[usize],
    candidates: &[C],
    cures: &mut Cures<C>,
) -> Result<HashMap<usize, Vec<C>>, Error> {
    let mut found = minimal(items, candidates, cures)?;
    let mut several = items.to_vec();
    several.retain(|item| found.get(item).is_some_and(|changes| changes.len() > 1));
    for &candidate in candidates {
        let cured;
        (cured, several) = split(&several, &[candidate], cures)?;
        found.extend(cured.into_iter().map(|item| (item, vec![candidate])));
    }
    Ok(found)
}

/// The same for items that are dear to run together, as tests that each end their process are. It searches for
/// one item at a time, first among the `likely` candidates, and tries what that needs on all the rest.
pub(super) fn one_by_one<C: Copy + Ord>(
    items: &[usize],
    likely: &[C],
    candidates: &[C],
    cures: &mut Cures<C>,
) -> Result<HashMap<usize, Vec<C>>, Error> {
    let (mut found, mut left) = (HashMap::new(), items.to_vec());
    while let Some((&first, rest)) = left.split_first() {
        let only = if cures(candidates, &[first])?[0] { single(first, likely, cures)? } else { None };
        let changes = match only {
            Some(only) => Some(vec![only]),
            None => smallest(&[first], candidates, cures)?.remove(&first),
        };
        let Some(changes) = changes else {
            // Others may be incurable too, which one run shows.
            left = split(rest, candidates, cures)?.0;
            continue;
        };
        let mut alike = vec![first];
        if let [only] = changes[..] {
            let preferred = candidates.split(|&candidate| candidate == only).next().unwrap_or_default();
            alike.extend(split(&split(rest, &changes, cures)?.0, preferred, cures)?.1);
        }
        found.extend(alike.into_iter().map(|item| (item, changes.clone())));
        left.retain(|item| !found.contains_key(item));
    }
    Ok(found)
}

/// The earliest candidate that an item needs and that cures it alone, as most divergences have. Where the first
/// half does not cure, the second is taken to, so each halving costs one run.
pub(super) fn single<C: Copy>(
    item: usize,
    candidates: &[C],
    cures: &mut Cures<C>,
) -> Result<Option<C>, Error> {
    let mut is_cured_by = |changes: &[C]| Ok::<_, Error>(cures(changes, &[item])?[0]);
    let (mut left, mut is_proven) = (candidates, false);
    while left.len() > 1 {
        let (first, second) = left.split_at(left.len() / 2);
        is_proven = is_cured_by(first)?;
        left = if is_proven { first } else { second };
    }
    let &[only] = left else { return Ok(None) };
    Ok(((is_proven || is_cured_by(left)?) && !is_cured_by(&[])?).then_some(only))
}

/// The items that the changes cure, and the others.
pub(crate) fn split<C>(
    items: &[usize],
    changes: &[C],
    cures: &mut Cures<C>,
) -> Result<(Vec<usize>, Vec<usize>), Error> {
    let verdicts = if items.is_empty() { Vec::new() } else { cures(changes, items)? };
    let those = |wanted| items.iter().zip(&verdicts).filter(|it| *it.1 == wanted).map(|it| *it.0).collect();
    Ok((those(true), those(false)))
}

/// Groups items, which `given` and `candidates` cure together, by the candidates that they need.
fn halve<C: Copy + Ord>(
    items: &[usize],
    given: &[C],
    candidates: &[C],
    cures: &mut Cures<C>,
) -> Result<BTreeMap<Vec<C>, Vec<usize>>, Error> {
    if items.is_empty() || candidates.len() <= 1 {
        return Ok(BTreeMap::from_iter((!items.is_empty()).then(|| (candidates.to_vec(), items.to_vec()))));
    }
    let (left, right) = candidates.split_at(candidates.len() / 2);
    let (by_left, rest) = split(items, &[given, left].concat(), cures)?;
    let (by_right, by_both) = split(&rest, &[given, right].concat(), cures)?;
    let mut groups = halve(&by_left, given, left, cures)?;
    groups.extend(halve(&by_right, given, right, cures)?);
    for (first, items) in halve(&by_both, &[given, right].concat(), left, cures)? {
        let seconds = halve(&items, &[given, &first].concat(), right, cures)?;
        groups.extend(seconds.into_iter().map(|(second, items)| ([&first[..], &second].concat(), items)));
    }
    Ok(groups)
}

/// Drops what halving kept because one change can undo another's good. An item that needs none is left out.
fn prune<C: Copy>(
    changes: Vec<C>,
    items: &[usize],
    cures: &mut Cures<C>,
    found: &mut HashMap<usize, Vec<C>>,
) -> Result<(), Error> {
    let mut items = items.to_vec();
    for index in 0..changes.len() {
        let fewer = [&changes[..index], &changes[index + 1..]].concat();
        let cured;
        (cured, items) = split(&items, &fewer, cures)?;
        if !cured.is_empty() && !fewer.is_empty() {
            prune(fewer, &cured, cures, found)?;
        }
    }
    found.extend(items.into_iter().map(|item| (item, changes.clone())));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_gets_exactly_what_it_needs() {
        // An item's number is the set of changes that it needs, and change 6 is not on offer.
        let items: Vec<usize> = (1..128).collect();
        let mut cures = |changes: &[u32], items: &[usize]| {
            let given: usize = changes.iter().map(|change| 1 << change).sum();
            Ok(items.iter().map(|item| item & !given == 0).collect())
        };
        let found = smallest(&items, &[0, 1, 2, 3, 4, 5], &mut cures).unwrap();
        assert_eq!(found.len(), 63);
        assert!(
            found
                .iter()
                .all(|(item, changes)| changes.iter().map(|change| 1 << change).sum::<usize>() == *item)
        );
    }

    #[test]
    fn a_single_cause_takes_one_run_for_each_halving() {
        let candidates: Vec<u32> = (0..64).collect();
        for cause in 0..64 {
            let mut runs = 0;
            let mut cures = |changes: &[u32], _: &[usize]| {
                runs += 1;
                Ok(vec![changes.contains(&cause)])
            };
            assert_eq!(single(0, &candidates, &mut cures).unwrap(), Some(cause));
            assert!(runs <= candidates.len().ilog2() + 2);
        }
    }

    #[test]
    fn one_change_beats_two_earlier_ones() {
        let mut cures = |changes: &[u32], _: &[usize]| {
            Ok(vec![changes.contains(&3) || changes.contains(&0) && changes.contains(&1)])
        };
        assert_eq!(smallest(&[0], &[0, 1, 2, 3], &mut cures).unwrap()[&0], [3]);
    }
}
