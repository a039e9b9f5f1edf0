//! The files in `pass/` are valid Go. In those of `fail/`, each wrong line ends with `// ERROR "text"`.
//! gc agrees on which lines are wrong.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use zhbox_frontend::ast::visit::{Node, walk_block};
use zhbox_frontend::{Mode, Program};

use crate::{PACKAGE, errors, file, package, properties};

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
    static TEXTS: LazyLock<Vec<String>> =
        LazyLock::new(|| sources("pass").into_iter().chain(sources("fail")).map(|(_, text)| text).collect());
    static REFUSED: AtomicUsize = AtomicUsize::new(0);
    /// Each edit overwrites one word of a file with another.
    fn holds(which: usize, edits: Vec<(usize, usize)>) -> bool {
        let text = &TEXTS[which % TEXTS.len()];
        let words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        let mut damaged = words.clone();
        edits.iter().for_each(|(to, from)| damaged[to % words.len()] = words[from % words.len()]);
        let program = package(vec![file(&damaged.concat())]);
        let found = program.check_all();
        REFUSED.fetch_add(usize::from(!found.is_empty()), Relaxed);
        found
            .iter()
            .all(|it| program.text(it.span).len() <= text.len() * 2 && program.position(it.span).line > 0)
    }
    properties(200 * TEXTS.len() as u64).quickcheck(holds as fn(_, _) -> _);
    assert!(REFUSED.load(Relaxed) > 500);
}
