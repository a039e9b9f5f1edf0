//! Instructions that move and compute values.

use std::mem::offset_of;
use std::ops::Range;

use super::operands::{Input, Operand, Place};
use super::{Cpu, Exit, Flow, Instr, Slot, encoded};
use crate::Fault;
use crate::bytecode::registers;
use crate::heap::SizeClass;
use crate::lir::{self, Arith, Cond, Num};
use crate::memory::NIL_PAGE;
use crate::routine::Routine;
use crate::stack::Record;

encoded! {
    /// A move, a load, a store, or the passing of a result.
    pub struct Transfer<To, From, const SIZE: u32> {
        pub to: To,
        pub from: From,
    }

    /// The address of a place.
    pub struct Lea<P> {
        pub dst: Slot,
        pub of: P,
    }

    pub struct Unary<const OP: usize> {
        pub dst: Slot,
        pub a: Slot,
    }

    pub struct Binary<B, const OP: usize, const NUM: usize> {
        pub dst: Slot,
        pub a: Slot,
        pub b: B,
    }

    pub struct Compare<B, const COND: usize, const NUM: usize> {
        pub dst: Slot,
        pub a: Slot,
        pub b: B,
    }

    pub struct Wide<B, Carry, const OP: usize> {
        pub dsts: [Slot; 2],
        pub a: Slot,
        pub b: B,
        pub carry: Carry,
    }

    /// See [`lir::Op::Advance`].
    pub struct Advance<B> {
        pub dst: Slot,
        pub data: Slot,
        pub bytes: B,
        pub room: Slot,
    }

    pub struct SliceCheck<X, Y> {
        pub x: X,
        pub y: Y,
        pub code: u32,
    }

    pub struct NilCheck(pub Slot);

    /// Allocates a small object. `size` is that of its class.
    pub struct New {
        pub dst: Slot,
        pub class: SizeClass,
        pub size: u32,
    }

    /// The depth of the frame, which itself counts as `weight`.
    pub struct Depth {
        pub dst: Slot,
        pub weight: u32,
    }

    /// Counts a call, which may have been inlined.
    #[repr(packed(4))]
    pub struct Count(pub *const Routine);
}

impl<To: Place, From: Input, const SIZE: u32> Instr for Transfer<To, From, SIZE> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let unit = self.from.read(cpu, SIZE)?;
        self.to.store(cpu, SIZE, unit)
    }
}

impl<P: Place> Instr for Lea<P> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let address = self.of.address(cpu)?;
        cpu.set(self.dst, 8, address);
        Ok(())
    }
}

impl<const OP: usize> Instr for Unary<OP> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let (op, (from, to)) = const { (lir::Unary::ALL[OP], lir::Unary::ALL[OP].sizes()) };
        let a = cpu.get(self.a, from);
        let result = cpu.unary(op, a);
        cpu.set(self.dst, to, result);
        Ok(())
    }
}

impl<B: Operand, const OP: usize, const NUM: usize> Instr for Binary<B, OP, NUM> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let (op, num) = const { (Arith::ALL[OP], Num::ALL[NUM]) };
        let (left, right) = const { (Num::ALL[NUM].size(), Arith::ALL[OP].right_size(Num::ALL[NUM])) };
        let (a, b) = (cpu.get(self.a, left), self.b.get(cpu, right));
        if const { Arith::ALL[OP].divides(Num::ALL[NUM]) } {
            let zero = cpu.constant(0);
            let is_divisor = cpu.test(Cond::Ne, num, b, zero);
            cpu.require(is_divisor, |_| Exit::Fault(Fault::Divide))?;
        }
        let result = op.compute(cpu, num, a, b);
        cpu.set(self.dst, left, result);
        Ok(())
    }
}

#[inline(always)]
pub(super) unsafe fn holds<C: Cpu, const COND: usize, const NUM: usize>(
    cpu: &mut C,
    a: Slot,
    b: impl Operand,
) -> C::Word {
    let (cond, num, size) = const { (Cond::ALL[COND], Num::ALL[NUM], Num::ALL[NUM].size()) };
    let (a, b) = (cpu.get(a, size), b.get(cpu, size));
    cpu.test(cond, num, a, b)
}

impl<B: Operand, const COND: usize, const NUM: usize> Instr for Compare<B, COND, NUM> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let result = holds::<C, COND, NUM>(cpu, self.a, self.b);
        cpu.set(self.dst, 1, result);
        Ok(())
    }
}

impl<B: Operand, Carry: Operand, const OP: usize> Instr for Wide<B, Carry, OP> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let operands = [cpu.get(self.a, 8), self.b.get(cpu, 8), self.carry.get(cpu, 8)];
        let [first, second] = const { lir::Wide::ALL[OP] }.compute(cpu, operands);
        cpu.set(self.dsts[0], 8, first);
        cpu.set(self.dsts[1], 8, second);
        Ok(())
    }
}

impl<B: Operand> Instr for Advance<B> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let (room, bytes, zero) = (cpu.get(self.room, 8), self.bytes.get(cpu, 8), cpu.constant(0));
        let is_empty = cpu.test(Cond::Eq, Num::U64, room, zero);
        let (data, bytes) = (cpu.get(self.data, 8), cpu.select(is_empty, Num::U64, zero, bytes));
        let result = cpu.arith(Arith::Add, Num::U64, data, bytes);
        cpu.set(self.dst, 8, result);
        Ok(())
    }
}

impl<X: Operand, Y: Operand> Instr for SliceCheck<X, Y> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let (x, y) = (self.x.get(cpu, 8), self.y.get(cpu, 8));
        let is_ordered = cpu.test(Cond::Le, Num::U64, x, y);
        cpu.require(is_ordered, |known| {
            Exit::Fault(Fault::Slice { code: self.code.into(), x: (known.word)(x), y: (known.word)(y) })
        })
    }
}

impl Instr for NilCheck {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let (address, lowest) = (cpu.get(self.0, 8), cpu.constant(NIL_PAGE));
        let is_set = cpu.test(Cond::Ge, Num::U64, address, lowest);
        cpu.require(is_set, |known| Exit::Fault(Fault::Nil((known.word)(address))))
    }
}

impl Instr for New {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let ready = cpu.register(registers::READY + self.class.index() * size_of::<Range<u64>>());
        let start = cpu.offset(ready, offset_of!(Range<u64>, start));
        let (object, end) = (cpu.load(start, 8), cpu.field(ready, offset_of!(Range<u64>, end), 8));
        let is_ready = cpu.test(Cond::Lt, Num::U64, object, end);
        cpu.require(is_ready, |_| Exit::Refill(self.class))?;
        let next = cpu.plus(object, self.size.into());
        cpu.store(start, 8, next);
        cpu.set(self.dst, 8, object);
        Ok(())
    }
}

/// The depth of a frame of this weight, which lies above a record.
#[inline(always)]
pub(super) unsafe fn depth<C: Cpu>(cpu: &mut C, record: C::Pointer, weight: u32) -> C::Word {
    let below = cpu.field(record, offset_of!(Record, depth), 4);
    cpu.plus(below, weight.into())
}

impl Instr for Depth {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let record = cpu.record();
        let depth = depth(cpu, record, self.weight);
        cpu.set(self.dst, 8, depth);
        Ok(())
    }
}

#[inline(always)]
pub(super) unsafe fn count_call<C: Cpu>(cpu: &mut C, routine: C::Pointer) {
    let one = cpu.constant(1);
    cpu.increase(routine, offset_of!(Routine, calls), one);
}

impl Instr for Count {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let routine = cpu.pointer(self.0);
        count_call(cpu, routine);
        Ok(())
    }
}
