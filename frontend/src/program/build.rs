//! Builds a program: parses all files at once, then checks each package as soon as its imports are done.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::{File, Package};
use crate::parser::parse_file;
use crate::table::lock;
use crate::*;

/// A `//go:build` line cannot take a file back beyond this version.
const OLDEST_BY_BUILD_LINE: GoVersion = GoVersion(21);

/// Which packages wait for which.
struct Schedule {
    importers: Vec<Vec<PackageId>>,
    unfinished_imports: Vec<AtomicUsize>,
    /// Whether a syntax error cost the package part of its tree.
    is_partial: Vec<bool>,
}

impl Program {
    /// Parses every file and checks every package-level declaration. Errors are in [`Program::diagnostics`].
    pub fn new(graph: PackageGraph, options: Options) -> Program {
        let mut program = Program { options, ..Program::default() };
        program.declare_universe();
        let mut owners = Vec::new();
        for (id, source) in (0..).map(PackageId).zip(graph.packages) {
            let count = if source.path == "unsafe" { 0 } else { source.files.len() };
            let files = (owners.len()..owners.len() + count).map(|index| FileId(index as u32)).collect();
            owners.extend((0..count).map(|index| (id, index)));
            program.package_ids.push(id);
            program.by_path.entry(source.path.clone()).or_insert(id);
            program.packages.push(Package { source, files, ..Package::default() });
        }
        let is_partial = program.parse_files(&owners);
        program.check_declarations(is_partial);
        program
    }

    /// Returns, for each package, whether part of its tree is missing.
    fn parse_files(&mut self, owners: &[(PackageId, usize)]) -> Vec<bool> {
        let parse = |(id, &(package, index)): (usize, &(PackageId, usize))| {
            parse_file(FileId(id as u32), &self.package(package).files[index].text)
        };
        let trees: Vec<_> = owners.par_iter().enumerate().map(parse).collect();
        let mut is_partial = vec![false; self.packages.len()];
        for (parsed, &(package, index)) in trees.into_iter().zip(owners) {
            is_partial[package.index()] |= parsed.is_partial;
            lock(&self.packages[package.index()].diagnostics).extend(parsed.errors);
            let (source, ast) = (self.package(package), parsed.tree);
            let version = match ast.build_version {
                _ if source.files[index].is_replacement => GoVersion::LATEST,
                Some(version) => version.max(OLDEST_BY_BUILD_LINE),
                None => source.version,
            };
            let used_imports = ast.imports.iter().map(|_| false.into()).collect();
            let (lines, imported) = (OnceLock::new(), OnceLock::new());
            self.files.push(File { package, index, ast, version, lines, imported, used_imports });
        }
        is_partial
    }

    fn check_declarations(&self, is_partial: Vec<bool>) {
        let mut importers = vec![Vec::new(); self.packages.len()];
        for &package in self.packages() {
            self.package(package).imports.values().for_each(|import| importers[import.index()].push(package));
        }
        let unfinished_imports =
            self.packages.iter().map(|package| package.source.imports.len().into()).collect();
        let schedule = Schedule { importers, unfinished_imports, is_partial };
        rayon::scope(|scope| {
            let leaves = self.packages().iter().filter(|&&package| self.package(package).imports.is_empty());
            leaves.for_each(|&package| self.spawn_check(package, &schedule, scope));
        });
    }

    fn spawn_check<'a>(&'a self, package: PackageId, schedule: &'a Schedule, scope: &rayon::Scope<'a>) {
        scope.spawn(move |scope| {
            if schedule.is_partial[package.index()] {
                return;
            }
            check::declarations(self, package);
            for &importer in &schedule.importers[package.index()] {
                if schedule.unfinished_imports[importer.index()].fetch_sub(1, Ordering::AcqRel) == 1 {
                    self.spawn_check(importer, schedule, scope);
                }
            }
        });
    }
}
