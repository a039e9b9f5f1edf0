//! Source text and places in it: what the loader hands over, spans, positions and diagnostics.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

/// A file of a program. Files are numbered in the graph's order, so this order is deterministic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// An index into [`PackageGraph::packages`], so this order is deterministic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PackageId(pub u32);

impl FileId {
    /// The id as an index into a dense table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl PackageId {
    /// The id as an index into a dense table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A range of bytes in a file. Spans sort in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of what has no source, such as a predeclared object.
    pub const NONE: Span = Span { file: FileId(u32::MAX), start: 0, end: 0 };

    /// The least span that covers this one and `other`, whichever comes first.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    /// The last byte, such as a block's closing brace.
    pub fn last_byte(self) -> Span {
        Span { start: self.end.saturating_sub(1), ..self }
    }

    /// Whether `inner` lies within this span.
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// Whether the two share a byte.
    pub fn overlaps(self, other: Span) -> bool {
        self.file == other.file && self.start < other.end && other.start < self.end
    }
}

/// A place as people name it. Lines and columns count from 1; columns count bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub path: PathBuf,
    pub line: u32,
    /// 0 after a `//line` directive that gives no column.
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.path.display(), self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

/// An error in Go source. Diagnostics sort in source order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    /// Related places, such as the other declaration of a name.
    pub notes: Vec<(Span, String)>,
}

impl Diagnostic {
    /// An error without notes.
    pub fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span, message: message.into(), notes: Vec::new() }
    }

    /// Adds a related place.
    pub fn with_note(mut self, span: Span, note: impl Into<String>) -> Diagnostic {
        self.notes.push((span, note.into()));
        self
    }
}

/// A language version: `GoVersion(22)` is Go 1.22.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GoVersion(pub u16);

impl GoVersion {
    /// The newest language that the checker knows.
    pub const LATEST: GoVersion = GoVersion(26);

    /// Reads `1.22`, `go1.22`, `1.22.3` or `1.22rc1`.
    pub fn parse(text: &str) -> Option<GoVersion> {
        text.parse::<crate::loader::Version>().ok().map(GoVersion::from)
    }

    /// Whether each iteration of a loop has its own variables.
    pub fn has_per_iteration_loop_variables(self) -> bool {
        self >= GoVersion(22)
    }
}

impl Default for GoVersion {
    fn default() -> Self {
        GoVersion::LATEST
    }
}

impl fmt::Display for GoVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "go1.{}", self.0)
    }
}

/// Everything that a program is made of.
#[derive(Clone, Debug, Default)]
pub struct PackageGraph {
    /// In dependency order: a package comes after all that it imports.
    pub packages: Vec<PackageSource>,
}

/// A package as the loader found it.
#[derive(Clone, Debug, Default)]
pub struct PackageSource {
    /// The import path. The package `unsafe` is built in: it may be in the graph or not, and its files are
    /// ignored.
    pub path: String,
    pub dir: PathBuf,
    pub is_std: bool,
    /// Whether the user named this package, as opposed to its being imported.
    pub is_root: bool,
    /// The module's language version. A file's `//go:build go1.N` line overrides it; the parser reads that.
    pub version: GoVersion,
    /// In the order that the compiler would get them.
    pub files: Vec<SourceFile>,
    /// From each import path, as written, to its package.
    pub imports: BTreeMap<String, PackageId>,
    /// The files that the package's `//go:embed` patterns match.
    pub embeds: Vec<EmbedFile>,
}

/// A Go file.
#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: Cow<'static, str>,
    /// Whether this is a `_test.go` file.
    pub is_test: bool,
    /// Whether this is one of zhbox's own files, whose functions take over those of the same name.
    pub is_replacement: bool,
}

/// A file matched by a `//go:embed` pattern.
#[derive(Clone, Debug, Default)]
pub struct EmbedFile {
    /// The pattern that matched, unquoted. A file that two patterns match is listed twice.
    pub pattern: String,
    /// The path from the package's directory, with forward slashes.
    pub name: String,
    pub data: Vec<u8>,
}

/// Source text cut down to one short line, for quoting in a message.
pub(crate) fn abbreviate(text: &str) -> Cow<'_, str> {
    const MAX_BYTES: usize = 100;
    let end = text.floor_char_boundary(MAX_BYTES);
    let end = text[..end].find(['\r', '\n']).unwrap_or(end);
    if end == text.len() {
        return text.into();
    }
    let closer = if text[..end].ends_with('{') && text.ends_with('}') { "}" } else { "" };
    format!("{}…{closer}", &text[..end]).into()
}
