//! The two spellings of a folder. Without links it is known for the same folder wherever it is met. With the
//! links through which it was reached it has the module, the workspace and the `..` that the `go` command sees.

use std::env;
use std::path::{Component, Path, PathBuf};

use super::LoadError;
use super::module::root_of;

/// `path`, taken from `dir`, in the one spelling that each folder has.
pub(super) fn absolute(dir: &Path, path: &str) -> Result<PathBuf, LoadError> {
    dunce::canonicalize(dir.join(path)).map_err(|error| LoadError::io(Path::new(path), error))
}

/// `path`, taken from `dir`, with its links and those in the shell's `PWD`, unless that leads to no module.
pub(super) fn reached(dir: &Path, path: &str) -> Result<PathBuf, LoadError> {
    let real = absolute(dir, path)?;
    let starts = env::var_os("PWD").map(PathBuf::from).into_iter().chain(env::current_dir());
    let mut spellings = starts.map(|start| cleaned(&start.join(dir).join(path)));
    let same = spellings.find(|it| it.is_absolute() && dunce::canonicalize(it).is_ok_and(|it| it == real));
    Ok(same.filter(|it| root_of(it).is_some()).unwrap_or(real))
}

/// An absolute path without `.` and `..`, by its text alone, as Go's `filepath.Clean` gives it.
pub fn cleaned(path: &Path) -> PathBuf {
    let mut cleaned = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = cleaned.pop(),
            _ => cleaned.push(part),
        }
    }
    cleaned
}
