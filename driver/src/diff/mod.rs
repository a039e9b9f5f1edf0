//! Runs a workload with real Go and as converted, and explains each difference.
//!
//! - `subject` runs it on the VM and `real` with the `go` command. Both give a [`Behaviour`] for each item:
//!   the program, a function or a test.
//! - `consensus` finds what all of Go's runs agree on, where they differ among themselves.
//! - `causes` finds the fewest changes of rules that cure a divergence, and `locate` the lines to look at.
//! - `suite` does all this for a folder of cases.

pub(crate) mod behaviour;
pub(crate) mod causes;
mod consensus;
mod defects;
mod locate;
pub(crate) mod real;
pub(crate) mod subject;
pub mod suite;

use std::collections::HashMap;
use std::time::{Duration, Instant};

pub use behaviour::Behaviour;
pub use defects::defect;
pub(crate) use defects::verdict_on;
pub use locate::{Origin, Parting};
use zhbox_ir::{Preset, Rule, RuleSet};
use zhbox_vm::Config;

use self::consensus::Consensus;
use self::real::Real;
use self::subject::{Run, Subject};
use crate::lab::Workload;
use crate::{Error, Session};

/// How many more times Go runs before a difference is believed: with real Go, and with the `go` preset.
const FIRST_SAMPLES: (u64, u64) = (1, 3);
/// How many in all before one that nothing explains is.
const LAST_SAMPLES: (u64, u64) = (12, 16);
/// A defect can make a loop endless. Without a limit of the user's, converted code gets this many times as
/// long as the `go` preset took, on top of [`SPARE_TIME`].
const SLOWDOWN: u32 = 30;
const SPARE_TIME: Duration = Duration::from_secs(60);

/// How an item's behaviour under some rules compares with Go's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Same,
    /// They differ, and the Go specification allows both.
    Unspecified,
    Diverges,
    /// zhbox's own `go` preset differs from real Go, so it cannot judge the rules.
    Fault,
    /// A run met a limit or an unsupported feature.
    Unfinished,
}

impl Verdict {
    /// The word for it in reports.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Same => "same",
            Verdict::Unspecified => "unspecified",
            Verdict::Diverges => "diverges",
            Verdict::Fault => "zhbox-fault",
            Verdict::Unfinished => "unfinished",
        }
    }
}

/// One item under one rule set.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The import path.
    pub package: String,
    /// The function or the test, or `main`.
    pub name: String,
    pub rules: RuleSet,
    pub go: Behaviour,
    /// What the converted code does. For a [`Verdict::Fault`], what the `go` preset does.
    pub emitted: Behaviour,
    pub verdict: Verdict,
    /// The fewest fixes to turn on, or other rules to turn off, for the item to behave as in Go.
    pub causes: Vec<Rule>,
    /// Why the verdict is what it is, where no cause says so.
    pub reason: Option<String>,
    /// Where the causes do their harm.
    pub origins: Vec<Origin>,
    pub parting: Option<Parting>,
}

impl Comparison {
    /// The rules under which the item behaves as in Go.
    pub fn cure(&self) -> RuleSet {
        causes::toggled(&self.rules, &self.causes)
    }
}

impl Session {
    /// Compares each item of the workload under each rule set, one target after another.
    pub fn diff(
        &self,
        workload: &Workload,
        sets: &[RuleSet],
        config: &Config,
        report: &mut dyn FnMut(Comparison),
    ) -> Result<(), Error> {
        for subject in Subject::all(self, workload, config) {
            let Some(mut subject) = subject? else { continue };
            sets.iter().try_for_each(|rules| subject.admit(rules))?;
            let mut judge = Judge::new(&mut subject)?;
            for rules in sets {
                judge.compare(rules)?.into_iter().for_each(&mut *report);
            }
        }
        Ok(())
    }
}

/// A subject with all that is known of how Go runs it.
struct Judge<'a> {
    subject: &'a Subject<'a>,
    real: Real,
    /// For each item.
    samples: Vec<Consensus>,
}

impl<'a> Judge<'a> {
    fn new<'s: 'a>(subject: &'a mut Subject<'s>) -> Result<Self, Error> {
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

    fn compare(&mut self, rules: &RuleSet) -> Result<Vec<Comparison>, Error> {
        let items = self.subject.items();
        let emitted = self.subject.observe(&Run::of(rules), &items)?;
        let mut doubtful = items.clone();
        doubtful.retain(|&item| self.samples[item].is_doubtful(&emitted[item]));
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
            _ if samples.is_fault() => {
                comparison.emitted = samples.preset().clone();
                (
                    Verdict::Fault,
                    Some(
                        "zhbox's `go` preset differs from real Go: the fault is zhbox's, not the rules'"
                            .into(),
                    ),
                )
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
            None if comparison.emitted.counts_allocations => (
                Verdict::Unspecified,
                Some("the test counts allocations; `zhbox test` shows its bills".into()),
            ),
            None => (Verdict::Diverges, Some("no fix cures it".into())),
        };
        Ok(Comparison { verdict, reason, ..comparison })
    }
}
