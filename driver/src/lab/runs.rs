//! Learns how each program fares under many rule sets, in as few runs as that takes.
//!
//! - A run answers for every set that differs from its own only in rules that it never consulted. If those
//!   change classes, its bills are repriced.
//! - Sets that are [foreseen](super::footprint) to leave the bills alone are tested as a group: one run makes all
//!   their changes. If it moves no site and changes no result, none of them does. Otherwise the group is halved.
//!   This takes it that no rule of a group exactly undoes what another does to the program's course.
//! - Any other set gets a run of its own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use zhbox_costmodel::{Classes, Pricer};
use zhbox_frontend::Program;
use zhbox_ir::plan::Planner;
use zhbox_ir::rules::{Change, Family, Members};
use zhbox_ir::{Rule, RuleSet};

use super::footprint::{Footprint, Forecast, Sites};
use super::trial::{Reading, Trial};
use super::world::locked;
use super::{Lab, Unpriced};
use crate::{Error, Problem, in_parallel, lower};

/// How many programs keep all the versions of their plans and code at once.
const MOST_OPEN_PROGRAMS: usize = 8;

/// What is known of the lab's programs so far.
pub(super) struct Runs<'l> {
    lab: &'l Lab<'l>,
    programs: Vec<Mutex<Known>>,
    /// For each program, the planner whose siblings all the others are.
    planners: Vec<Mutex<Planner<'l>>>,
    /// The rules that have moved a bill against the forecast. They are the first suspects in another program.
    surprises: Mutex<HashSet<Rule>>,
}

#[derive(Default)]
struct Known {
    trials: HashMap<RuleSet, Arc<Trial>>,
    runs: Vec<Answer<Arc<Trial>>>,
    refusals: Vec<Answer<Vec<Problem>>>,
}

/// What some work under one rule set came to, and the rules that it asked about.
struct Answer<T> {
    rules: RuleSet,
    consulted: Members,
    value: T,
}

/// A program under the rules that a batch of sets is near to.
struct Anchor<'a> {
    program: usize,
    rules: &'a RuleSet,
    trial: Arc<Trial>,
    /// There is none if there is nothing to go by, or every set is to run.
    footprint: Option<(Footprint, Sites)>,
}

impl<T> Answer<T> {
    /// The work that `planner` has served.
    fn new(planner: &Planner, value: T) -> Self {
        Answer { rules: planner.rules().clone(), consulted: planner.consulted(), value }
    }

    /// Whether the same work under `rules` would take the same steps.
    fn covers(&self, rules: &RuleSet) -> bool {
        self.covers_code(rules) && !differences(&self.rules, rules).any(Rule::edits_classes)
    }

    /// The same, prices aside.
    fn covers_code(&self, rules: &RuleSet) -> bool {
        self.rules.has_terms_of(rules)
            && differences(&self.rules, rules).all(|it| !self.consulted.contains(it))
    }
}

impl<'l> Runs<'l> {
    pub fn new(lab: &'l Lab<'l>, base: &RuleSet) -> Self {
        let programs = lab.programs.iter().map(|_| Mutex::default()).collect();
        let planners =
            (0..lab.programs.len()).map(|it| lab.planner(it, base).for_siblings().into()).collect();
        Runs { lab, programs, planners, surprises: Mutex::default() }
    }

    /// How a program fares under a set that it has been [tried](Self::try_each) with.
    pub fn trial(&self, program: usize, rules: &RuleSet) -> Arc<Trial> {
        locked(&self.programs[program]).trials[rules].clone()
    }

    /// Verifies and runs each program under one set.
    pub fn try_each(&self, programs: &[usize], rules: &RuleSet) -> Result<(), Error> {
        let job = |&program: &usize| match self.is_settled(program, rules) {
            true => Ok(()),
            false => self.run(program, rules).map(|trial| self.settle(program, rules, &trial)),
        };
        self.in_parallel(programs, job).into_iter().collect()
    }

    /// The same under many sets, each of which is a few changes away from `near`.
    pub fn try_all(&self, programs: &[usize], near: &RuleSet, sets: &[RuleSet]) -> Result<(), Error> {
        for batch in programs.chunks(MOST_OPEN_PROGRAMS) {
            self.try_batch(batch, near, sets)?;
            if self.programs.len() > MOST_OPEN_PROGRAMS && sets.len() > 1 {
                batch.iter().for_each(|&program| locked(&self.planners[program]).forget());
            }
        }
        Ok(())
    }

    fn try_batch(&self, programs: &[usize], near: &RuleSet, sets: &[RuleSet]) -> Result<(), Error> {
        self.try_each(programs, near)?;
        let distinct = sets.iter().enumerate().filter(|&(index, rules)| !sets[..index].contains(rules));
        let sets: Vec<&RuleSet> = distinct.map(|(_, rules)| rules).collect();
        let anchors = self.in_parallel(programs, |&program| {
            let is_open = |rules: &&&RuleSet| !self.is_covered(program, rules);
            self.anchor(program, near, sets.iter().filter(is_open).count() > 1)
        });
        let pairs: Vec<_> =
            anchors.iter().flat_map(|it| sets.iter().map(move |&rules| (it, rules))).collect();
        let forecasts = self.in_parallel(&pairs, |&(anchor, rules)| {
            (!self.is_settled(anchor.program, rules)).then(|| self.forecast(anchor, rules))
        });

        let mut groups: Vec<(&Anchor, Vec<&RuleSet>)> = Vec::new();
        let mut pools = BTreeMap::<_, Vec<usize>>::new();
        for (&(anchor, rules), forecast) in pairs.iter().zip(forecasts) {
            let Some(forecast) = forecast else { continue };
            // Emission rules overrule each other and the fixes, and a site that one of them adds is seldom idle.
            let is_fix = differences(near, rules).all(|rule| rule.family() == Family::Fix);
            let is_pooled = forecast == Forecast::Same || is_fix && forecast == Forecast::MoreSites;
            // What one set's rule saves, another's may save in its place.
            let drops_rules = differences(near, rules).any(|rule| near.has(rule));
            let pool = pools.entry((anchor.program, is_fix, drops_rules, forecast)).or_default();
            let has_room =
                |&group: &usize| merged(near, &[&groups[group].1[..], &[rules]].concat()).is_some();
            match pool.iter().copied().find(has_room) {
                Some(group) => groups[group].1.push(rules),
                None => {
                    pool.extend(is_pooled.then_some(groups.len()));
                    groups.push((anchor, vec![rules]));
                }
            }
        }
        // A group may take several runs, so it starts early.
        groups.sort_by_key(|(_, group)| group.len() == 1);
        self.in_parallel(&groups, |(anchor, group)| self.test_group(anchor, group).map(drop))
            .into_iter()
            .collect()
    }

    pub fn source(&self, program: usize) -> &'l Program {
        &self.lab.programs[program].runnable.program
    }

    pub fn planner(&self, program: usize, rules: &RuleSet) -> Planner<'l> {
        match self.lab.is_exhaustive {
            true => self.lab.planner(program, rules),
            false => locked(&self.planners[program]).sibling(rules),
        }
    }

    fn in_parallel<J: Sync, R: Send>(&self, jobs: &[J], run: impl Fn(&J) -> R + Sync) -> Vec<R> {
        in_parallel(jobs, self.lab.jobs, run)
    }

    fn anchor<'a>(&self, program: usize, rules: &'a RuleSet, may_group: bool) -> Anchor<'a> {
        let trial = self.trial(program, rules);
        let readings = (*trial).as_ref().ok().filter(|_| may_group && !self.lab.is_exhaustive);
        let footprint = readings.map(|readings| {
            let planner = self.planner(program, rules);
            let footprint = Footprint::of(planner.program(), readings);
            let sites = footprint.sites(&planner);
            (footprint, sites)
        });
        Anchor { program, rules, trial, footprint }
    }

    fn forecast(&self, anchor: &Anchor, rules: &RuleSet) -> Forecast {
        match &anchor.footprint {
            None => Forecast::Changed,
            Some((footprint, sites)) => {
                sites.forecast(&footprint.sites(&self.planner(anchor.program, rules)))
            }
        }
    }

    /// Settles each set of a group, and says whether all of them leave the bills alone.
    fn test_group(&self, anchor: &Anchor, group: &[&RuleSet]) -> Result<bool, Error> {
        let together = if let [only] = *group { Some(only.clone()) } else { merged(anchor.rules, group) };
        let trial = together.map(|rules| self.run(anchor.program, &rules)).transpose()?;
        let is_idle = trial.as_ref().is_some_and(|trial| are_alike(&anchor.trial, trial));
        match (group, trial) {
            _ if is_idle => group.iter().for_each(|rules| self.settle(anchor.program, rules, &anchor.trial)),
            ([only], Some(trial)) => self.settle(anchor.program, only, &trial),
            _ => self.split(anchor, group)?,
        }
        Ok(is_idle)
    }

    /// Settles a group that is known to change something.
    fn split(&self, anchor: &Anchor, group: &[&RuleSet]) -> Result<(), Error> {
        let (suspects, others): (Vec<&RuleSet>, Vec<_>) = {
            let surprises = locked(&self.surprises);
            group.iter().partition(|rules| differences(anchor.rules, rules).any(|it| surprises.contains(&it)))
        };
        let (first, second) = match suspects.is_empty() || others.is_empty() {
            true => group.split_at(group.len() / 2),
            false => (&suspects[..], &others[..]),
        };
        let is_first_idle = self.test_group(anchor, first)?;
        let is_second_idle = match is_first_idle && second.len() > 1 {
            true => self.split(anchor, second).map(|()| false)?,
            false => self.test_group(anchor, second)?,
        };
        for (half, is_idle) in [(first, is_first_idle), (second, is_second_idle)] {
            if let ([only], false) = (half, is_idle) {
                locked(&self.surprises).extend(differences(anchor.rules, only));
            }
        }
        Ok(())
    }

    /// Whether a set needs no run: it has had one, or C# refuses it, or an earlier run answers for it.
    fn is_settled(&self, program: usize, rules: &RuleSet) -> bool {
        if locked(&self.programs[program]).trials.contains_key(rules) {
            return true;
        }
        let problems = self.refusals(program, rules);
        let refused = (!problems.is_empty()).then(|| Arc::new(Err(Unpriced::Refused(problems))));
        refused.or_else(|| self.recall(program, rules)).map(|it| self.settle(program, rules, &it)).is_some()
    }

    fn settle(&self, program: usize, rules: &RuleSet, trial: &Arc<Trial>) {
        locked(&self.programs[program]).trials.insert(rules.clone(), trial.clone());
    }

    fn is_covered(&self, program: usize, rules: &RuleSet) -> bool {
        let known = locked(&self.programs[program]);
        known.trials.contains_key(rules) || known.runs.iter().any(|run| run.covers_code(rules))
    }

    /// How a program fares under a set, if an earlier run answers for that. C# may still refuse it.
    pub fn recall(&self, program: usize, rules: &RuleSet) -> Option<Arc<Trial>> {
        let known = locked(&self.programs[program]);
        let runs = || known.runs.iter().filter(|_| !self.lab.is_exhaustive);
        let run = || runs().find(|run| run.covers(rules)).map(|run| &run.value);
        if let Some(trial) = known.trials.get(rules).or_else(run) {
            return Some(trial.clone());
        }
        let (priced_under, trial) =
            runs().find(|run| run.covers_code(rules)).map(|it| (it.rules.clone(), it.value.clone()))?;
        drop(known);
        let [mut old, mut new] =
            [&priced_under, rules].map(|rules| Pricer::new(self.source(program), &rules.into()));
        let readings = (*trial).as_ref().ok()?.iter().map(|it| it.repriced(&mut old, &mut new));
        Some(Arc::new(Ok(readings.collect::<Option<_>>()?)))
    }

    /// The standard library is known to compile under sound rules, and verifying a package of it with its tests
    /// would take longer than running them.
    fn refusals(&self, program: usize, rules: &RuleSet) -> Vec<Problem> {
        let is_trusted = self.lab.programs[program].is_std && !lower::is_doubtful(rules);
        if is_trusted && !self.lab.is_exhaustive {
            return Vec::new();
        }
        let known = || locked(&self.programs[program]);
        if let Some(answer) =
            known().refusals.iter().find(|it| !self.lab.is_exhaustive && it.covers_code(rules))
        {
            return answer.value.clone();
        }
        let planner = self.planner(program, rules);
        let value = self.lab.refusals(program, &planner);
        known().refusals.push(Answer::new(&planner, value.clone()));
        value
    }

    fn run(&self, program: usize, rules: &RuleSet) -> Result<Arc<Trial>, Error> {
        if let Some(trial) = self.recall(program, rules) {
            return Ok(trial);
        }
        let planner = self.planner(program, rules);
        let trial = Arc::new(self.lab.run(program, &planner)?);
        locked(&self.programs[program]).runs.push(Answer::new(&planner, trial.clone()));
        Ok(trial)
    }
}

/// The rules that are in one set and not in the other.
fn differences(one: &RuleSet, other: &RuleSet) -> impl Iterator<Item = Rule> {
    Rule::ALL.iter().copied().filter(|&rule| one.has(rule) != other.has(rule))
}

/// `anchor` with the changes that lead to each of `sets`, if they go together.
fn merged(anchor: &RuleSet, sets: &[&RuleSet]) -> Option<RuleSet> {
    let mut merged = anchor.clone();
    for change in sets.iter().flat_map(|rules| anchor.changes_to(rules)) {
        matches!(change, Change::On(_) | Change::Off(_)).then(|| merged.apply(&change).ok())??;
    }
    (merged.validate().is_ok() && has_sound_edits(&merged)).then_some(merged)
}

/// A rules file's edits may name fields that another layout lacks.
pub(super) fn has_sound_edits(rules: &RuleSet) -> bool {
    rules.refinements().is_empty() || Classes::checked(rules).is_ok()
}

/// Whether two trials have the same measurements, with the same results and the same cost at each site.
fn are_alike(one: &Trial, other: &Trial) -> bool {
    let is_alike = |(one, other): (&Reading, &Reading)| {
        let (first, second) = (&one.measured, &other.measured);
        (one.key(), one.behaviour, first.runs, &first.result)
            == (other.key(), other.behaviour, second.runs, &second.result)
            && first.bill.jit_saved == second.bill.jit_saved
            && first.bill.by_site() == second.bill.by_site()
    };
    let (Ok(one), Ok(other)) = (one, other) else { return false };
    one.len() == other.len() && one.iter().zip(other).all(is_alike)
}
