//! From an operator and a type known at run time to the handler that was compiled for them. Where the
//! sign or the width makes no difference, one handler serves several.

use crate::bytecode::control::Branch;
use crate::bytecode::data::{self, Binary, Compare, CompareStrings, Transfer};
use crate::bytecode::operands::{Input, Operand, Place};
use crate::bytecode::units::{Four, Three, Two};
use crate::bytecode::{Handler, handler};
use crate::lir::arith::unary_operators;
use crate::lir::{Arith, Cond, Num, Unary};

/// Evaluates `$body` with the variant that `$value` has as the constant `$name`.
macro_rules! constant {
    ($value:expr, Num, $name:ident => $body:expr) => {
        constant!($value, Num[U8 U16 U32 U64 I8 I16 I32 I64 F32 F64], $name => $body)
    };
    ($value:expr, Cond, $name:ident => $body:expr) => { constant!($value, Cond[Eq Ne Lt Le Gt Ge], $name => $body) };
    ($value:expr, $ty:ident[$($variant:ident)*], $name:ident => $body:expr) => {
        match $value {
            $($ty::$variant => {
                const $name: $ty = $ty::$variant;
                $body
            })*
        }
    };
}

const fn computed_as(op: Arith, num: Num) -> usize {
    (match op {
        Arith::Div => num,
        _ if num.is_float() && op as usize > Arith::Div as usize => Num::U64,
        Arith::Rem | Arith::Shr => num,
        _ => num.signless(),
    }) as usize
}

const fn compared_as(cond: Cond, num: Num) -> usize {
    (if cond.is_equality() { num.signless() } else { num }) as usize
}

pub fn binary<B: Operand>(op: Arith, num: Num) -> Handler {
    constant!(op, Arith[Add Sub Mul Div Rem And Or Xor AndNot Shl Shr RotateLeft], OP => {
        constant!(num, Num, NUM => handler::<Binary<B, { OP as usize }, { computed_as(OP, NUM) }>>)
    })
}

/// A branch, or else a comparison that yields a boolean.
pub fn test<B: Operand>(cond: Cond, num: Num, branches: bool) -> Handler {
    constant!(cond, Cond, COND => constant!(num, Num, NUM => match branches {
        true => handler::<Branch<B, { COND as usize }, { compared_as(COND, NUM) }>>,
        false => handler::<Compare<B, { COND as usize }, { compared_as(COND, NUM) }>>,
    }))
}

pub fn compare_strings<B: Operand>(cond: Cond) -> Handler {
    constant!(cond, Cond, COND => handler::<CompareStrings<B, { COND as usize }>>)
}

pub fn unary(op: Unary) -> Handler {
    macro_rules! select {
        ($($name:ident $operand:tt -> $to:ty $body:block)*) => {
            constant!(op, Unary[$($name)*], OP => handler::<data::Unary<{ OP as usize }>>)
        };
    }
    unary_operators!(select)
}

/// The sizes that one instruction can copy, longest first.
pub const UNITS: [u32; 7] = [32, 24, 16, 8, 4, 2, 1];

pub fn transfer<To: Place, From: Input>(size: u32) -> Handler {
    match size {
        1 => handler::<Transfer<u8, To, From>>,
        2 => handler::<Transfer<u16, To, From>>,
        4 => handler::<Transfer<u32, To, From>>,
        8 => handler::<Transfer<u64, To, From>>,
        16 => handler::<Transfer<Two, To, From>>,
        24 => handler::<Transfer<Three, To, From>>,
        32 => handler::<Transfer<Four, To, From>>,
        _ => unreachable!("{size} is no unit"),
    }
}
