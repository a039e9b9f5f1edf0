//! `range` over everything but a function.

use zhbox_frontend::ast::{Expr, Range, Stmt};
use zhbox_frontend::{ObjectId, Symbol, Type, TypeId};

use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Indexed, Operand, Rvalue, Step, Terminator};
use crate::symbols::INTRINSICS;

/// A rune below this is its own byte.
const RUNE_SELF: u64 = 0x80;

// The fields of the intrinsics' `MapIter`.
const CURSOR_KEY: usize = 0;
const CURSOR_VALUE: usize = 1;
const CURSOR_MAP: usize = 2;

/// The key and the value of one iteration, each only if the loop wants it.
type Iteration = (Option<Operand>, Option<Operand>);

/// A `range` statement and its label.
#[derive(Clone, Copy)]
struct Loop<'p> {
    range: &'p Range,
    label: Option<Symbol>,
}

impl Loop<'_> {
    fn wants_value(self) -> bool {
        self.range.value.as_ref().is_some_and(|value| !value.is_blank())
    }
}

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn range(&mut self, stmt: &'p Stmt, range: &'p Range, label: Option<Symbol>) {
        let each = Loop { range, label };
        let ty = self.ty(&range.subject);
        match *self.program.under(self.program.behind_pointer(ty)) {
            Type::Array { len, .. } => return self.range_array(each, len),
            Type::Func(_) => return self.range_func(stmt, range, label),
            _ => self.order([&range.subject]),
        }
        let subject = self.operand(&range.subject);
        let subject = self.snapshot(subject);
        emit::loops::enumerate(self, &range.subject, &subject);
        match *self.program.under(ty) {
            Type::Slice(elem) => self.range_slice(each, subject, elem),
            Type::Map { key, value } => self.range_map(each, subject, key, value),
            Type::Chan { elem, .. } => self.range_channel(each, subject, elem),
            Type::Basic(kind) if kind.is_string() => self.range_string(each, subject),
            _ => self.range_counting(each, subject, |_, _| None),
        }
    }

    /// Declares the variables that all iterations share, and gives them.
    pub(super) fn declare_shared(&mut self, range: &'p Range) -> Vec<ObjectId> {
        let mut vars = self.defined(range.key.iter().chain(&range.value));
        vars.retain(|&var| emit::loops::is_shared(self, var));
        vars.iter().for_each(|&var| drop(self.declare(var)));
        vars
    }

    /// Gives the loop's variables their values for one iteration.
    pub(super) fn bind(&mut self, range: &'p Range, shared: &[ObjectId], (key, value): Iteration) {
        let pairs = [range.key.as_ref().zip(key), range.value.as_ref().zip(value)].into_iter().flatten();
        let pairs: Vec<_> = pairs.filter(|(target, _)| !target.is_blank()).collect();
        if !range.define && emit::order::binds_one_by_one(self, range) {
            return pairs.into_iter().for_each(|pair| self.assign_pair(vec![pair]));
        } else if !range.define {
            return self.assign_pair(pairs);
        }
        for (target, value) in pairs {
            let var = self.info().def(target.id).expect("the clause defines it");
            if shared.contains(&var) {
                let place = self.var_place(var);
                self.store(place, value);
            } else {
                self.define(var, value);
                emit::boxes::begin_iteration(self, &[var]);
                emit::loops::construct_boxed(self, var);
            }
        }
    }

    fn iterate(
        &mut self,
        each: Loop<'p>,
        has_next: impl FnOnce(&mut Self) -> Operand,
        current: impl FnOnce(&mut Self) -> Iteration,
        advance: impl FnOnce(&mut Self),
    ) {
        let shared = self.declare_shared(each.range);
        let test = |this: &mut Self, then, otherwise| {
            let condition = has_next(this);
            this.end(Terminator::If { condition, then, otherwise });
        };
        self.looped(each.label, test, |this, next| {
            let iteration = current(this);
            this.bind(each.range, &shared, iteration);
            this.stmts(&each.range.body.stmts);
            this.enter(next);
            advance(this);
        });
    }

    fn range_counting(
        &mut self,
        each: Loop<'p>,
        count: Operand,
        value: impl FnOnce(&mut Self, Operand) -> Option<Operand>,
    ) {
        let ty = self.type_of(&count);
        let index = self.eval(Rvalue::Use(bits(0, ty)), ty);
        let current = |this: &mut Self| {
            let key = each.range.key.is_some().then(|| this.eval(Rvalue::Use(index.clone()), ty));
            (key, each.wants_value().then(|| value(this, index.clone())).flatten())
        };
        self.iterate(
            each,
            |this| this.compare(BinaryOp::Lt, index.clone(), count),
            current,
            |this| this.increment(&index),
        );
    }

    /// The element's type as the source has it.
    fn written_element(&self, each: Loop<'p>) -> TypeId {
        each.range.value.as_ref().map_or(TypeId::INVALID, |value| self.written(value))
    }

    fn range_slice(&mut self, each: Loop<'p>, slice: Operand, elem: TypeId) {
        let (len, data) = (self.word(&slice, Word::Len), self.spill(slice).word(Word::Data));
        self.range_counting(each, len, |this, index| {
            let element = this.unchecked(data, index, elem);
            Some(emit::arrays::copy_of(this, element, this.written_element(each)))
        });
    }

    fn range_array(&mut self, each: Loop<'p>, len: u64) {
        let subject = &each.range.subject;
        let is_pointer = self.program.pointee(self.ty(subject)).is_some();
        // Go does not evaluate an operand of which it needs only the constant length.
        if !each.wants_value() && !emit::loops::always_reads_array(self) {
            if self.has_effects(subject) {
                self.order([subject]);
                self.operand(subject);
            }
            return self.range_counting(each, int(len), |_, _| None);
        }
        self.order([subject]);
        let mut array = emit::loops::enumerate_array(self, subject, each.wants_value());
        if is_pointer {
            array = self.freeze_place(array);
        }
        self.range_counting(each, int(len), |this, index| {
            let element = this.element(array, index);
            Some(emit::arrays::copy_of(this, element, this.written_element(each)))
        });
    }

    fn range_string(&mut self, each: Loop<'p>, string: Operand) {
        let (len, next) = (self.word(&string, Word::Len), self.eval(Rvalue::Use(int(0)), TypeId::INT));
        let current = |this: &mut Self| {
            let start = this.eval(Rvalue::Use(next.clone()), TypeId::INT);
            let step = Step::Index { index: start.clone(), stride: 1, of: Indexed::Sequence };
            let first = this.spill(string.clone()).then(step, TypeId::BYTE);
            let first = this.load(first);
            let rune = this.eval(Rvalue::Convert(first), TypeId::RUNE);
            let is_ascii = this.compare(BinaryOp::Lt, rune.clone(), bits(RUNE_SELF, TypeId::RUNE));
            let decode = |this: &mut Self| {
                let decoded = this.runtime("decoderune", [string.clone(), start.clone()]);
                for (target, value) in [rune.clone(), next.clone()].into_iter().zip(decoded) {
                    let place = this.spill(target);
                    this.store(place, value);
                }
            };
            this.either(is_ascii, |this| this.increment(&next), decode);
            (Some(start), Some(rune))
        };
        self.iterate(each, |this| this.compare(BinaryOp::Lt, next.clone(), len), current, |_| {});
    }

    fn range_map(&mut self, each: Loop<'p>, map: Operand, key: TypeId, value: TypeId) {
        let cursor = self.temp(self.program.object_type(self.symbols.support(INTRINSICS, "MapIter")));
        self.store(cursor.clone(), zero(cursor.ty));
        self.store(self.field(cursor.clone(), CURSOR_MAP), map);
        let address = self.borrow(cursor.clone());
        let current = |this: &mut Self| {
            let mut part = |target: &Option<Expr>, index, ty| {
                let written = this.written(target.as_ref().filter(|target| !target.is_blank())?);
                Some(emit::arrays::copy_of(
                    this,
                    this.field(cursor.clone(), index).then(Step::Deref, ty),
                    written,
                ))
            };
            (part(&each.range.key, CURSOR_KEY, key), part(&each.range.value, CURSOR_VALUE, value))
        };
        self.iterate(each, |this| this.intrinsic("MapNext", [address]).remove(0), current, |_| {});
    }

    fn range_channel(&mut self, each: Loop<'p>, channel: Operand, elem: TypeId) {
        let received = self.temp(elem);
        let has_next = |this: &mut Self| {
            let address = this.borrow(received.clone());
            this.runtime("chanrecv", [channel, address]).remove(0)
        };
        self.iterate(each, has_next, |this| (Some(this.load(received.clone())), None), |_| {});
    }
}
