//! Expression switches and type switches.

use hashbrown::HashSet;
use zhbox_frontend::ast::{CaseClause, Expr, Stmt, StmtKind, Switch, TypeSwitch};
use zhbox_frontend::{Mode, Symbol};

use super::jump::Breakable;
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Block, Operand, Rvalue, Terminator};

/// The blocks of a switch's clauses.
struct Clauses {
    blocks: Vec<Block>,
    /// The `default` clause, or else `done`.
    otherwise: Block,
    done: Block,
}

impl<'p> Lowerer<'_, 'p> {
    fn clause_blocks(&mut self, clauses: &[CaseClause]) -> Clauses {
        let blocks: Vec<_> = clauses.iter().map(|_| self.new_block()).collect();
        let done = self.new_block();
        let otherwise =
            clauses.iter().position(|clause| clause.values.is_empty()).map_or(done, |index| blocks[index]);
        Clauses { blocks, otherwise, done }
    }

    fn clause_bodies(
        &mut self,
        clauses: &'p [CaseClause],
        targets: &Clauses,
        label: Option<Symbol>,
        mut begin: impl FnMut(&mut Self, &'p CaseClause),
    ) {
        self.within(Breakable { label, done: targets.done, next: None }, |this| {
            for (clause, &block) in clauses.iter().zip(&targets.blocks) {
                this.enter(block);
                begin(this, clause);
                this.stmts(&clause.body);
                if !falls_through(&clause.body) {
                    this.goto(targets.done);
                }
            }
        });
        self.enter(targets.done);
    }

    pub(super) fn switch(&mut self, switch: &'p Switch, label: Option<Symbol>) {
        self.optional(&switch.init);
        self.order(&switch.tag);
        let tag = switch.tag.as_ref().map(|tag| emit::promotion::uncast(self, tag));
        let targets = self.clause_blocks(&switch.clauses);
        let cases = switch.clauses.iter().zip(&targets.blocks);
        let cases = cases.flat_map(|(clause, &block)| clause.values.iter().map(move |value| (value, block)));

        let is_integer =
            |tag: &Operand| self.program.basic(self.type_of(tag)).is_some_and(|kind| kind.is_integer());
        let bits = |(value, block): (&'p Expr, Block)| {
            Some((self.info().constant(value.id)?.as_i128()? as u64, block))
        };
        let table = tag.clone().filter(is_integer).zip(cases.clone().map(bits).collect::<Option<Vec<_>>>());
        if let Some((value, mut cases)) = table {
            // In generic code two constants can turn out equal, and the first wins.
            let mut seen = HashSet::new();
            cases.retain(|case| seen.insert(case.0));
            self.end(Terminator::Switch { value, cases, otherwise: targets.otherwise });
        } else {
            for (value, block) in cases {
                let next = self.new_block();
                self.at(value.span, |this| match &tag {
                    Some(tag) => {
                        this.order([value]);
                        let condition = emit::numbers::match_constant(this, tag, value)
                            .unwrap_or_else(|| this.equals_expr(tag.clone(), value));
                        this.goto_if(condition, block);
                    }
                    None if this.program.is_interface(this.ty(value)) => {
                        let condition = this.equals_expr(boolean(true), value);
                        this.goto_if(condition, block);
                    }
                    None => this.branch(value, block, next),
                });
                self.enter(next);
            }
            self.goto(targets.otherwise);
        }
        self.clause_bodies(&switch.clauses, &targets, label, |_, _| {});
    }

    pub(super) fn type_switch(&mut self, switch: &'p TypeSwitch, label: Option<Symbol>) {
        self.optional(&switch.init);
        self.order([&switch.subject]);
        let subject = self.operand(&switch.subject);
        let subject = self.eval(Rvalue::Use(subject), self.ty(&switch.subject));
        let dynamic = self.word(&subject, Word::Type);
        let targets = self.clause_blocks(&switch.clauses);
        for (clause, &block) in switch.clauses.iter().zip(&targets.blocks) {
            for case in &clause.values {
                let condition = match self.info().mode(case.id) {
                    Mode::Nil => self.compare_zero(BinaryOp::Eq, &dynamic),
                    _ => self.at(case.span, |this| this.holds(&subject, &dynamic, this.ty(case))),
                };
                if !self.is_nil(case) {
                    self.at(case.span, |this| {
                        emit::interfaces::try_case(this, &subject, this.ty(case), condition.clone())
                    });
                }
                self.goto_if(condition, block);
                self.at(case.span, |this| {
                    emit::identity::try_narrower_case(
                        this,
                        &switch.clauses,
                        case,
                        (&subject, &dynamic),
                        block,
                    )
                });
            }
        }
        self.goto(targets.otherwise);
        self.clause_bodies(&switch.clauses, &targets, label, |this, clause| {
            let Some(var) = this.info().clause_var(clause.id) else { return };
            let value = match &clause.values[..] {
                [case] if !this.is_nil(case) => this.narrow(subject.clone(), this.ty(case)),
                _ => this.eval(Rvalue::Use(subject.clone()), this.var_type(var)),
            };
            this.define(var, value);
        });
    }
}

fn falls_through(body: &[Stmt]) -> bool {
    let mut last = body.iter().rfind(|stmt| !matches!(stmt.kind, StmtKind::Empty));
    while let Some(StmtKind::Labeled { stmt, .. }) = last.map(|stmt| &stmt.kind) {
        last = Some(stmt);
    }
    last.is_some_and(|stmt| matches!(stmt.kind, StmtKind::Fallthrough))
}
