//! The classes that an operation on an interface makes, which depend on what it holds.

use zhbox_frontend::TypeId;

use crate::mir::{Dynamic, Object};

/// The object through which a C# interface reaches a Go value that does not implement it by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    /// These two are generated for a pair of type and interface that some package records.
    PointerAdapter,
    ValueAdapter(TypeId),
    /// It stands between two interfaces.
    InterfaceAdapter,
    /// For any other pair. It calls through delegates, and has room for a value of this type.
    GenericShell(TypeId),
    /// The same for a value that stays boxed. It calls by reflection.
    ObjectShell,
}

impl Holder {
    pub fn object(self) -> Object {
        match self {
            Holder::PointerAdapter => Object::class("pointer-adapter", &[]),
            Holder::ValueAdapter(ty) => Object::class("value-adapter", &[ty]),
            Holder::InterfaceAdapter => Object::class("interface-adapter", &[]),
            Holder::GenericShell(ty) => Object::class("generic-shell", &[ty]),
            Holder::ObjectShell => Object::class("object-shell", &[]),
        }
    }
}

/// Looking for the `==` of a type, and calling it if there is one.
pub(super) fn comparison(has_operator: bool) -> Vec<Object> {
    let names = ["equality-lookup"].into_iter().chain(has_operator.then_some("equality-call"));
    names.map(|name| Object::class(name, &[])).collect()
}

/// Each case with its objects, for readers who have no run to say what the interface holds. A case has none if
/// their size depends on the dynamic type.
pub fn usual_cases(dynamic: Dynamic) -> Vec<(&'static str, Vec<Object>)> {
    match dynamic {
        Dynamic::Equality => vec![
            ("if both hold one type with an operator, such as a pointer", comparison(true)),
            ("if both hold one kind of number", comparison(false)),
        ],
        Dynamic::Conversion { .. } => {
            vec![("unless the package has met the pair before", vec![Holder::InterfaceAdapter.object()])]
        }
        Dynamic::Assertion { .. } => vec![
            (
                "if it holds a pointer that some package assigns to that interface",
                vec![Holder::PointerAdapter.object()],
            ),
            ("if it holds another type that needs an adapter", Vec::new()),
        ],
        Dynamic::Unwrapping { .. } => vec![("if an adapter holds the value", Vec::new())],
        Dynamic::Call { .. } => {
            vec![("if it holds a value that no package assigns to that interface", Vec::new())]
        }
    }
}
