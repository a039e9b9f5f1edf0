//! What identifiers denote: constants, variables, types, functions, packages and labels.
//!
//! Struct fields and interface methods are not objects, since identical types are shared: a
//! [`Selection`](crate::Selection) describes each use of one.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use hashbrown::HashMap;

use crate::info::{Body, Info};
use crate::table::id;
use crate::{Diagnostic, FileId, PackageId, Span, Symbol, TypeId, Value};

id! {
    /// An [`Object`]. For a stable order, sort by the object's span.
    ObjectId
}
id! {
    /// A declared function or method. For a stable order, sort by its span.
    FuncId
}
id! {
    /// An [`Initializer`].
    InitId
}

/// A named entity. [`Program::object_type`](crate::Program::object_type) gives its type.
#[derive(Debug)]
pub struct Object {
    /// [`Symbol::EMPTY`] for an unnamed parameter, result or receiver.
    pub name: Symbol,
    pub kind: ObjectKind,
    /// Absent for what is predeclared, and for the members of `unsafe`.
    pub package: Option<PackageId>,
    /// The declaring identifier.
    pub span: Span,
    pub(crate) ty: OnceLock<TypeId>,
    /// Indexes the program's declarations, for all but local variables, labels and imports.
    pub(crate) decl: u32,
}

/// The kinds of [`Object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Const,
    Var(VarKind),
    /// A defined type, an alias or a type parameter.
    TypeName,
    Func(FuncId),
    /// The name of an import. The package is absent for `unsafe`.
    PackageName(Option<PackageId>),
    Builtin(Builtin),
    Nil,
    Label,
}

/// Where a variable is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VarKind {
    Global,
    Local,
    Param,
    Result,
    Receiver,
}

impl Object {
    /// Where the variable is declared, if this is one.
    pub fn var_kind(&self) -> Option<VarKind> {
        match self.kind {
            ObjectKind::Var(kind) => Some(kind),
            _ => None,
        }
    }

    /// The function or method, if this is one.
    pub fn func(&self) -> Option<FuncId> {
        match self.kind {
            ObjectKind::Func(func) => Some(func),
            _ => None,
        }
    }
}

/// A declared function or method. [`Program::func_decl`](crate::Program::func_decl) gives its syntax.
#[derive(Debug)]
pub struct Func {
    pub object: ObjectId,
    pub name: Symbol,
    pub package: PackageId,
    pub file: FileId,
    pub(crate) site: Site,
    pub(crate) header: OnceLock<FuncHeader>,
    pub(crate) body: OnceLock<Box<Body>>,
    pub(crate) replacement: OnceLock<FuncId>,
}

/// The checked header of a function or method.
#[derive(Debug, Default)]
pub struct FuncHeader {
    /// The function type, without the receiver.
    pub ty: TypeId,
    /// `T` or `*T`. A generic `T` has the method's own `type_params` as its arguments.
    pub receiver: Option<TypeId>,
    /// A generic function's type parameters, or those that a method's receiver declares.
    pub type_params: Box<[TypeId]>,
}

/// One expression that initialises package-level variables: several if it has several values.
#[derive(Debug)]
pub struct Initializer {
    /// Blank variables are objects too.
    pub vars: Vec<ObjectId>,
    pub package: PackageId,
    pub file: FileId,
    /// Its `item` is the index of the value.
    pub(crate) site: Site,
    pub(crate) checked: OnceLock<(Info, Vec<Diagnostic>)>,
}

/// Where a package-level declaration lies in its file's tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub file: FileId,
    pub decl: u32,
    pub spec: u32,
    /// The index of the name in the specification.
    pub item: u32,
}

/// What is known of a declared constant, type, function or package-level variable. The checker fills it in
/// when it is first needed, so declarations may come in any order.
#[derive(Debug, Default)]
pub(crate) struct Declaration {
    /// Absent for what is not declared at package level.
    pub site: Option<Site>,
    /// Whether work has begun on the declaration, and on the constraints of its type parameters.
    pub started: [AtomicBool; 2],
    /// Set when the declaration turns out to need its own result.
    pub is_cyclic: AtomicBool,
    /// For a constant, the specification that has its expression: its own or an earlier one.
    pub value_spec: u32,
    pub value: OnceLock<Value>,
    pub initializer: OnceLock<InitId>,
    /// A type's own type parameters, after the `inherited` ones of the enclosing function.
    pub type_params: OnceLock<Box<[TypeId]>>,
    pub inherited: usize,
    /// The underlying type of a defined type, or the constraint of a type parameter.
    pub definition: OnceLock<TypeId>,
    /// The package-level type that declares this type parameter.
    pub owner: Option<ObjectId>,
    pub methods: OnceLock<Box<Methods>>,
}

impl Declaration {
    pub fn all_type_params(&self) -> &[TypeId] {
        self.type_params.get().map_or(&[], |params| params)
    }

    pub fn own_type_params(&self) -> &[TypeId] {
        &self.all_type_params()[self.inherited..]
    }
}

/// The methods declared on a type.
#[derive(Debug, Default)]
pub(crate) struct Methods {
    pub in_order: Vec<FuncId>,
    pub by_name: HashMap<Symbol, FuncId>,
}

macro_rules! builtins {
    ($($variant:ident $name:literal)*) => {
        /// A predeclared function, or one of package `unsafe`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin { $(#[doc = $name] $variant),* }

        impl Builtin {
            /// Every builtin.
            pub const ALL: &[Builtin] = &[$(Builtin::$variant),*];

            /// The name, without `unsafe.`.
            pub fn name(self) -> &'static str {
                match self { $(Builtin::$variant => $name),* }
            }
        }
    };
}

builtins! {
    Append "append" Cap "cap" Clear "clear" Close "close" Complex "complex" Copy "copy" Delete "delete"
    Imag "imag" Len "len" Make "make" Max "max" Min "min" New "new" Panic "panic" Print "print"
    Println "println" Real "real" Recover "recover"
    Add "Add" Alignof "Alignof" Offsetof "Offsetof" Sizeof "Sizeof" Slice "Slice" SliceData "SliceData"
    String "String" StringData "StringData"
}

impl Builtin {
    /// Whether this belongs to package `unsafe`.
    pub fn is_unsafe(self) -> bool {
        self.name().starts_with(char::is_uppercase)
    }
}
