//! Turns a [`Body`] into bytecode. Slots, addresses, callees and prices are all settled here.

mod assembler;
mod control;
mod frame;
mod liveness;
mod memory;
mod paths;
mod select;

use std::rc::Rc;

use crate::bytecode::charges::{Charge, ChargeFor};
use crate::bytecode::control::{Poll, Profiled, Prologue, Tick};
use crate::bytecode::data::{self, Advance, Binary, Compare, Count, Depth, New, NilCheck, SliceCheck};
use crate::bytecode::operands::Operand;
use crate::bytecode::services::{Allocate, CompareStrings, CopyBlock};
use crate::bytecode::{Imm, Slot};
use crate::heap::{MAX_SMALL, SizeClass};
use crate::lir::{Body, Cond, Inst, Loc, Op, Origin, Test, Value, Wide};
use crate::routine::{Code, Source};
use crate::{Engine, Fallible, Machine, native};
use assembler::Assembler;
use frame::Frame;
pub use liveness::Liveness;
use paths::Paths;

/// An operand that has its place in the frame.
#[derive(Clone, Copy)]
pub enum Arg {
    Slot(Slot),
    Imm(Imm),
}

/// Evaluates `$body` with the [`Slot`] or the [`Imm`] in an [`Arg`], and `$form` as its type.
macro_rules! either {
    ($arg:expr, |$name:ident $(: $form:ident)?| $body:expr) => {
        match $arg {
            Arg::Slot($name) => { $(type $form = Slot;)? $body }
            Arg::Imm($name) => { $(type $form = Imm;)? $body }
        }
    };
}
use either;

struct Translator<'a, 'm> {
    machine: &'a mut Machine<'m>,
    body: &'a Body,
    frame: Frame,
    asm: Assembler,
    origin: Origin,
    /// The end of the slots that the current instruction has borrowed, and of the whole frame.
    scratch: u32,
    size: u32,
    /// How many of the coming charges have been made already.
    batched: usize,
}

/// Makes the code of the routine with this number. It `is_final` if no better code will replace it.
pub fn translate(machine: &mut Machine, mut body: Body, routine: u64, is_final: bool) -> Fallible<Code> {
    body.verify();
    body.needs.retain(|&need| !machine.started.contains(need));
    let (frame, loop_ends) = (Frame::of(&mut body), body.loop_ends());
    let profile = native::profile(&machine.config, is_final || loop_ends.iter().any(Option::is_some));
    let span = body.scopes[0].func.map_or(zhbox_frontend::Span::NONE, |func| machine.module.info(func).span);
    let (origin, size) = (Origin { span, scope: 0 }, frame.end);
    let asm = Assembler::default();
    let mut translator =
        Translator { machine, body: &body, frame, asm, origin, scratch: size, size, batched: 0 };
    if !body.needs.is_empty() {
        translator.asm.emit(Prologue);
    }
    let (order, mut calls) = (body.layout(), Vec::new());
    for (position, &index) in order.iter().enumerate() {
        let (block, is_entry) = (&body.blocks[index], index == 0 || loop_ends[index].is_some());
        translator.asm.start_block(index, is_entry);
        if let Some(profile) = profile.as_ref().filter(|_| is_entry) {
            translator.asm.emit_unnoted(Profiled(Rc::as_ptr(profile)));
        }
        let first = translator.frame.block_ends[index] - block.insts.len() as u32;
        for (at, inst) in block.insts.iter().enumerate() {
            let start = translator.asm.offset();
            translator.inst(&block.insts[at..])?;
            calls.extend(
                matches!(inst.op, Op::Call(_)).then(|| (start..translator.asm.offset(), first + at as u32)),
            );
        }
        translator.scratch = translator.frame.end;
        translator.end(&block.end, index, order.get(position + 1).copied());
    }
    let Translator { mut asm, size, frame, .. } = translator;
    asm.note(origin, None);
    let (recover_block, recover) = (body.recover, body.recover.map(|block| asm.label(block)));
    let detours = asm.detours();
    let (words, notes, listing) = asm.finish(machine.config.engine != Engine::Unfused);
    if let Some(profile) = &profile {
        profile.describe(&words, listing, frame.bytes_of(&body, body.addressed().iter()));
    }
    let (params_size, Body { results_size, traits, needs, scopes, blocks, .. }) = (body.params_size(), body);
    // Only a frame that waits for a call is asked what it still needs.
    let liveness = match calls.is_empty() {
        true => Liveness::default(),
        false => {
            let paths = Paths::new(blocks, frame.block_ends, recover_block);
            Liveness { tenancies: frame.tenancies, paths, calls, window: frame.window }
        }
    };
    Ok(Code {
        words,
        frame: size,
        params_size,
        results_size,
        traits,
        recover,
        detours,
        needs,
        scopes,
        notes,
        liveness,
        routine,
        profile,
    })
}

impl Translator<'_, '_> {
    /// Translates the first of the instructions that are left in a block.
    fn inst(&mut self, insts: &[Inst]) -> Fallible {
        let inst = &insts[0];
        (self.origin, self.scratch) = (inst.origin, self.frame.end);
        match inst.op {
            Op::Move { dst, src, size } => self.move_to(self.slot(dst), self.arg(src), size),
            Op::Load { dst, ref from, size } => self.load(dst, from, size),
            Op::Store { ref to, src, size } => self.store(to, src, size),
            Op::Lea { dst, ref of } => self.lea(self.slot(dst), of),
            Op::Unary { op, dst, a } => {
                let instr = data::Unary::<0> { dst: self.slot(dst), a: self.in_slot(a) };
                self.asm.emit_as(select::unary(op), instr);
            }
            Op::Binary { op, num, dst, a, b } => {
                let (dst, a) = (self.slot(dst), self.in_slot(a));
                either!(self.arg(b), |b: B| self
                    .asm
                    .emit_as(select::binary::<B>(op, num), Binary::<B, 0, 0> { dst, a, b }));
            }
            Op::Compare { dst, test } => {
                let (dst, (cond, a, b)) = (self.slot(dst), self.test(test));
                either!(b, |b: B| self
                    .asm
                    .emit_as(select::test::<B>(cond, test.num, false), Compare::<B, 0, 0> { dst, a, b }));
            }
            Op::CompareStrings { cond, dst, ref words } => {
                self.compare_strings(cond, self.slot(dst), **words)
            }
            Op::Wide { op, dsts, ref args } => self.wide(op, dsts.map(|dst| self.slot(dst)), **args),
            Op::Advance { dst, ref args } => {
                let (dst, data, room) = (self.slot(dst), self.in_slot(args[0]), self.in_slot(args[2]));
                either!(self.arg(args[1]), |bytes| self.asm.emit(Advance { dst, data, bytes, room }));
            }
            Op::SliceCheck { code, x, y } => {
                either!(self.arg(x), |x| either!(self.arg(y), |y| self.asm.emit(SliceCheck { x, y, code })))
            }
            Op::NilCheck(pointer) => {
                let pointer = self.in_slot(pointer);
                self.asm.emit(NilCheck(pointer));
            }
            Op::New { dst, size, count, has_pointers } => {
                self.new_object(self.slot(dst), size, count, has_pointers)
            }
            Op::CopyBytes(ref args) => {
                let (to, from) = (self.in_slot(args[0]), self.in_slot(args[1]));
                either!(self.arg(args[2]), |size| self.asm.emit(CopyBlock { to, from, size }));
            }
            Op::Depth { dst } => self.asm.emit(Depth { dst: self.slot(dst), weight: self.weight() }),
            Op::Call(ref call) => self.call(call),
            Op::Charge(_, Value::Imm(_)) if self.batched > 0 => self.batched -= 1,
            Op::Charge(_, Value::Imm(_)) => self.charge(insts)?,
            Op::Charge(site, amount) => {
                let operand = self.in_slot(amount);
                self.asm.emit(ChargeFor::<false> { site, operand });
            }
            Op::ChargeDynamic(site, ty) => {
                let operand = self.in_slot(ty);
                self.asm.emit(ChargeFor::<true> { site, operand });
            }
            Op::Count(func) => {
                let routine = self.machine.routines.get(Source::Func(func));
                routine.counted.set(true);
                self.asm.emit(Count(Rc::as_ptr(&routine)));
            }
            Op::Tick => self.asm.emit(Tick),
            Op::Poll => self.asm.emit(Poll),
        }
        self.asm.note(self.origin, None);
        Ok(())
    }

    /// Makes a fixed charge, together with those of the same function that nothing can keep from following.
    fn charge(&mut self, insts: &[Inst]) -> Fallible {
        let mut batch = Vec::new();
        for inst in insts {
            match inst.op {
                Op::Charge(site, Value::Imm(amount)) if inst.origin.scope == self.origin.scope => {
                    batch.push((site, self.machine.price(site, 0)?.cost(amount)));
                }
                ref other if other.is_pure() => {}
                _ => break,
            }
        }
        self.batched = batch.len() - 1;
        let cost = batch.iter().map(|charge| charge.1).sum();
        self.asm.emit(Charge { batch: self.machine.meters.batch(batch), cost });
        Ok(())
    }

    fn slot(&self, loc: Loc) -> Slot {
        Slot(self.frame.offset(loc))
    }

    fn arg(&self, value: Value) -> Arg {
        match value {
            Value::At(loc) => Arg::Slot(self.slot(loc)),
            Value::Imm(bits) => Arg::Imm(Imm(bits)),
        }
    }

    /// A word of the frame that lasts until the next instruction of the body.
    fn borrow_slot(&mut self) -> Slot {
        self.scratch += 8;
        self.size = self.size.max(self.scratch);
        Slot(self.scratch - 8)
    }

    /// An operand for an instruction that has no form for a constant there.
    fn in_slot(&mut self, value: Value) -> Slot {
        match self.arg(value) {
            Arg::Slot(slot) => slot,
            constant => {
                let slot = self.borrow_slot();
                self.move_to(slot, constant, 8);
                slot
            }
        }
    }

    /// What the frame adds to the depth of a stack.
    fn weight(&self) -> u32 {
        (!self.body.traits.is_wrapper).into()
    }

    /// A test in its usual form: a constant comes second, and two variables are never compared by `>`.
    fn test(&mut self, test: Test) -> (Cond, Slot, Arg) {
        let swaps =
            test.b.var().is_some() && (test.a.var().is_none() || matches!(test.cond, Cond::Gt | Cond::Ge));
        let (cond, a, b) =
            if swaps { (test.cond.swapped(), test.b, test.a) } else { (test.cond, test.a, test.b) };
        (cond, self.in_slot(a), self.arg(b))
    }

    fn compare_strings(&mut self, cond: Cond, dst: Slot, [a, a_len, b, b_len]: [Value; 4]) {
        fn emit<B: Operand>(asm: &mut Assembler, cond: Cond, instr: CompareStrings<B, 0>) {
            asm.emit_as(select::compare_strings::<B>(cond), instr);
        }
        let a = [self.in_slot(a), self.in_slot(a_len)];
        if let (Value::Imm(data), Value::Imm(len)) = (b, b_len) {
            emit(&mut self.asm, cond, CompareStrings { dst, a, b: [Imm(data), Imm(len)] });
        } else {
            let b = [self.in_slot(b), self.in_slot(b_len)];
            emit(&mut self.asm, cond, CompareStrings { dst, a, b });
        }
    }

    fn wide(&mut self, op: Wide, dsts: [Slot; 2], [a, b, carry]: [Value; 3]) {
        let (a, b) = if op != Wide::Sub && a.var().is_none() { (b, a) } else { (a, b) };
        let a = self.in_slot(a);
        either!(self.arg(b), |b| either!(self.arg(carry), |carry| match op {
            Wide::Mul =>
                self.asm.emit(data::Wide::<_, _, { Wide::Mul as usize }> { dsts, a, b, carry: Imm(0) }),
            Wide::Add => self.asm.emit(data::Wide::<_, _, { Wide::Add as usize }> { dsts, a, b, carry }),
            Wide::Sub => self.asm.emit(data::Wide::<_, _, { Wide::Sub as usize }> { dsts, a, b, carry }),
        }));
    }

    fn new_object(&mut self, dst: Slot, size: u64, count: Value, has_pointers: bool) {
        if let Value::Imm(count) = count
            && let size @ 1..=MAX_SMALL = size.saturating_mul(count)
        {
            let class = SizeClass::of(size, has_pointers);
            self.asm.emit(New { dst, class, size: class.size() as u32 });
        } else {
            let count = self.in_slot(count);
            self.asm.emit(Allocate { dst, count, size, has_pointers: has_pointers.into() });
        }
    }
}
