//! Shows faults in Go source: drawn on the source with ariadne, or as JSON.

use std::io::{self, Write};
use std::ops::Range;

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use serde_json::json;
use zhbox_driver::{Place, Problem};

use super::style::BAD;
use super::words::{printable, printable_lines};
use super::{drawing, print_json, short_path};

/// How many problems are drawn on the source. The rest get one line each.
const MOST_DRAWN: usize = 10;
/// A longer line would fill the terminal.
const LONGEST_DRAWN_LINE: usize = 400;

/// Prints `problems`, as JSON on standard output or for people on standard error.
pub fn print(problems: &[Problem], as_json: bool) -> io::Result<()> {
    for (index, problem) in problems.iter().enumerate() {
        let position = &problem.place.position;
        let file = printable(&short_path(&position.path));
        if as_json {
            print_json(&record(problem))?;
        } else if index < MOST_DRAWN && problem.place.line_text().len() <= LONGEST_DRAWN_LINE {
            draw(problem)?;
        } else {
            let code = problem.code.as_ref().map_or(String::new(), |code| format!("[{code}] "));
            let (line, column, message) = (position.line, position.column, printable(&problem.message));
            writeln!(anstream::stderr(), "{BAD}{code}Error:{BAD:#} {file}:{line}:{column}: {message}")?;
        }
    }
    Ok(())
}

/// A problem as JSON shows it.
pub fn record(Problem { place, code, message, .. }: &Problem) -> serde_json::Value {
    let (file, line, column) = (short_path(&place.position.path), place.position.line, place.position.column);
    json!({ "file": file, "line": line, "column": column, "code": code, "message": message })
}

fn draw(problem: &Problem) -> io::Result<()> {
    let notes = problem.notes.iter().map(|(place, note)| (place, note.as_str(), Color::Cyan));
    let mut marks: Vec<_> = notes.chain([(&problem.place, "here", Color::Red)]).collect();
    // In source order, the marks of one file share one excerpt.
    marks.sort_by_key(|(place, ..)| (place.position.path != problem.place.position.path, &place.position));
    let mut report = Report::build(ReportKind::Error, span(&problem.place))
        .with_config(Config::new().with_index_type(IndexType::Byte))
        .with_message(printable_lines(&problem.message))
        .with_labels(marks.iter().map(|&(place, text, color)| {
            Label::new(span(place)).with_message(printable(text)).with_color(color)
        }));
    if let Some(code) = &problem.code {
        report = report.with_code(code);
    }
    let sources = marks.iter().map(|(place, ..)| drawing::source(&place.position.path, &place.file_text));
    let mut drawing = Vec::new();
    report.finish().write(ariadne::sources(sources), &mut drawing)?;
    anstream::stderr().write_all(&drawing)
}

fn span(place: &Place) -> (String, Range<usize>) {
    drawing::span(&place.position.path, &place.file_text, place.range.clone())
}
