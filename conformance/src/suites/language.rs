//! The `// run` programs of `GOROOT/test`. Each must exit with 0, having printed its `.out` file or nothing.

use std::fs;
use std::path::Path;

use zhbox_driver::{Error, Source};
use zhbox_frontend::loader::Config;
use zhbox_vm::Stop;

use super::{Selection, guarded, in_parallel, open, run_program};
use crate::Case;

pub(super) const FOLDERS: [&str; 9] =
    ["", "abi/", "chan/", "dwarf/", "fixedbugs/", "interface/", "ken/", "typeparam/", "typeparam/mdempsky/"];
/// A program that holds one of these tests the system, or gc's own heap and tools, and not the language.
const BEYOND_THE_LANGUAGE: [&str; 13] = [
    "\"C\"",
    "\"net\"",
    "\"os/exec\"",
    "\"runtime/cgo\"",
    "\"runtime/debug\"",
    "\"runtime/pprof\"",
    "\"syscall\"",
    "runtime.AddCleanup",
    "runtime.Breakpoint",
    "runtime.MemProfile",
    "runtime.MemStats",
    "runtime.SetFinalizer",
    "testing.AllocsPerRun",
];
const SECONDS: u64 = 60;

pub(super) fn run(selection: &Selection) -> Result<Vec<Case>, Error> {
    let session = open("go", selection.go, ".".into(), "unsafe")?;
    let root = session.toolchain().goroot.join("test");
    let mut names = Vec::new();
    for folder in FOLDERS {
        let files = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
        names.extend(files.map(|file| format!("{folder}{}", file.file_name().display())));
    }
    let build = session.loader(Source::Real).config();
    names.retain(|name| name.ends_with(".go") && selection.takes(name) && is_chosen(&root.join(name), build));
    names.sort();
    Ok(in_parallel(&names, |name| {
        vec![Case { name: name.clone(), result: guarded(|| judge(selection, &root, name)) }]
    }))
}

/// The line that says how to test a file.
pub(super) fn action(text: &str) -> Option<&str> {
    text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//go:build"))
}

fn is_chosen(file: &Path, build: &Config) -> bool {
    let text = fs::read_to_string(file).unwrap_or_default();
    action(&text) == Some("// run")
        && build.wants_text(&text)
        && !BEYOND_THE_LANGUAGE.iter().any(|word| text.contains(word))
}

fn judge(selection: &Selection, root: &Path, name: &str) -> Result<(), String> {
    let (stop, output) = run_program("go", selection, root, name, SECONDS)?;
    if stop == Stop::Exit(0) && output == fs::read(root.join(name).with_extension("out")).unwrap_or_default()
    {
        return Ok(());
    }
    Err(format!("{stop}, after printing: {}", String::from_utf8_lossy(&output)))
}
