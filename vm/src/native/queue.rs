//! The functions that wait to be compiled, hottest first, and the threads that compile them.

use std::num::NonZero;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use super::compile::Compiler;
use super::profile::Subject;
use crate::bytecode::Words;

/// The heat at which a function is compiled on a spare core.
const WARM: u64 = 1 << 10;

/// The same when there is none, so that compiling has to earn its time back.
const HOT: u64 = 1 << 13;

/// The most threads that compile for one machine.
const MAX_WORKERS: usize = 4;

/// How many machines there are in this process, and how many threads compile for them.
static MACHINES: AtomicUsize = AtomicUsize::new(0);
static COMPILERS: AtomicUsize = AtomicUsize::new(0);

/// Whether some core is neither running a program nor compiling one.
pub fn has_idle_core() -> bool {
    spare_cores() > COMPILERS.load(Relaxed)
}

fn spare_cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    CORES.saturating_sub(MACHINES.load(Relaxed))
}

/// A function to compile. It refers to nothing of the machine's but by number, so it may outlive it.
pub struct Job {
    pub subject: Arc<Subject>,
    /// A copy of the code, and the address of the original.
    pub words: Words,
    pub address: usize,
    pub profile: usize,
    /// The address of guest memory.
    pub memory: usize,
}

pub struct Compiled {
    /// As in the [`Job`].
    pub address: usize,
    /// Absent if the function is too large.
    pub bytes: Option<Vec<u8>>,
    pub blocks: usize,
}

impl Job {
    pub fn run(self, compiler: &mut Compiler) -> Compiled {
        let visited: Vec<_> = self.subject.visited.iter().map(|visited| visited.load(Relaxed)).collect();
        let blocks = visited.iter().filter(|&&visited| visited).count();
        Compiled { address: self.address, bytes: compiler.compile(&self, &visited), blocks }
    }
}

pub struct Queue(Arc<Shared>);

#[derive(Default)]
struct Shared(Mutex<State>);

#[derive(Default)]
struct State {
    waiting: Vec<Job>,
    finished: Vec<Compiled>,
    workers: usize,
}

impl Default for Queue {
    fn default() -> Queue {
        MACHINES.fetch_add(1, Relaxed);
        Queue(Arc::default())
    }
}

impl Queue {
    /// The heat at which a function is worth compiling.
    pub fn threshold() -> u64 {
        if spare_cores() > 0 { WARM } else { HOT }
    }

    pub fn push(&self, job: Job) {
        let mut state = self.0.lock();
        state.waiting.push(job);
        let wanted = spare_cores().min(MAX_WORKERS);
        if state.workers < wanted.max(1) {
            state.workers += 1;
            drop(state);
            let shared = self.0.clone();
            // Without a spare core, interpreting meanwhile would only hold up the compiler.
            if wanted == 0 { shared.work() } else { rayon::spawn(move || shared.work()) }
        }
    }

    pub fn take_finished(&self) -> Vec<Compiled> {
        std::mem::take(&mut self.0.lock().finished)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        MACHINES.fetch_sub(1, Relaxed);
        self.0.lock().waiting.clear();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        COMPILERS.fetch_add(1, Relaxed);
        let mut compiler = Compiler::new();
        while let Some(job) = self.take_hottest() {
            let compiled = job.run(&mut compiler);
            self.lock().finished.push(compiled);
        }
        COMPILERS.fetch_sub(1, Relaxed);
    }

    /// A worker that gets nothing is done.
    fn take_hottest(&self) -> Option<Job> {
        let mut state = self.lock();
        let hottest =
            (0..state.waiting.len()).max_by_key(|&index| state.waiting[index].subject.heat.load(Relaxed));
        state.workers -= usize::from(hottest.is_none());
        Some(state.waiting.swap_remove(hottest?))
    }
}
