//! The flags of `whatif` and `rank`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{ArgAction, Args};
use zhbox_driver::lab::{Target, Workload};
use zhbox_driver::{Error, Session};

use super::{BuildFlags, MachineFlags};

#[derive(Debug, Args)]
#[command(mut_arg("rules", |arg| arg.action(ArgAction::Append).required(true)))]
pub struct WhatifArgs {
    /// Make the changes one at a time, and compare each step with the one before
    #[arg(long)]
    pub ladder: bool,
    #[command(flatten)]
    pub workload: WorkloadFlags,
}

#[derive(Debug, Args)]
pub struct RankArgs {
    /// The most that a run may cost, in objects (10) or bytes (400B); 0 allows neither
    #[arg(long, value_name = "N", default_value = "0")]
    pub target: Target,
    /// Only rank the rules, and look for no set of them
    #[arg(long, conflicts_with = "target")]
    pub no_target: bool,
    #[command(flatten)]
    pub workload: WorkloadFlags,
}

/// What is billed, and how the answer is shown.
#[derive(Debug, Args)]
pub struct WorkloadFlags {
    /// A main package, whose main is billed; or packages, whose tests' AllocsPerRun calls are [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Bill one call of each matching function without parameters, after one to warm up
    #[arg(long, value_name = "RE", conflicts_with_all = ["run", "skip", "short"])]
    pub func: Option<String>,
    #[command(flatten)]
    pub tests: TestChoice,
    /// Arguments for the program or the tests
    #[arg(last = true, value_name = "ARGS")]
    pub args: Vec<String>,
    /// How many rule sets run at once [default: the number of cores]
    #[arg(short = 'p', long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
    /// How many sites, causes and measurements are shown in detail
    #[arg(long, value_name = "N", default_value_t = 8, help_heading = "Output")]
    pub top: usize,
    /// Write one page with charts
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,
}

/// Which tests run.
#[derive(Debug, Args)]
pub struct TestChoice {
    /// Run only the tests that match
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    pub run: Option<String>,
    /// Skip the tests that match
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    pub skip: Option<String>,
    /// Tell long tests to shorten themselves
    #[arg(long)]
    pub short: bool,
}

impl TestChoice {
    /// The functions that `func` matches, or the tests if any are chosen, or else what the targets suggest.
    pub fn workload(&self, func: Option<&str>, session: &Session) -> Result<Workload, Error> {
        match func {
            Some(pattern) => Ok(Workload::Functions(pattern.to_owned())),
            None if self.to_arguments().is_empty() => session.natural_workload(),
            None => Ok(Workload::Tests),
        }
    }

    /// These flags as a test binary takes them.
    pub fn to_arguments(&self) -> Vec<String> {
        let flags = [
            ("run", self.run.as_deref()),
            ("skip", self.skip.as_deref()),
            ("short", self.short.then_some("true")),
        ];
        flags.into_iter().filter_map(|(name, value)| Some(format!("-test.{name}={}", value?))).collect()
    }
}
