//! `zhbox completions`: a script that completes commands, flags, rules and Go releases.

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use zhbox_driver::toolchain::Release;
use zhbox_ir::{Preset, Rule};

use crate::args::Cli;
use crate::status::{Outcome, Status};

pub fn run(shell: Shell) -> Outcome {
    let mut cli = Cli::command().mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        command.mut_args(|arg| with_offers(&name, arg))
    });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "zhbox", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Status::Fine)
}

/// These arguments take more than can be listed, so only the script knows of the lists.
fn with_offers(command: &str, arg: Arg) -> Arg {
    let presets = Preset::ALL.iter().map(|preset| preset.name().to_owned());
    let rules = |sign| Rule::ALL.iter().map(move |rule| format!("{sign}{}", rule.name()));
    let offers: Vec<String> = match (command, arg.get_id().as_str()) {
        ("rules", "names") => presets.chain(rules("")).collect(),
        (_, "rules" | "baseline") => presets.chain(rules("+")).collect(),
        (_, "go") => Release::all().iter().map(|release| format!("1.{}", release.version.minor)).collect(),
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(offers))
}
