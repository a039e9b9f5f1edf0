//! Constant folding, and identities that turn an operation into a cheaper one.

use crate::lir::arith::truncate;
use crate::lir::{Address, Arith, Base, Cond, End, Loc, Num, Op, Test, Value, Wide};
use Value::Imm;

/// A simpler instruction that does the same, if there is one.
pub fn op(op: &mut Op) -> Option<Op> {
    let constant = |dst, bits, size| Op::Move { dst, src: Imm(truncate(bits, size)), size };
    match *op {
        Op::Unary { op, dst, a: Imm(a) } => Some(constant(dst, op.apply(a), op.sizes().1)),
        Op::Binary { op, num, dst, a: Imm(a), b: Imm(b) } => {
            Some(constant(dst, op.apply(num, a, b)?, num.size()))
        }
        Op::Binary { op, num, dst, a: a @ Imm(_), b } if op.commutes() => {
            Some(Op::Binary { op, num, dst, a: b, b: a })
        }
        Op::Binary { op, num, dst, a, b: Imm(b) } if !num.is_float() => identity(op, num, dst, a, b),
        Op::Compare { dst, test } => Some(constant(dst, outcome(test)?.into(), 1)),
        Op::Advance { dst, ref args } => match **args {
            [data, Imm(0), _] | [data, _, Imm(0)] => Some(Op::Move { dst, src: data, size: 8 }),
            [a, b, Imm(_)] => Some(Op::Binary { op: Arith::Add, num: Num::U64, dst, a, b }),
            _ => None,
        },
        Op::New { dst, size, count: Imm(count), has_pointers } if count != 1 => {
            Some(Op::New { dst, size: size.saturating_mul(count), count: Imm(1), has_pointers })
        }
        Op::Lea { dst, ref of } => match **of {
            Address { base: Base::Pointer(a), offset, index: None, backed: None } => {
                Some(Op::Binary { op: Arith::Add, num: Num::U64, dst, a, b: Imm(offset) })
            }
            _ => None,
        },
        _ => None,
    }
}

fn identity(op: Arith, num: Num, dst: Loc, a: Value, b: u64) -> Option<Op> {
    let (size, ones) = (num.size(), truncate(u64::MAX, num.size()));
    let copy = |src| Some(Op::Move { dst, src, size });
    let with = |op, b| Some(Op::Binary { op, num, dst, a, b: Imm(b) });
    match (op, b) {
        (Arith::Add | Arith::Sub | Arith::Or | Arith::Xor | Arith::Shl | Arith::Shr, 0) => copy(a),
        (Arith::Mul | Arith::Div, 1) => copy(a),
        (Arith::Mul | Arith::And, 0) => copy(Imm(0)),
        (Arith::And, _) if b == ones => copy(a),
        (Arith::Sub, _) => with(Arith::Add, b.wrapping_neg() & ones),
        (Arith::AndNot, _) => with(Arith::And, !b & ones),
        (Arith::Div, _) if b.is_power_of_two() && !num.is_signed() => with(Arith::Shr, b.ilog2().into()),
        (Arith::Rem, _) if b.is_power_of_two() && !num.is_signed() => with(Arith::And, b - 1),
        _ => None,
    }
}

/// The results of an operation of `math/bits` that need not be computed. At most one is not a constant.
pub fn wide(op: Wide, args: [Value; 3]) -> Option<[Value; 2]> {
    match (op, args) {
        (_, [Imm(a), Imm(b), Imm(carry)]) => Some(op.apply(a, b, carry).map(Imm)),
        (Wide::Mul, [_, Imm(0), _] | [Imm(0), _, _]) => Some([Imm(0); 2]),
        (Wide::Mul, [a, Imm(1), _]) => Some([Imm(0), a]),
        (Wide::Add, [Imm(0), a, Imm(0)]) | (Wide::Add | Wide::Sub, [a, Imm(0), Imm(0)]) => Some([a, Imm(0)]),
        _ => None,
    }
}

fn outcome(test: Test) -> Option<bool> {
    match test {
        Test { cond, num, a: Imm(a), b: Imm(b) } => Some(cond.apply(num, a, b)),
        Test { cond: cond @ (Cond::Lt | Cond::Ge), num: Num::U64, b: Imm(0), .. } => Some(cond == Cond::Ge),
        _ => None,
    }
}

/// Turns a branch whose way is known into a jump.
pub fn end(end: &mut End) {
    let target = match *end {
        End::Branch { then, otherwise, .. } if then == otherwise => then,
        End::Branch { test, then, otherwise } if let Some(holds) = outcome(test) => {
            [otherwise, then][usize::from(holds)]
        }
        End::Switch { value: Imm(value), ref cases, otherwise } => {
            cases.iter().find(|case| case.0 == value).map_or(otherwise, |case| case.1)
        }
        _ => return,
    };
    *end = End::Goto(target);
}
