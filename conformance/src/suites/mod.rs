//! The suites, and what they share: choosing jobs, opening sessions, and running jobs in parallel.

mod errors;
mod language;
mod packages;
mod probes;
mod programs;
mod rules;
mod std_bills;
mod verdicts;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use regex_lite::Regex;
use zhbox_driver::toolchain::Release;
use zhbox_driver::{Error, Options, Session, TestEvent, parse_rules};
use zhbox_ir::Rule;
use zhbox_vm::Config;

use crate::{Case, Score};

const LONGEST_FAULT: usize = 300;

/// A set of cases with one source of answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Suite {
    /// The result, objects and bytes of small functions, as measured on go2cs
    Probes,
    /// The AllocsPerRun calls of standard-library tests, as measured on go2cs
    StdBills,
    /// Programs that exercise the runtime, reflection and files, against what they print under Go
    Programs,
    /// The plan's verdicts on std and on small programs, as go2cs decides them
    Verdicts,
    /// What each rule saves and refuses, the figures that go2cs publishes, and the soundness of the rules
    Rules,
    /// The programs in GOROOT/test, under the rules `go`
    Language,
    /// The tests of public standard packages, with -short, under the rules `go`
    Packages,
    /// The lines marked as errors in the type checker's test data and in GOROOT/test
    Errors,
}

/// Which part of a suite to run.
#[derive(Debug, Clone)]
pub struct Selection {
    /// The release for `language` and `packages`. The tables were measured on one release.
    pub go: Option<&'static Release>,
    /// Only the programs or packages that match.
    pub only: Option<Regex>,
    /// Only about one in so many of them, chosen by name so that the choice is stable.
    pub one_in: u32,
}

impl Default for Selection {
    fn default() -> Self {
        Selection { go: None, only: None, one_in: 1 }
    }
}

impl Suite {
    /// Runs the chosen cases, on all cores.
    pub fn run(self, selection: &Selection) -> Result<Score, Error> {
        let cases = match self {
            Suite::Probes => probes::run(selection),
            Suite::StdBills => std_bills::run(selection),
            Suite::Programs => programs::run(selection),
            Suite::Verdicts => verdicts::run(selection)?,
            Suite::Rules => rules::run(selection),
            Suite::Language => language::run(selection)?,
            Suite::Packages => packages::run(selection)?,
            Suite::Errors => errors::run(selection)?,
        };
        let mut name = self.to_possible_value().expect("no suite is hidden").get_name().to_owned();
        if matches!(self, Suite::Language | Suite::Packages | Suite::Errors) {
            name +=
                &format!("-1.{}", selection.go.unwrap_or(Options::default().default_release()).version.minor);
        }
        Ok(Score::new(name, cases))
    }
}

impl Selection {
    fn takes(&self, name: &str) -> bool {
        let hash = name.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        hash.is_multiple_of(self.one_in) && self.only.as_ref().is_none_or(|only| only.is_match(name))
    }
}

/// What ends the rules of a row that was measured with .NET's default settings.
const WITH_JIT: &str = ",+jit-escape";

fn open(rules: &str, go: Option<&'static Release>, dir: PathBuf, target: &str) -> Result<Session, Error> {
    open_for("linux", rules, go, dir, target)
}

fn open_for(
    goos: &str,
    rules: &str,
    go: Option<&'static Release>,
    dir: PathBuf,
    target: &str,
) -> Result<Session, Error> {
    let mut set = parse_rules(rules)?;
    // The tables' bytes are what the emitted code asks for, unless a row says otherwise.
    set.set(Rule::JitEscape, rules.ends_with(WITH_JIT));
    let options = Options { rules: set, go, goos: goos.into(), dir, ..Options::default() };
    Session::open(options, &[target.to_owned()], &|_| {})
}

fn config(args: &[&str], seconds: u64) -> Config {
    let args = args.iter().map(|&arg| arg.to_owned()).collect();
    let env = ["HOME", "PATH", "TMPDIR"]
        .into_iter()
        .filter_map(|name| Some(format!("{name}={}", std::env::var(name).ok()?)));
    Config { args, env: env.collect(), timeout: Some(Duration::from_secs(seconds)), ..Config::default() }
}

/// Runs the program `name` in `dir`, and gives how it ended and all that it printed.
fn run_program(
    rules: &str,
    selection: &Selection,
    dir: &Path,
    name: &str,
    seconds: u64,
) -> Result<(zhbox_vm::Stop, Vec<u8>), String> {
    let mut output = Vec::new();
    let outcome = open(rules, selection.go, dir.to_owned(), name).and_then(|session| {
        session.run(&config(&[], seconds), &mut |_, bytes| output.extend_from_slice(bytes))
    });
    Ok((outcome.map_err(|error| error.to_string())?.stop, output))
}

/// Runs the tests of the session's one package, and gives their events and how the program ended.
fn test_events(
    session: &Session,
    config: &Config,
) -> Result<(Vec<TestEvent>, Option<zhbox_vm::Stop>), String> {
    let mut events = Vec::new();
    session.test_package(&session.targets()[0], config, &mut |event| events.push(event));
    match events.pop() {
        Some(TestEvent::Finished(result)) => {
            Ok((events, result.map_err(|error| error.to_string())?.map(|outcome| outcome.stop)))
        }
        _ => unreachable!("a package's last event is `Finished`"),
    }
}

/// The result of `job`, where a Rust panic is one more failure and not the end of the suite.
pub(crate) fn guarded<T>(job: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let result = catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err("zhbox panicked".to_owned()));
    result.map_err(|fault| fault.chars().take(LONGEST_FAULT).collect())
}

/// The cases of all `jobs`, in order.
fn in_parallel<J: Sync>(jobs: &[J], run: impl Fn(&J) -> Vec<Case> + Sync) -> Vec<Case> {
    zhbox_driver::in_parallel(jobs, None, run).into_iter().flatten().collect()
}
