//! `zhbox explain`: what some source allocates, why it is boxed, and what would free it.

use std::io::Write;

use zhbox_driver::{Error, Query, Session, Source};

use crate::args::ExplainArgs;
use crate::report::{basis, escapes, explanation, operations, print_json};
use crate::status::{Failure, Outcome, Status};

/// Answers the first reading that has an answer. Of their failures, one in a package that exists says most.
pub fn run(args: &ExplainArgs) -> Outcome {
    let (mut in_package, mut first) = (None, None);
    for query in Query::readings(&args.query)? {
        let session = super::open(&args.build, std::slice::from_ref(&query.target));
        let kept = if session.is_ok() && query.target != "." { &mut in_package } else { &mut first };
        match session.map_err(Failure::from).and_then(|session| answer(args, &session, &query)) {
            Err(failure @ Failure::Driver(Error::Usage(_) | Error::Invalid(_))) => {
                _ = kept.get_or_insert(failure)
            }
            outcome => return outcome,
        }
    }
    in_package.or(first).map_or(Ok(Status::Fine), Err)
}

fn answer(args: &ExplainArgs, session: &Session, query: &Query) -> Outcome {
    let with_tests = args.tests || query.is_in_test();
    let program = session.whole_program(Source::Real, with_tests)?;
    let planner = session.converting_planner(&program)?;
    let topics = query.topics(&program, &planner)?;
    explanation::print(&program, &planner, &topics, args.build.json)?;

    let judged =
        query.extent(&program).map(|it| session.escape_verdicts(&program, &planner, it)).unwrap_or_default();
    match args.build.json {
        true => judged.iter().try_for_each(|it| print_json(&escapes::to_json(it)))?,
        false => escapes::print(&judged)?,
    }

    let runnable =
        query.extent(&program).map(|_| session.whole_program(Source::Replaced, with_tests)).transpose()?;
    let performed = runnable.and_then(|program| Some(session.operations(&program, query.extent(&program)?)));
    let performed = performed.unwrap_or_default();
    if args.build.json {
        performed.iter().try_for_each(|it| print_json(&operations::to_json(it)))?;
    } else if topics.is_empty() && performed.is_empty() {
        writeln!(anstream::stdout(), "Nothing there allocates, and nothing is boxed.")?;
    } else {
        operations::print(&performed)?;
    }
    if !args.build.json {
        basis::print([&session.options().rules])?;
    }
    Ok(Status::Fine)
}
