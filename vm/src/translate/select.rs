//! From an operator and a type known at run time to the opcode that was compiled for them. Where the
//! sign or the width makes no difference, one handler serves several.

use crate::bytecode::Opcode;
use crate::bytecode::control::Branch;
use crate::bytecode::data::{self, Binary, Compare, Transfer};
use crate::bytecode::operands::{Input, Operand, Place};
use crate::bytecode::services::CompareStrings;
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

pub fn binary<B: Operand>(op: Arith, num: Num) -> Opcode {
    constant!(op, Arith[Add Sub Mul Div Rem And Or Xor AndNot Shl Shr RotateLeft], OP => {
        constant!(num, Num, NUM => Opcode::of::<Binary<B, { OP as usize }, { computed_as(OP, NUM) }>>())
    })
}

/// A branch, or else a comparison that yields a boolean.
pub fn test<B: Operand>(cond: Cond, num: Num, branches: bool) -> Opcode {
    constant!(cond, Cond, COND => constant!(num, Num, NUM => match branches {
        true => Opcode::of::<Branch<B, { COND as usize }, { compared_as(COND, NUM) }>>(),
        false => Opcode::of::<Compare<B, { COND as usize }, { compared_as(COND, NUM) }>>(),
    }))
}

pub fn compare_strings<B: Operand>(cond: Cond) -> Opcode {
    constant!(cond, Cond, COND => Opcode::of::<CompareStrings<B, { COND as usize }>>())
}

pub fn unary(op: Unary) -> Opcode {
    macro_rules! select {
        ($($name:ident $operand:tt -> $to:ty $body:block)*) => {
            constant!(op, Unary[$($name)*], OP => Opcode::of::<data::Unary<{ OP as usize }>>())
        };
    }
    unary_operators!(select)
}

/// The sizes that one instruction can copy, longest first.
pub const UNITS: [u32; 7] = [32, 24, 16, 8, 4, 2, 1];

pub fn transfer<To: Place, From: Input>(size: u32) -> Opcode {
    match size {
        1 => Opcode::of::<Transfer<To, From, 1>>(),
        2 => Opcode::of::<Transfer<To, From, 2>>(),
        4 => Opcode::of::<Transfer<To, From, 4>>(),
        8 => Opcode::of::<Transfer<To, From, 8>>(),
        16 => Opcode::of::<Transfer<To, From, 16>>(),
        24 => Opcode::of::<Transfer<To, From, 24>>(),
        32 => Opcode::of::<Transfer<To, From, 32>>(),
        _ => unreachable!("{size} is no unit"),
    }
}
