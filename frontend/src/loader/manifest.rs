//! Reads the syntax that `go.mod` and `go.work` share: one directive a line, or a block of them.

use std::path::{Path, PathBuf};

use super::header::quoted;
use super::{LoadError, Version, read_lossy};

/// A `go.mod` or a `go.work`.
#[derive(Debug, Clone)]
pub struct Manifest {
    pub file: PathBuf,
    pub lines: Vec<Line>,
}

/// One line of a manifest.
#[derive(Debug, Clone)]
pub struct Line {
    pub text: String,
    /// The directive that it states, or whose block it is part of.
    pub verb: String,
    /// Without quotes. A line that only opens or closes a block has none.
    pub arguments: Vec<String>,
}

impl Manifest {
    /// Reads a file. Whether its directives make sense is for the `go` command to say.
    pub fn read(file: &Path) -> Result<Manifest, LoadError> {
        let (text, _) = read_lossy(file)?;
        let mut block: Option<String> = None;
        let lines = text.trim_start_matches('\u{feff}').lines().map(|text| {
            let mut arguments = words(text);
            let first = |words: &mut Vec<String>| words.drain(..words.len().min(1)).collect();
            let verb = block.clone().unwrap_or_else(|| first(&mut arguments));
            match arguments.last().map(String::as_str) {
                Some("(") => block = Some(verb.clone()),
                Some(")") => block = None,
                _ => {}
            }
            arguments.retain(|word| word != "(" && word != ")");
            Line { text: text.to_owned(), verb, arguments }
        });
        Ok(Manifest { file: file.to_owned(), lines: lines.collect() })
    }

    /// The folder that its relative paths start from.
    pub fn dir(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// The arguments of each directive `verb`. No list is empty.
    pub fn directives(&self, verb: &str) -> impl Iterator<Item = &[String]> {
        let lines = self.lines.iter().filter(move |line| line.verb == verb && !line.arguments.is_empty());
        lines.map(|line| &line.arguments[..])
    }

    /// The one argument of each directive `verb`.
    pub fn values(&self, verb: &str) -> impl Iterator<Item = &str> {
        self.directives(verb).map(|arguments| arguments[0].as_str())
    }

    /// The version on its `go` line, if it has one.
    pub fn go(&self) -> Result<Option<Version>, LoadError> {
        self.values("go").last().map(str::parse).transpose().map_err(|why: String| self.invalid(&why))
    }

    pub(super) fn invalid(&self, problem: &str) -> LoadError {
        LoadError::new(format!("{}: {problem}", self.file.display()))
    }
}

/// The words of a line, up to its comment. A parenthesis is a word.
fn words(mut rest: &str) -> Vec<String> {
    let mut words = Vec::new();
    loop {
        rest = rest.trim_start();
        let code = rest.split("//").next().unwrap_or(rest);
        if code.is_empty() {
            return words;
        }
        let word;
        (word, rest) = quoted(rest).unwrap_or_else(|| {
            let end = code.find(|c: char| c.is_whitespace() || c == '(' || c == ')').unwrap_or(code.len());
            let (word, rest) = rest.split_at(end.max(1));
            (word.to_owned(), rest)
        });
        words.push(word);
    }
}
