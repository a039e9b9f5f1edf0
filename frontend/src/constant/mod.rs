//! Exact constant values.

use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;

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
    Float(Arc<BigRational>),
    /// The real and imaginary parts.
    Complex(Arc<[BigRational; 2]>),
}
