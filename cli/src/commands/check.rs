//! `zhbox check`: type-checks every function, and under `--rules` lowers and verifies it.

use zhbox_driver::{Error, Source};

use crate::args::CheckArgs;
use crate::report::{problems, progress};
use crate::status::{Outcome, Status};

pub fn run(args: &CheckArgs) -> Outcome {
    let session = super::open(&args.build, &args.targets)?;
    let lowers = !args.build.rules.is_empty();
    let source = if lowers { Source::Replaced } else { Source::Real };
    let refusals = |program: &_| if lowers { session.verify(program) } else { Vec::new() };
    let (found, status) =
        match progress::during("checking", || session.each_program(source, args.tests, refusals)) {
            Ok(_) if !lowers => return Ok(Status::Fine),
            Ok(found) => (found.concat(), Status::Finding),
            Err(Error::Invalid(found)) => (found, Status::Invalid),
            Err(error) => return Err(error.into()),
        };
    problems::print(&found, args.build.json)?;
    Ok(if found.is_empty() { Status::Fine } else { status })
}
