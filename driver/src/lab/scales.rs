//! What a rule set does to all the measurements of a workload, against a base.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;
use zhbox_costmodel::Cost;
use zhbox_ir::RuleSet;

use super::runs::{Runs, has_sound_edits};
use super::trial::{FAIL, PASS, Reading, Trial};
use super::{Difference, Lab, Unpriced};
use crate::Error;

/// A ranking's costs cover a multiple of each measurement's runs, unless that is more than this.
const MOST_RUNS: u64 = 1_000_000;

/// What some changes do to the workload.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    pub total: Cost,
    /// The sum of the sites' falls. What rises elsewhere is not taken off.
    pub saves: Cost,
    pub adds: Cost,
    /// Whether a function's result, or a program's output or status, is another.
    pub changes_behaviour: bool,
    pub spread: Spread,
    /// Why some measurements were not made, for each package that has such. They count as unchanged.
    pub unmeasured: Vec<String>,
}

/// An effect in figures to which each measurement adds as much as any other, however dear it is.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Spread {
    /// The measurements at which some site's cost is another.
    pub moved: u32,
    pub reach_zero: u32,
    pub leave_zero: u32,
    /// These two count tests, of which one may have many measurements.
    pub start_passing: u32,
    pub start_failing: u32,
    pub mean_saving: Saving,
}

/// On each meter, a fall as a share of the larger of the two costs. A rise is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
pub struct Saving {
    pub counted: f64,
    pub bytes: f64,
}

/// Prices rule sets against a base.
pub(super) struct Scales<'l> {
    pub lab: &'l Lab<'l>,
    pub base: &'l RuleSet,
    /// How many runs of each measurement every cost covers.
    pub runs: u64,
    /// The programs that the base measures, in the lab's order.
    pub programs: Vec<usize>,
    baselines: HashMap<usize, Arc<Trial>>,
    pub trials: Runs<'l>,
}

impl Spread {
    /// The goals that are met, less those that are lost.
    pub fn gains(&self) -> i64 {
        i64::from(self.reach_zero + self.start_passing) - i64::from(self.leave_zero + self.start_failing)
    }
}

impl<'l> Scales<'l> {
    /// Each of `programs` has run to its end under `base`.
    pub fn new(lab: &'l Lab<'l>, base: &'l RuleSet, trials: Runs<'l>, programs: Vec<usize>) -> Self {
        let baselines = programs.iter().map(|&program| (program, trials.trial(program, base))).collect();
        let mut scales = Scales { lab, base, runs: 1, programs, baselines, trials };
        let common = |so_far: u64, runs: u64| {
            let mut multiples = (1..=MOST_RUNS / so_far).map(|times| times * so_far);
            multiples.find(|multiple| multiple % runs.max(1) == 0).unwrap_or(MOST_RUNS)
        };
        scales.runs = scales.readings().map(|reading| reading.measured.runs).fold(1, common);
        scales
    }

    /// The base's readings.
    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.programs.iter().flat_map(|&program| self.baseline(program))
    }

    pub fn baseline(&self, program: usize) -> &[Reading] {
        self.baselines[&program].as_deref().unwrap_or_default()
    }

    pub fn total(&self, reading: &Reading) -> Cost {
        reading.over(self.runs, reading.measured.bill.total())
    }

    /// Tries some programs under `sets`, each of which is a few changes away from `near`.
    pub fn weigh(&self, programs: &[usize], near: &RuleSet, sets: &[RuleSet]) -> Result<(), Error> {
        let sets: Vec<RuleSet> = sets.iter().filter(|rules| has_sound_edits(rules)).cloned().collect();
        self.trials.try_all(programs, if has_sound_edits(near) { near } else { self.base }, &sets)
    }

    /// How a program fares under a set that it has been weighed with. There is no trial if the edits do not apply.
    pub fn trial(&self, program: usize, rules: &RuleSet) -> Option<Arc<Trial>> {
        has_sound_edits(rules).then(|| self.trials.trial(program, rules))
    }

    /// Each of the base's readings of a program, with the same in `readings`. Other rules may take a test further.
    pub fn pairs<'r>(&self, program: usize, readings: &'r [Reading]) -> Vec<(&Reading, Option<&'r Reading>)> {
        let by_key: HashMap<_, _> = readings.iter().map(|reading| (reading.key(), reading)).collect();
        self.baseline(program).iter().map(|it| (it, by_key.get(&it.key()).copied())).collect()
    }

    /// The effect of a set that every program has been weighed with, or why it has no price.
    pub fn effect(&self, rules: &RuleSet) -> Result<Effect, String> {
        let (mut effect, mut shares, mut is_measured) = (Effect::default(), Vec::new(), false);
        for &program in &self.programs {
            let trial = self.trial(program, rules).ok_or("the edits to classes do not apply under it")?;
            if let Err(Unpriced::Refused(problems)) = &*trial {
                let (code, problem) = (problems[0].code.as_deref().unwrap_or_default(), &problems[0]);
                return Err(format!(
                    "refused with {code} at {}: {}",
                    problem.place.position, problem.message
                ));
            }
            let pairs = self.pairs(program, trial.as_deref().unwrap_or_default());
            if let Some((missing, _)) = pairs.iter().find(|(_, after)| after.is_none()) {
                let why = match &*trial {
                    Err(Unpriced::Stopped(end)) => format!("the run ended early: {end}"),
                    _ => format!("{} is not measured under it", missing.measured.title()),
                };
                let package = &missing.measured.package;
                effect.unmeasured.push(if self.programs.len() > 1 {
                    format!("in {package}, {why}")
                } else {
                    why
                });
            }
            let mut tests = HashSet::new();
            for (before, after) in pairs {
                is_measured |= after.is_some();
                let after = after.unwrap_or(before);
                self.add(&mut effect, before, after, tests.insert(&before.measured.name));
                shares.push([before, after].map(|reading| self.total(reading)));
            }
        }
        let mean = |meter: fn(Cost) -> u64| mean_saving(shares.iter().map(|pair| pair.map(meter)));
        effect.spread.mean_saving = Saving { counted: mean(|it| it.counted), bytes: mean(|it| it.bytes) };
        if is_measured { Ok(effect) } else { Err(effect.unmeasured.swap_remove(0)) }
    }

    fn add(&self, effect: &mut Effect, before: &Reading, after: &Reading, is_first_of_test: bool) {
        effect.total += self.total(after);
        if std::ptr::eq(before, after) {
            return;
        }
        let difference = Difference::between(before, after, self.runs);
        effect.saves += difference.saves;
        effect.adds += difference.adds;
        effect.changes_behaviour |= difference.changes_behaviour;
        let spread = &mut effect.spread;
        spread.moved += u32::from(!difference.moved.is_empty());
        let [was_zero, is_zero] = [before, after].map(|it| it.measured.bill.total() == Cost::ZERO);
        spread.reach_zero += u32::from(is_zero && !was_zero);
        spread.leave_zero += u32::from(was_zero && !is_zero);
        if is_first_of_test && self.lab.programs[before.program].has_tests() {
            let verdicts = [before, after].map(|it| it.measured.result.as_deref().unwrap_or_default());
            spread.start_passing += u32::from(verdicts == [FAIL, PASS]);
            spread.start_failing += u32::from(verdicts == [PASS, FAIL]);
        }
    }
}

/// The mean share saved, over the pairs of costs before and after that are not both zero.
fn mean_saving(costs: impl Iterator<Item = [u64; 2]>) -> f64 {
    let share = |[before, after]: [u64; 2]| (before as f64 - after as f64) / before.max(after) as f64;
    let shares: Vec<f64> = costs.filter(|&pair| pair != [0, 0]).map(share).collect();
    shares.iter().fold(0.0, |sum, share| sum + share) / shares.len().max(1) as f64
}
