//! The flags that several groups of commands take.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use zhbox_driver::lab::Workload;
use zhbox_driver::{Error, Session};

/// What every command that reads Go takes.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Build")]
pub struct BuildFlags {
    /// A preset and changes to it, as in 2026-08,-ref-params; or a .toml file [default: by the Go release]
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
    /// Go to this folder first
    #[arg(short = 'C', long, value_name = "DIR")]
    pub directory: Option<PathBuf>,
    /// Where other modules come from, as for `go`
    #[arg(long = "mod", value_name = "MODE", value_parser = ["readonly", "vendor", "mod"])]
    pub module_mode: Option<String>,
    /// Accepted so that scripts work; go2cs has no such setting
    #[arg(long, hide = true)]
    pub trimpath: bool,
    /// Print JSON, one object a line
    #[arg(long, help_heading = "Output")]
    pub json: bool,
}

/// What every command that runs Go takes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Execution")]
pub struct MachineFlags {
    /// Decides scheduling, map order and randomness [default: 0; but `run` takes the host's clock and randomness]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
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

/// What every command takes that builds and runs many things side by side.
#[derive(Debug, Args)]
pub struct BatchFlags {
    /// How many runs go on at once [default: the number of cores]
    #[arg(short = 'p', long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

/// What `whatif`, `rank` and `diff` run.
#[derive(Debug, Args)]
pub struct WorkloadFlags {
    /// A main package, which is run; or packages, whose tests are [default: .]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Call each matching function without parameters twice, in place of the program or the tests
    #[arg(long, value_name = "RE", conflicts_with_all = ["run", "skip", "short"])]
    pub func: Option<String>,
    #[command(flatten)]
    tests: TestChoice,
    /// Arguments for the program or the tests
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<String>,
}

/// Which tests run.
#[derive(Debug, Args)]
pub struct TestChoice {
    /// Run only the tests and examples that match
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    pub run: Option<String>,
    /// Skip the tests and examples that match
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    skip: Option<String>,
    /// Tell long tests to shorten themselves
    #[arg(long)]
    pub short: bool,
}

impl WorkloadFlags {
    /// The functions that match, or the tests if any are chosen, or else what the targets suggest.
    pub fn workload(&self, session: &Session) -> Result<Workload, Error> {
        match &self.func {
            Some(pattern) => Ok(Workload::Functions(pattern.clone())),
            None if self.tests.to_arguments().is_empty() => session.natural_workload(),
            None => Ok(Workload::Tests),
        }
    }

    /// The arguments of the program or the test binary.
    pub fn to_arguments(&self) -> Vec<String> {
        [self.tests.to_arguments(), self.args.clone()].concat()
    }
}

impl TestChoice {
    /// These flags as a test binary takes them.
    pub fn to_arguments(&self) -> Vec<String> {
        test_flags([("run", self.run.clone()), ("skip", self.skip.clone()), ("short", switch(self.short))])
    }
}

/// `-test.NAME=VALUE` for each flag that has a value.
pub fn test_flags<const N: usize>(flags: [(&str, Option<String>); N]) -> Vec<String> {
    flags.into_iter().filter_map(|(name, value)| Some(format!("-test.{name}={}", value?))).collect()
}

/// The value of a flag that is on.
pub fn switch(is_on: bool) -> Option<String> {
    is_on.then(|| "true".to_owned())
}

/// A file to write, whose folder must exist. So a slip shows before a long run, and not after.
pub fn output_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.parent() {
        _ if path.is_dir() => Err("it is a folder".to_owned()),
        Some(folder) if !folder.join(".").is_dir() => Err(format!("there is no folder {}", folder.display())),
        _ => Ok(path),
    })
}

fn parse_size(text: &str) -> Result<u64, String> {
    parse_size::parse_size(text).map_err(|_| "write a size such as 512MiB or 4GiB".to_owned())
}
