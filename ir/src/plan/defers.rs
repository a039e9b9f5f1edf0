//! Which `defer` statements need no delegate, since the function itself makes the call on its way out.
//!
//! A function's deferred calls run in one order, so it has either all of them in its frame or none.

use hashbrown::HashSet;
use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, NodeId, Stmt, StmtKind};
use zhbox_frontend::{ObjectId, Span};

use super::Planner;
use super::tree::{Tree, base_of, call_parts, deferred_call, id_of};
use crate::Rule;

/// The functions that end a goroutine or the program, for which `finally` is not Go's `defer`.
const EXITS: [(&str, &str); 2] = [("runtime", "Goexit"), ("os", "Exit")];

impl Planner<'_> {
    /// The unit's `defer` statements that are in the frame.
    pub(super) fn defers_in_frame(&self, tree: &Tree) -> &HashSet<NodeId> {
        self.unit(tree.unit).defers_in_frame.get_or_init(&self.rules, || match tree.unit.span(self.program) {
            _ if defers(tree).next().is_none() => HashSet::new(),
            span if self.has_at(Rule::DeferFrame, span) => outside_loops(tree),
            span if self.has_at(Rule::DeferFinally, span) => in_finally(tree).unwrap_or_default(),
            _ => HashSet::new(),
        })
    }

    /// Whether an expression is part of a `defer` or `go` call that a delegate will make.
    pub(super) fn is_put_off(&self, tree: &Tree, expr: &Expr) -> bool {
        let stmt = tree.context(expr.id).statement.filter(|stmt| deferred_call(stmt).is_some());
        stmt.is_some_and(|stmt| !self.defers_in_frame(tree).contains(&stmt.id))
    }
}

fn defers<'p>(tree: &Tree<'p>) -> impl Iterator<Item = &'p Stmt> {
    tree.stmts().filter(|stmt| matches!(stmt.kind, StmtKind::Defer(_)))
}

fn is_in_loop(tree: &Tree, stmt: &Stmt) -> bool {
    let mut around = tree.ancestors(stmt.id).take_while(|node| matches!(node, Node::Stmt(_)));
    around.any(|node| matches!(node, Node::Stmt(Stmt { kind: StmtKind::For(_) | StmtKind::Range(_), .. })))
}

/// `defer-frame`: the statements of each function in which none can run twice.
fn outside_loops(tree: &Tree) -> HashSet<NodeId> {
    let function = |stmt: &Stmt| tree.context(stmt.id).literal.map(|literal| literal.id);
    let gotos = tree.stmts().filter(|stmt| matches!(stmt.kind, StmtKind::Goto(_)));
    let repeating: HashSet<_> =
        defers(tree).filter(|stmt| is_in_loop(tree, stmt)).chain(gotos).map(function).collect();
    defers(tree).filter(|stmt| !repeating.contains(&function(stmt))).map(|stmt| stmt.id).collect()
}

/// `defer-finally`: all the statements of a method, if it and they have the shapes that go2cs accepts.
fn in_finally(tree: &Tree) -> Option<HashSet<NodeId>> {
    let receiver = tree.receiver()?.object;
    let is_changed = |it: &&Expr| tree.assignment_to(it).is_some() || tree.address_of(it).is_some();
    let is_unfit = |&node: &Node| match node {
        Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Labeled { .. } | StmtKind::Goto(_)),
        Node::Expr(expr) => tree.needs_frame(node) || is_exit(tree, expr),
    };
    let is_fit = defers(tree).all(|stmt| fits_finally(tree, stmt, receiver).is_some())
        && !tree.mentions(receiver).iter().any(is_changed)
        && !tree.has_named_results()
        && !tree.nodes.iter().any(is_unfit);
    is_fit.then(|| defers(tree).map(|stmt| stmt.id).collect())
}

fn is_exit(tree: &Tree, expr: &Expr) -> bool {
    let func = call_parts(expr)
        .and_then(|(callee, _)| tree.declared_callee(callee))
        .map(|it| tree.program.func(it.0));
    func.is_some_and(|func| {
        EXITS.contains(&(tree.program.package(func.package).path.as_str(), func.name.as_str()))
    })
}

/// `defer r.M()` or `defer r.f.M()`, once `r` or `r.f` has been selected from, so that no nil panic moves.
fn fits_finally(tree: &Tree, stmt: &Stmt, receiver: ObjectId) -> Option<()> {
    let (selector, []) = call_parts(deferred_call(stmt)?)? else { return None };
    tree.method(selector).filter(|_| tree.context(stmt.id).literal.is_none() && !is_in_loop(tree, stmt))?;
    let prefix = base_of(selector)?;
    let root = if tree.is_field(prefix) { base_of(prefix)? } else { prefix };
    tree.info.object(root.id).filter(|&var| var == receiver)?;
    let earlier = tree.mentions(receiver).iter().take_while(|mention| mention.span.start < stmt.span.start);
    let mut prefixes =
        earlier.filter_map(|&it| if root.id == prefix.id { Some(it) } else { tree.selector_on(it) });
    prefixes
        .any(|it| {
            tree.program.text(it.span) == tree.program.text(prefix.span)
                && tree.selector_on(it).is_some()
                && branch_around(tree, it).is_none_or(|branch| branch.contains(stmt.span))
        })
        .then_some(())
}

/// The innermost code around an expression that may be skipped.
fn branch_around(tree: &Tree, expr: &Expr) -> Option<Span> {
    let list = |stmts: &[Stmt]| Some(Span { end: stmts.last()?.span.end, ..stmts.first()?.span });
    tree.ancestors(expr.id).find_map(|node| {
        let branches: Vec<Span> = match node {
            Node::Expr(Expr {
                kind: ExprKind::Binary { op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, right, .. },
                ..
            }) => vec![right.span],
            Node::Expr(outer) => {
                tree.info.func_lit_vars(id_of(node)).map(|_| outer.span).into_iter().collect()
            }
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::If(it) => it.otherwise.iter().map(|it| it.span).chain([it.then.span]).collect(),
                StmtKind::Switch(it) => it
                    .clauses
                    .iter()
                    .flat_map(|it| it.values.iter().map(|it| it.span).chain(list(&it.body)))
                    .collect(),
                StmtKind::TypeSwitch(it) => it.clauses.iter().filter_map(|it| list(&it.body)).collect(),
                StmtKind::Select(clauses) => clauses.iter().filter_map(|it| list(&it.body)).collect(),
                StmtKind::For(_) | StmtKind::Range(_) => vec![stmt.span],
                _ => Vec::new(),
            },
        };
        branches.into_iter().find(|branch| branch.contains(expr.span))
    })
}
