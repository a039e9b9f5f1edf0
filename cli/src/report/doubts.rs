//! Says what zhbox cannot know of a run.

use std::io::{self, Write};

use zhbox_costmodel::Bill;
use zhbox_costmodel::bill::{Doubt, Doubted};

use super::source::Sources;
use super::style::NOTE;
use super::words::{counted, printable};

/// What stands before the figures of a bill in a table. Bytes that are only a lower bound have a mark of their own.
pub fn mark(bill: &Bill) -> &'static str {
    mark_of(&bill.doubts)
}

/// The same, given the doubts.
pub fn mark_of<'d>(doubts: impl IntoIterator<Item = &'d Doubt>) -> &'static str {
    if doubts.into_iter().any(is_marked) { "? " } else { "" }
}

/// Whether a doubt says more than that the bytes are a lower bound.
pub fn is_marked(doubt: &Doubt) -> bool {
    doubt.what != Doubted::Bytes
}

/// The same, in words.
pub fn verdict(bill: &Bill) -> Option<&'static str> {
    match bill.doubted()? {
        Doubted::Result => Some("the result and the bill are in doubt"),
        Doubted::Count => Some("the count is in doubt"),
        Doubted::Bytes => None,
    }
}

/// A doubt's label, and its sentence.
pub fn describe(doubt: &Doubt, sources: &Sources) -> (&'static str, String) {
    describe_at(doubt, &sources.place(&doubt.location))
}

/// The same, with its place as the caller shows it.
pub fn describe_at(doubt: &Doubt, place: &str) -> (&'static str, String) {
    let (label, ending) = match doubt.what {
        Doubted::Result => ("doubted result", "; converted code cannot be trusted from here on"),
        Doubted::Count => ("doubted count", ""),
        Doubted::Bytes => ("lower bound", ""),
    };
    (label, format!("{place}: {}{ending}", doubt.reason))
}

/// Prints the first `top` doubts, and at least one.
pub fn print(out: &mut impl Write, doubts: &[Doubt], top: usize, sources: &Sources) -> io::Result<()> {
    let (shown, rest) = doubts.split_at(top.max(1).min(doubts.len()));
    let rest = rest.first().map(|first| {
        (describe(first, sources).0, format!("and at {}; raise --top", counted(rest.len(), "other site")))
    });
    for (index, (label, sentence)) in shown.iter().map(|it| describe(it, sources)).chain(rest).enumerate() {
        writeln!(
            out,
            "{}{NOTE}{label}:{NOTE:#} {}",
            if index == 0 { "\n" } else { "" },
            printable(&sentence)
        )?;
    }
    Ok(())
}
