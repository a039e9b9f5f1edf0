//! Arithmetic in Cranelift's IR. What can be worked out from constants is.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64, I128};
use cranelift_codegen::ir::{InstBuilder, MemFlags, Type, Value};

use super::{Emitter, division};
use crate::lir::arith::{Alu, Evaluator, truncate};
use crate::lir::{Arith, Cond, Num, Unary, Wide};

/// A value of a narrow type stands for itself zero-extended, and a float for its bits.
#[derive(Clone, Copy, PartialEq)]
pub enum Word {
    Constant(u64),
    Value(Value),
}

pub fn integer(size: u32) -> Type {
    [I8, I16, I32, I64][size.ilog2() as usize]
}

fn type_of(num: Num) -> Type {
    match num {
        Num::F32 => F32,
        Num::F64 => F64,
        _ => integer(num.size()),
    }
}

/// For the operators that have no one instruction.
extern "C" fn apply_unary(op: usize, bits: u64) -> u64 {
    Unary::ALL[op].apply(bits)
}

impl Emitter<'_> {
    fn type_of(&self, value: Value) -> Type {
        self.cursor.func.dfg.value_type(value)
    }

    /// As many of a word's bytes as a type has.
    pub(super) fn cast(&mut self, word: Word, to: Type) -> Value {
        let value = match word {
            Word::Constant(bits) => self.ins().iconst(to.as_int(), truncate(bits, to.bytes()) as i64),
            Word::Value(value) => value,
        };
        match self.type_of(value) {
            from if from == to => value,
            from if from.bytes() == to.bytes() => self.ins().bitcast(to, MemFlags::new(), value),
            from if from.is_float() || to.is_float() => {
                let bits = self.cast(Word::Value(value), if from.is_float() { from } else { to }.as_int());
                self.cast(Word::Value(bits), to)
            }
            from if from.bytes() < to.bytes() => self.ins().uextend(to, value),
            _ => self.ins().ireduce(to, value),
        }
    }

    /// The low `size` bytes of a word.
    pub(super) fn low(&mut self, word: Word, size: u32) -> Word {
        match word {
            Word::Constant(bits) => Word::Constant(truncate(bits, size)),
            Word::Value(value) if self.type_of(value).bytes() <= size => word,
            Word::Value(_) => Word::Value(self.cast(word, integer(size))),
        }
    }

    /// A value of just `size` bytes, in whichever kind of register it is.
    pub(super) fn sized(&mut self, word: Word, size: u32) -> Value {
        match word {
            Word::Value(value) if self.type_of(value).bytes() == size => value,
            _ => self.cast(word, integer(size)),
        }
    }
}

impl Alu for Emitter<'_> {
    type Word = Word;

    fn constant(&mut self, bits: u64) -> Word {
        Word::Constant(bits)
    }

    fn arith(&mut self, op: Arith, num: Num, a: Word, b: Word) -> Word {
        match (op, a, b) {
            _ if num.is_float() => {}
            (_, Word::Constant(a), Word::Constant(b)) => {
                return Word::Constant(truncate(Evaluator.arith(op, num, a, b), num.size()));
            }
            (_, Word::Constant(_), _) if op.commutes() => return self.arith(op, num, b, a),
            (Arith::Add | Arith::Sub | Arith::Or | Arith::Shl, _, Word::Constant(0)) => return a,
            (Arith::Mul, _, Word::Constant(factor)) if factor.is_power_of_two() && num == Num::U64 => {
                return self.arith(Arith::Shl, num, a, Word::Constant(factor.ilog2().into()));
            }
            (Arith::Div | Arith::Rem, _, Word::Constant(divisor @ 2..))
                if Evaluator.test(Cond::Gt, num, divisor, 0) != 0 =>
            {
                return division::by_constant(self, op, num, a, divisor);
            }
            _ => {}
        }
        let (a, b) = (self.cast(a, type_of(num)), self.cast(b, type_of(num)));
        let ins = self.ins();
        Word::Value(match op {
            Arith::Add if num.is_float() => ins.fadd(a, b),
            Arith::Sub if num.is_float() => ins.fsub(a, b),
            Arith::Mul if num.is_float() => ins.fmul(a, b),
            Arith::Div if num.is_float() => ins.fdiv(a, b),
            Arith::Div if num.is_signed() => ins.sdiv(a, b),
            Arith::Rem if num.is_signed() => ins.srem(a, b),
            Arith::Shr if num.is_signed() => ins.sshr(a, b),
            Arith::Add => ins.iadd(a, b),
            Arith::Sub => ins.isub(a, b),
            Arith::Mul => ins.imul(a, b),
            Arith::Div => ins.udiv(a, b),
            Arith::Rem => ins.urem(a, b),
            Arith::And => ins.band(a, b),
            Arith::Or => ins.bor(a, b),
            Arith::Xor => ins.bxor(a, b),
            Arith::AndNot => ins.band_not(a, b),
            Arith::Shl => ins.ishl(a, b),
            Arith::Shr => ins.ushr(a, b),
            Arith::RotateLeft => ins.rotl(a, b),
        })
    }

    fn wide(&mut self, op: Wide, words: &[Word]) -> [Word; 2] {
        let extend = |this: &mut Self, word| {
            let word = this.cast(word, I64);
            this.ins().uextend(I128, word)
        };
        let mut whole = extend(self, words[0]);
        for &word in words[1..].iter().filter(|&&word| op == Wide::Mul || word != Word::Constant(0)) {
            let word = extend(self, word);
            whole = match op {
                Wide::Mul => self.ins().imul(whole, word),
                Wide::Add => self.ins().iadd(whole, word),
                Wide::Sub => self.ins().isub(whole, word),
            };
        }
        <[Value; 2]>::from(self.ins().isplit(whole)).map(Word::Value)
    }

    fn unary(&mut self, op: Unary, a: Word) -> Word {
        use Unary::*;
        let from = match (op, a) {
            (_, Word::Constant(bits)) => return Word::Constant(op.apply(bits)),
            (F32ToF64, _) => F32,
            (F64ToF32 | Sqrt, _) => F64,
            _ => integer(op.sizes().0),
        };
        let a = self.cast(a, from);
        Word::Value(match op {
            ExtendU8 | ExtendU16 | ExtendU32 => self.ins().uextend(I64, a),
            ExtendI8 | ExtendI16 | ExtendI32 => self.ins().sextend(I64, a),
            I64ToF32 => self.ins().fcvt_from_sint(F32, a),
            I64ToF64 => self.ins().fcvt_from_sint(F64, a),
            F32ToF64 => self.ins().fpromote(F64, a),
            F64ToF32 => self.ins().fdemote(F32, a),
            Sqrt => self.ins().sqrt(a),
            BitLen => {
                let zeros = Word::Value(self.ins().clz(a));
                return self.arith(Arith::Sub, Num::U64, Word::Constant(u64::BITS.into()), zeros);
            }
            TrailingZeros => self.ins().ctz(a),
            OnesCount => self.ins().popcnt(a),
            ReverseBytes32 | ReverseBytes64 => self.ins().bswap(a),
            U64ToF32 | U64ToF64 | F64ToI32 | F64ToI64 | F64ToU64 | Floor | Ceil | Trunc => {
                let op = self.cast(Word::Constant(op as u64), I64);
                self.call_host(apply_unary as *const (), &[op, a], I64)
            }
        })
    }

    fn test(&mut self, cond: Cond, num: Num, a: Word, b: Word) -> Word {
        match (a, b) {
            (Word::Constant(a), Word::Constant(b)) => return Word::Constant(Evaluator.test(cond, num, a, b)),
            (Word::Constant(_), _) => return self.test(cond.swapped(), num, b, a),
            (Word::Value(_), _) => {}
        }
        let (a, b) = (self.cast(a, type_of(num)), self.cast(b, type_of(num)));
        let (signed, float) = match cond {
            Cond::Eq => (IntCC::Equal, FloatCC::Equal),
            Cond::Ne => (IntCC::NotEqual, FloatCC::NotEqual),
            Cond::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
            Cond::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Cond::Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            Cond::Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        };
        Word::Value(match num {
            _ if num.is_float() => self.ins().fcmp(float, a, b),
            _ if num.is_signed() => self.ins().icmp(signed, a, b),
            _ => self.ins().icmp(signed.unsigned(), a, b),
        })
    }

    fn select(&mut self, holds: Word, num: Num, then: Word, otherwise: Word) -> Word {
        match holds {
            Word::Constant(0) => otherwise,
            Word::Constant(_) => then,
            Word::Value(holds) => {
                let (then, otherwise) = (self.cast(then, type_of(num)), self.cast(otherwise, type_of(num)));
                Word::Value(self.ins().select(holds, then, otherwise))
            }
        }
    }
}
