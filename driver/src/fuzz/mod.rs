//! Compares generated programs under some rules with the `go` preset, and keeps one small program for each
//! kind of finding. Real Go has the last word on those.
//!
//! - `grammar` reads what programs are made of, `generate` makes them, and `program` writes them as Go.
//! - `batch` runs many at once, and `shrink` makes one smaller.

mod batch;
mod generate;
mod grammar;
mod program;
mod shrink;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::Range;

use zhbox_ir::rules::Family;
use zhbox_ir::{Preset, Rule, RuleSet};
use zhbox_vm::Config;

use self::batch::Batch;
use self::program::Node;
use crate::diff::{self, Behaviour, Verdict, causes};
use crate::{Error, Options, in_parallel};

/// How many programs are loaded together.
const BATCH: u64 = 250;
/// How many are screened before the causes of those that diverge are sought.
const ROUND: u64 = 8 * BATCH;
/// How many have their causes sought together.
const SOUGHT_TOGETHER: usize = 60;

/// One run of the fuzzer.
pub struct Fuzzer<'a> {
    /// Its rules are the ones that are checked.
    pub options: &'a Options,
    /// Its seed decides the programs.
    pub config: &'a Config,
    /// The divergences that these rules have too are only counted.
    pub baseline: Option<&'a RuleSet>,
    pub count: u64,
    /// Whether real Go runs every program, and not only the findings.
    pub checks_go: bool,
    pub jobs: Option<NonZero<usize>>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// So many more programs have been checked.
    Checked(u64),
    /// All have, and so many findings are being shrunk.
    Shrinking(usize),
}

/// What is wrong with a program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The `go` preset differs from real Go.
    Fault,
    /// C# would refuse it, with this code.
    Refused(String),
    /// It differs from Go for these causes. There are none if no change of rules cures it.
    Differs(Vec<Rule>),
}

impl Kind {
    /// The rules to blame. Only a difference has any.
    pub fn causes(&self) -> &[Rule] {
        if let Kind::Differs(causes) = self { causes } else { &[] }
    }
}

/// A kind of finding, with its smallest program.
#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    /// The number of the generated program that it was shrunk from.
    pub number: u64,
    /// A main package.
    pub source: String,
    /// What real Go does with the program's body, called twice.
    pub go: Behaviour,
    /// The same under the rules, or for a fault under the `go` preset.
    pub emitted: Behaviour,
}

/// The outcome of a run.
#[derive(Debug, Default)]
pub struct Report {
    /// How many programs differ from Go, and how many of those do not under the baseline.
    pub differing: u64,
    pub new: u64,
    pub findings: Vec<Finding>,
}

impl Finding {
    /// What `diff` would say of the program. One that C# would refuse diverges.
    pub fn verdict(&self) -> Verdict {
        match &self.kind {
            Kind::Fault => Verdict::Fault,
            Kind::Differs(causes) if !causes.is_empty() => diff::verdict_on(causes),
            _ => Verdict::Diverges,
        }
    }

    /// What tells it from the other findings, fit for the name of a file.
    pub fn name(&self) -> String {
        match &self.kind {
            Kind::Fault => format!("zhbox-fault-{}", self.number),
            Kind::Refused(code) => format!("refused-{code}"),
            Kind::Differs(causes) if causes.is_empty() => "unexplained".to_owned(),
            Kind::Differs(causes) => causes.iter().map(|cause| cause.name()).collect::<Vec<_>>().join("+"),
        }
    }
}

/// A program for each kind, where no kind has more than one cause.
type Examples = BTreeMap<Kind, Example>;

struct Example {
    number: u64,
    /// The causes that it has beside its kind's. Shrinking may rid it of them.
    others: Vec<Rule>,
}

/// Causes, and the items of a batch that have them.
type Group = (Vec<Rule>, Vec<usize>);

/// What one batch turned up.
#[derive(Default)]
struct Screened {
    examples: Vec<(Kind, u64)>,
    differing: u64,
    /// How many of those do not differ under the baseline.
    new: u64,
    /// The new ones that the causes so far do not explain.
    unexplained: Vec<u64>,
}

impl Fuzzer<'_> {
    /// Checks every program, and shrinks one for each kind of finding.
    pub fn run(&self) -> Result<Report, Error> {
        let (mut report, mut examples) = (Report::default(), Examples::new());
        for round in chunks(0..self.count, ROUND) {
            let (batches, seen): (Vec<_>, _) = (chunks(round, BATCH).collect(), causes_among(&examples));
            let mut unexplained = Vec::new();
            for screened in in_parallel(&batches, self.jobs, |it| self.screen(it.clone(), &seen)) {
                let screened = screened?;
                for (kind, number) in screened.examples {
                    examples.entry(kind).or_insert(Example { number, others: Vec::new() });
                }
                report.differing += screened.differing;
                report.new += screened.new;
                unexplained.extend(screened.unexplained);
            }
            report.new -= self.explain(unexplained, &mut examples)?;
        }
        (self.progress)(Progress::Shrinking(examples.len()));
        report.findings = self.conclude(examples.into_iter().collect())?;
        Ok(report)
    }

    fn rules(&self) -> &RuleSet {
        &self.options.rules
    }

    fn program(&self, number: u64) -> Node {
        generate::generate(self.config.seed, number)
    }

    fn load<R>(&self, programs: &[Node], work: impl FnOnce(&Batch) -> Result<R, Error>) -> Result<R, Error> {
        Batch::with(programs, (self.options, self.config), work)
    }

    fn screen(&self, numbers: Range<u64>, seen: &[Rule]) -> Result<Screened, Error> {
        let programs: Vec<Node> = numbers.clone().map(|number| self.program(number)).collect();
        let number = |item: usize| numbers.start + item as u64;
        let screened = self.load(&programs, |batch| {
            let (mut screened, mut items) = (Screened::default(), batch.items());
            let faults = if self.checks_go { batch.faults()? } else { Vec::new() };
            let refusals =
                batch.refusals(self.rules())?.into_iter().map(|(item, code)| (Kind::Refused(code), item));
            for (kind, item) in faults.into_iter().map(|item| (Kind::Fault, item)).chain(refusals) {
                items.retain(|&it| it != item);
                screened.examples.push((kind, number(item)));
            }
            let differing = batch.split(self.rules(), &[], &items)?.1;
            let new = self.right_under_baseline(batch, &differing)?;
            (screened.differing, screened.new) = (differing.len() as u64, new.len() as u64);
            screened.unexplained = self.unexplained(batch, &new, seen)?.into_iter().map(number).collect();
            Ok(screened)
        });
        (self.progress)(Progress::Checked(numbers.end - numbers.start));
        screened
    }

    fn unexplained(&self, batch: &Batch, items: &[usize], causes: &[Rule]) -> Result<Vec<usize>, Error> {
        if causes.is_empty() { Ok(items.to_vec()) } else { Ok(batch.split(self.rules(), causes, items)?.1) }
    }

    fn right_under_baseline(&self, batch: &Batch, items: &[usize]) -> Result<Vec<usize>, Error> {
        self.baseline.map_or(Ok(items.to_vec()), |baseline| Ok(batch.split(baseline, &[], items)?.0))
    }

    /// The items on which these causes do the baseline no harm, even once no other defect hides it.
    fn beyond_baseline(&self, batch: &Batch, items: &[usize], causes: &[Rule]) -> Result<Vec<usize>, Error> {
        let Some(baseline) = self.baseline else { return Ok(items.to_vec()) };
        let mut fixes = causes::suspects(baseline);
        fixes.retain(|rule| rule.family() == Family::Fix && !causes.contains(rule));
        Ok(batch.split(baseline, &fixes, items)?.0)
    }

    /// Finds the causes of the smallest programs, drops those that the same causes explain, and so on. Says
    /// how many turn out not to be new.
    fn explain(&self, mut numbers: Vec<u64>, examples: &mut Examples) -> Result<u64, Error> {
        numbers.sort_by_cached_key(|&number| self.program(number).size());
        let programs =
            |numbers: &[u64]| numbers.iter().map(|&number| self.program(number)).collect::<Vec<_>>();
        let mut old = 0;
        while !numbers.is_empty() {
            let sought: Vec<u64> = numbers.drain(..SOUGHT_TOGETHER.min(numbers.len())).collect();
            let mut groups = self.load(&programs(&sought), |batch| self.group(batch))?;
            old += sought.len() - groups.iter().map(|(_, items)| items.len()).sum::<usize>();
            groups.sort_by_key(|(causes, _)| causes.len());
            for (causes, items) in groups {
                for own in causes.chunks(1).chain(causes.is_empty().then_some(&[][..])) {
                    let others = causes.iter().copied().filter(|it| !own.contains(it)).collect();
                    examples
                        .entry(Kind::Differs(own.to_vec()))
                        .or_insert(Example { number: sought[items[0]], others });
                }
            }
            if !numbers.is_empty() {
                let seen = causes_among(examples);
                let left =
                    self.load(&programs(&numbers), |batch| self.unexplained(batch, &batch.items(), &seen))?;
                numbers = left.into_iter().map(|item| numbers[item]).collect();
            }
        }
        Ok(old as u64)
    }

    /// The new divergences of a batch by their causes. No group is empty.
    fn group(&self, batch: &Batch) -> Result<Vec<Group>, Error> {
        let mut cures = |changes: &[Rule], items: &[usize]| batch.cures(self.rules(), changes, items);
        let mut found = causes::minimal(&batch.items(), &causes::suspects(self.rules()), &mut cures)?;
        let (mut by_causes, mut groups) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for item in batch.items() {
            by_causes.entry(found.remove(&item).unwrap_or_default()).or_default().push(item);
        }
        for (causes, items) in by_causes {
            let items = self.beyond_baseline(batch, &items, &causes)?;
            groups.extend((!items.is_empty()).then_some((causes, items)));
        }
        Ok(groups)
    }

    /// The items of a batch that are of this kind, with no more causes than `others`.
    fn of_kind(&self, kind: &Kind, others: &[Rule], batch: &Batch) -> Result<Vec<usize>, Error> {
        let causes = match kind {
            Kind::Fault => return batch.faults(),
            Kind::Refused(code) => {
                let refusals = batch.refusals(self.rules())?.into_iter();
                return Ok(refusals.filter(|it| it.1 == *code).map(|it| it.0).collect());
            }
            Kind::Differs(causes) => [causes, others].concat(),
        };
        let differing = batch.split(self.rules(), &[], &batch.items())?.1;
        let items = match causes.is_empty() {
            true => batch.split(self.rules(), &causes::suspects(self.rules()), &differing)?.1,
            false => batch.split(self.rules(), &causes, &differing)?.0,
        };
        let items = self.right_under_baseline(batch, &self.unexplained(batch, &items, others)?)?;
        self.beyond_baseline(batch, &items, &causes)
    }

    /// The smallest program that an example leads to, and its kind with all the causes that it still has.
    fn shrunk(&self, kind: &Kind, Example { number, others }: &Example) -> Result<(Kind, Node), Error> {
        let holds = |programs: &[Node]| self.load(programs, |batch| self.of_kind(kind, others, batch));
        let (mut kind, program) = (kind.clone(), shrink::shrink(self.program(*number), holds)?);
        if let Kind::Differs(causes) = &mut kind
            && !others.is_empty()
        {
            let candidates = [&causes[..], others].concat();
            let found = self.load(std::slice::from_ref(&program), |batch| {
                causes::minimal(&[0], &candidates, &mut |changes, items| {
                    batch.cures(self.rules(), changes, items)
                })
            });
            *causes = found?.remove(&0).unwrap_or(candidates);
            causes.sort();
        }
        Ok((kind, program))
    }

    /// Shrinks the examples, and has real Go run them.
    fn conclude(&self, examples: Vec<(Kind, Example)>) -> Result<Vec<Finding>, Error> {
        let shrunk = in_parallel(&examples, self.jobs, |(kind, example)| self.shrunk(kind, example));
        let (kinds, programs): (Vec<_>, Vec<_>) = shrunk.into_iter().collect::<Result<_, _>>()?;
        if programs.is_empty() {
            return Ok(Vec::new());
        }
        let (real, by_preset, emitted) = self.load(&programs, |batch| {
            let observe = |rules: &RuleSet| batch.observe(rules, &batch.items());
            Ok((batch.observe_real()?, observe(&RuleSet::new(Preset::Go))?, observe(self.rules())?))
        })?;
        let finding = |(item, kind): (usize, Kind)| {
            let (go, number) =
                (real[item].clone().unwrap_or_else(|| by_preset[item].clone()), examples[item].1.number);
            let (kind, emitted) =
                if go == by_preset[item] { (kind, &emitted) } else { (Kind::Fault, &by_preset) };
            Finding { kind, number, source: programs[item].standalone(), go, emitted: emitted[item].clone() }
        };
        let mut findings: Vec<Finding> = kinds.into_iter().enumerate().map(finding).collect();
        findings.sort_by_cached_key(|it| (it.name(), it.source.len()));
        findings.dedup_by_key(|it| it.name());
        Ok(findings)
    }
}

fn causes_among(examples: &Examples) -> Vec<Rule> {
    examples.keys().flat_map(Kind::causes).copied().collect()
}

fn chunks(range: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> {
    range
        .clone()
        .step_by(length as usize)
        .map(move |start| start..range.end.min(start.saturating_add(length)))
}
