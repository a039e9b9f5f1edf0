//! `range` over a function. The body becomes the `yield` closure; a jump out of it is recorded, and made
//! again by the parent once the iterator has returned.

use zhbox_frontend::ast::{Range, Stmt};
use zhbox_frontend::{ObjectId, Symbol, TypeId};

use super::jump::{Breakable, Jump};
use crate::lower::func::Captures;
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, FuncKind, Operand, Place, Terminator};

/// Where an iteration stands. A misbehaving iterator is reported to `runtime.panicRangeState` by the
/// first four.
#[derive(Clone, Copy)]
enum State {
    Stopped,
    Running,
    Exhausted,
    SwallowedPanic,
    Ready,
}

/// What the body of such a loop shares with its parent.
pub(super) struct LoopBody {
    /// Holds 0, or the place from 1 in `jumps` of the jump that ended the loop.
    outcome: Place,
    state: Place,
    jumps: Vec<Jump>,
}

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn range_func(&mut self, stmt: &'p Stmt, range: &'p Range, label: Option<Symbol>) {
        self.order([&range.subject]);
        let iterator = self.operand(&range.subject);
        let yield_ty = self.program.signature(self.ty(&range.subject)).expect("it is a function").params[0];
        let shared = self.declare_shared(range);
        let free = self.unit.uses.free(stmt.id).iter().chain(&shared);
        let mut captures = Captures::of_variables(free.map(|&var| (var, self.frame.vars[&var])).collect());
        let cells = [self.new_cell(TypeId::INT), self.new_cell(TypeId::INT)];
        let [state, outcome] = cells.clone().map(|cell| self.deref(cell, TypeId::INT));
        self.store(state.clone(), int(State::Ready as u64));
        captures.operands.extend(cells.into_iter().chain(self.frame.defers.map(Operand::Local)));

        self.frame.loop_bodies += 1;
        let name = (format!("-range{}", self.frame.loop_bodies), FuncKind::LoopBody, stmt.span);
        let results = self.frame.results.clone();
        let (body, jumps) = self.closure(yield_ty, name, captures, |inner, operands| {
            inner.frame.results = results;
            inner.frame.defers = operands.get(2).and_then(Operand::local);
            let [state, outcome] = [0, 1].map(|index| inner.deref(operands[index].clone(), TypeId::INT));
            inner.frame.jumps.loop_body = Some(LoopBody { outcome, state: state.clone(), jumps: Vec::new() });
            inner.loop_body(range, label, &shared, yield_ty, state);
            inner.frame.jumps.loop_body.take().map(|body| body.jumps).unwrap_or_default()
        });
        emit::loops::call_iterator(self, iterator, body, yield_ty);

        let last = self.load(state.clone());
        let was_swallowed = self.compare(BinaryOp::Eq, last, int(State::Running as u64));
        self.when(was_swallowed, |this| this.raise("panicRangeState", [int(State::SwallowedPanic as u64)]));
        self.store(state, int(State::Exhausted as u64));
        let outcome = self.load(outcome);
        for (number, jump) in (1..).zip(jumps) {
            let is_chosen = self.compare(BinaryOp::Eq, outcome.clone(), int(number));
            self.when(is_chosen, |this| this.jump(jump));
        }
    }

    fn loop_body(
        &mut self,
        range: &'p Range,
        label: Option<Symbol>,
        shared: &[ObjectId],
        ty: TypeId,
        state: Place,
    ) {
        let params = self.take_signature(ty);
        let found = self.load(state.clone());
        self.store(state.clone(), int(State::Running as u64));
        let is_misused = self.compare(BinaryOp::Ne, found.clone(), int(State::Ready as u64));
        self.when(is_misused, |this| this.raise("panicRangeState", [found]));

        self.bind(range, shared, (params.first().cloned(), params.get(1).cloned()));
        let (next, done) = (self.new_block(), self.new_block());
        self.within(Breakable { label, done, next: Some(next) }, |this| this.stmts(&range.body.stmts));
        for (block, after) in [(next, State::Ready), (done, State::Stopped)] {
            self.enter(block);
            self.store(state.clone(), int(after as u64));
            self.end(Terminator::Return(vec![boolean(block == next)]));
        }
    }

    pub(super) fn jump_out_of_loop_body(&mut self, jump: Jump) {
        let body = self.frame.jumps.loop_body.as_mut().expect("the caller has checked");
        body.jumps.push(jump);
        let (outcome, state, number) = (body.outcome.clone(), body.state.clone(), body.jumps.len());
        self.store(outcome, int(number as u64));
        self.store(state, int(State::Stopped as u64));
        self.end(Terminator::Return(vec![boolean(false)]));
    }
}
