//! Judges rule sets by one program, and finds which rules it cannot do without.

use zhbox_costmodel::Cost;
use zhbox_ir::rules::Members;
use zhbox_ir::{Rule, RuleSet};

use super::Target;
use super::evidence::Evidence;
use crate::Error;
use crate::lab::runs::has_sound_edits;
use crate::lab::scales::Scales;
use crate::lab::trial::{Reading, Trial};

/// How far a set is from the target if it is refused, loses a measurement or changes behaviour.
const ENDLESS: Cost = Cost { counted: u64::MAX, bytes: u64::MAX };

pub(super) struct Judge<'s, 'l> {
    scales: &'s Scales<'l>,
    program: usize,
    target: Target,
    /// The distance from the target that a set must keep to.
    pub goal: Cost,
    /// The sets whose runs the evidence comes from. That is gathered on first need.
    studied: Vec<RuleSet>,
    evidence: Option<Evidence<'s, 'l>>,
}

/// What a verdict may cost.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Means {
    /// No run. A set gets the benefit of the doubt.
    Evidence,
    Runs,
}

impl<'s, 'l> Judge<'s, 'l> {
    /// A judge who has studied the base, and some sets that have been `weighed`.
    pub fn new(scales: &'s Scales<'l>, program: usize, target: Target, weighed: &[RuleSet]) -> Self {
        let studied = vec![scales.base.clone()];
        let mut judge = Judge { scales, program, target, goal: Cost::ZERO, studied, evidence: None };
        weighed.iter().for_each(|rules| judge.study(rules));
        judge
    }

    /// Adds a set that has been weighed to the evidence.
    pub fn study(&mut self, rules: &RuleSet) {
        if !self.studied.contains(rules) && self.scales.trial(self.program, rules).is_some() {
            self.studied.push(rules.clone());
            self.evidence = None;
        }
    }

    /// How far the program is from the target, under a set that it has been weighed with.
    pub fn distance(&self, rules: &RuleSet) -> Cost {
        self.scales.trial(self.program, rules).map_or(ENDLESS, |trial| self.distance_of(&trial))
    }

    /// How far it is at the least, under any set.
    pub fn least_distance(&mut self, rules: &RuleSet) -> Cost {
        if !has_sound_edits(rules) {
            return ENDLESS;
        }
        match self.scales.trials.recall(self.program, rules) {
            Some(trial) => self.distance_of(&trial),
            None => self.foreseen_distance(rules),
        }
    }

    fn foreseen_distance(&mut self, rules: &RuleSet) -> Cost {
        let Judge { scales, program, target, .. } = *self;
        if scales.lab.is_exhaustive {
            return Cost::ZERO;
        }
        let evidence =
            self.evidence.get_or_insert_with(|| Evidence::new(&scales.trials, program, &self.studied));
        let costs = scales.baseline(program).iter().zip(evidence.least_costs(rules));
        costs.map(|(reading, cost)| target.excess(reading.over(scales.runs, cost), scales.runs)).sum()
    }

    fn distance_of(&self, trial: &Trial) -> Cost {
        let excess = |(before, after): (&Reading, Option<&Reading>)| {
            let after = after.filter(|after| after.behaviour == before.behaviour);
            after.map_or(ENDLESS, |after| self.target.excess(self.scales.total(after), self.scales.runs))
        };
        self.scales.pairs(self.program, trial.as_deref().unwrap_or_default()).into_iter().map(excess).sum()
    }

    /// Whether a set is known to miss the goal.
    pub fn refutes(&mut self, rules: &RuleSet, means: Means) -> Result<bool, Error> {
        if self.least_distance(rules) > self.goal {
            return Ok(true);
        } else if means == Means::Evidence {
            return Ok(false);
        }
        self.scales.weigh(&[self.program], rules, &[])?;
        Ok(self.distance(rules) > self.goal)
    }

    /// Whether the evidence alone refutes a set. It then knows why, and can tell which rules would help.
    fn explains(&mut self, rules: &RuleSet) -> bool {
        has_sound_edits(rules) && self.foreseen_distance(rules) > self.goal
    }

    /// Runs a set that the evidence has not refuted, and says what it [lacks](Self::lacks). `omissions` has each
    /// candidate with `largest` less that.
    pub fn try_out(
        &mut self,
        rules: &RuleSet,
        largest: &RuleSet,
        omissions: &[(Rule, RuleSet)],
    ) -> Result<Vec<Members>, Error> {
        self.scales.weigh(&[self.program], rules, &[])?;
        if self.distance(rules) <= self.goal {
            return Ok(Vec::new());
        }
        self.study(rules);
        let candidates: Vec<Rule> = omissions.iter().map(|omission| omission.0).collect();
        if self.explains(rules) {
            return self.lacks(rules, &candidates, Means::Evidence);
        }
        // These runs can be shared and made at once, which those of halving cannot.
        let lacking = || omissions.iter().filter(|&&(rule, _)| !rules.has(rule));
        let open = lacking().map(|(_, set)| set.clone()).filter(|set| self.least_distance(set) <= self.goal);
        let open: Vec<RuleSet> = open.collect();
        self.scales.weigh(&[self.program], largest, &open)?;
        let essential = lacking().filter(|(_, set)| self.least_distance(set) > self.goal);
        match Vec::from_iter(essential.map(|&(rule, _)| Members::from_iter([rule]))) {
            none if none.is_empty() => self.lacks(rules, &candidates, Means::Runs),
            lacks => Ok(lacks),
        }
    }

    /// What `rules` lack to keep to the goal, as sets of `candidates` that have no rule in common. One from each
    /// is needed. With all the candidates they do keep to it.
    pub fn lacks(
        &mut self,
        rules: &RuleSet,
        candidates: &[Rule],
        means: Means,
    ) -> Result<Vec<Members>, Error> {
        let (mut rules, mut lacks) = (rules.clone(), Vec::new());
        while (means == Means::Runs || self.explains(&rules)) && self.refutes(&rules, means)? {
            let most = self.most_refuted(rules.clone(), candidates, means)?;
            let lack: Members = candidates.iter().copied().filter(|&rule| !most.has(rule)).collect();
            rules = lack.iter().fold(rules, RuleSet::with);
            lacks.push(lack);
        }
        Ok(lacks)
    }

    /// Adds as many of `candidates` to a refuted set as leave it refuted.
    fn most_refuted(&mut self, rules: RuleSet, candidates: &[Rule], means: Means) -> Result<RuleSet, Error> {
        let all = candidates.iter().copied().fold(rules.clone(), RuleSet::with);
        if all == rules || self.refutes(&all, means)? {
            return Ok(all);
        } else if candidates.len() == 1 {
            return Ok(rules);
        }
        let (first, second) = candidates.split_at(candidates.len() / 2);
        let rules = self.most_refuted(rules, first, means)?;
        self.most_refuted(rules, second, means)
    }
}
