//! Which functions .NET's JIT inlines. It weighs their IL, for which the size of their syntax stands in here.

use zhbox_frontend::ast::visit::{Node, walk_block};
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, StmtKind};
use zhbox_frontend::{Builtin, FuncId, Mode, Type};

use super::tree::{Tree, call_parts};
use super::typing::Method;
use super::{Ownership, Planner, Unit};

/// The most expressions and statements in a function that is inlined. It is fitted to measurements.
const MOST_NODES: usize = 40;
/// The same for its `if` statements and short-circuit operators, which end basic blocks.
const MOST_BRANCHES: usize = 3;
/// How many levels of inlining are followed.
pub(super) const DEPTH: usize = 3;

impl<'p> Planner<'p> {
    /// Whether an inlined call of `func` brings along the header that `len` or `cap` boxes.
    pub fn inlines_header(&self, func: FuncId) -> bool {
        self.inlines_header_within(func, DEPTH)
    }

    fn inlines_header_within(&self, func: FuncId, depth: usize) -> bool {
        let Some(tree) = self.inlined(func).filter(|_| depth > 0) else { return false };
        let is_wrapped =
            |expr| matches!(self.program.ty(tree.type_of(expr)), Type::Named(_) | Type::Param(_));
        tree.exprs().any(|expr| {
            tree.is_measured(expr) && is_wrapped(expr)
                || static_callee(&tree, expr)
                    .is_some_and(|callee| self.inlines_header_within(callee, depth - 1))
        })
    }

    /// The syntax of a function, if its callers get a copy of it.
    pub(super) fn inlined(&self, func: FuncId) -> Option<Tree<'p>> {
        self.is_inlined(func).then(|| Tree::new(self.program, Unit::Func(func)))
    }

    pub(super) fn is_inlined(&self, func: FuncId) -> bool {
        if self.program.func_decl(func).body.is_none() || self.ownership(func) != Ownership::Converted {
            return false;
        }
        // Its prologue, which unpacks the span, is too much IL already.
        if self.program.signature(self.program.func_header(func).ty).is_some_and(|it| it.variadic) {
            return false;
        }
        let body = self.program.body(func);
        let (mut nodes, mut branches, mut is_plain) = (0, 0, body.diagnostics.is_empty());
        walk_block(&body.block, &mut |node| {
            nodes += 1;
            match node {
                Node::Stmt(stmt) => match stmt.kind {
                    StmtKind::If(_) => branches += 1,
                    StmtKind::For(_) | StmtKind::Range(_) | StmtKind::Goto(_) => is_plain = false,
                    StmtKind::Switch(_) | StmtKind::TypeSwitch(_) | StmtKind::Select(_) => is_plain = false,
                    StmtKind::Defer(_) | StmtKind::Go(_) => is_plain = false,
                    _ => {}
                },
                Node::Expr(expr) => match expr.kind {
                    ExprKind::Binary { op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, .. } => branches += 1,
                    ExprKind::FuncLit(_) => is_plain = false,
                    _ => is_plain = is_plain && body.info.mode(expr.id) != Mode::Builtin(Builtin::Recover),
                },
            }
            is_plain && nodes <= MOST_NODES
        });
        is_plain && nodes <= MOST_NODES && branches <= MOST_BRANCHES
    }
}

/// The function or method that a call is bound to at compile time.
pub(super) fn static_callee(tree: &Tree, call: &Expr) -> Option<FuncId> {
    let (callee, _) = call_parts(call).filter(|_| !tree.is_deferred(call))?;
    match tree.method(callee) {
        Some(Method::Pointer(method) | Method::Value(method)) => Some(method),
        _ => tree.declared_callee(callee).map(|(func, _)| func),
    }
}
