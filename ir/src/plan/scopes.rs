//! The C# scopes of a unit as go2cs writes it, and which of them declares each variable.

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::Type;
use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{ExprKind, NodeId, Stmt, StmtKind};

use super::captures::{loop_of, written_place};
use super::tree::{Origin, Tree, Variable, id_of};
use super::{BodyPlan, LoopVariable};

/// An index into [`Scopes::all`]. A scope comes after its parent.
pub(super) type ScopeId = usize;

pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    /// The statement that runs first in it.
    pub first: Option<NodeId>,
    pub kind: ScopeKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// The parameters of the function, or of the literal of this id.
    Function(Option<NodeId>),
    /// Entered on each pass of a loop.
    Iteration,
    /// Entered again by a backward `goto`.
    Reentered,
    Block,
}

pub(super) struct Scopes {
    pub all: Vec<Scope>,
    /// The scope that holds each statement.
    around: HashMap<NodeId, ScopeId>,
    /// The scope of the clause of an `if`, `for`, `switch` or `select`, and of each clause of a type switch.
    heads: HashMap<NodeId, ScopeId>,
    /// The body of each loop.
    bodies: HashMap<NodeId, ScopeId>,
    /// The parameters and the body of each function. They differ where a frame puts the body in a `try`.
    functions: HashMap<Option<NodeId>, (ScopeId, ScopeId)>,
}

impl Scopes {
    pub fn new(tree: &Tree) -> Self {
        let map = HashMap::new;
        let mut scopes =
            Scopes { all: Vec::new(), around: map(), heads: map(), bodies: map(), functions: HashMap::new() };
        let frames = tree.nodes.iter().filter(|&&node| tree.needs_frame(node));
        let framed: HashSet<_> =
            frames.map(|&node| tree.context(id_of(node)).literal.map(|it| it.id)).collect();
        scopes.add_function(None, None, tree.top_level, &framed);
        for &node in &tree.nodes {
            match node {
                Node::Stmt(stmt) => scopes.add_statement(stmt),
                Node::Expr(expr) => {
                    if let ExprKind::FuncLit(literal) = &expr.kind {
                        let parent = scopes.of_expressions_in(tree.context(expr.id).statement);
                        scopes.add_function(Some(expr.id), Some(parent), &literal.body.stmts, &framed);
                    }
                }
            }
        }
        scopes.mark_backward_jumps(tree);
        scopes
    }

    /// The scope in which a statement's own expressions are evaluated.
    pub fn of_expressions_in(&self, stmt: Option<&Stmt>) -> ScopeId {
        stmt.map_or(0, |stmt| *self.heads.get(&stmt.id).unwrap_or(&self.around[&stmt.id]))
    }

    /// The scope that declares the snapshots which a statement's lambdas take.
    pub fn of_snapshots_for(&self, stmt: &Stmt) -> ScopeId {
        match &stmt.kind {
            StmtKind::If(_) | StmtKind::Switch(_) => self.of_expressions_in(Some(stmt)),
            _ => self.around[&stmt.id],
        }
    }

    /// The scope that declares a variable, or its box.
    pub fn of_variable<'p>(&self, tree: &Tree<'p>, plan: &BodyPlan, var: &Variable<'p>) -> ScopeId {
        let is_boxed = plan.is_boxed(var.object);
        let (parameters, body) = self.functions[&var.owner.map(|literal| literal.id)];
        if let Some(stmt) = loop_of(tree, var) {
            let is_written = |&mention: &_| tree.assignment_to(written_place(tree, mention)).is_some();
            let is_copied = is_boxed
                || matches!(stmt.kind, StmtKind::For(_))
                || matches!(tree.program.under(var.ty), Type::Array { .. })
                || tree.mentions(var.object).iter().any(is_written);
            return match plan.loop_variable(var.object) {
                LoopVariable::Once if is_boxed => self.around[&stmt.id],
                LoopVariable::Once => self.heads[&stmt.id],
                LoopVariable::PerIteration if is_copied => self.bodies[&stmt.id],
                LoopVariable::PerIteration => self.bodies[&stmt.id] - 1,
            };
        }
        match var.origin {
            Origin::Receiver | Origin::Param(_) if is_boxed => body,
            Origin::Receiver | Origin::Param(_) | Origin::Result => parameters,
            Origin::Variadic => body,
            // C# gives a pattern's variable the lifetime of the whole `switch`.
            Origin::Clause(stmt, clause) if clause.values.len() == 1 && !is_boxed => self.heads[&stmt.id],
            Origin::Clause(_, clause) => self.heads[&clause.id],
            Origin::Statement(stmt) => self.around[&stmt.id],
        }
    }

    fn add(&mut self, parent: Option<ScopeId>, first: Option<&Stmt>, kind: ScopeKind) -> ScopeId {
        self.all.push(Scope { parent, first: first.map(|stmt| stmt.id), kind });
        self.all.len() - 1
    }

    fn place<'p>(&mut self, scope: ScopeId, stmts: impl IntoIterator<Item = &'p Stmt>) {
        self.around.extend(stmts.into_iter().map(|stmt| (stmt.id, scope)));
    }

    fn add_block(&mut self, parent: ScopeId, stmts: &[Stmt], kind: ScopeKind) -> ScopeId {
        let scope = self.add(Some(parent), stmts.first(), kind);
        self.place(scope, stmts);
        scope
    }

    fn add_function(
        &mut self,
        id: Option<NodeId>,
        parent: Option<ScopeId>,
        stmts: &[Stmt],
        framed: &HashSet<Option<NodeId>>,
    ) {
        let parameters = self.add(parent, stmts.first(), ScopeKind::Function(id));
        self.place(parameters, stmts);
        let body = if framed.contains(&id) {
            self.add_block(parameters, stmts, ScopeKind::Block)
        } else {
            parameters
        };
        self.functions.insert(id, (parameters, body));
    }

    fn add_head<'p>(&mut self, stmt: &Stmt, parts: impl IntoIterator<Item = &'p Stmt>) -> ScopeId {
        let head = self.add(Some(self.around[&stmt.id]), Some(stmt), ScopeKind::Block);
        self.heads.insert(stmt.id, head);
        self.place(head, parts);
        head
    }

    fn add_statement(&mut self, stmt: &Stmt) {
        let around = self.around[&stmt.id];
        match &stmt.kind {
            StmtKind::Labeled { stmt, .. } => self.place(around, [&**stmt]),
            StmtKind::Block(block) => _ = self.add_block(around, &block.stmts, ScopeKind::Block),
            StmtKind::If(it) => {
                let head = if it.init.is_some() { self.add_head(stmt, &it.init) } else { around };
                self.add_block(head, &it.then.stmts, ScopeKind::Block);
                self.place(head, &it.otherwise);
            }
            StmtKind::Switch(it) => {
                let head = if it.init.is_some() { self.add_head(stmt, &it.init) } else { around };
                it.clauses.iter().for_each(|clause| _ = self.add_block(head, &clause.body, ScopeKind::Block));
            }
            StmtKind::TypeSwitch(it) => {
                let head = self.add_head(stmt, &it.init);
                for clause in &it.clauses {
                    let scope = self.add_block(head, &clause.body, ScopeKind::Block);
                    self.heads.insert(clause.id, scope);
                }
            }
            StmtKind::Select(clauses) => {
                let head = self.add_head(stmt, clauses.iter().flat_map(|clause| &clause.comm));
                clauses.iter().for_each(|clause| _ = self.add_block(head, &clause.body, ScopeKind::Block));
            }
            StmtKind::For(it) => {
                let head = self.add_head(stmt, it.init.iter().chain(&it.post));
                let body = self.add_block(head, &it.body.stmts, ScopeKind::Iteration);
                self.bodies.insert(stmt.id, body);
            }
            // The variables of a `foreach` have the scope just before its body's.
            StmtKind::Range(it) => {
                let variables = self.add(Some(around), it.body.stmts.first(), ScopeKind::Iteration);
                let body = self.add_block(variables, &it.body.stmts, ScopeKind::Block);
                self.bodies.insert(stmt.id, body);
            }
            _ => {}
        }
    }

    /// Marks the blocks that open between a label and a later `goto` to it, in the label's own scope.
    fn mark_backward_jumps(&mut self, tree: &Tree) {
        let (mut labels, mut starts) = (HashMap::new(), HashMap::new());
        let mut jumps = HashMap::<ScopeId, Vec<std::ops::Range<u32>>>::new();
        for stmt in tree.stmts() {
            starts.insert(stmt.id, stmt.span.start);
            let function = tree.context(stmt.id).literal.map(|literal| literal.id);
            match &stmt.kind {
                StmtKind::Labeled { label, .. } => _ = labels.insert((function, label.name), stmt),
                StmtKind::Goto(label) => {
                    if let Some(target) = labels.get(&(function, label.name)) {
                        // The stretches of one scope are kept apart and in order.
                        let stretches = jumps.entry(self.around[&target.id]).or_default();
                        let mut start = target.span.start;
                        while let Some(overlapped) = stretches.pop_if(|last| last.end > start) {
                            start = start.min(overlapped.start);
                        }
                        stretches.push(start..stmt.span.start + 1);
                    }
                }
                _ => {}
            }
        }
        for scope in self.all.iter_mut().filter(|scope| scope.kind == ScopeKind::Block) {
            if let (Some(first), Some(jumps)) =
                (scope.first, scope.parent.and_then(|parent| jumps.get(&parent)))
                && let start = starts[&first]
                && jumps
                    .get(jumps.partition_point(|it| it.end <= start))
                    .is_some_and(|it| it.contains(&start))
            {
                scope.kind = ScopeKind::Reentered;
            }
        }
    }
}
