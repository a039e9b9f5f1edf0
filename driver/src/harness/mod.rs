//! Writes the Go that drives a package: the main package of its tests, or of `cost --func`.
//!
//! Generated files count as replacements, so they are never metered and do not bear on the plan.

mod calls;
mod example;
mod tests;

use zhbox_frontend::ast::{Decl, File, FuncDecl};
use zhbox_frontend::{FileId, SourceFile, parser};

pub(crate) use calls::{Callable, REAL_MARK, RESULT_EVENT, callables, calls, choice, real_calls};
pub(crate) use tests::{test_main, test_names};

/// The plain functions of a file: not its methods, and not its generic functions.
fn functions(file: &File) -> impl Iterator<Item = &FuncDecl> {
    file.decls.iter().filter_map(|decl| match decl {
        Decl::Func(func) if func.receiver.is_none() && func.type_params.is_empty() => Some(&**func),
        _ => None,
    })
}

/// The declarations of `source`. Its syntax errors are reported later, with the whole program's.
fn parse(source: &SourceFile) -> File {
    parser::parse_file(FileId(0), &source.text).tree
}
