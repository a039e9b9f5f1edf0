//! The flags of `compare`.

use std::path::PathBuf;

use clap::{ArgAction, Args};

use super::shared::BatchFlags;

#[derive(Debug, Args)]
#[command(mut_arg("rules", |arg| arg.action(ArgAction::Append)))]
pub struct CompareArgs {
    /// What `test --json` or `cost --json` printed; or go2cs's test output, results or table of allocation units
    #[arg(value_name = "A")]
    pub first: PathBuf,
    /// A second file of zhbox's, or packages to bill now [default: those that A names]
    #[arg(value_name = "B")]
    pub second: Vec<String>,
    /// Arguments for the tests or the program
    #[arg(last = true, value_name = "ARGS")]
    pub args: Vec<String>,
    #[command(flatten)]
    pub batch: BatchFlags,
    /// How many measurements, and sites of each, are shown in detail
    #[arg(long, value_name = "N", default_value_t = 8, help_heading = "Output")]
    pub top: usize,
}
