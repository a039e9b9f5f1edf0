//! Makes Cargo rebuild the crate when an embedded Go file is added, changed or removed.

fn main() {
    println!("cargo::rerun-if-changed=go");
}
