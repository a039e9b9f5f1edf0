//! Moves from one rule set to another, and the way there in valid steps.

use std::fmt;
use std::str::FromStr;

use super::{Refinement, Rule, RuleError, RuleSet};

/// One change to a rule set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// `+rule`: it holds everywhere.
    On(Rule),
    /// `-rule`
    Off(Rule),
    Add(Refinement),
    /// Takes back a forced verdict, an edit or an assumption.
    Remove(Refinement),
}

impl Change {
    /// The rule that it turns on, off, or on in places.
    pub fn rule(&self) -> Option<Rule> {
        match self {
            Change::On(rule) | Change::Off(rule) => Some(*rule),
            Change::Add(Refinement::Limit(limit)) => Some(limit.rule),
            _ => None,
        }
    }
}

impl RuleSet {
    /// Makes a change and no other. [`RuleSet::validate`] judges the outcome.
    pub fn apply(&mut self, change: &Change) -> Result<(), RuleError> {
        match change {
            Change::On(rule) => self.set(*rule, true),
            Change::Off(rule) => self.set(*rule, false),
            Change::Add(refinement) => self.refine(refinement.clone())?,
            Change::Remove(refinement) => self.refinements.retain(|it| it != refinement),
        }
        Ok(())
    }

    /// This set with a rule and all that it needs, and without what they exclude.
    pub fn with(mut self, rule: Rule) -> RuleSet {
        if !self.has(rule) {
            let foes =
                Rule::ALL.iter().filter(|it| rule.excludes().contains(it) || it.excludes().contains(&rule));
            self = foes.copied().fold(self, RuleSet::without);
            self = rule.needs().iter().copied().fold(self, RuleSet::with);
            self.set(rule, true);
        }
        self
    }

    /// This set without a rule, or any that needs it.
    pub fn without(mut self, rule: Rule) -> RuleSet {
        self.set(rule, false);
        let dependents: Vec<Rule> = self.iter().filter(|it| it.needs().contains(&rule)).collect();
        dependents.into_iter().fold(self, RuleSet::without)
    }

    /// The changes that turn this set into `goal`: rules in catalogue order, then refinements.
    pub fn changes_to(&self, goal: &RuleSet) -> Vec<Change> {
        let differs = |&rule: &Rule| self.has(rule) != goal.has(rule) || self.limit(rule) != goal.limit(rule);
        let of_rules = Rule::ALL.iter().copied().filter(differs).map(|rule| match goal.limit(rule) {
            Some(limit) => Change::Add(Refinement::Limit(limit.clone())),
            None if goal.has(rule) => Change::On(rule),
            None => Change::Off(rule),
        });
        let only_in = |one: &RuleSet, other: &RuleSet| {
            let is_own =
                |it: &&Refinement| !matches!(it, Refinement::Limit(_)) && !other.refinements.contains(it);
            one.refinements.iter().filter(is_own).cloned().collect::<Vec<_>>()
        };
        let removed = only_in(self, goal).into_iter().map(Change::Remove);
        of_rules.chain(removed).chain(only_in(goal, self).into_iter().map(Change::Add)).collect()
    }

    /// The valid sets on the way from this one to `goal`, which is the last. Each makes one change, and
    /// comes after those that it needs. The changes in `order` are made in that order, after any others.
    pub fn ladder_to(&self, goal: &RuleSet, order: &[Change]) -> Vec<RuleSet> {
        let mut changes = self.changes_to(goal);
        // A rule that gives way to another goes in the step that brings the other.
        let gives_way = |rule: &Rule| rule.excludes().iter().any(|&foe| goal.has(foe));
        changes.retain(|change| !matches!(change, Change::Off(rule) if gives_way(rule)));
        let position = |change| order.iter().position(|it| it == change);
        let mut changes: Vec<&Change> = changes.iter().collect();
        changes.sort_by_key(|&change| (!matches!(change, Change::Remove(_)), position(change)));
        let mut steps = vec![self.clone()];
        while !changes.is_empty() {
            let mut next = steps[steps.len() - 1].clone();
            let is_ready = |change: &&Change| match (change, change.rule()) {
                (Change::Off(rule), _) => !next.iter().any(|it| it.needs().contains(rule)),
                (_, rule) => rule.is_none_or(|rule| rule.needs().iter().all(|&need| next.has(need))),
            };
            let change = changes.remove(changes.iter().position(is_ready).unwrap_or(0));
            next = match (change, change.rule()) {
                (Change::Off(rule), _) => next.without(*rule),
                (_, Some(rule)) => {
                    let mut with = next.with(rule);
                    with.set(rule, true);
                    with
                }
                _ => next,
            };
            next.apply(change).expect("the goal has this change, and what it replaces is gone");
            steps.push(next);
        }
        steps.dedup();
        steps.pop();
        steps.push(goal.clone());
        steps.split_off(usize::from(steps.len() > 1))
    }
}

impl FromStr for Change {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let name = text.strip_prefix(['+', '-']).ok_or_else(|| RuleError::NoSign(text.into()))?;
        let rule = Rule::named(name).ok_or_else(|| RuleError::UnknownRule(name.into()))?;
        Ok(if text.starts_with('+') { Change::On(rule) } else { Change::Off(rule) })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Change::On(rule) => write!(f, "+{}", rule.name()),
            Change::Off(rule) => write!(f, "-{}", rule.name()),
            Change::Add(refinement) => refinement.fmt(f),
            Change::Remove(refinement) => write!(f, "no longer {refinement}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ladder(from: &str, to: &str) -> Vec<String> {
        let order: Vec<Change> = to.split(',').skip(1).map(|change| change.parse().unwrap()).collect();
        let steps = from.parse::<RuleSet>().unwrap().ladder_to(&to.parse().unwrap(), &order);
        steps.iter().inspect(|step| step.validate().unwrap()).map(RuleSet::to_string).collect()
    }

    #[test]
    fn a_ladder_keeps_the_written_order() {
        let steps = ladder("2026-08", "2026-08,+copy-string,+flat-boxes");
        assert_eq!(steps, ["2026-08,+copy-string", "2026-08,+flat-boxes,+copy-string"]);
    }

    #[test]
    fn a_step_waits_for_what_it_needs() {
        let steps = ladder("2026-08,-ref-params", "2026-08,+naive-byref,+ref-params");
        assert_eq!(steps, ["2026-08", "2026-08,+naive-byref"]);
        let steps = ladder("2026-08,+naive-byref", "2026-08,-ref-params,-naive-byref");
        assert_eq!(steps, ["2026-08", "2026-08,-ref-params"]);
    }

    #[test]
    fn rules_that_exclude_each_other_swap_in_one_step() {
        assert_eq!(ladder("2026-08,+flat-boxes", "2026-08,+split-boxes"), ["2026-08,+split-boxes"]);
    }

    #[test]
    fn adding_or_dropping_any_rule_leaves_a_valid_set() {
        let all = Rule::ALL.iter().copied().fold(RuleSet::default(), RuleSet::with);
        for &rule in Rule::ALL {
            for rules in [RuleSet::default(), all.clone()] {
                let (with, without) = (rules.clone().with(rule), rules.without(rule));
                assert!(with.has(rule) && !without.has(rule));
                assert_eq!((with.validate(), without.validate()), (Ok(()), Ok(())));
            }
        }
    }
}
