//! Writes `docs/findings.md`, on go2cs's plan for stack allocation, and `docs/earlier-findings.md`.
//!
//! The claims are rows of `data/`. A row's `note` explains the figure in its `noted` column, and is shown only
//! while zhbox still gives that figure.

mod excerpt;
mod october;
mod predictions;
mod run;
mod sites;
mod splits;
mod steps;
mod zero;

use std::collections::BTreeSet;
use std::time::Duration;

use regex_lite::Regex;
use zhbox_driver::{Error, Options, Session, parse_rules};
use zhbox_vm::Config;

use self::sites::Sites;
use self::steps::Retirements;
use crate::table::{self, Row, UNSCORED};

const TIMEOUT: Duration = Duration::from_secs(900);

/// The rows of a table, for the packages that match `only`.
fn rows(name: &str, only: Option<&Regex>) -> Vec<Row> {
    let mut rows = table::read(name);
    rows.retain(|row| only.is_none_or(|only| only.is_match(&row["package"])));
    rows
}

fn introduction(title: &str, arguments: &str) -> String {
    format!(
        "# {title}\n\n\
         This page is written by `cargo run --release -p zhbox-conformance --bin findings {arguments}`.\n\
         Claims and upstream counts come from go2cs's design documents and disclosures. Every other figure is zhbox's, and\n\
         none was measured on .NET. The explanations are model-labelled.\n"
    )
}

/// The page on the plan, for the packages that match `only`.
pub fn findings(only: Option<&Regex>) -> Result<String, Error> {
    let predictions = rows("stack-predictions.tsv", only);
    let (retirements, sites) = (Retirements::of(&allocation_tests(only, &predictions))?, Sites::of_std()?);
    let sections = [
        introduction("Findings on go2cs's plan for stack allocation", "> docs/findings.md"),
        advice(&retirements),
        retirements.section(),
        predictions::section(&predictions, |row| format!("`{}`", row["changes"])),
        sites.unsafe_section()?,
        splits::section(&rows("stack-splits.tsv", only)),
        sites.census_section(),
    ];
    Ok(sections.join("\n"))
}

/// The page on the earlier designs and on October's counts.
pub fn earlier_findings(only: Option<&Regex>) -> Result<String, Error> {
    let label = |row: &Row| format!("`{}`, then `{}`", row["rules"], row["changes"]);
    let sections = [
        introduction("Earlier findings", "-- --earlier > docs/earlier-findings.md"),
        predictions::section(&rows("predictions.tsv", only), label),
        zero::section(&rows("want-zero.tsv", only))?,
        october::section(&rows("october.tsv", only)),
    ];
    Ok(sections.join("\n"))
}

/// The tests that go2cs lists as failing on Linux, and that can run in their own packages.
fn allocation_tests(only: Option<&Regex>, predictions: &[Row]) -> Vec<Row> {
    let mut listed = rows("october.tsv", only);
    listed.retain(|row| {
        row["goos"] == "linux" && row["lifted_from"] == UNSCORED && row["package"] != "reflect"
    });
    let test =
        |row: &Row| ["package", "test", "goos"].map(|column| (column.to_owned(), row[column].clone())).into();
    BTreeSet::from_iter(listed.iter().chain(predictions).map(test)).into_iter().collect()
}

fn advice(retirements: &Retirements) -> String {
    let order = retirements.best.iter().map(|(rule, tests)| format!("`{}` ({})", rule.name(), tests.len()));
    format!(
        "## What to do first\n\n\
         1. **Clone arrays wherever Go copies them, before any slot keeps its backings.** Go's verdict counts on those copies.\n   \
            Give no slot to a local of a literal that Go inlines. [Both corrupt memory](#where-gos-verdict-is-not-safe) otherwise.\n\
         2. **Build the steps in this order**, which retires failing tests soonest: {}.\n\
         3. **Expect the whole plan to retire {} of {} failing tests.** The others also need [what is\n   \
            left](#what-each-step-retires), which no step touches.\n",
        Vec::from_iter(order).join(", "),
        retirements.retired(),
        retirements.failing,
    )
}

/// Opens a package for a row's system.
fn open(row: &Row, rules: &str, package: &str) -> Result<Session, Error> {
    let options = Options { rules: parse_rules(rules)?, goos: row["goos"].clone(), ..Options::default() };
    Session::open(options, &[package.to_owned()], &|_| {})
}

/// The settings that run the rows' tests. Only a lone row can choose its subtest.
fn config(rows: &[Row]) -> Config {
    let pattern = match rows {
        [row] => row["test"]
            .split('/')
            .map(|name| format!("^{}$", regex_lite::escape(name)))
            .collect::<Vec<_>>()
            .join("/"),
        _ => {
            let tests: BTreeSet<&str> = rows.iter().filter_map(|row| row["test"].split('/').next()).collect();
            format!("^({})$", Vec::from_iter(tests).join("|"))
        }
    };
    Config { args: vec![format!("-test.run={pattern}")], timeout: Some(TIMEOUT), ..Config::default() }
}

/// A row's package, test and system.
fn subject(row: &Row) -> String {
    let system = if row["goos"] == "linux" { String::new() } else { format!(" on {}", row["goos"]) };
    format!("{} `{}`{system}", row["package"], row["test"])
}

/// The row's explanation, if it was written for `figure`.
fn note<'r>(row: &'r Row, figure: &str) -> Option<&'r str> {
    (row["noted"] == figure && row["note"] != UNSCORED).then_some(&row["note"])
}

fn markdown_table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|").replace('\n', " ")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let head = [headings.iter().map(|&it| it.to_owned()).collect(), vec!["---".to_owned(); headings.len()]];
    head.into_iter().chain(rows).map(line).collect()
}
