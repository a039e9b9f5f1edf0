//! `zhbox ir`: prints functions as they are lowered under the rules.

use std::io::Write;

use crate::args::IrArgs;
use crate::report::words::printable_lines;
use crate::status::{Outcome, Status};

pub fn run(args: &IrArgs) -> Outcome {
    let session = super::open(&args.build, &args.targets)?;
    let texts = session.ir(args.tests, args.func.as_deref())?;
    writeln!(std::io::stdout(), "{}", printable_lines(&texts.join("\n\n")))?;
    Ok(Status::Fine)
}
