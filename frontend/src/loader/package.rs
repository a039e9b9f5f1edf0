//! Reads the files of one package: the real ones that the build wants, and their replacements.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::header::Header;
use super::{Config, LoadError, Loader, Target, embed, read_bytes, read_dir, read_lossy};
use crate::{EmbedFile, PackageGraph, SourceFile};

/// Stands for the folder of files that are built into zhbox.
const BUILT_IN_DIR: &str = "<zhbox>";

/// A `_test.go` file.
#[derive(Debug)]
pub struct TestFile {
    pub source: SourceFile,
    /// Whether it belongs to the package `p_test`, not to `p`.
    pub is_external: bool,
}

/// A source file and what its header says.
pub(super) struct GoFile {
    pub source: SourceFile,
    pub package: String,
    /// The offset and path of each import.
    pub imports: Vec<(usize, String)>,
}

/// The files of a folder, parted between its package and that package's external tests.
#[derive(Default)]
pub(super) struct Folder {
    pub own: Vec<GoFile>,
    pub external_tests: Vec<GoFile>,
}

/// What became of a file that was considered for the build.
enum Choice {
    Taken { file: GoFile, mentions_cgo: bool },
    NeedsCgo(LoadError),
    Excluded,
}

impl GoFile {
    /// A file of zhbox's own making.
    pub fn built_in(import_path: &str, name: &str, text: Cow<'static, str>) -> GoFile {
        let Header { package, imports, .. } = Header::scan(&text);
        let (package, path) = (package.to_owned(), built_in_path(import_path, name));
        GoFile { source: SourceFile { path, text, is_test: false, is_replacement: true }, package, imports }
    }

    pub fn blame(&self, offset: usize, error: LoadError) -> LoadError {
        error.at(&self.source.path, &self.source.text, offset)
    }

    pub fn embeds(&self, dir: &Path) -> Result<Vec<EmbedFile>, LoadError> {
        let mut embeds = Vec::new();
        if self.imports.iter().any(|(_, path)| path == "embed") {
            for (offset, pattern) in embed::patterns(&self.source.text) {
                for name in embed::files(dir, &pattern).map_err(|error| self.blame(offset, error))? {
                    embeds.push(EmbedFile {
                        pattern: pattern.clone(),
                        data: read_bytes(&dir.join(&name))?,
                        name,
                    });
                }
            }
        }
        Ok(embeds)
    }
}

impl Loader {
    /// The test files of `target`, its own package's first.
    pub fn test_files(&self, target: &Target) -> Result<Vec<TestFile>, LoadError> {
        let Folder { own, external_tests } = self.read_folder(target, true)?;
        let files =
            own.into_iter().map(|file| (file, false)).chain(external_tests.into_iter().map(|f| (f, true)));
        let tests = files.filter(|(file, _)| file.source.is_test);
        Ok(tests.map(|(file, is_external)| TestFile { source: file.source, is_external }).collect())
    }

    /// The real files of `target` other than its tests.
    pub fn source_files(&self, target: &Target) -> Result<Vec<SourceFile>, LoadError> {
        let files = self.read_folder(target, false)?.own.into_iter().map(|file| file.source);
        Ok(files.filter(|file| !file.is_replacement).collect())
    }

    /// Whether any file of `target`, a test included, belongs to the build.
    pub(super) fn has_files(&self, target: &Target) -> Result<bool, LoadError> {
        let (names, config) = self.listing(target)?;
        Ok(names
            .iter()
            .any(|name| matches!(config.read_file(target, name), Ok(Choice::Taken { .. }) | Err(_))))
    }

    pub(super) fn read_folder(&self, target: &Target, with_tests: bool) -> Result<Folder, LoadError> {
        let replacement = self.config.replacements.get(&target.import_path).filter(|_| target.is_std);
        let with_code = !replacement.is_some_and(|replacement| replacement.whole);
        let is_on_disk = replacement.is_none() || ((with_code || with_tests) && target.dir.is_dir());
        let (all_names, config) =
            if is_on_disk { self.listing(target)? } else { (Vec::new(), Cow::Borrowed(&self.config)) };
        let names = all_names.par_iter().filter(|name| if is_test(name) { with_tests } else { with_code });
        let mut choices: Vec<_> = names.map(|name| config.read_file(target, name)).collect();
        for &(name, text) in replacement.iter().flat_map(|replacement| &replacement.files) {
            if self.config.wants_name(name) {
                let path = built_in_path(&target.import_path, name);
                let source = SourceFile { path, text: text.into(), is_test: false, is_replacement: true };
                choices.push(config.choose(source, true));
            }
        }
        let files = taken(target, choices)?;
        if files.is_empty() && !all_names.iter().any(|name| is_test(name)) {
            let why =
                if all_names.is_empty() { "no Go files" } else { "build constraints exclude all Go files" };
            return Err(LoadError::new(format!("{why} in {}", target.dir.display())));
        }
        part_by_package(files)
    }

    /// The names of the Go files of `target` for this system, and the tags that choose among them.
    fn listing(&self, target: &Target) -> Result<(Vec<String>, Cow<'_, Config>), LoadError> {
        if !target.named_files.is_empty() {
            return Ok((target.named_files.clone(), Cow::Borrowed(&self.plain)));
        }
        let files = read_dir(&target.dir)?.into_iter().filter(|entry| !entry.kind.is_dir());
        let (names, others): (Vec<_>, Vec<_>) =
            files.map(|entry| entry.name).partition(|name| self.config.wants_name(name));
        let config = if target.is_std {
            Cow::Borrowed(&self.config)
        } else if others.iter().any(|name| name.ends_with(".s")) {
            let twin = self.twin(target, names.iter().filter(|name| !is_test(name)));
            Cow::Owned(Config { portable_tags: twin.tags, ..self.plain.clone() })
        } else {
            Cow::Borrowed(&self.plain)
        };
        Ok((names, config))
    }
}

impl Config {
    fn read_file(&self, target: &Target, name: &str) -> Result<Choice, LoadError> {
        let path = target.dir.join(name);
        let (text, bad_byte) = read_lossy(&path)?;
        let source = SourceFile { path, text: text.into(), is_test: is_test(name), is_replacement: false };
        // As with `go`, a file named on the command line is built whatever its constraints say.
        match (self.choose(source, target.named_files.is_empty())?, bad_byte) {
            (Choice::Taken { file, .. }, Some(offset)) => {
                Err(file.blame(offset, LoadError::new("invalid UTF-8 encoding")))
            }
            (choice, _) => Ok(choice),
        }
    }

    fn choose(&self, source: SourceFile, obeys_constraints: bool) -> Result<Choice, LoadError> {
        let blame = |offset, message| LoadError::new(message).at(&source.path, &source.text, offset);
        let header = Header::scan(&source.text);
        let is_wanted = !obeys_constraints
            || self.wants_header(&header).map_err(|offset| blame(offset, "malformed //go:build line"))?;
        let Header { go_build, plus_build, package, imports } = header;
        if !is_wanted || package == "documentation" {
            return Ok(Choice::Excluded);
        }
        if let Some(&(offset, _)) = imports.iter().find(|(_, path)| path == "C") {
            return Ok(Choice::NeedsCgo(blame(
                offset,
                "this package needs cgo, which zhbox does not support",
            )));
        }
        let mentions_cgo =
            go_build.map(|(_, line)| line).iter().chain(&plus_build).any(|l| l.contains("cgo"));
        let package = package.to_owned();
        Ok(Choice::Taken { file: GoFile { source, package, imports }, mentions_cgo })
    }
}

/// The files that were taken. Those that need cgo are dropped if the package can do without them.
fn taken(target: &Target, choices: Vec<Result<Choice, LoadError>>) -> Result<Vec<GoFile>, LoadError> {
    let (mut files, mut cgo_error, mut has_fallback) = (Vec::new(), None, target.is_std);
    for choice in choices {
        match choice? {
            Choice::Taken { file, mentions_cgo } => {
                has_fallback |= mentions_cgo;
                files.push(file);
            }
            Choice::NeedsCgo(error) => cgo_error = cgo_error.or(Some(error)),
            Choice::Excluded => {}
        }
    }
    cgo_error.filter(|_| !has_fallback || files.is_empty()).map_or(Ok(files), Err)
}

/// Parts `files`, putting each package's tests after its code as `go test` does.
fn part_by_package(mut files: Vec<GoFile>) -> Result<Folder, LoadError> {
    files.sort_by_key(|file| file.source.is_test);
    let mut folder = Folder::default();
    let mut first: Option<(String, PathBuf)> = None;
    for file in files {
        let continues_own = first.as_ref().is_some_and(|(name, _)| *name == file.package);
        let tested = file.package.strip_suffix("_test").filter(|_| file.source.is_test && !continues_own);
        let name = tested.unwrap_or(&file.package);
        if !name.is_empty() {
            let (expected, path) = first.get_or_insert_with(|| (name.to_owned(), file.source.path.clone()));
            if name != expected {
                let message =
                    format!("found package {name} here, but package {expected} in {}", path.display());
                return Err(LoadError::new(format!("{}: {message}", file.source.path.display())));
            }
        }
        if tested.is_some() { &mut folder.external_tests } else { &mut folder.own }.push(file);
    }
    Ok(folder)
}

fn is_test(name: &str) -> bool {
    name.ends_with("_test.go")
}

fn built_in_path(import_path: &str, name: &str) -> PathBuf {
    format!("{BUILT_IN_DIR}/{import_path}/{name}").into()
}

/// Whether a package outside the standard library has assembly, and so may declare functions without bodies.
pub fn has_assembly(graph: &PackageGraph) -> bool {
    let dirs = graph.packages.iter().filter(|package| !package.is_std).map(|package| &package.dir);
    dirs.flat_map(|dir| read_dir(dir)).flatten().any(|entry| entry.name.ends_with(".s"))
}
