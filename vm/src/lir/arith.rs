//! Go's arithmetic on raw bits, over the operations of an [`Alu`]. Constant folding, the interpreter and the
//! native tier all use it, so they cannot disagree.
//!
//! An operand comes zero-extended to 64 bits. Only the low bytes of a result count.

/// Declares an enum whose variants can also be const generic arguments, through `ALL`.
macro_rules! listed {
    ($(#[$doc:meta])* $name:ident { $($(#[$each:meta])* $variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$each])* $variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];
        }
    };
}

listed! {
    /// The type of a number. Booleans and addresses are unsigned.
    Num { U8, U16, U32, U64, I8, I16, I32, I64, F32, F64 }
}

listed! {
    /// An operator whose result has the type of its first operand.
    Arith { Add, Sub, Mul, Div, Rem, And, Or, Xor, AndNot, Shl, Shr, RotateLeft }
}

listed! {
    /// A comparison.
    Cond { Eq, Ne, Lt, Le, Gt, Ge }
}

listed! {
    /// An operation of `math/bits` on words, with two results.
    Wide { Mul, Add, Sub }
}

/// The operations that any processor has.
pub trait Alu {
    type Word: Copy;

    fn constant(&mut self, bits: u64) -> Self::Word;
    /// A shift's count is less than the width. A divisor is neither 0 nor, if it is signed, -1.
    fn arith(&mut self, op: Arith, num: Num, a: Self::Word, b: Self::Word) -> Self::Word;
    /// The sum, difference or unsigned product of some words, as the low and the high word of 128 bits.
    fn wide(&mut self, op: Wide, words: &[Self::Word]) -> [Self::Word; 2];
    fn unary(&mut self, op: Unary, a: Self::Word) -> Self::Word;
    /// 1 or 0.
    fn test(&mut self, cond: Cond, num: Num, a: Self::Word, b: Self::Word) -> Self::Word;
    fn select(&mut self, holds: Self::Word, num: Num, then: Self::Word, otherwise: Self::Word) -> Self::Word;
}

/// An [`Alu`] that computes each result at once.
pub trait Evaluates {}

pub struct Evaluator;

impl Evaluates for Evaluator {}

impl<E: Evaluates> Alu for E {
    type Word = u64;

    #[inline(always)]
    fn constant(&mut self, bits: u64) -> u64 {
        bits
    }

    #[inline(always)]
    fn arith(&mut self, op: Arith, num: Num, a: u64, b: u64) -> u64 {
        op.evaluate(num, a, b)
    }

    #[inline(always)]
    fn wide(&mut self, op: Wide, words: &[u64]) -> [u64; 2] {
        let combine = match op {
            Wide::Mul => u128::wrapping_mul,
            Wide::Add => u128::wrapping_add,
            Wide::Sub => u128::wrapping_sub,
        };
        let whole = words.iter().map(|&word| u128::from(word)).reduce(combine).unwrap_or(0);
        [whole as u64, (whole >> u64::BITS) as u64]
    }

    #[inline(always)]
    fn unary(&mut self, op: Unary, a: u64) -> u64 {
        op.apply(a)
    }

    #[inline(always)]
    fn test(&mut self, cond: Cond, num: Num, a: u64, b: u64) -> u64 {
        cond.apply(num, a, b).into()
    }

    #[inline(always)]
    fn select(&mut self, holds: u64, _: Num, then: u64, otherwise: u64) -> u64 {
        if holds != 0 { then } else { otherwise }
    }
}

/// The low `size` bytes of a word.
#[inline(always)]
pub const fn truncate(bits: u64, size: u32) -> u64 {
    if size >= 8 { bits } else { bits & ((1 << (8 * size)) - 1) }
}

impl Num {
    pub const fn unsigned(size: u32) -> Num {
        Num::ALL[size.ilog2() as usize]
    }

    pub fn signed(size: u32) -> Num {
        Num::ALL[4 + size.ilog2() as usize]
    }

    #[inline(always)]
    pub const fn size(self) -> u32 {
        match self {
            Num::U8 | Num::I8 => 1,
            Num::U16 | Num::I16 => 2,
            Num::U32 | Num::I32 | Num::F32 => 4,
            Num::U64 | Num::I64 | Num::F64 => 8,
        }
    }

    #[inline(always)]
    pub const fn is_signed(self) -> bool {
        matches!(self, Num::I8 | Num::I16 | Num::I32 | Num::I64)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Num::F32 | Num::F64)
    }

    /// The type that serves where the sign makes no difference.
    pub const fn signless(self) -> Num {
        if self.is_signed() { Num::unsigned(self.size()) } else { self }
    }

    #[inline(always)]
    fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - 8 * self.size();
        (bits << unused) as i64 >> unused
    }
}

macro_rules! float_arith {
    ($op:expr, $a:expr, $b:expr) => {
        match $op {
            Arith::Add => $a + $b,
            Arith::Sub => $a - $b,
            Arith::Mul => $a * $b,
            _ => $a / $b,
        }
        .to_bits()
    };
}

impl Arith {
    /// The size of the second operand. A count is always a word.
    #[inline(always)]
    pub const fn right_size(self, num: Num) -> u32 {
        if matches!(self, Arith::Shl | Arith::Shr | Arith::RotateLeft) { 8 } else { num.size() }
    }

    pub fn commutes(self) -> bool {
        matches!(self, Arith::Add | Arith::Mul | Arith::And | Arith::Or | Arith::Xor)
    }

    /// Whether a second operand of zero is a panic.
    pub const fn divides(self, num: Num) -> bool {
        matches!(self, Arith::Div | Arith::Rem) && !num.is_float()
    }

    /// `None` is an integer division by zero.
    pub fn apply(self, num: Num, a: u64, b: u64) -> Option<u64> {
        (b != 0 || !self.divides(num)).then(|| self.compute(&mut Evaluator, num, a, b))
    }

    /// Go's result, unless that is an integer division by zero.
    #[inline(always)]
    pub fn compute<A: Alu>(self, alu: &mut A, num: Num, a: A::Word, b: A::Word) -> A::Word {
        match self {
            Arith::Shl | Arith::Shr => {
                let (last, zero) = (alu.constant(u64::from(8 * num.size() - 1)), alu.constant(0));
                let is_short = alu.test(Cond::Le, Num::U64, b, last);
                if self == Arith::Shr && num.is_signed() {
                    let count = alu.select(is_short, Num::U64, b, last);
                    return alu.arith(self, num, a, count);
                }
                let count = alu.arith(Arith::And, Num::U64, b, last);
                let shifted = alu.arith(self, num, a, count);
                alu.select(is_short, num, shifted, zero)
            }
            // The least number over -1 overflows, so both signs are turned.
            Arith::Div | Arith::Rem if num.is_signed() => {
                let (zero, one) = (alu.constant(0), alu.constant(1));
                let minus_one = alu.constant(truncate(u64::MAX, num.size()));
                let turns = alu.test(Cond::Eq, num, b, minus_one);
                let negated = alu.arith(Arith::Sub, num, zero, a);
                let (a, b) = (alu.select(turns, num, negated, a), alu.select(turns, num, one, b));
                alu.arith(self, num, a, b)
            }
            _ => alu.arith(self, num, a, b),
        }
    }

    /// [`Alu::arith`].
    #[inline(always)]
    fn evaluate(self, num: Num, a: u64, b: u64) -> u64 {
        match (self, num) {
            (_, Num::F32) => float_arith!(self, f32::from_bits(a as u32), f32::from_bits(b as u32)).into(),
            (_, Num::F64) => float_arith!(self, f64::from_bits(a), f64::from_bits(b)),
            (Arith::Add, _) => a.wrapping_add(b),
            (Arith::Sub, _) => a.wrapping_sub(b),
            (Arith::Mul, _) => a.wrapping_mul(b),
            (Arith::Div, _) if num.is_signed() => (num.sign_extend(a) / num.sign_extend(b)) as u64,
            (Arith::Rem, _) if num.is_signed() => (num.sign_extend(a) % num.sign_extend(b)) as u64,
            (Arith::Div, _) => a / b,
            (Arith::Rem, _) => a % b,
            (Arith::And, _) => a & b,
            (Arith::Or, _) => a | b,
            (Arith::Xor, _) => a ^ b,
            (Arith::AndNot, _) => a & !b,
            (Arith::Shl, _) => a << b,
            (Arith::Shr, _) if num.is_signed() => (num.sign_extend(a) >> b) as u64,
            (Arith::Shr, _) => a >> b,
            (Arith::RotateLeft, Num::U32) => (a as u32).rotate_left(b as u32).into(),
            (Arith::RotateLeft, _) => a.rotate_left(b as u32),
        }
    }
}

impl Cond {
    #[inline(always)]
    pub fn test<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Cond::Eq => a == b,
            Cond::Ne => a != b,
            Cond::Lt => a < b,
            Cond::Le => a <= b,
            Cond::Gt => a > b,
            Cond::Ge => a >= b,
        }
    }

    #[inline(always)]
    pub fn apply(self, num: Num, a: u64, b: u64) -> bool {
        match num {
            Num::F32 => self.test(f32::from_bits(a as u32), f32::from_bits(b as u32)),
            Num::F64 => self.test(f64::from_bits(a), f64::from_bits(b)),
            _ if num.is_signed() => self.test(num.sign_extend(a), num.sign_extend(b)),
            _ => self.test(a, b),
        }
    }

    /// The same test with the operands exchanged.
    pub fn swapped(self) -> Cond {
        [Cond::Eq, Cond::Ne, Cond::Gt, Cond::Ge, Cond::Lt, Cond::Le][self as usize]
    }

    /// The opposite test. An ordering of floats has none, because of NaN.
    pub fn negated(self, num: Num) -> Option<Cond> {
        let opposite = [Cond::Ne, Cond::Eq, Cond::Ge, Cond::Gt, Cond::Le, Cond::Lt][self as usize];
        (self.is_equality() || !num.is_float()).then_some(opposite)
    }

    #[inline(always)]
    pub const fn is_equality(self) -> bool {
        matches!(self, Cond::Eq | Cond::Ne)
    }
}

impl Wide {
    pub fn apply(self, a: u64, b: u64, carry: u64) -> [u64; 2] {
        self.compute(&mut Evaluator, [a, b, carry])
    }

    /// The results in Go's order. A product ignores `carry`.
    #[inline(always)]
    pub fn compute<A: Alu>(self, alu: &mut A, [a, b, carry]: [A::Word; 3]) -> [A::Word; 2] {
        let [low, high] = alu.wide(self, &[a, b, carry][..if self == Wide::Mul { 2 } else { 3 }]);
        match self {
            Wide::Mul => [high, low],
            Wide::Add => [low, high],
            // A borrow makes the high word -1.
            Wide::Sub => {
                let zero = alu.constant(0);
                [low, alu.arith(Arith::Sub, Num::U64, zero, high)]
            }
        }
    }
}

impl Unary {
    /// What makes a number of this type fill a word, unless it does.
    pub fn extension(from: Num) -> Option<Unary> {
        match from {
            Num::U8 => Some(Unary::ExtendU8),
            Num::U16 => Some(Unary::ExtendU16),
            Num::U32 => Some(Unary::ExtendU32),
            Num::I8 => Some(Unary::ExtendI8),
            Num::I16 => Some(Unary::ExtendI16),
            Num::I32 => Some(Unary::ExtendI32),
            Num::F32 => Some(Unary::F32ToF64),
            Num::U64 | Num::I64 | Num::F64 => None,
        }
    }
}

/// The integer that amd64 gives for a float that is out of range.
const INDEFINITE: u64 = 1 << 63;

#[inline(always)]
fn to_i64(x: f64) -> u64 {
    if x < INDEFINITE as f64 { x as i64 as u64 } else { INDEFINITE }
}

#[inline(always)]
fn to_u64(x: f64) -> u64 {
    if x < INDEFINITE as f64 { to_i64(x) } else { to_i64(x - INDEFINITE as f64) | INDEFINITE }
}

/// Passes `$then` the name of every [`Unary`], with its operand and its result.
macro_rules! unary_operators {
    ($then:ident) => {
        $then! {
            ExtendU8(x: u8) -> u64 { x.into() }
            ExtendU16(x: u16) -> u64 { x.into() }
            ExtendU32(x: u32) -> u64 { x.into() }
            ExtendI8(x: i8) -> i64 { x.into() }
            ExtendI16(x: i16) -> i64 { x.into() }
            ExtendI32(x: i32) -> i64 { x.into() }
            I64ToF32(x: i64) -> f32 { x as f32 }
            I64ToF64(x: i64) -> f64 { x as f64 }
            U64ToF32(x: u64) -> f32 { x as f32 }
            U64ToF64(x: u64) -> f64 { x as f64 }
            F32ToF64(x: f32) -> f64 { x.into() }
            F64ToF32(x: f64) -> f32 { x as f32 }
            F64ToI32(x: f64) -> i32 { i32::try_from(to_i64(x) as i64).unwrap_or(i32::MIN) }
            F64ToI64(x: f64) -> u64 { to_i64(x) }
            F64ToU64(x: f64) -> u64 { to_u64(x) }
            Sqrt(x: f64) -> f64 { x.sqrt() }
            Floor(x: f64) -> f64 { x.floor() }
            Ceil(x: f64) -> f64 { x.ceil() }
            Trunc(x: f64) -> f64 { x.trunc() }
            BitLen(x: u64) -> u64 { (64 - x.leading_zeros()).into() }
            TrailingZeros(x: u64) -> u64 { x.trailing_zeros().into() }
            OnesCount(x: u64) -> u64 { x.count_ones().into() }
            ReverseBytes32(x: u32) -> u32 { x.swap_bytes() }
            ReverseBytes64(x: u64) -> u64 { x.swap_bytes() }
        }
    };
}
pub(crate) use unary_operators;

macro_rules! declare_unary {
    ($($name:ident($x:ident: $from:ty) -> $to:ty $body:block)*) => {
        listed! {
            /// A conversion, or a function of one number.
            Unary { $($name),* }
        }

        impl Unary {
            /// The sizes of the operand and of the result.
            #[inline(always)]
            pub const fn sizes(self) -> (u32, u32) {
                match self { $(Unary::$name => (size_of::<$from>() as u32, size_of::<$to>() as u32),)* }
            }

            #[inline(always)]
            pub fn apply(self, bits: u64) -> u64 {
                match self {
                    $(Unary::$name => {
                        let $x = <$from as Bits>::of(bits);
                        <$to as Bits>::bits($body)
                    })*
                }
            }
        }
    };
}
unary_operators!(declare_unary);

/// A number that fits in the low bytes of a word.
trait Bits {
    fn of(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! bits {
    ($($ty:ty: $unsigned:ty),*) => {$(
        impl Bits for $ty {
            #[inline(always)]
            fn of(bits: u64) -> Self {
                Self::from_ne_bytes((bits as $unsigned).to_ne_bytes())
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                <$unsigned>::from_ne_bytes(self.to_ne_bytes()).into()
            }
        }
    )*};
}
bits!(u8: u8, u16: u16, u32: u32, u64: u64, i8: u8, i16: u16, i32: u32, i64: u64, f32: u32, f64: u64);
