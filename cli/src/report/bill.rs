//! The tables of a bill, which the terminal and the page both show, and the terminal's layout of them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;
use zhbox_costmodel::bill::{FunctionCost, Site, Tally};
use zhbox_costmodel::{Bill, Cost};
use zhbox_driver::Measured;

use super::source::Sources;
use super::style::{NOTE, TITLE};
use super::table::{Table, average, clipped, counted, printable};

const LONGEST_SOURCE: usize = 60;

/// One site of a bill, as JSON shows it.
#[derive(Serialize)]
pub struct SiteRecord<'b> {
    #[serde(flatten)]
    site: &'b Site,
    #[serde(flatten)]
    tally: Tally,
}

/// The sites of a bill, the dearest first.
pub fn site_records(bill: &Bill) -> Vec<SiteRecord<'_>> {
    bill.by_site().into_iter().map(|(site, tally)| SiteRecord { site, tally }).collect()
}

/// The functions of a bill that cost something, themselves or through their callees.
pub fn function_records(bill: &Bill) -> Vec<FunctionCost<'_>> {
    bill.by_function().into_iter().filter(|cost| cost.inclusive != Cost::ZERO).collect()
}

/// Prints a summary of `all`, then the `top` dearest rows of each table of the `top` dearest bills.
pub fn print(all: &[Measured], top: usize, sources: &mut Sources) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    if all.len() > 1 {
        write!(out, "\n{}", summary(all))?;
    }
    let mut dearest: Vec<usize> =
        (0..all.len()).filter(|&index| !all[index].bill.charges.is_empty()).collect();
    dearest.sort_by_cached_key(|&index| std::cmp::Reverse(all[index].bill.total().per(all[index].runs)));
    let left_out = dearest.len().saturating_sub(top);
    dearest.truncate(top);
    dearest.sort_unstable();
    for index in if all.len() == 1 { vec![0] } else { dearest } {
        let measured = &all[index];
        writeln!(out, "\n{TITLE}{}{TITLE:#}: {}", printable(&measured.title()), headline(measured))?;
        for table in tables(measured, top, sources) {
            write!(out, "\n{table}")?;
        }
        for caveat in caveats(measured, sources).iter().take(top) {
            writeln!(out, "{NOTE}note:{NOTE:#} {}", printable(caveat))?;
        }
    }
    if left_out > 0 && top > 0 && all.len() > 1 {
        writeln!(
            out,
            "\n{} not shown in detail; raise --top.",
            counted(&left_out.to_string(), "cheaper bill")
        )?;
    }
    Ok(())
}

/// One row for each measurement, with its cost per run.
pub fn summary(all: &[Measured]) -> Table {
    let has_results = all.iter().any(|measured| measured.result.is_some());
    let has_packages = all.iter().any(|measured| measured.package != all[0].package);
    let mut table = match has_results {
        true => Table::new(&["objects", "bytes"], &["function", "result"]),
        false => Table::new(&["objects/run", "bytes/run"], &["test"]),
    };
    for measured in all {
        let package = if has_packages { format!("{}.", measured.package) } else { String::new() };
        let result = measured.result.as_deref().map(|result| clipped(result, LONGEST_SOURCE));
        let [objects, bytes] = per_run(measured.bill.total(), measured.runs);
        let bound = if measured.bill.is_lower_bound() { "≥ " } else { "" };
        table
            .row([objects, format!("{bound}{bytes}"), package + &measured.title()].into_iter().chain(result));
    }
    table
}

/// The whole cost in a phrase.
pub fn headline(measured: &Measured) -> String {
    let [objects, bytes] = per_run(measured.bill.total(), measured.runs);
    let bound = if measured.bill.is_lower_bound() { "at least " } else { "" };
    let runs =
        if measured.runs > 1 { format!(" per run, over {} runs", measured.runs) } else { String::new() };
    let result = measured.result.as_deref().filter(|result| !result.is_empty());
    let result = result
        .map_or(String::new(), |result| format!("; result {}", printable(&clipped(result, LONGEST_SOURCE))));
    let work = measured.bill.work().into_iter();
    let work: String =
        work.map(|(name, times)| format!("; {} × {name}", average(times, measured.runs))).collect();
    format!("{} and {bound}{}{runs}{work}{result}", counted(&objects, "object"), counted(&bytes, "byte"))
}

/// A sentence for each site whose bytes the bill cannot know.
pub fn caveats(measured: &Measured, sources: &Sources) -> Vec<String> {
    let sites = measured.bill.opaque_sites().into_iter();
    let caveat = |site: &Site| {
        format!("{}: the CLR decides the bytes of {}", sources.place(&site.location), site.object)
    };
    sites.map(|(site, _)| caveat(site)).collect()
}

/// The `top` dearest lines, kinds and functions. A free bill has no tables.
pub fn tables(measured: &Measured, top: usize, sources: &mut Sources) -> Vec<Table> {
    if top == 0 || measured.bill.charges.is_empty() {
        return Vec::new();
    }
    vec![lines(measured, top, sources), kinds(measured, top), functions(measured, top)]
}

fn lines(Measured { bill, runs, .. }: &Measured, top: usize, sources: &mut Sources) -> Table {
    let mut kinds: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Site { location, kind, .. } in bill.charges.iter().map(|charge| &charge.site) {
        kinds.entry((&*location.file, location.line)).or_default().insert(kind);
    }
    let mut table = Table::new(&["objects", "bytes"], &["line", "kinds", "source"]);
    let lines = bill.by_line();
    for (location, tally) in lines.iter().take(top) {
        let kinds: Vec<String> =
            kinds[&(&*location.file, location.line)].iter().map(ToString::to_string).collect();
        let text =
            [sources.place(location), kinds.join(", "), clipped(sources.line(location), LONGEST_SOURCE)];
        table.row(per_run(tally.cost, *runs).into_iter().chain(text));
    }
    add_remainder(&mut table, &lines, top, *runs, "other line");
    table
}

fn kinds(Measured { bill, runs, .. }: &Measured, top: usize) -> Table {
    let mut table = Table::new(&["objects", "bytes"], &["kind"]);
    let kinds = bill.by_kind();
    for (kind, tally) in kinds.iter().take(top) {
        table.row(per_run(tally.cost, *runs).into_iter().chain([kind.to_string()]));
    }
    add_remainder(&mut table, &kinds, top, *runs, "other kind");
    table
}

fn functions(Measured { bill, runs, .. }: &Measured, top: usize) -> Table {
    let numeric =
        ["self objects", "bytes", "inclusive objects", "bytes", "calls", "objects/call", "bytes/call"];
    let mut table = Table::new(&numeric, &["function"]);
    let mut functions = function_records(bill);
    functions.sort_by_key(|cost| std::cmp::Reverse(cost.own));
    for cost in functions.iter().take(top) {
        let calls = cost.function.calls;
        let per_call = if calls == 0 { ["-", "-"].map(String::from) } else { per_run(cost.inclusive, calls) };
        let totals = [cost.own, cost.inclusive].into_iter().flat_map(|cost| per_run(cost, *runs));
        let name = short_function(&cost.function.name).to_owned();
        table.row(totals.chain([average(calls, *runs)]).chain(per_call).chain([name]));
    }
    table
}

/// Adds one row for all that follows the `top` rows, so that each column adds up to the bill.
fn add_remainder<K>(table: &mut Table, rows: &[(K, Tally)], top: usize, runs: u64, noun: &str) {
    if let Some(rest) = rows.get(top..).filter(|rest| !rest.is_empty()) {
        let cost = rest.iter().map(|(_, tally)| tally.cost).sum();
        table.row(
            per_run(cost, runs).into_iter().chain([format!("({})", counted(&rest.len().to_string(), noun))]),
        );
    }
}

/// The objects and the bytes of one run.
pub fn per_run(cost: Cost, runs: u64) -> [String; 2] {
    [average(cost.counted, runs), average(cost.bytes, runs)]
}

/// A function's name with only the last element of its import path.
pub fn short_function(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
