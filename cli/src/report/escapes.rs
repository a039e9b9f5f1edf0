//! Shows Go's verdicts on some source: for people, or as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};
use zhbox_driver::Judged;

use super::short_path;
use super::style::TITLE;
use super::words::printable;

/// Prints each verdict, with the compiler's reasons under it.
pub fn print(all: &[Judged]) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    for it in all {
        let heading = format!("{}:{}: {}", short_path(&it.position.path), it.position.line, headline(it));
        writeln!(out, "\n{TITLE}{}{TITLE:#}", printable(&heading))?;
        it.reasons.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    }
    Ok(())
}

/// A verdict's record. It has the fields of a subject's too, so one script can read both.
pub fn to_json(it: &Judged) -> Value {
    json!({
        "file": short_path(&it.position.path), "line": it.position.line, "column": it.position.column,
        "verdict": headline(it), "boxed": false, "chain": [], "other_causes": [],
        "shape": it.site.shape.name(), "escape": it.site.verdict().0, "reasons": it.reasons,
    })
}

fn headline(it: &Judged) -> String {
    format!("`{}` ({}) {}", it.source, it.site.shape.name(), it.site.verdict().1)
}
