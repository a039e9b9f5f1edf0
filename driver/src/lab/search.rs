//! The fewest rules that bring a workload to a target, or as near to it as any rules can.
//!
//! The search takes it that rules which save nothing and add nothing alone never do harm together. It finds
//! the best of the largest sets, then the rules that this cannot do without, and then the fewest others.

use std::fmt;
use std::str::FromStr;

use zhbox_costmodel::Cost;
use zhbox_ir::rules::{Change, Family};
use zhbox_ir::{Rule, RuleSet};

use super::rank::Scales;
use super::{Blocker, Ranked};
use crate::Error;

/// The most rule sets that are run only to prove that none is smaller.
const MOST_PROOF_TRIALS: usize = 48;

/// The most that one run of each measurement may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// As for `AllocsPerRun`, 0 allows no bytes either.
    Objects(u64),
    Bytes(u64),
}

/// How near rules can bring the workload to a target.
#[derive(Debug)]
pub struct Reach {
    pub target: Target,
    pub is_reached: bool,
    /// Rules that get as near as any do. None of their changes can be left out.
    pub rules: RuleSet,
    pub changes: Vec<Change>,
    /// Whether it is known that no fewer changes would do.
    pub is_smallest: bool,
    pub total: Cost,
    /// If the target is out of reach, what is left, by root cause.
    pub remains: Vec<Blocker>,
}

/// Rules to add to the base, in catalogue order and with all that they need.
type Additions = Vec<Rule>;

struct Search<'s, 'l> {
    scales: &'s mut Scales<'l>,
    target: Target,
    /// The rules that change the bill on their own.
    active: Vec<Rule>,
}

impl Scales<'_> {
    /// `ranked` has the rules that are off, the best first.
    pub(super) fn search(&mut self, target: Target, ranked: &[Ranked]) -> Result<Reach, Error> {
        let sound = ranked.iter().filter_map(|it| Some((it.rule, it.effect.as_ref().ok()?)));
        let usable = sound.filter(|(rule, effect)| {
            !effect.changes_behaviour && (rule.family() == Family::Emission || effect.saves != Cost::ZERO)
        });
        let (mut pool, mut active, mut harmful) = (Vec::new(), Vec::new(), Vec::new());
        for (rule, effect) in usable {
            pool.push(rule);
            active.extend((effect.saves + effect.adds != Cost::ZERO).then_some(rule));
            harmful.extend((effect.adds != Cost::ZERO).then_some(rule));
        }
        let mut search = Search { scales: self, target, active };
        let (largest, goal) = search.best_of_largest(&pool, &harmful)?;
        let (fewest, is_smallest) = search.fewest(largest, goal)?;
        let rules = search.rules(&fewest);
        let (is_reached, total) =
            (goal == Cost::ZERO, self.effect(&rules).as_ref().map_or(Cost::ZERO, |it| it.total));
        let readings = if is_reached { Vec::new() } else { self.lab.trial(&rules)?.unwrap_or_default() };
        let readings = self.matching(&readings).unwrap_or_default();
        let remains = self.lab.explainer(&rules).causes(readings, self.runs, |_| true);
        Ok(Reach {
            target,
            is_reached,
            changes: self.base.changes_to(&rules),
            rules,
            is_smallest,
            total,
            remains,
        })
    }
}

impl Search<'_, '_> {
    fn rules(&self, additions: &[Rule]) -> RuleSet {
        additions.iter().copied().fold(self.scales.base.clone(), RuleSet::with)
    }

    /// Of two rules that exclude each other, the later stays.
    fn closed(&self, rules: &[Rule]) -> Additions {
        self.rules(rules).iter().filter(|&rule| !self.scales.base.has(rule)).collect()
    }

    /// `additions` less some rules, and less those that need them.
    fn less(&self, additions: &[Rule], dropped: &[Rule]) -> Additions {
        let left = dropped.iter().copied().fold(self.rules(additions), RuleSet::without);
        additions.iter().copied().filter(|&rule| left.has(rule)).collect()
    }

    /// How far each set is from the target. One that is refused, or changes behaviour, is endlessly far.
    fn distances(&mut self, sets: &[Additions]) -> Result<Vec<Cost>, Error> {
        let sets: Vec<RuleSet> = sets.iter().map(|additions| self.rules(additions)).collect();
        self.scales.weigh(sets.clone())?;
        let distance = |rules| match self.scales.effect(rules) {
            Ok(effect) if !effect.changes_behaviour => {
                effect.totals.iter().map(|&total| self.target.excess(total, self.scales.runs)).sum()
            }
            _ => Cost { counted: u64::MAX, bytes: u64::MAX },
        };
        Ok(sets.iter().map(distance).collect())
    }

    /// The first of the nearest sets, with its distance.
    fn nearest(&mut self, sets: Vec<Additions>) -> Result<(Additions, Cost), Error> {
        let distances = self.distances(&sets)?;
        Ok(sets.into_iter().zip(distances).min_by_key(|&(_, distance)| distance).expect("there is a set"))
    }

    /// Starts from every rule, and takes the other side of an exclusion or drops a rule while that helps.
    fn best_of_largest(&mut self, pool: &[Rule], harmful: &[Rule]) -> Result<(Additions, Cost), Error> {
        let worst_first: Vec<Rule> = pool.iter().rev().copied().collect();
        let mut starts = vec![self.closed(&worst_first), Vec::new()];
        starts.extend(pool.iter().map(|&rule| self.closed(&[rule])));
        let (mut best, mut distance) = self.nearest(starts)?;
        let mut largest = self.closed(&worst_first);
        while distance != Cost::ZERO {
            let absent = pool.iter().filter(|rule| !largest.contains(rule));
            let swaps = absent.map(|&rule| self.closed(&[&largest[..], &[rule]].concat()));
            let drops = harmful.iter().map(|&rule| self.less(&largest, &[rule]));
            let (next, nearer) =
                self.nearest([largest.clone()].into_iter().chain(swaps).chain(drops).collect())?;
            if nearer < distance {
                (best, distance) = (next.clone(), nearer);
            }
            if std::mem::replace(&mut largest, next) == largest {
                break;
            }
        }
        Ok((best, distance))
    }

    /// The fewest of `largest` that stay within `goal`, and whether that is proven.
    fn fewest(&mut self, largest: Additions, goal: Cost) -> Result<(Additions, bool), Error> {
        // The ranking has run these already.
        let singles = largest.iter().map(|&rule| self.closed(&[rule])).filter(|set| set.len() == 1);
        if let Some(set) = self.first_within([Vec::new()].into_iter().chain(singles).collect(), goal)? {
            return Ok((set, true));
        }
        let essential = self.essential(&largest, goal)?;
        if let Some(set) = self.first_within(vec![essential.clone()], goal)? {
            return Ok((set, true));
        }
        let optional: Vec<Rule> = largest.iter().copied().filter(|rule| !essential.contains(rule)).collect();
        let minimal = self.pruned(largest, self.groups(&optional), goal)?;
        let (mut smaller, mut trials) = (vec![essential.clone()], 0);
        for size in essential.len() + 1..minimal.len() {
            let grown =
                smaller.iter().flat_map(|set| optional.iter().map(move |&rule| [set, &[rule][..]].concat()));
            smaller = grown.map(|set| self.closed(&set)).filter(|set| set.len() <= size).collect();
            smaller.sort();
            smaller.dedup();
            trials += smaller.len();
            if trials > MOST_PROOF_TRIALS {
                return Ok((minimal, false));
            } else if let Some(set) = self.first_within(smaller.clone(), goal)? {
                return Ok((set, true));
            }
        }
        Ok((minimal, true))
    }

    fn first_within(&mut self, sets: Vec<Additions>, goal: Cost) -> Result<Option<Additions>, Error> {
        let distances = self.distances(&sets)?;
        Ok(sets.into_iter().zip(distances).find_map(|(set, distance)| (distance <= goal).then_some(set)))
    }

    /// The rules that do nothing alone, which can usually go together, and then each of the others.
    fn groups(&self, rules: &[Rule]) -> Vec<Vec<Rule>> {
        let (active, idle): (Vec<Rule>, Vec<Rule>) =
            rules.iter().partition(|rule| self.active.contains(rule));
        let needed = self.closed(&active);
        let (needed, idle): (Vec<Rule>, Vec<Rule>) = idle.iter().partition(|rule| needed.contains(rule));
        let singles = active.into_iter().chain(needed).map(|rule| vec![rule]);
        [idle].into_iter().chain(singles).filter(|group| !group.is_empty()).collect()
    }

    /// The rules without any one of which `largest` misses `goal`.
    fn essential(&mut self, largest: &[Rule], goal: Cost) -> Result<Additions, Error> {
        let (mut essential, mut groups) = (Vec::new(), self.groups(largest));
        while !groups.is_empty() {
            let sets: Vec<_> = groups.iter().map(|group| self.less(largest, group)).collect();
            let missed = groups.iter().zip(self.distances(&sets)?).filter(|&(_, distance)| distance > goal);
            let (singles, others): (Vec<_>, Vec<_>) =
                missed.map(|(group, _)| group).partition(|it| it.len() == 1);
            essential.extend(singles.into_iter().flatten());
            groups = others.into_iter().flat_map(|group| halves(group)).collect();
        }
        Ok(self.closed(&essential))
    }

    /// Drops each group that `set` can do without, or else what it can of each half.
    fn pruned(&mut self, mut set: Additions, groups: Vec<Vec<Rule>>, goal: Cost) -> Result<Additions, Error> {
        for group in groups {
            set = match self.first_within(vec![self.less(&set, &group)], goal)? {
                Some(smaller) => smaller,
                None if group.len() > 1 => self.pruned(set, halves(&group).into(), goal)?,
                None => set,
            };
        }
        Ok(set)
    }
}

fn halves(group: &[Rule]) -> [Vec<Rule>; 2] {
    let (first, second) = group.split_at(group.len() / 2);
    [first.to_vec(), second.to_vec()]
}

impl Target {
    /// By how much one measurement's `total` over `runs` misses it. Shares round down, as `AllocsPerRun`'s do.
    fn excess(self, total: Cost, runs: u64) -> Cost {
        match self {
            Target::Objects(0) | Target::Bytes(0) => total,
            Target::Objects(most) => Cost { counted: (total.counted / runs).saturating_sub(most), bytes: 0 },
            Target::Bytes(most) => Cost { counted: 0, bytes: (total.bytes / runs).saturating_sub(most) },
        }
    }
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let target = match text.strip_suffix('B') {
            Some(bytes) => bytes.parse().map(Target::Bytes),
            None => text.parse().map(Target::Objects),
        };
        target.map_err(|_| "write objects per run, as in 10, or bytes per run, as in 400B")
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Objects(objects) => write!(f, "{objects}"),
            Target::Bytes(bytes) => write!(f, "{bytes}B"),
        }
    }
}
