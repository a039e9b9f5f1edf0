//! Writes `docs/findings.md`: what zhbox makes of go2cs's open predictions and of its October counts.
//!
//! The claims are rows of `data/`. A row's `note` explains the figure in its `noted` column, and is shown only
//! while zhbox still gives that figure.

mod excerpt;
mod october;
mod predictions;
mod zero;

use std::collections::BTreeSet;
use std::time::Duration;

use regex_lite::Regex;
use zhbox_driver::{Error, Options, Session, parse_rules};
use zhbox_vm::Config;

use crate::table::{self, Row, UNSCORED};

const TIMEOUT: Duration = Duration::from_secs(900);

const INTRODUCTION: &str = "\
# Findings

This page is written by `cargo run --release -p zhbox-conformance --bin findings > docs/findings.md`. Claims
and upstream counts come from go2cs's design documents and disclosures. Every other figure is zhbox's, for one
run. The explanations are model-labelled. [What-ifs](what-if.md) shows how to ask such questions.
";

/// The page, for the packages that match `only`.
pub fn findings(only: Option<&Regex>) -> Result<String, Error> {
    let rows = |name| {
        let mut rows = table::read(name);
        rows.retain(|row| only.is_none_or(|only| only.is_match(&row["package"])));
        rows
    };
    let sections = [
        INTRODUCTION.to_owned(),
        predictions::section(&rows("predictions.tsv")),
        zero::section(&rows("want-zero.tsv"))?,
        october::section(&rows("october.tsv")),
    ];
    Ok(sections.join("\n"))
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
