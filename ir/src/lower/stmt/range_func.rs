//! `range` over a function. The body becomes the `yield` closure; a jump out of it is recorded, and made
//! again by the parent once the iterator has returned.

use zhbox_frontend::ast::{Range, Stmt};
use zhbox_frontend::{ObjectId, Symbol, TypeId};

use super::jump::{Breakable, Jump};
use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::builder::{boolean, int};
use crate::lower::func::Captures;
use crate::mir::{BinaryOp, Callee, FuncKind, Operand, Place, Terminator, Ty};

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
        let unit = self.unit.clone();
        let free = unit.uses.free(stmt.id).iter().chain(&shared).copied();
        let mut captures = self.capture(free, None);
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
            inner.jumps.loop_body = Some(LoopBody { outcome, state: state.clone(), jumps: Vec::new() });
            inner.loop_body(range, label, &shared, yield_ty, state);
            inner.jumps.loop_body.take().map(|body| body.jumps).unwrap_or_default()
        });
        self.call_iterator(iterator, body, yield_ty);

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

    /// go2cs runs the iterator as a task, whose allocations and panics never reach this goroutine. Its `yield`
    /// hands each value back, for the body to run here.
    fn call_iterator(&mut self, iterator: Operand, body: Operand, yield_ty: TypeId) {
        if !self.lacks(Rule::FixIteratorPanic) {
            return drop(self.call(Callee::Value(iterator), vec![body], &[]));
        }
        let signature = self.program.signature(yield_ty).expect("yield is a function");
        match signature.params[..] {
            [] => {}
            [_] => self.charge_class("func-enumerator", &signature.params),
            _ => self.charge_class("func-enumerator-2", &signature.params),
        }
        let (plain, result) = (self.program.func_of(&[], &[], false), signature.results[0]);
        let task = self.runtime("newIteration", []).remove(0);
        let handing_back = self.wrapper(yield_ty, vec![task.clone(), body], |inner, parts| {
            let values = inner.take_signature(signature);
            let step_ty = inner.program.func_of(&[], &[result], false);
            let step = inner.wrapper(step_ty, [&parts[1..], &values].concat(), |inner, mut parts| {
                inner.code.function.results = vec![Ty::Value(result)];
                let goes_on = inner.call(Callee::Value(parts.remove(0)), parts, &[result]);
                inner.end(Terminator::Return(goes_on.into_vec()));
            });
            let goes_on = inner.runtime_as(result, "handBack", [parts[0].clone(), step]);
            inner.end(Terminator::Return(vec![goes_on]));
        });
        let run = self.wrapper(plain, vec![iterator, handing_back], |inner, mut parts| {
            inner.call(Callee::Value(parts.remove(0)), parts, &[]);
        });
        self.runtime("runIteration", [task, run]);
    }

    /// A function that tracebacks leave out. `build` gets its own view of the operands.
    fn wrapper(
        &mut self,
        ty: TypeId,
        operands: Vec<Operand>,
        build: impl FnOnce(&mut Lowerer<'_, 'p>, Vec<Operand>),
    ) -> Operand {
        let captures = Captures::of(operands);
        self.closure(ty, ("-task".to_owned(), FuncKind::Wrapper, self.span), captures, build).0
    }

    fn loop_body(
        &mut self,
        range: &'p Range,
        label: Option<Symbol>,
        shared: &[ObjectId],
        ty: TypeId,
        state: Place,
    ) {
        let signature = self.program.signature(ty).expect("yield is a function");
        let params = self.take_signature(signature);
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
        let body = self.jumps.loop_body.as_mut().expect("the caller has checked");
        body.jumps.push(jump);
        let (outcome, state, number) = (body.outcome.clone(), body.state.clone(), body.jumps.len());
        self.store(outcome, int(number as u64));
        self.store(state, int(State::Stopped as u64));
        self.end(Terminator::Return(vec![boolean(false)]));
    }
}
