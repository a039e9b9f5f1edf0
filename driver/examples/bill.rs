//! Bills a Go program from Rust: `cargo run -p zhbox-driver --example bill -- main.go`.

use zhbox_driver::{Error, Options, Session};
use zhbox_vm::Config;

fn main() -> Result<(), Error> {
    let targets: Vec<String> = std::env::args().skip(1).collect();
    let session = Session::open(Options::default(), &targets, &|_| {})?;
    let (outcome, measured) = session.cost_of_main(&Config::default(), &mut |_, _| {})?;
    println!("{}", outcome.stop);
    for (line, tally) in measured.iter().flat_map(|measured| measured.bill.by_line()) {
        println!("{line}: {} objects, {} bytes", tally.cost.counted, tally.cost.bytes);
    }
    Ok(())
}
