//! Tests of the parser and the checker on programs that import nothing but `unsafe`.

mod constants;
mod files;
mod limits;
mod program;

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

/// A small seeded generator (SplitMix64).
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as usize % bound
    }
}
