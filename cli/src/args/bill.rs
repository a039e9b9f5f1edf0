//! The flags of `test`, `cost` and `run`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use zhbox_vm::Config;

use super::shared::{BuildFlags, MachineFlags, TestChoice, output_file, switch, test_flags};

/// What every command that bills takes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct BillFlags {
    /// How many rows each table of a bill shows
    #[arg(long, value_name = "N", default_value_t = 8)]
    pub top: usize,
    /// The tables of a bill [default: line, kind and function, and cause where it says more than line]
    #[arg(long, value_name = "TABLE,...", value_delimiter = ',')]
    pub by: Vec<Grouping>,
    /// Show under each line the chain from its boxes to their root cause
    #[arg(long)]
    pub why: bool,
    /// Write a profile for `go tool pprof`
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    pub pprof: Option<PathBuf>,
    /// Write one page with a flame graph and the annotated source
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    pub html: Option<PathBuf>,
    /// Hold each measurement to the ceiling that this file records
    #[arg(long, value_name = "FILE", value_parser = output_file())]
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
    Operation,
}

impl BillFlags {
    /// `config`, with the meters that these flags need.
    pub fn applied_to(&self, config: Config) -> Config {
        Config { count_operations: self.by.contains(&Grouping::Operation), ..config }
    }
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
    #[command(flatten)]
    pub choice: TestChoice,
    /// List the tests that match, and run none
    #[arg(long, value_name = "RE")]
    pub list: Option<String>,
    /// Show every test and its log
    #[arg(short, long)]
    pub verbose: bool,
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
    #[command(flatten)]
    pub billed: BilledFlags,
    /// Accepted so that scripts work; benchmarks always show their objects and bytes
    #[arg(long, hide = true)]
    benchmem: bool,
    /// Accepted so that scripts work; zhbox never runs vet
    #[arg(long, hide = true)]
    vet: Option<String>,
}

/// What is billed in tests, besides each `AllocsPerRun`.
#[derive(Debug, Args)]
pub struct BilledFlags {
    /// Run and bill the benchmarks that match
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    pub bench: Option<String>,
    /// The iterations of each benchmark, as in 100x [default: enough for a steady figure]
    #[arg(long, value_name = "Nx")]
    benchtime: Option<String>,
    /// Bill each test and example whole, with the goroutines that it starts
    #[arg(long)]
    pub bill_tests: bool,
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

impl GoTestFlags {
    /// These flags as a test binary takes them, apart from `-v`.
    pub fn to_arguments(&self) -> Vec<String> {
        let number = |value: Option<u32>| value.map(|value| value.to_string());
        let flags = [
            ("list", self.list.clone()),
            ("failfast", switch(self.failfast)),
            ("fullpath", switch(self.fullpath)),
            ("count", number(self.count)),
            ("parallel", number(self.parallel)),
            ("cpu", self.cpu.clone()),
            ("shuffle", self.shuffle.clone()),
        ];
        [self.choice.to_arguments(), test_flags(flags), self.billed.to_arguments()].concat()
    }
}

impl BilledFlags {
    /// These flags as a test binary takes them.
    pub fn to_arguments(&self) -> Vec<String> {
        let bill_tests = switch(self.bill_tests);
        test_flags([
            ("bench", self.bench.clone()),
            ("benchtime", self.benchtime.clone()),
            ("billtests", bill_tests),
        ])
    }
}
