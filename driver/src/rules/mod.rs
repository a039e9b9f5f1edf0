//! The value of `--rules`: a preset or a rules file, and changes to it.

mod file;
mod names;

use zhbox_costmodel::{ClassError, Classes};
use zhbox_ir::rules::{Change, Preset, Rule, RuleError, RuleSet};

use crate::{Error, did_you_mean};

const FILE_EXTENSION: &str = ".toml";
/// go2cs numbers a release as the Go that it converts, and one part more.
const RELEASE_PARTS: usize = 4;

/// A rule set, with the way that the user put it.
#[derive(Clone, Debug)]
pub struct Written {
    pub text: String,
    pub rules: RuleSet,
    /// The changes to the preset, in the order in which they were written.
    pub changes: Vec<Change>,
}

/// Reads the value of `--rules`, suggesting what a misspelt name was meant to be.
pub fn parse_rules(text: &str) -> Result<RuleSet, Error> {
    Ok(Written::parse(text, &RuleSet::default())?.rules)
}

impl Written {
    /// Reads `PRESET,CHANGE…` or `FILE.toml,CHANGE…`. Changes that stand alone are made to `base`.
    pub fn parse(text: &str, base: &RuleSet) -> Result<Written, Error> {
        let file_end =
            text.to_ascii_lowercase().rfind(FILE_EXTENSION).map(|start| start + FILE_EXTENSION.len());
        let (start, rest) = match file_end.map(|end| text.split_at(end)) {
            Some((path, rest)) if rest.is_empty() || rest.starts_with(',') => {
                (file::read(path.as_ref())?, rest.strip_prefix(','))
            }
            _ if Written::is_relative(text) => (Written::of(base.clone()), Some(text)),
            _ => {
                let (preset, rest) = text.split_once(',').map_or((text, None), |(a, b)| (a, Some(b)));
                let preset = preset.trim().parse().map_err(|error| Error::Usage(explained(&error)))?;
                (Written::of(RuleSet::new(preset)), rest)
            }
        };
        let changes = rest.into_iter().flat_map(|rest| rest.split(',')).map(|change| change.trim().parse());
        Ok(Written { text: text.to_owned(), ..start.changed(changes).map_err(Error::Usage)? })
    }

    /// Whether a text has only changes, and nothing to start from.
    pub fn is_relative(text: &str) -> bool {
        text.starts_with(['+', '-'])
    }

    /// A rule set as zhbox itself would write it.
    pub fn of(rules: RuleSet) -> Written {
        Written { text: rules.to_string(), rules, changes: Vec::new() }
    }

    /// Makes the changes, and checks the outcome.
    fn changed(mut self, changes: impl Iterator<Item = Result<Change, RuleError>>) -> Result<Self, String> {
        for change in changes {
            let change = change.map_err(|error| explained(&error))?;
            self.rules.apply(&change).map_err(|error| explained(&error))?;
            self.changes.push(change);
        }
        self.rules.validate().map_err(|error| explained(&error))?;
        match Classes::checked(&self.rules) {
            Ok(_) => Ok(self),
            Err(ref error @ ClassError::Unknown(ref name)) => {
                Err(format!("{error}{}", did_you_mean(name, Classes::names())))
            }
            Err(error) => Err(error.to_string()),
        }
    }
}

fn explained(error: &RuleError) -> String {
    let hint = match error {
        RuleError::UnknownRule(name) => did_you_mean(name, Rule::ALL.iter().map(|rule| rule.name())),
        RuleError::UnknownPreset(name) if Rule::named(name).is_some() => {
            format!("; to turn that rule on, write `+{name}`")
        }
        RuleError::UnknownPreset(name) if name.split('.').count() == RELEASE_PARTS => {
            let releases: Vec<_> = Preset::ALL.iter().filter_map(|preset| preset.release()).collect();
            format!("; the releases with one are {}, and --go alone chooses the nearest", releases.join(", "))
        }
        RuleError::UnknownPreset(_) => {
            let presets: Vec<_> = Preset::ALL.iter().map(|preset| preset.name()).collect();
            format!("; rules start with one of {}, or with a {FILE_EXTENSION} file", presets.join(", "))
        }
        _ => String::new(),
    };
    format!("{error}{hint}")
}
