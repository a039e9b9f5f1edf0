//! The CLR type that go2cs gives each Go type, as far as layout goes.

use hashbrown::HashMap;
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::types::{BasicKind, Field, Named};
use zhbox_frontend::{Program, Type, TypeId};

use crate::Classes;
use crate::clr::Shape;

/// The shapes of one program's types, computed on demand.
pub struct Shapes<'p> {
    pub program: &'p Program,
    pub classes: Classes,
    inline_arrays: bool,
    known: HashMap<TypeId, Shape>,
}

impl<'p> Shapes<'p> {
    pub fn new(program: &'p Program, classes: Classes, inline_arrays: bool) -> Self {
        Shapes { program, classes, inline_arrays, known: HashMap::new() }
    }

    pub fn of(&mut self, ty: TypeId) -> Shape {
        if let Some(&shape) = self.known.get(&ty) {
            return shape;
        }
        let shape = with_stack(|| self.compute(ty));
        self.known.insert(ty, shape);
        shape
    }

    fn compute(&mut self, ty: TypeId) -> Shape {
        match self.program.ty(ty) {
            Type::Basic(kind) => self.basic(*kind),
            Type::Pointer(_) | Type::Func(_) | Type::Interface(_) | Type::Param(_) => Shape::REFERENCE,
            Type::Slice(_) => self.library("slice"),
            Type::Map { .. } => self.library("map-header"),
            Type::Chan { .. } => self.library("channel-header"),
            Type::Array { len, elem } if self.inline_arrays => self.of(*elem).repeated(*len),
            Type::Array { .. } => self.library("array"),
            Type::Struct(fields) => self.structure(ty, fields),
            Type::Tuple(types) => Shape::auto(&types.iter().map(|&ty| self.of(ty)).collect::<Vec<_>>()),
            Type::Named(named) => self.hand_owned(named).unwrap_or_else(|| self.named(ty)),
        }
    }

    fn basic(&self, kind: BasicKind) -> Shape {
        match kind {
            BasicKind::String | BasicKind::UntypedString => self.library("string"),
            BasicKind::Uintptr => self.library("uintptr"),
            BasicKind::Complex64 => self.library("complex64"),
            BasicKind::Complex128 | BasicKind::UntypedComplex => self.library("complex128"),
            BasicKind::UnsafePointer | BasicKind::UntypedNil | BasicKind::Invalid => Shape::REFERENCE,
            _ => Shape::primitive(kind.size()),
        }
    }

    /// A defined type wraps its underlying type in a struct, unless that is a class.
    fn named(&mut self, ty: TypeId) -> Shape {
        let underlying = self.program.underlying(ty);
        match self.program.ty(underlying) {
            Type::Pointer(_) | Type::Func(_) | Type::Interface(_) => Shape::REFERENCE,
            Type::Array { .. } if !self.inline_arrays => self.library("named-array"),
            _ => Shape::sequential(&[self.of(underlying)]),
        }
    }

    fn hand_owned(&self, named: &Named) -> Option<Shape> {
        let object = self.program.object(named.object);
        let package = self.program.package(object.package?);
        let listed =
            || self.classes.shape(&format!("{}.{}", package.path, object.name.as_str()), Vec::new()).ok();
        (package.is_std && self.program.is_package_level(named.object)).then(listed)?
    }

    fn structure(&mut self, ty: TypeId, fields: &[Field]) -> Shape {
        // The source generator declares the embedded fields, so they follow the others.
        let in_order =
            fields.iter().filter(|field| !field.embedded).chain(fields.iter().filter(|field| field.embedded));
        let shape = Shape::sequential(&in_order.map(|field| self.of(field.ty)).collect::<Vec<_>>());
        if !shape.managed && self.has_go_offsets(ty, fields) {
            return Shape { size: self.program.size_of(ty), ..shape };
        }
        shape
    }

    /// Whether go2cs spells out the offsets of an unmanaged struct, so that its blank fields take no room.
    fn has_go_offsets(&self, ty: TypeId, fields: &[Field]) -> bool {
        let mut empty = fields.iter().filter(|field| self.program.size_of(field.ty) == 0).peekable();
        empty.peek().is_some()
            && empty.all(|field| field.name.is_blank())
            && fields.iter().all(|field| !field.embedded)
            && self.program.size_of(ty) > 0
    }

    fn library(&self, name: &str) -> Shape {
        self.classes.shape(name, Vec::new()).expect("edits keep the table's structs valid")
    }
}
