//! How each variable of a unit is used, by Go's own rules: what decides whether it can stay in the frame.
//!
//! The body of a `range` over a function counts as a closure here, since it is lowered to one.

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::visit::{Node, for_each_child};
use zhbox_frontend::ast::{Expr, ExprKind, NodeId, Range, Stmt, StmtKind, UnaryOp};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::types::MemberKind;
use zhbox_frontend::{Info, ObjectId, Program, SelectionKind, Span, Type, TypeId, VarKind};

use crate::emit;

/// What is done with one variable.
#[derive(Clone, Copy, Default)]
pub(super) struct VarUse {
    pub is_addressed: bool,
    /// Assigned after its declaration, in whole or in part.
    pub is_assigned: bool,
    pub is_captured: bool,
}

#[derive(Default)]
pub(super) struct Uses {
    vars: HashMap<ObjectId, VarUse>,
    /// The outer variables that each literal or loop body mentions, in order of first mention.
    free: HashMap<NodeId, Vec<ObjectId>>,
    /// The literals that contain a `defer`. `None` is the declaration itself.
    deferring: HashSet<Option<NodeId>>,
    /// The variable that each composite literal is assigned to, if it is.
    holders: HashMap<NodeId, ObjectId>,
}

impl Uses {
    pub fn of<'p>(
        program: &'p Program,
        info: &'p Info,
        type_args: &[TypeId],
        emitted: &emit::Frame<'p>,
        results: &'p [ObjectId],
        roots: impl Iterator<Item = Node<'p>>,
    ) -> Uses {
        let mut scan =
            Scan { program, info, type_args, emitted, results, closures: Vec::new(), uses: Uses::default() };
        roots.for_each(|node| scan.node(node));
        scan.uses
    }

    pub fn var(&self, var: ObjectId) -> VarUse {
        self.vars.get(&var).copied().unwrap_or_default()
    }

    pub fn free(&self, closure: NodeId) -> &[ObjectId] {
        self.free.get(&closure).map_or(&[], Vec::as_slice)
    }

    pub fn holder_of(&self, literal: NodeId) -> Option<ObjectId> {
        self.holders.get(&literal).copied()
    }

    pub fn defers(&self, literal: Option<NodeId>) -> bool {
        self.deferring.contains(&literal)
    }
}

struct Closure {
    id: NodeId,
    span: Span,
    is_loop_body: bool,
    seen: HashSet<ObjectId>,
}

struct Scan<'a, 'p> {
    program: &'p Program,
    info: &'p Info,
    type_args: &'a [TypeId],
    emitted: &'a emit::Frame<'p>,
    /// The results of the innermost function.
    results: &'p [ObjectId],
    closures: Vec<Closure>,
    uses: Uses,
}

impl<'p> Scan<'_, 'p> {
    fn node(&mut self, node: Node<'p>) {
        with_stack(|| match node {
            Node::Expr(expr) => self.expr(expr),
            Node::Stmt(stmt) => self.stmt(stmt),
        });
    }

    fn children(&mut self, node: Node<'p>) {
        for_each_child(node, &mut |child| self.node(child));
    }

    fn expr(&mut self, expr: &'p Expr) {
        match &expr.kind {
            ExprKind::Ident(_) if self.closures.is_empty() => {}
            ExprKind::Ident(_) => {
                if let Some(var) = self.local(expr) {
                    let declared = self.program.object(var).span;
                    let inside = self.closures.iter().rposition(|closure| closure.span.contains(declared));
                    self.capture(var, inside.map_or(0, |index| index + 1));
                }
            }
            ExprKind::FuncLit(_) => {
                let results = self.info.func_lit_vars(expr.id).map_or(&[][..], |vars| &vars.results);
                let outer = std::mem::replace(&mut self.results, results);
                self.closure(expr.id, expr.span, false, |scan| scan.children(Node::Expr(expr)));
                self.results = outer;
                return;
            }
            ExprKind::Unary { op: UnaryOp::Addr, operand } => {
                self.mark(operand, |used| used.is_addressed = true)
            }
            ExprKind::Slice { base, .. } if matches!(self.under(base), Type::Array { .. }) => {
                self.mark(base, |used| used.is_addressed = true);
            }
            ExprKind::Selector { base, .. } => {
                self.written_lambda(expr.id);
                if self.takes_address(expr) {
                    self.mark(base, |used| used.is_addressed = true);
                }
            }
            _ => {}
        }
        self.children(Node::Expr(expr));
    }

    fn stmt(&mut self, stmt: &'p Stmt) {
        if let StmtKind::Assign { targets, values } | StmtKind::Define { targets, values } = &stmt.kind {
            for (target, value) in
                targets.iter().zip(values).filter(|pair| matches!(pair.1.kind, ExprKind::Composite { .. }))
            {
                let holder = self.local(target);
                self.uses.holders.extend(holder.map(|var| (value.id, var)));
            }
        }
        match &stmt.kind {
            StmtKind::Assign { targets, .. } => targets.iter().for_each(|target| self.assigned(target)),
            StmtKind::Define { targets, .. } => {
                let info = self.info;
                targets
                    .iter()
                    .filter(|target| info.def(target.id).is_none())
                    .for_each(|target| self.assigned(target));
            }
            StmtKind::IncDec { target, .. } => self.assigned(target),
            StmtKind::OpAssign { target, .. } => self.assigned(target),
            StmtKind::Go(_) => self.written_lambda(stmt.id),
            StmtKind::Defer(_) => {
                self.written_lambda(stmt.id);
                let literal = self.closures.iter().rfind(|closure| !closure.is_loop_body);
                self.uses.deferring.insert(literal.map(|closure| closure.id));
            }
            StmtKind::Return(_) => {
                let function = self.closures.iter().rposition(|closure| !closure.is_loop_body);
                for &result in self.results {
                    self.uses.vars.entry(result).or_default().is_assigned = true;
                    self.capture(result, function.map_or(0, |index| index + 1));
                }
            }
            StmtKind::Range(range) => return self.range(stmt, range),
            _ => {}
        }
        self.children(Node::Stmt(stmt));
    }

    fn range(&mut self, stmt: &'p Stmt, range: &'p Range) {
        self.node(Node::Expr(&range.subject));
        let iterate = |scan: &mut Self| {
            let is_shared = !range.define
                || !scan.program.file_version(stmt.span.file).has_per_iteration_loop_variables();
            for target in range.key.iter().chain(&range.value) {
                if is_shared {
                    scan.assigned(target);
                }
                scan.node(Node::Expr(target));
            }
            range.body.stmts.iter().for_each(|stmt| scan.node(Node::Stmt(stmt)));
        };
        match self.under(&range.subject) {
            Type::Func(_) => self.closure(stmt.id, stmt.span, true, iterate),
            _ => iterate(self),
        }
    }

    fn closure(&mut self, id: NodeId, span: Span, is_loop_body: bool, scan: impl FnOnce(&mut Self)) {
        self.closures.push(Closure { id, span, is_loop_body, seen: HashSet::new() });
        scan(self);
        self.closures.pop();
    }

    /// Records that every open closure from this index inwards needs the variable.
    fn capture(&mut self, var: ObjectId, outermost: usize) {
        for closure in &mut self.closures[outermost..] {
            if closure.seen.insert(var) {
                self.uses.free.entry(closure.id).or_default().push(var);
                self.uses.vars.entry(var).or_default().is_captured = true;
            }
        }
    }

    /// Notes what is shared with a lambda that go2cs writes where Go has no literal.
    fn written_lambda(&mut self, node: NodeId) {
        for var in self.emitted.shared_with_lambda(node) {
            self.uses.vars.entry(var).or_default().is_captured = true;
        }
    }

    fn assigned(&mut self, target: &Expr) {
        self.mark(target, |used| used.is_assigned = true);
    }

    /// Marks the variable that holds `expr` in its own storage, if one does.
    fn mark(&mut self, mut expr: &Expr, mark: impl FnOnce(&mut VarUse)) {
        loop {
            expr = match &expr.kind {
                ExprKind::Paren(inner) => inner,
                ExprKind::Selector { base, .. }
                    if self.info.selection(expr.id).is_some_and(|s| !s.member.indirect) =>
                {
                    base
                }
                ExprKind::Index { base, .. } if matches!(self.under(base), Type::Array { .. }) => base,
                _ => break,
            };
        }
        if let Some(var) = self.local(expr) {
            mark(self.uses.vars.entry(var).or_default());
        }
    }

    /// Whether a selector is a pointer method of an addressable operand.
    fn takes_address(&self, selector: &Expr) -> bool {
        self.info.selection(selector.id).is_some_and(|selection| {
            selection.kind == SelectionKind::MethodValue
                && !selection.member.indirect
                && matches!(selection.member.kind, MemberKind::Method { pointer_receiver: true, .. })
        })
    }

    fn local(&self, expr: &Expr) -> Option<ObjectId> {
        let var = self.info.object(expr.as_ident()?.id)?;
        self.program.object(var).var_kind().is_some_and(|kind| kind != VarKind::Global).then_some(var)
    }

    fn under(&self, expr: &Expr) -> &'p Type {
        let ty = self.info.type_of(expr.id);
        self.program.under(if self.type_args.is_empty() {
            ty
        } else {
            self.program.subst(ty, self.type_args)
        })
    }
}
