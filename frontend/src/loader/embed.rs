//! Finds the files that `//go:embed` patterns name.

use std::collections::BTreeSet;
use std::path::Path;

use super::header::{argument_of, quoted};
use super::{LoadError, read_dir};
use crate::{FileId, lexer};

/// The offset of each `//go:embed` line of `text`, with each of its patterns.
pub(super) fn patterns(text: &str) -> Vec<(usize, String)> {
    let mut patterns = Vec::new();
    for span in lexer::directives(FileId(0), text) {
        let (offset, comment) = (span.start as usize, &text[span.start as usize..span.end as usize]);
        let starts_line = text[..offset].trim_end_matches([' ', '\t']).ends_with('\n');
        let mut rest = argument_of(comment, "//go:embed").filter(|_| starts_line).unwrap_or("");
        while let Some(word) = rest.split_whitespace().next() {
            let (pattern, after) = quoted(rest).unwrap_or_else(|| (word.to_owned(), &rest[word.len()..]));
            patterns.push((offset, pattern));
            rest = after.trim_start();
        }
    }
    patterns
}

/// The files under `dir` that `pattern` embeds, sorted, as paths from `dir` with forward slashes.
pub(super) fn files(dir: &Path, pattern: &str) -> Result<Vec<String>, LoadError> {
    let refuse = |why: &str| LoadError::new(format!("go:embed pattern {pattern}: {why}"));
    let (glob, with_hidden) = pattern.strip_prefix("all:").map_or((pattern, false), |glob| (glob, true));
    let element = |text: &str| {
        let is_valid = !matches!(text, "" | "." | "..");
        // Go negates a class with `^`, and takes `**` as `*`.
        let translated = text.replace("[^", "[!").replace("**", "*");
        glob::Pattern::new(&translated)
            .ok()
            .filter(|_| is_valid)
            .ok_or_else(|| refuse("invalid pattern syntax"))
    };
    let elements = glob.split('/').map(element).collect::<Result<Vec<_>, _>>()?;
    let mut search = Search { root: dir, with_hidden, found: BTreeSet::new() };
    search.visit("", &elements)?;
    if search.found.is_empty() {
        return Err(refuse("no matching files found"));
    }
    Ok(search.found.into_iter().collect())
}

struct Search<'a> {
    root: &'a Path,
    with_hidden: bool,
    found: BTreeSet<String>,
}

impl Search<'_> {
    /// Matches the folder `prefix` against `elements`; once those are spent, takes all of it.
    fn visit(&mut self, prefix: &str, elements: &[glob::Pattern]) -> Result<(), LoadError> {
        let entries = read_dir(&self.root.join(prefix))?;
        if !prefix.is_empty() && entries.iter().any(|entry| entry.name == "go.mod") {
            return Ok(());
        }
        let rest = elements.get(1..).unwrap_or_default();
        for entry in entries {
            let is_wanted = match elements.first() {
                _ if matches!(entry.name.as_str(), ".bzr" | ".git" | ".hg" | ".svn") => false,
                Some(element) => element.matches(&entry.name),
                None => self.with_hidden || !entry.name.starts_with(['.', '_']),
            };
            if is_wanted && entry.kind.is_dir() {
                self.visit(&format!("{prefix}{}/", entry.name), rest)?;
            } else if is_wanted && entry.kind.is_file() && rest.is_empty() {
                self.found.insert(format!("{prefix}{}", entry.name));
            }
        }
        Ok(())
    }
}
