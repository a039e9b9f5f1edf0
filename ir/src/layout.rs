//! Where values lie in guest memory. This is gc's amd64 layout, so that `unsafe` works, except that an
//! array is one word, the address of its backing, unless the rules store arrays inline.

use std::cell::RefCell;
use std::sync::Arc;

use hashbrown::HashMap;
use zhbox_frontend::types::BasicKind;
use zhbox_frontend::{Program, Type, TypeId};

use crate::mir::Ty;

/// The size of an address.
pub const WORD: u64 = 8;

/// How a value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// In bytes. It saturates.
    pub size: u64,
    pub align: u64,
    pub class: Class,
    /// Whether the collector must scan it.
    pub has_pointers: bool,
}

/// What a value's bytes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// A signed integer.
    Signed,
    /// An unsigned integer or a boolean.
    Unsigned,
    Float,
    Complex,
    /// A pointer, `ref`, map, channel or func: one address.
    Address,
    String,
    Slice,
    Interface,
    /// Fields, at [`Layouts::offsets`].
    Struct,
    /// Elements stored in place.
    Array {
        elem: TypeId,
        len: u64,
    },
    /// The address of an array's backing. Zero is an array that has none yet, and equals all zeros.
    Backed {
        elem: TypeId,
        len: u64,
    },
}

impl Layout {
    const ADDRESS: Layout = Layout::words(1, Class::Address);

    const fn words(count: u64, class: Class) -> Layout {
        Layout { size: count * WORD, align: WORD, class, has_pointers: true }
    }
}

/// The layouts of one program under one rule set, computed on demand.
pub struct Layouts<'p> {
    program: &'p Program,
    inline_arrays: bool,
    /// Whether a data word holds only pointers, as in gc. That is slower, and only `unsafe` can tell.
    gc_interfaces: bool,
    /// Whether, on top of that, no two conversions to an interface share a copy.
    keeps_identities: bool,
    layouts: RefCell<HashMap<TypeId, Layout>>,
    offsets: RefCell<HashMap<TypeId, Arc<[u64]>>>,
}

impl<'p> Layouts<'p> {
    /// Layouts in which arrays are inline, or else behind an address.
    pub fn new(program: &'p Program, inline_arrays: bool) -> Self {
        let mut packages = program.packages().iter().map(|&id| program.package(id));
        let gc_interfaces =
            packages.any(|it| !it.is_std && it.imports.keys().any(|path| &**path == "unsafe"));
        let (layouts, offsets) = Default::default();
        Layouts { program, inline_arrays, gc_interfaces, keeps_identities: false, layouts, offsets }
    }

    /// The same layouts, in which an interface's data word may tell which object it holds.
    pub fn with_identities(self, keeps_identities: bool) -> Self {
        Layouts { gc_interfaces: self.gc_interfaces || keeps_identities, keeps_identities, ..self }
    }

    /// Whether it does.
    pub fn keeps_identities(&self) -> bool {
        self.keeps_identities
    }

    /// Whether an interface holds a value of this type in its data word, and not the address of a copy.
    pub fn is_direct(&self, ty: TypeId) -> bool {
        let layout = self.of(ty);
        match layout.class {
            _ if layout.size > WORD => false,
            _ if !self.gc_interfaces => true,
            Class::Array { elem, len: 1 } => self.is_direct(elem),
            Class::Struct => matches!(self.program.fields(ty), [field] if self.is_direct(field.ty)),
            class => class == Class::Address,
        }
    }

    /// The layout of a type that has no type parameters.
    #[inline]
    pub fn of(&self, ty: TypeId) -> Layout {
        ty.as_basic().map_or_else(|| self.of_composite(ty), basic)
    }

    /// The layout of a local.
    #[inline]
    pub fn of_local(&self, ty: Ty) -> Layout {
        match ty {
            Ty::Value(ty) => self.of(ty),
            Ty::Ref(_) => Layout::ADDRESS,
        }
    }

    /// The offset of each field of a struct.
    pub fn offsets(&self, ty: TypeId) -> Arc<[u64]> {
        self.of(ty);
        self.offsets.borrow().get(&ty).cloned().unwrap_or_default()
    }

    fn of_composite(&self, ty: TypeId) -> Layout {
        if let Some(&layout) = self.layouts.borrow().get(&ty) {
            return layout;
        }
        let layout = match *self.program.under(ty) {
            Type::Basic(kind) => basic(kind),
            Type::Slice(_) => Layout::words(3, Class::Slice),
            Type::Interface(_) => Layout::words(2, Class::Interface),
            Type::Struct(_) => self.of_struct(ty),
            Type::Array { len, elem } if self.inline_arrays => {
                let each = self.of(elem);
                let (size, has_pointers) = (each.size.saturating_mul(len), each.has_pointers && len > 0);
                Layout { size, align: each.align, class: Class::Array { elem, len }, has_pointers }
            }
            Type::Array { len, elem } => Layout::words(1, Class::Backed { elem, len }),
            _ => Layout::ADDRESS,
        };
        self.layouts.borrow_mut().insert(ty, layout);
        layout
    }

    fn of_struct(&self, ty: TypeId) -> Layout {
        let round_up = |size: u64, align| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let mut whole = Layout { size: 0, align: 1, class: Class::Struct, has_pointers: false };
        let mut offsets = Vec::new();
        for field in self.program.fields(ty) {
            let part = self.of(field.ty);
            let offset = round_up(whole.size, part.align);
            offsets.push(offset);
            whole.size = offset.saturating_add(part.size);
            whole.align = whole.align.max(part.align);
            whole.has_pointers |= part.has_pointers;
        }
        // The address of a final empty field must not point past the struct.
        if whole.size > 0 && offsets.last() == Some(&whole.size) {
            whole.size = whole.size.saturating_add(1);
        }
        whole.size = round_up(whole.size, whole.align);
        self.offsets.borrow_mut().insert(ty, offsets.into());
        whole
    }
}

fn basic(kind: BasicKind) -> Layout {
    let size = kind.size();
    let number = |class, align: u64| Layout { size, align: align.max(1), class, has_pointers: false };
    match kind {
        BasicKind::UnsafePointer | BasicKind::UntypedNil => Layout::ADDRESS,
        _ if kind.is_string() => Layout::words(2, Class::String),
        _ if kind.is_complex() => number(Class::Complex, size / 2),
        _ if kind.is_float() => number(Class::Float, size),
        _ if kind.is_integer() && !kind.is_unsigned() => number(Class::Signed, size),
        _ => number(Class::Unsigned, size),
    }
}
