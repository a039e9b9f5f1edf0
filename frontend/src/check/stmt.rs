//! Statements. Checking one also tells whether it is a terminating statement.

use super::jumps::BlockPlace;
use super::*;
use crate::ast::{Block, Decl, For, If};

/// The clause of a switch whose statements are being checked, for the sake of `fallthrough`.
#[derive(Clone, Copy)]
pub(super) enum Clause {
    Inner,
    Last,
    OfTypeSwitch,
}

impl<'a> Checker<'a> {
    /// Checks a list of statements in the innermost block.
    pub(super) fn stmts(&mut self, stmts: &'a [Stmt], clause: Option<Clause>) -> bool {
        let (Some(first), Some(last)) = (stmts.first(), stmts.last()) else { return false };
        let place = BlockPlace { extent: Some(first.span.to(last.span)), last_declaration: None };
        let outer = std::mem::replace(&mut self.func.jumps.block, place);
        let mut terminates = false;
        for stmt in stmts {
            terminates = with_stack(|| self.stmt(stmt, None, clause.filter(|_| stmt.id == last.id)));
            if declares_variables(stmt) {
                self.func.jumps.block.last_declaration = Some(stmt.span);
            }
        }
        self.func.jumps.block = outer;
        terminates
    }

    pub(super) fn block(&mut self, block: &'a Block) -> bool {
        self.in_block(|checker| checker.stmts(&block.stmts, None))
    }

    /// Checks the optional simple statement of a header.
    pub(super) fn simple_stmt(&mut self, stmt: &'a Option<Stmt>) {
        stmt.as_ref().map(|stmt| self.stmt(stmt, None, None));
    }

    /// `ends` is the clause that the statement is the last of.
    fn stmt(&mut self, stmt: &'a Stmt, label: Option<Symbol>, ends: Option<Clause>) -> bool {
        let span = stmt.span;
        match &stmt.kind {
            StmtKind::Empty => {}
            StmtKind::Decl(decl) => self.local_decl(decl),
            StmtKind::Labeled { label, stmt } => {
                self.declare_label(*label);
                return with_stack(|| {
                    self.stmt(stmt, Some(label.name).filter(|name| !name.is_blank()), ends)
                });
            }
            StmtKind::Expr(expr) => return self.expr_stmt(expr),
            StmtKind::Send { chan, value } => _ = self.send(chan, value),
            StmtKind::IncDec { op, target } => _ = self.inc_dec(*op, target),
            StmtKind::Assign { targets, values } => self.assignment(span, targets, values),
            StmtKind::OpAssign { op, target, value } => _ = self.op_assign(*op, target, value),
            StmtKind::Define { targets, values } => self.definition(span, targets, values),
            StmtKind::Go(call) => self.suspended_call("go", call),
            StmtKind::Defer(call) => self.suspended_call("defer", call),
            StmtKind::Return(values) => self.return_stmt(span, values),
            StmtKind::Break(label) => self.break_or_continue(span, *label, true),
            StmtKind::Continue(label) => self.break_or_continue(span, *label, false),
            StmtKind::Goto(label) => self.goto(*label),
            StmtKind::Fallthrough => self.fallthrough(span, ends),
            StmtKind::Block(block) => return self.block(block),
            StmtKind::If(stmt) => return self.in_block(|checker| checker.if_stmt(stmt)),
            StmtKind::Switch(switch) => {
                return self.unless_left(label, false, |checker| checker.switch(switch));
            }
            StmtKind::TypeSwitch(switch) => {
                return self.unless_left(label, false, |checker| checker.type_switch(switch));
            }
            StmtKind::Select(clauses) => {
                return self.unless_left(label, false, |checker| checker.select(clauses));
            }
            StmtKind::For(stmt) => return self.unless_left(label, true, |checker| checker.for_stmt(stmt)),
            StmtKind::Range(stmt) => _ = self.breakable(label, true, |checker| checker.range(stmt)),
        }
        matches!(stmt.kind, StmtKind::Return(_) | StmtKind::Goto(_) | StmtKind::Fallthrough)
    }

    /// Checks a statement that terminates if `check` says so and no `break` leaves it.
    fn unless_left(
        &mut self,
        label: Option<Symbol>,
        is_loop: bool,
        check: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        self.breakable(label, is_loop, check) == (true, false)
    }

    fn fallthrough(&mut self, span: Span, ends: Option<Clause>) {
        match ends {
            Some(Clause::Inner) => {}
            Some(Clause::Last) => error!(self, span, "cannot fallthrough final case in switch"),
            Some(Clause::OfTypeSwitch) => error!(self, span, "cannot fallthrough in type switch"),
            None => error!(self, span, "fallthrough statement out of place"),
        }
    }

    /// The mode of what a checked call calls.
    fn callee_mode(&self, expr: &Expr) -> Option<Mode> {
        if let ExprKind::Call { func, .. } = &expr.unparen().kind {
            Some(self.info.mode(func.id))
        } else {
            None
        }
    }

    fn expr_stmt(&mut self, expr: &'a Expr) -> bool {
        let (x, callee) = (self.raw_expr(expr, None), self.callee_mode(expr));
        let has_effect = match callee {
            Some(Mode::Builtin(builtin)) => builtin.is_statement(),
            Some(mode) => mode != Mode::Type,
            None => matches!(expr.unparen().kind, ExprKind::Unary { op: UnaryOp::Recv, .. }),
        };
        if let Some(x) = x.filter(|_| !has_effect)
            && self.require_single_value(&x).is_some()
        {
            error!(self, expr.span, "{} is not used", self.describe(&x))
        }
        callee == Some(Mode::Builtin(Builtin::Panic))
    }

    fn suspended_call(&mut self, keyword: &str, call: &'a Expr) {
        let is_valid = self.raw_expr(call, None).is_some();
        match self.callee_mode(call) {
            _ if matches!(call.kind, ExprKind::Paren(_)) => {
                error!(self, call.span, "expression in {keyword} must not be parenthesized")
            }
            None => error!(self, call.span, "expression in {keyword} must be function call"),
            Some(Mode::Type) => error!(self, call.span, "{keyword} requires function call, not conversion"),
            Some(Mode::Builtin(builtin)) if is_valid && !builtin.is_statement() => {
                error!(self, call.span, "{keyword} discards result of {}", self.source(call))
            }
            _ => {}
        }
    }

    fn send(&mut self, chan: &'a Expr, value: &'a Expr) -> Option<()> {
        let (chan, value) = (self.expr(chan), self.expr(value));
        let elem = self.channel_elem(&chan?, ChanDir::Send)?;
        self.assign(&mut value?, elem, "send")
    }

    fn inc_dec(&mut self, op: BinaryOp, target: &'a Expr) -> Option<()> {
        let x = self.expr(target)?;
        if !self.program.all_basic(x.ty, BasicKind::is_numeric) {
            return self.invalid_operation(&x, &format!("{0}{0} of non-numeric", op.as_str()));
        }
        self.require_assignable_place(&x)
    }

    fn op_assign(&mut self, op: BinaryOp, target: &'a Expr, value: &'a Expr) -> Option<()> {
        let (x, y) = (self.expr(target), self.expr(value));
        self.require_assignable_place(x.as_ref()?)?;
        self.binary(target, x?, op, y?).map(drop)
    }

    fn condition(&mut self, expr: &'a Expr, keyword: &str) {
        match self.expr(expr) {
            Some(mut x) if self.program.all_basic(x.ty, BasicKind::is_boolean) => {
                _ = self.default_type(&mut x)
            }
            Some(x) if !self.program.is_invalid(x.ty) => {
                error!(self, expr.span, "non-boolean condition in {keyword} statement")
            }
            _ => {}
        }
    }

    fn if_stmt(&mut self, stmt: &'a If) -> bool {
        self.simple_stmt(&stmt.init);
        self.condition(&stmt.cond, "if");
        self.block(&stmt.then)
            & stmt.otherwise.as_ref().is_some_and(|other| with_stack(|| self.stmt(other, None, None)))
    }

    fn for_stmt(&mut self, stmt: &'a For) -> bool {
        self.simple_stmt(&stmt.init);
        stmt.cond.as_ref().inspect(|cond| self.condition(cond, "for"));
        self.simple_stmt(&stmt.post);
        self.block(&stmt.body);
        stmt.cond.is_none()
    }
}

fn declares_variables(mut stmt: &Stmt) -> bool {
    while let StmtKind::Labeled { stmt: inner, .. } = &stmt.kind {
        stmt = inner;
    }
    matches!(stmt.kind, StmtKind::Define { .. } | StmtKind::Decl(Decl::Var(_)))
}
