//! Exact arithmetic on constants. An operation that makes no sense for its operands yields `Unknown`.

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::Zero;

use super::{Real, Value};
use crate::ast::BinaryOp::{self, *};
use crate::limits::{MAX_FLOAT_EXPONENT, MAX_INTEGER_BITS, MAX_STRING_BYTES};

impl Value {
    /// `self op other`, for any operator but a comparison. Two integers divide as integers.
    pub(crate) fn binary(&self, op: BinaryOp, other: &Value) -> Value {
        use Value::{BigInt, Bool, Complex, Int};
        if let (Int(x), Int(y)) = (self, other)
            && let Some(result) = small_integers(*x, op, *y)
        {
            return Int(result);
        }
        let result = || match (self, other) {
            (Bool(x), Bool(y)) => Some(Bool(if op == LogicalAnd { *x && *y } else { *x || *y })),
            (Value::String(x), Value::String(y)) => Some(Value::String([&**x, &**y].concat().into())),
            (Int(_) | BigInt(_), Int(_) | BigInt(_)) => integers(self.as_big_int()?, op, other.as_big_int()?),
            (Complex(_), _) | (_, Complex(_)) => complexes(self.as_complex()?, op, other.as_complex()?),
            _ => reals(&*self.as_real()?, op, &*other.as_real()?).map(Value::from),
        };
        result().unwrap_or_default()
    }

    /// The order of two strings or real numbers.
    pub(crate) fn compare(&self, other: &Value) -> Option<Ordering> {
        match (self, other) {
            (Value::Int(x), Value::Int(y)) => Some(x.cmp(y)),
            (Value::String(x), Value::String(y)) => Some(x.cmp(y)),
            _ => Some(self.as_real()?.compare(&*other.as_real()?)),
        }
    }

    /// `self op other`, for a comparison.
    pub(crate) fn satisfies(&self, op: BinaryOp, other: &Value) -> bool {
        let order = self.compare(other);
        let equal = order.map_or_else(|| self == other, Ordering::is_eq);
        match op {
            Eq => equal,
            Ne => !equal,
            Lt => order.is_some_and(Ordering::is_lt),
            Le => order.is_some_and(Ordering::is_le),
            Gt => order.is_some_and(Ordering::is_gt),
            _ => order.is_some_and(Ordering::is_ge),
        }
    }

    /// Whether the value is larger than any constant may be.
    pub(crate) fn exceeds_limits(&self) -> bool {
        let is_huge = |real: &Real| real.magnitude() > MAX_FLOAT_EXPONENT;
        match self {
            Value::BigInt(value) => value.bits() > MAX_INTEGER_BITS,
            Value::Float(real) => is_huge(real),
            Value::Complex(parts) => parts.iter().any(is_huge),
            Value::String(bytes) => bytes.len() > MAX_STRING_BYTES,
            _ => false,
        }
    }
}

fn small_integers(x: i128, op: BinaryOp, y: i128) -> Option<i128> {
    match op {
        Add => x.checked_add(y),
        Sub => x.checked_sub(y),
        Mul => x.checked_mul(y),
        Div => x.checked_div(y),
        Rem => x.checked_rem(y),
        And => Some(x & y),
        Or => Some(x | y),
        Xor => Some(x ^ y),
        AndNot => Some(x & !y),
        Shl if (0..127).contains(&y) => x.checked_mul(1 << y),
        Shr if y >= 0 => Some(x >> y.min(127)),
        _ => None,
    }
}

fn integers(x: BigInt, op: BinaryOp, y: BigInt) -> Option<Value> {
    Some(Value::from(match op {
        Add => x + y,
        Sub => x - y,
        Mul => x * y,
        Div if !y.is_zero() => x / y,
        Rem if !y.is_zero() => x % y,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        AndNot => x & !y,
        Shl => x << u16::try_from(y).ok()?,
        Shr => x >> u16::try_from(y).ok()?,
        _ => return None,
    }))
}

fn reals(x: &Real, op: BinaryOp, y: &Real) -> Option<Real> {
    match op {
        Add => Some(x.add(y)),
        Sub => Some(x.sub(y)),
        Mul => Some(x.mul(y)),
        Div if !y.is_zero() => Some(x.div(y)),
        _ => None,
    }
}

fn complexes([a, b]: [Real; 2], op: BinaryOp, [c, d]: [Real; 2]) -> Option<Value> {
    let parts = match op {
        Mul => [a.mul(&c).sub(&b.mul(&d)), a.mul(&d).add(&b.mul(&c))],
        Div => {
            let norm = c.mul(&c).add(&d.mul(&d));
            [reals(&a.mul(&c).add(&b.mul(&d)), Div, &norm)?, reals(&b.mul(&c).sub(&a.mul(&d)), Div, &norm)?]
        }
        _ => [reals(&a, op, &c)?, reals(&b, op, &d)?],
    };
    Some(Value::Complex(Arc::new(parts)))
}
