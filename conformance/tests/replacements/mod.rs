//! The names that the Go replacements use are known, even in functions that no other test runs.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use zhbox_costmodel::Classes;
use zhbox_ir::Rule;
use zhbox_ir::emit::all_operations;

fn go_files(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { go_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == "go")).collect()
}

/// Checks the name that `pattern` captures, wherever it matches.
fn expect_known(pattern: &str, is_known: impl Fn(&str) -> bool) {
    let (pattern, mut uses) = (Regex::new(pattern).unwrap(), 0);
    for path in go_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../driver/go")) {
        for found in pattern.captures_iter(&fs::read_to_string(&path).unwrap()) {
            assert!(is_known(&found[1]), "{}: `{}` names nothing", path.display(), &found[0]);
            uses += 1;
        }
    }
    assert!(uses > 0, "nothing matches {pattern}");
}

#[test]
fn each_rule_is_in_the_catalogue() {
    expect_known(r#"\bRule\("([^"]*)"\)"#, |name| name == "go" || Rule::named(name).is_some());
}

#[test]
fn each_class_is_in_the_table() {
    expect_known(r#"\bChargeClass[^("\n]*\("([^"]*)""#, |name| Classes::names().any(|it| it == name));
}

#[test]
fn each_operation_is_declared() {
    expect_known(r"(?m)^//zhbox:(?:operation|part-of) *(\S*)", |name| {
        all_operations().any(|it| it.name == name)
    });
}
