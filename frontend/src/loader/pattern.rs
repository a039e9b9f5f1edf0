//! Expands the patterns of a command line: files, folders, import paths, `...` and `std`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::constraint::is_system;
use super::module::slashed;
use super::paths::reached;
use super::resolve::{is_relative, looks_standard};
use super::{LoadError, Loader, Module, Target, read_dir};

/// The import path of a package that is given as a list of files.
const FILES_PACKAGE: &str = "command-line-arguments";
const WILDCARD: &str = "...";

/// The first file or folder that `patterns` name, or start from.
pub(super) fn first_on_disk(patterns: &[String]) -> Option<&str> {
    patterns.iter().find(|pattern| is_file(pattern) || is_folder(pattern)).map(|pattern| fixed_part(pattern))
}

impl Loader {
    /// The packages that `patterns` name, in order and each once. No pattern means `.`.
    pub fn targets(&self, patterns: &[String]) -> Result<Vec<Target>, LoadError> {
        if !is_system(&self.config.goos) {
            return Err(LoadError::new(format!("unknown GOOS {:?}", self.config.goos)));
        }
        if patterns.is_empty() {
            return self.expand(".");
        }
        if patterns.iter().any(|pattern| is_file(pattern)) {
            return Ok(vec![self.of_files(patterns)?]);
        }
        let mut targets = Vec::new();
        for pattern in patterns {
            targets.extend(self.expand(pattern)?);
        }
        let mut seen = HashSet::new();
        targets.retain(|target| seen.insert(target.import_path.clone()));
        Ok(targets)
    }

    fn of_files(&self, files: &[String]) -> Result<Target, LoadError> {
        let (mut dirs, mut named_files) = (Vec::new(), Vec::new());
        for file in files {
            let path = Path::new(file);
            let (Some(dir), Some(name), true) = (path.parent(), path.file_name(), is_file(file)) else {
                return Err(LoadError::new(format!(
                    "{file} is not a .go file; name files or packages, not both"
                )));
            };
            dirs.push(reached(&self.config.dir.join(dir), ".")?);
            named_files.push(name.to_string_lossy().into_owned());
        }
        dirs.dedup();
        let [dir] = <[PathBuf; 1]>::try_from(dirs)
            .map_err(|_| LoadError::new("the named files must all be in one folder"))?;
        Ok(Target {
            import_path: FILES_PACKAGE.to_owned(),
            is_std: false,
            // To the `go` command named files belong to no module, so `go.mod` does not hold their language back.
            language: self.config.version,
            named_files,
            ..self.target_in(dir)?
        })
    }

    fn expand(&self, pattern: &str) -> Result<Vec<Target>, LoadError> {
        let targets = match (is_folder(pattern), pattern.contains(WILDCARD)) {
            _ if pattern == "std" => self.search(&self.std_dir, WILDCARD, true)?,
            _ if pattern == "all" => self.listed_by_go(pattern)?,
            (true, false) => vec![self.target_in(reached(&self.config.dir, pattern)?)?],
            (true, true) => {
                self.search(&reached(&self.config.dir, fixed_part(pattern))?, open_part(pattern), false)?
            }
            (false, false) => vec![self.find(pattern.trim_end_matches('/'))?],
            (false, true) => self.search_import_paths(pattern)?,
        };
        if targets.is_empty() {
            return Err(LoadError::new(format!("{pattern} matches no packages")));
        }
        Ok(targets)
    }

    fn find(&self, import_path: &str) -> Result<Target, LoadError> {
        loop {
            match self.resolve(import_path, None)? {
                Some(target) => return Ok(target),
                None => self.go_list(&[import_path])?,
            };
        }
    }

    fn search_import_paths(&self, pattern: &str) -> Result<Vec<Target>, LoadError> {
        let prefix = fixed_part(pattern);
        let in_std = Some(self.std_dir.join(prefix)).filter(|dir| looks_standard(prefix) && dir.is_dir());
        let mut targets = Vec::new();
        let in_module = self.project.module.as_ref().and_then(|module| module.dir_of(prefix));
        let dirs: Vec<PathBuf> = in_std.into_iter().chain(in_module).collect();
        for dir in &dirs {
            targets.extend(self.search(dir, open_part(pattern), false)?);
        }
        if dirs.is_empty() { self.listed_by_go(pattern) } else { Ok(targets) }
    }

    fn listed_by_go(&self, pattern: &str) -> Result<Vec<Target>, LoadError> {
        self.go_list(&[pattern])?.iter().map(|path| self.find(path)).collect()
    }

    /// The packages under `root` whose path from there matches `pattern`.
    fn search(&self, root: &Path, pattern: &str, with_vendor: bool) -> Result<Vec<Target>, LoadError> {
        let mut dirs = package_dirs(root, Module::containing(root)?.as_ref(), with_vendor)?;
        dirs.retain(|dir| dir.strip_prefix(root).is_ok_and(|inside| matches(pattern, &slashed(inside))));
        let found: Vec<_> = dirs.into_par_iter().map(|dir| self.target_if_buildable(dir)).collect();
        found.into_iter().filter_map(Result::transpose).collect()
    }

    fn target_if_buildable(&self, dir: PathBuf) -> Result<Option<Target>, LoadError> {
        let target = self.target_in(dir)?;
        // One is only documentation, and the other exists only with cgo.
        let is_hidden = target.is_std && matches!(target.import_path.as_str(), "builtin" | "runtime/cgo");
        Ok((!is_hidden && self.has_files(&target)?).then_some(target))
    }
}

/// `dir` and the folders below it that `...` reaches, leaving out what its module ignores or has nested in it.
fn package_dirs(dir: &Path, module: Option<&Module>, with_vendor: bool) -> Result<Vec<PathBuf>, LoadError> {
    if module.is_some_and(|module| module.ignores(dir)) {
        return Ok(Vec::new());
    }
    let is_skipped =
        |name: &str| name.starts_with(['.', '_']) || name == "testdata" || (name == "vendor" && !with_vendor);
    let entries = read_dir(dir)?;
    let children = entries.par_iter().filter(|entry| entry.kind.is_dir() && !is_skipped(&entry.name));
    let below: Vec<_> = children
        .map(|entry| dir.join(&entry.name))
        .map(|child| match (child.join("go.mod").is_file(), module) {
            (false, _) => package_dirs(&child, module, with_vendor),
            (true, None) => package_dirs(&child, Some(&Module::read(&child)?), with_vendor),
            (true, Some(_)) => Ok(Vec::new()),
        })
        .collect();
    below.into_iter().try_fold(vec![dir.to_owned()], |mut dirs, more| {
        dirs.extend(more?);
        Ok(dirs)
    })
}

fn is_file(pattern: &str) -> bool {
    // A dotted first element, as in `github.com/nats-io/nats.go`, marks an import path.
    let is_import_path = pattern.contains('/') && !looks_standard(pattern) && !is_folder(pattern);
    pattern.ends_with(".go") && (!is_import_path || Path::new(pattern).is_file())
}

fn is_folder(pattern: &str) -> bool {
    is_relative(pattern) || Path::new(pattern).has_root()
}

/// The whole elements of `pattern` before its first wildcard.
fn fixed_part(pattern: &str) -> &str {
    let Some((before, _)) = pattern.split_once(WILDCARD) else { return pattern };
    &before[..before.rfind(std::path::is_separator).unwrap_or(0)]
}

fn open_part(pattern: &str) -> &str {
    pattern[fixed_part(pattern).len()..].trim_start_matches(std::path::is_separator)
}

/// Whether `path` matches `pattern`, where `...` is any text and `x/...` also matches `x`.
fn matches(pattern: &str, path: &str) -> bool {
    if pattern.strip_suffix("/...").is_some_and(|parent| matches_whole(parent, path)) {
        return true;
    }
    matches_whole(pattern, path)
}

fn matches_whole(pattern: &str, path: &str) -> bool {
    let Some((head, last)) = pattern.rsplit_once(WILDCARD) else { return pattern == path };
    let mut pieces = head.split(WILDCARD);
    let Some(rest) = pieces.next().and_then(|first| path.strip_prefix(first)) else { return false };
    pieces
        .try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some_and(|rest| rest.ends_with(last))
}
