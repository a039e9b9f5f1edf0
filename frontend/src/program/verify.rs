//! Checking packages whole: every body, and what can only be judged once all are known.

use std::sync::atomic::Ordering;

use rayon::prelude::*;

use crate::table::lock;
use crate::*;

fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort();
    diagnostics.dedup();
    diagnostics
}

impl Program {
    /// The errors that [`Program::new`] found, in source order. If there are any, do not go on to lower.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        in_order(self.packages.iter().flat_map(|package| lock(&package.diagnostics).clone()).collect())
    }

    /// Checks every body and initialiser of a package, in parallel. Returns all its errors in source order.
    pub fn check_package(&self, package: PackageId) -> Vec<Diagnostic> {
        let funcs = self.package_funcs(package).par_iter().map(|&func| &self.body(func).diagnostics[..]);
        let inits = self.initializers(package).par_iter().map(|&init| self.init_diagnostics(init));
        let mut found: Vec<_> = funcs.chain(inits).flatten_iter().cloned().collect();
        let declared = lock(&self.packages[package.index()].diagnostics).clone();
        if self.members(package).is_some() {
            let has_errors = !found.is_empty() || !declared.is_empty();
            let is_reported = |cycle: &Diagnostic| declared.iter().any(|old| old.span == cycle.span);
            found.extend(self.init_cycles(package).into_iter().filter(|cycle| !is_reported(cycle)));
            found.extend(check::instantiation_cycle(self, package));
            found.extend(
                self.package_files(package).iter().flat_map(|&file| self.unused_imports(file, has_errors)),
            );
        } else if declared.is_empty() {
            // The package was not checked because of a syntax error in something that it imports.
            found = self.diagnostics();
        }
        found.extend(declared);
        in_order(found)
    }

    /// [`Program::check_package`] for several packages at once.
    pub fn check_packages(&self, packages: &[PackageId]) -> Vec<Diagnostic> {
        in_order(packages.par_iter().flat_map_iter(|&package| self.check_package(package)).collect())
    }

    /// [`Program::check_package`] for every package.
    pub fn check_all(&self) -> Vec<Diagnostic> {
        self.check_packages(self.packages())
    }

    fn unused_imports(&self, file: FileId, has_errors: bool) -> impl Iterator<Item = Diagnostic> {
        let imports = self.file_ast(file).imports.iter().zip(&self.files[file.index()].used_imports);
        imports.filter(|(_, used)| !used.load(Ordering::Relaxed)).filter_map(move |(import, _)| {
            let declared = check::import_target(self, file, import).ok()?.name(self);
            let name = import.name.map_or(declared, |name| name.name);
            // An error may have kept the checker from reaching the use.
            let rest = &self.file(file).text[import.span.end as usize..];
            if name.is_blank() || has_errors && rest.contains(&format!("{name}.")) {
                return None;
            }
            let renaming =
                if name == declared || name == Symbol::DOT { String::new() } else { format!(" as {name}") };
            Some(Diagnostic::new(import.span, format!("{:?} imported{renaming} and not used", import.path)))
        })
    }
}
