//! Makes a program from a seed.
//!
//! A program declares a variable or two, and prints all its variables at the end. Each statement between is
//! drawn again until it involves one that was chosen first, so that few variables meet in many ways.

use fastrand::Rng;

use super::grammar::{GRAMMAR, Hole, Production, Sort};
use super::program::{Node, Variable};

const EXPRESSION_DEPTH: u32 = 3;
const BLOCK_DEPTH: u32 = 2;
/// A statement with more nodes than this is drawn again.
const STATEMENT_NODES: usize = 12;
/// One statement in so many is kept although it leaves the chosen variable out.
const STRAY_ODDS: u32 = 60;

/// The program with this number among those of a seed.
pub(super) fn generate(seed: u64, number: u64) -> Node {
    let rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!number).u64(..));
    let mut generator = Generator { rng, scope: Vec::new(), focus: None, next_id: 0 };
    let mut statements = Vec::new();
    for _ in 0..generator.rng.u32(1..=2) {
        statements.push(generator.statement(GRAMMAR.sort("root"), 0));
    }
    for _ in 0..generator.rng.u32(3..=7) {
        statements.push(generator.statement(GRAMMAR.sort("stmt"), BLOCK_DEPTH));
    }
    statements.extend(generator.scope.iter().filter_map(|&variable| show(variable)));
    Node::Block(statements)
}

fn show(variable: Variable) -> Option<Node> {
    let form = GRAMMAR.choices(variable.sort).show.as_ref()?;
    Some(Node::Form(form, vec![Node::Variable(variable); form.holes.len()]))
}

struct Generator {
    rng: Rng,
    scope: Vec<Variable>,
    /// The variable that the statement in hand should involve.
    focus: Option<Variable>,
    next_id: u32,
}

impl Generator {
    /// Also brings what the statement declares into scope.
    fn statement(&mut self, sort: Sort, depth: u32) -> Node {
        self.focus = self.rng.choice(&self.scope).copied().filter(|_| sort != GRAMMAR.sort("root"));
        let mut statement = loop {
            let form = self.pick(&GRAMMAR.choices(sort).values).expect("there are statements");
            let is_too_deep = depth == 0 && form.holes.contains(&Hole::Block);
            let Some(statement) = self.form(form, EXPRESSION_DEPTH).filter(|_| !is_too_deep) else {
                continue;
            };
            let nodes = statement.descendants();
            let is_focused = self.focus.is_none() || nodes.iter().any(|node| node.variable() == self.focus);
            let needs_none = form.holes.iter().all(|hole| matches!(hole, Hole::Block | Hole::New(_)));
            let odds = if needs_none { STRAY_ODDS / 6 } else { STRAY_ODDS };
            if nodes.len() <= STATEMENT_NODES && (is_focused || self.rng.u32(..odds) == 0) {
                break statement;
            }
        };
        let (outer, inner) = (self.scope.len(), statement.declared(Hole::Inner));
        for child in statement.children_mut() {
            let Node::Block(statements) = child else { continue };
            self.scope.extend(&inner);
            for _ in 0..self.rng.u32(1..=3) {
                statements.push(self.statement(GRAMMAR.sort("stmt"), depth - 1));
            }
            statements.extend(self.scope.drain(outer..).filter_map(show));
        }
        self.scope.extend(statement.declared(Hole::New));
        statement
    }

    fn pick(&mut self, forms: &'static [Production]) -> Option<&'static Production> {
        let total: u32 = forms.iter().map(|form| form.weight).sum();
        let mut left = self.rng.u32(..total.max(1));
        forms.iter().find(|form| left.checked_sub(form.weight).map(|rest| left = rest).is_none())
    }

    /// Leaves blocks empty. Fails if a variable is wanted and there is none.
    fn form(&mut self, form: &'static Production, depth: u32) -> Option<Node> {
        let mut children: Vec<Node> = Vec::new();
        for (index, &hole) in form.holes.iter().enumerate() {
            let twin =
                form.holes[..index].iter().position(|&it| it == hole && matches!(hole, Hole::Variable(_)));
            children.push(twin.map(|twin| children[twin].clone()).or_else(|| self.fill(hole, depth))?);
        }
        Some(Node::Form(form, children))
    }

    fn fill(&mut self, hole: Hole, depth: u32) -> Option<Node> {
        match hole {
            Hole::Number(low, high) => Some(Node::Number(self.rng.u8(low..=high))),
            Hole::Block => Some(Node::Block(Vec::new())),
            Hole::New(sort) | Hole::Inner(sort) => {
                self.next_id += 1;
                Some(Node::Variable(Variable { id: self.next_id, sort }))
            }
            Hole::Variable(sort) => {
                let fitting: Vec<_> = self.scope.iter().copied().filter(|it| it.sort == sort).collect();
                let focus = self.focus.filter(|it| it.sort == sort && self.rng.bool());
                focus.or_else(|| self.rng.choice(fitting)).map(Node::Variable)
            }
            Hole::Addressable(sort) => {
                let variable = self.fill(Hole::Variable(sort), 0);
                let compound = |this: &mut Self| this.any_of(&GRAMMAR.choices(sort).addressables, depth);
                match variable {
                    Some(variable) if self.rng.u32(..4) > 0 => Some(variable),
                    _ => compound(self).or(variable),
                }
            }
            Hole::Value(sort) => {
                let values = &GRAMMAR.choices(sort).values;
                let stored = if self.rng.bool() { self.fill(Hole::Addressable(sort), depth) } else { None };
                stored.or_else(|| self.any_of(values, depth)).or_else(|| self.form(values.first()?, 0))
            }
        }
    }

    fn any_of(&mut self, forms: &'static [Production], depth: u32) -> Option<Node> {
        let (depth, form) = (depth.checked_sub(1)?, self.pick(forms)?);
        self.form(form, depth)
    }
}
