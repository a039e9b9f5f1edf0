//! A census as text, which outlives its program and can be set beside that of another system.

use std::collections::BTreeMap;

use zhbox_frontend::{FuncId, Program};
use zhbox_ir::Rule;
use zhbox_ir::plan::{Census, Fate, LocalOrigin, Planner, Row, StackCensus};

use crate::{Error, Session, Source};

/// A table in which the first [`Table::key_columns`] cells of a row name something, and the next is its verdict.
#[derive(Debug)]
pub struct Table {
    pub columns: &'static [&'static str],
    pub key_columns: usize,
    pub rows: Vec<Vec<String>>,
}

/// Figures under a heading, each with its label.
pub type Section = (&'static str, Vec<(&'static str, usize)>);

/// The census of a session's packages.
#[derive(Debug)]
pub struct Report {
    pub params: Table,
    pub locals: Table,
    pub receivers: Table,
    /// Go's verdicts. It has no rows without `stack-slots`.
    pub sites: Table,
    pub summary: Vec<Section>,
}

impl Session {
    /// The planner of a program whose verdicts are to be shown.
    pub fn converting_planner<'p>(&self, program: &'p Program) -> Result<Planner<'p>, Error> {
        let options = self.options();
        if options.rules.is_go() {
            return Err(Error::Usage("the rules `go` convert nothing, so they have no verdicts".into()));
        }
        Ok(self.planner(program))
    }

    /// Takes the census of the packages that the patterns name.
    pub fn census(&self) -> Result<Report, Error> {
        let program = self.whole_program(Source::Real, false)?;
        let planner = self.converting_planner(&program)?;
        let census = planner.census(program.roots());
        let stack = planner.rules().has(Rule::StackSlots).then(|| planner.stack_census(program.roots()));
        Ok(Report {
            params: params(&program, &census),
            locals: locals(&program, &census),
            receivers: receivers(&program, &census),
            sites: sites(&program, stack.as_ref()),
            summary: summary(&census).into_iter().chain(stack.iter().flat_map(stack_summary)).collect(),
        })
    }
}

fn row(program: &Program, func: FuncId, cells: &[&str]) -> Vec<String> {
    let package = program.package(program.func(func).package).path.as_str();
    [package].iter().chain(cells).map(|&cell| cell.to_owned()).collect()
}

fn yes_no(holds: bool) -> &'static str {
    if holds { "yes" } else { "no" }
}

fn listed<'a>(tags: impl IntoIterator<Item = &'a &'static str>) -> String {
    let tags: Vec<_> = tags.into_iter().copied().collect();
    if tags.is_empty() { "-".into() } else { tags.join(",") }
}

fn params(program: &Program, census: &Census) -> Table {
    let rows = census.params.iter().map(|it| {
        let (func, index) = (program.func(it.param.func).name.as_str(), it.param.index.to_string());
        let (lowered, if_exported) = (yes_no(it.lowered), yes_no(it.lowered_if_exported));
        row(
            program,
            it.param.func,
            &[func, &index, it.name.as_str(), lowered, if_exported, &listed(&it.why_not)],
        )
    });
    let columns = &["package", "func", "index", "param", "lowered", "lowered_if_exported", "why_not"];
    Table { columns, key_columns: 4, rows: rows.collect() }
}

/// A method's name starts with a dot, as in go2cs's census.
fn locals(program: &Program, census: &Census) -> Table {
    let rows = census.locals.iter().map(|it| {
        let dot = if program.func_header(it.func).receiver.is_some() { "." } else { "" };
        let func = format!("{dot}{}", program.func(it.func).name);
        let origin = match it.origin {
            LocalOrigin::Local => "local",
            LocalOrigin::Param => "param",
            LocalOrigin::Result => "result",
        };
        row(
            program,
            it.func,
            &[&func, it.name.as_str(), origin, yes_no(it.why_not.is_empty()), &listed(&it.why_not)],
        )
    });
    let columns = &["package", "func", "local", "origin", "reverts", "why_not"];
    Table { columns, key_columns: 4, rows: rows.collect() }
}

fn receivers(program: &Program, census: &Census) -> Table {
    let rows = census.receivers.iter().map(|it| {
        let receiver = if it.needs_box.is_some() { "box" } else { "ref" };
        row(program, it.func, &[it.type_name, program.func(it.func).name.as_str(), receiver])
    });
    Table { columns: &["package", "type", "method", "receiver"], key_columns: 3, rows: rows.collect() }
}

fn sites(program: &Program, census: Option<&StackCensus>) -> Table {
    let rows = census.into_iter().flat_map(|census| &census.sites).map(|site| {
        let (package, position) =
            (program.package(program.file_package(site.span.file)), program.position(site.span));
        let place = format!(
            "{}:{}:{}",
            position.path.file_name().unwrap_or_default().display(),
            position.line,
            position.column
        );
        let source = program.text(site.span).lines().next().unwrap_or_default();
        [&package.path, &place, site.shape.name(), site.verdict().0, source].map(str::to_owned).into()
    });
    Table {
        columns: &["package", "place", "shape", "verdict", "source"],
        key_columns: 3,
        rows: rows.collect(),
    }
}

fn stack_summary(census: &StackCensus) -> [Section; 3] {
    let mut own = BTreeMap::<_, usize>::new();
    for site in census.sites.iter().filter(|site| site.fate == Fate::Stays && !site.is_shared) {
        *own.entry(site.shape).or_default() += 1;
    }
    let added = vec![
        ("slots reserved, over all functions", census.slots),
        ("calls of a twin", census.twin_calls),
        ("calls of a twin that has more than locals", census.twin_calls_beyond_locals),
        ("twins generated", census.twins),
    ];
    [
        ("Go's verdicts on sites", tally(census.sites.iter().map(|site| site.verdict().0))),
        (
            "sites that stay in their function's frame",
            own.into_iter().map(|(shape, count)| (shape.name(), count)).collect(),
        ),
        ("what the stack rules add", added),
    ]
}

fn summary(census: &Census) -> Vec<Section> {
    let Census { params, locals, receivers, .. } = census;
    let totals = vec![
        ("packages", census.packages),
        ("package-level functions", census.funcs),
        ("pointer parameters", params.len()),
        ("lowered to ref", params.iter().filter(|it| it.lowered).count()),
        (
            "lowered if exported functions could be (A′)",
            params.iter().filter(|it| it.lowered_if_exported).count(),
        ),
        ("pointer parameters of methods", census.method_params),
        ("variables whose address is used", locals.len()),
        ("reverted to the stack", locals.iter().filter(|it| it.why_not.is_empty()).count()),
        ("pointer receivers", receivers.len()),
        ("receivers that need their box", receivers.iter().filter(|it| it.needs_box.is_some()).count()),
    ];
    let arguments = ROWS.iter().map(|(row, label)| (*label, census.arguments.get(row).copied().unwrap_or(0)));
    vec![
        ("totals", totals),
        ("arguments for ref parameters", arguments.collect()),
        ("what keeps a parameter boxed", tally(params.iter().flat_map(|it| &it.why_not).copied())),
        ("what keeps a variable boxed", tally(locals.iter().flat_map(|it| &it.why_not).copied())),
        ("what first boxes a receiver", tally(receivers.iter().filter_map(|it| Some(it.needs_box?.tag())))),
    ]
}

const ROWS: [(Row, &str); 8] = [
    (Row::FieldAddress, "row 1: &e.x"),
    (Row::VariableAddress, "row 2: &x"),
    (Row::Pointer, "row 3: a pointer"),
    (Row::ElementAddress, "row 4: &s[i]"),
    (Row::Conversion, "row 5: (*U)(&v.x)"),
    (Row::Temporary, "row 6: &T{…} or a result"),
    (Row::Nil, "row 7: nil"),
    (Row::Deferred, "in defer or go"),
];

/// How often each tag occurs, commonest first.
fn tally(tags: impl Iterator<Item = &'static str>) -> Vec<(&'static str, usize)> {
    let mut counts = BTreeMap::new();
    tags.for_each(|tag| *counts.entry(tag).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

/// The rows that several systems have with different verdicts: each key, and its verdict on each system.
/// A key that names several rows has all their verdicts.
pub fn differences<'t>(tables: &[&'t Table]) -> BTreeMap<&'t [String], Vec<Vec<&'t str>>> {
    let mut verdicts = BTreeMap::<_, Vec<Vec<&str>>>::new();
    for (system, table) in tables.iter().enumerate() {
        for row in &table.rows {
            let all =
                verdicts.entry(&row[..table.key_columns]).or_insert_with(|| vec![Vec::new(); tables.len()]);
            all[system].push(&row[table.key_columns]);
        }
    }
    verdicts.retain(|_, all| {
        all.iter_mut().for_each(|it| {
            it.sort_unstable();
            it.dedup();
        });
        let mut present = all.iter().filter(|it| !it.is_empty());
        present.next().is_some_and(|first| present.any(|other| other != first))
    });
    verdicts
}
