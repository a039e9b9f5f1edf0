//! Makes a program smaller for as long as it keeps a property.

use super::grammar::{GRAMMAR, Hole};
use super::program::{Node, Variable};
use crate::Error;

/// How many candidates are loaded and run together.
const CANDIDATES_AT_ONCE: usize = 40;

/// `holds` gives the indices of the programs that have the property, in ascending order.
pub(super) fn shrink(
    mut program: Node,
    holds: impl Fn(&[Node]) -> Result<Vec<usize>, Error>,
) -> Result<Node, Error> {
    'smaller: loop {
        let size = program.size();
        let sound = variants(&program, &program).into_iter().filter(|it| it.is_well_scoped(&mut Vec::new()));
        let mut sized: Vec<_> = sound.map(|it| (it.size(), it)).filter(|it| it.0 < size).collect();
        sized.sort_by_key(|it| it.0);
        let candidates: Vec<Node> = sized.into_iter().map(|it| it.1).collect();
        for chunk in candidates.chunks(CANDIDATES_AT_ONCE) {
            if let Some(&best) = holds(chunk)?.first() {
                program = chunk[best].clone();
                continue 'smaller;
            }
        }
        return Ok(program);
    }
}

/// The nodes that differ from this one by one edit.
fn variants(node: &Node, program: &Node) -> Vec<Node> {
    let mut found = match node {
        Node::Block(statements) => shorter_blocks(statements, program).into_iter().map(Node::Block).collect(),
        _ => Vec::new(),
    };
    for (index, child) in node.children().iter().enumerate() {
        let mut others = variants(child, program);
        if let Node::Form(form, _) = node {
            others.extend(stand_ins(child, form.holes[index], program));
        }
        found.extend(others.into_iter().map(|other| {
            let mut copy = node.clone();
            copy.children_mut()[index] = other;
            copy
        }));
    }
    found
}

fn shorter_blocks(statements: &[Node], program: &Node) -> Vec<Vec<Node>> {
    let mut found = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let (before, after) = (&statements[..index], &statements[index + 1..]);
        let lengths = [1, 3, 7].into_iter().filter(|&length| length <= after.len());
        found.extend(lengths.map(|length| [before, &after[length..]].concat()));
        let blocks = statement.children().iter().filter(|child| matches!(child, Node::Block(_)));
        found.extend(blocks.map(|block| [before, block.children(), after].concat()));
        // A declaration goes with all that uses it, or leaves its uses to another variable or to its value.
        let declared = statement.declared(Hole::New).pop();
        found.push([before, &without(after, declared)].concat());
        if let Some(variable) = declared {
            let values =
                statement.children()[1..].iter().filter(|it| it.fits(Hole::Value(variable.sort))).cloned();
            for heir in variables(program, Hole::Variable(variable.sort)).into_iter().chain(values) {
                let rest =
                    after.iter().map(|it| substituted(it, variable, &heir)).collect::<Option<Vec<_>>>();
                found.extend(rest.map(|rest| [before, &rest].concat()));
            }
        }
    }
    found
}

/// The statements that do not depend on a variable.
fn without(statements: &[Node], variable: Option<Variable>) -> Vec<Node> {
    let (mut gone, mut kept) = (Vec::from_iter(variable), Vec::new());
    for statement in statements {
        match statement.descendants().iter().filter_map(|it| it.variable()).any(|it| gone.contains(&it)) {
            true => gone.extend(statement.declared(Hole::New)),
            false => kept.push(statement.clone()),
        }
    }
    kept
}

/// The node with `heir` in place of a variable, if it fits wherever that is used.
fn substituted(node: &Node, variable: Variable, heir: &Node) -> Option<Node> {
    let mut copy = node.clone();
    for (index, child) in copy.children_mut().iter_mut().enumerate() {
        *child = match node {
            Node::Form(form, _) if child.variable() == Some(variable) => {
                heir.fits(form.holes[index]).then(|| heir.clone())?
            }
            _ => substituted(child, variable, heir)?,
        };
    }
    Some(copy)
}

fn variables(program: &Node, hole: Hole) -> Vec<Node> {
    let fitting = program.descendants().into_iter().filter(|it| it.fits(hole));
    let mut found: Vec<Variable> = fitting.filter_map(Node::variable).collect();
    found.sort_by_key(|variable| variable.id);
    found.dedup();
    found.into_iter().map(Node::Variable).collect()
}

/// What is simpler than an expression: a part of it, a variable, or the plainest value of its type.
fn stand_ins(expression: &Node, hole: Hole, program: &Node) -> Vec<Node> {
    let Node::Form(current, _) = expression else { return Vec::new() };
    let mut found = variables(program, hole);
    let parts = expression.descendants().into_iter().skip(1);
    found.extend(parts.filter(|it| it.variable().is_none() && it.fits(hole)).cloned());
    if let Hole::Value(sort) = hole {
        let plainest = GRAMMAR.choices(sort).values.first().filter(|&it| !std::ptr::eq(it, *current));
        found.extend(
            plainest.map(|form| Node::Form(form, (2..).take(form.holes.len()).map(Node::Number).collect())),
        );
    }
    found
}
