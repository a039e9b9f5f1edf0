//! The values of literals.

use num_bigint::BigInt;

use super::{Real, Value};
use crate::ast::LiteralKind;
use crate::lexer::literal::{Number, unquote_rune, unquote_string};
use crate::limits::MAX_LITERAL_BYTES;

/// Exponents saturate here, well past both overflow and underflow.
const EXPONENT_BOUND: i64 = 1 << 40;

impl Value {
    /// The value of a literal. A malformed number, which the lexer has reported, is unknown.
    pub(crate) fn from_literal(kind: LiteralKind, text: &str) -> Result<Value, &'static str> {
        match kind {
            LiteralKind::String => Ok(Value::String(unquote_string(text)?.as_ref().into())),
            LiteralKind::Rune => Ok(Value::Int(unquote_rune(text)?.into())),
            _ if text.len() > MAX_LITERAL_BYTES => Err("excessively long constant"),
            _ => Ok(number(&Number::split(text.as_bytes())).unwrap_or_default()),
        }
    }
}

fn digits(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().filter_map(|&byte| char::from(byte).to_digit(16)).map(|digit| digit as u8)
}

fn number(number: &Number) -> Option<Value> {
    let Number { radix, whole, kind, .. } = *number;
    if kind == LiteralKind::Int && whole.len() <= 16 {
        let value = digits(whole).fold(0u64, |value, digit| value * u64::from(radix) + u64::from(digit));
        return Some(Value::Int(value.into()));
    }
    let fraction = number.fraction.unwrap_or_default();
    let all: Vec<u8> = digits(whole).chain(digits(fraction)).collect();
    let mantissa = BigInt::from_radix_be(num_bigint::Sign::Plus, &all, radix)?;
    if kind == LiteralKind::Int {
        return Some(mantissa.into());
    }
    let exponent = number.exponent.map_or(0, |(_, negative, text)| {
        let size = digits(text).fold(0, |size, digit| (size * 10 + i64::from(digit)).min(EXPONENT_BOUND));
        if negative { -size } else { size }
    });
    let places = digits(fraction).count() as i64;
    let real = Value::from(match radix {
        16 => Real::binary(mantissa, exponent - 4 * places),
        _ => Real::decimal(mantissa, exponent - places),
    });
    Some(if kind == LiteralKind::Imaginary { Value::complex(&Value::Int(0), &real) } else { real })
}
