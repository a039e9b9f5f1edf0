//! Every rule, priced on one workload.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Doubt;
use zhbox_ir::rules::{Change, Family};
use zhbox_ir::{Rule, RuleSet};

use super::runs::Runs;
use super::scales::Scales;
use super::{Effect, Lab, LeftOut, Reach, Target, Unpriced};
use crate::{Error, in_parallel};

/// What each rule is worth. Each cost is the sum of the measurements, as if each had `runs` runs.
#[derive(Debug)]
pub struct Ranking {
    /// The package and title of each measurement.
    pub measurements: Vec<(String, String)>,
    pub left_out: Vec<LeftOut>,
    pub runs: u64,
    /// The cost under the rules that the ranking starts from.
    pub total: Cost,
    /// What is in doubt under those rules.
    pub doubts: BTreeSet<Doubt>,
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

impl Lab<'_> {
    /// Prices each rule against `base`, and looks for the fewest that reach `target`.
    pub fn rank(&self, base: &RuleSet, target: Option<Target>) -> Result<Result<Ranking, Unpriced>, Error> {
        self.admit(base)?;
        let (trials, mut programs) = (Runs::new(self, base), Vec::from_iter(0..self.programs.len()));
        trials.try_each(&programs, base)?;
        let baselines: Vec<_> = programs.iter().map(|&program| trials.trial(program, base)).collect();
        let left_out = self.left_out(baselines.iter().map(|trial| &**trial));
        programs.retain(|&program| baselines[program].as_deref().is_ok_and(|readings| !readings.is_empty()));
        let mut faults = baselines.iter().filter_map(|trial| trial.as_deref().err());
        if let Some(fault) = faults.find(|it| programs.is_empty() || matches!(it, Unpriced::Refused(_))) {
            return Ok(Err(fault.clone()));
        } else if programs.is_empty() {
            return Err(self.nothing_measured());
        }
        let scales = Scales::new(self, base, trials, programs);

        let rules =
            Rule::ALL.iter().copied().filter(|rule| matches!(rule.family(), Family::Emission | Family::Fix));
        let (on, off): (Vec<Rule>, Vec<Rule>) =
            rules.filter(|&it| base.would_try(it)).partition(|&rule| base.has(rule));
        let without = |&rule: &Rule| base.clone().without(rule);
        let with = |&rule: &Rule| base.clone().with(rule);
        let with_needs = |rule: &Rule| rule.needs().iter().copied().fold(base.clone(), RuleSet::with);
        let sets = on.iter().map(without).chain(off.iter().map(with)).chain(off.iter().map(with_needs));
        scales.weigh(&scales.programs, base, &Vec::from_iter(sets))?;

        let measurements: Vec<_> =
            scales.readings().map(|it| (it.measured.package.clone(), it.measured.title())).collect();
        let order = |one: &Ranked, other: &Ranked| better_first(one, other, measurements.len() > 1);
        let mut in_force = in_parallel(&on, self.jobs, |it| scales.ranked(*it, &without(it), base));
        let mut candidates =
            in_parallel(&off, self.jobs, |it| scales.ranked(*it, &with(it), &with_needs(it)));
        in_force
            .sort_by(|one, other| one.effect.is_err().cmp(&other.effect.is_err()).then(order(other, one)));
        candidates
            .sort_by(|one, other| order(one, other).then(one.along_with.len().cmp(&other.along_with.len())));
        let reach = target.map(|target| scales.search(target, &candidates)).transpose()?;
        let (runs, total) = (scales.runs, scales.readings().map(|it| scales.total(it)).sum());
        let doubts = scales.readings().flat_map(|it| it.measured.bill.doubts.clone()).collect();
        Ok(Ok(Ranking { measurements, left_out, runs, total, doubts, candidates, in_force, reach }))
    }
}

/// A sum of several measurements would speak only of the dearest.
fn better_first(one: &Ranked, other: &Ranked, has_several: bool) -> Ordering {
    let (Ok(one), Ok(other)) = (&one.effect, &other.effect) else {
        return one.effect.is_err().cmp(&other.effect.is_err());
    };
    let merit = |it: &Effect| has_several.then(|| (it.spread.gains(), it.spread.mean_saving));
    merit(other).partial_cmp(&merit(one)).unwrap_or(Ordering::Equal).then(one.total.cmp(&other.total))
}

impl Scales<'_> {
    fn ranked(&self, rule: Rule, rules: &RuleSet, only_needs: &RuleSet) -> Ranked {
        let mut along_with = self.base.changes_to(rules);
        along_with.retain(|change| change.rule() != Some(rule));
        let without = (only_needs != self.base).then(|| self.effect(only_needs).ok()).flatten();
        Ranked { rule, along_with, effect: self.effect(rules), total_without: without.map(|it| it.total) }
    }
}
