//! `for`, and the shape that every loop has.

use zhbox_frontend::ast::{Expr, For, StmtKind};
use zhbox_frontend::{ObjectId, Symbol};

use super::jump::Breakable;
use crate::lower::prelude::*;
use crate::mir::{Block, Terminator};

impl<'p> Lowerer<'_, 'p> {
    /// Lays out a loop with its test last, so that an iteration takes one jump. `body` gets the block for
    /// `continue`, and must enter it.
    pub(super) fn looped(
        &mut self,
        label: Option<Symbol>,
        test: impl FnOnce(&mut Self, Block, Block),
        body: impl FnOnce(&mut Self, Block),
    ) {
        let [top, next, check, done] = [(); 4].map(|()| self.new_block());
        self.end_and_enter(Terminator::Goto(check), top);
        self.within(Breakable { label, done, next: Some(next) }, |this| body(this, next));
        self.tick();
        self.enter(check);
        test(self, top, done);
        self.enter(done);
    }

    pub(super) fn for_stmt(&mut self, stmt: &'p For, label: Option<Symbol>) {
        self.optional(&stmt.init);
        self.call_ahead(&stmt.cond, true);
        let vars: Vec<ObjectId> = match stmt.init.as_ref().map(|init| &init.kind) {
            Some(StmtKind::Define { targets, .. }) => self.defined(targets.iter()),
            _ => Vec::new(),
        };
        let test = |this: &mut Self, top, done| match &stmt.cond {
            Some(cond) => this.branch(cond, top, done),
            None => this.goto(top),
        };
        self.looped(label, test, |this, next| {
            emit::boxes::begin_iteration(this, &vars);
            this.stmts(&stmt.body.stmts);
            this.enter(next);
            for &var in &vars {
                if emit::loops::is_renewed(this, var) {
                    this.renew(var);
                }
            }
            this.optional(&stmt.post);
        });
    }

    pub(super) fn defined(&self, targets: impl Iterator<Item = &'p Expr>) -> Vec<ObjectId> {
        targets.filter(|target| !target.is_blank()).filter_map(|target| self.info().def(target.id)).collect()
    }
}
