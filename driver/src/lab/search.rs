//! The fewest rules that bring a workload to a target, or as near to it as any rules can.
//!
//! The search takes it that rules which save nothing and add nothing alone never do harm together. It finds
//! the best of the largest sets, then the rules that this cannot do without, and then the fewest others. Over
//! several packages a smaller set must come as near as the best in each, so one package is enough to refute it.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use zhbox_costmodel::Cost;
use zhbox_ir::rules::{Change, Family};
use zhbox_ir::{Rule, RuleSet};

use super::scales::Scales;
use super::trial::Reading;
use super::{Blocker, Ranked};
use crate::Error;

/// The most rule sets that are run only to prove that none is smaller.
const MOST_PROOF_TRIALS: usize = 48;

/// How far a set is from the target if it is refused, loses a measurement or changes behaviour.
const ENDLESS: Cost = Cost { counted: u64::MAX, bytes: u64::MAX };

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
    scales: &'s Scales<'l>,
    target: Target,
    /// The rules that change the bill on their own.
    active: Vec<Rule>,
    /// Each program with the distance that a smaller set must keep to, the quickest to run first.
    goals: Vec<(usize, Cost)>,
}

impl Scales<'_> {
    /// `ranked` has the rules that are off, the best first.
    pub(super) fn search(&self, target: Target, ranked: &[Ranked]) -> Result<Reach, Error> {
        let (mut pool, mut active, mut harmful) = (Vec::new(), Vec::new(), Vec::new());
        for (rule, effect) in ranked.iter().filter_map(|it| Some((it.rule, it.effect.as_ref().ok()?))) {
            let (saves, adds) = (effect.saves != Cost::ZERO, effect.adds != Cost::ZERO);
            // A rule that aims at no object and only costs comes in if another needs it.
            let may_help =
                rule.family() == Family::Emission && !(adds && rule.declaration().aims_at.is_empty());
            if (saves || may_help) && !effect.changes_behaviour && effect.unmeasured.is_empty() {
                pool.push(rule);
                active.extend((saves || adds).then_some(rule));
                harmful.extend(adds.then_some(rule));
            }
        }
        let mut search = Search { scales: self, target, active, goals: Vec::new() };
        let largest = search.best_of_largest(&pool, &harmful)?;
        let goal = |&program: &usize| (program, search.distance_in(program, &search.rules(&largest)));
        search.goals = self.programs.iter().map(goal).collect();
        search.goals.sort_by_cached_key(|&(program, _)| self.work(program));
        let (fewest, is_smallest) = search.fewest(largest)?;

        let rules = search.rules(&fewest);
        let is_reached = search.distance(&fewest) == Cost::ZERO;
        let unmet = self.programs.iter().filter(|_| !is_reached);
        let trials: Vec<_> =
            unmet.filter_map(|&program| Some((program, self.trial(program, &rules)?))).collect();
        let pairs =
            trials.iter().flat_map(|(program, it)| self.pairs(*program, it.as_deref().unwrap_or_default()));
        Ok(Reach {
            target,
            is_reached,
            changes: self.base.changes_to(&rules),
            is_smallest,
            total: self.effect(&rules).map_or(Cost::ZERO, |it| it.total),
            remains: self.lab.explainer(&rules).causes(pairs.filter_map(|it| it.1), self.runs, |_| true),
            rules,
        })
    }

    /// The calls in a program's bills, which stand in for the time that it takes.
    fn work(&self, program: usize) -> u64 {
        self.baseline(program).iter().flat_map(|it| &it.measured.bill.functions).map(|it| it.calls).sum()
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

    fn more(&self, additions: &[Rule], added: &[Rule]) -> Additions {
        self.closed(&[additions, added].concat())
    }

    /// `additions` less some rules, and less those that need them.
    fn less(&self, additions: &[Rule], dropped: &[Rule]) -> Additions {
        let left = dropped.iter().copied().fold(self.rules(additions), RuleSet::without);
        additions.iter().copied().filter(|&rule| left.has(rule)).collect()
    }

    /// How far one program is from the target, under a set that it has been weighed with.
    fn distance_in(&self, program: usize, rules: &RuleSet) -> Cost {
        let Some(trial) = self.scales.trial(program, rules) else { return ENDLESS };
        let excess = |(before, after): (&Reading, Option<&Reading>)| {
            let after = after.filter(|after| after.behaviour == before.behaviour);
            after.map_or(ENDLESS, |after| self.target.excess(self.scales.total(after), self.scales.runs))
        };
        self.scales.pairs(program, trial.as_deref().unwrap_or_default()).into_iter().map(excess).sum()
    }

    fn distance(&self, set: &[Rule]) -> Cost {
        let rules = self.rules(set);
        self.scales.programs.iter().map(|&program| self.distance_in(program, &rules)).sum()
    }

    /// How far each of some sets, which are a few changes away from `near`, is from the target.
    fn distances(&self, near: &[Rule], sets: &[Additions]) -> Result<Vec<Cost>, Error> {
        let rules: Vec<RuleSet> = sets.iter().map(|set| self.rules(set)).collect();
        self.scales.weigh(&self.scales.programs, &self.rules(near), &rules)?;
        Ok(sets.iter().map(|set| self.distance(set)).collect())
    }

    /// Those of `sets` that keep to every goal. One that misses a goal is spared the slower programs.
    fn within_goals(&self, near: &[Rule], sets: Vec<Additions>) -> Result<Vec<Additions>, Error> {
        let mut sets: Vec<(Additions, RuleSet)> =
            sets.into_iter().map(|it| (it.clone(), self.rules(&it))).collect();
        let (mut rest, mut width) = (&self.goals[..], 2);
        while !rest.is_empty() && !sets.is_empty() {
            // The waves widen, and narrow again where the slowest programs are.
            let wave;
            (wave, rest) = rest.split_at(width.min(rest.len().div_ceil(2)));
            let programs: Vec<usize> = wave.iter().map(|&(program, _)| program).collect();
            let rules: Vec<RuleSet> = sets.iter().map(|(_, rules)| rules.clone()).collect();
            self.scales.weigh(&programs, &self.rules(near), &rules)?;
            sets.retain(|(_, rules)| {
                wave.iter().all(|&(program, goal)| self.distance_in(program, rules) <= goal)
            });
            width *= 2;
        }
        Ok(sets.into_iter().map(|(set, _)| set).collect())
    }

    fn is_within_goals(&self, set: &[Rule]) -> Result<bool, Error> {
        Ok(!self.within_goals(set, vec![set.to_vec()])?.is_empty())
    }

    /// Starts from every rule, and takes the other side of an exclusion or drops a rule where that helps.
    fn best_of_largest(&self, pool: &[Rule], harmful: &[Rule]) -> Result<Additions, Error> {
        let mut largest = self.closed(&Vec::from_iter(pool.iter().rev().copied()));
        let mut distance = self.distances(&largest, &[largest.clone()])?[0];
        if distance != Cost::ZERO {
            let all = largest.clone();
            let moves: Vec<Rule> =
                pool.iter().copied().filter(|it| !all.contains(it) || harmful.contains(it)).collect();
            let moved = |set: &[Rule], rule: Rule| match all.contains(&rule) {
                true => self.less(set, &[rule]),
                false => self.more(set, &[rule]),
            };
            let sets: Vec<Additions> = moves.iter().map(|&rule| moved(&all, rule)).collect();
            let mut helpful: Vec<(Cost, Rule)> =
                self.distances(&all, &sets)?.into_iter().zip(moves).collect();
            helpful.retain(|&(nearer, _)| nearer < distance);
            helpful.sort();
            for (_, rule) in helpful {
                let next = moved(&largest, rule);
                let nearer = self.distances(&next, std::slice::from_ref(&next))?[0];
                if nearer < distance {
                    (largest, distance) = (next, nearer);
                }
            }
        }
        // The ranking has run these already.
        let singles: Vec<_> =
            [Vec::new()].into_iter().chain(pool.iter().map(|&rule| self.closed(&[rule]))).collect();
        let all =
            [(distance, largest)].into_iter().chain(self.distances(&[], &singles)?.into_iter().zip(singles));
        Ok(all.min_by_key(|&(distance, _)| distance).expect("there is a set").1)
    }

    /// The fewest of `largest` that keep to the goals, and whether that is proven.
    fn fewest(&self, largest: Additions) -> Result<(Additions, bool), Error> {
        let singles = largest.iter().map(|&rule| self.closed(&[rule])).filter(|set| set.len() == 1);
        let singles = [Vec::new()].into_iter().chain(singles).collect();
        if let Some(set) = self.within_goals(&[], singles)?.into_iter().next() {
            return Ok((set, true));
        }
        let sets = largest.iter().map(|&rule| self.less(&largest, &[rule])).collect();
        let enough = self.within_goals(&largest, sets)?;
        let (mut optional, essential): (Vec<Rule>, Vec<Rule>) =
            largest.iter().partition(|&&rule| enough.contains(&self.less(&largest, &[rule])));
        if self.is_within_goals(&essential)? {
            return Ok((essential, true));
        }

        // The others stand in for each other, so some of them are needed and none in particular. The best alone go first.
        optional.sort_by_key(|rule| self.active.iter().position(|it| it == rule).unwrap_or(usize::MAX));
        let grown = |sets: &[Additions], size: usize| {
            let sets = sets.iter().flat_map(|set| optional.iter().map(|&rule| self.more(set, &[rule])));
            let mut seen = HashSet::new();
            Vec::from_iter(sets.filter(|set| set.len() <= size && seen.insert(set.clone())))
        };
        let mut smaller = grown(std::slice::from_ref(&essential), essential.len() + 1);
        if let Some(set) = self.within_goals(&essential, smaller.clone())?.into_iter().next() {
            return Ok((set, true));
        }
        let (minimal, mut trials) = (self.pruned(largest.clone(), self.groups(&optional))?, smaller.len());
        for size in essential.len() + 2..minimal.len() {
            smaller.push(essential.clone());
            smaller = grown(&smaller, size);
            trials += smaller.len();
            if trials > MOST_PROOF_TRIALS {
                return Ok((minimal, false));
            } else if let Some(set) = self.within_goals(&essential, smaller.clone())?.into_iter().next() {
                return Ok((set, true));
            }
        }
        Ok((minimal, true))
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

    /// Drops each group that `set` can do without, or else what it can of each half.
    fn pruned(&self, mut set: Additions, groups: Vec<Vec<Rule>>) -> Result<Additions, Error> {
        for group in groups {
            let smaller = self.less(&set, &group);
            if self.is_within_goals(&smaller)? {
                set = smaller;
            } else if group.len() > 1 {
                set = self.pruned(set, halves(&group).into())?;
            }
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
