//! Tests of the parser and the checker on programs that import nothing but `unsafe`.

mod constants;
mod files;
mod limits;
mod program;

use quickcheck::{Gen, QuickCheck};
use zhbox_frontend::{GoVersion, Options, PackageGraph, PackageId, PackageSource, Program, SourceFile};

const PACKAGE: PackageId = PackageId(0);

fn file(text: &str) -> SourceFile {
    SourceFile { path: "dir/a.go".into(), text: text.to_owned().into(), ..SourceFile::default() }
}

fn package(files: Vec<SourceFile>) -> Program {
    let source =
        PackageSource { path: "x/p".into(), version: GoVersion::LATEST, files, ..Default::default() };
    Program::new(PackageGraph { packages: vec![source] }, Options::default())
}

/// Each error's line and message.
fn errors(program: &Program) -> Vec<(u32, String)> {
    program.check_all().into_iter().map(|error| (program.position(error.span).line, error.message)).collect()
}

/// A program that must be valid.
fn checked(text: &str) -> Program {
    let program = package(vec![file(text)]);
    assert_eq!(errors(&program), []);
    program
}

/// Tries a property on so many cases, which are the same each time, and shrinks one that fails.
fn properties(cases: u64) -> QuickCheck {
    const LONGEST_LIST: usize = 5;
    QuickCheck::new().rng(Gen::from_size_and_seed(LONGEST_LIST, 1)).tests(cases)
}
