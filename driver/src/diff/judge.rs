//! Decides each item's verdict, running Go again for as long as there is doubt.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use zhbox_ir::plan::Planner;
use zhbox_ir::{Preset, Rule, RuleSet};

use super::consensus::Consensus;
use super::real::{Real, check_system};
use super::subject::{Kind, Run, Subject};
use super::{Behaviour, Comparison, Verdict, causes, locate, verdict_on};
use crate::{Error, Source, harness};

/// How many more times Go runs before a difference is believed: with real Go, and with the `go` preset.
const FIRST_SAMPLES: (u64, u64) = (1, 3);
/// How many in all before one that nothing explains is.
const LAST_SAMPLES: (u64, u64) = (12, 16);
/// A defect can make a loop endless. Without a limit of the user's, converted code gets this many times as
/// long as the `go` preset took, on top of [`SPARE_TIME`].
const SLOWDOWN: u32 = 30;
const SPARE_TIME: Duration = Duration::from_secs(60);

const COUNTS_ALLOCATIONS: &str =
    "the test counts allocations, and given Go's counts it ends as in Go; `zhbox test` shows its bills";
const FAULT: &str = "zhbox's `go` preset differs from real Go: the fault is zhbox's, not the rules'";

/// A subject with all that is known of how Go runs it.
pub(super) struct Judge<'a> {
    subject: &'a Subject<'a>,
    real: Real,
    /// The plan of the `go` preset.
    go: Planner<'a>,
    /// For each item.
    samples: Vec<Consensus>,
}

impl<'a> Judge<'a> {
    pub fn new<'s: 'a>(subject: &'a mut Subject<'s>) -> Result<Self, Error> {
        check_system(subject.session.options())?;
        let (real, by_go, by_preset, time) = match subject.kind {
            Kind::Tests => first_runs_of_tests(subject)?,
            _ => first_runs(subject)?,
        };
        subject.runnable.config.timeout.get_or_insert(SPARE_TIME + time * SLOWDOWN);
        let samples =
            by_go.into_iter().zip(by_preset).map(|(go, preset)| Consensus::new(go, preset)).collect();
        Ok(Judge { subject, real, go: subject.plan(&RuleSet::new(Preset::Go)), samples })
    }

    pub fn compare(&mut self, rules: &RuleSet) -> Result<Vec<Comparison>, Error> {
        let (items, planner) = (self.subject.items(), self.subject.plan(rules));
        let emitted = self.subject.observe(&Run::of(&planner), &items)?;
        let mut doubtful = items.clone();
        doubtful.retain(|&item| self.samples[item].is_doubtful(&emitted[item]));
        self.sample(&doubtful, FIRST_SAMPLES)?;
        let mut divergent = doubtful.clone();
        divergent
            .retain(|&item| !self.samples[item].is_fault() && !self.samples[item].admits(&emitted[item]));
        let mut causes = self.causes(&planner, &divergent)?;
        // Chance can cure what it caused, so a cause counts for little where Go itself varies.
        doubtful.retain(|item| match divergent.contains(item) {
            // It is doubted whatever else Go may do.
            true if !causes.contains_key(item) && !emitted[*item].doubts.is_empty() => false,
            true => !causes.contains_key(item) || self.samples[*item].varies(),
            false => self.samples[*item].is_fault(),
        });
        self.sample(&doubtful, LAST_SAMPLES)?;
        let judged = items.into_iter().zip(emitted);
        let mut comparisons: Vec<_> =
            judged.map(|(item, emitted)| self.judge(item, rules, emitted, causes.remove(&item))).collect();
        self.locate(&planner, &mut comparisons)?;
        self.count(&planner, &mut comparisons)?;
        if matches!(self.subject.kind, Kind::Tests) {
            gather_doubted(&mut comparisons);
        }
        Ok(comparisons)
    }

    /// Finds the lines behind each item that has causes: once for all the tests that have the same.
    fn locate(&self, planner: &Planner, comparisons: &mut [Comparison]) -> Result<(), Error> {
        let admits = |item: usize, behaviour: &Behaviour| self.samples[item].admits(behaviour);
        let are_tests = matches!(self.subject.kind, Kind::Tests);
        for item in 0..comparisons.len() {
            let Comparison { name, causes, like: None, .. } = comparisons[item].clone() else { continue };
            if causes.is_empty() {
                continue;
            }
            let may_be_alike =
                |&other: &usize| comparisons[other].causes == causes && comparisons[other].like.is_none();
            let others: Vec<usize> =
                (item + 1..comparisons.len()).filter(|_| are_tests).filter(may_be_alike).collect();
            let found = locate::locate(self.subject, (item, &others), planner, &causes, &admits)?;
            for other in found.alike {
                (comparisons[other].origins, comparisons[other].like) =
                    (found.origins.clone(), Some(name.clone()));
                comparisons[item].alike.push(self.subject.names[other].clone());
            }
            (comparisons[item].origins, comparisons[item].parting) = (found.origins, found.parting);
        }
        Ok(())
    }

    /// Runs with their own counts the tests that ended as in Go when they were given Go's.
    fn count(&self, planner: &Planner, comparisons: &mut [Comparison]) -> Result<(), Error> {
        let mut items: Vec<usize> = self.subject.answers.keys().copied().collect();
        items.retain(|&item| comparisons[item].verdict == Verdict::Same && !planner.rules().is_go());
        let counted = self.subject.observe(&Run { counts: true, ..Run::of(planner) }, &items)?;
        for (item, emitted) in items.into_iter().zip(counted) {
            let it = &mut comparisons[item];
            if emitted != it.go {
                (it.emitted, it.verdict, it.reason) =
                    (emitted, Verdict::Unspecified, Some(COUNTS_ALLOCATIONS.into()));
            }
        }
        Ok(())
    }

    /// Runs Go again on these items, until each has had so many more runs.
    fn sample(&mut self, items: &[usize], (by_go, by_preset): (u64, u64)) -> Result<(), Error> {
        for round in 1..=by_preset {
            let mut wanted = items.to_vec();
            wanted.retain(|&item| self.samples[item].runs() <= round);
            if wanted.is_empty() {
                continue;
            }
            let company = self.subject.with_company(&wanted);
            let real = (round <= by_go).then(|| self.real.observe(self.subject, &company)).transpose()?;
            let preset = self.subject.observe(&Run { reseed: round, ..Run::of(&self.go) }, &company)?;
            for (index, (item, preset)) in company.into_iter().zip(preset).enumerate() {
                if wanted.contains(&item) {
                    self.samples[item].add(real.as_ref().map(|real| real[index].clone()), preset);
                }
            }
        }
        Ok(())
    }

    /// `planner` is that of the run in which the items diverged.
    fn causes(&self, planner: &Planner, items: &[usize]) -> Result<HashMap<usize, Vec<Rule>>, Error> {
        let (rules, consulted) = (planner.rules(), planner.consulted());
        let mut seen: HashMap<(RuleSet, Vec<usize>), Vec<Behaviour>> = HashMap::new();
        let mut cures = |changes: &[Rule], items: &[usize]| {
            let key = (causes::toggled(rules, changes), self.subject.with_company(items));
            if !seen.contains_key(&key) {
                seen.insert(key.clone(), self.subject.observe(&Run::of(&self.subject.plan(&key.0)), &key.1)?);
            }
            let behaviour = |item| &seen[&key][key.1.binary_search(item).expect("the company holds it")];
            Ok(items.iter().map(|item| self.samples[*item].admits(behaviour(item))).collect())
        };
        let suspects = causes::suspects(rules);
        if !matches!(self.subject.kind, Kind::Tests) {
            return causes::smallest(items, &suspects, &mut cures);
        }
        // A rule that the run never asked about can matter only together with one that it did.
        let likely = Vec::from_iter(suspects.iter().copied().filter(|&rule| consulted.contains(rule)));
        causes::one_by_one(items, &likely, &suspects, &mut cures)
    }

    fn judge(
        &self,
        item: usize,
        rules: &RuleSet,
        emitted: Behaviour,
        causes: Option<Vec<Rule>>,
    ) -> Comparison {
        let samples = &self.samples[item];
        let mut comparison = Comparison {
            package: self.subject.target.import_path.clone(),
            name: self.subject.names[item].clone(),
            rules: rules.clone(),
            go: samples.go().clone(),
            emitted,
            verdict: Verdict::Same,
            causes: Vec::new(),
            reason: None,
            origins: Vec::new(),
            parting: None,
            like: None,
            alike: Vec::new(),
        };
        let unfinished = [samples.go(), samples.preset(), &comparison.emitted]
            .into_iter()
            .find_map(|it| it.unfinished.clone());
        let (verdict, reason) = match causes {
            _ if let Some(why) = unfinished => (Verdict::Unfinished, Some(why)),
            _ if samples.is_fault() => {
                comparison.emitted = samples.preset().clone();
                (Verdict::Fault, Some(FAULT.into()))
            }
            _ if comparison.emitted == comparison.go => (Verdict::Same, None),
            _ if samples.admits(&comparison.emitted) => {
                (Verdict::Unspecified, Some(samples.variation().into()))
            }
            Some(causes) => {
                comparison.causes = causes;
                (verdict_on(&comparison.causes), None)
            }
            None if samples.varies() => (Verdict::Unspecified, Some(samples.variation().into())),
            None => (Verdict::Diverges, Some("no fix cures it".into())),
        };
        let is_doubted = !comparison.emitted.doubts.is_empty()
            && match verdict {
                Verdict::Diverges => comparison.causes.is_empty(),
                Verdict::Unfinished => {
                    samples.go().unfinished.is_none() && samples.preset().unfinished.is_none()
                }
                _ => verdict != Verdict::Fault,
            };
        Comparison { verdict: if is_doubted { Verdict::Doubted } else { verdict }, reason, ..comparison }
    }
}

/// Has each doubted test that otherwise ends as in Go follow the first with the same doubts.
fn gather_doubted(comparisons: &mut [Comparison]) {
    let mut firsts = BTreeMap::new();
    for item in 0..comparisons.len() {
        let it = &comparisons[item];
        if it.verdict == Verdict::Doubted && it.emitted == it.go {
            let (name, first) = (it.name.clone(), *firsts.entry(it.emitted.doubts.clone()).or_insert(item));
            if first != item {
                comparisons[item].like = Some(comparisons[first].name.clone());
                comparisons[first].alike.push(name);
            }
        }
    }
}

/// The real program, each item's behaviour in it and under the `go` preset, and the time that the preset took.
/// The preset runs first, since that shows what real Go's run will read and change.
type FirstRuns = (Real, Vec<Behaviour>, Vec<Behaviour>, Duration);

fn first_runs(subject: &Subject) -> Result<FirstRuns, Error> {
    let (real, start) = (Real::build(subject, &[], false)?, Instant::now());
    let by_preset = subject.observe(&Run::of(&subject.plan(&RuleSet::new(Preset::Go))), &subject.items())?;
    let (time, by_go) = (start.elapsed(), real.observe(subject, &subject.items())?);
    Ok((real, by_go, by_preset, time))
}

/// Also learns the names of the tests, and what `AllocsPerRun` answers in them.
fn first_runs_of_tests(subject: &mut Subject) -> Result<FirstRuns, Error> {
    let (go, start) = (RuleSet::new(Preset::Go), Instant::now());
    let mut survey = subject.survey(&Run::of(&subject.plan(&go)))?;
    let time = start.elapsed();
    let real = Real::build(subject, &[], !survey.counting.is_empty() || !survey.is_whole)?;

    // Real Go has the tests of a package's assembly too, where zhbox has its portable twin.
    let files = subject.session.loader(Source::Real).test_files(subject.target)?;
    let known: HashSet<String> = files.iter().flat_map(harness::test_names).collect();
    let by_go: Vec<Behaviour>;
    (subject.names, by_go) =
        real.observe_tests(subject)?.into_iter().filter(|it| known.contains(&it.0)).unzip();
    for (item, test) in by_go.iter().enumerate().filter(|(_, test)| !test.answers.is_empty()) {
        let answers: Vec<_> = test.answers.iter().map(|(name, answer)| format!("{name} {answer}")).collect();
        subject.answers.insert(item, answers.join(" "));
    }

    survey.tests.retain(|name, _| !survey.counting.contains(name));
    let (mut missed, start) = (subject.items(), Instant::now());
    missed.retain(|&item| !survey.tests.contains_key(&subject.names[item]));
    let again = subject.observe(&Run::of(&subject.plan(&go)), &missed)?;
    survey.tests.extend(missed.iter().map(|&item| subject.names[item].clone()).zip(again));
    let by_preset = subject.names.iter().filter_map(|name| survey.tests.remove(name)).collect();
    Ok((real, by_go, by_preset, time + start.elapsed()))
}
