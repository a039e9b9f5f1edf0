//! The commands, and the examples in their help. Each group of commands has a module for its flags.

mod bill;
mod compare;
mod diff;
mod go_flags;
mod inspect;
mod lab;
mod shared;
mod spelling;

use clap::{Parser, Subcommand};

pub use self::bill::{BillFlags, CostArgs, GoTestFlags, Grouping, RunArgs, TestArgs};
pub use self::compare::CompareArgs;
pub use self::diff::{DiffArgs, FuzzArgs, SuiteArgs};
pub use self::go_flags::parse;
pub use self::inspect::{CensusArgs, CensusTable, CheckArgs, EnvArgs, ExplainArgs, IrArgs, RulesArgs};
pub use self::lab::{LabFlags, RankArgs, WhatifArgs};
pub use self::shared::{BuildFlags, MachineFlags};

const AFTER_HELP: &str = "\
Examples:
  zhbox test crypto/internal/nistec -run TestAllocations
  zhbox cost ./cmd/tool --html bill.html
  zhbox run main.go -- input.txt

Exit status: 0, fine; 1, a finding; 2, bad usage or invalid Go; 125, zhbox could not finish.";

/// Runs Go as go2cs would convert it, and bills what it allocates on .NET
#[derive(Debug, Parser)]
#[command(name = "zhbox", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run Go tests as converted, and bill each benchmark and AllocsPerRun
    #[command(after_help = "\
Examples:
  zhbox test ./... -run '^$' -bench . --html bills.html
  zhbox test ./codec --bill-tests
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
  zhbox cost ./codec --func '^Sample' --rules 2026-08,-ref-params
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
  zhbox whatif ./codec --func '^Sample' --rules 2026-08 --rules 2026-10
  zhbox whatif ./codec -bench Encode --rules +flat-boxes
  zhbox whatif main.go --rules wider-boxes.toml

Rules that start with + or - change the first --rules, or else 2026-08. One --rules alone is compared with its preset.")]
    Whatif(WhatifArgs),
    /// Order every rule by what it saves, and find the fewest that reach a target
    #[command(after_help = "\
Examples:
  zhbox rank crypto/internal/nistec -run TestAllocations/P256
  zhbox rank ./codec --func '^Sample' --rules 2026-10 --target 2")]
    Rank(RankArgs),
    /// Set saved bills side by side, or hold bills to go2cs's own readings
    #[command(after_help = "\
Examples:
  zhbox compare before.json after.json
  zhbox compare before.json ./codec
  zhbox compare alloc-units-linux.tsv
  zhbox compare go2cs_test_results.json --rules 2026-10")]
    Compare(CompareArgs),
    /// Compare converted code with real Go, and name the cause of each divergence
    #[command(after_help = "\
Examples:
  zhbox diff main.go
  zhbox diff ./codec --func '^Sample'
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
