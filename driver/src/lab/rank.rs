//! Every rule, priced on one workload.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use zhbox_costmodel::{Classes, Cost};
use zhbox_ir::rules::{Change, Family};
use zhbox_ir::{Rule, RuleSet};
use zhbox_vm::Stop;

use super::trial::{Reading, Trial};
use super::{Difference, Lab, Reach, Target, Unpriced, nothing_measured};
use crate::Error;

/// A ranking's costs cover a multiple of each measurement's runs, unless that is more than this.
const MOST_RUNS: u64 = 1_000_000;

/// What each rule is worth. Each cost is the sum of the measurements, as if each had `runs` runs.
#[derive(Debug)]
pub struct Ranking {
    /// The package and title of each measurement.
    pub measurements: Vec<(String, String)>,
    pub runs: u64,
    /// The cost under the rules that the ranking starts from.
    pub total: Cost,
    /// The rules that are off, by what they save. Known-bad rules are left out.
    pub candidates: Vec<Ranked>,
    /// The rules that are on, by what it costs to turn them off.
    pub in_force: Vec<Ranked>,
    pub reach: Option<Reach>,
}

/// One rule turned on or off.
#[derive(Debug)]
pub struct Ranked {
    pub rule: Rule,
    /// The other changes that this takes.
    pub along_with: Vec<Change>,
    /// What all of them do together, or why they have no price.
    pub effect: Result<Effect, String>,
    /// The cost with the other changes and without this one, where there are any.
    pub total_without: Option<Cost>,
}

/// What some changes do to the workload.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    pub total: Cost,
    /// The sum of the sites' falls. What rises elsewhere is not taken off.
    pub saves: Cost,
    pub adds: Cost,
    /// Whether a function's result, or a program's output or status, is another.
    pub changes_behaviour: bool,
    /// The cost of each measurement.
    pub(super) totals: Vec<Cost>,
}

/// Prices rule sets against a base, each at most once.
pub(super) struct Scales<'l> {
    pub lab: &'l Lab<'l>,
    pub base: &'l RuleSet,
    pub runs: u64,
    readings: Vec<Reading>,
    effects: HashMap<RuleSet, Result<Effect, String>>,
}

impl Lab<'_> {
    /// Prices each rule against `base`, and looks for the fewest that reach `target`.
    pub fn rank(&self, base: &RuleSet, target: Option<Target>) -> Result<Result<Ranking, Unpriced>, Error> {
        self.admit(base)?;
        let readings = match self.trial(base)? {
            Ok(readings) if readings.is_empty() => return Err(nothing_measured()),
            Ok(readings) => readings,
            Err(unpriced) => return Ok(Err(unpriced)),
        };
        let measurements =
            readings.iter().map(|it| (it.measured.package.clone(), it.measured.title())).collect();
        let mut scales = Scales::new(self, base, readings);
        let rules =
            Rule::ALL.iter().copied().filter(|rule| matches!(rule.family(), Family::Emission | Family::Fix));
        let (on, off): (Vec<Rule>, Vec<Rule>) = rules.partition(|&rule| base.has(rule));
        let without = |&rule: &Rule| base.clone().without(rule);
        let with = |&rule: &Rule| base.clone().with(rule);
        let with_needs = |rule: &Rule| rule.needs().iter().copied().fold(base.clone(), RuleSet::with);
        let sets = on.iter().map(without).chain(off.iter().map(with)).chain(off.iter().map(with_needs));
        scales.weigh(sets.collect())?;

        let mut in_force: Vec<_> = on.iter().map(|rule| scales.ranked(*rule, &without(rule), base)).collect();
        let mut candidates: Vec<_> =
            off.iter().map(|it| scales.ranked(*it, &with(it), &with_needs(it))).collect();
        let total = |ranked: &Ranked| ranked.effect.as_ref().ok().map(|effect| effect.total);
        in_force.sort_by_key(|ranked| Reverse(total(ranked)));
        candidates.sort_by_key(|ranked| (ranked.effect.is_err(), total(ranked), ranked.along_with.len()));
        let reach = target.map(|target| scales.search(target, &candidates)).transpose()?;
        let (runs, total) = (scales.runs, scales.readings.iter().map(|it| scales.total(it)).sum());
        Ok(Ok(Ranking { measurements, runs, total, candidates, in_force, reach }))
    }
}

impl<'l> Scales<'l> {
    fn new(lab: &'l Lab<'l>, base: &'l RuleSet, readings: Vec<Reading>) -> Self {
        let common = |so_far: u64, runs: u64| {
            let multiples = (1..=MOST_RUNS / runs.max(1)).map(|times| times * runs.max(1));
            multiples.into_iter().find(|multiple| multiple % so_far == 0).unwrap_or(MOST_RUNS)
        };
        let runs = readings.iter().map(|reading| reading.measured.runs).fold(1, common);
        let mut scales = Scales { lab, base, runs, readings, effects: HashMap::new() };
        scales.effects.insert(base.clone(), scales.effect_of(&scales.readings));
        scales
    }

    /// Runs those of `sets` that have not run yet.
    pub fn weigh(&mut self, mut sets: Vec<RuleSet>) -> Result<(), Error> {
        let mut seen = HashSet::new();
        sets.retain(|rules| !self.effects.contains_key(rules) && seen.insert(rules.clone()));
        // A rules file's edits may name fields that another layout lacks.
        for rules in sets.extract_if(.., |rules| Classes::checked(&*rules).is_err()) {
            self.effects.insert(rules, Err("the edits to classes do not apply under it".into()));
        }
        let effects = self.lab.trials(&sets, |trial: Trial| match trial {
            Ok(readings) => Ok(self.effect_of(&readings)),
            Err(Unpriced::Refused(problems)) => {
                let (code, problem) = (problems[0].code.as_deref().unwrap_or_default(), &problems[0]);
                Ok(Err(format!("refused with {code} at {}: {}", problem.place.position, problem.message)))
            }
            Err(Unpriced::Stopped(outcome)) if outcome.stop == Stop::Interrupted => Err(Error::Interrupted),
            Err(Unpriced::Stopped(outcome)) => Ok(Err(format!("the run ended early: {}", outcome.stop))),
        })?;
        for (rules, effect) in sets.into_iter().zip(effects) {
            self.effects.insert(rules, effect?);
        }
        Ok(())
    }

    /// The effect of a set that has been weighed.
    pub fn effect(&self, rules: &RuleSet) -> &Result<Effect, String> {
        &self.effects[rules]
    }

    /// The readings of a trial that the base has too, in its order. Other rules may take a test further.
    pub fn matching<'r>(&self, readings: &'r [Reading]) -> Result<Vec<&'r Reading>, String> {
        let by_key: HashMap<_, _> = readings.iter().map(|reading| (reading.key(), reading)).collect();
        let missing = |it: &Reading| format!("{} is not measured under it", it.measured.title());
        self.readings.iter().map(|it| by_key.get(&it.key()).copied().ok_or_else(|| missing(it))).collect()
    }

    fn total(&self, reading: &Reading) -> Cost {
        reading.over(self.runs, reading.measured.bill.total())
    }

    fn effect_of(&self, readings: &[Reading]) -> Result<Effect, String> {
        let mut effect = Effect::default();
        for (before, after) in self.readings.iter().zip(self.matching(readings)?) {
            let difference = Difference::between(before, after, self.runs);
            effect.totals.push(self.total(after));
            effect.total += self.total(after);
            effect.saves += difference.saves;
            effect.adds += difference.adds;
            effect.changes_behaviour |= difference.changes_behaviour;
        }
        Ok(effect)
    }

    fn ranked(&self, rule: Rule, rules: &RuleSet, only_needs: &RuleSet) -> Ranked {
        let mut along_with = self.base.changes_to(rules);
        along_with.retain(|change| change.rule() != Some(rule));
        let without = self.effect(only_needs).as_ref().ok().filter(|_| only_needs != self.base);
        Ranked {
            rule,
            along_with,
            effect: self.effect(rules).clone(),
            total_without: without.map(|it| it.total),
        }
    }
}
