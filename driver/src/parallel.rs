//! Runs jobs that each start a machine, on every core.

use std::error::Error;
use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Enough to recurse over the deepest type that the front end accepts. Only the pages in use cost anything.
pub(crate) const WORKER_STACK_BYTES: usize = 128 << 20;

/// The command's own thread, one of rayon's and one worker.
const FEWEST_THREADS: usize = 3;
/// The address space that the binary's allocator takes at once, whenever it can.
const ARENA_BYTES: usize = 1 << 30;

/// Runs `work` with as much stack as the deepest input needs, on its thread and on rayon's. A main thread has
/// too little: 8 MiB on Linux, and 1 MiB on Windows. The error says why the threads cannot be had.
pub fn with_deep_stacks<R: Send>(work: impl FnOnce() -> R + Send) -> Result<R, String> {
    if let Some(limit) = address_space().filter(|_| affordable_threads() < FEWEST_THREADS) {
        let (needed, limit) = ((ARENA_BYTES + 2 * FEWEST_THREADS * WORKER_STACK_BYTES) >> 20, limit >> 20);
        return Err(format!(
            "zhbox needs at least {needed} MiB of address space, and `ulimit -v` allows {limit} MiB; \
             raise that, and hold the Go program down with --max-memory"
        ));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers(cores())).stack_size(WORKER_STACK_BYTES);
    // An error without a source means that the program has set up rayon already, and then that choice stands.
    if let Some(error) = pool.build_global().as_ref().err().and_then(Error::source) {
        return Err(unstarted(error));
    }
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(WORKER_STACK_BYTES).spawn_scoped(scope, work);
        Ok(thread.map_err(|error| unstarted(&error))?.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// What to say when the system refuses a thread.
pub(crate) fn unstarted(error: &dyn Error) -> String {
    let limit = address_space().map(|limit| format!("; `ulimit -v` allows only {} MiB", limit >> 20));
    format!("cannot start a thread: {error}{}", limit.unwrap_or_default())
}

/// The limit on the process's address space in bytes, if it has one.
fn address_space() -> Option<u64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(unix))]
    None
}

/// How many deep stacks fit in half of the address space that the allocator leaves. The rest is for Go programs.
fn affordable_threads() -> usize {
    address_space()
        .map_or(usize::MAX, |limit| (limit as usize).saturating_sub(ARENA_BYTES) / 2 / WORKER_STACK_BYTES)
}

/// As many as are wanted, as far as the address space has room for that many workers and as many of rayon's.
pub(crate) fn workers(wanted: usize) -> usize {
    wanted.min(affordable_threads().saturating_sub(1) / 2).max(1)
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// The results of `jobs` in order, from this many threads or else one for each core. These are plain
/// threads, since a job itself waits on rayon's.
pub fn in_parallel<J: Sync, R: Send>(
    jobs: &[J],
    threads: Option<NonZero<usize>>,
    run: impl Fn(&J) -> R + Sync,
) -> Vec<R> {
    let threads = workers(threads.map_or_else(cores, NonZero::get));
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, run(jobs.get(index)?)))).collect::<Vec<_>>()
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(WORKER_STACK_BYTES).spawn_scoped(scope, work);
        // Whatever threads the system grants share the jobs, and without any this one does them.
        let workers: Vec<_> = (0..threads.min(jobs.len())).map(spawn).map_while(Result::ok).collect();
        if workers.is_empty() {
            return work();
        }
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    });
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
