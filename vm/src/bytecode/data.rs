//! Instructions that move and compute values.

use std::marker::PhantomData;

use zhbox_costmodel::Cost;
use zhbox_ir::mir::Site;

use super::operands::{Input, Operand, Place};
use super::units::Unit;
use super::{Cx, Exit, Flow, Instr, Slot, encoded};
use crate::Fault;
use crate::heap::SizeClass;
use crate::lir::{self, Arith, Cond, Num};
use crate::memory::NIL_PAGE;
use crate::routine::Routine;

encoded! {
    /// A move, a load, a store, or the passing of a result.
    pub struct Transfer<U, To, From> {
        pub to: To,
        pub from: From,
        pub unit: PhantomData<U>,
    }

    /// Copies any number of bytes between two addresses.
    pub struct CopyBlock<S> {
        pub to: Slot,
        pub from: Slot,
        pub size: S,
    }

    /// Zeroes any number of bytes at an address.
    pub struct ClearBlock {
        pub to: Slot,
        pub size: u32,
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

    /// Each string is its data and its length.
    pub struct CompareStrings<B, const COND: usize> {
        pub dst: Slot,
        pub a: [Slot; 2],
        pub b: [B; 2],
    }

    pub struct Wide<B, C, const OP: usize> {
        pub dsts: [Slot; 2],
        pub a: Slot,
        pub b: B,
        pub carry: C,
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

    #[repr(packed(4))]
pub struct Charge {
        pub site: Site,
        pub cost: Cost,
    }

    /// Counts a call that was inlined.
    #[repr(packed(4))]
pub struct Count(pub *const Routine);
}

impl<U: Unit, To: Place, From: Input> Instr for Transfer<U, To, From> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let value: U = self.from.read(cx)?;
            self.to.store(cx, value)
        }
    }
}

impl Cx {
    #[inline(always)]
    fn range(&mut self, address: u64, len: u64) -> Flow<*mut u8> {
        self.vm().memory.find(address, len).ok_or_else(|| self.fault(Fault::Nil(address)))
    }

    #[inline(always)]
    unsafe fn string<'a>(&mut self, [data, len]: &[impl Operand; 2]) -> Flow<&'a [u8]> {
        unsafe {
            let len = len.get(self, 8);
            Ok(std::slice::from_raw_parts(self.range(data.get(self, 8), len)?, len as usize))
        }
    }
}

impl<S: Operand> Instr for CopyBlock<S> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let size = self.size.get(cx, 8);
            let (from, to) = (cx.range(self.from.get(cx, 8), size)?, cx.range(self.to.get(cx, 8), size)?);
            if size == 8 { u64::load(from).store(to) } else { to.copy_from(from, size as usize) }
        }
        cx.relay.forget();
        Ok(())
    }
}

impl Instr for ClearBlock {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe { cx.range(self.to.get(cx, 8), self.size.into())?.write_bytes(0, self.size as usize) };
        cx.relay.forget();
        Ok(())
    }
}

impl<P: Place> Instr for Lea<P> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let address = self.of.address(cx)?;
            self.dst.set(cx, 8, address);
        }
        Ok(())
    }
}

impl<const OP: usize> Instr for Unary<OP> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        let (op, (from, to)) = const { (lir::Unary::ALL[OP], lir::Unary::ALL[OP].sizes()) };
        unsafe {
            let result = op.apply(self.a.get(cx, from));
            self.dst.set(cx, to, result);
        }
        Ok(())
    }
}

impl<B: Operand, const OP: usize, const NUM: usize> Instr for Binary<B, OP, NUM> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        let (op, num) = const { (Arith::ALL[OP], Num::ALL[NUM]) };
        let (left, right) = const { (Num::ALL[NUM].size(), Arith::ALL[OP].right_size(Num::ALL[NUM])) };
        unsafe {
            match op.apply(num, self.a.get(cx, left), self.b.get(cx, right)) {
                Some(result) => self.dst.set(cx, left, result),
                None => return Err(cx.fault(Fault::Divide)),
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub(super) unsafe fn holds<const COND: usize, const NUM: usize>(cx: &Cx, a: &Slot, b: &impl Operand) -> bool {
    let (cond, num, size) = const { (Cond::ALL[COND], Num::ALL[NUM], Num::ALL[NUM].size()) };
    unsafe { cond.apply(num, a.get(cx, size), b.get(cx, size)) }
}

impl<B: Operand, const COND: usize, const NUM: usize> Instr for Compare<B, COND, NUM> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let result = holds::<COND, NUM>(cx, &self.a, &self.b);
            self.dst.set(cx, 1, result.into());
        }
        Ok(())
    }
}

impl<B: Operand, const COND: usize> Instr for CompareStrings<B, COND> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        let cond = const { Cond::ALL[COND] };
        unsafe {
            let result = match (cx.string(&self.a)?, cx.string(&self.b)?) {
                (a, b) if cond.is_equality() && a.len() != b.len() => cond == Cond::Ne,
                ([a, ..], [b, ..]) if a != b => cond.test(a, b),
                (a, b) => cond.test(a.cmp(b), std::cmp::Ordering::Equal),
            };
            self.dst.set(cx, 1, result.into());
        }
        Ok(())
    }
}

impl<B: Operand, C: Operand, const OP: usize> Instr for Wide<B, C, OP> {
    const RESULT: Option<usize> = Some(1);

    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        let op = const { lir::Wide::ALL[OP] };
        unsafe {
            let [first, second] = op.apply(self.a.get(cx, 8), self.b.get(cx, 8), self.carry.get(cx, 8));
            first.store(self.dsts[0].at(cx));
            self.dsts[1].set(cx, 8, second);
        }
        Ok(())
    }
}

impl<B: Operand> Instr for Advance<B> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let bytes = if self.room.get(cx, 8) == 0 { 0 } else { self.bytes.get(cx, 8) };
            let result = self.data.get(cx, 8).wrapping_add(bytes);
            self.dst.set(cx, 8, result);
        }
        Ok(())
    }
}

impl<X: Operand, Y: Operand> Instr for SliceCheck<X, Y> {
    const RESULT: Option<usize> = None;

    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        let (x, y) = unsafe { (self.x.get(cx, 8), self.y.get(cx, 8)) };
        if x <= y { Ok(()) } else { Err(cx.fault(Fault::Slice { code: self.code.into(), x, y })) }
    }
}

impl Instr for NilCheck {
    const RESULT: Option<usize> = None;

    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        match unsafe { self.0.get(cx, 8) } {
            address @ ..NIL_PAGE => Err(cx.fault(Fault::Nil(address))),
            _ => Ok(()),
        }
    }
}

impl Instr for New {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        match cx.vm().heap.bump(self.class, self.size.into()) {
            Some(address) => unsafe { self.dst.set(cx, 8, address) },
            None => return Err(cx.retry::<Self>(Exit::Refill(self.class))),
        }
        Ok(())
    }
}

impl Instr for Depth {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let depth = (*cx.vm().stack.top).depth + self.weight;
            self.dst.set(cx, 8, depth.into());
        }
        Ok(())
    }
}

impl Instr for Charge {
    const RESULT: Option<usize> = None;

    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        let (ip, vm) = (cx.ip, cx.vm());
        if !vm.meters.try_charge(vm.stack.records(), ip, self.site, self.cost) {
            return Err(cx.exit(Exit::Charge(self.site, self.cost)));
        }
        Ok(())
    }
}

impl Instr for Count {
    const RESULT: Option<usize> = None;

    #[inline(always)]
    unsafe fn run(&self, _: &mut Cx) -> Flow {
        unsafe { (*self.0).calls.update(|calls| calls + 1) };
        Ok(())
    }
}
