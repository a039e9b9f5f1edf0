//! The reports of `whatif`, `rank` and `compare`, which are laid out once for both the terminal and the page.

mod chart;
pub mod compare;
pub mod json;
pub mod rank;
pub mod whatif;

use std::collections::BTreeSet;
use std::io::{self, Write};

use maud::{Markup, html};
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::{Doubt, Location};
use zhbox_driver::lab::{Blocker, Unpriced};

use self::chart::Chart;
use super::bill::{add_remainder, per_run};
use super::source::Sources;
use super::style::TITLE;
use super::table::Table;
use super::words::{average, counted, printable};
use super::{doubts, page};

/// A report, from top to bottom.
#[derive(Default)]
pub struct Report(Vec<Block>);

enum Block {
    Heading(String),
    Text(String),
    Table(Table),
    /// Only the page has charts.
    Chart(Chart),
}

impl Report {
    pub fn print(&self) -> io::Result<()> {
        let mut out = anstream::stdout().lock();
        self.0.iter().try_for_each(|block| match block {
            Block::Heading(text) => writeln!(out, "\n{TITLE}{}{TITLE:#}", printable(text)),
            Block::Text(text) => writeln!(out, "\n{}", printable(text)),
            Block::Table(table) => write!(out, "\n{table}"),
            Block::Chart(_) => Ok(()),
        })
    }

    pub fn markup(&self) -> Markup {
        html! {
            @for block in &self.0 {
                @match block {
                    Block::Heading(text) => h2 { (text) },
                    Block::Text(text) => p { (page::prose(text)) },
                    Block::Table(table) => (page::table(table)),
                    Block::Chart(chart) => (chart.markup()),
                }
            }
        }
    }

    fn add(&mut self, block: Block) {
        self.0.push(block);
    }

    /// Names the gravest `top` of the doubts that are marked, and at least one.
    fn add_doubts<'d>(
        &mut self,
        all: impl Iterator<Item = &'d Doubt>,
        top: usize,
        place: impl Fn(&Location) -> String,
    ) {
        let (marked, top) = (BTreeSet::from_iter(all.filter(|it| doubts::is_marked(it))), top.max(1));
        for doubt in marked.iter().take(top) {
            let (label, sentence) = doubts::describe_at(doubt, &place(&doubt.location));
            self.add(Block::Text(format!("? {label}: {sentence}")));
        }
        if marked.len() > top {
            self.add(Block::Text(format!(
                "? and {}; raise --top",
                counted(marked.len() - top, "other doubt")
            )));
        }
    }

    /// The `top` dearest causes, and what would remove the dearest that has a remedy.
    fn add_causes(&mut self, causes: &[Blocker], runs: u64, top: usize, sources: &Sources) {
        let (shown, rest) = causes.split_at(top.min(causes.len()));
        if shown.is_empty() {
            return;
        }
        let mut table = Table::new(&["objects", "bytes"], &["line", "cause"]);
        for cause in shown {
            table.row(
                per_run(cause.cost, runs)
                    .into_iter()
                    .chain([sources.place(&cause.location), cause.reason.clone()]),
            );
        }
        add_remainder(&mut table, rest.iter().map(|cause| cause.cost), runs, "other cause");
        self.add(Block::Table(table));
        if let Some((cause, remedy)) = shown.iter().find_map(|cause| Some((cause, cause.remedy?))) {
            self.add(Block::Text(format!("At {}: {remedy}.", sources.place(&cause.location))));
        }
    }
}

/// The rest of a sentence that says that a rule set has no price.
pub fn why_unpriced(unpriced: &Unpriced) -> String {
    match unpriced {
        Unpriced::Refused(problems) => {
            let codes: BTreeSet<&str> = problems.iter().filter_map(|it| it.code.as_deref()).collect();
            let errors = counted(problems.len(), "error");
            format!("C# would refuse it, with {errors} ({})", Vec::from_iter(codes).join(", "))
        }
        Unpriced::Stopped(end) => format!("the run ended early: {end}"),
    }
}

/// `2 objects and 144 bytes`, `64 bytes` or `nothing`, for one run.
fn in_words(cost: Cost, runs: u64) -> String {
    let meters = [(cost.counted, "object"), (cost.bytes, "byte")].into_iter().filter(|&(total, _)| total > 0);
    let parts: Vec<_> = meters.map(|(total, unit)| counted(average(total, runs), unit)).collect();
    if parts.is_empty() { "nothing".to_owned() } else { parts.join(" and ") }
}

/// `saves 64 bytes`, `adds 2 objects`, or both.
fn movement_in_words(saves: Cost, adds: Cost, runs: u64) -> String {
    let phrase =
        |verb: &str, cost: Cost| (cost != Cost::ZERO).then(|| format!("{verb} {}", in_words(cost, runs)));
    Vec::from_iter([phrase("saves", saves), phrase("adds", adds)].into_iter().flatten()).join(", and ")
}

/// The cells for objects saved and added, then bytes saved and added. A zero is left blank.
fn movement(saves: Cost, adds: Cost, runs: u64) -> [String; 4] {
    let cell = |sign: char, total: u64| {
        if total == 0 { String::new() } else { format!("{sign}{}", average(total, runs)) }
    };
    [cell('-', saves.counted), cell('+', adds.counted), cell('-', saves.bytes), cell('+', adds.bytes)]
}

/// The headings of [`figures`].
const FIGURES: [&str; 6] = ["objects", "saves", "adds", "bytes", "saves", "adds"];

/// Each meter for one run, followed by what was saved and added on it.
fn figures(total: Cost, saves: Cost, adds: Cost, runs: u64) -> [String; 6] {
    let ([objects, bytes], [fewer, more, lighter, heavier]) =
        (per_run(total, runs), movement(saves, adds, runs));
    [objects, fewer, more, bytes, lighter, heavier]
}
