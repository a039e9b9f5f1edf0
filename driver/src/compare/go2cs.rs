//! Reads go2cs's own readings: its table of allocation units, or the notes that its test host puts in a test's log.
//!
//! The notes may be in the host's console output, its JSON events, its results file or its JUnit report.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::Value;
use zhbox_costmodel::Cost;

use super::Reading;
use crate::Origin;

/// What names a test in plain output or in JUnit, and the two forms of the note. .NET groups digits by locale.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\d[^a-zA-Z(]*";
    let pattern = format!(
        r#"(?m)^[ \t]*(?:[A-Z][A-Z-]+|--- [A-Z]+:|=== [A-Z]+) +(?<test>(?:Test|Example|Fuzz)\S*)|<testcase (?<case>[^>]*)>|testing\.AllocsPerRun (?:counted (?<counted>{number})go2cs-runtime\s+object\s+allocations\s+\(|measured )(?<bytes>{number})(?:bytes\)|allocated\s+BYTES)\s+over\s+(?<runs>{number})run"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// The rows that have figures, if `text` is a table with the columns for them.
pub(super) fn read_table(text: &str) -> Option<Result<Vec<Reading>, String>> {
    let mut lines =
        (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with('#') && !line.trim().is_empty());
    let headings: Vec<&str> = lines.next()?.1.split('\t').collect();
    let column = |name| headings.iter().position(|heading| heading.trim() == name);
    let columns = [column("package")?, column("test")?, column("count")?, column("bytes")?, column("runs")?];
    let row = |(number, line): (usize, &str)| {
        let cells: Vec<&str> = line.split('\t').map(str::trim).collect();
        let [package, test, counted, bytes, runs] = columns.map(|column| cells.get(column).copied());
        let is_blank = |cell: &str| cell.trim_matches('-').is_empty();
        let figure = |cell: &str| if is_blank(cell) { Some(0) } else { cell.replace(',', "").parse().ok() };
        let read = || Some(reading(package?, test?, figure(counted?)?, figure(bytes?)?, figure(runs?)?));
        read().ok_or_else(|| {
            format!("line {number} lacks a package, a test, or numbers for count, bytes and runs")
        })
    };
    Some(lines.map(row).collect::<Result<_, _>>().map(usable))
}

pub(super) fn read_notes(text: &str) -> Vec<Reading> {
    let whole = serde_json::from_str::<Value>(text)
        .ok()
        .and_then(|mut results| results.get_mut("events")?.as_array_mut().map(std::mem::take));
    let events =
        whole.unwrap_or_else(|| text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect());
    let of_event = |event: &Value| {
        let field =
            |lower: &str, upper: &str| event[lower].as_str().or(event[upper].as_str()).unwrap_or_default();
        notes(field("output", "Output"), field("package", "Package"), field("test", "Test"))
    };
    let in_events: Vec<_> = events.iter().flat_map(of_event).collect();
    usable(if in_events.is_empty() { notes(text, "", "") } else { in_events })
}

/// The notes in `text`, each for the test that was last named.
fn notes(text: &str, package: &str, test: &str) -> Vec<Reading> {
    let (mut package, mut test, mut found) = (package.to_owned(), test.to_owned(), Vec::new());
    let figure = |mark: &Captures, name| {
        let digits = mark.name(name).map_or("", |it| it.as_str()).matches(|c: char| c.is_ascii_digit());
        digits.collect::<String>().parse().unwrap_or(0)
    };
    for mark in MARKS.captures_iter(text) {
        if let Some(name) = mark.name("test") {
            name.as_str().clone_into(&mut test);
        } else if let Some(case) = mark.name("case") {
            [package, test] = ["classname", "name"].map(|name| attribute(case.as_str(), name));
        } else {
            let [counted, bytes, runs] = ["counted", "bytes", "runs"].map(|name| figure(&mark, name));
            found.push(reading(&package, &test, counted, bytes, runs));
        }
    }
    found
}

fn attribute(attributes: &str, name: &str) -> String {
    let parts: Vec<&str> = attributes.split('"').collect();
    let value = parts.as_chunks().0.iter().find(|[key, _]| key.trim().strip_suffix('=') == Some(name));
    let entities = [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    entities
        .iter()
        .fold(value.map_or("", |[_, value]| value).to_owned(), |text, (from, to)| text.replace(from, to))
}

fn reading(package: &str, test: &str, counted: u64, bytes: u64, runs: u64) -> Reading {
    let (package, name, total) = (package.to_owned(), test.to_owned(), Cost { counted, bytes });
    Reading { package, name, call: 1, origin: Origin::AllocsPerRun, runs, total, ..Reading::default() }
}

/// The first reading of each test. go2cs's table repeats a test for each package that it was moved from.
fn usable(mut readings: Vec<Reading>) -> Vec<Reading> {
    let mut seen = HashSet::new();
    readings.retain(|it| {
        it.runs > 0 && !it.name.is_empty() && seen.insert((it.package.clone(), it.name.clone()))
    });
    readings
}
