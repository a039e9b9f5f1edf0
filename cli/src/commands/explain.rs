//! `zhbox explain`: why something is boxed, and what would free it.

use zhbox_driver::{Error, Query, Source};
use zhbox_ir::Preset;

use crate::args::ExplainArgs;
use crate::report::explanation;
use crate::status::{Failure, Outcome, Status};

pub fn run(args: &ExplainArgs) -> Outcome {
    let mut first_failure = None;
    for query in Query::readings(&args.query)? {
        match answer(args, &query) {
            Err(failure @ Failure::Driver(Error::Usage(_) | Error::Invalid(_))) => {
                first_failure.get_or_insert(failure);
            }
            outcome => return outcome,
        }
    }
    first_failure.map_or(Ok(Status::Fine), Err)
}

fn answer(args: &ExplainArgs, query: &Query) -> Outcome {
    let session = super::open(&args.build, Preset::August2026, std::slice::from_ref(&query.target))?;
    let program = session.whole_program(Source::Real, args.tests || query.is_in_test())?;
    let planner = session.converting_planner(&program)?;
    explanation::print(&program, &planner, &query.topics(&program, &planner)?, args.build.json)?;
    Ok(Status::Fine)
}
