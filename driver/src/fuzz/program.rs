//! A generated program as a tree, and as Go.

use std::collections::HashSet;

use super::grammar::{GRAMMAR, Hole, Production, Sort};

const VARIABLE_NAMES: &[u8] = b"abcdefghjkmpqrstuvwxyz";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variable {
    pub id: u32,
    pub sort: Sort,
}

/// A part of a program. A whole one is a block.
#[derive(Clone, Debug)]
pub(super) enum Node {
    /// A production, with a node in each hole.
    Form(&'static Production, Vec<Node>),
    Variable(Variable),
    Number(u8),
    Block(Vec<Node>),
}

impl Node {
    pub fn children(&self) -> &[Node] {
        match self {
            Node::Form(_, children) | Node::Block(children) => children,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Node] {
        match self {
            Node::Form(_, children) | Node::Block(children) => children,
            _ => &mut [],
        }
    }

    /// This node and all below it.
    pub fn descendants(&self) -> Vec<&Node> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&node) = all.get(next) {
            all.extend(node.children());
            next += 1;
        }
        all
    }

    pub fn variable(&self) -> Option<Variable> {
        if let Node::Variable(variable) = self { Some(*variable) } else { None }
    }

    /// The variables that a statement declares in holes of one kind.
    pub fn declared(&self, kind: fn(Sort) -> Hole) -> Vec<Variable> {
        let Node::Form(form, children) = self else { return Vec::new() };
        let declares = |(hole, child): (&Hole, &Node)| child.variable().filter(|it| *hole == kind(it.sort));
        form.holes.iter().zip(children).filter_map(declares).collect()
    }

    /// Whether this expression may stand in a hole.
    pub fn fits(&self, hole: Hole) -> bool {
        match (self, hole) {
            (Node::Variable(it), Hole::Value(sort) | Hole::Addressable(sort) | Hole::Variable(sort)) => {
                it.sort == sort
            }
            (Node::Form(form, _), Hole::Value(sort)) => {
                form.fills == hole || form.fills == Hole::Addressable(sort)
            }
            (Node::Form(form, _), _) => form.fills == hole,
            _ => false,
        }
    }

    /// Whether each variable that is used is in scope.
    pub fn is_well_scoped(&self, scope: &mut Vec<Variable>) -> bool {
        let outer = scope.len();
        let is_sound = match self {
            Node::Variable(variable) => scope.contains(variable),
            Node::Number(_) => true,
            Node::Block(statements) => statements.iter().all(|statement| {
                let is_sound = statement.is_well_scoped(scope);
                scope.extend(statement.declared(Hole::New));
                is_sound
            }),
            Node::Form(form, children) => form.holes.iter().zip(children).all(|(hole, child)| match hole {
                Hole::New(_) | Hole::Inner(_) => true,
                Hole::Block => child.is_well_scoped(&mut [&scope[..], &self.declared(Hole::Inner)].concat()),
                _ => child.is_well_scoped(scope),
            }),
        };
        scope.truncate(outer);
        is_sound
    }

    /// The program as a main package of its own.
    pub fn standalone(&self) -> String {
        format!("package main\n\n{}", self.declarations("main", ""))
    }

    /// Lines and then bytes: what shrinking makes smaller.
    pub fn size(&self) -> (usize, usize) {
        let text = self.standalone();
        (text.lines().count(), text.len())
    }

    /// The program as a function, after the declarations that it needs, whose names get a suffix.
    pub fn declarations(&self, function: &str, suffix: &str) -> String {
        let mut writer = Writer::default();
        writer.note_reads(self);
        let body = format!("func {function}() {{{}}}", writer.text(self));
        let mut needed: HashSet<&str> = marked_names(&body).collect();
        let declarations = loop {
            let found = GRAMMAR.declarations.iter().filter(|(name, _)| needed.contains(name));
            let (found, known): (Vec<&str>, _) = (found.map(|it| it.1).collect(), needed.len());
            needed.extend(found.iter().flat_map(|text| marked_names(text)));
            if needed.len() == known {
                break found;
            }
        };
        let gap = if declarations.is_empty() { "" } else { "\n\n" };
        format!("{}{gap}{}", declarations.join("\n"), indented(&body)).replace('#', suffix)
    }
}

/// The names that end in `#`.
fn marked_names(text: &str) -> impl Iterator<Item = &str> {
    let before = text.match_indices('#').map(|(end, _)| &text[..end]);
    before.map(|text| text.rsplit(|c: char| !c.is_ascii_lowercase()).next().unwrap_or(text))
}

fn indented(code: &str) -> String {
    let mut depth = 0;
    let lines = code.lines().filter(|line| !line.is_empty()).map(|line| {
        depth -= usize::from(line.starts_with('}'));
        let tabs = "\t".repeat(depth - usize::from(line.ends_with(':')));
        depth += usize::from(line.ends_with('{'));
        format!("{tabs}{line}\n")
    });
    lines.collect()
}

#[derive(Default)]
struct Writer {
    /// In the order of their names.
    named: Vec<Variable>,
    /// The variables that are used, as Go counts use.
    read: Vec<Variable>,
}

impl Writer {
    fn note_reads(&mut self, node: &Node) {
        let Node::Form(form, children) = node else {
            self.read.extend(node.variable());
            return node.children().iter().for_each(|child| self.note_reads(child));
        };
        let is_assignment = form.texts[0].is_empty() && form.texts.iter().any(|text| text == " = ");
        let targets = form.texts.iter().position(|text| text == " = ").filter(|_| is_assignment).unwrap_or(0);
        for (index, (hole, child)) in form.holes.iter().zip(children).enumerate() {
            let is_written = matches!(hole, Hole::New(_) | Hole::Inner(_))
                || index < targets && child.variable().is_some();
            if !is_written {
                self.note_reads(child);
            }
        }
    }

    fn name(&mut self, variable: Variable) -> String {
        let index = self.named.iter().position(|it| *it == variable).unwrap_or_else(|| {
            self.named.push(variable);
            self.named.len() - 1
        });
        VARIABLE_NAMES.get(index).map_or_else(|| format!("v{index}"), |&letter| char::from(letter).into())
    }

    /// Go refuses a variable that nothing reads.
    fn excuses(&mut self, mut declared: Vec<Variable>) -> String {
        declared.retain(|variable| !self.read.contains(variable));
        declared.into_iter().map(|variable| format!("\n_ = {}", self.name(variable))).collect()
    }

    fn text(&mut self, node: &Node) -> String {
        match node {
            Node::Variable(variable) => self.name(*variable),
            Node::Number(number) => number.to_string(),
            Node::Block(statements) => {
                let line = |it| format!("\n{}{}", self.text(it), self.excuses(it.declared(Hole::New)));
                statements.iter().map(line).collect::<String>() + "\n"
            }
            Node::Form(form, children) => {
                let is_header = ["if ", "for ", "switch "].iter().any(|word| form.texts[0].starts_with(word));
                let mut text = form.texts[0].clone();
                for (child, after) in children.iter().zip(&form.texts[1..]) {
                    let part = self.text(child);
                    let is_operand = after.starts_with(['.', '[', '(']) && !after.starts_with("...");
                    text += &match child {
                        Node::Block(_) => self.excuses(node.declared(Hole::Inner)) + &part,
                        _ if is_header && part.contains('{')
                            || is_operand && part.starts_with(['*', '&']) =>
                        {
                            format!("({part})")
                        }
                        _ => part,
                    };
                    text += after;
                }
                text
            }
        }
    }
}
