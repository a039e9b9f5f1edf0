//! Constants as operands, and the words of the values that have several.

use std::sync::LazyLock;

use zhbox_frontend::{Symbol, TypeId};

use crate::layout::WORD;
use crate::mir::{Const, Operand, Place, Step};

/// A word of a slice, string or interface.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    Data,
    Len,
    Cap,
    Type,
    /// An interface's data word.
    Value,
}

pub(crate) fn bits(value: u64, ty: TypeId) -> Operand {
    Operand::Const(Const::Bits(value), ty)
}

pub(crate) fn int(value: u64) -> Operand {
    bits(value, TypeId::INT)
}

pub(crate) fn boolean(value: bool) -> Operand {
    Operand::Const(Const::Bits(value.into()), TypeId::BOOL)
}

pub(crate) fn zero(ty: TypeId) -> Operand {
    Operand::Const(Const::Zero, ty)
}

pub(crate) fn text(value: &[u8]) -> Operand {
    Operand::Const(Const::Bytes(value.into()), TypeId::STRING)
}

pub(crate) fn type_word(ty: TypeId) -> Operand {
    Operand::Const(Const::Type(ty), TypeId::UINTPTR)
}

impl Place {
    pub(crate) fn word(self, word: Word) -> Place {
        static NAMES: LazyLock<[Symbol; 5]> =
            LazyLock::new(|| ["data", "len", "cap", "type", "value"].map(Symbol::intern));
        let (offset, ty) = match word {
            Word::Data => (0, TypeId::UNSAFE_POINTER),
            Word::Len => (WORD, TypeId::INT),
            Word::Cap => (2 * WORD, TypeId::INT),
            Word::Type => (0, TypeId::UINTPTR),
            Word::Value => (WORD, TypeId::UNSAFE_POINTER),
        };
        self.then(Step::Field { name: NAMES[word as usize], offset }, ty)
    }
}
