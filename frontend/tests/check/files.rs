//! The files in `pass/` are valid Go. In those of `fail/`, each wrong line ends with `// ERROR "text"`.
//! gc agrees on which lines are wrong.

use std::fs;
use std::path::{Path, PathBuf};

use zhbox_frontend::ast::visit::{Node, walk_block};
use zhbox_frontend::{Mode, Program};

use crate::{PACKAGE, errors, file, package};

fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/check").join(folder);
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let mut sources: Vec<_> = paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
    assert!(!sources.is_empty());
    sources.sort();
    sources
}

/// Lowering relies on this: whatever is computed at run time has a proper type.
fn assert_values_are_typed(program: &Program) {
    for &func in program.package_funcs(PACKAGE) {
        let body = program.body(func);
        walk_block(&body.block, &mut |node: Node| {
            let Node::Expr(expr) = node else { return true };
            let (mode, ty) = (body.info.mode(expr.id), body.info.type_of(expr.id));
            assert!(mode == Mode::Nil || !ty.is_untyped(), "{} is untyped", program.position(expr.span));
            mode != Mode::Constant
        });
    }
}

#[test]
fn valid_files_are_accepted_also_with_crlf_and_a_bom() {
    for (path, text) in sources("pass") {
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let program = package(vec![file(&text)]);
            assert_eq!(errors(&program), [], "{}", path.display());
            assert_values_are_typed(&program);
        }
    }
}

#[test]
fn invalid_files_get_exactly_their_errors() {
    for (path, text) in sources("fail") {
        let found = errors(&package(vec![file(&text)]));
        for (line, number) in text.lines().zip(1..) {
            let wanted = line.split_once("// ERROR \"").map(|(_, rest)| rest.trim_end_matches('"'));
            let here: Vec<_> = found.iter().filter(|error| error.0 == number).map(|error| &error.1).collect();
            let is_right =
                wanted.map_or(here.is_empty(), |wanted| here.iter().any(|error| error.contains(wanted)));
            assert!(is_right, "{}:{number}: wanted {wanted:?}, found {here:?}", path.display());
        }
    }
}

#[test]
fn damaged_files_give_errors_that_can_be_shown() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for (_, text) in sources("pass").into_iter().chain(sources("fail")) {
        let words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..150 {
            let mut damaged = words.clone();
            for _ in 0..=random.usize(..3) {
                damaged[random.usize(..words.len())] = words[random.usize(..words.len())];
            }
            let program = package(vec![file(&damaged.concat())]);
            let found = program.check_all();
            refused += usize::from(!found.is_empty());
            for error in found {
                assert!(
                    program.text(error.span).len() <= text.len() * 2 && program.position(error.span).line > 0
                );
            }
        }
    }
    assert!(refused > 500);
}
