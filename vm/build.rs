//! Turns on threaded dispatch where the compiler can be relied on to make tail calls.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    let is = |name, values: &[&str]| std::env::var(name).is_ok_and(|value| values.contains(&&*value));
    if is("OPT_LEVEL", &["2", "3"]) && is("CARGO_CFG_TARGET_ARCH", &["x86_64", "aarch64"]) {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
