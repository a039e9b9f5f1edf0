//! Fuzzes one stage of the front end for as long as it is asked to.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use zhbox_conformance::{Samples, Stage, front_end_survives};

/// Feeds a stage damaged Go files, and lists the seeds of those that break it
#[derive(Parser)]
struct Args {
    stage: Stage,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How long to go on
    #[arg(long, default_value_t = 600)]
    seconds: u64,
    /// Only print the file that the seed stands for
    #[arg(long)]
    print: bool,
}

fn main() -> Result<ExitCode, zhbox_driver::Error> {
    let Args { stage, seed: first, seconds, print } = Args::parse();
    let samples = Samples::read()?;
    if print {
        print!("{}", samples.mutant(stage, first));
        return Ok(ExitCode::SUCCESS);
    }
    let (start, mut tried, mut failed) = (Instant::now(), 0, 0);
    for seed in (first..).take_while(|_| start.elapsed() < Duration::from_secs(seconds)) {
        tried += 1;
        if let Err(fault) = front_end_survives(&samples.mutant(stage, seed)) {
            failed += 1;
            println!("seed {seed}: {fault}");
        }
    }
    println!("{failed} of {tried} files broke it");
    Ok(ExitCode::from(u8::from(failed > 0)))
}
