//! Allocation sites: which CLR object converted code makes, in terms of Go types. The cost model
//! turns these into sizes.

use serde::{Deserialize, Serialize};
use zhbox_frontend::{ObjectId, Program, Span, TypeId};

use super::Func;
use crate::Kind;

/// One place where C# allocates.
#[derive(Clone, Debug)]
pub struct SiteData {
    pub object: Object,
    pub operation: &'static Operation,
    pub span: Span,
    pub func: Func,
    /// The variable or function whose verdict in the plan calls for the object, if one does.
    pub subject: Option<ObjectId>,
}

/// Something that converted code does, and that may allocate. Bills, `explain` and rules files use its name.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub name: &'static str,
    /// An example in Go.
    pub go: &'static str,
    /// What go2cs makes of the example under the preset `2026-08`.
    pub csharp: &'static str,
}

/// A CLR object, or a group that is always made together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// A standard `ж<T>`, with its eager slot if `T` is unmanaged.
    Box(TypeId),
    /// A `ж<T>` that names a field of type `T` in another box.
    FieldBox(TypeId),
    /// A `ж<T>` that names an element of type `T`.
    ElementBox(TypeId),
    /// A `T[n]` behind an array or a slice. Those that C# makes from a literal are not counted.
    Backing { element: TypeId, counted: bool },
    /// The `byte[n]` of a string.
    Text { counted: bool },
    /// A value of this type boxed by the CLR. It costs nothing if the type is a class already. With
    /// `None`, the type is [dynamic](super::Amount::Dynamic).
    Boxed { ty: Option<TypeId>, counted: bool },
    /// An `object[]` of this length, which C# makes itself.
    References(u64),
    /// A delegate.
    Delegate,
    /// The class that holds what a lambda captures.
    DisplayClass(Vec<Member>),
    /// The buckets and entries of a `Dictionary` that has room for `n` entries or more.
    MapTable { key: TypeId, value: TypeId },
    /// An instance of a class of the runtime library, by its name in the cost model's table, with its type
    /// arguments. A [dynamic](super::Amount::Dynamic) type is the last of them.
    Class { name: Box<str>, arguments: Vec<TypeId> },
    /// A backing that is counted, and whose bytes the JIT drops because it is overwritten at once.
    Elided(TypeId),
    /// What [the dynamic type decides](crate::Module::dynamic_objects).
    Dynamic(Dynamic),
    /// Work whose size the CLR decides, such as a thrown exception. The bill's bytes become a lower bound.
    Opaque(Box<str>),
    /// No object, but one unit of work.
    Work(Work),
    /// No object: the site's operation has run once more.
    Run,
    /// No object: what C# does here depends on something that zhbox cannot know, for this reason.
    Doubt(Doubted, Box<str>),
    /// An object, of this length if it is an array, that the JIT keeps on the stack. Only the count sees it.
    OnStack { object: Box<Object>, len: u64 },
    /// An instance of a class, less the parts of these kinds, which are assumed to be free.
    Without(Vec<Kind>, Box<Object>),
}

/// A figure that is in doubt. Each also puts the later ones in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Doubted {
    Result,
    Count,
    Bytes,
}

impl Object {
    /// An instance of a class of the runtime library.
    pub fn class(name: &str, arguments: &[TypeId]) -> Object {
        Object::Class { name: name.into(), arguments: arguments.into() }
    }

    /// A value boxed by the CLR, which go2cs's counter does not see.
    pub fn boxed(ty: TypeId) -> Object {
        Object::Boxed { ty: Some(ty), counted: false }
    }

    /// Whether it is something that .NET allocates, and no mere remark.
    pub fn is_made(&self) -> bool {
        self.kind() != Some(Kind::Work)
    }

    /// Where a bill files the object. For an instance of a class, the cost model's table says.
    pub fn kind(&self) -> Option<Kind> {
        Some(match self {
            Object::Backing { .. } | Object::References(_) | Object::Elided(_) => Kind::Backing,
            Object::Dynamic(Dynamic::Assertion { .. } | Dynamic::Conversion { .. }) => Kind::Adapter,
            Object::Text { .. } => Kind::String,
            Object::Boxed { .. } | Object::Dynamic(_) => Kind::Boxing,
            Object::DisplayClass(_) => Kind::Closure,
            Object::MapTable { .. } => Kind::Map,
            Object::Opaque(_) => Kind::Opaque,
            Object::Work(_) | Object::Run | Object::Doubt(..) => Kind::Work,
            Object::Box(_) | Object::FieldBox(_) | Object::ElementBox(_) | Object::Delegate => return None,
            Object::Class { .. } | Object::Without(..) => return None,
            Object::OnStack { object, .. } => return object.kind(),
        })
    }

    /// The Go type that the object is made for, or else the name of its class or its work.
    pub fn describe(&self, program: &Program) -> String {
        let show = |ty: &TypeId| program.runtime_type_string(*ty);
        match self {
            Object::Box(ty) | Object::FieldBox(ty) | Object::ElementBox(ty) => show(ty),
            Object::Dynamic(Dynamic::Conversion { from }) => show(from),
            Object::Dynamic(Dynamic::Equality) => "== on interfaces".into(),
            Object::Dynamic(
                Dynamic::Assertion { interface }
                | Dynamic::Unwrapping { interface }
                | Dynamic::Call { interface, .. },
            ) => show(interface),
            Object::References(_) => format!("[]{}", show(&TypeId::ANY)),
            Object::Backing { element, .. } | Object::Elided(element) => format!("[]{}", show(element)),
            Object::Text { .. } => "string".into(),
            Object::Boxed { ty, .. } => ty.as_ref().map_or_else(|| "any".into(), show),
            Object::Delegate => "func".into(),
            Object::Work(work) => work.name().into(),
            Object::Run => "nothing".into(),
            Object::DisplayClass(_) => "captured variables".into(),
            Object::MapTable { key, value } => format!("table of map[{}]{}", show(key), show(value)),
            Object::Class { name, arguments } if !arguments.is_empty() => {
                format!("{name}[{}]", arguments.iter().map(show).collect::<Vec<_>>().join(", "))
            }
            Object::Class { name, .. } | Object::Opaque(name) | Object::Doubt(_, name) => name.to_string(),
            Object::Without(_, object) | Object::OnStack { object, .. } => object.describe(program),
        }
    }
}

/// What `count-work` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    BoundsCheck,
    ElementCopy,
    SlotReserved,
    ByteZeroed,
    TwinCalled,
}

impl Work {
    /// What a bill calls it.
    pub fn name(self) -> &'static str {
        match self {
            Work::BoundsCheck => "bounds check",
            Work::ElementCopy => "element copied singly",
            Work::SlotReserved => "slot reserved",
            Work::ByteZeroed => "byte zeroed",
            Work::TwinCalled => "twin called",
        }
    }
}

/// An operation on an interface whose objects depend on what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dynamic {
    /// `==` on two values of one type, whose operator is found by reflection.
    Equality,
    /// A conversion from this interface to one that it embeds, which go2cs may not know that it does.
    Conversion { from: TypeId },
    /// A successful assertion to this interface.
    Assertion { interface: TypeId },
    /// Taking a value out of this interface, which boxes it anew if it is held by an adapter.
    Unwrapping { interface: TypeId },
    /// A call of a method of this type, on the result of an assertion to this interface.
    Call { interface: TypeId, method: TypeId },
}

/// A field of a display class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    /// A value of a Go type.
    Value(TypeId),
    /// A box, a delegate or another display class.
    Reference,
}
