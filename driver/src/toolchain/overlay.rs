//! Files that the `go` command sees in place of the user's, which are never touched.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use tempfile::TempDir;

use crate::literal::quoted;

/// What `go -overlay` takes. Its files last as long as it does.
#[derive(Debug, Default)]
pub(crate) struct Overlay {
    folder: OnceLock<TempDir>,
    /// Each path as `go` spells it, and the file that stands for it. An empty one hides it.
    files: BTreeMap<PathBuf, PathBuf>,
}

impl Overlay {
    /// Makes `path` seem to hold `text`.
    pub fn replace(&mut self, path: PathBuf, text: &str) -> io::Result<()> {
        let file = self.folder()?.join(self.files.len().to_string());
        fs::write(&file, text)?;
        self.files.insert(path, file);
        Ok(())
    }

    /// Makes `path` seem not to exist.
    pub fn hide(&mut self, path: PathBuf) {
        self.files.insert(path, PathBuf::new());
    }

    /// Takes in the files of `other`, which must outlive the command.
    pub(super) fn include(&mut self, other: &Overlay) {
        self.files.extend(other.files.clone());
    }

    /// A folder for files of its own.
    pub(super) fn folder(&self) -> io::Result<&Path> {
        let fresh = self.folder.get().is_none().then(tempfile::tempdir).transpose()?;
        Ok(self.folder.get_or_init(|| fresh.expect("there was no folder, so one was made")).path())
    }

    /// The flags that make `go` use it.
    pub(super) fn flags(&self) -> io::Result<Vec<OsString>> {
        if self.files.is_empty() {
            return Ok(Vec::new());
        }
        let text = |path: &Path| quoted(&path.to_string_lossy());
        let entries: Vec<_> =
            self.files.iter().map(|(from, to)| format!("{}:{}", text(from), text(to))).collect();
        // Several commands may be running, so each has a list of its own.
        let (_, list) = tempfile::NamedTempFile::new_in(self.folder()?)?.keep()?;
        fs::write(&list, format!("{{\"Replace\":{{{}}}}}", entries.join(",")))?;
        Ok(vec!["-overlay".into(), list.into()])
    }
}
