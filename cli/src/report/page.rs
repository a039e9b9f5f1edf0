//! Writes bills as one self-contained page: a flame graph, tables and the annotated source.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use inferno::flamegraph::color::{BackgroundColor, BasicPalette, Palette};
use inferno::flamegraph::{self, Direction, TextTruncateDirection};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use zhbox_costmodel::Cost;
use zhbox_driver::{Measured, Session};

use super::bill::{self, Detail, per_run, short_function};
use super::source::Sources;
use super::table::Table;
use super::words::printable;
use super::{causes, doubts};

/// A page has room for more rows than a terminal.
const FEWEST_ROWS: usize = 15;
/// How many lines are shown on each side of one that costs.
const CONTEXT_LINES: u32 = 2;
const GRAPH_WIDTH: usize = 1200;

/// What one source line costs, the objects that it makes, and why.
struct Annotation {
    cost: Cost,
    objects: BTreeSet<String>,
    /// The sentences of each chain.
    chains: Vec<Vec<String>>,
}

pub fn render(all: &[Measured], detail: Detail, session: &Session, sources: &mut Sources) -> String {
    let detail = Detail { top: detail.top.max(FEWEST_ROWS), ..detail };
    let body = html! {
        @if all.is_empty() { p { "Nothing was measured." } }
        @if all.len() > 1 { (table(&bill::summary(all))) }
        @for measured in all { (section(measured, detail, sources)) }
    };
    document("What converted code allocates", session, body)
}

/// A whole page, which says what it was built for.
pub fn document(title: &str, session: &Session, body: Markup) -> String {
    let options = session.options();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                title { "zhbox: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                p { "Rules " (options.rules) ", Go " (session.toolchain().version) ", " (options.goos) "/amd64" }
                @if let Some(basis) = super::basis::describe([&options.rules]) { p { (basis) } }
                (body)
            }
        }
    };
    page.into_string()
}

fn section(measured: &Measured, detail: Detail, sources: &mut Sources) -> Markup {
    let total = measured.bill.total();
    html! {
        h2 { (measured.title()) }
        p { (measured.package) ": " (bill::headline(measured)) ". " (causes::concentration(measured).unwrap_or_default()) }
        @for (label, sentence) in measured.bill.doubts.iter().map(|it| doubts::describe(it, sources)) {
            p { b { (label) ": " } (sentence) }
        }
        @if total.counted > 0 {
            details open { summary { "Objects by call stack" } (flame_graph(measured, "objects", |cost| cost.counted)) }
        }
        @if total.bytes > 0 {
            details open[total.counted == 0] {
                summary { "Bytes by call stack" } (flame_graph(measured, "bytes", |cost| cost.bytes))
            }
            @for one in bill::tables(measured, detail, sources) { (table(&one)) }
            details open {
                summary { "Source" }
                @for (file, annotations) in annotations(measured, sources) {
                    h3 { (sources.file_name(file)) }
                    (listing(sources.lines(file), &annotations, measured.runs))
                }
            }
        }
    }
}

pub fn table(table: &Table) -> Markup {
    let is_numeric = |column| column < table.numeric_columns();
    html! {
        table {
            @for (index, row) in table.rows().iter().enumerate() {
                tr {
                    @for (column, cell) in row.iter().enumerate() {
                        @if index == 0 { th.number[is_numeric(column)] { (cell) } }
                        @else { td.number[is_numeric(column)] { (cell) } }
                    }
                }
            }
        }
    }
}

/// The graph shows totals over all runs, since a frame's share of one run may not be whole.
fn flame_graph(Measured { bill, runs, .. }: &Measured, unit: &str, meter: fn(Cost) -> u64) -> Markup {
    let folded = bill.group_by(|charge| {
        let callers =
            bill.stack(charge).rev().map(|frame| short_function(&bill.functions[frame.function].name));
        let object = charge.site.object_name();
        callers.chain([&*object]).map(|name| printable(name).replace(';', ",")).collect::<Vec<_>>().join(";")
    });
    let lines: Vec<String> =
        folded.iter().map(|(stack, tally)| format!("{stack} {}", meter(tally.cost))).collect();
    let mut options = flamegraph::Options::default();
    options.title = String::new();
    options.count_name = if *runs > 1 { format!("{unit} in {runs} runs") } else { unit.to_owned() };
    options.colors = Palette::Basic(BasicPalette::Aqua);
    options.bgcolors = Some(BackgroundColor::Grey);
    options.direction = Direction::Inverted;
    options.text_truncate_direction = TextTruncateDirection::Right;
    options.image_width = Some(GRAPH_WIDTH);
    options.min_width = 0.1;
    options.hash = true;
    options.no_javascript = true;
    let mut svg = Vec::new();
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)
        .expect("the lines are well formed, and a vector takes every write");
    PreEscaped(inline(&String::from_utf8_lossy(&svg)))
}

/// An SVG file as an element of a page: without its prologue, and without the remains of its script.
fn inline(svg: &str) -> String {
    let mut element = svg[svg.find("<svg").unwrap_or(0)..].replacen(r#" onload="init(evt)""#, "", 1);
    if let Some((start, end)) = element.find("<script").zip(element.find("</script>")) {
        element.replace_range(start..end + "</script>".len(), "");
    }
    element
}

/// The annotations of each file by line, the dearest file first.
fn annotations<'m>(
    measured: &'m Measured,
    sources: &Sources,
) -> Vec<(&'m Arc<str>, BTreeMap<u32, Annotation>)> {
    let (bill, sites) = (&measured.bill, bill::sites_by_line(&measured.bill));
    let mut files: BTreeMap<_, BTreeMap<u32, Annotation>> = BTreeMap::new();
    for (location, tally) in bill.by_line() {
        let sites = &sites[&(&*location.file, location.line)];
        let objects = sites.iter().map(|site| site.object_name()).collect();
        let chains = causes::explained(measured, sites).into_iter();
        let chains = chains.map(|site| causes::sentences(measured, site, sources)).collect();
        let annotation = Annotation { cost: tally.cost, objects, chains };
        files.entry(location.file.clone()).or_default().insert(location.line, annotation);
    }
    let dearest_first = bill.group_by(|charge| &charge.site.location.file);
    dearest_first.into_iter().filter_map(|(file, _)| Some((file, files.remove(file)?))).collect()
}

fn reasons(Annotation { objects, chains, .. }: &Annotation) -> Markup {
    html! {
        @for object in objects { div { (object) } }
        @for chain in chains { div.chain { @for sentence in chain { div { (prose(sentence)) } } } }
    }
}

/// A sentence in which backquotes set off code.
pub fn prose(sentence: &str) -> Markup {
    html! { @for (index, part) in sentence.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

fn listing(lines: &[String], annotations: &BTreeMap<u32, Annotation>, runs: u64) -> Markup {
    let around = |&line: &u32| line.saturating_sub(CONTEXT_LINES)..=line.saturating_add(CONTEXT_LINES);
    let text = |line: u32| lines.get((line as usize).wrapping_sub(1));
    let shown: BTreeSet<u32> = annotations.keys().flat_map(around).collect();
    let shown: Vec<u32> =
        shown.into_iter().filter(|line| text(*line).is_some() || annotations.contains_key(line)).collect();
    html! {
        table.source {
            thead { tr { th.number { "objects" } th.number { "bytes" } th.number { "line" } th { "source" } th { "what it makes, and why" } } }
            @for passage in shown.chunk_by(|a, b| a + 1 == *b) {
                tbody {
                    @for &line in passage {
                        @let annotation = annotations.get(&line);
                        tr.charged[annotation.is_some()] {
                            @for figure in annotation.map(|found| per_run(found.cost, runs)).unwrap_or_default() {
                                td.number { (figure) }
                            }
                            td.number.line { (line) }
                            td.code { (text(line).map_or("", String::as_str)) }
                            td.what { @if let Some(annotation) = annotation { (reasons(annotation)) } }
                        }
                    }
                }
            }
        }
    }
}
