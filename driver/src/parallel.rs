//! Runs jobs that each start a machine, on every core.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Enough to recurse over the deepest type that the front end accepts. Only the pages in use cost anything.
pub(crate) const WORKER_STACK_BYTES: usize = 128 << 20;

/// Runs `work` with as much stack as the deepest input needs, on its thread and on rayon's. A main thread has
/// too little: 8 MiB on Linux, and 1 MiB on Windows.
pub fn with_deep_stacks<R: Send>(work: impl Fn() -> R + Sync) -> R {
    // This fails only if the program has set up rayon already, and then that choice stands.
    _ = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES).build_global();
    in_parallel(&[()], None, |()| work()).remove(0)
}

/// The results of `jobs` in order, from this many threads or else one for each core. These are plain
/// threads, since a job itself waits on rayon's.
pub fn in_parallel<J: Sync, R: Send>(
    jobs: &[J],
    threads: Option<NonZero<usize>>,
    run: impl Fn(&J) -> R + Sync,
) -> Vec<R> {
    let threads = threads.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, run(jobs.get(index)?)))).collect::<Vec<_>>()
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(WORKER_STACK_BYTES).spawn_scoped(scope, work);
        let workers = (0..threads.min(jobs.len())).map(spawn);
        let workers: Vec<_> = workers.map(|worker| worker.expect("the system can start a thread")).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    });
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
