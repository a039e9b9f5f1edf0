//! Why packages could not be loaded.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

/// A fault in the patterns, the files or the imports of a build.
#[derive(Debug, Clone)]
pub struct LoadError {
    pub message: String,
    /// The place in Go source to blame, if there is one.
    pub blame: Option<Box<Blame>>,
    /// The import path that names no package, if that is the fault.
    pub unknown_package: Option<String>,
}

/// A place in a file that belongs to no loaded program.
#[derive(Debug, Clone)]
pub struct Blame {
    pub path: PathBuf,
    pub text: String,
    /// Bytes from the start of `text`.
    pub offset: usize,
}

impl LoadError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), blame: None, unknown_package: None }
    }

    pub(super) fn io(path: &Path, error: io::Error) -> Self {
        Self::new(format!("cannot read {}: {error}", path.display()))
    }

    pub(super) fn unknown(import_path: &str, message: String) -> Self {
        Self { unknown_package: Some(import_path.to_owned()), ..Self::new(message) }
    }

    pub(super) fn at(self, path: &Path, text: &str, offset: usize) -> Self {
        let blame = Blame { path: path.to_owned(), text: text.to_owned(), offset };
        Self { blame: Some(Box::new(blame)), ..self }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(blame) = &self.blame {
            let line = blame.text[..blame.offset].matches('\n').count() + 1;
            write!(f, "{}:{line}: ", blame.path.display())?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for LoadError {}
