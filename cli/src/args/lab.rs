//! The flags of `whatif` and `rank`.

use std::ops::Deref;
use std::path::PathBuf;

use clap::{ArgAction, Args};
use zhbox_driver::lab::{Target, Workload};
use zhbox_driver::{Error, Session};

use super::bill::BilledFlags;
use super::shared::{BatchFlags, WorkloadFlags, output_file};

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
    /// Verify and run every rule set by itself
    #[arg(long)]
    pub exhaustive: bool,
    #[command(flatten)]
    pub lab: LabFlags,
}

/// What is billed, and how the answer is shown.
#[derive(Debug, Args)]
pub struct LabFlags {
    #[command(flatten)]
    pub workload: BilledWorkload,
    #[command(flatten)]
    pub batch: BatchFlags,
    /// How many sites, causes and measurements are shown in detail
    #[arg(long, value_name = "N", default_value_t = 8, help_heading = "Output")]
    pub top: usize,
    /// Write one page with charts
    #[arg(long, value_name = "FILE", value_parser = output_file(), help_heading = "Output")]
    pub html: Option<PathBuf>,
}

/// A workload in which benchmarks and whole tests may be billed too.
#[derive(Debug, Args)]
pub struct BilledWorkload {
    #[command(flatten)]
    plain: WorkloadFlags,
    #[command(flatten)]
    billed: BilledFlags,
}

impl BilledWorkload {
    pub fn workload(&self, session: &Session) -> Result<Workload, Error> {
        match &self.plain.func {
            _ if self.billed.to_arguments().is_empty() => self.plain.workload(session),
            Some(_) => {
                Err(Error::Usage("--func cannot go with -bench, -benchtime or --bill-tests".to_owned()))
            }
            None => Ok(Workload::Tests),
        }
    }

    /// The arguments of the program or the test binary. `-bench` alone chooses no tests.
    pub fn to_arguments(&self) -> Vec<String> {
        let no_tests =
            (self.billed.bench.is_some() && !self.billed.bill_tests).then(|| "-test.run=^$".to_owned());
        no_tests.into_iter().chain(self.billed.to_arguments()).chain(self.plain.to_arguments()).collect()
    }
}

impl Deref for BilledWorkload {
    type Target = WorkloadFlags;

    fn deref(&self) -> &WorkloadFlags {
        &self.plain
    }
}
