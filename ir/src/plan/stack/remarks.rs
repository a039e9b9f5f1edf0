//! What Go's own compiler says of a package under `-m`, and where in the source it says it.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{FileId, Program, Span};

/// Whoever can ask Go's compiler.
pub trait Compiler: Send + Sync {
    /// Asks about every package of a program at once, so that no later question has to wait.
    fn prepare(&self, program: &Program);
    /// The remarks on the build that a file is a part of. There are none if Go cannot be asked.
    fn remarks(&self, program: &Program, file: FileId) -> Option<Arc<Remarks>>;
    /// Whether this Go keeps a buffer for `append` in the frame.
    fn buffers_appends(&self) -> bool;
}

/// The remarks on some files, by the name of each.
#[derive(Debug, Default)]
pub struct Remarks(HashMap<Box<str>, ByPlace>);

/// A line and a column.
type LineColumn = (u32, u32);
type ByPlace = BTreeMap<LineColumn, Vec<Remark>>;

/// One line of the compiler's. What it says of inlined code, it says at the outermost call.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Remark {
    /// An expression or a parameter, as the compiler spells it.
    Judged { subject: Box<str>, escapes: bool },
    /// A variable lives on the heap.
    Moved(Box<str>),
    /// A call of this function is inlined.
    Inlined(Box<str>),
    /// A function can be inlined.
    Inlinable,
    /// A call of an interface's method is one of this type's.
    Devirtualized { method: Box<str>, ty: Box<str> },
    /// The variable or statement here was considered for a buffer in the frame.
    Considered,
    /// The file is a part of the build.
    Compiled,
}

impl Remarks {
    /// Stands at line 0 of each file of the build, since the compiler may have nothing else to say of one.
    pub const COMPILED: &str = "compiled";
    /// Stands for a line of `-d=variablemakehash`.
    pub const CONSIDERED: &str = "considered";

    /// Reads lines of the form `FILE:LINE:COLUMN: MESSAGE`, and passes over any other.
    pub fn parse(text: &str) -> Remarks {
        let mut remarks = Remarks::default();
        for (file, place, message) in text.lines().filter_map(Self::split) {
            if let Some(remark) = Remark::parse(message) {
                remarks.0.entry_ref(file).or_default().entry(place).or_default().push(remark);
            }
        }
        remarks
    }

    /// The file, the line and column, and the message of a line.
    pub fn split(line: &str) -> Option<(&str, LineColumn, &str)> {
        let (place, message) = line.split_once(": ")?;
        let mut parts = place.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some((parts.next()?, (line, column), message))
    }

    /// Those on one file, if it was a part of the build.
    pub(super) fn on<'a>(&'a self, program: &'a Program, file: FileId) -> Option<FileRemarks<'a>> {
        let source = program.file(file);
        let by_place = self.0.get(source.path.file_name()?.to_str()?)?;
        by_place.get(&(0, 0)).map(|_| FileRemarks { program, all: self, by_place })
    }
}

impl Remark {
    fn parse(message: &str) -> Option<Remark> {
        let judged = |subject: &str, escapes| Remark::Judged { subject: subject.into(), escapes };
        Some(match message {
            Remarks::COMPILED => Remark::Compiled,
            Remarks::CONSIDERED => Remark::Considered,
            _ if let Some(name) = message.strip_prefix("inlining call to ") => Remark::Inlined(name.into()),
            _ if message.starts_with("can inline ") => Remark::Inlinable,
            _ if let Some(subject) = message.strip_suffix(" does not escape") => judged(subject, false),
            _ if let Some(subject) = message.strip_suffix(" escapes to heap") => judged(subject, true),
            _ if let Some(name) = message.strip_prefix("moved to heap: ") => {
                Remark::Moved(last_word(name).into())
            }
            _ if let Some(name) = message.strip_prefix("leaking param content: ") => judged(name, false),
            // At a level above 0, what leaks is only what the parameter points at.
            _ if let Some(leak) = message.strip_prefix("leaking param: ") => {
                judged(leak, leak.rsplit_once(" level=").is_none_or(|(_, level)| level == "0"))
            }
            _ => {
                let (call, ty) = message.strip_prefix("devirtualizing ")?.rsplit_once(" to ")?;
                Remark::Devirtualized { method: last_word(call).into(), ty: ty.into() }
            }
        })
    }
}

fn last_word(qualified: &str) -> &str {
    qualified.rsplit('.').next().unwrap_or(qualified)
}

/// The remarks on one file.
#[derive(Clone, Copy)]
pub(super) struct FileRemarks<'a> {
    program: &'a Program,
    all: &'a Remarks,
    by_place: &'a ByPlace,
}

impl<'a> FileRemarks<'a> {
    /// Whether a `//line` directive has moved the remarks on this code elsewhere.
    pub fn are_displaced(&self, span: Span) -> bool {
        [span, span.last_byte()].into_iter().any(|end| {
            let position = self.program.position(end);
            (position.line, position.column) != self.program.line_column(end)
                || position.path != self.program.file(end.file).path
        })
    }

    /// Those at the start of a span.
    pub fn at(&self, span: Span) -> &'a [Remark] {
        self.by_place.get(&self.program.line_column(span)).map_or(&[], Vec::as_slice)
    }

    /// Those at each place of the whole build, in no order.
    pub fn of_package(&self) -> impl Iterator<Item = &'a Vec<Remark>> + use<'a> {
        self.all.0.values().flat_map(BTreeMap::values)
    }

    /// Those anywhere in a span.
    pub fn within(&self, span: Span) -> impl Iterator<Item = &'a Remark> + use<'a> {
        let [first, last] = [span, span.last_byte()].map(|end| self.program.line_column(end));
        self.by_place.range(first..=last).flat_map(|(_, all)| all)
    }
}

/// The token at which the compiler speaks of an expression: its operator or bracket, if it has one.
pub(super) fn anchor(program: &Program, expr: &Expr) -> Span {
    let expr = expr.unparen();
    match &expr.kind {
        ExprKind::Call { func: before, .. }
        | ExprKind::Composite { ty: Some(before), .. }
        | ExprKind::Binary { left: before, .. }
        | ExprKind::Selector { base: before, .. }
        | ExprKind::Index { base: before, .. }
        | ExprKind::Slice { base: before, .. }
        | ExprKind::TypeAssert { base: before, .. } => program.token_after(before.span),
        _ => expr.span,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_escapes_only_if_it_leaks_itself() {
        let escapes = |message| matches!(Remark::parse(message), Some(Remark::Judged { escapes: true, .. }));
        assert!(escapes("leaking param: xs") && escapes("leaking param: xs to result ~r0 level=0"));
        assert!(!escapes("leaking param content: xs") && !escapes("leaking param: xs to result ~r0 level=1"));
    }

    #[test]
    fn a_line_without_a_column_is_passed_over() {
        assert_eq!(
            Remarks::split("a.go:3:14: moved to heap: x"),
            Some(("a.go", (3, 14), "moved to heap: x"))
        );
        assert_eq!(Remarks::split("<autogenerated>:1: moved to heap: x"), None);
    }
}
