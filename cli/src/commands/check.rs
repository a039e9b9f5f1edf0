//! `zhbox check`: type-checks every function, and under `--rules` lowers and verifies it.

use zhbox_driver::{Error, Source};
use zhbox_ir::Preset;

use crate::args::CheckArgs;
use crate::report::problems;
use crate::status::{Outcome, Status};

pub fn run(args: &CheckArgs) -> Outcome {
    let session = super::open(&args.build, Preset::August2026, &args.targets)?;
    let lowers = !args.build.rules.is_empty();
    let (found, status) =
        match session.whole_program(if lowers { Source::Replaced } else { Source::Real }, args.tests) {
            Ok(program) if lowers => (session.verify(&program), Status::Finding),
            Ok(_) => return Ok(Status::Fine),
            Err(Error::Invalid(found)) => (found, Status::Invalid),
            Err(error) => return Err(error.into()),
        };
    problems::print(&found, args.build.json)?;
    Ok(if found.is_empty() { Status::Fine } else { status })
}
