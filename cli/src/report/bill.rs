//! The tables of a bill, which the terminal and the page both show, and the terminal's layout of them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use zhbox_costmodel::bill::{FunctionCost, Site};
use zhbox_costmodel::{Bill, Cost, Kind};
use zhbox_driver::{Measured, Origin, is_benchmark};

use super::source::Sources;
use super::style::{HEADING, NOTE, TITLE};
use super::table::Table;
use super::words::{average, clipped, counted, printable};
use super::{causes, doubts};
use crate::args::Grouping;

const LONGEST_SOURCE: usize = 60;
const UNSTEADY: &str = "not steady: it moves with b.N, which -benchtime sets";

/// How much of a bill is shown.
#[derive(Clone, Copy)]
pub struct Detail<'a> {
    /// The rows of each table, and the bills that get tables.
    pub top: usize,
    /// The tables. None means those that have something to say.
    pub by: &'a [Grouping],
    /// Whether each line has its chains under it.
    pub why: bool,
}

/// The functions of a bill that cost something, themselves or through their callees.
pub fn costly_functions(bill: &Bill) -> Vec<FunctionCost<'_>> {
    bill.by_function().into_iter().filter(|cost| cost.inclusive != Cost::ZERO).collect()
}

/// Prints a summary of `all`, then the `top` dearest rows of each table of the `top` dearest bills.
pub fn print(all: &[Measured], detail: Detail, sources: &mut Sources) -> io::Result<()> {
    let (mut out, top) = (anstream::stdout().lock(), detail.top);
    if all.len() > 1 {
        write!(out, "\n{}", summary(all))?;
        if all.iter().any(|measured| measured.bill.is_lower_bound()) {
            writeln!(out, "  {NOTE}note:{NOTE:#} ≥ marks a lower bound: the CLR decides some of the bytes")?;
        }
        if all.iter().any(|measured| !doubts::mark(&measured.bill).is_empty()) {
            writeln!(out, "{NOTE}note:{NOTE:#} ? marks a bill that is in doubt")?;
        }
        if all.iter().any(is_unsteady) {
            writeln!(out, "  {NOTE}note:{NOTE:#} ~ marks a figure that is {UNSTEADY}")?;
        }
    }
    let mut dearest: Vec<usize> =
        (0..all.len()).filter(|&index| !all[index].bill.charges.is_empty()).collect();
    dearest.sort_by_cached_key(|&index| std::cmp::Reverse(all[index].bill.total().per(all[index].runs)));
    let left_out = dearest.len().saturating_sub(top);
    dearest.truncate(top);
    dearest.sort_unstable();
    for index in if all.len() == 1 { vec![0] } else { dearest } {
        print_one(&mut out, &all[index], detail, sources)?;
    }
    if left_out > 0 && top > 0 && all.len() > 1 {
        writeln!(out, "\n{} not shown in detail; raise --top.", counted(left_out, "cheaper bill"))?;
    }
    Ok(())
}

/// Ends a command's bills: with one summary if they came a package at a time, and with what more can be asked for.
pub fn print_ending(all: &[Measured], detail: Detail, is_piecemeal: bool) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    if is_piecemeal && spans_packages(all) {
        write!(out, "\n{TITLE}All packages{TITLE:#}\n\n{}", summary(all))?;
    }
    if detail.top > 0 && !detail.why && detail.by.is_empty() && all.iter().any(|one| !one.chains.is_empty()) {
        let hint = "Add --why for the reasons behind each line, or --html FILE for a page.";
        writeln!(out, "\n{HEADING}{hint}{HEADING:#}")?;
    }
    Ok(())
}

fn spans_packages(all: &[Measured]) -> bool {
    all.iter().any(|measured| measured.package != all[0].package)
}

fn print_one(
    out: &mut impl Write,
    measured: &Measured,
    detail: Detail,
    sources: &mut Sources,
) -> io::Result<()> {
    // benchstat would take a line that starts with a benchmark's name for a result.
    let lead = if is_benchmark(&measured.name) { "Bill of " } else { "" };
    writeln!(out, "\n{lead}{TITLE}{}{TITLE:#}: {}", printable(&measured.title()), headline(measured))?;
    causes::concentration(measured).iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    if measured.bill.jit_saved > 0 {
        let saved = counted(average(measured.bill.jit_saved, measured.runs), "more byte");
        writeln!(out, "The JIT keeps {saved} on the stack; `--rules -jit-escape` bills them.")?;
    }
    for table in tables(measured, detail, sources) {
        write!(out, "\n{table}")?;
    }
    doubts::print(out, &measured.bill.doubts, detail.top, sources)?;
    Ok(())
}

/// One row for each measurement, with its cost per run.
pub fn summary(all: &[Measured]) -> Table {
    let has_results = all.iter().any(|measured| measured.result.is_some());
    let has_packages = spans_packages(all);
    let are_benchmarks = all.iter().all(|measured| is_benchmark(&measured.name));
    let mut table = match has_results {
        true => Table::new(&["objects", "bytes"], &["function", "result"]),
        false => {
            Table::new(&["objects/run", "bytes/run"], &[if are_benchmarks { "benchmark" } else { "test" }])
        }
    };
    for measured in all {
        let package = if has_packages { format!("{}.", measured.package) } else { String::new() };
        let result = measured.result.as_deref().map(|result| clipped(result, LONGEST_SOURCE));
        let mut figures = at_least(measured.bill.is_lower_bound(), measured.bill.total(), measured.runs);
        if is_unsteady(measured) {
            figures[0].insert_str(0, "~ ");
        }
        figures[0].insert_str(0, doubts::mark(&measured.bill));
        table.row(figures.into_iter().chain([package + &measured.title()]).chain(result));
    }
    table
}

fn is_unsteady(measured: &Measured) -> bool {
    measured.origin == Origin::Benchmark { is_steady: false }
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
    let work = work_done(&measured.bill.work(), measured.runs);
    let doubts = is_unsteady(measured).then_some(UNSTEADY).into_iter().chain(doubts::verdict(&measured.bill));
    let doubt: String = doubts.map(|doubt| format!("; {doubt}")).collect();
    format!("{} and {bound}{}{runs}{doubt}{work}{result}", counted(objects, "object"), counted(bytes, "byte"))
}

/// The counts of work in one run, each after a semicolon.
pub fn work_done(work: &[(impl std::fmt::Display, u64)], runs: u64) -> String {
    work.iter().map(|(name, times)| format!("; {} × {name}", average(*times, runs))).collect()
}

/// The tables that `detail` asks for. A free bill has none.
pub fn tables(measured: &Measured, detail: Detail, sources: &mut Sources) -> Vec<Table> {
    if detail.top == 0 || measured.bill.charges.is_empty() && measured.bill.operations.is_empty() {
        return Vec::new();
    }
    let groupings: &[Grouping] = match detail.by {
        [] if causes::are_notable(measured) => {
            &[Grouping::Line, Grouping::Cause, Grouping::Kind, Grouping::Function]
        }
        [] => &[Grouping::Line, Grouping::Kind, Grouping::Function],
        chosen => chosen,
    };
    let table = |grouping: &Grouping| match grouping {
        Grouping::Line => lines(measured, detail, sources),
        Grouping::Cause => causes::table(measured, detail.top, sources),
        Grouping::Kind => kinds(measured, detail.top),
        Grouping::Function => functions(measured, detail.top),
        Grouping::Operation => operations(measured, detail.top),
    };
    groupings.iter().map(table).collect()
}

/// The sites on each line of each file, the dearest first.
pub fn sites_by_line(bill: &Bill) -> BTreeMap<(&str, u32), Vec<&Site>> {
    let mut sites: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (site, _) in bill.by_site() {
        sites.entry((&*site.location.file, site.location.line)).or_default().push(site);
    }
    sites
}

fn lines(measured @ Measured { bill, runs, .. }: &Measured, detail: Detail, sources: &mut Sources) -> Table {
    let mut table = Table::new(&["objects", "bytes"], &["line", "kinds", "source"]);
    let (lines, sites) = (bill.by_line(), sites_by_line(bill));
    for (location, tally) in lines.iter().take(detail.top) {
        let sites = &sites[&(&*location.file, location.line)];
        let kinds: BTreeSet<Kind> = sites.iter().map(|site| site.kind).collect();
        let names: Vec<String> = kinds.iter().map(ToString::to_string).collect();
        let source = sources.line(location).split_whitespace().collect::<Vec<_>>().join(" ");
        let text = [sources.place(location), names.join(", "), clipped(&source, LONGEST_SOURCE)];
        table.row(at_least(kinds.contains(&Kind::Opaque), tally.cost, *runs).into_iter().chain(text));
        if detail.why {
            let explained = causes::explained(measured, sites).into_iter();
            explained
                .flat_map(|site| causes::sentences(measured, site, sources))
                .for_each(|it| table.remark(&it));
        }
    }
    add_remainder(
        &mut table,
        lines.iter().skip(detail.top).map(|(_, tally)| tally.cost),
        *runs,
        "other line",
    );
    table
}

fn kinds(Measured { bill, runs, .. }: &Measured, top: usize) -> Table {
    let mut table = Table::new(&["objects", "bytes"], &["kind"]);
    let kinds = bill.by_kind();
    for (kind, tally) in kinds.iter().take(top) {
        table.row(at_least(*kind == Kind::Opaque, tally.cost, *runs).into_iter().chain([kind.to_string()]));
    }
    add_remainder(&mut table, kinds.iter().skip(top).map(|(_, tally)| tally.cost), *runs, "other kind");
    table
}

/// The `top` dearest operations, and the `top` most frequent of those that allocate nothing.
fn operations(Measured { bill, runs, .. }: &Measured, top: usize) -> Table {
    let mut table = Table::new(&["objects", "bytes", "times"], &["operation"]);
    let (costly, free): (Vec<_>, Vec<_>) =
        bill.by_operation().into_iter().partition(|it| it.cost != Cost::ZERO);
    for it in costly.iter().take(top).chain(free.iter().take(top)) {
        let times = it.times.map_or("-".to_owned(), |times| average(times, *runs));
        table.row(per_run(it.cost, *runs).into_iter().chain([times, it.operation.to_owned()]));
    }
    let rest: Vec<_> = costly.iter().skip(top).chain(free.iter().skip(top)).map(|it| it.cost).collect();
    add_remainder(&mut table, rest.into_iter(), *runs, "other operation");
    table
}

fn functions(Measured { bill, runs, .. }: &Measured, top: usize) -> Table {
    let numeric =
        ["self objects", "bytes", "inclusive objects", "bytes", "calls", "objects/call", "bytes/call"];
    let mut table = Table::new(&numeric, &["function"]);
    let mut functions = costly_functions(bill);
    functions.retain(|cost| cost.own != Cost::ZERO || cost.function.calls > 0);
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

/// Adds one row for the `rest`, if there is any, so that each column adds up to the bill.
pub fn add_remainder(table: &mut Table, rest: impl ExactSizeIterator<Item = Cost>, runs: u64, noun: &str) {
    if rest.len() > 0 {
        let label = format!("({})", counted(rest.len(), noun));
        let mut cells = per_run(rest.sum(), runs).to_vec();
        cells.resize(table.numeric_columns(), String::new());
        table.row(cells.into_iter().chain([label]));
    }
}

/// The objects and the bytes of one run.
pub fn per_run(cost: Cost, runs: u64) -> [String; 2] {
    [average(cost.counted, runs), average(cost.bytes, runs)]
}

/// The same, with a mark on bytes that are a lower bound.
fn at_least(is_lower_bound: bool, cost: Cost, runs: u64) -> [String; 2] {
    let [objects, bytes] = per_run(cost, runs);
    [objects, if is_lower_bound { format!("≥ {bytes}") } else { bytes }]
}

/// A function's name with only the last element of its import path.
pub fn short_function(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
