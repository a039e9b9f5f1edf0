//! Prints `docs/findings.md`.

use std::process::ExitCode;

use clap::Parser;
use regex_lite::Regex;

/// Prices go2cs's open predictions and published counts, and prints the page of findings
#[derive(Parser)]
struct Args {
    /// Only the packages that match
    #[arg(long, value_name = "RE")]
    only: Option<Regex>,
}

fn main() -> ExitCode {
    match zhbox_conformance::findings(Args::parse().only.as_ref()) {
        Ok(page) => {
            print!("{page}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
