//! What an operation on an interface makes, for readers who have no run to say what it holds.

use crate::mir::{Dynamic, Object};

/// Each case with its objects. A case has none if their size depends on the dynamic type.
pub fn usual_cases(dynamic: Dynamic) -> Vec<(&'static str, Vec<Object>)> {
    let classes = |names: &[&str]| names.iter().map(|name| Object::class(name, &[])).collect();
    match dynamic {
        Dynamic::Equality => vec![
            (
                "if both hold one type with an operator, such as a pointer",
                classes(&["equality-lookup", "equality-call"]),
            ),
            ("if both hold one kind of number", classes(&["equality-lookup"])),
        ],
        Dynamic::Conversion { .. } => {
            vec![("unless the package has met the pair before", classes(&["interface-adapter"]))]
        }
        Dynamic::Assertion { .. } => vec![
            (
                "if it holds a pointer that some package assigns to that interface",
                classes(&["pointer-adapter"]),
            ),
            ("if it holds another type that needs an adapter", Vec::new()),
        ],
        Dynamic::Unwrapping { .. } => vec![("if an adapter holds the value", Vec::new())],
    }
}
