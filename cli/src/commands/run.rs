//! `zhbox run`: runs a program, and passes on its output and its status.

use zhbox_ir::Preset;

use crate::args::RunArgs;
use crate::report::guest::{self, Relay};
use crate::status::Outcome;

pub fn run(args: &RunArgs) -> Outcome {
    zhbox_host::memory::put_off_huge_pages();
    let mut build = args.build.clone();
    build.rules.extend(build.rules.is_empty().then(|| Preset::Go.name().to_owned()));
    let session = super::open(&build, &args.targets)?;
    let config = super::machine(&args.machine, args.args.clone());
    let config = if args.machine.seed.is_none() { config.in_host_world() } else { config };
    let mut relay = Relay::new(&config);
    let outcome = session.run(&config, &mut |stream, bytes| relay.write(stream, bytes))?;
    relay.finish()?;
    Ok(guest::ending(&outcome))
}
