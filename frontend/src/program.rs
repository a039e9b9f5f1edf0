//! A checked program.

/// What is not in the source but bears on checking.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether to refuse a function without a body, outside the standard library and replacement files,
    /// unless a `//go:linkname` names it. gc does so for a package that has no assembly.
    pub require_bodies: bool,
}

/// Packages whose declarations are checked, and whose function bodies are checked on demand.
pub struct Program {}
