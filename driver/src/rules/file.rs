//! Rules files: TOML that gives a preset, changes, limits, forced verdicts and edits to classes.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use zhbox_ir::rules::{Change, ClassEdit, Forced, FuncName, Limit, Refinement, Rule, RuleError, RuleSet};

use super::{Written, explained};
use crate::{Error, files};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: u32,
    preset: String,
    #[serde(default)]
    changes: Vec<String>,
    #[serde(default)]
    limit: Vec<LimitTable>,
    #[serde(default)]
    force: Vec<Forced>,
    #[serde(default)]
    edit: Vec<ClassEdit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LimitTable {
    rule: String,
    #[serde(default)]
    packages: Vec<String>,
    #[serde(default)]
    functions: Vec<FuncName>,
    #[serde(default)]
    except: bool,
}

pub(super) fn read(path: &Path) -> Result<Written, Error> {
    let written = fs::read_to_string(path).map_err(|error| error.to_string()).and_then(|text| parse(&text));
    written.map_err(|why| Error::Usage(format!("rules file {}: {}", path.display(), why.trim_end())))
}

fn parse(text: &str) -> Result<Written, String> {
    let File { preset, changes, limit, force, edit, .. } = files::parse_versioned(text, FORMAT)?;
    if let Some(empty) = limit.iter().find(|it| it.packages.is_empty() && it.functions.is_empty()) {
        return Err(format!("the limit on `{}` names no packages and no functions", empty.rule));
    }
    let preset = preset.parse().map_err(|error| explained(&error))?;
    let limits = limit.into_iter().map(|LimitTable { rule, packages, functions, except }| {
        let rule = Rule::named(&rule).ok_or(RuleError::UnknownRule(rule))?;
        Ok(Refinement::Limit(Limit { rule, packages, functions, except }))
    });
    let others = force.into_iter().map(Refinement::Force).chain(edit.into_iter().map(Refinement::Edit));
    let refinements = limits.chain(others.map(Ok)).map(|refinement| refinement.map(Change::Add));
    Written::of(RuleSet::new(preset)).changed(changes.iter().map(|change| change.parse()).chain(refinements))
}
