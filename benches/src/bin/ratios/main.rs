//! Times zhbox beside compiled Go, go/types and Yaegi, and prints the ratios as Markdown tables.

mod bench;
mod sections;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use clap::{Parser, ValueEnum};

use crate::bench::{Bench, Fallible};

/// Times zhbox beside other tools, and prints the ratios
#[derive(Parser)]
struct Args {
    /// What to time [default: everything]
    sections: Vec<Section>,
    /// The binary to time [default: a fresh release build]
    #[arg(long, value_name = "FILE")]
    zhbox: Option<PathBuf>,
    /// How often each command runs; the best run counts
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZero<u32>,
    /// When to give up on Yaegi; 0 leaves it out
    #[arg(long, value_name = "N", default_value_t = 20)]
    yaegi_seconds: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// Each program under `run` and `cost`, beside compiled Go and Yaegi
    Programs,
    /// The nistec bill, the front end and hello world, beside Go's own tools
    Latency,
    /// The tests of some standard packages, beside the compiled tests
    Libraries,
    /// Each command on a small and a large input
    Commands,
    /// Inputs of ten times the size
    Scaling,
}

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> Fallible<()> {
    let bench = Bench::new(args.zhbox.map_or_else(build_zhbox, Ok)?, args.runs)?;
    for section in if args.sections.is_empty() { Section::value_variants() } else { &args.sections } {
        match section {
            Section::Programs => sections::programs(&bench, args.yaegi_seconds),
            Section::Latency => sections::latency(&bench),
            Section::Libraries => sections::libraries(&bench),
            Section::Commands => sections::commands(&bench),
            Section::Scaling => sections::scaling(&bench),
        }?;
    }
    Ok(())
}

fn build_zhbox() -> Fallible<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "-p", "zhbox"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    if !cargo.status()?.success() {
        return Err("zhbox did not build".into());
    }
    let own = std::env::current_exe()?;
    Ok(own.ancestors().nth(2).ok_or("no target folder")?.join("release/zhbox"))
}
