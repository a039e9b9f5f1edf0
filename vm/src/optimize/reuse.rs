//! The latest results, so that what is computed or loaded a second time can be copied instead.

use std::collections::VecDeque;

use crate::lir::{Address, Arith, Loc, Num, Op, Unary, Value};

/// How many results are remembered. More would seldom be used, and would keep more variables alive.
const REMEMBERED: usize = 12;

/// What an instruction yields, wherever it puts that.
#[derive(Clone, Copy, PartialEq)]
pub enum Expression {
    Unary(Unary, Value),
    Binary(Arith, Num, Value, Value),
    Lea(Address),
    Load(Address, u32),
}

/// Some bytes that hold the value of an expression.
#[derive(Clone, Copy)]
pub struct Holder {
    pub value: Value,
    pub size: u32,
    /// The writes that its cells had seen, and the block that filled it.
    pub version: u32,
    pub block: usize,
}

/// Each expression comes with the writes that its inputs had seen, and so matches only while they stay.
#[derive(Default)]
pub struct Recent(VecDeque<(u32, Expression, Holder)>);

impl Expression {
    /// With the place of the result, and its size.
    pub fn of(op: &Op) -> Option<(Expression, Loc, u32)> {
        Some(match *op {
            Op::Unary { op, dst, a } => (Expression::Unary(op, a), dst, op.sizes().1),
            Op::Binary { op, num, dst, a, b } => (Expression::Binary(op, num, a, b), dst, num.size()),
            Op::Lea { dst, ref of } if of.index.is_some() => (Expression::Lea(**of), dst, 8),
            Op::Load { dst, ref from, size } => (Expression::loading(from, size), dst, size),
            _ => return None,
        })
    }

    /// An access that has succeeded once needs no index to blame.
    pub fn loading(address: &Address, size: u32) -> Expression {
        Expression::Load(Address { backed: None, ..*address }, size)
    }
}

impl Recent {
    pub fn find(&self, expression: &Expression, version: u32) -> Option<Holder> {
        self.0.iter().find(|each| each.0 == version && each.1 == *expression).map(|each| each.2)
    }

    pub fn add(&mut self, expression: Expression, version: u32, holder: Holder) {
        self.0.truncate(REMEMBERED - 1);
        self.0.push_front((version, expression, holder));
    }
}
