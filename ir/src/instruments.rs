//! Lets a caller watch a run, and change a rule at single places, to find where two runs part.

use zhbox_frontend::{FileId, Span};

use crate::Rule;

/// The kind of event that traced code sends as a statement starts. Its name is [`encode`] of the span.
pub const STATEMENT: &str = "trace statement";
/// The same for the value of an expression that is an integer.
pub const NUMBER: &str = "trace number";
/// The same for a boolean, as 0 or 1.
pub const BOOLEAN: &str = "trace boolean";
/// The same for a string.
pub const TEXT: &str = "trace text";

/// What emission asks of such a caller.
pub trait Instruments {
    /// Whether the code here is lowered as if a rule that is off were on, or the reverse.
    fn flips(&self, _rule: Rule, _span: Span) -> bool {
        false
    }

    /// Whether the code here sends events.
    fn traces(&self, _span: Span) -> bool {
        false
    }
}

/// The name of a span's events.
pub fn encode(span: Span) -> String {
    format!("{} {} {}", span.file.0, span.start, span.end)
}

/// The span that an event names.
pub fn decode(name: &str) -> Option<Span> {
    let mut numbers = name.split(' ').map(|number| number.parse().ok());
    Some(Span { file: FileId(numbers.next()??), start: numbers.next()??, end: numbers.next()?? })
}
