//! The flags of `diff`, `suite` and `fuzz`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Args};
use zhbox_driver::diff::suite::Shard;

use super::shared::{BatchFlags, BuildFlags, MachineFlags, WorkloadFlags, output_file};

/// Real Go runs only programs that are built for this host.
fn for_this_host(goos: Arg) -> Arg {
    goos.default_value(zhbox_host::SHARED_GOOS)
}

#[derive(Debug, Args)]
#[command(mut_arg("rules", |arg| arg.action(ArgAction::Append)), mut_arg("goos", for_this_host))]
pub struct DiffArgs {
    #[command(flatten)]
    pub workload: WorkloadFlags,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

#[derive(Debug, Args)]
#[command(mut_arg("rules", |arg| arg.action(ArgAction::Append)), mut_arg("goos", for_this_host))]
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
    #[command(flatten)]
    pub batch: BatchFlags,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE", value_parser = output_file(), help_heading = "Output")]
    pub junit: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(mut_arg("seed", |arg| arg.help("Decides the programs")), mut_arg("goos", for_this_host))]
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
    #[command(flatten)]
    pub batch: BatchFlags,
    /// Write each finding's program into this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub out: Option<PathBuf>,
}
