//! The method calls whose receiver comes straight from an assertion, and so may be one of the runtime's shells.

use hashbrown::HashSet;
use zhbox_frontend::ast::{Expr, ExprKind, NodeId, StmtKind};

use super::tree::{Origin, Tree, Variable};
use super::typing::Method;

/// Their selectors.
pub(super) fn calls(tree: &Tree) -> HashSet<NodeId> {
    let is_from_assertion = |base: &Expr| {
        let var = tree.info.object(base.id).and_then(|object| tree.variable(object));
        is_assertion(base) || var.is_some_and(|var| is_given_assertion(tree, var))
    };
    let is_asserted = |expr: &&Expr| {
        matches!(&expr.kind, ExprKind::Selector { base, .. }
            if tree.method(expr) == Some(Method::Interface) && is_from_assertion(base))
    };
    tree.exprs().filter(is_asserted).map(|selector| selector.id).collect()
}

fn is_assertion(expr: &Expr) -> bool {
    matches!(expr.unparen().kind, ExprKind::TypeAssert { .. })
}

fn is_given_assertion(tree: &Tree, var: &Variable) -> bool {
    let declaration = match var.origin {
        Origin::Clause(_, clause) => return clause.values.len() == 1,
        Origin::Statement(stmt) => Some(stmt),
        _ => None,
    };
    let assignments = tree.mentions(var.object).iter().filter_map(|mention| tree.assignment_to(mention));
    declaration.into_iter().chain(assignments).any(|stmt| {
        matches!(&stmt.kind, StmtKind::Assign { values, .. } | StmtKind::Define { values, .. }
            if matches!(&values[..], [only] if is_assertion(only)))
    })
}
