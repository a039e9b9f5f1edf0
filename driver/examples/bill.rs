//! Bills a Go program from Rust, and prints the root causes of its objects.
//!
//!     cargo run -p zhbox-driver --example bill -- benches/programs/bintrees/main.go

use std::error::Error;

use zhbox_driver::{Options, Session};
use zhbox_vm::Config;

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", report(&std::env::args().skip(1).collect::<Vec<_>>())?);
    Ok(())
}

fn report(targets: &[String]) -> Result<String, Box<dyn Error>> {
    let session = Session::open(Options::default(), targets, &|_progress| {})?;
    let (outcome, measured) = session.cost_of_main(&Config::default(), &mut |_stream, _printed| {})?;
    let measured = measured.ok_or(outcome.stop)?;
    let total = measured.bill.total();
    let mut text = format!("{} objects, {} bytes\n", total.counted, total.bytes);
    for root in measured.by_root_cause().iter().take(3) {
        let why = root.link.map_or(&root.site.object, |link| &link.message);
        text += &format!("{:>9} {}: {why}\n", root.cost.counted, root.line);
    }
    Ok(text)
}

#[test]
fn a_boxed_int_is_a_box_and_a_slot() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("main.go");
    std::fs::write(&file, "package main\nvar kept *int\nfunc main() {\nx := 7\nkept = &x\n}\n").unwrap();
    let text = report(&[file.display().to_string()]).unwrap();
    assert!(text.starts_with("2 objects, 144 bytes\n") && text.contains("main.go:5: local `x`"), "{text}");
}
