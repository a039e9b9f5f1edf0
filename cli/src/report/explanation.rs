//! Shows chains from boxes to their root causes: drawn on the source with ariadne, or as JSON.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

use ariadne::{Cache, Color, Config, IndexType, Label, Report, ReportKind};
use serde_json::{Value, json};
use zhbox_frontend::{Program, Span};
use zhbox_ir::plan::{Holders, Planner, Step, Topic};

use super::style::{BAD, GOOD};
use super::words::printable;
use super::{drawing, print_json, short_path};

/// How many chains are drawn on the source. The rest get a line for each link.
const MOST_DRAWN: usize = 10;
/// How many further causes are named.
const MOST_OTHER_CAUSES: usize = 3;
/// Drawing takes time in the square of a chain's length.
const LONGEST_DRAWN_CHAIN: usize = 100;
/// A longer line would fill the terminal.
const LONGEST_DRAWN_LINE: usize = 400;

/// One topic, with all that is said of it.
struct Explanation {
    span: Span,
    headline: String,
    chain: Vec<Step>,
    /// The root causes that would still box it without the chain's.
    others: Vec<Step>,
}

/// Prints the verdict on each topic, with the chain of each that is boxed.
pub fn print(program: &Program, planner: &Planner, topics: &[Topic], as_json: bool) -> io::Result<()> {
    let mut holders = Holders::new(planner);
    let explain = |topic: &Topic| {
        let chain = planner.chain(topic.subject);
        let headline = format!("{} {}", planner.describe(topic.subject), planner.verdict(topic.subject));
        let others = holders.other_roots(&chain);
        Explanation { span: topic.span, headline, chain, others }
    };
    let explanations: Vec<_> = topics.iter().map(explain).collect();
    if as_json {
        return explanations.iter().try_for_each(|it| print_json(&to_json(program, it)));
    }
    let mut out = anstream::stdout().lock();
    let (free, boxed): (Vec<_>, Vec<_>) = explanations.iter().partition(|it| it.chain.is_empty());
    for (index, it) in boxed.iter().enumerate() {
        let spans = || it.chain.iter().map(|step| step.reason.span);
        if index < MOST_DRAWN
            && it.chain.len() <= LONGEST_DRAWN_CHAIN
            && spans().all(|span| line_length(program, span) <= LONGEST_DRAWN_LINE)
        {
            let files = BTreeSet::from_iter(spans().chain([it.span]).map(|span| span.file));
            let texts =
                files.into_iter().map(|id| drawing::source(&program.file(id).path, &program.file(id).text));
            out.write_all(&draw(program, it, ariadne::sources(texts))?)?;
            continue;
        }
        writeln!(out, "{BAD}Boxed:{BAD:#} {}: {}", place(program, it.span), printable(&it.headline))?;
        for step in &it.chain {
            writeln!(out, "  {}: {}", place(program, step.reason.span), printable(&step.sentence))?;
        }
    }
    free.iter().try_for_each(|it| {
        writeln!(out, "{GOOD}Free:{GOOD:#} {}: {}", place(program, it.span), printable(&it.headline))
    })
}

fn draw(program: &Program, it: &Explanation, sources: impl Cache<String>) -> io::Result<Vec<u8>> {
    // With no place of its own, the report heads each excerpt with the place of its link.
    let mut report = Report::build(ReportKind::Custom("Boxed", Color::Red), (String::new(), 0..0))
        .with_config(Config::new().with_index_type(IndexType::Byte))
        .with_message(format!("{}: {}", place(program, it.span), printable(&it.headline)));
    for (number, step) in (1..).zip(&it.chain) {
        let (color, note) =
            if step.reason.follows.is_none() { (Color::Red, " (root cause)") } else { (Color::Cyan, "") };
        let label = Label::new(first_line(program, step.reason.span)).with_order(number).with_color(color);
        report.add_label(label.with_message(format!("{number}. {}{note}", printable(&step.sentence))));
    }
    if let Some(root) = it.chain.last() {
        report.add_help(format!("to remove the root cause, {}", root.reason.cause.remedy()));
    }
    for other in it.others.iter().take(MOST_OTHER_CAUSES) {
        report.add_note(format!(
            "another cause: {} ({})",
            printable(&other.sentence),
            place(program, other.reason.span)
        ));
    }
    if it.others.len() > MOST_OTHER_CAUSES {
        report.add_note(format!("--json lists {} other causes", it.others.len()));
    }
    let mut drawing = Vec::new();
    report.finish().write(sources, &mut drawing)?;
    Ok(drawing)
}

fn to_json(program: &Program, it: &Explanation) -> Value {
    let (file, (line, column)) = (short_path(&program.file(it.span.file).path), program.line_column(it.span));
    let steps = |steps: &[Step]| steps.iter().map(|step| step_json(program, step)).collect::<Value>();
    json!({
        "file": file, "line": line, "column": column, "verdict": it.headline, "boxed": !it.chain.is_empty(),
        "chain": steps(&it.chain), "other_causes": steps(&it.others),
    })
}

/// One link of a chain.
fn step_json(program: &Program, step: &Step) -> Value {
    let (span, cause) = (step.reason.span, step.reason.cause);
    let (file, (line, column)) = (short_path(&program.file(span.file).path), program.line_column(span));
    json!({
        "file": file, "line": line, "column": column, "cause": cause.tag(), "message": step.sentence,
        "remedy": cause.remedy(),
    })
}

fn place(program: &Program, span: Span) -> String {
    printable(&format!("{}:{}", short_path(&program.file(span.file).path), program.line_column(span).0))
}

fn first_line(program: &Program, span: Span) -> (String, Range<usize>) {
    let file = program.file(span.file);
    drawing::span(&file.path, &file.text, span.start as usize..span.end as usize)
}

fn line_length(program: &Program, span: Span) -> usize {
    let rest = program.file(span.file).text[span.start as usize..].lines().next();
    program.line_column(span).1 as usize + rest.map_or(0, str::len)
}
