//! The flags of the `go` command that act before any other: `-C`, and those that zhbox refuses.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use super::Cli;
use super::spelling::respelt;

/// Why each group of flags has no meaning here.
const REFUSED: [(&[&str], &str); 5] = [
    (
        &["race", "msan", "asan"],
        "zhbox runs goroutines in turn on one thread, and has no detector; use `go test` for that",
    ),
    (
        &["cover", "covermode", "coverpkg", "coverprofile"],
        "zhbox does not measure coverage; use `go test` for that",
    ),
    (&["memprofile", "memprofilerate"], "--pprof FILE writes a profile of what converted code allocates"),
    (&["cpuprofile", "blockprofile", "mutexprofile", "trace"], "zhbox's times say nothing of Go's or .NET's"),
    (&["fuzz", "fuzztime"], "zhbox runs only the seeds of a fuzz test"),
];

/// Reads the command line, and goes to the folder that it names. Bad usage ends the process.
pub fn parse() -> Cli {
    let mut args = respelt(std::env::args_os());
    let rest = args.split_off(args.iter().position(|arg| arg == "--").unwrap_or(args.len()));
    args.retain(|arg| refused(arg).is_none_or(|(_, value, _)| value != Some("false")));
    if let Some((name, _, why)) = args.iter().find_map(refused) {
        Cli::command().error(ErrorKind::UnknownArgument, format!("-{name} is not supported: {why}")).exit();
    }
    // Other flags name files from there, and those are checked as they are read.
    let apart =
        args.array_windows().find(|[flag, _]| flag == "--directory").map(|[_, folder]| folder.clone());
    let joined =
        || args.iter().find_map(|arg| arg.to_str()?.strip_prefix("--directory=").map(OsString::from));
    if let Some(folder) = apart.or_else(joined)
        && let Err(error) = std::env::set_current_dir(&folder)
    {
        Cli::command().error(ErrorKind::InvalidValue, format!("-C {}: {error}", folder.display())).exit();
    }
    Cli::parse_from(args.into_iter().chain(rest))
}

/// The name and the value of a flag that is refused, and the reason.
fn refused(arg: &OsString) -> Option<(&str, Option<&str>, &'static str)> {
    let flag = arg.to_str()?.strip_prefix("--")?.trim_start_matches("test.");
    let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
    REFUSED.iter().find(|(names, _)| names.contains(&name)).map(|&(_, why)| (name, value, why))
}
