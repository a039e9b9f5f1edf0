//! Finds packages and reads their files, as the `go` command would for amd64 without cgo.
//!
//! This is the only part of the front end that touches the disk. [`Loader::targets`] turns
//! patterns into packages, and [`Loader::load`] reads those and all that they import, in parallel.
//! The standard library and the main module are found directly; other modules by `go list`.

mod constraint;
mod embed;
mod error;
mod golist;
mod graph;
mod header;
mod manifest;
mod module;
mod order;
mod package;
mod paths;
mod pattern;
mod project;
mod resolve;
mod twin;
mod version;

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

pub use error::{Blame, LoadError};
pub use golist::GoCommand;
pub use graph::Request;
pub use manifest::{Line, Manifest};
pub use module::Module;
pub use package::{TestFile, has_assembly};
pub use paths::cleaned;
pub use project::{Project, Workspace};
pub use resolve::Target;
pub use version::Version;

use crate::limits::MAX_FILE_BYTES;

/// What to build for, and where to look.
#[derive(Debug, Clone)]
pub struct Config {
    /// The Go installation, as an absolute path without links.
    pub goroot: PathBuf,
    /// Its version, which sets the release tags and the standard library's language.
    pub version: Version,
    pub goos: String,
    /// Build tags beyond those that are always set, `goexperiment.*` among them.
    pub tags: Vec<String>,
    /// The tags that choose Go over assembly in the standard library. Other packages each get their own.
    pub portable_tags: Vec<&'static str>,
    /// The folder that relative patterns start from.
    pub dir: PathBuf,
    /// Files to add to packages of the standard library, by import path.
    pub replacements: HashMap<String, Replacement>,
}

/// The files that stand in for all or part of one package.
#[derive(Debug, Clone, Default)]
pub struct Replacement {
    /// Whether the real files are left out, apart from tests.
    pub whole: bool,
    /// Names and texts. They obey build constraints as real files do.
    pub files: Vec<(&'static str, &'static str)>,
}

impl Config {
    /// A build for Linux from the current folder, with no more tags and no replacements.
    pub fn new(goroot: PathBuf, version: Version) -> Self {
        Self {
            goroot,
            version,
            goos: "linux".to_owned(),
            tags: Vec::new(),
            portable_tags: constraint::PURE_GO_TAGS.to_vec(),
            dir: PathBuf::from("."),
            replacements: HashMap::new(),
        }
    }
}

/// Loads packages for one build. It can be shared between threads.
#[derive(Debug)]
pub struct Loader {
    config: Config,
    /// The same for a package that has no assembly to avoid, which is built as `go` builds it.
    plain: Config,
    std_dir: PathBuf,
    project: Project,
    go: Arc<dyn GoCommand>,
    /// The packages with assembly that have been read so far, by import path.
    twins: RwLock<BTreeMap<String, twin::Twin>>,
    /// What `go list` has said so far, by import path.
    listed: RwLock<HashMap<String, Result<Target, String>>>,
}

impl Loader {
    /// A loader whose imports resolve as `project`'s do. `go` finds the packages of other modules.
    pub fn new(config: Config, project: Project, go: Arc<dyn GoCommand>) -> Self {
        let plain = Config { portable_tags: Vec::new(), replacements: HashMap::new(), ..config.clone() };
        let (std_dir, twins, listed) = (config.goroot.join("src"), RwLock::default(), RwLock::default());
        Self { config, plain, std_dir, project, go, twins, listed }
    }

    /// What it builds for.
    pub fn config(&self) -> &Config {
        &self.config
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, LoadError> {
    let failed = |error| LoadError::io(path, error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > MAX_FILE_BYTES as u64 {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(LoadError::new(format!("{} is larger than the limit of {limit} MiB", path.display())));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// Reads a text file. A fault in its encoding is returned beside the mended text, as its offset.
fn read_lossy(path: &Path) -> Result<(String, Option<usize>), LoadError> {
    Ok(match String::from_utf8(read_bytes(path)?) {
        Ok(text) => (text, None),
        Err(error) => {
            (String::from_utf8_lossy(error.as_bytes()).into_owned(), Some(error.utf8_error().valid_up_to()))
        }
    })
}

/// The entries of `dir`, sorted by name.
fn read_dir(dir: &Path) -> Result<Vec<Entry>, LoadError> {
    let list = || {
        let mut entries = Vec::new();
        for entry in dir.read_dir()? {
            let entry = entry?;
            entries
                .push(Entry { name: entry.file_name().to_string_lossy().into(), kind: entry.file_type()? });
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    };
    list().map_err(|error| LoadError::io(dir, error))
}

struct Entry {
    name: String,
    kind: std::fs::FileType,
}
