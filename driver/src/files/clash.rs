//! Refuses, before a run, an output that would destroy a source, an input or another output.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use same_file::{Handle, is_same_file};
use zhbox_frontend::loader::Request;

use super::store::followed;
use crate::{Error, Session, Source};

/// What `go build` reads, whichever package it is in. A new file of such a name would break the build.
const SOURCE_EXTENSIONS: [&str; 7] = ["go", "s", "c", "h", "cc", "cpp", "syso"];
const MODULE_FILES: [&str; 5] = ["go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"];

/// Checks a command's outputs, each with its flag. `inputs` is called only if an output exists already.
pub fn check_outputs(outputs: &[(&str, &Path)], inputs: impl FnOnce() -> Vec<PathBuf>) -> Result<(), Error> {
    let inputs = if outputs.iter().any(|(_, path)| path.is_file()) { inputs() } else { Vec::new() };
    for (index, &(flag, path)) in outputs.iter().enumerate() {
        // A device or a pipe holds nothing to lose.
        if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
            continue;
        }
        let why = if is_source(path) || is_source(&followed(path)) {
            "that is the name of a source file".to_owned()
        } else if inputs.iter().any(|input| are_one(input, path)) || is_standard_input(path) {
            "this command reads that file".to_owned()
        } else if let Some((other, _)) = outputs[..index].iter().find(|(_, other)| are_one(other, path)) {
            format!("{other} names the same file")
        } else {
            continue;
        };
        return Err(Error::Usage(format!("{flag} cannot write {}: {why}", path.display())));
    }
    Ok(())
}

fn is_source(path: &Path) -> bool {
    let is_among = |part: Option<&OsStr>, known: &[&str]| {
        part.is_some_and(|part| known.iter().any(|it| part.eq_ignore_ascii_case(it)))
    };
    is_among(path.extension(), &SOURCE_EXTENSIONS) || is_among(path.file_name(), &MODULE_FILES)
}

/// Only regular files are opened, since opening a pipe waits for its other end.
fn are_one(a: &Path, b: &Path) -> bool {
    if a.is_file() && b.is_file() { is_same_file(a, b).unwrap_or(false) } else { followed(a) == followed(b) }
}

fn is_standard_input(path: &Path) -> bool {
    Handle::from_path(path).is_ok_and(|file| Handle::stdin().is_ok_and(|input| input == file))
}

impl Session {
    /// The files that the targets, their tests and what they import embed. A target that does not load has none.
    pub fn embedded_files(&self) -> Vec<PathBuf> {
        let load = |with_tests| Request { roots: self.targets(), with_tests, ..Request::default() };
        let loader = self.loader(Source::Replaced);
        let graph = loader.load(&load(true)).or_else(|_| loader.load(&load(false))).unwrap_or_default();
        let packages = graph.packages.iter();
        packages.flat_map(|package| package.embeds.iter().map(|file| package.dir.join(&file.name))).collect()
    }
}
