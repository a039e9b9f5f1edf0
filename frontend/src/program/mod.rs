//! A checked program: its packages, files, objects and functions.
//!
//! [`Program::new`] checks every package-level declaration, one thread to a package. From then on the program
//! is shared freely, and checks a function's body when that is first asked for.

mod build;
mod init_order;
mod objects;
mod positions;
mod universe;
mod verify;

use std::any::Any;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashMap;

use crate::check::{Deferred, Flow};
use crate::object::Declaration;
use crate::table::Table;
use crate::types::Interner;
use crate::*;

/// What is not in the source but bears on checking.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether to refuse a function without a body, outside the standard library and replacement files,
    /// unless a `//go:linkname` names it. gc does so for a package that has no assembly.
    pub require_bodies: bool,
}

/// Packages whose declarations are checked, and whose function bodies are checked on demand.
#[derive(Default)]
pub struct Program {
    pub(crate) options: Options,
    package_ids: Vec<PackageId>,
    by_path: HashMap<String, PackageId>,
    pub(crate) packages: Vec<Package>,
    pub(crate) files: Vec<File>,
    objects: Table<Object>,
    declarations: Table<Declaration>,
    pub(crate) funcs: Table<Func>,
    pub(crate) inits: Table<Initializer>,
    pub(crate) types: Interner,
    pub(crate) universe: universe::Universe,
    memos: Memos,
}

#[derive(Default)]
pub(crate) struct Package {
    source: PackageSource,
    files: Vec<FileId>,
    /// Absent if a syntax error, here or in an import, kept the package from being checked.
    pub members: OnceLock<Members>,
    /// The errors in the package's declarations.
    pub diagnostics: Mutex<Vec<Diagnostic>>,
    /// Checks that wait until all the package's declarations are known.
    pub deferred: Mutex<Vec<Deferred>>,
    /// How type arguments flow between the type parameters of the package.
    pub flows: Mutex<Vec<Flow>>,
    init_order: OnceLock<Vec<InitId>>,
    local_types: OnceLock<Vec<Span>>,
    memos: Memos,
}

/// One value of each type.
#[derive(Default)]
struct Memos(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Memos {
    fn get<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut memos = self.0.lock().expect("no holder panics");
        memos.iter().find_map(|memo| memo.clone().downcast().ok()).unwrap_or_else(|| {
            let memo = Arc::<T>::default();
            memos.push(memo.clone());
            memo
        })
    }
}

/// What a package declares, in source order.
#[derive(Default)]
pub(crate) struct Members {
    pub scope: HashMap<Symbol, ObjectId>,
    pub objects: Vec<ObjectId>,
    pub funcs: Vec<FuncId>,
    pub init_funcs: Vec<FuncId>,
    pub initializers: Vec<InitId>,
}

pub(crate) struct File {
    package: PackageId,
    /// Among the package's files.
    index: usize,
    ast: ast::File,
    version: GoVersion,
    lines: OnceLock<positions::Lines>,
    /// The names that the file imports, each with the index of its import.
    pub imported: OnceLock<HashMap<Symbol, (ObjectId, usize)>>,
    pub used_imports: Box<[AtomicBool]>,
}

impl Program {
    /// The packages in dependency order.
    pub fn packages(&self) -> &[PackageId] {
        &self.package_ids
    }

    /// A package as the loader gave it.
    pub fn package(&self, package: PackageId) -> &PackageSource {
        &self.packages[package.index()].source
    }

    /// The package's one value of type `T`, in which a later stage keeps what follows from the source alone.
    pub fn memo<T: Any + Default + Send + Sync>(&self, package: PackageId) -> Arc<T> {
        self.packages[package.index()].memos.get()
    }

    /// What `analyze` makes of the whole program, which is worked out once. There is one result of each type.
    pub fn analysis<T: Any + Clone + Send + Sync>(&self, analyze: impl FnOnce(&Program) -> T) -> T {
        self.memos.get::<OnceLock<T>>().get_or_init(|| analyze(self)).clone()
    }

    /// A package's path in tracebacks and reflection, which for a command is `main`.
    pub fn runtime_path(&self, package: PackageId) -> &str {
        if self.package_name(package) == Symbol::MAIN { "main" } else { &self.package(package).path }
    }

    /// The name in the package clause, or the last element of the path if there are no files.
    pub fn package_name(&self, package: PackageId) -> Symbol {
        match self.package_files(package).first() {
            Some(&file) => self.file_ast(file).package.name,
            None => Symbol::intern(self.package(package).path.rsplit('/').next().unwrap_or_default()),
        }
    }

    /// The package with this import path.
    pub fn package_by_path(&self, path: &str) -> Option<PackageId> {
        self.by_path.get(path).copied()
    }

    /// A package's files, in the loader's order.
    pub fn package_files(&self, package: PackageId) -> &[FileId] {
        &self.packages[package.index()].files
    }

    pub(crate) fn members(&self, package: PackageId) -> Option<&Members> {
        self.packages[package.index()].members.get()
    }

    /// Every function and method, `init` and `_` included, in source order.
    pub fn package_funcs(&self, package: PackageId) -> &[FuncId] {
        self.members(package).map_or(&[], |members| &members.funcs)
    }

    /// Every package-level constant, variable and type name, in source order.
    pub fn package_objects(&self, package: PackageId) -> &[ObjectId] {
        self.members(package).map_or(&[], |members| &members.objects)
    }

    /// The `init` functions in the order that they run.
    pub fn init_funcs(&self, package: PackageId) -> &[FuncId] {
        self.members(package).map_or(&[], |members| &members.init_funcs)
    }

    /// The initialisers in source order.
    pub fn initializers(&self, package: PackageId) -> &[InitId] {
        self.members(package).map_or(&[], |members| &members.initializers)
    }

    /// The package-level object of this name.
    pub fn lookup(&self, package: PackageId, name: &str) -> Option<ObjectId> {
        self.members(package)?.scope.get(&Symbol::intern(name)).copied()
    }

    /// A file as the loader gave it.
    pub fn file(&self, file: FileId) -> &SourceFile {
        let file = &self.files[file.index()];
        &self.package(file.package).files[file.index]
    }

    /// A file's declarations.
    pub fn file_ast(&self, file: FileId) -> &ast::File {
        &self.files[file.index()].ast
    }

    /// The package that a file belongs to.
    pub fn file_package(&self, file: FileId) -> PackageId {
        self.files[file.index()].package
    }

    /// The language version in force in a file.
    pub fn file_version(&self, file: FileId) -> GoVersion {
        self.files[file.index()].version
    }

    /// The source text of a span.
    pub fn text(&self, span: Span) -> &str {
        if span == Span::NONE {
            ""
        } else {
            &self.file(span.file).text[span.start as usize..span.end as usize]
        }
    }
}
