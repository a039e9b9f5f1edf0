//! The command line: commands, flags and their help.

mod diff;
mod lab;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

pub use self::diff::{DiffArgs, FuzzArgs, SuiteArgs};
pub use self::lab::{RankArgs, WhatifArgs, WorkloadFlags};

const EXIT_STATUSES: &str = "\
Examples:
  zhbox test crypto/internal/nistec -run TestAllocations
  zhbox cost ./parser --func '^Parse' --html bill.html
  zhbox run main.go -- input.txt

Exit status: 0, fine; 1, a finding; 2, bad usage or invalid Go; 125, zhbox could not finish.";

/// Runs Go as go2cs would convert it, and bills what it allocates on .NET
#[derive(Debug, Parser)]
#[command(name = "zhbox", version, after_help = EXIT_STATUSES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run Go tests as converted, and print the bill of each AllocsPerRun
    #[command(after_help = "\
Examples:
  zhbox test crypto/internal/nistec -run TestAllocations
  zhbox test os -run TestWriteStringAlloc --why
  zhbox test ./... -short --rules go
  zhbox test ./codec --budget allocs.toml

The flags of `go test` take one dash or two.")]
    Test(Box<TestArgs>),
    /// Run and bill main, or each function that --func matches
    #[command(after_help = "\
Examples:
  zhbox cost main.go
  zhbox cost ./codec --func '^Encode' --rules 2026-08,-ref-params
  zhbox cost . --pprof bill.pprof && go tool pprof -top bill.pprof")]
    Cost(CostArgs),
    /// Run a program; its rules default to `go`
    #[command(after_help = "\
Examples:
  zhbox run main.go -- input.txt
  zhbox run ./cmd/tool --rules 2026-08")]
    Run(RunArgs),
    /// Type-check every function; with --rules, also lower and verify it
    #[command(after_help = "\
Examples:
  zhbox check ./...
  zhbox check std --rules 2026-08")]
    Check(CheckArgs),
    /// Count which parameters, variables and receivers are boxed, and why
    #[command(after_help = "\
Examples:
  zhbox census std
  zhbox census ./... --table params
  zhbox census std --goos linux,windows,darwin

With several systems, a table has only the rows whose verdicts differ.")]
    Census(CensusArgs),
    /// Show why something is boxed, and what would free it
    #[command(after_help = "\
Examples:
  zhbox explain codec/encode.go:42
  zhbox explain os.File.WriteString
  zhbox explain crypto/internal/nistec/fiat.P224Element.Bytes.out")]
    Explain(ExplainArgs),
    /// Bill a workload under several rule sets, and show what moved
    #[command(after_help = "\
Examples:
  zhbox whatif slices -run TestInsert$ --rules +pack-views,+pack-overloads --ladder
  zhbox whatif ./codec --func '^Encode' --rules 2026-08 --rules 2026-10
  zhbox whatif main.go --rules wider-boxes.toml

Rules that start with + or - change the first --rules, or else 2026-08. One --rules alone is compared with its preset.")]
    Whatif(WhatifArgs),
    /// Order every rule by what it saves, and find the fewest that reach a target
    #[command(after_help = "\
Examples:
  zhbox rank crypto/internal/nistec -run TestAllocations/P256
  zhbox rank ./codec --func '^Encode' --rules 2026-10 --target 2")]
    Rank(RankArgs),
    /// Compare converted code with real Go, and name the cause of each divergence
    #[command(after_help = "\
Examples:
  zhbox diff main.go
  zhbox diff ./codec --func '^Encode'
  zhbox diff ./codec -run TestDecode --rules 2026-08 --rules 2026-10")]
    Diff(DiffArgs),
    /// Run diff on a folder of programs and packages, against a list of expected divergences
    #[command(after_help = "\
Examples:
  zhbox suite guards --update
  zhbox suite guards --rules 2026-08 --rules 2026-10 --shard 1/4 --junit report.xml")]
    Suite(SuiteArgs),
    /// Run diff on generated programs, and shrink what it finds
    #[command(after_help = "\
Examples:
  zhbox fuzz --out findings
  zhbox fuzz --rules 2026-08,+stack-new --count 100000 --seed 7")]
    Fuzz(FuzzArgs),
    /// Print the IR of a package's functions
    #[command(after_help = "\
Examples:
  zhbox ir main.go
  zhbox ir crypto/internal/nistec/fiat --func 'P224Element.*Mul'")]
    Ir(IrArgs),
    /// List the presets and rules, or describe some of them
    #[command(after_help = "\
Examples:
  zhbox rules
  zhbox rules receiver-aliasing stack-new
  zhbox rules 2026-10 --json")]
    Rules(RulesArgs),
    /// Print the Go toolchain in use, fetching it if need be
    #[command(after_help = "\
Examples:
  zhbox env
  zhbox env GOROOT --go 1.26")]
    Env(EnvArgs),
    /// Print a completion script for a shell
    #[command(after_help = "\
Example:
  source <(zhbox completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// What every command that reads Go takes.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Build")]
pub struct BuildFlags {
    /// A preset and changes to it, as in 2026-08,-ref-params; or a .toml file
    #[arg(long, value_name = "RULES", action = clap::ArgAction::Set, num_args = 1, allow_hyphen_values = true)]
    pub rules: Vec<String>,
    /// The Go release: 1.23, 1.24 or 1.26 [default: the preset's, or newer if go.mod needs it]
    #[arg(long, value_name = "VERSION")]
    pub go: Option<String>,
    /// Use the Go installed in this folder
    #[arg(long, value_name = "DIR")]
    pub goroot: Option<PathBuf>,
    /// The system to build for
    #[arg(long, value_name = "OS", default_value = "linux")]
    pub goos: String,
    /// More build tags
    #[arg(long, value_name = "TAG,...", value_delimiter = ',')]
    pub tags: Vec<String>,
    /// Print JSON, one object a line
    #[arg(long, help_heading = "Output")]
    pub json: bool,
}

/// What every command that runs Go takes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Execution")]
pub struct MachineFlags {
    /// Decides scheduling, map order and randomness
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Stop when the Go program needs more memory than this
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = parse_size)]
    pub max_memory: u64,
    /// Stop after this much real time, as in 30s or 2m; 0 means never
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub timeout: Option<Duration>,
    /// Run without the optimiser, which changes nothing but speed
    #[arg(long)]
    pub no_optimize: bool,
}

/// What every command that bills takes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct BillFlags {
    /// How many rows each table of a bill shows
    #[arg(long, value_name = "N", default_value_t = 8)]
    pub top: usize,
    /// The tables of a bill [default: all, but cause only where it says more than line]
    #[arg(long, value_name = "TABLE,...", value_delimiter = ',')]
    pub by: Vec<Grouping>,
    /// Show under each line the chain from its boxes to their root cause
    #[arg(long)]
    pub why: bool,
    /// Write a profile for `go tool pprof`
    #[arg(long, value_name = "FILE")]
    pub pprof: Option<PathBuf>,
    /// Write one page with a flame graph and the annotated source
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Hold each measurement to the ceiling that this file records
    #[arg(long, value_name = "FILE")]
    pub budget: Option<PathBuf>,
    /// Record this run's measurements in the budget file
    #[arg(long, requires = "budget")]
    pub update: bool,
}

/// What the rows of a bill's table stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Grouping {
    Line,
    Cause,
    Kind,
    Function,
}

#[derive(Debug, Args)]
pub struct TestArgs {
    /// Packages, as `go test` takes them [default: .]
    #[arg(value_name = "PKG")]
    pub packages: Vec<String>,
    /// Arguments for the tests themselves; `-args` also starts them
    #[arg(last = true, value_name = "ARGS")]
    pub args: Vec<String>,
    /// How many packages run at once [default: the number of cores]
    #[arg(short = 'p', long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub go_test: GoTestFlags,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
    #[command(flatten)]
    pub bill: BillFlags,
}

/// The flags of `go test` that reach package `testing`.
#[derive(Debug, Args)]
#[command(next_help_heading = "As in go test")]
pub struct GoTestFlags {
    /// Run only the tests and examples that match
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    pub run: Option<String>,
    /// Skip the tests and examples that match
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    pub skip: Option<String>,
    /// List the tests that match, and run none
    #[arg(long, value_name = "RE")]
    pub list: Option<String>,
    /// Show every test and its log
    #[arg(short, long)]
    pub verbose: bool,
    /// Tell long tests to shorten themselves
    #[arg(long)]
    pub short: bool,
    /// Start no test after the first failure
    #[arg(long)]
    pub failfast: bool,
    /// Show whole file names in logs
    #[arg(long)]
    pub fullpath: bool,
    /// Run each test this many times
    #[arg(long, value_name = "N")]
    pub count: Option<u32>,
    /// The most parallel tests that run at once
    #[arg(long, value_name = "N")]
    pub parallel: Option<u32>,
    /// The values of GOMAXPROCS to run under
    #[arg(long, value_name = "N,...")]
    pub cpu: Option<String>,
    /// Shuffle the tests: off, on or a seed
    #[arg(long, value_name = "MODE")]
    pub shuffle: Option<String>,
    /// Run the benchmarks that match
    #[arg(long, value_name = "RE")]
    pub bench: Option<String>,
    /// How long each benchmark runs, as in 1s or 100x
    #[arg(long, value_name = "TIME")]
    pub benchtime: Option<String>,
    /// Show the benchmarks' objects and bytes
    #[arg(long)]
    pub benchmem: bool,
    /// Accepted so that scripts work; zhbox never runs vet
    #[arg(long, hide = true)]
    pub vet: Option<String>,
}

#[derive(Debug, Args)]
pub struct CostArgs {
    /// Files, a folder, an import path or a pattern [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Bill one call of each matching function without parameters, after one to warm up
    #[arg(long, value_name = "RE")]
    pub func: Option<String>,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARGS")]
    pub args: Vec<String>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
    #[command(flatten)]
    pub bill: BillFlags,
}

#[derive(Debug, Args)]
pub struct RunArgs {
    /// A main package: files, a folder or an import path [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARGS")]
    pub args: Vec<String>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    /// Files, folders, import paths, ./... or std [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Check _test.go files too
    #[arg(long)]
    pub tests: bool,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Debug, Args)]
pub struct CensusArgs {
    /// Files, folders, import paths, ./... or std [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Print a row for each verdict, in place of the totals
    #[arg(long)]
    pub table: Option<CensusTable>,
    /// Print the table with tabs between its columns
    #[arg(long, requires = "table", conflicts_with = "json")]
    pub tsv: bool,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum CensusTable {
    /// Whether each pointer parameter is lowered to `ref`
    Params,
    /// Whether each variable whose address is used reverts to the stack
    Locals,
    /// Whether each pointer method takes `ref` or needs its box
    Receivers,
}

#[derive(Debug, Args)]
pub struct ExplainArgs {
    /// FILE:LINE, or PKG.Func, PKG.Type.Method or PKG.global; add .name for one variable of a function
    #[arg(value_name = "WHAT")]
    pub query: String,
    /// Take in _test.go files too
    #[arg(long)]
    pub tests: bool,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Debug, Args)]
pub struct IrArgs {
    /// Files, folders or import paths [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Print only the functions that match
    #[arg(long, value_name = "RE")]
    pub func: Option<String>,
    /// Take in _test.go files too
    #[arg(long)]
    pub tests: bool,
    #[command(flatten)]
    pub build: BuildFlags,
}

#[derive(Debug, Args)]
pub struct RulesArgs {
    /// Rules, or presets whose rules to describe
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Print JSON, one rule a line
    #[arg(long)]
    pub json: bool,
    /// Print the whole manual as Markdown
    #[arg(long, conflicts_with_all = ["names", "json"])]
    pub markdown: bool,
}

#[derive(Debug, Args)]
pub struct EnvArgs {
    /// Print only these values
    #[arg(value_name = "NAME", value_parser = crate::commands::env::NAMES)]
    pub names: Vec<String>,
    #[command(flatten)]
    pub build: BuildFlags,
}

impl GoTestFlags {
    /// These flags as a test binary takes them, apart from `-v`.
    pub fn to_arguments(&self) -> Vec<String> {
        let number = |value: Option<u32>| value.map(|value| value.to_string());
        let switch = |on: bool| on.then(|| "true".to_owned());
        let flags = [
            ("run", self.run.clone()),
            ("skip", self.skip.clone()),
            ("list", self.list.clone()),
            ("short", switch(self.short)),
            ("failfast", switch(self.failfast)),
            ("fullpath", switch(self.fullpath)),
            ("count", number(self.count)),
            ("parallel", number(self.parallel)),
            ("cpu", self.cpu.clone()),
            ("shuffle", self.shuffle.clone()),
            ("bench", self.bench.clone()),
            ("benchtime", self.benchtime.clone()),
            ("benchmem", switch(self.benchmem)),
        ];
        flags.into_iter().filter_map(|(name, value)| Some(format!("-test.{name}={}", value?))).collect()
    }
}

fn parse_size(text: &str) -> Result<u64, String> {
    parse_size::parse_size(text).map_err(|_| "write a size such as 512MiB or 4GiB".to_owned())
}

/// Respells Go's flags (`-run`, `-test.v`, `-short=true`, `-args`) as clap takes them.
pub fn respelt(mut args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut result: Vec<OsString> = args.by_ref().take(2).collect();
    let cli = Cli::command();
    let command = result.get(1).and_then(|name| cli.find_subcommand(name));
    while let Some(arg) = args.next() {
        if arg == "--" || arg == "-args" {
            result.push("--".into());
            break;
        }
        let Some((flag, value)) = command.zip(arg.to_str()).and_then(|(command, arg)| flag_in(command, arg))
        else {
            result.push(arg);
            continue;
        };
        let name = format!("--{}", flag.get_long().unwrap_or_default());
        match (flag.get_action().takes_values(), value) {
            (true, None) => result.extend([Some(name.into()), args.next()].into_iter().flatten()),
            (false, None | Some("true")) => result.push(name.into()),
            (false, Some("false")) => {}
            (_, Some(value)) => result.push(format!("{name}={value}").into()),
        }
    }
    result.extend(args);
    result
}

/// The flag of `command` that `arg` names, and the value after its `=`.
fn flag_in<'a>(command: &'a clap::Command, arg: &'a str) -> Option<(&'a clap::Arg, Option<&'a str>)> {
    let text = arg.strip_prefix('-')?.trim_start_matches('-');
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
    let name = name.strip_prefix("test.").unwrap_or(name);
    let is_named = |flag: &&clap::Arg| {
        flag.get_long() == Some(name) || flag.get_short().is_some_and(|c| name.chars().eq([c]))
    };
    Some((command.get_arguments().find(is_named)?, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn go_test_flags_are_spelt_as_go_spells_them() {
        let line = "zhbox test -run -v a -test.v=true -short=false -count=2 b -timeout 1m30s -args -run x";
        let Command::Test(test) = Cli::parse_from(respelt(line.split(' ').map(OsString::from))).command
        else {
            panic!("not the test command")
        };
        assert_eq!(test.go_test.to_arguments(), ["-test.run=-v", "-test.count=2"]);
        assert!(test.go_test.verbose);
        assert_eq!(test.machine.timeout, Some(Duration::from_secs(90)));
        assert_eq!(
            (test.packages, test.args),
            (vec!["a".into(), "b".into()], vec!["-run".into(), "x".into()])
        );
    }
}
