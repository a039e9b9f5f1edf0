//! One module for each command, and what they share: from flags to a session and a machine.

mod billing;
mod census;
mod check;
mod compare;
mod completions;
mod cost;
mod diff;
pub mod env;
mod explain;
mod fuzz;
mod ir;
mod lab;
mod rules;
mod run;
mod suite;
mod test;

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use zhbox_driver::toolchain::Release;
use zhbox_driver::{Error, Options, Session, Written};
use zhbox_ir::RuleSet;
use zhbox_vm::Config;

use crate::args::{BuildFlags, Command, MachineFlags};
use crate::report::{self, progress};
use crate::status::{Outcome, Status};

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Test(args) => test::run(&args),
        Command::Cost(args) => cost::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Census(args) => census::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Whatif(args) => lab::whatif(&args),
        Command::Rank(args) => lab::rank(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Suite(args) => suite::run(&args),
        Command::Fuzz(args) => fuzz::run(&args),
        Command::Ir(args) => ir::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::Env(args) => env::run(&args),
        Command::Completions { shell } => completions::run(shell),
    }
}

/// Unless `--rules` names a preset or a file, the Go release that `targets` lead to chooses the preset.
fn options(flags: &BuildFlags, targets: &[String]) -> Result<Options, Error> {
    let defaults = Options::default();
    let tags = flags.tags.iter().flat_map(|tags| tags.split_whitespace()).map(str::to_owned);
    let mut options = Options {
        go: flags.go.as_deref().map(Release::named).transpose()?,
        goroot: flags.goroot.clone(),
        goos: flags.goos.clone(),
        tags: if flags.tags.is_empty() { defaults.tags } else { tags.collect() },
        module_mode: flags.module_mode.clone(),
        notes: note_once,
        compiled: report::progress::compiled,
        ..defaults
    };
    if flags.rules.first().is_none_or(|text| Written::is_relative(text)) {
        options = options.with_preset_of_release(targets);
    }
    if let Some(text) = flags.rules.first() {
        options.rules = Written::parse(text, &options.rules)?.rules;
    }
    Ok(options)
}

/// The options that `targets` get without `--rules`. They say nothing to the user.
fn default_options(flags: &BuildFlags, targets: &[String]) -> Result<Options, Error> {
    let named = BuildFlags { rules: vec![RuleSet::default().to_string()], ..flags.clone() };
    Ok(Options { notes: |_| {}, ..options(&named, targets)? }.with_preset_of_release(targets))
}

/// The flags that lead to recorded `rules` again. They stay unnamed if it was the release `go` that chose them,
/// since a preset that is named would bring its own.
fn flags_for(rules: &str, go: &str, flags: &BuildFlags, targets: &[String]) -> Result<BuildFlags, Error> {
    let default = default_options(flags, targets)?;
    let is_default = default.rules.to_string() == rules
        && default.go.is_some_and(|release| go.parse().ok().and_then(Release::of) == Some(release));
    Ok(BuildFlags { rules: Vec::from_iter((!is_default).then(|| rules.to_owned())), ..flags.clone() })
}

fn note_once(text: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().is_ok_and(|mut said| said.insert(text.to_owned())) {
        report::note(report::words::printable(text));
    }
}

fn open(flags: &BuildFlags, targets: &[String]) -> Result<Session, Error> {
    Session::open(options(flags, targets)?, targets, &progress::fetch_bar())
}

/// The machine's settings. From now on Ctrl-C stops the Go program, and a second one stops zhbox.
fn machine(flags: &MachineFlags, args: Vec<String>) -> Config {
    let variables =
        std::env::vars_os().map(|(name, value)| format!("{}={}", name.display(), value.display()));
    let config = Config {
        seed: flags.seed.unwrap_or_default(),
        args,
        env: variables.collect(),
        max_memory: flags.max_memory,
        optimize: !flags.no_optimize,
        timeout: flags.timeout.filter(|timeout| !timeout.is_zero()),
        ..Config::default()
    };
    let interrupt = config.interrupt.clone();
    // Without the handler Ctrl-C still ends zhbox; it only says less.
    _ = ctrlc::set_handler(move || {
        if interrupt.swap(true, Ordering::Relaxed) {
            std::process::exit(Status::Interrupted.code());
        }
    });
    config
}
