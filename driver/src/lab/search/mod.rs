//! The fewest rules that bring a workload to a target, or as near to it as any rules can.
//!
//! The search finds the best of the largest sets, and then the fewest of its rules that do as well in each package.
//! It takes it that fewer of those never do better. So a set that misses shows what it lacks: some rules, of which
//! one is needed. The next candidate is the smallest [`hitting`] set of all such lacks, and the first that does not
//! miss is the answer. A [`judge`] refutes most candidates from the [`evidence`], without a run.

mod evidence;
mod hitting;
mod judge;
mod target;

use std::sync::Mutex;

use zhbox_costmodel::Cost;
use zhbox_ir::rules::{Change, Family, Members};
use zhbox_ir::{Rule, RuleSet};

use self::judge::{Judge, Means};
pub use self::target::Target;
use super::scales::Scales;
use super::world::locked;
use super::{Blocker, Ranked};
use crate::{Error, in_parallel};

/// The most candidates that are tried, before any set that has no needless rule will do.
const MOST_CANDIDATES: usize = 48;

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

struct Search<'s, 'l> {
    scales: &'s Scales<'l>,
    /// The rules that may help, the best first.
    pool: Vec<Rule>,
    /// Those of them that change the bill on their own.
    active: Vec<Rule>,
    /// One for each program.
    judges: Vec<Mutex<Judge<'s, 'l>>>,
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
            }
            harmful.extend(adds.then_some(rule));
        }
        let singles: Vec<_> = active.iter().map(|&rule| self.base.clone().with(rule)).collect();
        let judges =
            self.programs.iter().map(|&it| Mutex::new(Judge::new(self, it, target, &singles))).collect();
        let search = Search { scales: self, pool, active, judges };
        let (rules, is_smallest) = search.settled(search.best_of_largest(&harmful)?)?;

        let is_reached = search.distance(&rules) == Cost::ZERO;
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
}

impl<'s, 'l> Search<'s, 'l> {
    /// Of two rules that exclude each other, the later stays.
    fn base_with(&self, rules: impl IntoIterator<Item = Rule>) -> RuleSet {
        rules.into_iter().fold(self.scales.base.clone(), RuleSet::with)
    }

    fn additions(&self, rules: &RuleSet) -> Members {
        rules.iter().filter(|&rule| !self.scales.base.has(rule)).collect()
    }

    /// A set less some rules and those that need them. Any of the base's that they excluded comes back.
    fn less(&self, rules: &RuleSet, dropped: &[Rule]) -> RuleSet {
        self.base_with(self.additions(&dropped.iter().copied().fold(rules.clone(), RuleSet::without)).iter())
    }

    /// Asks every judge, on every core.
    fn ask<R: Send>(&self, question: impl Fn(&mut Judge<'s, 'l>) -> R + Sync) -> Vec<R> {
        in_parallel(&self.judges, self.scales.lab.jobs, |judge| question(&mut locked(judge)))
    }

    /// How far a set that has been weighed is from the target.
    fn distance(&self, rules: &RuleSet) -> Cost {
        self.judges.iter().map(|judge| locked(judge).distance(rules)).sum()
    }

    fn weighed(&self, rules: &RuleSet) -> Result<Cost, Error> {
        self.scales.weigh(&self.scales.programs, rules, &[]).map(|()| self.distance(rules))
    }

    /// The best set of many rules, unless one rule or none is better.
    fn best_of_largest(&self, harmful: &[Rule]) -> Result<RuleSet, Error> {
        let mut largest = self.base_with(self.pool.iter().rev().copied());
        if self.weighed(&largest)? != Cost::ZERO {
            largest = self.improved(largest, harmful)?;
        }
        // The ranking has run these already.
        let singles = self.pool.iter().map(|&rule| self.base_with([rule]));
        let all = [largest, self.scales.base.clone()].into_iter().chain(singles);
        Ok(all.min_by_key(|rules| self.distance(rules)).expect("there is a set"))
    }

    /// Adds a rule, in place of any that it excludes, or drops a harmful one, where that helps.
    fn improved(&self, all: RuleSet, harmful: &[Rule]) -> Result<RuleSet, Error> {
        let moved = |rules: &RuleSet, rule: Rule| match all.has(rule) {
            true => self.less(rules, &[rule]),
            false => self.base_with(self.additions(rules).iter().chain([rule])),
        };
        let mut distance = self.distance(&all);
        let dropped = harmful.iter().filter(|&&rule| all.has(rule));
        let mut moves: Vec<Rule> =
            self.pool.iter().filter(|&&rule| !all.has(rule)).chain(dropped).copied().collect();
        self.ask(|judge| judge.study(&all));
        moves.retain(|&rule| {
            let rules = moved(&all, rule);
            let least: Cost = self.ask(|judge| judge.least_distance(&rules)).into_iter().sum();
            least < distance || least == distance && self.active.contains(&rule)
        });
        let sets: Vec<RuleSet> = moves.iter().map(|&rule| moved(&all, rule)).collect();
        self.scales.weigh(&self.scales.programs, &all, &sets)?;

        let mut helpful: Vec<(Cost, Rule)> = sets.iter().map(|it| self.distance(it)).zip(moves).collect();
        helpful.retain(|&(nearer, _)| nearer < distance);
        helpful.sort();
        let mut best = all.clone();
        for (_, rule) in helpful {
            let next = moved(&best, rule);
            let nearer = self.weighed(&next)?;
            if nearer < distance {
                (best, distance) = (next, nearer);
            }
        }
        Ok(best)
    }

    /// The [fewest](Self::fewest) rules that do as well as any. If fewer do better than `largest`, its other rules did
    /// harm together, and some of them may still help.
    fn settled(&self, mut largest: RuleSet) -> Result<(RuleSet, bool), Error> {
        loop {
            let (rules, is_smallest) = self.fewest(&largest)?;
            let distance = self.distance(&rules);
            if distance == Cost::ZERO || distance == self.distance(&largest) {
                return Ok((rules, is_smallest));
            }
            largest = self.improved(rules.clone(), &[])?;
            if largest == rules {
                return Ok((rules, is_smallest));
            }
        }
    }

    /// The fewest of the rules of `largest` that do as well as it, and whether no fewer would.
    fn fewest(&self, largest: &RuleSet) -> Result<(RuleSet, bool), Error> {
        self.ask(|judge| {
            judge.study(largest);
            judge.goal = judge.distance(largest);
        });
        let mut candidates = Vec::from_iter(self.additions(largest).iter());
        candidates.sort_by_key(|rule| self.pool.iter().position(|it| it == rule).unwrap_or(usize::MAX));
        let choices: Vec<_> =
            candidates.iter().map(|&rule| (rule, self.additions(&self.base_with([rule])))).collect();

        let omissions: Vec<_> = candidates.iter().map(|&rule| (rule, self.less(largest, &[rule]))).collect();

        let mut lacks = Vec::new();
        for _ in 0..MOST_CANDIDATES {
            let rules = self.base_with(hitting::smallest(&choices, &lacks).iter());
            let mut found = gathered(self.ask(|judge| judge.lacks(&rules, &candidates, Means::Evidence)))?;
            if found.is_empty() {
                found = gathered(self.ask(|judge| judge.try_out(&rules, largest, &omissions)))?;
            }
            if found.is_empty() {
                return Ok((rules, true));
            }
            lacks.extend(found);
        }
        candidates.reverse();
        Ok((self.pruned(largest.clone(), &candidates)?, false))
    }

    /// Drops `rules` if the set can do without them, or else what it can of each half.
    fn pruned(&self, set: RuleSet, rules: &[Rule]) -> Result<RuleSet, Error> {
        let smaller = self.less(&set, rules);
        let is_refuted = |means| {
            let verdicts = self.ask(|judge| judge.refutes(&smaller, means));
            verdicts.into_iter().try_fold(false, |any, verdict| Ok::<_, Error>(verdict? || any))
        };
        if !(is_refuted(Means::Evidence)? || is_refuted(Means::Runs)?) {
            return Ok(smaller);
        } else if rules.len() == 1 {
            return Ok(set);
        }
        let (first, second) = rules.split_at(rules.len() / 2);
        self.pruned(self.pruned(set, first)?, second)
    }
}

fn gathered(lacks: Vec<Result<Vec<Members>, Error>>) -> Result<Vec<Members>, Error> {
    Ok(lacks.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}
