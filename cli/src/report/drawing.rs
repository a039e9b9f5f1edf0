//! Source as ariadne is to draw it: with escapes in place of what a terminal would obey.

use std::ops::Range;
use std::path::Path;

use super::short_path;
use super::words::{printable, printable_lines};

/// A file's name and text.
pub fn source(path: &Path, text: &str) -> (String, String) {
    (name(path), printable_lines(text))
}

/// The part of `range` that is on its first line, as a place in the file's [`source`].
pub fn span(path: &Path, text: &str, range: Range<usize>) -> (String, Range<usize>) {
    let marked = text[range.start..range.end.max(range.start)].lines().next().unwrap_or_default();
    let start = printable_lines(&text[..range.start]).len();
    (name(path), start..start + printable_lines(marked).len())
}

fn name(path: &Path) -> String {
    printable(&short_path(path))
}
