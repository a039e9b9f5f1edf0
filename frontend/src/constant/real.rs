//! Real numbers: exact fractions while they are of reasonable size, 512-bit floats beyond, as in gc.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// The most bits in an exact numerator or denominator.
const MAX_EXACT_BITS: i64 = 4096;
/// The bits of mantissa that a number keeps once it is too large to be exact.
const PRECISION: i64 = 512;

/// `ratio × 2^scale`. The scale is 0 unless the magnitude is extreme.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Real {
    ratio: BigRational,
    scale: i64,
}

/// A binary floating-point format.
#[derive(Clone, Copy)]
pub(super) struct Format {
    precision: i64,
    /// The exponent of the smallest positive number.
    min_exponent: i64,
    /// Every finite number is below two to this power.
    max_exponent: i64,
}

impl Format {
    pub const FLOAT32: Format = Format { precision: 24, min_exponent: -149, max_exponent: 128 };
    pub const FLOAT64: Format = Format { precision: 53, min_exponent: -1074, max_exponent: 1024 };
}

impl From<BigInt> for Real {
    fn from(integer: BigInt) -> Real {
        Real { ratio: integer.into(), scale: 0 }
    }
}

impl Real {
    pub(super) fn zero() -> Real {
        BigInt::zero().into()
    }

    /// `mantissa × 2^exponent`
    pub(super) fn binary(mantissa: BigInt, exponent: i64) -> Real {
        let Some(zeros) = mantissa.trailing_zeros() else { return Real::zero() };
        let (odd, exponent) = (mantissa >> zeros, exponent + zeros as i64);
        match exponent {
            ..-0x8000_0000 => Real::zero(),
            0..MAX_EXACT_BITS => (odd << exponent).into(),
            _ if exponent.abs() >= MAX_EXACT_BITS => Real { ratio: odd.into(), scale: exponent },
            _ => Real { ratio: BigRational::new_raw(odd, BigInt::one() << -exponent), scale: 0 },
        }
    }

    /// `mantissa × 10^exponent`
    pub(super) fn decimal(mantissa: BigInt, exponent: i64) -> Real {
        let magnitude = exponent.unsigned_abs();
        if magnitude < 1000 {
            let power = BigInt::from(10).pow(magnitude as u32);
            return Real::new(
                if exponent < 0 { BigRational::new(mantissa, power) } else { (mantissa * power).into() },
                0,
            );
        }
        let half = Real::decimal(BigInt::one(), (magnitude / 2) as i64);
        let power = half.mul(&half).mul(&Real::decimal(BigInt::one(), (magnitude % 2) as i64));
        if exponent < 0 { Real::from(mantissa).div(&power) } else { Real::from(mantissa).mul(&power) }
    }

    fn new(ratio: BigRational, scale: i64) -> Real {
        let real = Real { ratio, scale };
        let bits = real.ratio.numer().bits().max(real.ratio.denom().bits()) as i64;
        if scale == 0 && bits <= MAX_EXACT_BITS {
            return real;
        }
        let last_bit = real.magnitude() - PRECISION;
        Real::binary(real.units_of(last_bit), last_bit)
    }

    /// The least `n` with `|self| < 2^n`, for a number that is not zero.
    pub(super) fn magnitude(&self) -> i64 {
        let (numer, denom) = (self.ratio.numer().magnitude(), self.ratio.denom().magnitude());
        let estimate = numer.bits() as i64 - denom.bits() as i64;
        let reaches = (numer << (-estimate).max(0)) >= (denom << estimate.max(0));
        estimate + i64::from(reaches) + self.scale
    }

    /// `self / 2^exponent`, rounded half to even.
    fn units_of(&self, exponent: i64) -> BigInt {
        let shift = self.scale - exponent;
        let denom = self.ratio.denom() << (-shift).max(0);
        let (quotient, remainder) = (self.ratio.numer() << shift.max(0)).div_mod_floor(&denom);
        match (remainder * 2u8).cmp(&denom) {
            Ordering::Less => quotient,
            Ordering::Equal if quotient.is_even() => quotient,
            _ => quotient + 1,
        }
    }

    /// The nearest number of `format` as a mantissa and an exponent, unless that is infinite.
    fn round_parts(&self, format: Format) -> Option<(BigInt, i64)> {
        let magnitude = self.magnitude();
        if self.is_zero() || magnitude < format.min_exponent - 1 {
            return Some((BigInt::zero(), 0));
        }
        let last_bit = (magnitude - format.precision).max(format.min_exponent);
        let mantissa = self.units_of(last_bit);
        (mantissa.bits() as i64 + last_bit <= format.max_exponent).then_some((mantissa, last_bit))
    }

    pub(super) fn round(&self, format: Format) -> Option<Real> {
        self.round_parts(format).map(|(mantissa, exponent)| Real::binary(mantissa, exponent))
    }

    /// The nearest number of `format`, which may be infinite.
    pub(super) fn to_float(&self, format: Format) -> f64 {
        let Some((mantissa, exponent)) = self.round_parts(format) else {
            return if self.ratio.is_negative() { f64::NEG_INFINITY } else { f64::INFINITY };
        };
        // In two steps, since the whole power may not be a normal number.
        let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
        mantissa.to_f64().unwrap_or_default() * power(exponent / 2) * power(exponent - exponent / 2)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.ratio.is_zero()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.scale >= 0 && self.ratio.is_integer()
    }

    pub(super) fn to_integer(&self) -> Option<BigInt> {
        (self.scale == 0 && self.ratio.is_integer()).then(|| self.ratio.numer().clone())
    }

    pub(super) fn neg(&self) -> Real {
        Real { ratio: -&self.ratio, scale: self.scale }
    }

    pub(super) fn add(&self, other: &Real) -> Real {
        if self.scale == other.scale {
            return Real::new(&self.ratio + &other.ratio, self.scale);
        }
        let (high, low) = if self.scale > other.scale { (self, other) } else { (other, self) };
        if high.is_zero() {
            return low.clone();
        }
        if low.is_zero() || high.scale - low.scale > 4 * MAX_EXACT_BITS {
            return high.clone();
        }
        Real::new(&high.ratio * (BigInt::one() << (high.scale - low.scale)) + &low.ratio, low.scale)
    }

    pub(super) fn sub(&self, other: &Real) -> Real {
        self.add(&other.neg())
    }

    pub(super) fn mul(&self, other: &Real) -> Real {
        Real::new(&self.ratio * &other.ratio, self.scale + other.scale)
    }

    /// The divisor must not be zero.
    pub(super) fn div(&self, other: &Real) -> Real {
        Real::new(&self.ratio / &other.ratio, self.scale - other.scale)
    }

    pub(super) fn compare(&self, other: &Real) -> Ordering {
        self.sub(other).ratio.numer().cmp(&BigInt::zero())
    }
}
