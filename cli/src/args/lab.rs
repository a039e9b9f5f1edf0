//! The flags of `whatif` and `rank`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{ArgAction, Args};
use zhbox_driver::lab::Target;

use super::shared::{BuildFlags, MachineFlags, WorkloadFlags, output_file};

#[derive(Debug, Args)]
#[command(mut_arg("rules", |arg| arg.action(ArgAction::Append).required(true)))]
pub struct WhatifArgs {
    /// Make the changes one at a time, and compare each step with the one before
    #[arg(long)]
    pub ladder: bool,
    #[command(flatten)]
    pub lab: LabFlags,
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
    pub lab: LabFlags,
}

/// What is billed, and how the answer is shown.
#[derive(Debug, Args)]
pub struct LabFlags {
    #[command(flatten)]
    pub workload: WorkloadFlags,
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
    #[arg(long, value_name = "FILE", value_parser = output_file(), help_heading = "Output")]
    pub html: Option<PathBuf>,
}
