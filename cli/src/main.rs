//! The `zhbox` command. This is the only crate that prints or exits.

#![forbid(unsafe_code)]

mod args;
mod commands;
mod report;
mod status;

use crate::status::Status;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let cli = args::parse();
    let run = || commands::run(cli.command).unwrap_or_else(|failure| failure.report());
    let status = zhbox_driver::with_deep_stacks(run).unwrap_or_else(|why| {
        report::error(why);
        Status::Unfinished
    });
    zhbox_host::exit(status.code())
}
