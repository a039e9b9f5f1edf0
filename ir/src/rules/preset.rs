//! The presets: Go itself, and go2cs at four dates.

use std::str::FromStr;

use super::{Family, Rule, RuleError};

/// A named starting point. A later state of go2cs is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Preset {
    /// Go's own behaviour: every fix, with gc's layouts, and no meters.
    Go,
    /// go2cs at 402b780ef on .NET 10.
    August2026,
    /// go2cs on 3 September 2026.
    September2026,
    /// go2cs on 25 October 2026.
    October2026,
    /// go2cs's release 1.26.11.1, of 19 November 2026.
    November2026,
}

impl Preset {
    /// Go, and then go2cs from the oldest to the newest.
    pub const ALL: &[Preset] =
        &[Preset::Go, Preset::August2026, Preset::September2026, Preset::October2026, Preset::November2026];

    /// The newest state of go2cs that is modelled.
    pub const LATEST: Preset = Preset::ALL[Preset::ALL.len() - 1];

    /// The name that `--rules` takes.
    pub fn name(self) -> &'static str {
        match self {
            Preset::Go => "go",
            Preset::August2026 => "2026-08",
            Preset::September2026 => "2026-09",
            Preset::October2026 => "2026-10",
            Preset::November2026 => "2026-11",
        }
    }

    /// The number of the release of go2cs that it stands for, which `--rules` takes too.
    pub fn release(self) -> Option<&'static str> {
        match self {
            Preset::Go | Preset::September2026 => None,
            Preset::August2026 => Some("1.23.1.6"),
            Preset::October2026 => Some("1.26.10.1"),
            Preset::November2026 => Some("1.26.11.1"),
        }
    }

    /// Whether its costs were measured on .NET, and not read from go2cs's source.
    pub fn is_measured(self) -> bool {
        self == Preset::August2026
    }

    /// What it stands for, in a sentence.
    pub fn summary(self) -> &'static str {
        match self {
            Preset::Go => "Go's own behaviour: every fix, with gc's layouts. Nothing is billed.",
            Preset::August2026 => {
                "go2cs at 402b780ef on .NET 10, as measured. It is the default for Go 1.23."
            }
            Preset::September2026 => "go2cs on 3 September 2026, from its design documents.",
            Preset::October2026 => {
                "go2cs on 25 October 2026, read from its source, less its stack buffer for `append`. It is the default \
                 for Go 1.24."
            }
            Preset::November2026 => {
                "go2cs's release 1.26.11.1 of 19 November 2026, read from its source. It is the default for Go 1.26."
            }
        }
    }

    pub(super) fn has(self, rule: Rule) -> bool {
        match self {
            Preset::Go => rule.family() == Family::Fix || rule == Rule::InlineArrays,
            _ => {
                let has_come = |date: Option<Preset>| date.is_some_and(|date| date <= self);
                has_come(rule.declaration().since) && !has_come(rule.declaration().until)
            }
        }
    }
}

impl FromStr for Preset {
    type Err = RuleError;

    fn from_str(name: &str) -> Result<Self, RuleError> {
        let preset = Preset::ALL
            .iter()
            .copied()
            .find(|preset| preset.name() == name || preset.release() == Some(name));
        preset.ok_or_else(|| RuleError::UnknownPreset(name.into()))
    }
}
