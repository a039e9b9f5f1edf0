//! What the catalogue says of a rule.

use super::{ClassEdit, Preset, Rule};
use crate::Kind;

/// Makes [`Rule`] from entries of the form `Variant "name" family(…) { field: value, … }`.
macro_rules! catalogue {
    ($($rule:ident $name:literal $family:ident $arguments:tt {
        summary: $summary:literal,
        $($field:ident: $value:expr,)*
    })*) => {
        /// One choice that go2cs makes, or could make, about what to emit.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $(#[doc = $summary] $rule,)*
        }

        static DECLARATIONS: &[Declaration] = &[$(Declaration {
            name: $name,
            summary: $summary,
            $($field: $value,)*
            ..Declaration::$family $arguments
        },)*];

        impl Rule {
            /// The catalogue, in the order in which it is shown.
            pub const ALL: &[Rule] = &[$($rule,)*];

            /// All that is known of the rule.
            pub fn declaration(self) -> &'static Declaration {
                &DECLARATIONS[self as usize]
            }
        }
    };
}
pub(super) use catalogue;

/// A rule's entry. A text that it lacks is empty.
pub struct Declaration {
    pub(super) name: &'static str,
    pub(super) family: Family,
    pub(super) summary: &'static str,
    pub(super) needs: &'static [Rule],
    pub(super) excludes: &'static [Rule],
    /// The first state of go2cs that has the rule.
    pub(super) since: Option<Preset>,
    /// The first that has it no more.
    pub(super) until: Option<Preset>,
    pub(super) scope: Scope,
    pub(super) grants: &'static [Grant],
    pub(super) edits: &'static [Edit],
    /// Whether the rule needs the verdicts of Go's own compiler.
    pub asks_go: bool,
    /// The kinds of object that the rule can remove or shrink.
    pub aims_at: &'static [Kind],
    /// What converted code does at a place where a missing fix, or a known-bad rule, does its harm.
    pub defect: &'static str,
    /// Whether a fix only makes a choice as gc does, where Go's specification leaves it open.
    pub is_unspecified: bool,
    /// Whether a fix also cures what narrower ones name better, so that `diff` blames it last.
    pub is_broad: bool,
    /// How the latest go2cs stands, if it lacks a fix.
    pub(super) outlook: Outlook,
    /// The construct.
    pub go: &'static str,
    /// The C# without the rule.
    pub before: &'static str,
    /// The C# with it.
    pub after: &'static str,
    /// Its preconditions, and what it refuses.
    pub applies: &'static str,
    /// What it saves and adds.
    pub cost: &'static str,
}

/// What a rule is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Changes what is allocated, and keeps behaviour.
    Emission,
    /// Counts something more, and changes nothing.
    Meter,
    /// Removes one way in which converted code differs from Go.
    Fix,
    /// Is wrong on purpose, to prove that a check can fail.
    KnownBad,
}

/// What is known of a defect in the latest go2cs, from the best news to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlook {
    /// It is gone from this preset on.
    Fixed(Preset),
    /// Some of its cases are gone. The latest preset still has them all.
    PartlyFixed,
    /// Its source does not tell, and zhbox has the defect only with Go 1.23, whose reflection alone it models.
    Unmodelled,
    /// Its source does not tell. The latest preset has it, as the last one that was measured does.
    Unknown,
    Open,
}

/// How much code must agree on a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// go2cs could apply it to some functions and not to others.
    Local,
    /// It changes what all code shares, such as a layout or the runtime library.
    Shared,
}

/// An analysis of the plan that runs only if some rule calls for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grant {
    /// An address or a `new` may be a `ref`.
    RefForms,
    /// A function may get a primary that takes `ref`s, beside a twin that takes boxes.
    Primaries,
}

/// A [`ClassEdit`] that a rule makes.
pub(super) struct Edit {
    class: &'static str,
    remove: &'static [&'static str],
    add: &'static [&'static str],
    with: &'static [&'static str],
}

impl Declaration {
    pub(super) const fn emission(scope: Scope, aims_at: &'static [Kind]) -> Declaration {
        Declaration { aims_at, ..Declaration::of(Family::Emission, scope) }
    }

    pub(super) const fn meter() -> Declaration {
        Declaration::of(Family::Meter, Scope::Shared)
    }

    pub(super) const fn fix() -> Declaration {
        Declaration::of(Family::Fix, Scope::Shared)
    }

    pub(super) const fn known_bad(scope: Scope) -> Declaration {
        Declaration::of(Family::KnownBad, scope)
    }

    const fn of(family: Family, scope: Scope) -> Declaration {
        Declaration {
            name: "",
            family,
            summary: "",
            needs: &[],
            excludes: &[],
            since: None,
            until: None,
            scope,
            grants: &[],
            edits: &[],
            asks_go: false,
            aims_at: &[],
            defect: "",
            is_unspecified: false,
            is_broad: false,
            outlook: Outlook::Unknown,
            go: "",
            before: "",
            after: "",
            applies: "",
            cost: "",
        }
    }
}

impl Rule {
    /// The rule with this name.
    pub fn named(name: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.name() == name)
    }

    /// The name that `--rules` takes.
    pub fn name(self) -> &'static str {
        self.declaration().name
    }

    /// What the rule does, in a sentence.
    pub fn summary(self) -> &'static str {
        self.declaration().summary
    }

    /// What the rule is for.
    pub fn family(self) -> Family {
        self.declaration().family
    }

    /// The rules without which this one means nothing.
    pub fn needs(self) -> &'static [Rule] {
        self.declaration().needs
    }

    /// The rules that answer the same question in another way.
    pub fn excludes(self) -> &'static [Rule] {
        self.declaration().excludes
    }

    /// What has become of the defect that the rule removes, if it is a fix.
    pub fn outlook(self) -> Option<Outlook> {
        let &Declaration { family, since, outlook, .. } = self.declaration();
        (family == Family::Fix).then_some(since.map_or(outlook, Outlook::Fixed))
    }

    /// Whether a rules file may confine the rule to some functions.
    pub fn can_be_limited(self) -> bool {
        self.declaration().scope == Scope::Local
    }

    /// Whether the rule changes a class of the runtime library, and so prices, whether or not it is consulted.
    pub fn edits_classes(self) -> bool {
        !self.declaration().edits.is_empty()
    }
}

impl Family {
    /// The name that JSON uses.
    pub fn name(self) -> &'static str {
        match self {
            Family::Emission => "emission",
            Family::Meter => "meter",
            Family::Fix => "fix",
            Family::KnownBad => "known-bad",
        }
    }
}

impl Edit {
    pub const fn of(class: &'static str) -> Edit {
        Edit { class, remove: &[], add: &[], with: &[] }
    }

    pub const fn removing(self, remove: &'static [&'static str]) -> Edit {
        Edit { remove, ..self }
    }

    pub const fn adding(self, add: &'static [&'static str]) -> Edit {
        Edit { add, ..self }
    }

    pub const fn with(self, with: &'static [&'static str]) -> Edit {
        Edit { with, ..self }
    }
}

impl From<&Edit> for ClassEdit {
    fn from(edit: &Edit) -> ClassEdit {
        let [remove, add, with] =
            [edit.remove, edit.add, edit.with].map(|texts| texts.iter().map(|&text| text.into()).collect());
        ClassEdit { class: edit.class.into(), remove, add, with }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_has_what_its_family_calls_for() {
        for rule in Rule::ALL {
            let Declaration { go, before, after, cost, defect, .. } = rule.declaration();
            let texts = match rule.family() {
                Family::Emission | Family::KnownBad => vec![go, before, after, cost],
                Family::Fix => vec![defect],
                Family::Meter => Vec::new(),
            };
            assert!(texts.iter().all(|text| !text.is_empty()), "{} is not described", rule.name());
        }
    }
}
