//! The `zhbox` command. This is the only crate that prints or exits.

mod args;
mod commands;
mod report;
mod status;

use clap::Parser;

use crate::args::Cli;
use crate::status::Status;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let status = zhbox_driver::with_deep_stacks(|| {
        let cli = Cli::parse_from(args::respelt(std::env::args_os()));
        commands::run(cli.command).unwrap_or_else(|failure| failure.report())
    });
    std::process::exit(Status::code(status))
}
