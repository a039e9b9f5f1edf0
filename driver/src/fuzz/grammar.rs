//! Reads `grammar.txt`, which says what programs are made of and how its lines are written.

use std::collections::HashMap;
use std::sync::LazyLock;

pub(super) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::read(include_str!("grammar.txt")));

/// A Go type, or a kind of statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sort(usize);

/// What may fill a gap in a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hole {
    Value(Sort),
    Addressable(Sort),
    Variable(Sort),
    /// Declares a variable for the statements that follow.
    New(Sort),
    /// Declares a variable for the statement's own blocks.
    Inner(Sort),
    /// A number in this range.
    Number(u8, u8),
    Block,
}

#[derive(Debug)]
pub(super) struct Production {
    /// The narrowest hole that it fills.
    pub fills: Hole,
    pub weight: u32,
    /// The text before, between and after the holes.
    pub texts: Vec<String>,
    pub holes: Vec<Hole>,
}

/// The productions of one sort.
#[derive(Default)]
pub(super) struct Choices {
    pub values: Vec<Production>,
    pub addressables: Vec<Production>,
    pub show: Option<Production>,
}

#[derive(Default)]
pub(super) struct Grammar {
    sorts: HashMap<String, Sort>,
    choices: Vec<Choices>,
    /// Names and their declarations, in the order in which a program has them.
    pub declarations: Vec<(&'static str, &'static str)>,
}

impl Grammar {
    pub fn sort(&self, name: &str) -> Sort {
        self.sorts[name]
    }

    pub fn choices(&self, sort: Sort) -> &Choices {
        &self.choices[sort.0]
    }

    fn read(text: &'static str) -> Grammar {
        let (mut grammar, mut types) = (Grammar::default(), "");
        for line in text.lines().filter(|line| !line.starts_with("//")) {
            if line.is_empty() || line.starts_with("for ") {
                types = line.trim_start_matches("for ");
            } else if let Some(declaration) = line.strip_prefix("declare ") {
                grammar.declarations.extend(declaration.split_once(" | "));
            } else {
                types.split(", ").for_each(|ty| grammar.add(&line.replace('$', ty).replace("\\n", "\n")));
            }
        }
        grammar
    }

    fn add(&mut self, line: &str) {
        let [head, weight, template] = line.splitn(3, " | ").collect::<Vec<_>>()[..] else {
            panic!("`{line}` is no production")
        };
        let (shown, pieces) = (head.strip_prefix("show "), template.split('`'));
        let production = Production {
            fills: self.hole(shown.unwrap_or(head)),
            weight: weight.parse().expect("a weight is a number"),
            texts: pieces.clone().step_by(2).map(str::to_owned).collect(),
            holes: pieces.skip(1).step_by(2).map(|hole| self.hole(hole)).collect(),
        };
        match production.fills {
            Hole::Value(sort) if shown.is_some() => self.choices[sort.0].show = Some(production),
            Hole::Value(sort) => self.choices[sort.0].values.push(production),
            Hole::Addressable(sort) => self.choices[sort.0].addressables.push(production),
            _ => panic!("`{line}` makes neither a value nor a statement"),
        }
    }

    fn hole(&mut self, text: &str) -> Hole {
        match text.split_at(1) {
            ("n", "") => Hole::Number(2, 99),
            ("i", "") => Hole::Number(0, 1),
            ("b", "lock") => Hole::Block,
            ("@", ty) => Hole::Addressable(self.intern(ty)),
            ("%", ty) => Hole::Variable(self.intern(ty)),
            ("+", ty) => Hole::New(self.intern(ty)),
            ("^", ty) => Hole::Inner(self.intern(ty)),
            _ => Hole::Value(self.intern(text)),
        }
    }

    fn intern(&mut self, name: &str) -> Sort {
        *self.sorts.entry(name.to_owned()).or_insert_with(|| {
            self.choices.push(Choices::default());
            Sort(self.choices.len() - 1)
        })
    }
}
