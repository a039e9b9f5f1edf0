//! Instruction counts for the front end, lowering and execution. They need Valgrind and the runner:
//!
//!     cargo install iai-callgrind-runner --version 0.16.1
//!     cargo bench -p zhbox-benches
//!
//! A run fails if a count has grown by more than [`TOLERATED_PERCENT`] since the run before.

use std::hint::black_box;

use iai_callgrind::{
    Callgrind, EventKind, LibraryBenchmarkConfig, library_benchmark, library_benchmark_group, main,
};
use zhbox_benches::{check, execute, session};
use zhbox_driver::{Checked, Session, Source};

const TOLERATED_PERCENT: f64 = 2.0;

/// Callgrind counts only the benchmark's own thread, so that thread must do all the work.
fn opened(rules: &str, target: &str) -> Session {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    session(rules, target)
}

fn checked(rules: &str, target: &str) -> (Session, Checked) {
    let session = opened(rules, target);
    let program = check(&session, Source::Replaced);
    (session, program)
}

#[library_benchmark(setup = opened)]
#[bench::fmt("go", "fmt")]
#[bench::std("go", "std")]
fn front_end(session: Session) -> Checked {
    black_box(check(&session, Source::Real))
}

#[library_benchmark(setup = checked)]
#[bench::as_go("go", "encoding/...")]
#[bench::as_converted("2026-08", "encoding/...")]
fn lowering((session, program): (Session, Checked)) {
    black_box(session.lower(&program));
}

#[library_benchmark(setup = checked)]
#[bench::bintrees("2026-08", "bintrees/main.go")]
#[bench::cache("2026-08", "cache/main.go")]
#[bench::fib("2026-08", "fib/main.go")]
#[bench::iface("2026-08", "iface/main.go")]
#[bench::limbs("2026-08", "limbs/main.go")]
#[bench::maps("2026-08", "maps/main.go")]
#[bench::matrices("2026-08", "matrices/main.go")]
#[bench::nbody("2026-08", "nbody/main.go")]
#[bench::permutations("2026-08", "permutations/main.go")]
#[bench::pipeline("2026-08", "pipeline/main.go")]
#[bench::rows("2026-08", "rows/main.go")]
#[bench::sieve("2026-08", "sieve/main.go")]
#[bench::text("2026-08", "text/main.go")]
fn execution((session, program): (Session, Checked)) {
    execute(&session, &program);
}

library_benchmark_group!(name = stages; benchmarks = front_end, lowering, execution);
// The environment says where Go is.
main!(
    config = LibraryBenchmarkConfig::default()
        .env_clear(false)
        .tool(Callgrind::default().soft_limits([(EventKind::Ir, TOLERATED_PERCENT)]));
    library_benchmark_groups = stages
);
