//! Rule sets: a preset and changes to it, as in `2026-08,-ref-params`.

mod assumption;
mod catalogue;
mod change;
mod declaration;
mod members;
mod memo;
mod preset;
mod reader;
mod refinement;

use std::fmt;
use std::str::FromStr;

pub use assumption::{AssumedCost, Assumption};
pub use catalogue::Rule;
pub use change::Change;
pub(crate) use declaration::Grant;
pub use declaration::{Declaration, Family, Outlook};
pub use members::Members;
pub use memo::Memo;
pub use preset::Preset;
pub(crate) use reader::{Basis, Reader};
pub use refinement::{ClassEdit, Forced, ForcedVerdict, FuncName, Limit, Refinement, covers};

/// The rules in force.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuleSet {
    preset: Preset,
    members: Members,
    refinements: Vec<Refinement>,
}

/// Why a text is no rule set.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("unknown preset `{0}`")]
    UnknownPreset(String),
    #[error("unknown rule `{0}`")]
    UnknownRule(String),
    #[error("`{0}` must start with + or -")]
    NoSign(String),
    #[error("the preset `go` is Go itself, and takes no changes")]
    ChangedGo,
    #[error("rule `{}` needs `{}`", .0.name(), .1.name())]
    Needs(Rule, Rule),
    #[error("rule `{}` excludes `{}`", .0.name(), .1.name())]
    Excludes(Rule, Rule),
    #[error("rule `{}` cannot be limited: it changes what all code shares, such as a layout, the runtime library or the contract", .0.name())]
    CannotBeLimited(Rule),
    #[error("rule `{}` is limited twice; list all its packages and functions together", .0.name())]
    LimitedTwice(Rule),
    #[error("`{0}` is forced twice")]
    ForcedTwice(String),
}

impl RuleSet {
    /// A preset, unchanged.
    pub fn new(preset: Preset) -> Self {
        let members = Rule::ALL.iter().copied().filter(|&rule| preset.has(rule)).collect();
        RuleSet { preset, members, refinements: Vec::new() }
    }

    /// The preset that the set starts from.
    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// Whether this is Go itself, which has no plan and no bill.
    pub fn is_go(&self) -> bool {
        self.preset == Preset::Go
    }

    /// Whether a rule is on, if only within a [`Limit`].
    pub fn has(&self, rule: Rule) -> bool {
        self.members.contains(rule)
    }

    /// Whether a search for savings should try a rule. One that has Go compile the program is tried only from the
    /// preset that it was designed for, or where Go is asked anyway.
    pub fn would_try(&self, rule: Rule) -> bool {
        !rule.declaration().asks_go
            || self.preset >= Preset::October2026
            || self.iter().any(|it| it.declaration().asks_go)
    }

    /// Turns a rule on or off. [`RuleSet::validate`] judges the outcome.
    pub fn set(&mut self, rule: Rule, on: bool) {
        self.members.set(rule, on);
        self.refinements.retain(|it| !matches!(it, Refinement::Limit(limit) if limit.rule == rule));
    }

    /// Adds a refinement. A limit also turns its rule on.
    pub fn refine(&mut self, refinement: Refinement) -> Result<(), RuleError> {
        match &refinement {
            &Refinement::Limit(Limit { rule, .. }) => match self.limit(rule) {
                _ if !rule.can_be_limited() => return Err(RuleError::CannotBeLimited(rule)),
                Some(_) => return Err(RuleError::LimitedTwice(rule)),
                None => self.set(rule, true),
            },
            Refinement::Force(Forced { function, variable, .. }) => {
                if self.forced().any(|it| it.function == *function && it.variable == *variable) {
                    return Err(RuleError::ForcedTwice(format!("{}.{variable}", function.as_str())));
                }
            }
            Refinement::Edit(_) | Refinement::Assume(_) => {}
        }
        self.refinements.push(refinement);
        Ok(())
    }

    /// Whether two sets differ only in which rules are on.
    pub fn has_terms_of(&self, other: &RuleSet) -> bool {
        self.preset == other.preset && self.refinements == other.refinements
    }

    /// The refinements, in the order in which they were added.
    pub fn refinements(&self) -> &[Refinement] {
        &self.refinements
    }

    /// Where a rule holds, if it is on and does not hold everywhere.
    pub fn limit(&self, rule: Rule) -> Option<&Limit> {
        self.refinements.iter().find_map(|it| match it {
            Refinement::Limit(limit) if limit.rule == rule => Some(limit),
            _ => None,
        })
    }

    /// The verdicts that are forced.
    pub fn forced(&self) -> impl Iterator<Item = &Forced> {
        self.refinements.iter().filter_map(|it| if let Refinement::Force(it) = it { Some(it) } else { None })
    }

    /// What is assumed of some objects' cost.
    pub fn assumptions(&self) -> impl Iterator<Item = &Assumption> {
        self.refinements.iter().filter_map(|it| if let Refinement::Assume(it) = it { Some(it) } else { None })
    }

    /// The edits to the runtime library: those of the rules, and then those of a rules file.
    pub fn class_edits(&self) -> impl Iterator<Item = ClassEdit> {
        let of_rules = self.iter().flat_map(|rule| rule.declaration().edits).map(ClassEdit::from);
        of_rules.chain(self.refinements.iter().filter_map(|it| match it {
            Refinement::Edit(edit) => Some(edit.clone()),
            _ => None,
        }))
    }

    /// The rules that are on, in catalogue order.
    pub fn iter(&self) -> impl Iterator<Item = Rule> {
        self.members.iter()
    }

    /// Checks that each rule has what it needs and nothing that it excludes.
    pub fn validate(&self) -> Result<(), RuleError> {
        if self.is_go() && *self != RuleSet::new(Preset::Go) {
            return Err(RuleError::ChangedGo);
        }
        for rule in self.iter() {
            if let Some(&need) = rule.needs().iter().find(|&&need| !self.has(need)) {
                return Err(RuleError::Needs(rule, need));
            }
            if let Some(&foe) = rule.excludes().iter().find(|&&foe| self.has(foe)) {
                return Err(RuleError::Excludes(rule, foe));
            }
        }
        Ok(())
    }
}

impl Default for RuleSet {
    fn default() -> Self {
        RuleSet::new(Preset::August2026)
    }
}

impl FromStr for RuleSet {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let mut parts = text.split(',').map(str::trim);
        let first = parts.next().unwrap_or_default();
        let mut rules = RuleSet::new(first.parse()?);
        for change in parts {
            rules.apply(&change.parse()?)?;
        }
        rules.validate()?;
        Ok(rules)
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.preset.name())?;
        for &rule in Rule::ALL.iter().filter(|&&rule| self.has(rule) != self.preset.has(rule)) {
            write!(f, ",{}{}", if self.has(rule) { '+' } else { '-' }, rule.name())?;
        }
        self.refinements.iter().try_for_each(|refinement| write!(f, "; {refinement}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_set_prints_as_it_is_written() {
        for text in ["go", "2026-08", "2026-08,-ref-params,+append-make"] {
            assert_eq!(text.parse::<RuleSet>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_conflict_names_both_rules() {
        let error = |text: &str| text.parse::<RuleSet>().unwrap_err().to_string();
        assert_eq!(error("2026-08,-ref-params,+naive-byref"), "rule `naive-byref` needs `ref-params`");
        assert_eq!(error("2026-08,+flat-boxes,+split-boxes"), "rule `flat-boxes` excludes `split-boxes`");
    }
}
