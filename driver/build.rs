//! Makes Cargo rebuild the crate when an embedded Go file is added, changed or removed, and looks up the
//! address that Go is fetched from, so that conda's library is neither optimised nor linked.

fn main() {
    println!("cargo::rerun-if-changed=go");
    #[cfg(feature = "fetch")]
    println!(
        "cargo::rustc-env=CONDA_CHANNELS={}",
        rattler_conda_types::ChannelConfig::default().channel_alias
    );
}
