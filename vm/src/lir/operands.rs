//! What each instruction reads and writes.

// The optimiser trusts these answers, so a new instruction must give each of them.
#![deny(clippy::wildcard_enum_match_arm)]

use super::{Address, Base, End, Loc, Op, Target, Test, Value, Var};
use crate::memory::NIL_PAGE;

/// One operand of an instruction, with its size.
pub enum Access<'a> {
    Read(&'a mut Value, u32),
    Write(&'a mut Loc, u32),
    /// The variable is reached through an address.
    Pin(&'a mut Var),
}

impl Access<'_> {
    pub fn var(&mut self) -> Option<&mut Var> {
        match self {
            Access::Read(Value::Imm(_), _) => None,
            Access::Read(Value::At(Loc { var, .. }), _) | Access::Write(Loc { var, .. }, _) => Some(var),
            Access::Pin(var) => Some(var),
        }
    }
}

impl Address {
    /// Whether the address depends on a variable, or lies in it.
    pub fn mentions(mut self, var: Var) -> bool {
        let mut found = false;
        self.visit(&mut |mut access| found |= access.var().is_some_and(|each| *each == var));
        found
    }

    #[inline]
    pub fn visit(&mut self, f: &mut impl FnMut(Access)) {
        match &mut self.base {
            Base::Pointer(pointer) => f(Access::Read(pointer, 8)),
            Base::Frame(var) => f(Access::Pin(var)),
        }
        if let Some(index) = &mut self.index {
            f(Access::Read(&mut index.value, 8));
            index.bound.iter_mut().for_each(|bound| f(Access::Read(bound, 8)));
        }
        self.backed.iter_mut().for_each(|index| f(Access::Read(index, 8)));
    }
}

impl Test {
    #[inline]
    fn visit(&mut self, f: &mut impl FnMut(Access)) {
        f(Access::Read(&mut self.a, self.num.size()));
        f(Access::Read(&mut self.b, self.num.size()));
    }
}

impl Op {
    /// Visits what is read, and then what is written.
    #[inline]
    pub fn visit(&mut self, mut f: impl FnMut(Access)) {
        self.reads(&mut f);
        self.writes(|loc, size| f(Access::Write(loc, size)));
    }

    #[inline]
    pub fn reads(&mut self, f: &mut impl FnMut(Access)) {
        let mut words = |words: &mut [Value]| words.iter_mut().for_each(|word| f(Access::Read(word, 8)));
        match self {
            Op::CompareStrings { words: all, .. } => words(&mut all[..]),
            Op::Wide { args, .. } | Op::Advance { args, .. } | Op::CopyBytes(args) => words(&mut args[..]),
            Op::Move { src, size, .. } => f(Access::Read(src, *size)),
            Op::Load { from: address, .. } | Op::Lea { of: address, .. } => address.visit(f),
            Op::Store { to, src, size } => {
                to.visit(f);
                f(Access::Read(src, *size));
            }
            Op::Unary { op, a, .. } => f(Access::Read(a, op.sizes().0)),
            Op::Binary { op, num, a, b, .. } => {
                f(Access::Read(a, num.size()));
                f(Access::Read(b, op.right_size(*num)));
            }
            Op::Compare { test, .. } => test.visit(f),
            Op::SliceCheck { x, y, .. } => {
                f(Access::Read(x, 8));
                f(Access::Read(y, 8));
            }
            Op::NilCheck(word)
            | Op::New { count: word, .. }
            | Op::Charge(_, word)
            | Op::ChargeDynamic(_, word) => f(Access::Read(word, 8)),
            Op::Call(call) => {
                if let Target::Value(word) | Target::Method(word, _) = &mut call.target {
                    f(Access::Read(word, 8));
                }
                call.args.iter_mut().for_each(|(value, size)| f(Access::Read(value, *size)));
            }
            Op::Depth { .. } | Op::Count(_) | Op::Tick | Op::Poll => {}
        }
    }

    #[inline]
    pub fn writes(&mut self, mut f: impl FnMut(&mut Loc, u32)) {
        match self {
            Op::Move { dst, size, .. } | Op::Load { dst, size, .. } => f(dst, *size),
            Op::Lea { dst, .. } | Op::Advance { dst, .. } | Op::New { dst, .. } | Op::Depth { dst } => {
                f(dst, 8)
            }
            Op::Unary { op, dst, .. } => f(dst, op.sizes().1),
            Op::Binary { num, dst, .. } => f(dst, num.size()),
            Op::Compare { dst, .. } | Op::CompareStrings { dst, .. } => f(dst, 1),
            Op::Wide { dsts, .. } => dsts.iter_mut().for_each(|dst| f(dst, 8)),
            Op::Call(call) => call.results.iter_mut().for_each(|(dst, size)| f(dst, *size)),
            Op::Store { .. } | Op::SliceCheck { .. } | Op::NilCheck(_) => {}
            Op::CopyBytes(_)
            | Op::Charge(..)
            | Op::ChargeDynamic(..)
            | Op::Count(_)
            | Op::Tick
            | Op::Poll => {}
        }
    }

    pub fn address(&self) -> Option<&Address> {
        match self {
            Op::Load { from: address, .. } | Op::Store { to: address, .. } | Op::Lea { of: address, .. } => {
                Some(address)
            }
            Op::Move { .. } | Op::Unary { .. } | Op::Binary { .. } | Op::Compare { .. } => None,
            Op::CompareStrings { .. } | Op::Wide { .. } | Op::Advance { .. } | Op::SliceCheck { .. } => None,
            Op::NilCheck(_) | Op::New { .. } | Op::CopyBytes(_) | Op::Depth { .. } | Op::Call(_) => None,
            Op::Charge(..) | Op::ChargeDynamic(..) | Op::Count(_) | Op::Tick | Op::Poll => None,
        }
    }

    /// Whether memory may be another after the instruction. At a tick, other goroutines may run.
    pub fn may_write_memory(&self) -> bool {
        match self {
            Op::Store { .. } | Op::CopyBytes(_) | Op::Call(_) | Op::Tick => true,
            Op::Move { .. } | Op::Load { .. } | Op::Lea { .. } | Op::Unary { .. } | Op::Binary { .. } => {
                false
            }
            Op::Compare { .. } | Op::CompareStrings { .. } | Op::Wide { .. } | Op::Advance { .. } => false,
            Op::SliceCheck { .. } | Op::NilCheck(_) | Op::New { .. } | Op::Depth { .. } => false,
            Op::Charge(..) | Op::ChargeDynamic(..) | Op::Count(_) | Op::Poll => false,
        }
    }

    /// Whether the instruction does nothing but write its result, and cannot panic.
    pub fn is_pure(&self) -> bool {
        use super::Arith::{Div, Rem};
        match self {
            Op::Binary { op: Div | Rem, num, b, .. } => num.is_float() || matches!(b, Value::Imm(1..)),
            Op::Lea { of, .. } => of.backed.is_none() && of.index.is_none_or(|index| index.bound.is_none()),
            Op::Load { from, .. } => {
                matches!(from.base, Base::Pointer(Value::Imm(NIL_PAGE..))) && from.index.is_none()
            }
            Op::Move { .. } | Op::Unary { .. } | Op::Binary { .. } | Op::Compare { .. } | Op::Wide { .. } => {
                true
            }
            Op::CompareStrings { .. } | Op::Advance { .. } | Op::New { .. } | Op::Depth { .. } => true,
            Op::Store { .. } | Op::SliceCheck { .. } | Op::NilCheck(_) | Op::CopyBytes(_) => false,
            Op::Call(_) | Op::Charge(..) | Op::ChargeDynamic(..) | Op::Count(_) | Op::Tick | Op::Poll => {
                false
            }
        }
    }
}

impl End {
    #[inline]
    pub fn visit(&mut self, mut f: impl FnMut(Access)) {
        match self {
            End::Branch { test, .. } => test.visit(&mut f),
            End::Switch { value, .. } => f(Access::Read(value, 8)),
            End::Return(pieces) => pieces.iter_mut().for_each(|(value, size)| f(Access::Read(value, *size))),
            End::Goto(_) | End::Tick { .. } | End::Unreachable => {}
        }
    }
}

impl super::Block {
    #[inline]
    pub fn visit(&mut self, mut f: impl FnMut(Access)) {
        self.insts.iter_mut().for_each(|inst| inst.op.visit(&mut f));
        self.end.visit(f);
    }
}
