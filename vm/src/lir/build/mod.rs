//! Turns a function of the module into a [`Body`], instruction by instruction.

mod builtin;
mod call;
mod place;
mod rvalue;

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};
use zhbox_frontend::Span;
use zhbox_ir::layout::{Class, Layout};
use zhbox_ir::mir::{self, Amount, Const, Func, FuncKind, Local, Operand, Terminator};

use super::arith::truncate;
use super::*;
use crate::{Fallible, Machine, Trap, natives};

/// The most bytes that the variables of one function may take.
const MAX_LOCALS: u64 = 256 << 20;

struct Builder<'a, 'm> {
    machine: &'a mut Machine<'m>,
    function: &'a mir::Function,
    layouts: Vec<Layout>,
    hand_owned: bool,
    body: Body,
    insts: Vec<Inst>,
    origin: Origin,
    /// How many calls of converted code the function makes.
    calls: usize,
}

/// Lowers a function if need be, and builds its body.
pub fn build(machine: &mut Machine, func: Func) -> Fallible<Body> {
    let function = machine.module.function(func);
    let layouts = function.locals.values().map(|local| machine.module.layouts.of_local(local.ty)).collect();
    let mir::FuncInfo { span, kind, hand_owned, .. } = *machine.module.info(func);
    let body = Body {
        params: function.params.iter().map(|&param| var(param)).collect(),
        recover: function.recover.map(EntityRef::index),
        scopes: vec![Scope { func: Some(func), caller: None }],
        needs: function.needs.clone(),
        traits: Traits {
            is_wrapper: kind == FuncKind::Wrapper,
            needs_frame: function.no_inline,
            ..Traits::default()
        },
        ..Body::default()
    };
    let origin = Origin { span, scope: 0 };
    let function = &function;
    let mut builder =
        Builder { machine, function, layouts, hand_owned, body, insts: Vec::new(), origin, calls: 0 };
    builder.declare()?;
    match kind {
        FuncKind::Intrinsic => builder.forward_to_intrinsic(func)?,
        _ => function.blocks.values().try_for_each(|block| builder.block(block))?,
    }
    Ok(builder.finish())
}

fn var(local: Local) -> Var {
    Var::new(local.index())
}

fn num_of(layout: Layout) -> Num {
    match (layout.class, layout.size) {
        (Class::Float, 4) => Num::F32,
        (Class::Float, _) => Num::F64,
        (Class::Signed, size) => Num::signed(size as u32),
        (_, size) => Num::unsigned(size.clamp(1, 8) as u32),
    }
}

/// The size of a block of values of these sizes, without the padding at its end.
fn block_size(sizes: impl Iterator<Item = u32>) -> u32 {
    sizes.filter(|&size| size > 0).fold(0, |end, size| padded(end) + size)
}

impl Builder<'_, '_> {
    /// Makes a variable for each local, and loads the captured ones.
    fn declare(&mut self) -> Fallible {
        let results = self.function.results.iter().map(|&ty| self.machine.module.layouts.of_local(ty).size);
        let sizes = self.layouts.iter().map(|layout| layout.size);
        if sizes.clone().chain(results.clone()).fold(0, u64::saturating_add) > MAX_LOCALS {
            return Err(too_large());
        }
        self.body.vars = sizes.map(|size| size as u32).collect();
        self.body.results_size = block_size(results.map(|size| size as u32));
        if !self.function.captures.is_empty() {
            let closure = self.body.add_var(8);
            self.body.closure = Some(closure.var);
            let mut offset = 8;
            for &capture in &self.function.captures {
                let size = self.body.vars[var(capture)];
                self.load(var(capture).into(), Address::new(Base::Pointer(closure.into()), offset), size);
                offset += u64::from(padded(size));
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &mir::BlockData) -> Fallible {
        self.insts.reserve(block.insts.len());
        for inst in &block.insts {
            if inst.span != Span::NONE {
                self.origin.span = inst.span;
            }
            self.inst(&inst.op)?;
        }
        let end = self.terminator(&block.end)?;
        self.end_block(end);
        Ok(())
    }

    fn end_block(&mut self, end: End) {
        self.body.blocks.push(Block { insts: std::mem::take(&mut self.insts), end });
    }

    fn finish(mut self) -> Body {
        self.body.traits.ticks = self.calls > 1 && !self.hand_owned;
        self.body.traits.counted &= !self.hand_owned && self.machine.module.semantics.is_converted;
        // Parameters arrive once, so a loop may not start at the entry.
        if self.body.blocks.iter().any(|block| block.end.successors().contains(&0)) {
            let moved = self.body.blocks.len();
            self.body
                .blocks
                .iter_mut()
                .for_each(|block| block.end.retarget(|to| if to == 0 { moved } else { to }));
            self.end_block(End::Goto(moved));
            self.body.blocks.swap(0, moved);
        }
        self.body.sort_blocks();
        self.body
    }

    fn inst(&mut self, op: &mir::Op) -> Fallible {
        match op {
            mir::Op::Assign(place, rvalue) => self.assign(place, rvalue)?,
            mir::Op::Call { callee, args, results } => self.call(callee, args, results)?,
            mir::Op::NilCheck(pointer) => {
                let pointer = self.value(pointer)?;
                self.emit(Op::NilCheck(pointer));
            }
            mir::Op::Alloc(site, amount) => {
                self.body.traits.counted = true;
                match amount {
                    Amount::One => self.emit(Op::Charge(*site, Value::Imm(1))),
                    Amount::Elements(count) => {
                        let count = self.extended(count)?;
                        self.emit(Op::Charge(*site, count));
                    }
                    Amount::Dynamic(ty) => {
                        let ty = self.word(ty, 0)?;
                        self.emit(Op::ChargeDynamic(*site, ty));
                    }
                }
            }
            mir::Op::Tick if self.hand_owned => self.emit(Op::Poll),
            mir::Op::Tick => self.emit(Op::Tick),
        }
        Ok(())
    }

    fn terminator(&mut self, end: &Terminator) -> Fallible<End> {
        Ok(match end {
            Terminator::Goto(next) => End::Goto(next.index()),
            Terminator::If { condition, then, otherwise } => {
                let test = Test { cond: Cond::Ne, num: Num::U8, a: self.value(condition)?, b: Value::Imm(0) };
                End::Branch { test, then: then.index(), otherwise: otherwise.index() }
            }
            Terminator::Switch { value, cases, otherwise } => End::Switch {
                value: self.extended(value)?,
                cases: cases.iter().map(|&(case, block)| (case, block.index())).collect(),
                otherwise: otherwise.index(),
            },
            Terminator::Return(results) => End::Return(self.all_pieces(results)?.into_iter().collect()),
            Terminator::Unreachable => End::Unreachable,
        })
    }

    fn emit(&mut self, op: Op) {
        self.insts.push(Inst { op, origin: self.origin });
    }

    fn copy(&mut self, dst: Loc, src: Value, size: u32) {
        if size > 0 && src != dst.into() {
            self.emit(Op::Move { dst, src, size });
        }
    }

    fn binary(&mut self, op: Arith, dst: Loc, a: Value, b: Value) {
        self.emit(Op::Binary { op, num: Num::U64, dst, a, b });
    }

    /// A new variable of one word, which `compute` fills.
    fn temporary(&mut self, compute: impl FnOnce(&mut Self, Loc)) -> Value {
        let dst = self.body.add_var(8);
        compute(self, dst);
        dst.into()
    }

    fn layout(&self, operand: &Operand) -> Layout {
        match operand {
            Operand::Local(local) => self.layouts[local.index()],
            Operand::Const(_, ty) => self.machine.module.layouts.of(*ty),
        }
    }

    /// An operand, in as many pieces as it takes to avoid a copy.
    fn pieces(&mut self, operand: &Operand) -> Fallible<SmallVec<[Piece; 2]>> {
        let size = checked_size(self.layout(operand))?;
        let bits = match operand {
            _ if size == 0 => return Ok(SmallVec::new()),
            Operand::Local(local) => return Ok(smallvec![(Loc::from(var(*local)).into(), size)]),
            Operand::Const(Const::Bytes(bytes), _) => {
                let text = self.machine.constant(bytes)?;
                return Ok(smallvec![(Value::Imm(text.data), 8), (Value::Imm(text.len), 8)]);
            }
            Operand::Const(Const::Zero, _) => 0,
            Operand::Const(Const::Bits(bits), _) => truncate(*bits, size),
            Operand::Const(Const::Func(func), _) => self.machine.func_value(*func)?,
            Operand::Const(Const::Type(ty), _) => self.machine.type_word(*ty),
        };
        Ok(smallvec![(Value::Imm(bits), size)])
    }

    fn all_pieces(&mut self, operands: &[Operand]) -> Fallible<SmallVec<[Piece; 4]>> {
        let mut all = SmallVec::new();
        for operand in operands {
            all.extend(self.pieces(operand)?);
        }
        Ok(all)
    }

    /// One word of an operand, or all of a shorter one.
    fn word(&mut self, operand: &Operand, index: u32) -> Fallible<Value> {
        Ok(match self.pieces(operand)?[..] {
            [] => Value::Imm(0),
            [(whole, _)] => whole.part(8 * index, 8),
            ref words => words[index as usize].0,
        })
    }

    /// An operand of at most one word.
    fn value(&mut self, operand: &Operand) -> Fallible<Value> {
        self.word(operand, 0)
    }

    /// An integer operand, extended to 64 bits.
    fn extended(&mut self, operand: &Operand) -> Fallible<Value> {
        let value = self.value(operand)?;
        Ok(self.extend(value, num_of(self.layout(operand))))
    }

    fn extend(&mut self, a: Value, from: Num) -> Value {
        Unary::extension(from).map_or(a, |op| self.unary(op, a))
    }

    fn unary(&mut self, op: Unary, a: Value) -> Value {
        match a {
            Value::Imm(bits) => Value::Imm(op.apply(bits)),
            Value::At(_) => self.temporary(|this, dst| this.emit(Op::Unary { op, dst, a })),
        }
    }
}

fn checked_size(layout: Layout) -> Fallible<u32> {
    if layout.size > MAX_LOCALS { Err(too_large()) } else { Ok(layout.size as u32) }
}

fn too_large() -> Trap {
    Trap::Unsupported(format!("a function with over {} MiB of local values", MAX_LOCALS >> 20).into())
}
