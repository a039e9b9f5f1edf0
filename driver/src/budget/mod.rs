//! Budgets: a TOML file of recorded bills, which later runs may not exceed.
//!
//! Format 2 added `tags`, and a ceiling's `panics` and `skipped`. A file of format 1 holds under any tags, and
//! becomes format 2 when it is next updated.

mod judge;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Charge;

pub use self::judge::{Absence, Growth, Lapse, Run, Standing};
use crate::{Error, Measured, Session, files, is_benchmark};

const FORMAT: u32 = 2;
const PREAMBLE: &str = "# Ceilings for zhbox's --budget; rewrite them with --update.\n\
                        # Figures are totals over `runs`. Each site is [objects, bytes].\n";

/// The ceilings of some measurements.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    format: u32,
    rules: String,
    go: String,
    goos: String,
    #[serde(default)]
    tags: BTreeSet<String>,
    /// By package, then by the measurement's title.
    #[serde(default)]
    ceilings: BTreeMap<String, BTreeMap<String, Ceiling>>,
}

/// One recorded bill.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Ceiling {
    runs: u64,
    counted: u64,
    bytes: u64,
    /// Whether it is the bill of a function that panics.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    panics: bool,
    /// Whether its test may run without making the measurement.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    skipped: bool,
    /// Sites are named without their lines, so that an edit elsewhere changes no entry.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sites: BTreeMap<String, [u64; 2]>,
}

impl Budget {
    /// Reads the budget at `path`, if there is one. A device or a pipe holds none to update.
    pub fn read(path: &Path, for_update: bool) -> Result<Option<Budget>, Error> {
        if for_update && !path.is_file() {
            return Ok(None);
        }
        match fs::read_to_string(path) {
            Ok(text) => Self::parse(&text, path),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(invalid(path, &error.to_string())),
        }
    }

    /// An empty file, as `mktemp` leaves one, is no budget yet.
    fn parse(text: &str, path: &Path) -> Result<Option<Budget>, Error> {
        let parse = || files::parse_versioned(text, FORMAT).map_err(|why| invalid(path, &why));
        (!text.is_empty()).then(parse).transpose()
    }

    /// The value of `--rules` that it was recorded for. There is none if that was a file with more than changes.
    pub fn rules(&self) -> Option<&str> {
        Some(self.rules.as_str()).filter(|rules| !rules.contains(';'))
    }

    /// The version of Go that it was recorded for.
    pub fn go(&self) -> &str {
        &self.go
    }

    /// The flags that it was recorded for and those of `session`, if they differ.
    pub fn other_setting(&self, session: &Session) -> Option<[String; 2]> {
        let mut current = Self::empty(session);
        if self.format == 1 {
            current.tags.clear();
        }
        Some([self.setting(), current.setting()]).filter(|[recorded, current]| recorded != current)
    }

    fn empty(session: &Session) -> Budget {
        let (options, go) = (session.options(), session.toolchain().version.to_string());
        Budget {
            format: FORMAT,
            rules: options.rules.to_string(),
            go,
            goos: options.goos.clone(),
            tags: options.tags.iter().cloned().collect(),
            ceilings: BTreeMap::new(),
        }
    }

    fn setting(&self) -> String {
        let tags = Vec::from_iter(self.tags.iter().map(String::as_str)).join(",");
        let tags = if tags.is_empty() { tags } else { format!(" --tags {tags}") };
        format!("--rules {} --go {} --goos {}{tags}", self.rules, self.go, self.goos)
    }

    /// The `b.N` of each benchmark, by package and name. With the same again, set-up weighs as it did.
    pub fn iterations(&self) -> BTreeMap<String, BTreeMap<String, u64>> {
        let of = |ceilings: &BTreeMap<String, Ceiling>| {
            let benchmarks = ceilings.iter().filter(|(title, _)| is_benchmark(title) && !title.contains(' '));
            benchmarks.map(|(title, ceiling)| (title.clone(), ceiling.runs)).collect::<BTreeMap<_, _>>()
        };
        let all = self.ceilings.iter().map(|(package, ceilings)| (package.clone(), of(ceilings)));
        all.filter(|(_, iterations)| !iterations.is_empty()).collect()
    }

    /// Makes each measurement of `run` its own ceiling in the file at `path`, and accepts the run's skips. The
    /// file's other entries stay, unless it is for another setting. Gives what the run did not measure.
    pub fn update(path: &Path, session: &Session, run: &Run) -> Result<Vec<Absence>, Error> {
        let mut absences = Vec::new();
        files::update(path, |text| {
            let old = text.map(|text| Self::parse(text, path)).transpose()?.flatten();
            let old = old.filter(|old| old.other_setting(session).is_none());
            let mut budget =
                Budget { ceilings: old.map(|old| old.ceilings).unwrap_or_default(), ..Self::empty(session) };
            absences = budget.absences(session, run);
            budget.record(run.measured, &absences);
            let fresh = toml::to_string(&budget).map_err(|error| invalid(path, &error.to_string()))?;
            Ok(files::with_comments_of(text.unwrap_or_default(), &format!("{PREAMBLE}{fresh}")))
        })?;
        Ok(absences)
    }

    fn record(&mut self, all: &[Measured], absences: &[Absence]) {
        for absence in
            absences.iter().filter(|it| matches!(it.lapse, Some(Lapse::Skipped | Lapse::NotMeasured)))
        {
            let ceiling = self.ceilings.get_mut(&absence.package).and_then(|it| it.get_mut(&absence.title));
            ceiling.into_iter().for_each(|ceiling| ceiling.skipped = true);
        }
        // `-count` makes a measurement many times, and its ceiling must hold them all.
        let mut fresh = BTreeMap::new();
        for measured in all {
            let entry = fresh.entry((&measured.package, measured.title()));
            entry.and_modify(|it: &mut Ceiling| it.raise(measured)).or_insert_with(|| Ceiling::of(measured));
        }
        for ((package, title), ceiling) in fresh {
            self.ceilings.entry(package.clone()).or_default().insert(title, ceiling);
        }
    }
}

impl Ceiling {
    fn of(measured: &Measured) -> Ceiling {
        let Cost { counted, bytes } = measured.bill.total();
        let sites = measured.bill.group_by(site_name).into_iter();
        let sites = sites.map(|(name, tally)| (name, [tally.cost.counted, tally.cost.bytes])).collect();
        Ceiling { runs: measured.runs, counted, bytes, panics: panicked(measured), skipped: false, sites }
    }

    /// Makes room for `measured` too.
    fn raise(&mut self, measured: &Measured) {
        let raise = |most: &mut u64, total: u64| {
            let scaled = (u128::from(total) * u128::from(self.runs)).div_ceil(u128::from(measured.runs));
            *most = (*most).max(scaled.try_into().unwrap_or(u64::MAX));
        };
        let other = Ceiling::of(measured);
        raise(&mut self.counted, other.counted);
        raise(&mut self.bytes, other.bytes);
        for (site, totals) in other.sites {
            self.sites
                .entry(site)
                .or_default()
                .iter_mut()
                .zip(totals)
                .for_each(|(most, total)| raise(most, total));
        }
    }
}

fn panicked(measured: &Measured) -> bool {
    measured.result.as_deref() == Some("panic")
}

fn site_name(charge: &Charge) -> String {
    format!("{}: {} {}", charge.site.function, charge.site.kind, charge.site.object)
}

fn invalid(path: &Path, why: &str) -> Error {
    Error::Usage(format!("budget {}: {}", path.display(), why.trim_end()))
}
