//! Bills side by side: what each rule set saves and adds, site by site.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::{Doubt, Site};
use zhbox_ir::RuleSet;

use super::trial::{Reading, Trial};
use super::{Blocked, Lab, LeftOut, Unpriced};
use crate::{Error, Problem, Written, in_parallel};

/// A workload under several rule sets.
#[derive(Debug)]
pub struct WhatIf {
    pub variants: Vec<Variant>,
    /// One for each measurement, in the order in which they were first made.
    pub comparisons: Vec<Comparison>,
    pub left_out: Vec<LeftOut>,
}

/// One of the rule sets.
#[derive(Debug)]
pub struct Variant {
    /// What the user wrote, or on a ladder the change that this step makes.
    pub label: String,
    pub rules: RuleSet,
    /// A refusal leaves it no bills. A run that ends early leaves it those of the other packages.
    pub unpriced: Option<Unpriced>,
}

/// One measurement under each rule set that made it.
#[derive(Debug)]
pub struct Comparison {
    pub package: String,
    /// The function or the test.
    pub name: String,
    /// Which of a test's `AllocsPerRun` calls this is, from 1.
    pub call: u32,
    /// A name that no other measurement of the package has.
    pub title: String,
    /// How many runs all its costs cover.
    pub runs: u64,
    /// There is at least one.
    pub rows: Vec<Row>,
}

/// One bill of a comparison.
#[derive(Debug)]
pub struct Row {
    /// An index into [`WhatIf::variants`].
    pub variant: usize,
    pub total: Cost,
    pub is_lower_bound: bool,
    pub doubts: Vec<Doubt>,
    /// What `count-work` has counted, by name.
    pub work: Vec<(String, u64)>,
    /// A function's result, a test's verdict, or a program's exit status.
    pub result: Option<String>,
    /// The variant that it is compared with. The first row has none, and no difference.
    pub against: Option<usize>,
    pub difference: Difference,
    /// Why the rules that it adds save nothing, if they do not.
    pub blocked: Option<Blocked>,
}

/// How a bill differs from an earlier one.
#[derive(Debug, Default, Serialize)]
pub struct Difference {
    /// The sum of the falls, on each meter. What rises elsewhere is not taken off.
    pub saves: Cost,
    pub adds: Cost,
    /// Whether a function's result, or a program's output or status, is another.
    pub changes_behaviour: bool,
    /// The largest first.
    pub moved: Vec<Move>,
}

/// A site whose cost is not what it was.
#[derive(Debug, Serialize)]
pub struct Move {
    #[serde(flatten)]
    pub site: Site,
    pub before: Cost,
    pub after: Cost,
}

impl Difference {
    pub(super) fn between(before: &Reading, after: &Reading, runs: u64) -> Difference {
        let mut sites: BTreeMap<&Site, [Cost; 2]> = BTreeMap::new();
        for (side, reading) in [before, after].into_iter().enumerate() {
            for (site, tally) in reading.measured.bill.by_site() {
                sites.entry(site).or_default()[side] = reading.over(runs, tally.cost);
            }
        }
        let changed = sites.into_iter().filter(|(_, [before, after])| before != after);
        let mut moved: Vec<Move> =
            changed.map(|(site, [before, after])| Move { site: site.clone(), before, after }).collect();
        moved.sort_by_key(|it| Reverse((it.before - it.after) + (it.after - it.before)));
        Difference {
            saves: moved.iter().map(|it| it.before - it.after).sum(),
            adds: moved.iter().map(|it| it.after - it.before).sum(),
            changes_behaviour: before.behaviour != after.behaviour,
            moved,
        }
    }
}

impl Lab<'_> {
    /// Compares each rule set with the first.
    pub fn side_by_side(&self, sets: &[Written]) -> Result<WhatIf, Error> {
        sets.iter().try_for_each(|set| self.admit(&set.rules))?;
        self.compare(sets.iter().map(|set| (set.text.clone(), set.rules.clone())).collect(), false)
    }

    /// Goes from each rule set to the next, one change at a time, and compares each step with the one before.
    pub fn ladder(&self, sets: &[Written]) -> Result<WhatIf, Error> {
        sets.iter().try_for_each(|set| self.admit(&set.rules))?;
        let mut steps = Vec::from_iter(sets.first().map(|set| (set.text.clone(), set.rules.clone())));
        for [from, to] in sets.array_windows() {
            let mut previous = from.rules.clone();
            for rules in from.rules.ladder_to(&to.rules, &to.changes) {
                // An edit to a class may depend on fields that a later step brings.
                if zhbox_costmodel::Classes::checked(&rules).is_ok()
                    && !previous.changes_to(&rules).is_empty()
                {
                    let changes: Vec<_> =
                        previous.changes_to(&rules).iter().map(ToString::to_string).collect();
                    steps.push((changes.join(","), rules.clone()));
                    previous = rules;
                }
            }
        }
        self.compare(steps, true)
    }

    fn compare(&self, sets: Vec<(String, RuleSet)>, is_ladder: bool) -> Result<WhatIf, Error> {
        let (labels, sets): (Vec<_>, Vec<_>) = sets.into_iter().unzip();
        let (trials, left_out) = self.trials(&sets)?;
        let (mut groups, mut index) = (Vec::<Vec<_>>::new(), HashMap::new());
        for (variant, (readings, _)) in trials.iter().enumerate() {
            for reading in readings {
                let group = *index.entry(reading.key()).or_insert(groups.len());
                groups.resize_with(groups.len().max(group + 1), Vec::new);
                groups[group].push((variant, reading));
            }
        }
        if groups.is_empty() && trials.iter().all(|(_, unpriced)| unpriced.is_none()) {
            return Err(self.nothing_measured());
        }
        let explainers: Vec<_> = sets.iter().map(|rules| self.explainer(rules)).collect();
        let comparison = |group: &Vec<(usize, &Reading)>| {
            let first = &group[0].1.measured;
            let row = |(position, &(variant, reading)): (usize, &(usize, &Reading))| {
                let against =
                    position.checked_sub(1).map(|previous| group[if is_ladder { previous } else { 0 }]);
                let difference = against
                    .map(|(_, before)| Difference::between(before, reading, first.runs))
                    .unwrap_or_default();
                let is_idle = difference.saves - difference.adds == Cost::ZERO;
                let blocked = against.filter(|_| is_idle).and_then(|(before, _)| {
                    explainers[variant].blocked(&sets[before].changes_to(&sets[variant]), reading, first.runs)
                });
                let bill = &reading.measured.bill;
                Row {
                    variant,
                    total: reading.over(first.runs, bill.total()),
                    is_lower_bound: bill.is_lower_bound(),
                    doubts: bill.doubts.clone(),
                    work: Vec::from_iter(bill.work().into_iter().map(|(name, times)| {
                        (name.to_owned(), reading.over(first.runs, Cost { counted: times, bytes: 0 }).counted)
                    })),
                    result: reading.measured.result.clone(),
                    against: against.map(|(variant, _)| variant),
                    difference,
                    blocked,
                }
            };
            Comparison {
                package: first.package.clone(),
                name: first.name.clone(),
                call: first.call,
                title: first.title(),
                runs: first.runs,
                rows: group.iter().enumerate().map(row).collect(),
            }
        };
        let comparisons = groups.iter().map(comparison).collect();
        let variant = |((label, rules), (_, unpriced)): ((String, &RuleSet), &Bills)| Variant {
            label,
            rules: rules.clone(),
            unpriced: unpriced.clone(),
        };
        Ok(WhatIf {
            variants: labels.into_iter().zip(&sets).zip(&trials).map(variant).collect(),
            comparisons,
            left_out,
        })
    }

    /// Verifies and runs every program under each set.
    fn trials(&self, sets: &[RuleSet]) -> Result<(Vec<Bills>, Vec<LeftOut>), Error> {
        let programs = 0..self.programs.len();
        let jobs: Vec<_> =
            sets.iter().flat_map(|rules| programs.clone().map(move |it| (it, rules))).collect();
        let trials = in_parallel(&jobs, self.jobs, |&(program, rules)| self.trial(program, rules));
        let mut trials = trials.into_iter().collect::<Result<Vec<Trial>, _>>()?.into_iter();
        let baselines = &trials.as_slice()[..programs.len()];
        // Where nothing else is measured, how a program ended is the answer.
        let has_others = baselines.iter().flatten().any(|readings| !readings.is_empty());
        let left_out = self.left_out(baselines.iter().filter(|_| has_others));
        let is_kept = |program: usize| left_out.iter().all(|it| it.package != self.programs[program].package);
        let bills = |_| {
            let trials = trials.by_ref().take(programs.len()).enumerate();
            gathered(trials.filter_map(|(program, trial)| is_kept(program).then_some(trial)))
        };
        Ok((sets.iter().map(bills).collect(), left_out))
    }
}

/// The readings of all programs under one set, and why some or all are missing.
type Bills = (Vec<Reading>, Option<Unpriced>);

fn gathered(trials: impl Iterator<Item = Trial>) -> Bills {
    let (mut readings, mut problems, mut stopped) = (Vec::new(), Vec::<Problem>::new(), None);
    for trial in trials {
        match trial {
            Ok(made) => readings.extend(made),
            Err(Unpriced::Refused(found)) => problems.extend(found),
            Err(unpriced) => stopped = stopped.or(Some(unpriced)),
        }
    }
    // Programs share packages.
    let mut seen = BTreeSet::new();
    problems.retain(|it| seen.insert((it.place.position.clone(), it.message.clone())));
    if problems.is_empty() { (readings, stopped) } else { (Vec::new(), Some(Unpriced::Refused(problems))) }
}
