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
    /// A divergence is new unless these rules have one on the same program.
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
    Differs { is_known: bool, causes: Vec<Rule> },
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
    pub fn verdict(&self) -> Verdict {
        match &self.kind {
            Kind::Fault => Verdict::Fault,
            Kind::Differs { causes, .. } if !causes.is_empty() => diff::verdict_on(causes),
            _ => Verdict::Diverges,
        }
    }

    /// Whether the baseline differs from Go on the same program.
    pub fn is_known(&self) -> bool {
        matches!(self.kind, Kind::Differs { is_known: true, .. })
    }

    /// What tells it from the other findings, fit for the name of a file.
    pub fn name(&self) -> String {
        match &self.kind {
            Kind::Fault => format!("zhbox-fault-{}", self.number),
            Kind::Refused(code) => format!("refused-{code}"),
            Kind::Differs { causes, is_known } => {
                let names: Vec<_> = causes.iter().map(|cause| cause.name()).collect();
                let name = if names.is_empty() { "unexplained".to_owned() } else { names.join("+") };
                if *is_known { format!("known-{name}") } else { name }
            }
        }
    }
}

/// The number of a program of each kind.
type Examples = BTreeMap<Kind, u64>;

/// What one batch turned up.
#[derive(Default)]
struct Screened {
    examples: Vec<(Kind, u64)>,
    /// For new divergences and then known ones: how many there are, and those that the causes so far leave.
    differing: [(u64, Vec<u64>); 2],
}

impl Fuzzer<'_> {
    pub fn run(&self) -> Result<Report, Error> {
        let (mut report, mut examples) = (Report::default(), Examples::new());
        for round in chunks(0..self.count, ROUND) {
            let batches: Vec<_> = chunks(round, BATCH).collect();
            let mut left = [Vec::new(), Vec::new()];
            for screened in in_parallel(&batches, self.jobs, |it| self.screen(it.clone(), &examples)) {
                let Screened { examples: found, differing } = screened?;
                found.into_iter().for_each(|(kind, number)| _ = examples.entry(kind).or_insert(number));
                report.differing += differing[0].0 + differing[1].0;
                report.new += differing[0].0;
                left.iter_mut().zip(differing).for_each(|(left, (_, more))| left.extend(more));
            }
            for (numbers, is_known) in left.into_iter().zip([false, true]) {
                self.explain(numbers, is_known, &mut examples)?;
            }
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

    fn screen(&self, numbers: Range<u64>, examples: &Examples) -> Result<Screened, Error> {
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
            let (new, known) = match self.baseline {
                Some(baseline) => batch.split(baseline, &[], &differing)?,
                None => (differing, Vec::new()),
            };
            for (items, is_known) in [(new, false), (known, true)] {
                let left = self.unexplained(batch, &items, &causes_among(examples, is_known))?;
                screened.differing[usize::from(is_known)] =
                    (items.len() as u64, left.into_iter().map(number).collect());
            }
            Ok(screened)
        });
        (self.progress)(Progress::Checked(numbers.end - numbers.start));
        screened
    }

    fn unexplained(&self, batch: &Batch, items: &[usize], causes: &[Rule]) -> Result<Vec<usize>, Error> {
        if causes.is_empty() { Ok(items.to_vec()) } else { Ok(batch.split(self.rules(), causes, items)?.1) }
    }

    /// Finds the causes of the smallest programs, drops those that the same causes explain, and so on.
    fn explain(&self, mut numbers: Vec<u64>, is_known: bool, examples: &mut Examples) -> Result<(), Error> {
        numbers.sort_by_cached_key(|&number| self.program(number).size());
        let programs =
            |numbers: &[u64]| numbers.iter().map(|&number| self.program(number)).collect::<Vec<_>>();
        while !numbers.is_empty() {
            let sought: Vec<u64> = numbers.drain(..SOUGHT_TOGETHER.min(numbers.len())).collect();
            let mut causes = self.load(&programs(&sought), |batch| {
                let mut cures = |changes: &[Rule], items: &[usize]| batch.cures(self.rules(), changes, items);
                causes::minimal(&batch.items(), &causes::suspects(self.rules()), &mut cures)
            })?;
            let found = sought
                .iter()
                .enumerate()
                .map(|(item, &number)| (causes.remove(&item).unwrap_or_default(), number));
            let mut found: Vec<_> = found.collect();
            found.sort_by_key(|(causes, _)| causes.len());
            for (causes, number) in found {
                let seen = causes_among(examples, is_known);
                if causes.len() <= 1 || causes.iter().any(|cause| !seen.contains(cause)) {
                    examples.entry(Kind::Differs { is_known, causes }).or_insert(number);
                }
            }
            if !numbers.is_empty() {
                let seen = causes_among(examples, is_known);
                let left =
                    self.load(&programs(&numbers), |batch| self.unexplained(batch, &batch.items(), &seen))?;
                numbers = left.into_iter().map(|item| numbers[item]).collect();
            }
        }
        Ok(())
    }

    /// The items of a batch that are of this kind.
    fn of_kind(&self, kind: &Kind, batch: &Batch) -> Result<Vec<usize>, Error> {
        let (is_known, causes) = match kind {
            Kind::Fault => return batch.faults(),
            Kind::Refused(code) => {
                return Ok(batch
                    .refusals(self.rules())?
                    .into_iter()
                    .filter(|it| it.1 == *code)
                    .map(|it| it.0)
                    .collect());
            }
            Kind::Differs { is_known, causes } => (*is_known, causes),
        };
        let mut items = batch.split(self.rules(), &[], &batch.items())?.1;
        items = match causes.is_empty() {
            true => batch.split(self.rules(), &causes::suspects(self.rules()), &items)?.1,
            false => batch.split(self.rules(), causes, &items)?.0,
        };
        for index in (0..causes.len()).filter(|_| causes.len() > 1) {
            items = batch.split(self.rules(), &[&causes[..index], &causes[index + 1..]].concat(), &items)?.1;
        }
        let Some(baseline) = self.baseline else { return Ok(items) };
        let (new, known) = batch.split(baseline, &[], &items)?;
        Ok(if is_known { known } else { new })
    }

    /// Shrinks the examples, and has real Go run them.
    fn conclude(&self, examples: Vec<(Kind, u64)>) -> Result<Vec<Finding>, Error> {
        let shrunk = in_parallel(&examples, self.jobs, |(kind, number)| {
            shrink::shrink(self.program(*number), |programs| {
                self.load(programs, |batch| self.of_kind(kind, batch))
            })
        });
        let programs = shrunk.into_iter().collect::<Result<Vec<Node>, _>>()?;
        if programs.is_empty() {
            return Ok(Vec::new());
        }
        self.load(&programs, |batch| {
            let observe = |rules| batch.observe(rules, &batch.items());
            let (real, go) = (batch.observe_real()?, RuleSet::new(Preset::Go));
            let (by_preset, emitted) = (observe(&go)?, observe(self.rules())?);
            let finding = |(item, (kind, number)): (usize, (Kind, u64))| {
                let is_fault = real[item] != by_preset[item];
                let (kind, emitted) = if is_fault { (Kind::Fault, &by_preset) } else { (kind, &emitted) };
                let (source, go) = (programs[item].standalone(), real[item].clone());
                Finding { kind, number, source, go, emitted: emitted[item].clone() }
            };
            Ok(examples.into_iter().enumerate().map(finding).collect())
        })
    }
}

fn causes_among(examples: &Examples, known: bool) -> Vec<Rule> {
    let causes = examples.keys().flat_map(|kind| match kind {
        Kind::Differs { is_known, causes } if *is_known == known => &causes[..],
        _ => &[],
    });
    causes.copied().collect()
}

fn chunks(range: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> {
    range
        .clone()
        .step_by(length as usize)
        .map(move |start| start..range.end.min(start.saturating_add(length)))
}
