//! How many of the standard library's failing allocation tests each step of go2cs's plan retires.

use std::collections::{BTreeMap, BTreeSet};

use zhbox_costmodel::Cost;
use zhbox_driver::{Error, Verdict, in_parallel, parse_rules};
use zhbox_ir::Rule;

use super::run::Run;
use super::{markdown_table, subject};
use crate::table::Row;

/// The release that the plan starts from. It has the first step already.
pub(super) const RELEASE: &str = "2026-11";

/// In go2cs's order, with the number that it gives each.
pub(super) const STEPS: [(&str, Rule); 6] = [
    ("1", Rule::ElementCompare),
    ("2", Rule::RefMethods),
    ("3", Rule::StackSlots),
    ("4", Rule::FrameTwins),
    ("4", Rule::Devirtualize),
    ("5", Rule::SlotTemporaries),
];

const OPERATIONS_SHOWN: usize = 6;

pub(super) fn whole_plan() -> String {
    rules_with(&STEPS.map(|(_, rule)| rule))
}

/// The release with these steps and no others.
fn rules_with(steps: &[Rule]) -> String {
    let mut rules = parse_rules(RELEASE).expect("it is a preset");
    STEPS.iter().for_each(|&(_, rule)| rules.set(rule, steps.contains(&rule)));
    rules.to_string()
}

/// What the plan does to the tests that fail without it.
pub(super) struct Retirements {
    pub failing: usize,
    /// Each step, and the tests that pass from then on: in go2cs's order, and in the order that retires them soonest.
    pub in_order: Vec<(Rule, Vec<String>)>,
    pub best: Vec<(Rule, Vec<String>)>,
    /// The operations that still allocate after the whole plan, with the number of failing tests that have each.
    pub remaining: Vec<(String, usize)>,
}

/// A test, how it ends, and the operations that cost it anything.
type Outcome<'r> = (&'r Row, Verdict, BTreeSet<String>);

fn outcomes<'r>(tests: &[&'r Row], steps: &[Rule]) -> Result<Vec<Outcome<'r>>, Error> {
    let mut packages = BTreeMap::<_, Vec<&Row>>::new();
    tests.iter().for_each(|&row| packages.entry(&row["package"]).or_default().push(row));
    let of_package = |rows: &Vec<&'r Row>| {
        let run = Run::of(&Vec::from_iter(rows.iter().copied().cloned()), &rules_with(steps))?;
        let outcome = |&row: &&'r Row| {
            let is_within = |name: &str| {
                name.strip_prefix(&row["test"]).is_some_and(|it| it.is_empty() || it.starts_with('/'))
            };
            let charges = run.bills.iter().filter(|it| is_within(&it.name)).flat_map(|it| &it.bill.charges);
            let operations =
                charges.filter(|it| it.tally.cost != Cost::ZERO).map(|it| it.site.operation.clone());
            Some((row, run.verdicts.get(&row["test"])?.clone(), operations.collect()))
        };
        Ok(Vec::from_iter(rows.iter().filter_map(outcome)))
    };
    let all = in_parallel(&Vec::from_iter(packages.into_values()), None, of_package);
    Ok(all.into_iter().collect::<Result<Vec<_>, Error>>()?.concat())
}

fn ending<'r>(verdict: Verdict, tests: &[&'r Row], steps: &[Rule]) -> Result<Vec<&'r Row>, Error> {
    Ok(outcomes(tests, steps)?.into_iter().filter(|it| it.1 == verdict).map(|it| it.0).collect())
}

impl Retirements {
    pub fn of(rows: &[Row]) -> Result<Retirements, Error> {
        let all = STEPS.map(|(_, rule)| rule);
        let failing = ending(Verdict::Fail, &Vec::from_iter(rows), &[])?;
        let (retired, left): (Vec<_>, Vec<_>) =
            outcomes(&failing, &all)?.into_iter().partition(|it| it.1 == Verdict::Pass);
        let retired = Vec::from_iter(retired.into_iter().map(|it| it.0));
        let mut counts = BTreeMap::<String, usize>::new();
        left.into_iter().flat_map(|it| it.2).for_each(|operation| *counts.entry(operation).or_default() += 1);
        let mut remaining = Vec::from_iter(counts);
        remaining.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let is_ready = |step: &Rule, done: &[Rule]| {
            !done.contains(step) && step.needs().iter().all(|it| done.contains(it))
        };
        Ok(Retirements {
            failing: failing.len(),
            in_order: ladder(&retired, |done| vec![all[done.len()]])?,
            best: ladder(&retired, |done| all.into_iter().filter(|step| is_ready(step, done)).collect())?,
            remaining,
        })
    }

    pub fn retired(&self) -> usize {
        self.in_order.iter().map(|(_, tests)| tests.len()).sum()
    }

    pub fn section(&self) -> String {
        let row = |((number, _), (rule, tests)): (&(&str, Rule), &(Rule, Vec<String>))| {
            vec![format!("{number} `{}`", rule.name()), tests.len().to_string(), tests.join(", ")]
        };
        let remaining =
            self.remaining.iter().take(OPERATIONS_SHOWN).map(|(name, count)| format!("`{name}` {count}"));
        format!(
            "## What each step retires\n\n\
             Of the standard library's allocation tests that go2cs lists as failing, {} run here and fail on Linux under\n\
             `{}`. A test is retired when it passes, and each step has those above it. `TestMulUnbalanced` reads\n\
             `MemStats`, which here is zhbox's own heap, so only its prediction below speaks of it.\n\n{}\n\
             The [operations](operations.md) that are left, by how many of the other {} tests have each: {}.\n",
            self.failing,
            rules_with(&[]),
            markdown_table(&["Step", "Retires", "Tests"], STEPS.iter().zip(&self.in_order).map(row)),
            self.failing - self.retired(),
            Vec::from_iter(remaining).join(", "),
        )
    }
}

/// Takes every step, each time the one of the `choices` that retires most, or the first of those.
fn ladder(tests: &[&Row], choices: impl Fn(&[Rule]) -> Vec<Rule>) -> Result<Vec<(Rule, Vec<String>)>, Error> {
    let (mut left, mut done, mut ladder) = (tests.to_vec(), Vec::new(), Vec::new());
    while done.len() < STEPS.len() {
        let attempt = |step| Ok((step, ending(Verdict::Pass, &left, &[&done[..], &[step]].concat())?));
        let attempts = choices(&done).into_iter().rev().map(attempt).collect::<Result<Vec<_>, Error>>()?;
        let (step, retired) = attempts.into_iter().max_by_key(|it| it.1.len()).expect("some step is ready");
        left.retain(|row| !retired.contains(row));
        done.push(step);
        ladder.push((step, retired.into_iter().map(subject).collect()));
    }
    Ok(ladder)
}
