//! Calls, and the ends of blocks.

use std::rc::Rc;

use super::{Arg, Translator, either, select};
use crate::bytecode::control::{
    self, Branch, Callee, Direct, Frames, Halt, Indirect, Jump, JumpSearch, JumpTable, Label, Method, Return,
    Tick,
};
use crate::bytecode::services::CallShim;
use crate::bytecode::{Imm, Slot};
use crate::lir::{Call, End, Piece, Target, Test, Value, padded, placed};
use crate::routine::Source;

/// A switch gets a table if that has at most this many entries for each case, or is short anyway.
const MAX_SPARSENESS: u64 = 8;
const SHORT_TABLE: u64 = 128;

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, call: &Call) {
        let window = Slot(self.frame.window);
        self.each_run(&call.args, |this, offset, src, size| this.move_to(Slot(window.0 + offset), src, size));
        let results = call.results.map_or(window, |(dst, _)| self.slot(dst));
        match call.target {
            Target::Static(func) => {
                let routine = self.machine.routines.get(Source::Func(func));
                self.call_go(Direct(Rc::as_ptr(&routine)), results);
            }
            Target::Value(value) => {
                let after_args = Slot(window.0 + call.args.iter().map(|piece| padded(piece.1)).sum::<u32>());
                let value = self.in_slot(value);
                let routines = Rc::as_ptr(self.machine.routines.by_number());
                self.call_go(Indirect { value, after_args, routines }, results);
            }
            Target::Method(ty, selector) => {
                let ty = self.in_slot(ty);
                let methods = Rc::as_ptr(self.machine.routines.methods(selector));
                self.call_go(Method { ty, selector, methods }, results);
            }
            Target::Native { shim, .. } => self.asm.emit(CallShim { shim, window, results }),
        }
    }

    fn call_go(&mut self, callee: impl Callee, results: Slot) {
        let frames = Frames { window: Slot(self.frame.window), results, weight: self.weight() };
        self.asm.emit(control::Call { callee, frames });
    }

    /// Visits the pieces of a block with their offsets, joining those that one instruction can copy.
    fn each_run(&mut self, pieces: &[Piece], visit: impl Fn(&mut Self, u32, Arg, u32)) {
        let mut pieces = placed(pieces).peekable();
        while let Some((offset, (value, mut size))) = pieces.next() {
            let src = self.arg(value);
            let follows = |next: Arg, size: u32| match (src, next) {
                (Arg::Slot(first), Arg::Slot(next)) => first.0 + size == next.0,
                (Arg::Imm(first), Arg::Imm(next)) => first.0 | next.0 == 0,
                _ => false,
            };
            while let Some((_, (_, more))) = pieces.next_if(|&(_, (next, more))| {
                (size | more).is_multiple_of(8) && size + more <= 32 && follows(self.arg(next), size)
            }) {
                size += more;
            }
            visit(self, offset, src, size);
        }
    }

    /// Ends block `this`, whose code is followed by that of block `next`.
    pub(super) fn end(&mut self, end: &End, this: usize, next: Option<usize>) {
        match *end {
            End::Goto(to) => self.jump(to, next),
            End::Branch { test, then, otherwise } => match test.cond.negated(test.num) {
                // A loop goes round in one instruction.
                Some(cond) if Some(then) == next || otherwise <= this && then > this => {
                    self.branch(Test { cond, ..test }, otherwise);
                    self.jump(then, next);
                }
                _ => {
                    self.branch(test, then);
                    self.jump(otherwise, next);
                }
            },
            End::Switch { value, ref cases, otherwise } => {
                self.switch(value, cases.clone(), otherwise);
            }
            End::Tick { then, otherwise } => {
                self.asm.detour(otherwise);
                self.asm.emit(Tick);
                self.jump(then, next);
            }
            End::Return(ref pieces) => {
                self.each_run(pieces, Self::give);
                self.asm.emit(Return);
            }
            End::Unreachable => self.asm.emit(Halt),
        }
    }

    fn jump(&mut self, to: usize, next: Option<usize>) {
        if Some(to) != next {
            self.asm.emit(Jump(Label::PENDING));
            self.asm.leads_to(to);
        }
    }

    fn branch(&mut self, test: Test, to: usize) {
        let (cond, a, b) = self.test(test);
        either!(b, |b: B| self.asm.emit_as(
            select::test::<B>(cond, test.num, true),
            Branch::<B, 0, 0> { a, b, to: Label::PENDING }
        ));
        self.asm.leads_to(to);
    }

    fn switch(&mut self, value: Value, mut cases: Vec<(u64, usize)>, otherwise: usize) {
        let value = self.in_slot(value);
        cases.sort_unstable();
        let (low, high) = cases.first().zip(cases.last()).map_or((0, 0), |(first, last)| (first.0, last.0));
        if high - low < SHORT_TABLE.max(MAX_SPARSENESS * cases.len() as u64) {
            let mut table = vec![otherwise; (high - low) as usize + 2];
            cases.into_iter().for_each(|(case, block)| table[(case - low) as usize] = block);
            self.asm.emit(JumpTable { value, low, count: table.len() as u32 });
            table.into_iter().for_each(|block| self.asm.label_of(block));
        } else {
            self.asm.emit(JumpSearch { value, count: cases.len() as u32, otherwise: Label::PENDING });
            self.asm.leads_to(otherwise);
            for (case, block) in cases {
                self.asm.data(case);
                self.asm.label_of(block);
            }
        }
    }
}
