//! `zhbox explain`: why something is boxed, and what would free it.

use zhbox_driver::{Error, Query, Session, Source};
use zhbox_ir::Preset;

use crate::args::ExplainArgs;
use crate::report::explanation;
use crate::status::{Failure, Outcome, Status};

/// Answers the first reading that has an answer. Of their failures, one in a package that exists says most.
pub fn run(args: &ExplainArgs) -> Outcome {
    let (mut in_package, mut first) = (None, None);
    for query in Query::readings(&args.query)? {
        let session = super::open(&args.build, Preset::August2026, std::slice::from_ref(&query.target));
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
    let program = session.whole_program(Source::Real, args.tests || query.is_in_test())?;
    let planner = session.converting_planner(&program)?;
    explanation::print(&program, &planner, &query.topics(&program, &planner)?, args.build.json)?;
    Ok(Status::Fine)
}
