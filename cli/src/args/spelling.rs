//! Lets flags be spelt as Go spells them.

use std::ffi::OsString;

use clap::CommandFactory;

use super::Cli;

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
            let is_word = command.zip(arg.to_str()).is_some_and(|(command, arg)| is_word(command, arg));
            result.push(if is_word { format!("-{}", arg.display()).into() } else { arg });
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

/// Whether `arg` is a long flag with one dash, such as `-race`, which clap would report as an unknown `-r`.
fn is_word(command: &clap::Command, arg: &str) -> bool {
    let name = arg.strip_prefix('-').and_then(|rest| rest.split('=').next()).unwrap_or_default();
    let is_short = |letter| command.get_arguments().any(|flag| flag.get_short() == Some(letter));
    let start: Vec<char> = name.chars().take(2).filter(char::is_ascii_alphabetic).collect();
    start.len() == 2 && !name.starts_with('-') && !start.into_iter().all(is_short)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use clap::Parser;

    use super::*;
    use crate::args::Command;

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
