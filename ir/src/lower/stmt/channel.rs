//! Sends, receives and `select`. The runtime does the work.

use zhbox_frontend::ast::{CommClause, Expr, ExprKind, StmtKind};
use zhbox_frontend::{Symbol, TypeId};

use super::jump::Breakable;
use crate::lower::prelude::*;
use crate::mir::{Operand, Place, Rvalue, Terminator};

/// A case of a `select`, with its operands evaluated.
struct Case<'p> {
    channel: Operand,
    /// Holds the value to send, or gets the one received.
    buffer: Place,
    is_send: bool,
    targets: &'p [Expr],
}

impl<'p> Lowerer<'_, 'p> {
    fn send_case(&mut self, channel: &'p Expr, value: &'p Expr) -> Case<'p> {
        self.order([channel, value]);
        let elem = self.elem(self.ty(channel));
        let (channel, value, buffer) = (self.operand(channel), self.owned(value, elem), self.temp(elem));
        self.store(buffer.clone(), value);
        Case { channel, buffer, is_send: true, targets: &[] }
    }

    fn receive_case(&mut self, receive: &'p Expr, targets: &'p [Expr]) -> Case<'p> {
        let ExprKind::Unary { operand, .. } = &receive.unparen().kind else {
            unreachable!("the checker wants a receive here")
        };
        self.order([&**operand]);
        let (channel, buffer) = (self.operand(operand), self.temp(self.elem(self.ty(operand))));
        Case { channel, buffer, is_send: false, targets }
    }

    pub(super) fn send(&mut self, channel: &'p Expr, value: &'p Expr) {
        let case = self.send_case(channel, value);
        let address = self.borrow(case.buffer.clone());
        self.runtime("chansend", [case.channel, address]);
        self.vacate(case.buffer);
    }

    /// A buffer's address is taken, so it lasts as long as its frame. What has passed through it must not.
    fn vacate(&mut self, buffer: Place) {
        if self.layout(buffer.ty).has_pointers {
            let nothing = zero(buffer.ty);
            self.store(buffer, nothing);
        }
    }

    fn take_received(&mut self, buffer: Place) -> Operand {
        let value = self.load(buffer.clone());
        self.vacate(buffer);
        value
    }

    /// The value received, and whether it was sent.
    pub(in crate::lower) fn receive_from(&mut self, channel: &'p Expr) -> Values {
        let (buffer, channel) = (self.temp(self.elem(self.ty(channel))), self.operand(channel));
        let address = self.borrow(buffer.clone());
        let was_sent = self.runtime("chanrecv", [channel, address]).remove(0);
        [self.take_received(buffer), was_sent].into()
    }

    pub(super) fn select(&mut self, clauses: &'p [CommClause], label: Option<Symbol>) {
        let comms = || clauses.iter().filter_map(|clause| clause.comm.as_ref());
        let cases: Vec<Case> = comms()
            .map(|comm| {
                self.at(comm.span, |this| match &comm.kind {
                    StmtKind::Send { chan, value } => this.send_case(chan, value),
                    StmtKind::Expr(receive) => this.receive_case(receive, &[]),
                    StmtKind::Assign { targets, values } | StmtKind::Define { targets, values } => {
                        this.receive_case(&values[0], targets)
                    }
                    _ => unreachable!("the checker wants a send or a receive here"),
                })
            })
            .collect();
        let (record_ty, count) = (self.runtime_type("selectCase"), int(cases.len() as u64));
        let records = self.new_run(record_ty, count.clone());
        for (index, case) in (0..).zip(&cases) {
            let first = self.spill(records.clone());
            let record = self.unchecked(first, int(index), record_ty);
            let buffer = self.borrow(case.buffer.clone());
            if case.is_send {
                emit::replacements::offer(self, case.buffer.ty);
            }
            for (field, value) in
                [case.channel.clone(), buffer, boolean(case.is_send)].into_iter().enumerate()
            {
                self.store(self.field(record.clone(), field), value);
            }
        }
        let outcome = self.runtime("selectgo", [records, count, boolean(cases.len() == clauses.len())]);
        cases.iter().filter(|case| case.is_send).for_each(|case| self.vacate(case.buffer.clone()));

        let (blocks, done): (Vec<_>, _) =
            (clauses.iter().map(|_| self.new_block()).collect(), self.new_block());
        let with_comm = clauses.iter().zip(&blocks).filter(|(clause, _)| clause.comm.is_some());
        let table = (0..).zip(with_comm.map(|(_, &block)| block)).collect();
        let default = clauses.iter().position(|clause| clause.comm.is_none());
        let otherwise = default.map_or(done, |index| blocks[index]);
        self.end(Terminator::Switch { value: outcome[0].clone(), cases: table, otherwise });
        let mut cases = cases.into_iter();
        self.within(Breakable { label, done, next: None }, |this| {
            for (clause, block) in clauses.iter().zip(blocks) {
                this.enter(block);
                if let Some((comm, case)) = clause.comm.as_ref().and_then(|comm| Some((comm, cases.next()?)))
                {
                    emit::funcs::before_statement(this, comm.id);
                    let ok = this.eval(Rvalue::Use(outcome[1].clone()), TypeId::BOOL);
                    let values = [this.take_received(case.buffer), ok];
                    this.assign_pair(case.targets.iter().zip(values).collect());
                }
                this.stmts(&clause.body);
                this.goto(done);
            }
        });
        self.enter(done);
    }
}
