//! Budgets: a TOML file of recorded bills, which later runs may not exceed.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::{Charge, Location};

use crate::{Error, Measured, Session, files};

const FORMAT: u32 = 1;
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
    /// Sites are named without their lines, so that an edit elsewhere changes no entry.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sites: BTreeMap<String, [u64; 2]>,
}

/// How a measurement stands against its ceiling.
#[derive(Debug, PartialEq)]
pub enum Standing {
    Within,
    /// The budget has no ceiling for it.
    Unrecorded,
    /// It costs more objects or more bytes. `allowed` is for as many runs as were measured.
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

impl Budget {
    /// Reads the budget at `path`, which must have been recorded as `session` builds.
    pub fn read(path: &Path, session: &Session) -> Result<Budget, Error> {
        let budget =
            Self::read_any(path)?.ok_or_else(|| invalid(path, "no such file; make it with --update"))?;
        let (recorded, current) = (budget.setting(), Self::empty(session).setting());
        if recorded != current {
            let why =
                format!("recorded for {recorded}, but this run has {current}; --update starts it afresh");
            return Err(invalid(path, &why));
        }
        Ok(budget)
    }

    /// The budget to update. It is empty if `path` does not exist, or was recorded for another build.
    pub fn read_for_update(path: &Path, session: &Session) -> Result<Budget, Error> {
        let empty = Self::empty(session);
        Ok(Self::read_any(path)?.filter(|budget| budget.setting() == empty.setting()).unwrap_or(empty))
    }

    /// The flags that the budget at `path` was recorded for, if they are not those of `session`.
    pub fn other_setting(path: &Path, session: &Session) -> Result<Option<String>, Error> {
        let recorded = Self::read_any(path)?.map(|budget| budget.setting());
        Ok(recorded.filter(|recorded| *recorded != Self::empty(session).setting()))
    }

    fn read_any(path: &Path) -> Result<Option<Budget>, Error> {
        match fs::read_to_string(path) {
            Ok(text) => files::parse_versioned(&text, FORMAT).map(Some).map_err(|why| invalid(path, &why)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(invalid(path, &error.to_string())),
        }
    }

    fn empty(session: &Session) -> Budget {
        let (options, go) = (session.options(), session.toolchain().version.to_string());
        Budget {
            format: FORMAT,
            rules: options.rules.to_string(),
            go,
            goos: options.goos.clone(),
            ceilings: BTreeMap::new(),
        }
    }

    fn setting(&self) -> String {
        format!("--rules {} --go {} --goos {}", self.rules, self.go, self.goos)
    }

    /// Makes `measured` its own ceiling.
    pub fn record(&mut self, measured: &Measured) {
        let Cost { counted, bytes } = measured.bill.total();
        let sites = measured.bill.group_by(site_name).into_iter();
        let sites = sites.map(|(name, tally)| (name, [tally.cost.counted, tally.cost.bytes])).collect();
        let ceiling = Ceiling { runs: measured.runs, counted, bytes, sites };
        self.ceilings.entry(measured.package.clone()).or_default().insert(measured.title(), ceiling);
    }

    /// Holds `measured` to its ceiling, run for run.
    pub fn judge(&self, measured: &Measured) -> Standing {
        let ceiling = self.ceilings.get(&measured.package).and_then(|package| package.get(&measured.title()));
        let Some(ceiling) = ceiling else { return Standing::Unrecorded };
        let scaled =
            |[counted, bytes]: [u64; 2]| Cost { counted, bytes }.rescaled(ceiling.runs, measured.runs);
        let exceeds = |cost: Cost, limit: Cost| cost.counted > limit.counted || cost.bytes > limit.bytes;
        let allowed = scaled([ceiling.counted, ceiling.bytes]);
        if !exceeds(measured.bill.total(), allowed) {
            return Standing::Within;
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

    /// The package and title of each ceiling in the session's packages that is for none of `all`.
    pub fn unmeasured(&self, session: &Session, all: &[Measured]) -> Vec<String> {
        let measured: HashSet<_> = all.iter().map(|it| (&it.package, it.title())).collect();
        let packages = session.targets().iter().filter_map(|it| self.ceilings.get_key_value(&it.import_path));
        let recorded =
            packages.flat_map(|(package, titles)| titles.keys().map(move |it| (package, it.clone())));
        recorded
            .filter(|it| !measured.contains(it))
            .map(|(package, title)| format!("{package} {title}"))
            .collect()
    }

    /// Replaces the file at `path` by one rename, so that no reader sees half of it.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let text = toml::to_string(self).map_err(|error| invalid(path, &error.to_string()))?;
        files::write(path, format!("{PREAMBLE}{text}")).map_err(|error| invalid(path, &error.to_string()))
    }
}

fn site_name(charge: &Charge) -> String {
    format!("{}: {} {}", charge.site.function, charge.site.kind, charge.site.object)
}

fn invalid(path: &Path, why: &str) -> Error {
    Error::Usage(format!("budget {}: {}", path.display(), why.trim_end()))
}
