//! Ranks pairs of instructions by the share of the interpreter's jumps that fusing each would save.

use std::collections::HashMap;

use clap::Parser;
use zhbox_driver::{Options, Session};
use zhbox_vm::{Config, Engine, Stop, take_pairs};

/// Counts the pairs of instructions that programs run
#[derive(Parser)]
struct Args {
    /// The folder of a main package, and then its arguments, separated by commas
    #[arg(required = true)]
    programs: Vec<String>,
    /// The least mean share that is printed, in percent
    #[arg(long, default_value_t = 0.25)]
    least: f64,
}

/// A type's name without the paths in it.
fn short(name: &str) -> String {
    name.split_inclusive(['<', ' ']).filter_map(|part| part.rsplit("::").next()).collect()
}

fn main() -> Result<(), zhbox_driver::Error> {
    let Args { programs, least } = Args::parse();
    let mut shares = HashMap::<_, Vec<f64>>::new();
    for program in &programs {
        let args: Vec<_> = program.split(',').map(str::to_owned).collect();
        let session =
            Session::open(Options { dir: args[0].clone().into(), ..Options::default() }, &[], &|_| {})?;
        let config = Config { args: args[1..].to_vec(), engine: Engine::Unfused, ..Config::default() };
        assert_eq!(session.run(&config, &mut |_, _| {})?.stop, Stop::Exit(0), "{program}");
        let counts = take_pairs();
        let total: u64 = counts.iter().map(|counted| counted.1).sum();
        for (pair, count) in counts {
            shares.entry(pair.map(short)).or_default().push(100.0 * count as f64 / total as f64);
        }
    }
    // A branch ends its block, and no pair reaches into the next.
    shares.retain(|[first, _], _| !first.is_empty() && !first.starts_with("Branch"));
    let mean = |shares: &[f64]| shares.iter().sum::<f64>() / programs.len() as f64;
    let mut ranked: Vec<_> = shares.into_iter().map(|(pair, shares)| (mean(&shares), pair)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (share, [first, second]) in ranked.into_iter().take_while(|row| row.0 >= least) {
        println!("{share:5.2}%  {first} => {second}");
    }
    Ok(())
}
