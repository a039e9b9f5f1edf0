//! Shows the operations of some source: for people, or as JSON.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};
use zhbox_driver::{Made, Performed, RuleEffect};

use super::bill::short_function;
use super::short_path;
use super::style::{HEADING, TITLE};
use super::words::{counted, printable};

/// How many of an operation's objects are spelled out.
const MOST_OBJECTS: usize = 6;

/// Prints each operation with its objects, its C# and the rules that would change it.
pub fn print(all: &[Performed]) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    for it @ Performed { operation, objects, changed_by, .. } in all {
        writeln!(
            out,
            "\n{TITLE}{}{TITLE:#}",
            printable(&format!("{}:{}: {}", file(it), it.location.line, headline(it)))
        )?;
        for made in objects.iter().take(MOST_OBJECTS) {
            writeln!(out, "  {}", printable(&describe(made)))?;
        }
        if objects.len() > MOST_OBJECTS {
            writeln!(out, "  and {}, which --json lists", counted(objects.len() - MOST_OBJECTS, "other"))?;
        }
        writeln!(
            out,
            "  {HEADING}Go:{HEADING:#} {}\n  {HEADING}C#:{HEADING:#} {}",
            operation.go, operation.csharp
        )?;
        let effects: Vec<_> = changed_by.iter().map(effect).collect();
        let effects = if effects.is_empty() { "none changes it".to_owned() } else { effects.join(", ") };
        writeln!(out, "  {HEADING}Rules:{HEADING:#} {effects}")?;
    }
    Ok(())
}

/// An operation's record. It has the fields of a subject's too, so one script can read both.
pub fn to_json(it: &Performed) -> Value {
    json!({
        "file": file(it), "line": it.location.line, "column": it.location.column, "verdict": headline(it),
        "boxed": false, "chain": [], "other_causes": [],
        "operation": it.operation.name, "through": it.through, "go": it.operation.go, "csharp": it.operation.csharp,
        "objects": it.objects, "changed_by": it.changed_by,
    })
}

fn file(it: &Performed) -> String {
    short_path(Path::new(&*it.location.file))
}

fn headline(Performed { operation, through, .. }: &Performed) -> String {
    match through {
        Some(function) => format!("`{}`, in {}, may make", operation.name, short_function(function)),
        None => format!("`{}` makes", operation.name),
    }
}

/// Such as "2 × boxing main.T: 32 bytes each, uncounted".
fn describe(made: &Made) -> String {
    let (times, each) =
        if made.places > 1 { (format!("{} × ", made.places), " each") } else { Default::default() };
    let bytes = match (made.bytes, made.bytes_per_element) {
        (Some(0), Some(stride)) => format!("about {stride} bytes an entry, as it grows"),
        (Some(bytes), Some(stride)) => format!("{bytes} bytes and {stride} an element"),
        (Some(bytes), None) => format!("{}{each}", counted(bytes, "byte")),
        (None, _) => "bytes that only a run can tell".to_owned(),
    };
    let count = if made.counted == 0 { "uncounted".to_owned() } else { format!("{} counted", made.counted) };
    let condition = made.condition.map_or(String::new(), |condition| format!(", {condition}"));
    format!("{times}{} {}: {bytes}, {count}{condition}", made.kind, made.object)
}

/// A change, with the bytes that it leaves if those are fixed.
fn effect(RuleEffect { change, objects }: &RuleEffect) -> String {
    let is_fixed = |made: &Made| made.bytes_per_element.is_none() && made.condition.is_none();
    let fixed = |made: &Made| Some(made.bytes.filter(|_| is_fixed(made))? * made.places);
    match objects.iter().map(fixed).sum::<Option<u64>>() {
        _ if objects.is_empty() => format!("{change} (removes it)"),
        Some(bytes) => format!("{change} ({})", counted(bytes, "byte")),
        None => change.clone(),
    }
}
