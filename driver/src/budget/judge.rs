//! Holds a run to a budget: each measurement to its ceiling, and each ceiling to being measured.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Location;

use super::{Budget, Ceiling, panicked, site_name};
use crate::measured::WHOLE;
use crate::{Measured, Origin, Session, Verdict, is_benchmark};

/// A ceiling of more than this many times the cost no longer guards much.
const LOOSE_FACTOR: u64 = 2;

/// What a command ran and measured.
#[derive(Default)]
pub struct Run<'r> {
    pub measured: &'r [Measured],
    /// How each test ended, by package and name.
    pub verdicts: HashMap<String, HashMap<String, Verdict>>,
    /// Whether tests were billed whole.
    pub bills_tests: bool,
}

/// How a measurement stands against its ceiling. `allowed` is for as many runs as were measured.
#[derive(Debug, PartialEq)]
pub enum Standing {
    Within,
    /// It is within, and by far.
    Loose {
        allowed: Cost,
    },
    /// The budget has no ceiling for it.
    Unrecorded,
    /// The function panics and did not, so its bill is of only part of its work.
    Panicked,
    /// It costs more objects or more bytes.
    Exceeded {
        allowed: Cost,
        grown: Vec<Growth>,
    },
}

/// A site that costs more than it did.
#[derive(Debug, PartialEq, Serialize)]
pub struct Growth {
    /// Its function, kind and object.
    pub site: String,
    /// The dearest of its lines.
    #[serde(flatten)]
    pub location: Location,
    pub before: Cost,
    pub after: Cost,
}

/// A ceiling, in a package that ran, for which there was no measurement.
#[derive(Debug)]
pub struct Absence {
    pub package: String,
    pub title: String,
    /// Why that fails the run. It does not if the test was not asked for, or is gone.
    pub lapse: Option<Lapse>,
}

/// How a test that ran came to make no measurement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lapse {
    Skipped,
    Failed,
    /// It passed all the same.
    NotMeasured,
}

impl Standing {
    /// Whether the budget allows it.
    pub fn is_allowed(&self) -> bool {
        matches!(self, Standing::Within | Standing::Loose { .. })
    }
}

impl Budget {
    /// Holds each measurement to its ceiling, run for run.
    pub fn judge<'m>(&self, all: &'m [Measured]) -> Vec<(&'m Measured, Standing)> {
        let mut calls = HashMap::new();
        let judge = |measured: &'m Measured| {
            let ceiling = |title| self.ceilings.get(&measured.package)?.get(&title);
            // Format 1 numbered a test's calls straight through the rounds of `-count`.
            let of_round = (self.format == 1 && measured.origin == Origin::AllocsPerRun).then(|| {
                let call =
                    calls.entry((&measured.package, &measured.name)).and_modify(|it| *it += 1).or_insert(1);
                format!("{} (call {call})", measured.name)
            });
            let ceiling = of_round.and_then(ceiling).or_else(|| ceiling(measured.title()));
            (measured, ceiling.map_or(Standing::Unrecorded, |ceiling| self.hold(measured, ceiling)))
        };
        all.iter().map(judge).collect()
    }

    fn hold(&self, measured: &Measured, ceiling: &Ceiling) -> Standing {
        if panicked(measured) && !ceiling.panics && self.format > 1 {
            return Standing::Panicked;
        }
        let scaled =
            |[counted, bytes]: [u64; 2]| Cost { counted, bytes }.rescaled(ceiling.runs, measured.runs);
        let exceeds = |cost: Cost, limit: Cost| cost.counted > limit.counted || cost.bytes > limit.bytes;
        let (total, allowed) = (measured.bill.total(), scaled([ceiling.counted, ceiling.bytes]));
        if !exceeds(total, allowed) {
            let is_loose = exceeds(allowed, total.times(LOOSE_FACTOR));
            return if is_loose { Standing::Loose { allowed } } else { Standing::Within };
        }
        let lines = measured.bill.group_by(|charge| (site_name(charge), &charge.site.location));
        let dearest_lines: BTreeMap<_, _> = lines.into_iter().rev().map(|(key, _)| key).collect();
        let sites = measured.bill.group_by(site_name).into_iter().map(|(site, tally)| Growth {
            location: dearest_lines[&site].clone(),
            before: ceiling.sites.get(&site).copied().map_or(Cost::ZERO, scaled),
            after: tally.cost,
            site,
        });
        let mut grown: Vec<Growth> = sites.filter(|site| exceeds(site.after, site.before)).collect();
        grown.sort_by_key(|site| std::cmp::Reverse(site.after - site.before));
        Standing::Exceeded { allowed, grown }
    }

    /// The ceilings in the session's packages that `run` did not measure, apart from those whose skip is accepted.
    pub fn absences(&self, session: &Session, run: &Run) -> Vec<Absence> {
        let measured: HashSet<_> = run.measured.iter().map(|it| (&it.package, it.title())).collect();
        let packages = session.targets().iter().filter_map(|it| self.ceilings.get_key_value(&it.import_path));
        let mut absences = Vec::new();
        for (package, ceilings) in packages {
            for (title, _) in ceilings.iter().filter(|(_, ceiling)| !ceiling.skipped) {
                let is_measured = |title: &str| measured.contains(&(package, title.to_owned()));
                let may_be_a_round = self.format == 1 && is_measured(test_of(title));
                if !is_measured(title) {
                    let lapse = run.lapse(package, title).filter(|_| !may_be_a_round);
                    absences.push(Absence { package: package.clone(), title: title.clone(), lapse });
                }
            }
        }
        absences
    }
}

impl Run<'_> {
    fn lapse(&self, package: &str, title: &str) -> Option<Lapse> {
        let verdicts = self.verdicts.get(package).filter(|_| self.bills_tests || !title.ends_with(WHOLE))?;
        let test = test_of(title);
        let is_skip =
            |test: &str| matches!(verdicts.get(test), Some(Verdict::Skip | Verdict::Unsupported(_)));
        let mut parents = test.match_indices('/').map(|(end, _)| &test[..end]);
        match verdicts.get(test) {
            Some(Verdict::Fail) => Some(Lapse::Failed),
            // A benchmark that matches only the start of `-bench` runs once, to look for those within it.
            Some(Verdict::Pass) => (!is_benchmark(test)).then_some(Lapse::NotMeasured),
            _ => (is_skip(test) || parents.any(is_skip)).then_some(Lapse::Skipped),
        }
    }
}

fn test_of(title: &str) -> &str {
    title.split(' ').next().unwrap_or(title)
}
