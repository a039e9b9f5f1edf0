//! The flags of `diff`, `suite` and `fuzz`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{ArgAction, Args};
use zhbox_driver::diff::suite::Shard;

use super::lab::TestChoice;
use super::{BuildFlags, MachineFlags};

#[derive(Debug, Args)]
#[command(mut_arg("rules", |arg| arg.action(ArgAction::Append)))]
pub struct DiffArgs {
    /// A main package, which is run; or packages, whose tests are [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Compare two calls of each matching function without parameters
    #[arg(long, value_name = "RE", conflicts_with_all = ["run", "skip", "short"])]
    pub func: Option<String>,
    #[command(flatten)]
    pub tests: TestChoice,
    /// Arguments for the program or the tests
    #[arg(last = true, value_name = "ARGS")]
    pub args: Vec<String>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

#[derive(Debug, Args)]
#[command(mut_arg("rules", |arg| arg.action(ArgAction::Append)))]
pub struct SuiteArgs {
    /// A folder of Go programs and packages
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// Compare the matching functions without parameters, in place of programs and tests
    #[arg(long, value_name = "RE")]
    pub func: Option<String>,
    /// The list of expected divergences [default: DIR/expected.toml]
    #[arg(long, value_name = "FILE")]
    pub expected: Option<PathBuf>,
    /// Record this run's divergences in the list
    #[arg(long)]
    pub update: bool,
    /// Run only the Ith of N equal parts
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// How many cases run at once [default: the number of cores]
    #[arg(short = 'p', long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub junit: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(mut_arg("seed", |arg| arg.help("Decides the programs")))]
pub struct FuzzArgs {
    /// How many programs to check
    #[arg(short = 'n', long, value_name = "N", default_value = "4000")]
    pub count: NonZero<u64>,
    /// Tell new divergences from those of these rules [default: the preset, if --rules changes it]
    #[arg(long, value_name = "RULES")]
    pub baseline: Option<String>,
    /// Run every program with real Go too, to check zhbox's own `go` preset
    #[arg(long)]
    pub check_go: bool,
    /// How many batches run at once [default: the number of cores]
    #[arg(short = 'p', long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
    /// Write each finding's program into this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
}
