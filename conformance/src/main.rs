//! Runs whole suites, which take too long for `cargo test`.

use std::num::NonZero;
use std::process::ExitCode;

use clap::Parser;
use regex_lite::Regex;
use zhbox_conformance::{Selection, Suite};
use zhbox_driver::toolchain::Release;

/// Runs a suite, and lists each case that does not go as its list of known failures says
#[derive(Parser)]
struct Args {
    suite: Suite,
    /// The Go release for `language` and `packages`
    #[arg(long, value_name = "VERSION", value_parser = Release::named)]
    go: Option<&'static Release>,
    /// Only the programs or packages that match
    #[arg(long, value_name = "RE")]
    only: Option<Regex>,
    /// Only a sample of about one in N
    #[arg(long, value_name = "N", default_value = "1")]
    one_in: NonZero<u32>,
}

fn main() -> ExitCode {
    let Args { suite, go, only, one_in } = Args::parse();
    match suite.run(&Selection { go, only, one_in: one_in.get() }) {
        Ok(score) => {
            println!("{score}");
            ExitCode::from(u8::from(!score.is_as_expected()))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
