//! Statements.

mod assign;
mod channel;
mod defer;
mod jump;
mod loops;
mod range;
mod range_func;
mod switch;

use zhbox_frontend::Symbol;
use zhbox_frontend::ast::{Decl, Expr, Ident, If, Stmt, StmtKind, ValueSpec};

pub(super) use jump::Jumps;

use self::jump::Jump;
use crate::lower::prelude::*;
use crate::mir::Terminator;

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn stmts(&mut self, stmts: &'p [Stmt]) {
        // A forward `goto` must know that its label is in this function, and not in one around it.
        for mut stmt in stmts {
            while let StmtKind::Labeled { label, stmt: inner } = &stmt.kind {
                self.declare_label(label.name);
                stmt = inner;
            }
        }
        emit::funcs::scope(self, |this| stmts.iter().for_each(|stmt| this.stmt(stmt)));
    }

    fn stmt(&mut self, stmt: &'p Stmt) {
        self.labeled(stmt, None);
    }

    fn optional(&mut self, stmt: &'p Option<Stmt>) {
        stmt.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn labeled(&mut self, stmt: &'p Stmt, label: Option<Symbol>) {
        self.at(stmt.span, |this| {
            this.trace_statement();
            emit::funcs::before_statement(this, stmt.id);
            emit::stack::appends::before_statement(this, stmt.id);
            this.stmt_kind(stmt, label);
        });
    }

    fn stmt_kind(&mut self, stmt: &'p Stmt, label: Option<Symbol>) {
        let name = |label: &Option<Ident>| label.map(|label| label.name);
        match &stmt.kind {
            StmtKind::Expr(expr) => self.call_ahead([expr], false),
            StmtKind::OpAssign { value, .. } => self.call_ahead([&**value], false),
            StmtKind::Assign { values, .. } | StmtKind::Define { values, .. } | StmtKind::Return(values) => {
                self.call_ahead(values, false)
            }
            _ => {}
        }
        match &stmt.kind {
            StmtKind::Empty | StmtKind::Fallthrough | StmtKind::Decl(Decl::Type(_) | Decl::Func(_)) => {}
            StmtKind::Decl(Decl::Const(specs)) => specs.iter().for_each(|spec| self.const_spec(spec)),
            StmtKind::Decl(Decl::Var(specs)) => specs.iter().for_each(|spec| self.var_spec(spec)),
            StmtKind::Labeled { label, stmt } => {
                self.enter_label(label.name);
                self.labeled(stmt, Some(label.name));
            }
            StmtKind::Expr(expr) => {
                self.order([expr]);
                self.values(expr);
            }
            StmtKind::Send { chan, value } => self.send(chan, value),
            StmtKind::IncDec { op, target } => self.op_assign(*op, target, None),
            StmtKind::OpAssign { op, target, value } => self.op_assign(*op, target, Some(value)),
            StmtKind::Assign { targets, values } | StmtKind::Define { targets, values } => {
                self.assignment(targets, values);
            }
            StmtKind::Go(call) => self.go(stmt, call),
            StmtKind::Defer(call) => self.defer(stmt, call),
            StmtKind::Return(values) => self.return_stmt(values),
            StmtKind::Break(label) => self.jump(Jump::Break(name(label))),
            StmtKind::Continue(label) => self.jump(Jump::Continue(name(label))),
            StmtKind::Goto(label) => self.jump(Jump::Goto(label.name)),
            StmtKind::Block(block) => self.stmts(&block.stmts),
            StmtKind::If(if_stmt) => self.if_stmt(if_stmt),
            StmtKind::Switch(switch) => self.switch(switch, label),
            StmtKind::TypeSwitch(switch) => self.type_switch(switch, label),
            StmtKind::Select(clauses) => self.select(clauses, label),
            StmtKind::For(for_stmt) => self.for_stmt(for_stmt, label),
            StmtKind::Range(range) => self.range(stmt, range, label),
        }
    }

    fn const_spec(&mut self, spec: &'p ValueSpec) {
        for name in &spec.names {
            let value = self.info().def(name.id).and_then(|constant| self.program.const_value(constant));
            if let Some(bytes) = value.and_then(|value| value.as_bytes()) {
                emit::strings::literal(self, name.id, bytes);
            }
        }
    }

    fn var_spec(&mut self, spec: &'p ValueSpec) {
        let vars: Vec<_> = spec.names.iter().filter_map(|name| self.info().def(name.id)).collect();
        if spec.values.is_empty() {
            return vars.into_iter().for_each(|var| self.declare_zero(var));
        }
        let types: Vec<_> = vars.iter().map(|&var| self.var_type(var)).collect();
        self.call_ahead(&spec.values, false);
        let values = self.right_side(&spec.values, &types);
        vars.into_iter().zip(values).for_each(|(var, value)| self.define(var, value));
    }

    fn if_stmt(&mut self, stmt: &'p If) {
        self.optional(&stmt.init);
        self.call_ahead([&stmt.cond], false);
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.branch(&stmt.cond, then, otherwise);
        self.enter(then);
        self.stmts(&stmt.then.stmts);
        let Some(alternative) = &stmt.otherwise else { return self.enter(otherwise) };
        let done = self.new_block();
        self.end_and_enter(Terminator::Goto(done), otherwise);
        self.stmt(alternative);
        self.enter(done);
    }

    fn return_stmt(&mut self, exprs: &'p [Expr]) {
        if !exprs.is_empty() {
            let results = self.frame.results.clone();
            let types: Vec<_> = results.iter().map(|&result| self.var_type(result)).collect();
            let values = self.right_side(exprs, &types);
            if !self.results_are_visible() {
                return self.end(Terminator::Return(values.into_vec()));
            }
            let values: Vec<_> = values.into_iter().map(|value| self.snapshot(value)).collect();
            for (result, value) in results.into_iter().zip(values) {
                let place = self.var_place(result);
                self.store(place, value);
            }
        }
        self.jump(Jump::Return);
    }
}
