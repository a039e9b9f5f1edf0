//! Prints `docs/findings.md`, or `docs/earlier-findings.md`.

use std::process::ExitCode;

use clap::Parser;
use regex_lite::Regex;

/// Prices go2cs's open predictions and published counts, and prints the page of findings
#[derive(Parser)]
struct Args {
    /// Only the packages that match
    #[arg(long, value_name = "RE")]
    only: Option<Regex>,
    /// The page on the earlier designs and on October's counts
    #[arg(long)]
    earlier: bool,
}

fn main() -> ExitCode {
    let Args { only, earlier } = Args::parse();
    let page = if earlier { zhbox_conformance::earlier_findings } else { zhbox_conformance::findings };
    match page(only.as_ref()) {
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
