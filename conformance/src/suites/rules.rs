//! The rules: what each saves and refuses, the figures that go2cs publishes, and that the sound ones are sound.

use std::collections::BTreeSet;

use zhbox_driver::Source;
use zhbox_ir::rules::{Family, Preset, Rule, RuleSet};

use super::{Selection, guarded, in_parallel, open, probes, std_bills};
use crate::Case;
use crate::table::{self, Row, UNSCORED};

pub(super) fn run(selection: &Selection) -> Vec<Case> {
    let (calls, tests): (Vec<Row>, Vec<Row>) =
        table::read("whatifs.tsv").into_iter().map(as_case).partition(|row| row["command"] == "cost");
    let chosen = |rows: Vec<Row>| rows.into_iter().filter(|row| selection.takes(&row["package"])).collect();
    let mut cases = probes::judge_all(chosen([table::read("rules.tsv"), calls, results()].concat()));
    cases.extend(std_bills::judge_all(chosen(tests)));
    let sets: Vec<String> = largest_sets().filter(|_| selection.takes("std")).collect();
    cases.extend(in_parallel(&sets, |rules| {
        vec![Case { name: format!("std [{rules}]"), result: guarded(|| verify(rules)) }]
    }));
    cases
}

/// A published figure, with the columns of the measured tables. It is for one run.
fn as_case(row: Row) -> Row {
    table::with(&row, &[("probe", &row["name"]), ("test", &row["name"]), ("call", "1")])
}

/// The later presets, then every emission rule at once: twice, for the two sides of each exclusion, and each
/// with and without inline arrays, which leave several other rules nothing to do.
fn largest_sets() -> impl Iterator<Item = String> {
    let is_taken = |rule: &Rule| rule.family() == Family::Emission && RuleSet::default().would_try(*rule);
    let sound = || Rule::ALL.iter().copied().filter(is_taken);
    let all = |order: Vec<Rule>| order.into_iter().fold(RuleSet::default(), |rules, rule| rules.with(rule));
    let sides = [all(sound().collect()), all(sound().rev().collect())];
    let sets = sides.into_iter().flat_map(|rules| [rules.clone().without(Rule::InlineArrays), rules]);
    [Preset::September2026, Preset::October2026, Preset::November2026]
        .map(RuleSet::new)
        .into_iter()
        .chain(sets)
        .map(|rules| rules.to_string())
}

/// Each measured probe under those sets. Its result must stay go2cs's, or become Go's.
fn results() -> Vec<Row> {
    let measured = Vec::from_iter(probes::measured().filter(|row| row["rules"] == "2026-08"));
    let allowed: BTreeSet<_> =
        table::read("unspecified.tsv").into_iter().map(|row| row["probe"].clone()).collect();
    let under = |rules: &str, row: &Row| {
        probes::result_under(row, rules, &format!("{}|{}", row["result"], row["go_result"]))
    };
    let judged =
        || measured.iter().filter(|row| row["result"] != UNSCORED && !allowed.contains(&row["probe"]));
    largest_sets().flat_map(|rules| Vec::from_iter(judged().map(|row| under(&rules, row)))).collect()
}

fn verify(rules: &str) -> Result<(), String> {
    let session = open(rules, None, ".".into(), "std").map_err(|error| error.to_string())?;
    let program = session.whole_program(Source::Replaced, false).map_err(|error| error.to_string())?;
    session.verify(&program).first().map_or(Ok(()), |problem| Err(problem.message.clone()))
}
