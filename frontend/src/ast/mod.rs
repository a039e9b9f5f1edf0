//! The syntax tree. It is an owned tree that keeps parentheses and drops comments.
//!
//! Nodes are numbered densely within a unit: a function with its body and the function literals inside it,
//! or one package-level `const`, `var` or `type` specification. The unit's [`Info`](crate::Info) holds what
//! the checker learnt of each.

mod expr;
mod stmt;
pub mod visit;

pub use expr::*;
pub use stmt::*;

use crate::{GoVersion, Span, Symbol};

/// A node of one unit. Numbering is deterministic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The id as an index into a dense table.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An identifier. As an expression it shares its id with the [`Expr`] that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub id: NodeId,
    pub span: Span,
    pub name: Symbol,
}

/// A source file, without the bodies of its functions.
#[derive(Debug)]
pub struct File {
    /// The name in the package clause.
    pub package: Ident,
    /// The version that a `//go:build` line demands, if any.
    pub build_version: Option<GoVersion>,
    pub imports: Vec<Import>,
    pub decls: Vec<Decl>,
    pub linknames: Vec<Linkname>,
}

/// `import name "path"`
#[derive(Debug)]
pub struct Import {
    /// May be `_` or [`Symbol::DOT`].
    pub name: Option<Ident>,
    pub path: String,
    /// The span of the path.
    pub span: Span,
}

/// `//go:linkname local target`
#[derive(Debug)]
pub struct Linkname {
    pub span: Span,
    pub local: Symbol,
    /// Such as `runtime.nanotime`.
    pub target: Option<String>,
}

/// A `//go:` or `//zhbox:` comment before a package-level function or variable.
#[derive(Clone, Debug)]
pub struct Directive {
    pub span: Span,
    /// Such as `go:embed`.
    pub name: String,
    /// The rest of the line, trimmed.
    pub args: String,
}

/// A declaration. A parenthesised group is one declaration of several specifications.
#[derive(Debug)]
pub enum Decl {
    Const(Vec<ValueSpec>),
    Var(Vec<ValueSpec>),
    Type(Vec<TypeSpec>),
    /// Only at package level.
    Func(Box<FuncDecl>),
}

/// `a, b T = x, y` in a `const` or `var` declaration.
#[derive(Debug)]
pub struct ValueSpec {
    pub span: Span,
    pub names: Vec<Ident>,
    pub ty: Option<Expr>,
    pub values: Vec<Expr>,
    pub directives: Vec<Directive>,
}

/// `T[P C] U` or `T[P C] = U` in a `type` declaration.
#[derive(Debug)]
pub struct TypeSpec {
    pub span: Span,
    pub name: Ident,
    pub type_params: Vec<Field>,
    pub is_alias: bool,
    pub ty: Expr,
}

/// A function or method declaration. [`Program::body`](crate::Program::body) has its body.
#[derive(Debug)]
pub struct FuncDecl {
    /// From `func` to the end of the body.
    pub span: Span,
    pub receiver: Option<Field>,
    pub name: Ident,
    pub type_params: Vec<Field>,
    pub ty: FuncType,
    /// Where the body lies, braces included.
    pub body: Option<Span>,
    pub directives: Vec<Directive>,
    /// How many ids the header takes. The body's follow.
    pub header_nodes: u32,
}

impl FuncDecl {
    /// The directive of this name, such as `go:noinline`.
    pub fn directive(&self, name: &str) -> Option<&Directive> {
        self.directives.iter().find(|directive| directive.name == name)
    }
}
