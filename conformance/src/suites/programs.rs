//! Small programs that exercise the replacement packages. Each must print its `.out` file, which is what it
//! prints under Go, without tracebacks and followed by its exit status.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

use super::{Selection, guarded, in_parallel, run_program};
use crate::Case;

/// A program that holds this line behaves the same when converted, and is run that way too.
const ALSO_CONVERTED: &str = "// Converted code does the same.";
const SECONDS: u64 = 60;

pub(super) fn run(selection: &Selection) -> Vec<Case> {
    let root = crate::in_crate("data/programs");
    let files = fs::read_dir(&root).into_iter().flatten().flatten();
    let mut names: Vec<_> = files.map(|file| file.file_name().display().to_string()).collect();
    names.retain(|name| name.ends_with(".go") && selection.takes(name));
    names.sort();
    in_parallel(&names, |name| {
        let converted = fs::read_to_string(root.join(name)).is_ok_and(|text| text.contains(ALSO_CONVERTED));
        let case = |rules| Case {
            name: format!("{name} {rules}"),
            result: guarded(|| judge(selection, rules, &root, name)),
        };
        ["go"].into_iter().chain(converted.then_some("2026-08")).map(case).collect()
    })
}

fn judge(selection: &Selection, rules: &str, root: &Path, name: &str) -> Result<(), String> {
    let (stop, output) = run_program(rules, selection, root, name, SECONDS)?;
    let traceback =
        Regex::new(r"(?s)(\[signal [^\n]*\n)?\ngoroutine \d+ \[.*").expect("the pattern is valid");
    let got = format!("{}{stop}\n", traceback.replace(&String::from_utf8_lossy(&output), ""));
    let want =
        fs::read_to_string(root.join(name).with_extension("out")).map_err(|error| error.to_string())?;
    // Each text ends with an empty line, so that neither can pass for the start of the other.
    match got.lines().chain([""]).zip(want.lines().chain([""])).find(|(got, want)| got != want) {
        Some((got, want)) => Err(format!("printed {got:?}, where Go prints {want:?}")),
        None => Ok(()),
    }
}
