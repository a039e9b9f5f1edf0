//! What-ifs and rankings as JSON, one object a line. Each has a `record` that says what it is.

use std::io;

use serde_json::{Value, json};
use zhbox_driver::lab::{LeftOut, Ranked, Ranking, Unpriced, WhatIf};
use zhbox_ir::RuleSet;
use zhbox_ir::rules::Change;

use super::why_unpriced;
use crate::report::{print_json, problems};

pub fn print_whatif(WhatIf { variants, comparisons, .. }: &WhatIf) -> io::Result<()> {
    for (comparison, row) in comparisons.iter().flat_map(|it| it.rows.iter().map(move |row| (it, row))) {
        print_json(&json!({
            "record": "bill",
            "package": comparison.package,
            "name": comparison.name,
            "call": comparison.call,
            "label": variants[row.variant].label,
            "result": row.result,
            "runs": comparison.runs,
            "counted": row.total.counted,
            "bytes": row.total.bytes,
            "lower_bound": row.is_lower_bound,
            "doubts": row.doubts,
            "work": row.work.iter().cloned().collect::<std::collections::BTreeMap<_, _>>(),
            "saves": row.difference.saves,
            "adds": row.difference.adds,
            "changes_behaviour": row.difference.changes_behaviour,
            "rules": variants[row.variant].rules.to_string(),
            "against": row.against.map(|variant| variants[variant].rules.to_string()),
            "moved": row.difference.moved,
            "blocked": row.blocked,
        }))?;
    }
    let mut unpriced =
        variants.iter().filter_map(|variant| Some((&variant.rules, variant.unpriced.as_ref()?)));
    unpriced.try_for_each(|(rules, unpriced)| print_unpriced(rules, unpriced))
}

pub fn print_unpriced(rules: &RuleSet, unpriced: &Unpriced) -> io::Result<()> {
    let found = if let Unpriced::Refused(found) = unpriced { &found[..] } else { &[] };
    print_json(&json!({
        "record": "unpriced",
        "rules": rules.to_string(),
        "error": why_unpriced(unpriced),
        "problems": found.iter().map(problems::record).collect::<Vec<_>>(),
    }))
}

pub fn print_left_out(LeftOut { package, reason }: &LeftOut) -> io::Result<()> {
    print_json(&json!({ "record": "left_out", "package": package, "error": reason }))
}

pub fn print_ranking(base: &RuleSet, ranking: &Ranking) -> io::Result<()> {
    let Ranking { runs, total, .. } = *ranking;
    let measurement = |(package, name): &(String, String)| json!({ "package": package, "name": name });
    print_json(&json!({
        "record": "base",
        "rules": base.to_string(),
        "runs": runs,
        "counted": total.counted,
        "bytes": total.bytes,
        "doubts": ranking.doubts,
        "measurements": ranking.measurements.iter().map(measurement).collect::<Vec<_>>(),
    }))?;
    ranking
        .candidates
        .iter()
        .try_for_each(|ranked| print_json(&rule(ranked, Change::On(ranked.rule), runs)))?;
    ranking
        .in_force
        .iter()
        .try_for_each(|ranked| print_json(&rule(ranked, Change::Off(ranked.rule), runs)))?;
    ranking.reach.iter().try_for_each(|reach| {
        print_json(&json!({
            "record": "target",
            "target": reach.target.to_string(),
            "reached": reach.is_reached,
            "changes": texts(&reach.changes),
            "smallest": reach.is_smallest,
            "runs": runs,
            "counted": reach.total.counted,
            "bytes": reach.total.bytes,
            "rules": reach.rules.to_string(),
            "remains": reach.remains,
        }))
    })
}

fn rule(ranked: &Ranked, change: Change, runs: u64) -> Value {
    let (change, along_with) = (change.to_string(), texts(&ranked.along_with));
    match &ranked.effect {
        Ok(effect) => json!({
            "record": "rule",
            "change": change,
            "along_with": along_with,
            "runs": runs,
            "counted": effect.total.counted,
            "bytes": effect.total.bytes,
            "saves": effect.saves,
            "adds": effect.adds,
            "changes_behaviour": effect.changes_behaviour,
            "with_needs_only": ranked.total_without,
            "spread": effect.spread,
            "unmeasured": effect.unmeasured,
        }),
        Err(error) => json!({ "record": "rule", "change": change, "along_with": along_with, "error": error }),
    }
}

fn texts(changes: &[Change]) -> Vec<String> {
    changes.iter().map(Change::to_string).collect()
}
