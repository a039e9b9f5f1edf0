//! Rules files: TOML that gives a preset, changes, limits, forced verdicts, edits to classes and assumptions.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use zhbox_ir::emit::all_operations;
use zhbox_ir::rules::{
    Assumption, Change, ClassEdit, Forced, FuncName, Limit, Refinement, Rule, RuleError, RuleSet,
};

use super::{Written, explained};
use crate::{Error, did_you_mean, files};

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
    #[serde(default)]
    assume: Vec<Assumption>,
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
    let File { preset, changes, limit, force, edit, assume, .. } = files::parse_versioned(text, FORMAT)?;
    if let Some(empty) = limit.iter().find(|it| it.packages.is_empty() && it.functions.is_empty()) {
        return Err(format!("the limit on `{}` names no packages and no functions", empty.rule));
    }
    assume.iter().try_for_each(check)?;
    let preset = preset.parse().map_err(|error| explained(&error))?;
    let limits = limit.into_iter().map(|LimitTable { rule, packages, functions, except }| {
        let rule = Rule::named(&rule).ok_or(RuleError::UnknownRule(rule))?;
        Ok(Refinement::Limit(Limit { rule, packages, functions, except }))
    });
    let others = force.into_iter().map(Refinement::Force).chain(edit.into_iter().map(Refinement::Edit));
    let others = others.chain(assume.into_iter().map(Refinement::Assume));
    let refinements = limits.chain(others.map(Ok)).map(|refinement| refinement.map(Change::Add));
    Written::of(RuleSet::new(preset)).changed(changes.iter().map(|change| change.parse()).chain(refinements))
}

fn check(assumption: &Assumption) -> Result<(), String> {
    let names = || all_operations().map(|operation| operation.name);
    match assumption {
        Assumption { operation: Some(name), .. } if !names().any(|known| known == name) => {
            Err(format!("there is no operation `{name}`{}", did_you_mean(name, names())))
        }
        Assumption { kind: None, operation: None, ty: None, .. } if assumption.is_everywhere() => {
            Err("an assumption must select by `kind`, `operation`, `type`, `packages` or `functions`".into())
        }
        _ => Ok(()),
    }
}
