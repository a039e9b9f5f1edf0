//! Exact constant values.

mod literal;
mod ops;
mod real;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use real::Format;
pub use real::Real;

use crate::types::BasicKind;

/// The value of a constant. Read numbers through the accessors, which convert between the forms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// The result of an erroneous expression.
    #[default]
    Unknown,
    Bool(bool),
    /// Go strings are bytes, and need not be UTF-8.
    String(Arc<[u8]>),
    Int(i128),
    /// An integer that does not fit `Int`. Only untyped constants are so large.
    BigInt(Arc<BigInt>),
    Float(Arc<Real>),
    /// The real and imaginary parts.
    Complex(Arc<[Real; 2]>),
}

impl From<BigInt> for Value {
    fn from(integer: BigInt) -> Value {
        integer.to_i128().map_or_else(|| Value::BigInt(Arc::new(integer)), Value::Int)
    }
}

impl From<Real> for Value {
    fn from(real: Real) -> Value {
        Value::Float(Arc::new(real))
    }
}

impl Value {
    /// The value of a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self { Some(*value) } else { None }
    }

    /// The bytes of a string.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Value::String(bytes) = self { Some(bytes) } else { None }
    }

    /// The value, if it is a whole number that fits. `as u64` gives the bits of any typed integer.
    pub fn as_i128(&self) -> Option<i128> {
        match self {
            Value::Int(value) => Some(*value),
            _ => self.as_big_int()?.to_i128(),
        }
    }

    /// The value, if it is a whole number that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_i128()?.try_into().ok()
    }

    /// The value, if it is a whole number that fits.
    pub fn as_u64(&self) -> Option<u64> {
        self.as_i128()?.try_into().ok()
    }

    /// The nearest `float64` to a real number.
    pub fn as_f64(&self) -> Option<f64> {
        Some(self.as_real()?.to_float(Format::FLOAT64))
    }

    /// The nearest `float32` to a real number.
    pub fn as_f32(&self) -> Option<f32> {
        Some(self.as_real()?.to_float(Format::FLOAT32) as f32)
    }

    /// The real part of any number.
    pub fn real(&self) -> Value {
        self.as_complex().map_or(Value::Unknown, |[real, _]| real.into())
    }

    /// The imaginary part of any number.
    pub fn imag(&self) -> Value {
        self.as_complex().map_or(Value::Unknown, |[_, imag]| imag.into())
    }

    pub(crate) fn complex(real: &Value, imag: &Value) -> Value {
        match (real.as_real(), imag.as_real()) {
            (Some(real), Some(imag)) => Value::Complex(Arc::new([real.into_owned(), imag.into_owned()])),
            _ => Value::Unknown,
        }
    }

    fn as_big_int(&self) -> Option<BigInt> {
        match self {
            Value::Int(value) => Some((*value).into()),
            Value::BigInt(value) => Some(BigInt::clone(value)),
            _ => self.as_real()?.to_integer(),
        }
    }

    fn as_real(&self) -> Option<Cow<'_, Real>> {
        match self {
            Value::Int(_) | Value::BigInt(_) => Some(Cow::Owned(self.as_big_int()?.into())),
            Value::Float(real) => Some(Cow::Borrowed(real)),
            Value::Complex(parts) if parts[1].is_zero() => Some(Cow::Borrowed(&parts[0])),
            _ => None,
        }
    }

    fn as_complex(&self) -> Option<[Real; 2]> {
        match self {
            Value::Complex(parts) => Some((**parts).clone()),
            _ => Some([self.as_real()?.into_owned(), Real::zero()]),
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        matches!(self, Value::Int(_)) || self.as_real().is_some_and(|real| real.is_whole())
    }

    pub(crate) fn is_real(&self) -> bool {
        self.as_real().is_some()
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.as_i128() == Some(0)
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.compare(&Value::Int(0)).is_some_and(|order| order.is_lt())
    }

    /// The value as a constant of type `kind`, rounded if need be, unless it cannot be one.
    pub fn represent(&self, kind: BasicKind) -> Option<Value> {
        let round = |real: &Real| match kind {
            BasicKind::Float32 | BasicKind::Complex64 => real.round(Format::FLOAT32),
            BasicKind::Float64 | BasicKind::Complex128 => real.round(Format::FLOAT64),
            _ => Some(real.clone()),
        };
        match self {
            Value::Unknown => Some(Value::Unknown),
            Value::Bool(_) => kind.is_boolean().then(|| self.clone()),
            Value::String(_) => kind.is_string().then(|| self.clone()),
            Value::Int(_) if kind == BasicKind::UntypedInt => Some(self.clone()),
            _ if kind.is_integer() && kind.id().is_untyped() => self.as_big_int().map(Value::from),
            _ if kind.is_integer() => {
                let count = 1i128 << (kind.size() * 8);
                let min = if kind.is_unsigned() { 0 } else { -count / 2 };
                self.as_i128().filter(|value| (min..min + count).contains(value)).map(Value::Int)
            }
            _ if kind.is_float() => round(&*self.as_real()?).map(Value::from),
            _ if kind.is_complex() => {
                let [real, imag] = self.as_complex()?;
                Some(Value::Complex(Arc::new([round(&real)?, round(&imag)?])))
            }
            _ => None,
        }
    }
}

/// A short form for messages. Fractions are approximate.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Unknown => f.write_str("unknown"),
            Value::Bool(value) => value.fmt(f),
            Value::String(bytes) => {
                let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
                crate::source::abbreviate(&format!("{start:?}")).fmt(f)
            }
            Value::Int(value) => value.fmt(f),
            Value::BigInt(value) => value.fmt(f),
            Value::Float(real) => match real.to_float(Format::FLOAT64) {
                value if value.is_infinite() => write!(f, "about 2**{}", real.magnitude()),
                value if value == 0.0 || (1e-4..1e21).contains(&value.abs()) => value.fmt(f),
                value => write!(f, "{value:e}"),
            },
            Value::Complex(_) => write!(f, "({} + {}i)", self.real(), self.imag()),
        }
    }
}
