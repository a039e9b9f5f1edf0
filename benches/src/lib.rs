//! The workloads that the benchmarks count: one for each stage, each of which checks its own result.

#![forbid(unsafe_code)]

use std::fs;
use std::path::{Path, PathBuf};

use zhbox_driver::{Checked, Options, Session, Source, parse_rules};
use zhbox_vm::{Config, Stop, Stream};

/// The folder of Go programs. Each has a `main.go`, and prints its `expected.txt`.
pub fn programs_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")
}

/// A session for `target`, which is taken from the folder of programs.
pub fn session(rules: &str, target: &str) -> Session {
    let options = Options { rules: parse_rules(rules).unwrap(), dir: programs_dir(), ..Options::default() };
    Session::open(options, &[target.to_owned()], &|_| {}).unwrap()
}

/// Loads, parses and type-checks the session's targets.
pub fn check(session: &Session, source: Source) -> Checked {
    session.whole_program(source, false).unwrap()
}

/// Runs `program`, the session's one target, and checks what it prints.
pub fn execute(session: &Session, program: &Checked) {
    let mut printed = Vec::new();
    let mut output = |_: Stream, bytes: &[u8]| printed.extend_from_slice(bytes);
    let outcome = session.run_checked(program, &Config::default(), &mut output).unwrap();
    let expected = fs::read_to_string(session.targets()[0].dir.join("expected.txt")).unwrap();
    assert_eq!((outcome.stop, String::from_utf8_lossy(&printed)), (Stop::Exit(0), expected.into()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_program_prints_what_go_prints() {
        for program in fs::read_dir(programs_dir()).unwrap() {
            for rules in ["go", "2026-08"] {
                let session =
                    session(rules, &format!("{}/main.go", program.as_ref().unwrap().file_name().display()));
                execute(&session, &check(&session, Source::Replaced));
            }
        }
    }
}
