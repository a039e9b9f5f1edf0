//! Places and operands: where a value is, and how an instruction names it.

use std::sync::Arc;

use zhbox_frontend::{Symbol, TypeId};

use super::{Func, Global, Local};

/// An input of an instruction. Reading one has no effect and cannot fail.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// The whole of a local, of any size: `_3`.
    Local(Local),
    /// A constant of the given type.
    Const(Const, TypeId),
}

/// A value known while lowering.
#[derive(Clone, Debug, PartialEq)]
pub enum Const {
    /// All bytes zero, for a type of any size: `zero`.
    Zero,
    /// A boolean, an integer extended to 64 bits by its signedness, an address, or a float's bits in
    /// its own width.
    Bits(u64),
    /// A string.
    Bytes(Arc<[u8]>),
    /// A func value that captures nothing.
    Func(Func),
    /// The word by which an interface names this dynamic type. It is never zero.
    Type(TypeId),
}

/// Storage, reached from a variable by steps: `(*_1).x[_2]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub root: Root,
    pub steps: Vec<Step>,
    /// The type of what is stored. It may differ from the declared one, to reinterpret memory. For a bare
    /// local of type `ref T`, it is `unsafe.Pointer`.
    pub ty: TypeId,
}

/// The variable at which a place starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    Local(Local),
    Global(Global),
}

/// One step from a place to another.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// To what the address stored here points at. Panics if that is nil.
    Deref,
    /// To a struct's field, or a word of a slice, string, interface or complex number.
    Field { name: Symbol, offset: u64 },
    /// To an element. The index is 64 bits wide, and compared without sign.
    Index { index: Operand, stride: u64, of: Indexed },
}

/// What holds the elements of a [`Step::Index`], and how the index is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indexed {
    /// An array of this length stored in the place itself.
    Inline(u64),
    /// go2cs's array header: the address of a backing of this length, or zero for C#'s default header,
    /// whose length is 0.
    Backed(u64),
    /// A slice or string: an address, then a length.
    Sequence,
    /// The address of the first element. The index is known to be in range.
    Unchecked,
}

impl Operand {
    /// The local that this reads, if any.
    pub fn local(&self) -> Option<Local> {
        match self {
            Operand::Local(local) => Some(*local),
            Operand::Const(..) => None,
        }
    }
}

impl From<Local> for Operand {
    fn from(local: Local) -> Self {
        Operand::Local(local)
    }
}

impl Place {
    /// The whole of a variable.
    pub fn new(root: Root, ty: TypeId) -> Self {
        Place { root, steps: Vec::new(), ty }
    }

    /// The place of type `ty` that lies one step further.
    pub fn then(mut self, step: Step, ty: TypeId) -> Self {
        self.steps.reserve_exact(1);
        self.steps.push(step);
        self.ty = ty;
        self
    }

    /// The local, if this place is the whole of one.
    pub fn as_local(&self) -> Option<Local> {
        match self.root {
            Root::Local(local) if self.steps.is_empty() => Some(local),
            _ => None,
        }
    }
}

impl Step {
    /// Whether the step leaves the storage that it starts in, by following an address.
    pub fn is_indirect(&self) -> bool {
        !matches!(self, Step::Field { .. } | Step::Index { of: Indexed::Inline(_), .. })
    }
}
