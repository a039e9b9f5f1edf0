//! What a search aims at.

use std::fmt;
use std::str::FromStr;

use zhbox_costmodel::Cost;

/// The most that one run of each measurement may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// As for `AllocsPerRun`, 0 allows no bytes either.
    Objects(u64),
    Bytes(u64),
}

impl Target {
    /// By how much one measurement's `total` over `runs` misses it. Shares round down, as `AllocsPerRun`'s do.
    pub(super) fn excess(self, total: Cost, runs: u64) -> Cost {
        match self {
            Target::Objects(0) | Target::Bytes(0) => total,
            Target::Objects(most) => Cost { counted: (total.counted / runs).saturating_sub(most), bytes: 0 },
            Target::Bytes(most) => Cost { counted: 0, bytes: (total.bytes / runs).saturating_sub(most) },
        }
    }
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let target = match text.strip_suffix('B') {
            Some(bytes) => bytes.parse().map(Target::Bytes),
            None => text.parse().map(Target::Objects),
        };
        target.map_err(|_| "write objects per run, as in 10, or bytes per run, as in 400B")
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Objects(objects) => write!(f, "{objects}"),
            Target::Bytes(bytes) => write!(f, "{bytes}B"),
        }
    }
}
