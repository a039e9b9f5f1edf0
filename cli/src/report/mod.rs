//! All that zhbox shows: terminal reports, JSON, profiles and pages.

pub mod basis;
pub mod bill;
pub mod bill_json;
pub mod budget;
pub mod causes;
pub mod comparison;
pub mod doubts;
mod drawing;
pub mod escapes;
pub mod explanation;
pub mod guest;
pub mod junit;
pub mod lab;
pub mod operations;
pub mod page;
pub mod pprof;
pub mod problems;
pub mod progress;
pub mod source;
pub mod style;
pub mod table;
pub mod test_json;
pub mod words;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Serialize;
use zhbox_driver::Error;

use style::{BAD, NOTE};
use words::printable_lines;

/// Prints `value` as one line of JSON.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    // JSON lets these stand as they are, and some terminals obey them.
    let is_obeyed =
        |c: char| matches!(c, '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let escaped = |piece: &str| match piece.chars().next_back().filter(|&last| is_obeyed(last)) {
        Some(last) => format!("{}\\u{:04x}", piece.trim_end_matches(last), u32::from(last)),
        None => piece.to_owned(),
    };
    let line: String = serde_json::to_string(value)?.split_inclusive(is_obeyed).map(escaped).collect();
    writeln!(io::stdout(), "{line}")
}

/// Refuses `outputs`, each with its flag, if one would destroy another, a source, a file of `rules`, a file that
/// the program's `arguments` name, or one of the `other_inputs`.
pub fn check_files(
    outputs: &[(&str, &Option<PathBuf>)],
    rules: &[String],
    arguments: &[String],
    other_inputs: impl FnOnce() -> Vec<PathBuf>,
) -> Result<(), Error> {
    let outputs: Vec<_> = outputs.iter().filter_map(|(flag, path)| Some((*flag, path.as_deref()?))).collect();
    let rules_files = rules.iter().flat_map(|text| text.match_indices(',').map(|(end, _)| &text[..end]));
    let values = arguments.iter().filter_map(|argument| Some(argument.split_once('=')?.1));
    let named = rules.iter().chain(arguments).map(String::as_str).chain(rules_files).chain(values);
    zhbox_driver::files::check_outputs(&outputs, || named.map(PathBuf::from).chain(other_inputs()).collect())
}

/// Writes a file that the user asked for.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    zhbox_driver::files::write(path, contents).map_err(|error| unwritable(path, error))
}

pub fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::Usage(format!("cannot write {}: {error}", path.display()))
}

/// Says on standard error what went wrong. A failure to say it changes nothing.
pub fn error(message: impl Display) {
    _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", printable_lines(&message.to_string()));
}

/// Says on standard error what the user should know. A failure to say it changes nothing.
pub fn note(message: impl Display) {
    _ = writeln!(anstream::stderr(), "{NOTE}note:{NOTE:#} {}", printable_lines(&message.to_string()));
}

/// `path` from the current folder, if it is inside that.
pub fn short_path(path: &Path) -> String {
    static HERE: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    path.strip_prefix(&*HERE).unwrap_or(path).display().to_string()
}
