//! Bills side by side that were not made together: saved ones, fresh ones, and go2cs's own readings.
//!
//! - `saved` and `go2cs` read the files, and `rebill` measures again what one of them names.
//! - `changes` compares two sets of zhbox's bills, site by site.
//! - `fit` holds zhbox's bills to go2cs's readings, which are totals.

mod changes;
mod fit;
mod go2cs;
mod rebill;
mod saved;

use std::path::Path;
use std::{fmt, fs};

use serde::{Deserialize, Serialize};
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Doubt;

pub use self::changes::{Change, Move, changes};
pub use self::fit::{Agreement, Fit, Row};
pub use self::rebill::{Faults, Rebiller};
use crate::{Error, Measured, Origin, Session};

/// What a file holds.
#[derive(Debug)]
pub enum Readings {
    Zhbox(Vec<Reading>),
    /// Each is of the first `AllocsPerRun` in its test that allocates, and has no sites.
    Go2cs(Vec<Reading>),
}

/// As much of a bill as a file keeps.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// It is empty in go2cs's plain output, which does not say.
    pub package: String,
    pub name: String,
    pub call: u32,
    /// What it was billed under, unless it is from a file that does not say.
    pub setting: Option<Setting>,
    pub origin: Origin,
    pub runs: u64,
    pub total: Cost,
    pub is_lower_bound: bool,
    pub doubts: Vec<Doubt>,
    /// The dearest first.
    pub sites: Vec<SiteCost>,
}

/// The rules and the version of Go that made a bill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub rules: String,
    pub go: String,
}

impl Setting {
    pub fn of(session: &Session) -> Setting {
        Setting { rules: session.options().rules.to_string(), go: session.toolchain().version.to_string() }
    }

    /// That of all these bills, if they record one and the same.
    pub fn shared_by(bills: &[Reading]) -> Option<Setting> {
        let setting = &bills.first()?.setting;
        setting.clone().filter(|_| bills.iter().all(|it| it.setting == *setting))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on Go {}", self.rules, self.go)
    }
}

/// One site of a [`Reading`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SiteCost {
    pub file: String,
    pub line: u32,
    pub function: String,
    pub kind: String,
    pub object: String,
    #[serde(flatten)]
    pub cost: Cost,
}

impl Readings {
    /// Reads zhbox's JSON, or any form of go2cs's readings. There is at least one.
    pub fn read(path: &Path) -> Result<Readings, Error> {
        let invalid = |why: String| Error::Usage(format!("{}: {why}", path.display()));
        let text = decoded(&fs::read(path).map_err(|error| invalid(error.to_string()))?);
        let (ours, theirs) = match go2cs::read_table(&text) {
            Some(table) => (Vec::new(), table.map_err(invalid)?),
            None => (saved::read(&text).map_err(invalid)?, go2cs::read_notes(&text)),
        };
        match (ours.is_empty(), theirs.is_empty()) {
            (false, _) => Ok(Readings::Zhbox(ours)),
            (_, false) => Ok(Readings::Go2cs(theirs)),
            _ => Err(invalid(
                "it has no bills from `zhbox test` or `cost` with --json, and none of go2cs's readings"
                    .into(),
            )),
        }
    }
}

/// PowerShell's `>` writes UTF-16.
fn decoded(bytes: &[u8]) -> String {
    let text = match bytes.as_chunks().0 {
        units @ [[0xff, 0xfe], ..] => {
            String::from_utf16_lossy(&Vec::from_iter(units.iter().copied().map(u16::from_le_bytes)))
        }
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_start_matches('\u{feff}').to_owned()
}

impl Reading {
    /// A name that no other reading of the package has.
    pub fn title(&self) -> String {
        self.origin.title(&self.name, self.call)
    }
}

impl From<&Measured> for Reading {
    fn from(Measured { package, name, call, origin, runs, bill, .. }: &Measured) -> Self {
        let sites = bill.by_site().into_iter().map(|(site, tally)| SiteCost {
            file: site.location.file.to_string(),
            line: site.location.line,
            function: site.function.to_string(),
            kind: site.kind.to_string(),
            object: site.object.to_string(),
            cost: tally.cost,
        });
        Reading {
            package: package.clone(),
            name: name.clone(),
            call: *call,
            setting: None,
            origin: *origin,
            runs: *runs,
            total: bill.total(),
            is_lower_bound: bill.is_lower_bound(),
            doubts: bill.doubts.clone(),
            sites: sites.collect(),
        }
    }
}
