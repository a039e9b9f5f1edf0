//! The Go source that bills point at, read from disk on first need.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zhbox_costmodel::bill::Location;
use zhbox_driver::Session;

use super::short_path;

pub struct Sources {
    std_dir: PathBuf,
    files: HashMap<Arc<str>, Vec<String>>,
}

impl Sources {
    pub fn new(session: &Session) -> Self {
        Self { std_dir: session.toolchain().goroot.join("src"), files: HashMap::new() }
    }

    /// The lines of `file`. A `//line` directive can name anything, so only Go files are read.
    pub fn lines(&mut self, file: &Arc<str>) -> &[String] {
        self.files.entry(file.clone()).or_insert_with(|| {
            let is_go = file.ends_with(".go") && Path::new(&**file).is_file();
            let text = is_go.then(|| fs::read_to_string(&**file).ok()).flatten().unwrap_or_default();
            text.lines().map(str::to_owned).collect()
        })
    }

    /// The line at `location`, without its indentation.
    pub fn line(&mut self, location: &Location) -> &str {
        let index = (location.line as usize).wrapping_sub(1);
        self.lines(&location.file).get(index).map_or("", |line| line.trim())
    }

    /// `file` from the standard library's root, or from the current folder.
    pub fn file_name(&self, file: &str) -> String {
        short_path(Path::new(file).strip_prefix(&self.std_dir).unwrap_or(file.as_ref()))
    }

    /// `location` as `file:line`, with a short file name.
    pub fn place(&self, location: &Location) -> String {
        Location { file: self.file_name(&location.file).into(), line: location.line, column: 0 }.to_string()
    }
}
