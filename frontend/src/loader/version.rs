//! Go version numbers, as `VERSION` files, `go.mod` and build tags spell them.

use std::fmt;
use std::str::FromStr;

/// Go 1.`minor`.`patch`. A language version or a release candidate has patch 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    /// Go 1.`minor`.`patch`.
    pub const fn new(minor: u32, patch: u32) -> Self {
        Self { minor, patch }
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let rest = text.strip_prefix("go").unwrap_or(text).strip_prefix("1.")?;
            let numbers = rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
            let (minor, patch) = numbers.split_once('.').unwrap_or((numbers, "0"));
            Some(Self::new(minor.parse().ok()?, patch.parse().ok()?))
        };
        parse().ok_or_else(|| format!("invalid Go version {text:?}: it must look like 1.23 or 1.23.0"))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "1.{}.{}", self.minor, self.patch)
    }
}

impl From<Version> for crate::GoVersion {
    fn from(version: Version) -> Self {
        Self(version.minor.try_into().unwrap_or(u16::MAX))
    }
}
