//! The kinds of key, so that a search is compiled once for each common one.

use crate::Fallible;
use crate::memory::Memory;
use crate::types::{Part, TypeInfo, Values, hash_bytes, hash_word};

#[derive(Clone, Copy)]
pub enum KeyKind {
    /// Eight bytes that are compared as they are.
    Word,
    /// Any other number of such bytes.
    Plain,
    String,
    Any,
}

impl KeyKind {
    pub fn of(key: &TypeInfo) -> KeyKind {
        match key.layout.size {
            8 if key.is_plain() => KeyKind::Word,
            _ if key.is_plain() => KeyKind::Plain,
            _ if key.parts == [(0, Part::String)] => KeyKind::String,
            _ => KeyKind::Any,
        }
    }
}

/// Evaluates `$body` with the [`Key`] at an address.
macro_rules! with_key {
    ($header:expr, $memory:expr, $values:expr, $at:expr, |$key:ident| $body:expr) => {
        if $header.key_kind == KeyKind::Word as u32 {
            let $key = $memory.read::<u64>($at)?;
            $body
        } else if $header.key_kind == KeyKind::String as u32 {
            let $key = key::Text($memory.str($memory.read($at)?)?);
            $body
        } else if $header.key_kind == KeyKind::Plain as u32 {
            let $key = $memory.bytes($at, $header.key_size.into())?;
            $body
        } else {
            let $key = key::Any { values: $values, ty: $header.key_type.into(), at: $at };
            $body
        }
    };
}
pub(super) use with_key;

/// A key that is being looked for.
pub trait Key: Copy {
    fn hash(self) -> Fallible<u64>;

    /// Whether it equals the key stored at an address.
    fn matches(self, memory: &Memory, stored: u64) -> Fallible<bool>;
}

impl Key for u64 {
    #[inline(always)]
    fn hash(self) -> Fallible<u64> {
        Ok(hash_word(0, self))
    }

    #[inline(always)]
    fn matches(self, memory: &Memory, stored: u64) -> Fallible<bool> {
        Ok(memory.read::<u64>(stored)? == self)
    }
}

impl Key for &[u8] {
    #[inline(always)]
    fn hash(self) -> Fallible<u64> {
        Ok(hash_bytes(0, self))
    }

    #[inline(always)]
    fn matches(self, memory: &Memory, stored: u64) -> Fallible<bool> {
        Ok(memory.bytes(stored, self.len() as u64)? == self)
    }
}

#[derive(Clone, Copy)]
pub struct Text<'a>(pub &'a [u8]);

impl Key for Text<'_> {
    #[inline(always)]
    fn hash(self) -> Fallible<u64> {
        self.0.hash()
    }

    #[inline(always)]
    fn matches(self, memory: &Memory, stored: u64) -> Fallible<bool> {
        let stored = memory.str(memory.read(stored)?)?;
        Ok(std::ptr::eq(stored, self.0) || stored == self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Any<'a> {
    pub values: Values<'a>,
    pub ty: u64,
    pub at: u64,
}

impl Key for Any<'_> {
    #[inline(always)]
    fn hash(self) -> Fallible<u64> {
        self.values.hash(self.ty, self.at, 0)
    }

    #[inline(always)]
    fn matches(self, _: &Memory, stored: u64) -> Fallible<bool> {
        self.values.equal(self.ty, self.at, stored)
    }
}
