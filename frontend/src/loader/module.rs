//! Finds the module that a directory belongs to, and the folders that belong to a module.
//!
//! Requirements and replacements are the `go` command's business (see `golist`).

use std::path::{Path, PathBuf};

use super::{LoadError, Manifest, Version};

/// The language version of a module whose `go.mod` has no `go` line.
pub(super) const DEFAULT_LANGUAGE: Version = Version::new(16, 0);

/// A Go module on disk.
#[derive(Debug, Clone)]
pub struct Module {
    /// The folder that holds `go.mod`, by way of any links through which it was reached.
    pub dir: PathBuf,
    /// The prefix of its import paths.
    pub path: String,
    /// The version on its `go` line.
    pub go: Version,
    pub manifest: Manifest,
}

impl Module {
    /// The module that holds `dir`, which must be absolute.
    pub fn containing(dir: &Path) -> Result<Option<Module>, LoadError> {
        root_of(dir).map(Self::read).transpose()
    }

    pub(super) fn read(dir: &Path) -> Result<Module, LoadError> {
        let manifest = Manifest::read(&dir.join("go.mod"))?;
        let path = manifest.values("module").last().ok_or_else(|| manifest.invalid("no module line"))?.into();
        Ok(Module { dir: dir.to_owned(), path, go: manifest.go()?.unwrap_or(DEFAULT_LANGUAGE), manifest })
    }

    /// The import path of a folder inside the module.
    pub(super) fn import_path(&self, dir: &Path) -> Option<String> {
        let inside = slashed(dir.strip_prefix(&self.dir).ok()?);
        Some(if inside.is_empty() { self.path.clone() } else { format!("{}/{inside}", self.path) })
    }

    /// The folder of `import_path`, if this module and not a nested one holds it.
    pub(super) fn dir_of(&self, import_path: &str) -> Option<PathBuf> {
        let inside = Path::new(import_path).strip_prefix(&self.path).ok()?;
        let dir: PathBuf = self.dir.join(inside).components().collect();
        (dir.is_dir() && root_of(&dir) == Some(&self.dir)).then_some(dir)
    }

    /// Whether an `ignore` directive hides `dir` from `...`. Only a path that starts with `./` is tied to the root.
    pub(super) fn ignores(&self, dir: &Path) -> bool {
        let enclosed = |path: &str| format!("/{}/", path.trim_matches('/'));
        self.manifest.values("ignore").any(|pattern| {
            let inside = enclosed(&dir.strip_prefix(&self.dir).map(slashed).unwrap_or_default());
            match pattern.strip_prefix("./") {
                Some(rooted) => inside.starts_with(&enclosed(rooted)),
                None => inside.contains(&enclosed(pattern)),
            }
        })
    }
}

/// The folder of the `go.mod` that governs `dir`.
pub(super) fn root_of(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|dir| dir.join("go.mod").is_file())
}

/// A relative path with forward slashes, as import paths and embedded names have on every host.
pub(super) fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
