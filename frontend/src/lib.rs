//! Finds, parses and type-checks Go packages. This crate knows Go and nothing of go2cs.
//!
//! The loader yields a [`PackageGraph`]; [`Program::new`] checks its declarations; function bodies are
//! parsed and checked when [`Program::body`] first asks for them.

#![forbid(unsafe_code)]

pub mod ast;
mod check;
pub mod constant;
mod graph;
pub mod info;
mod lexer;
pub mod limits;
pub mod loader;
pub mod object;
pub mod parser;
pub mod program;
pub mod source;
pub mod symbol;
mod table;
pub mod types;

pub use constant::Value;
pub use info::{Body, FuncVars, Info, Instance, Mode, Selection, SelectionKind};
pub use object::{Builtin, Func, FuncId, InitId, Initializer, Object, ObjectId, ObjectKind, VarKind};
pub use program::{Options, Program};
pub use source::{
    Diagnostic, EmbedFile, FileId, GoVersion, PackageGraph, PackageId, PackageSource, Position, SourceFile,
    Span,
};
pub use symbol::Symbol;
pub use types::{Type, TypeId};
