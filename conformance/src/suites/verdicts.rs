//! The plan against go2cs: its census of `std`, and what it emits for each line of `data/verdicts`.

use std::collections::BTreeMap;

use zhbox_driver::{Error, Source};
use zhbox_frontend::ast::visit::{Node, walk_block};
use zhbox_frontend::{FuncId, Program, Span};
use zhbox_ir::plan::{CaptureMode, Delegate, Passing, Planner, Subject, Text, Unit};

use super::{Selection, open};
use crate::{Case, table};

pub(super) fn run(selection: &Selection) -> Result<Vec<Case>, Error> {
    let mut cases = census()?;
    cases.extend(lines()?);
    cases.retain(|case| selection.takes(&case.name));
    Ok(cases)
}

/// The rows that share a name are one case.
fn census() -> Result<Vec<Case>, Error> {
    let report = open("2026-08", None, ".".into(), "std")?.census()?;
    let mut cases = Vec::new();
    for (name, ours) in
        [("params", report.params), ("locals", report.locals), ("receivers", report.receivers)]
    {
        let grouped = |rows: Vec<Vec<String>>| {
            let mut verdicts = BTreeMap::<_, Vec<_>>::new();
            for row in rows {
                let (key, verdict) = row.split_at(ours.key_columns);
                verdicts.entry(key.join(" ")).or_default().push(verdict.join(" "));
            }
            verdicts.values_mut().for_each(|verdicts| verdicts.sort());
            verdicts
        };
        let cells = |row: table::Row| ours.columns.iter().map(|&column| row[column].clone()).collect();
        let wanted = grouped(table::read(&format!("census-{name}.tsv")).into_iter().map(cells).collect());
        let mut found = grouped(ours.rows.clone());
        let case =
            |(key, wanted)| case(format!("{name} {key}"), found.remove(&key).unwrap_or_default(), wanted);
        cases.extend(wanted.into_iter().map(case));
    }
    Ok(cases)
}

fn case(name: String, found: Vec<String>, wanted: Vec<String>) -> Case {
    Case { name, result: if found == wanted { Ok(()) } else { Err(format!("{found:?}, want {wanted:?}")) } }
}

/// A line with a comment after its code, or with something to remark on, is a case.
fn lines() -> Result<Vec<Case>, Error> {
    let session = open("2026-08", None, crate::in_crate("data/verdicts"), ".")?;
    let program = session.whole_program(Source::Real, false)?;
    let planner = session.planner(&program);
    let mut cases = Vec::new();
    for package in program.roots() {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (span, remark) in
            program.package_funcs(package).iter().flat_map(|&func| remarks(&program, &planner, func))
        {
            found.entry((span.file, program.line_column(span).0)).or_default().push(remark);
        }
        for &file in program.package_files(package) {
            let source = program.file(file);
            for (line, text) in (1..).zip(source.text.lines()) {
                let comment = text.trim_start().split_once(" // ").map(|(_, comment)| comment);
                let wanted: Vec<_> =
                    comment.into_iter().flat_map(|it| it.split(", ")).map(str::to_owned).collect();
                let found = found.remove(&(file, line)).unwrap_or_default();
                if !(found.is_empty() && wanted.is_empty()) {
                    let name = source.path.file_name().unwrap_or_default().display();
                    cases.push(case(format!("{name}:{line}"), found, wanted));
                }
            }
        }
    }
    Ok(cases)
}

/// What the plan says of a function, in the words of the comments. A box has the tag of its root cause.
fn remarks(program: &Program, planner: &Planner, func: FuncId) -> Vec<(Span, String)> {
    let (plan, mut remarks) = (planner.body(Unit::Func(func)), Vec::new());
    for topic in planner.variables_of(Unit::Func(func)) {
        if let (Subject::Variable(_, var), Some(root)) = (topic.subject, planner.chain(topic.subject).last())
        {
            let (what, name) = (if plan.is_boxed(var) { "box" } else { "copy" }, program.text(topic.span));
            remarks.push((topic.span, format!("{what} {name} ({})", root.reason.cause.tag())));
        }
    }
    walk_block(&program.body(func).block, &mut |node| {
        let Node::Expr(expr) = node else { return true };
        let (lambda, passing) =
            (plan.lambda(expr.id), plan.argument(expr.id).map(|argument| argument.passing));
        let words = [
            (lambda.is_some_and(|lambda| lambda.delegate == Delegate::LocalFunction), "local function"),
            (passing == Some(Passing::Direct { nonnil: true }), "nonnil"),
            (passing == Some(Passing::Fallback), "fallback"),
            (passing == Some(Passing::Deferred), "deferred"),
            (plan.is_string_view(expr.id) && expr.as_ident().is_none(), "view"),
            (plan.text(expr.id) == Text::PreBoxed, "pre-boxed"),
            (plan.text(expr.id) == Text::Paid, "paid"),
        ];
        remarks
            .extend(words.iter().filter(|(holds, _)| *holds).map(|&(_, word)| (expr.span, word.to_owned())));
        let snapshots =
            lambda.iter().flat_map(|it| &it.captures).filter(|it| it.mode == CaptureMode::Snapshot);
        remarks.extend(snapshots.map(|it| (expr.span, format!("snapshot {}", program.object(it.var).name))));
        true
    });
    remarks
}
