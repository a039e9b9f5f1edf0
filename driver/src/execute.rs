//! Joins a plan, a module and a machine into one run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use zhbox_frontend::PackageId;
use zhbox_ir::Module;
use zhbox_ir::instruments::Instruments;
use zhbox_ir::plan::Planner;
use zhbox_ir::scout::Scout;
use zhbox_vm::{Config, Host, Machine, Outcome, has_idle_core};

use crate::Error;
use crate::doubts::Doubter;
use crate::parallel::WORKER_STACK_BYTES;

/// How long a scout waits before it looks again for an idle core, and the longest that this grows to.
const FIRST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// What goes along with a run.
#[derive(Clone, Copy)]
pub(crate) enum Company<'a> {
    None,
    /// Code is lowered ahead on an idle core. That pays for a run that is not one of many.
    Scout,
    Instruments(&'a dyn Instruments),
}

/// Runs a program as it is planned.
pub(crate) fn execute(
    planner: &Planner,
    company: Company,
    main: PackageId,
    config: Config,
    host: &mut dyn Host,
) -> Result<Outcome, Error> {
    planner.prepare();
    let (mut module, mut scout) = (Module::new(planner), None);
    match company {
        Company::Instruments(instruments) => module.instrument(instruments),
        Company::Scout if !config.count_operations => scout = Some(Scout::new(planner, &module)),
        Company::Scout | Company::None => {}
    }
    if config.count_operations {
        module.count_operations();
    }
    let (entry, limit) = (module.entry(main), config.max_memory >> 20);
    let mut host = Doubter::new(planner.program(), host);
    let machine = Machine::new(module, config, &mut host).map_err(|error| {
        Error::Usage(format!("cannot reserve room for {limit} MiB ({error}); try a smaller --max-memory"))
    })?;
    Ok(match scout.filter(|_| has_idle_core()) {
        Some(scout) => scouted(scout, main, || machine.run(entry)),
        None => machine.run(entry),
    })
}

/// Has a scout explore for as long as `run` takes. Without a thread for it, the run is only slower.
fn scouted(scout: Scout, main: PackageId, run: impl FnOnce() -> Outcome) -> Outcome {
    let is_over = AtomicBool::new(false);
    let may_go_on = || {
        let mut pause = FIRST_PAUSE;
        while !is_over.load(Ordering::Relaxed) && !has_idle_core() {
            thread::park_timeout(pause);
            pause = LONGEST_PAUSE.min(pause + pause / 4);
        }
        !is_over.load(Ordering::Relaxed)
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(WORKER_STACK_BYTES);
        let scout = builder.spawn_scoped(scope, || scout.explore(main, may_go_on));
        let outcome = run();
        is_over.store(true, Ordering::Relaxed);
        scout.iter().for_each(|scout| scout.thread().unpark());
        outcome
    })
}
