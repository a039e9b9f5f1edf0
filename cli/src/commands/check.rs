//! `zhbox check`: type-checks every function, and under `--rules` lowers and verifies it.

use zhbox_driver::{Error, Source};
use zhbox_ir::Preset;

use crate::args::CheckArgs;
use crate::report::problems;
use crate::status::{Outcome, Status};

pub fn run(args: &CheckArgs) -> Outcome {
    let session = super::open(&args.build, Preset::August2026, &args.targets)?;
    match session.whole_program(Source::Real, args.tests) {
        Ok(_) => Ok(Status::Fine),
        Err(Error::Invalid(found)) => {
            problems::print(&found, args.build.json)?;
            Ok(Status::Invalid)
        }
        Err(error) => Err(error.into()),
    }
}
