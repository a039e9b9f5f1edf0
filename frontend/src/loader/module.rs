//! Finds the module that a directory belongs to, and reads the few lines of `go.mod` that matter here.
//!
//! Requirements, replacements and workspaces are the `go` command's business (see `golist`).

use std::path::{Path, PathBuf};

use super::header::{argument_of, quoted};
use super::{LoadError, Version, read_lossy};

/// The language version of a module whose `go.mod` has no `go` line.
pub(super) const DEFAULT_LANGUAGE: Version = Version::new(16, 0);

/// A Go module on disk.
#[derive(Debug, Clone)]
pub struct Module {
    /// The folder that holds `go.mod`.
    pub dir: PathBuf,
    /// The prefix of its import paths.
    pub path: String,
    /// The version on its `go` line.
    pub go: Version,
    /// Its `godebug` settings, each `name=value`.
    pub godebug: Vec<String>,
}

impl Module {
    /// The module that holds `dir`, which must be absolute.
    pub fn containing(dir: &Path) -> Result<Option<Module>, LoadError> {
        root_of(dir).map(Self::read).transpose()
    }

    fn read(dir: &Path) -> Result<Module, LoadError> {
        let file = dir.join("go.mod");
        let (text, _) = read_lossy(&file)?;
        let invalid = |problem: String| LoadError::new(format!("{}: {problem}", file.display()));
        let path = arguments(&text, "module").pop().ok_or_else(|| invalid("no module line".to_owned()))?;
        let go = arguments(&text, "go").pop().map_or(Ok(DEFAULT_LANGUAGE), |version| version.parse());
        Ok(Module {
            dir: dir.to_owned(),
            path,
            go: go.map_err(invalid)?,
            godebug: arguments(&text, "godebug"),
        })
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
}

/// The folder of the `go.mod` that governs `dir`.
pub(super) fn root_of(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|dir| dir.join("go.mod").is_file())
}

/// A relative path with forward slashes, as import paths and embedded names have on every host.
pub(super) fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The argument of each directive `name`. Several may share one name, in parentheses.
fn arguments(text: &str, name: &str) -> Vec<String> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let (mut block, mut found) = (None, Vec::new());
    for line in lines.filter_map(|line| line.split("//").next()).map(str::trim) {
        match (block, line.strip_suffix('(')) {
            (None, Some(opened)) => block = Some(opened.trim()),
            (None, None) => found.extend(argument_of(line, name)),
            (Some(_), _) if line == ")" => block = None,
            (Some(opened), _) => found.extend((opened == name).then_some(line)),
        }
    }
    let unquoted = |argument: &str| quoted(argument).map_or(argument.to_owned(), |(value, _)| value);
    found.into_iter().map(unquoted).filter(|argument| !argument.is_empty()).collect()
}
