//! What stands in the way: the plan's root causes behind the sites that a change leaves on a bill.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use zhbox_costmodel::bill::{Charge, Location};
use zhbox_costmodel::{Cost, Kind};
use zhbox_ir::plan::Planner;
use zhbox_ir::rules::{Change, Family};
use zhbox_ir::{Rule, RuleSet};

use super::Lab;
use super::trial::Reading;
use crate::causes::follows_from_a_verdict;

/// Why some rules saved nothing.
#[derive(Debug, Serialize)]
pub struct Blocked {
    /// A sentence without its full stop.
    pub summary: String,
    /// The root causes of the objects that the rules aim at, the dearest first.
    pub blockers: Vec<Blocker>,
}

/// One root cause, with all that it costs.
#[derive(Debug, Serialize)]
pub struct Blocker {
    #[serde(flatten)]
    pub location: Location,
    /// The short name of the plan's cause. There is none if no verdict calls for the object.
    pub cause: Option<&'static str>,
    /// Such as "the receiver of `field.(*Element).Add` is returned", or else the object itself.
    pub reason: String,
    /// What would remove the cause.
    pub remedy: Option<&'static str>,
    #[serde(flatten)]
    pub cost: Cost,
}

/// The plans of the lab's programs under one rule set.
pub(super) struct Explainer<'p>(Vec<Planner<'p>>);

impl Lab<'_> {
    pub(super) fn explainer(&self, rules: &RuleSet) -> Explainer<'_> {
        Explainer(
            self.programs.iter().map(|it| self.session.planner_under(&it.runnable.program, rules)).collect(),
        )
    }
}

impl Explainer<'_> {
    /// Why `changes`, which led to `reading`, saved nothing. Only emission rules are meant to save.
    pub fn blocked(&self, changes: &[Change], reading: &Reading, runs: u64) -> Option<Blocked> {
        let added =
            changes.iter().filter(|change| !matches!(change, Change::Off(_))).filter_map(Change::rule);
        let added: Vec<Rule> = added.filter(|rule| rule.family() == Family::Emission).collect();
        if added.is_empty() || reading.measured.bill.charges.is_empty() {
            return None;
        }
        let kinds: BTreeSet<Kind> =
            added.iter().flat_map(|rule| rule.declaration().aims_at).copied().collect();
        let mut blockers = self.causes([reading], runs, |charge| kinds.contains(&charge.site.kind));
        let names = kinds.iter().map(Kind::to_string).collect::<Vec<_>>().join(", ");
        let has_kinds = !blockers.is_empty();
        blockers.retain(|blocker| blocker.cause.is_some());
        let summary = match (kinds.is_empty(), has_kinds, blockers.is_empty()) {
            (true, ..) => alone(&added),
            (_, false, _) => format!("the bill has none of the kinds of object that it aims at ({names})"),
            (_, _, true) => {
                format!("no site of the kinds that it aims at ({names}) has the shape that it needs")
            }
            _ => format!("the plan keeps the objects that it aims at ({names})"),
        };
        Some(Blocked { summary, blockers })
    }

    /// The chosen charges, grouped by root cause, or by site where the plan has none.
    pub fn causes<'r>(
        &self,
        readings: impl IntoIterator<Item = &'r Reading>,
        runs: u64,
        is_chosen: impl Fn(&Charge) -> bool,
    ) -> Vec<Blocker> {
        let mut groups: BTreeMap<_, Cost> = BTreeMap::new();
        for reading in readings {
            let planner = &self.0[reading.program];
            for charge in reading.measured.bill.charges.iter().filter(|charge| is_chosen(charge)) {
                let Charge { ref site, span, subject, tally, .. } = *charge;
                let span = span.filter(|_| follows_from_a_verdict(charge));
                let key = match span.and_then(|span| planner.root_cause(span, subject)) {
                    Some(step) => (
                        Location::of(planner.program(), step.reason.span),
                        Some(step.reason.cause),
                        step.sentence,
                    ),
                    None => (site.location.clone(), None, site.object_name()),
                };
                *groups.entry(key).or_default() += reading.over(runs, tally.cost);
            }
        }
        let mut blockers: Vec<Blocker> = (groups.into_iter())
            .map(|((location, cause, reason), cost)| Blocker {
                location,
                cause: cause.map(|it| it.tag()),
                reason,
                remedy: cause.map(|it| it.remedy()),
                cost,
            })
            .collect();
        blockers.sort_by_key(|blocker| Reverse(blocker.cost));
        blockers
    }
}

/// What is said of rules that remove no object themselves.
fn alone(rules: &[Rule]) -> String {
    let builds_on =
        |it: &&Rule| it.family() == Family::Emission && it.needs().iter().any(|it| rules.contains(it));
    let users: Vec<_> = Rule::ALL.iter().filter(builds_on).map(|rule| rule.name()).collect();
    let rest =
        if users.is_empty() { String::new() } else { format!("; it is there for {}", users.join(", ")) };
    format!("it removes no object by itself{rest}")
}
