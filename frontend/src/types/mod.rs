//! Go's types. They are interned: identical types have the same [`TypeId`], so `==` is identity.
//!
//! Aliases are resolved, parameter names are no part of a function type, and an interface is its type set.
//! The operations on types are methods of [`Program`](crate::Program).

mod basic;
mod display;
mod interner;
mod layout;
mod members;
mod query;
mod relations;
mod subst;
pub(crate) mod terms;

use smallvec::SmallVec;

pub use basic::BasicKind;
pub(crate) use interner::Interner;
pub use layout::Nesting;
pub(crate) use members::Lookup;
pub(crate) use relations::Shortfall;

use crate::table::id;
use crate::{FuncId, ObjectId, PackageId, Symbol};

id! {
    /// A type. The default is [`TypeId::INVALID`].
    #[derive(Default)]
    TypeId
}

/// The structure of a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Basic(BasicKind),
    Pointer(TypeId),
    Slice(TypeId),
    Array {
        len: u64,
        elem: TypeId,
    },
    Map {
        key: TypeId,
        value: TypeId,
    },
    Chan {
        dir: ChanDir,
        elem: TypeId,
    },
    Func(Signature),
    Struct(Box<[Field]>),
    Interface(Interface),
    /// The results of a call that has none or several.
    Tuple(Box<[TypeId]>),
    Named(Named),
    Param(TypeParam),
}

/// What a channel type allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChanDir {
    Both,
    Send,
    Recv,
}

/// A function type. It has neither receiver nor type parameters: see [`FuncHeader`](crate::object::FuncHeader).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The last is a slice if the function is variadic.
    pub params: Box<[TypeId]>,
    pub results: Box<[TypeId]>,
    pub variadic: bool,
}

/// A field of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Symbol,
    /// The declaring package, if the name is not exported.
    pub package: Option<PackageId>,
    pub ty: TypeId,
    pub embedded: bool,
    /// Empty if there is none.
    pub tag: Box<[u8]>,
}

/// An interface, with whatever it embeds flattened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interface {
    /// In gc's order: exported names first, then by name, then by package path.
    pub methods: Box<[InterfaceMethod]>,
    /// The types that a constraint allows. Absent if it allows all.
    pub terms: Option<Box<[Term]>>,
    /// Whether a constraint embeds `comparable`.
    pub comparable: bool,
}

/// A method of an interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InterfaceMethod {
    pub name: Symbol,
    /// The declaring package, if the name is not exported.
    pub package: Option<PackageId>,
    /// The function type, without the receiver.
    pub ty: TypeId,
}

/// `T` or `~T` in a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub tilde: bool,
    pub ty: TypeId,
}

/// A defined type, or an instance of a generic one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Named {
    /// The type's name.
    pub object: ObjectId,
    /// The type arguments. For a type declared inside a generic function, that function's come first, which
    /// makes the type distinct in each instantiation. The declared type has its parameters as arguments.
    pub args: Box<[TypeId]>,
}

/// A type parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeParam {
    pub object: ObjectId,
    /// Its place among the type arguments.
    pub index: u32,
}

/// A field or method of a type, declared in it or promoted.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Symbol,
    /// The declaring package, if the name is not exported.
    pub package: Option<PackageId>,
    /// The indices of the embedded fields that lead to the holder. Empty unless the member is promoted.
    pub path: SmallVec<[u32; 4]>,
    /// Whether a pointer is followed on the way to the holder, the operand's own included.
    pub indirect: bool,
    /// The type at the end of the path, without any `*`: it has the member directly. The type arguments of
    /// a method's receiver are this type's.
    pub holder: TypeId,
    /// The field's type, or the method's instantiated function type without the receiver.
    pub ty: TypeId,
    pub kind: MemberKind,
}

/// The kinds of [`Member`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    /// The holder's field of this index.
    Field(u32),
    /// A declared method.
    Method { func: FuncId, pointer_receiver: bool },
    /// The method of this index in the holder's interface. If the holder is a type parameter, look the
    /// method up again after substitution.
    InterfaceMethod(u32),
}
