//! Why a command could not start its work, and faults in Go source as data that outlives its program.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use zhbox_frontend::loader::LoadError;
use zhbox_frontend::{Diagnostic, FileId, Position, Program, Span};

use crate::toolchain::ToolchainError;

/// Why nothing was run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for makes no sense.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Toolchain(#[from] ToolchainError),
    /// The Go source is invalid. There is at least one problem.
    #[error("{}: {}", .0[0].place.position, .0[0].message)]
    Invalid(Vec<Problem>),
    /// The converted code would not compile. There is at least one problem.
    #[error("{}: {}", .0[0].place.position, .0[0].message)]
    Refused(Vec<Problem>),
    /// The `go` command, or a program that it built, could not be run.
    #[error("{0}")]
    RealGo(String),
    /// Ctrl-C ended work that is of no use in part.
    #[error("interrupted")]
    Interrupted,
}

/// A fault at a place in Go source.
#[derive(Debug, Clone)]
pub struct Problem {
    pub place: Place,
    /// The C# compiler's code, if it is the converted code that would be refused.
    pub code: Option<String>,
    pub message: String,
    pub notes: Vec<(Place, String)>,
}

/// A range of source, with the text of its file.
#[derive(Debug, Clone)]
pub struct Place {
    pub position: Position,
    pub file_text: Arc<str>,
    pub range: Range<usize>,
}

impl Place {
    /// The line on which the range starts, without its indentation.
    pub fn line_text(&self) -> &str {
        let start = self.file_text[..self.range.start].rfind('\n').map_or(0, |end| end + 1);
        self.file_text[start..].lines().next().unwrap_or_default().trim()
    }
}

/// Turns the spans of one program into places, copying each file's text at most once.
pub(crate) struct Places<'p> {
    program: &'p Program,
    texts: HashMap<FileId, Arc<str>>,
}

impl<'p> Places<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, texts: HashMap::new() }
    }

    pub fn of(&mut self, span: Span) -> Place {
        if span.file == Span::NONE.file {
            let position = Position { path: "<generated>".into(), line: 1, column: 0 };
            return Place { position, file_text: "".into(), range: 0..0 };
        }
        let text = self.texts.entry(span.file).or_insert_with(|| (*self.program.file(span.file).text).into());
        let range = text.floor_char_boundary(span.start as usize)..text.ceil_char_boundary(span.end as usize);
        Place { position: self.program.position(span), file_text: text.clone(), range }
    }

    pub fn problem(&mut self, diagnostic: &Diagnostic) -> Problem {
        let notes = diagnostic.notes.iter().map(|(span, note)| (self.of(*span), note.clone())).collect();
        Problem { place: self.of(diagnostic.span), code: None, message: diagnostic.message.clone(), notes }
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        let Some(blame) = error.blame else { return Error::Usage(error.message) };
        let (before, after) = blame.text.split_at(blame.offset);
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let (line, column) = (before.matches('\n').count() + 1, blame.offset - line_start + 1);
        let end = blame.offset + after.lines().next().map_or(0, str::len);
        let position = Position { path: blame.path, line: line as u32, column: column as u32 };
        let place = Place { position, file_text: blame.text.into(), range: blame.offset..end };
        Error::Invalid(vec![Problem { place, code: None, message: error.message, notes: Vec::new() }])
    }
}
