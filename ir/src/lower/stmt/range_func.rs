//! `range` over a function. The body becomes the `yield` closure; a jump out of it is recorded, and made
//! again by the parent once the iterator has returned.

use zhbox_frontend::ast::{Range, Stmt};
use zhbox_frontend::{Symbol, TypeId};

use super::jump::{Breakable, Jump};
use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::builder::{boolean, int};
use crate::lower::func::Captures;
use crate::mir::{BinaryOp, Callee, FuncKind, Object, Operand, Place, Rvalue, Terminator, Ty};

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
        // go2cs runs the iterator on a thread of its own, whose allocations this goroutine's meters miss.
        self.charge(Object::Opaque("range over a function".into()));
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
        self.call_iterator(iterator, body, state.clone());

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

    /// Calls the iterator. go2cs runs it as a task, and nobody looks at what that throws.
    fn call_iterator(&mut self, iterator: Operand, body: Operand, state: Place) {
        if !self.lacks(Rule::FixIteratorPanic) {
            return drop(self.call(Callee::Value(iterator), vec![body], &[]));
        }
        let mut captures = Captures::default();
        captures.operands = vec![iterator, body];
        let name = (".task".to_owned(), FuncKind::Wrapper, self.span);
        let (task, _) =
            self.closure(self.program.func_of(&[], &[], false), name, captures, |inner, mut parts| {
                inner.call(Callee::Value(parts.remove(0)), parts, &[]);
            });
        let state = self.eval(Rvalue::Address(state), self.program.pointer_to(TypeId::INT));
        self.runtime("runIterator", [task, state, int(State::Running as u64)]);
    }

    fn loop_body(
        &mut self,
        range: &'p Range,
        label: Option<Symbol>,
        shared: &[zhbox_frontend::ObjectId],
        ty: TypeId,
        state: Place,
    ) {
        let signature = self.program.signature(ty).expect("yield is a function");
        let params: Vec<Operand> =
            signature.params.iter().map(|&ty| self.add_param(Ty::Value(ty)).into()).collect();
        self.code.function.results = vec![Ty::Value(signature.results[0])];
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
