//! Maps import paths to folders and back, and says who may import what.

use std::path::{Component, Path, PathBuf};

use super::module::slashed;
use super::paths::{absolute, reached};
use super::{LoadError, Loader, Module, Version};

/// A package that has been found but not read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub import_path: String,
    /// Its folder, without links.
    pub dir: PathBuf,
    /// The same folder as the `go` command spells it, by way of the links through which it was reached.
    pub go_dir: PathBuf,
    pub is_std: bool,
    /// Whether `go list` found it, in a module other than the main one.
    pub is_listed: bool,
    pub(super) language: Version,
    /// The files named on the command line; if there are none, the package is all of `dir`.
    pub(super) named_files: Vec<String>,
}

impl Target {
    /// A package outside the standard library.
    pub(super) fn new(import_path: String, go_dir: PathBuf, language: Version) -> Target {
        let dir = dunce::canonicalize(&go_dir).unwrap_or_else(|_| go_dir.clone());
        Target {
            import_path,
            dir,
            go_dir,
            is_std: false,
            is_listed: false,
            language,
            named_files: Vec::new(),
        }
    }

    /// Whether the user named its files, and not its folder.
    pub fn is_files(&self) -> bool {
        !self.named_files.is_empty()
    }
}

impl Loader {
    fn std_target(&self, import_path: String) -> Target {
        let dir: PathBuf = self.std_dir.join(&import_path).components().collect();
        let (go_dir, language, named_files) = (dir.clone(), self.config.version, Vec::new());
        Target { import_path, dir, go_dir, is_std: true, is_listed: false, language, named_files }
    }

    /// The package in `dir`. Outside any module its path is `_` and the folder, as `go` once had it.
    pub(super) fn target_in(&self, dir: PathBuf) -> Result<Target, LoadError> {
        if let Ok(inside) =
            absolute(&dir, ".")?.strip_prefix(&self.std_dir).or(dir.strip_prefix(&self.std_dir))
        {
            return Ok(self.std_target(slashed(inside)));
        }
        let module = Module::containing(&dir)?;
        let import_path = module.as_ref().and_then(|module| module.import_path(&dir)).unwrap_or_else(|| {
            let named = dir.components().filter(|part| matches!(part, Component::Normal(_)));
            format!("_/{}", slashed(&named.collect::<PathBuf>()).replace(|c| !is_path_character(c), "_"))
        });
        let language = module.map_or(self.config.version, |module| module.go);
        Ok(Target::new(import_path, dir, language))
    }

    /// The package that `path` means inside `importer`; `None` if only `go list` can tell.
    pub(super) fn resolve(&self, path: &str, importer: Option<&Target>) -> Result<Option<Target>, LoadError> {
        if let Some(importer) = importer.filter(|_| is_relative(path)) {
            return self.target_in(reached(&importer.go_dir, path)?).map(Some);
        }
        check_import_path(path)?;
        let found = self.in_std(path, importer).or_else(|| self.in_main_module(path));
        if found.is_some() {
            return Ok(found);
        }
        if let Some(listed) = self.listed(path) {
            return listed.map(Some).map_err(|message| LoadError::unknown(path, message));
        }
        if self.project.governing().is_some() {
            return Ok(None);
        }
        let message = match looks_standard(path) {
            true => format!("package {path} is not in the standard library of Go {}", self.config.version),
            false => format!("no module provides package {path}: there is no go.mod here or in any parent"),
        };
        Err(LoadError::unknown(path, message))
    }

    fn in_std(&self, path: &str, importer: Option<&Target>) -> Option<Target> {
        let import_path = match importer {
            _ if looks_standard(path) => path.to_owned(),
            Some(from) if from.is_std && from.import_path.starts_with("cmd/") => format!("cmd/vendor/{path}"),
            Some(from) if from.is_std => format!("vendor/{path}"),
            _ => return None,
        };
        let target = self.std_target(import_path);
        (self.config.replacements.contains_key(&target.import_path) || has_go_files(&target.dir))
            .then_some(target)
    }

    fn in_main_module(&self, path: &str) -> Option<Target> {
        let module = self.project.module.as_ref()?;
        let dir = module.dir_of(path)?;
        Some(Target::new(path.to_owned(), dir, module.go))
    }
}

impl Target {
    /// Go's rule for `internal`: only code under the parent of that folder may import from it.
    pub(super) fn is_visible_to(&self, importer: &Target) -> bool {
        let parts: Vec<&str> = self.import_path.split('/').collect();
        let Some(index) = parts.iter().rposition(|&part| part == "internal") else { return true };
        let by_path = !self.is_std && Path::new(&importer.import_path).starts_with(parts[..index].join("/"));
        by_path || self.dir.ancestors().nth(parts.len() - index).is_some_and(|d| importer.dir.starts_with(d))
    }
}

/// Only paths without a dot in their first element can be standard.
pub(super) fn looks_standard(path: &str) -> bool {
    !path.split('/').next().unwrap_or(path).contains('.')
}

pub(super) fn is_relative(path: &str) -> bool {
    matches!(Path::new(path).components().next(), Some(Component::CurDir | Component::ParentDir))
}

/// A folder that only holds other packages, as `database` does, leaves its import path free for a module.
fn has_go_files(dir: &Path) -> bool {
    let mut entries = dir.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().as_encoded_bytes().ends_with(b".go"))
}

fn is_path_character(c: char) -> bool {
    c.is_alphanumeric() || "-._~+/".contains(c)
}

fn check_import_path(path: &str) -> Result<(), LoadError> {
    let has_bad_element = path.split('/').any(|part| part.chars().all(|c| c == '.'));
    if !path.chars().all(is_path_character) || has_bad_element || path.starts_with('-') {
        return Err(LoadError::new(format!("invalid import path {path:?}")));
    }
    Ok(())
}
