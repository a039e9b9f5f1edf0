//! What Go is asked about at one time: a package's code, or its tests.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::OnceLock;

use zhbox_frontend::{FileId, PackageId, Program};

use super::Asker;

/// The files of a package that are tests, or those that are not.
pub(super) struct Part<'p> {
    pub path: &'p str,
    pub dir: &'p Path,
    pub is_tests: bool,
    /// Those of the package's own code too, if this is its tests.
    pub file_names: Vec<&'p str>,
    /// It changes with anything in the program that could change Go's answers.
    pub fingerprint: u64,
}

/// The fingerprints of a package's code and of its tests.
#[derive(Default)]
struct Fingerprints([OnceLock<u64>; 2]);

impl<'p> Part<'p> {
    pub fn all(program: &'p Program) -> Vec<Part<'p>> {
        let first_files = program
            .packages()
            .iter()
            .flat_map(|&package| [false, true].map(|is_tests| real_files(program, package, is_tests).next()));
        let mut parts: Vec<_> = first_files.flatten().map(|file| Part::of(program, file)).collect();
        parts.sort_by_key(|part| (part.is_tests, part.path));
        parts.dedup_by_key(|part| part.fingerprint);
        parts
    }

    /// A package's external tests are a part of its tests.
    pub fn of(program: &'p Program, file: FileId) -> Part<'p> {
        let (package, is_tests) = (program.file_package(file), program.file(file).is_test);
        let source = program.package(package);
        let is_external = is_tests && program.package_name(package).as_str().ends_with("_test");
        let path = source.path.strip_suffix("_test").filter(|_| is_external).unwrap_or(&source.path);
        let external = is_tests.then(|| program.package_by_path(&format!("{path}_test"))).flatten();
        let packages = program.package_by_path(path).into_iter().chain(external);
        let kinds =
            || packages.clone().flat_map(|it| [(it, false), (it, true)]).filter(|it| is_tests || !it.1);
        let files = kinds().flat_map(|(package, is_tests)| real_files(program, package, is_tests));
        Part {
            path,
            dir: &source.dir,
            is_tests,
            file_names: files.filter_map(|file| program.file(file).path.file_name()?.to_str()).collect(),
            fingerprint: hash_of(Vec::from_iter(
                kinds().map(|(it, is_tests)| fingerprint(program, it, is_tests)),
            )),
        }
    }

    /// What tells it from the other parts that the cache may hold.
    pub fn identity(&self, asker: &Asker) -> u64 {
        hash_of((
            asker.version.to_string(),
            &asker.goos,
            &asker.tags,
            self.path,
            self.is_tests,
            &self.file_names,
        ))
    }
}

fn real_files(program: &Program, package: PackageId, is_tests: bool) -> impl Iterator<Item = FileId> {
    let is_wanted =
        move |&file: &FileId| !program.file(file).is_replacement && program.file(file).is_test == is_tests;
    program.package_files(package).iter().copied().filter(is_wanted)
}

/// The standard library goes with Go's version, so it is not read through.
fn fingerprint(program: &Program, package: PackageId, is_tests: bool) -> u64 {
    *program.memo::<Fingerprints>(package).0[usize::from(is_tests)].get_or_init(|| {
        let (source, mut hasher) = (program.package(package), DefaultHasher::new());
        (&source.path, is_tests).hash(&mut hasher);
        for file in real_files(program, package, is_tests) {
            let text = &program.file(file).text;
            text.len().hash(&mut hasher);
            if !source.is_std {
                (text, format!("{:?}", source.version)).hash(&mut hasher);
                let imports =
                    program.file_ast(file).imports.iter().filter_map(|it| source.imports.get(&it.path));
                let outside_std = imports.filter(|&&import| !program.package(import).is_std);
                outside_std.for_each(|&import| fingerprint(program, import, false).hash(&mut hasher));
            }
        }
        hasher.finish()
    })
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
