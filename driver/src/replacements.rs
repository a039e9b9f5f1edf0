//! The Go files in `driver/go`, which stand in for what cannot run as it is. They are built into the binary.

use std::collections::HashMap;

use include_dir::{Dir, include_dir};
use zhbox_frontend::loader::Replacement;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/go");

/// A folder that holds a file of this name replaces its package whole.
const WHOLE_MARKER: &str = "whole";

/// Whether none of a standard package's own code is read, so that its own tests cannot run.
pub(crate) fn is_whole(path: &str) -> bool {
    FILES.get_file(format!("{path}/{WHOLE_MARKER}")).is_some()
}

/// The replacements, by import path.
pub(crate) fn all() -> HashMap<String, Replacement> {
    let mut replacements = HashMap::new();
    let mut pending: Vec<&'static Dir> = FILES.dirs().collect();
    while let Some(dir) = pending.pop() {
        pending.extend(dir.dirs());
        let named =
            dir.files().filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?)));
        let mut files: Vec<_> = named.collect();
        files.sort_unstable();
        if !files.is_empty() {
            let whole = files.iter().any(|&(name, _)| name == WHOLE_MARKER);
            replacements.insert(dir.path().to_string_lossy().into_owned(), Replacement { whole, files });
        }
    }
    replacements
}
