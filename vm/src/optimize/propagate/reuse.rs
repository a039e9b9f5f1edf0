//! The latest results, so that what is computed or loaded a second time can be copied instead.

use std::collections::VecDeque;

use super::Propagation;
use crate::lir::{Access, Address, Arith, Loc, Num, Op, Unary, Value, Wide};

/// How many results are remembered. More would seldom be used, and would keep more variables alive.
const REMEMBERED: usize = 12;

/// What an instruction yields, wherever it puts that.
#[derive(Clone, Copy, PartialEq)]
enum Expression {
    Unary(Unary, Value),
    Binary(Arith, Num, Value, Value),
    /// One of the two words of a full product.
    Product(Value, Value, usize),
    Lea(Address),
    Load(Address, u32),
}

/// Some bytes that hold the value of an expression.
#[derive(Clone, Copy)]
struct Holder {
    value: Value,
    /// The writes that its cells had seen, and the block that filled it.
    version: u32,
    block: usize,
}

/// Each expression comes with the writes that its inputs had seen, and so matches only while they stay.
#[derive(Default)]
pub struct Recent(VecDeque<(u32, Expression, Holder)>);

impl Expression {
    /// With the place of the result, and its size.
    fn of(op: &Op) -> Option<(Expression, Loc, u32)> {
        Some(match *op {
            Op::Unary { op, dst, a } => (Expression::Unary(op, a), dst, op.sizes().1),
            Op::Binary { op, num, dst, a, b } => (Expression::Binary(op, num, a, b), dst, num.size()),
            Op::Lea { dst, ref of } if of.index.is_some() => (Expression::Lea(**of), dst, 8),
            Op::Load { dst, ref from, size } => (Expression::loading(from, size), dst, size),
            _ => return None,
        })
    }

    /// Both words of a full product, each with its place.
    fn halves(op: &Op) -> Option<[(Expression, Loc); 2]> {
        let Op::Wide { op: Wide::Mul, dsts, ref args } = *op else { return None };
        Some([0, 1].map(|half| (Expression::Product(args[0], args[1], half), dsts[half])))
    }

    /// An access that has succeeded once needs no index to blame.
    fn loading(address: &Address, size: u32) -> Expression {
        Expression::Load(Address { backed: None, ..*address }, size)
    }
}

impl Propagation<'_> {
    /// A copy that does the work of an instruction, if its result is still at hand.
    pub(super) fn reuse(&self, op: &Op) -> Option<Op> {
        let (expression, dst, size) = Expression::of(op)?;
        Some(Op::Move { dst, src: self.held(expression, size)?, size })
    }

    /// The same for an instruction with two results.
    pub(super) fn reuse_product(&self, op: &Op) -> Option<[Op; 2]> {
        let [(high, high_dst), (low, low_dst)] = Expression::halves(op)?;
        let (high, low) = (self.held(high, 8)?, self.held(low, 8)?);
        let moves = [(high_dst, high), (low_dst, low)].map(|(dst, src)| Op::Move { dst, src, size: 8 });
        (low.var() != Some(high_dst.var)).then_some(moves)
    }

    fn held(&self, expression: Expression, size: u32) -> Option<Value> {
        let inputs = self.inputs(&expression);
        let (.., holder) = self.recent.0.iter().find(|each| each.0 == inputs && each.1 == expression)?;
        let is_held = self.writes_to(holder.value, size) == holder.version && self.reaches(holder.block);
        is_held.then_some(holder.value)
    }

    /// Lets `learn` note an instruction's writes, and remembers what it computes or stores.
    pub(super) fn remembering(&mut self, op: &mut Op, learn: impl FnOnce(&mut Self, &mut Op)) {
        if let Some(halves) = Expression::halves(op) {
            let inputs = self.inputs(&halves[0].0);
            learn(self, op);
            return halves.into_iter().for_each(|(half, dst)| self.remember(inputs, half, dst.into(), 8));
        }
        let computed = Expression::of(op)
            .map(|(expression, dst, size)| (self.inputs(&expression), expression, dst, size));
        learn(self, op);
        let (inputs, expression, value, size) = if let Some((inputs, expression, dst, size)) = computed {
            (inputs, expression, dst.into(), size)
        } else if matches!(op, Op::Store { .. })
            && self.cells.holds_operands(op)
            && let Op::Store { ref to, src, size } = *op
        {
            let stored = Expression::loading(to, size);
            (self.inputs(&stored), stored, src, size)
        } else {
            return;
        };
        self.remember(inputs, expression, value, size);
    }

    fn remember(&mut self, inputs: u32, expression: Expression, value: Value, size: u32) {
        let holder = Holder { value, version: self.writes_to(value, size), block: self.block };
        self.recent.0.truncate(REMEMBERED - 1);
        self.recent.0.push_front((inputs, expression, holder));
    }

    /// A number that grows with each write to some bytes.
    pub(super) fn writes_to(&self, value: Value, size: u32) -> u32 {
        match value {
            Value::Imm(_) => 0,
            Value::At(loc) if !self.cells.is_tracked(loc) => self.memory,
            Value::At(loc) => {
                self.cells.range(loc, size).map(|cell| self.state[cell].version).fold(0, u32::wrapping_add)
            }
        }
    }

    /// The same for all that an expression reads.
    fn inputs(&self, expression: &Expression) -> u32 {
        let (mut address, mut total) = match *expression {
            Expression::Unary(_, a) => return self.writes_to(a, 8),
            Expression::Binary(.., a, b) | Expression::Product(a, b, _) => {
                return self.writes_to(a, 8).wrapping_add(self.writes_to(b, 8));
            }
            Expression::Lea(address) => (address, 0),
            Expression::Load(address, _) => (address, self.memory),
        };
        address.visit(&mut |access| {
            if let Access::Read(value, size) = access {
                total = total.wrapping_add(self.writes_to(*value, size))
            }
        });
        total
    }
}
