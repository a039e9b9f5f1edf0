//! Which functions .NET's JIT inlines. It weighs their IL, for which the size of their syntax stands in here.

use hashbrown::HashMap;
use zhbox_frontend::ast::visit::{Node, walk_block};
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, StmtKind};
use zhbox_frontend::{Builtin, FuncId, Mode, Program, Type};

use super::tree::{Tree, call_parts};
use super::typing::Method;
use super::{Ownership, Param, Planner, Unit, escapes};

/// The most expressions and statements in a function that is inlined. It is fitted to measurements.
const MOST_NODES: usize = 40;
/// The same for its `if` statements and short-circuit operators, which end basic blocks.
const MOST_BRANCHES: usize = 3;
/// The most weight that a function has if a loop alone makes it worth inlining. It is fitted in the same way.
const MOST_WEIGHT_IN_LOOP: usize = 30;
/// What a call of `append` adds to the weight, beside its nodes, for the array and the conversions around it.
const APPEND_WEIGHT: usize = 8;
/// How many levels of inlining are followed.
pub(super) const DEPTH: usize = 3;

/// What a copy of a function brings into its caller.
#[derive(Default)]
pub(super) struct Inlinee {
    /// Whether it boxes a header for `len` or `cap`.
    measures_header: bool,
    callees: Vec<FuncId>,
    /// The parameters that it only calls, each with those that it gives the value to.
    called: HashMap<usize, Vec<Param>>,
}

impl Inlinee {
    pub fn new(tree: &Tree) -> Self {
        if !matches!(tree.unit, Unit::Func(func) if weight(tree.program, func).is_some()) {
            return Inlinee::default();
        }
        let is_wrapped =
            |expr| matches!(tree.program.ty(tree.type_of(expr)), Type::Named(_) | Type::Param(_));
        Inlinee {
            measures_header: tree.exprs().any(|expr| tree.is_measured(expr) && is_wrapped(expr)),
            callees: tree.exprs().filter_map(|expr| static_callee(tree, expr)).collect(),
            called: escapes::calls_given_parameters(tree),
        }
    }
}

impl Planner<'_> {
    /// Whether an inlined call of `func` brings along the header that `len` or `cap` boxes.
    pub fn inlines_header(&self, func: FuncId) -> bool {
        self.inlines_header_within(func, DEPTH)
    }

    fn inlines_header_within(&self, func: FuncId, depth: usize) -> bool {
        self.inlinee(func, depth).filter(|_| self.is_inlined_in_loop(func)).is_some_and(|it| {
            it.measures_header
                || it.callees.iter().any(|&callee| self.inlines_header_within(callee, depth - 1))
        })
    }

    /// Whether each of these parameters belongs to a function that is inlined, and does nothing with it but call it.
    pub(super) fn only_call(&self, params: &[Param], depth: usize) -> bool {
        params.iter().all(|param| {
            let onward = self.inlinee(param.func, depth).and_then(|it| it.called.get(&param.index));
            onward.is_some_and(|onward| self.only_call(onward, depth - 1))
        })
    }

    fn inlinee(&self, func: FuncId, depth: usize) -> Option<&Inlinee> {
        (depth > 0 && self.weight(func).is_some()).then(|| &self.summary(Unit::Func(func)).inlinee)
    }

    /// Whether a function is inlined for no better reason than that a loop calls it.
    pub(super) fn is_inlined_in_loop(&self, func: FuncId) -> bool {
        self.weight(func).is_some_and(|weight| weight <= MOST_WEIGHT_IN_LOOP)
    }

    fn weight(&self, func: FuncId) -> Option<usize> {
        let is_converted =
            self.program.func_decl(func).body.is_some() && self.ownership(func) == Ownership::Converted;
        is_converted.then(|| weight(self.program, func))?
    }
}

/// What stands for the size of a function's code, if it is small enough to be inlined at all.
fn weight(program: &Program, func: FuncId) -> Option<usize> {
    // Its prologue, which unpacks the span, is too much IL already.
    if program.signature(program.func_header(func).ty).is_some_and(|it| it.variadic) {
        return None;
    }
    let body = program.body(func);
    let (mut nodes, mut branches, mut appends, mut is_plain) = (0, 0, 0, body.diagnostics.is_empty());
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
                _ if !is_plain => {}
                _ => match body.info.mode(expr.id) {
                    Mode::Builtin(Builtin::Append) => appends += 1,
                    mode => is_plain = mode != Mode::Builtin(Builtin::Recover),
                },
            },
        }
        is_plain && nodes <= MOST_NODES
    });
    (is_plain && nodes <= MOST_NODES && branches <= MOST_BRANCHES).then_some(nodes + appends * APPEND_WEIGHT)
}

/// The function or method that a call is bound to at compile time.
pub(super) fn static_callee(tree: &Tree, call: &Expr) -> Option<FuncId> {
    let (callee, _) = call_parts(call).filter(|_| !tree.is_deferred(call))?;
    match tree.method(callee) {
        Some(Method::Pointer(method) | Method::Value(method)) => Some(method),
        _ => tree.declared_callee(callee).map(|(func, _)| func),
    }
}
