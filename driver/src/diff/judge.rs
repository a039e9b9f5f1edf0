//! Decides each item's verdict, running Go again for as long as there is doubt.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use zhbox_ir::{Preset, Rule, RuleSet};

use super::consensus::Consensus;
use super::real::Real;
use super::subject::{Run, Subject};
use super::{Behaviour, Comparison, Verdict, causes, locate, verdict_on};
use crate::Error;

/// How many more times Go runs before a difference is believed: with real Go, and with the `go` preset.
const FIRST_SAMPLES: (u64, u64) = (1, 3);
/// How many in all before one that nothing explains is.
const LAST_SAMPLES: (u64, u64) = (12, 16);
/// A defect can make a loop endless. Without a limit of the user's, converted code gets this many times as
/// long as the `go` preset took, on top of [`SPARE_TIME`].
const SLOWDOWN: u32 = 30;
const SPARE_TIME: Duration = Duration::from_secs(60);

const COUNTS_ALLOCATIONS: &str = "the test counts allocations; `zhbox test` shows its bills";
const FAULT: &str = "zhbox's `go` preset differs from real Go: the fault is zhbox's, not the rules'";

/// A subject with all that is known of how Go runs it.
pub(super) struct Judge<'a> {
    subject: &'a Subject<'a>,
    real: Real,
    /// For each item.
    samples: Vec<Consensus>,
}

impl<'a> Judge<'a> {
    pub fn new<'s: 'a>(subject: &'a mut Subject<'s>) -> Result<Self, Error> {
        let real = Real::build(subject, &[])?;
        let (names, by_go): (Vec<_>, Vec<_>) = real.observe_all(subject)?.into_iter().unzip();
        subject.names = names;
        let start = Instant::now();
        let by_preset = subject.observe(&Run::of(&RuleSet::new(Preset::Go)), &subject.items())?;
        subject.runnable.config.timeout.get_or_insert(SPARE_TIME + start.elapsed() * SLOWDOWN);
        let samples =
            by_go.into_iter().zip(by_preset).map(|(go, preset)| Consensus::new(go, preset)).collect();
        Ok(Judge { subject, real, samples })
    }

    pub fn compare(&mut self, rules: &RuleSet) -> Result<Vec<Comparison>, Error> {
        let items = self.subject.items();
        let emitted = self.subject.observe(&Run::of(rules), &items)?;
        let mut doubtful = items.clone();
        doubtful.retain(|&item| {
            !emitted[item].counts_allocations && self.samples[item].is_doubtful(&emitted[item])
        });
        self.sample(&doubtful, FIRST_SAMPLES)?;
        let mut divergent = doubtful.clone();
        divergent
            .retain(|&item| !self.samples[item].is_fault() && !self.samples[item].admits(&emitted[item]));
        let mut causes = self.causes(rules, &divergent)?;
        // Chance can cure what it caused, so a cause counts for little where Go itself varies.
        doubtful.retain(|item| match divergent.contains(item) {
            true => !causes.contains_key(item) || self.samples[*item].varies(),
            false => self.samples[*item].is_fault(),
        });
        self.sample(&doubtful, LAST_SAMPLES)?;
        let judged = items.into_iter().zip(emitted);
        judged.map(|(item, emitted)| self.judge(item, rules, emitted, causes.remove(&item))).collect()
    }

    /// Runs Go again on these items, until each has had so many more runs.
    fn sample(&mut self, items: &[usize], (by_go, by_preset): (u64, u64)) -> Result<(), Error> {
        let go = RuleSet::new(Preset::Go);
        for round in 1..=by_preset {
            let mut wanted = items.to_vec();
            wanted.retain(|&item| self.samples[item].runs() <= round);
            if wanted.is_empty() {
                continue;
            }
            let company = self.subject.with_company(&wanted);
            let real = (round <= by_go).then(|| self.real.observe(self.subject, &company)).transpose()?;
            let preset = self.subject.observe(&Run { reseed: round, ..Run::of(&go) }, &company)?;
            for (index, (item, preset)) in company.into_iter().zip(preset).enumerate() {
                if wanted.contains(&item) {
                    self.samples[item].add(real.as_ref().map(|real| real[index].clone()), preset);
                }
            }
        }
        Ok(())
    }

    fn causes(&self, rules: &RuleSet, items: &[usize]) -> Result<HashMap<usize, Vec<Rule>>, Error> {
        let mut seen: HashMap<(RuleSet, Vec<usize>), Vec<Behaviour>> = HashMap::new();
        let mut cures = |changes: &[Rule], items: &[usize]| {
            let key = (causes::toggled(rules, changes), self.subject.with_company(items));
            if !seen.contains_key(&key) {
                seen.insert(key.clone(), self.subject.observe(&Run::of(&key.0), &key.1)?);
            }
            let behaviour = |item| &seen[&key][key.1.binary_search(item).expect("the company holds it")];
            Ok(items.iter().map(|item| self.samples[*item].admits(behaviour(item))).collect())
        };
        causes::smallest(items, &causes::suspects(rules), &mut cures)
    }

    fn judge(
        &self,
        item: usize,
        rules: &RuleSet,
        emitted: Behaviour,
        causes: Option<Vec<Rule>>,
    ) -> Result<Comparison, Error> {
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
        };
        let unfinished = [samples.go(), samples.preset(), &comparison.emitted]
            .into_iter()
            .find_map(|it| it.unfinished.clone());
        let (verdict, reason) = match causes {
            _ if let Some(why) = unfinished => (Verdict::Unfinished, Some(why)),
            _ if comparison.emitted.counts_allocations => match comparison.emitted == comparison.go {
                true => (Verdict::Same, None),
                false => (Verdict::Unspecified, Some(COUNTS_ALLOCATIONS.into())),
            },
            _ if samples.is_fault() => {
                comparison.emitted = samples.preset().clone();
                (Verdict::Fault, Some(FAULT.into()))
            }
            _ if comparison.emitted == comparison.go => (Verdict::Same, None),
            _ if samples.admits(&comparison.emitted) => {
                (Verdict::Unspecified, Some(samples.variation().into()))
            }
            Some(causes) => {
                (comparison.origins, comparison.parting) =
                    locate::locate(self.subject, item, rules, &causes, &|it| samples.admits(it))?;
                comparison.causes = causes;
                (verdict_on(&comparison.causes), None)
            }
            None if samples.varies() => (Verdict::Unspecified, Some(samples.variation().into())),
            None => (Verdict::Diverges, Some("no fix cures it".into())),
        };
        Ok(Comparison { verdict, reason, ..comparison })
    }
}
