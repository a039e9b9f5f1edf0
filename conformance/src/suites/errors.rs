//! Invalid Go: the type checker's test data, and the `// errorcheck` files of `GOROOT/test` that need no flags.
//!
//! Each line that is marked as wrong is a case, and so is each unmarked line on which zhbox reports an error.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use zhbox_driver::{Error, Source};
use zhbox_frontend::loader::{Loader, Request};
use zhbox_frontend::parser::parse_file;
use zhbox_frontend::{FileId, GoVersion, Options, PackageId, PackageSource, Program, SourceFile};

use super::language::{FOLDERS, action};
use super::{Selection, guarded, in_parallel, open};
use crate::Case;

const TYPES_DATA: &str = "src/internal/types/testdata";
const TYPES_FOLDERS: [&str; 4] = ["check", "examples", "fixedbugs", "spec"];
const MARKS: [&str; 4] = ["// ERROR", "/* ERROR", "//ERROR", "// GC_ERROR"];
/// The test data use two builtins that only go/types' own tests have.
const TEST_ONLY_ERRORS: [&str; 2] = ["undefined: assert", "undefined: trace"];

/// A file's path from GOROOT, and a line.
type Line = (PathBuf, u32);

pub(super) fn run(selection: &Selection) -> Result<Vec<Case>, Error> {
    let session = open("go", selection.go, ".".into(), "unsafe")?;
    let loader = session.loader(Source::Real);
    let mut packages = packages(loader);
    packages.retain(|files| selection.takes(&name(&files[0].path)));
    Ok(in_parallel(&packages, |files| {
        guarded(|| judge(loader, files))
            .unwrap_or_else(|fault| vec![Case { name: name(&files[0].path), result: Err(fault) }])
    }))
}

fn name(path: &Path) -> String {
    let short = path.strip_prefix("src/internal").unwrap_or(path);
    short.to_string_lossy().replace('\\', "/")
}

/// The files of each package to check. A folder inside the test data is one package.
fn packages(loader: &Loader) -> Vec<Vec<SourceFile>> {
    let (config, goroot) = (loader.config(), &loader.config().goroot);
    let list = |dir: PathBuf| -> BTreeSet<PathBuf> {
        fs::read_dir(goroot.join(&dir))
            .into_iter()
            .flatten()
            .flatten()
            .map(|e| dir.join(e.file_name()))
            .collect()
    };
    let read = |path: PathBuf| {
        let text = fs::read_to_string(goroot.join(&path)).ok().filter(|text| config.wants_text(text))?;
        path.extension().is_some_and(|end| end == "go").then(|| SourceFile {
            path,
            text: text.into(),
            ..Default::default()
        })
    };
    let data = TYPES_FOLDERS.iter().flat_map(|folder| list(Path::new(TYPES_DATA).join(folder)));
    let data =
        data.map(|path| list(path.clone()).into_iter().chain([path]).filter_map(read).collect::<Vec<_>>());
    let tests = FOLDERS.iter().chain(&["syntax/"]).flat_map(|folder| list(Path::new("test").join(folder)));
    let tests = tests.filter_map(read).filter(|file| action(&file.text) == Some("// errorcheck"));
    data.chain(tests.map(|file| vec![file])).filter(|files| !files.is_empty()).collect()
}

fn judge(loader: &Loader, files: &[SourceFile]) -> Result<Vec<Case>, String> {
    let mut reported = report(loader, files)?;
    let name = |(path, line): &Line| format!("{}:{line}", name(path));
    let mut cases = Vec::new();
    for file in files {
        for (_, number) in file.text.lines().zip(1..).filter(|(line, _)| is_marked(line)) {
            let line = (file.path.clone(), number);
            let result = reported.remove(&line).map(drop).ok_or_else(|| "not reported".to_owned());
            cases.push(Case { name: name(&line), result });
        }
    }
    let unmarked = reported.iter().map(|(line, message)| (name(line), format!("unmarked: {message}")));
    cases.extend(unmarked.map(|(name, fault)| Case { name, result: Err(fault) }));
    Ok(cases)
}

/// Whether a line has a mark, and has not been commented out.
fn is_marked(line: &str) -> bool {
    MARKS.iter().any(|mark| {
        line.find(mark)
            .is_some_and(|at| !line[..at].trim_start().starts_with("//") && !line[..at].ends_with("//"))
    })
}

/// The first error on each line. The loader gets only the imports, since it would stop at the first error.
fn report(loader: &Loader, files: &[SourceFile]) -> Result<BTreeMap<Line, String>, String> {
    let imports = files.iter().flat_map(|file| parse_file(FileId(0), &file.text).tree.imports);
    let is_std = |path: &String| {
        path.starts_with(char::is_lowercase)
            && !path.contains(['.', '\0'])
            && !path.contains("//")
            && loader.config().goroot.join("src").join(path).is_dir()
    };
    let paths: Vec<String> =
        imports.map(|import| import.path).filter(is_std).chain(["unsafe".into()]).collect();
    let roots = loader.targets(&paths).map_err(|error| error.to_string())?;
    let mut graph =
        loader.load(&Request { roots: &roots, ..Request::default() }).map_err(|error| error.to_string())?;

    let flags = files[0].text.lines().next().unwrap_or_default();
    let version = flags.split_once("-lang=").and_then(|(_, version)| GoVersion::parse(version));
    let version = version.unwrap_or(GoVersion(loader.config().version.minor as u16));
    let imports =
        graph.packages.iter().zip(0..).map(|(package, id)| (package.path.clone(), PackageId(id))).collect();
    let package = PackageId(graph.packages.len() as u32);
    graph.packages.push(PackageSource {
        path: "p".into(),
        version,
        files: files.into(),
        imports,
        ..Default::default()
    });

    // gc asks for bodies only once there is no other error, and many files count on that.
    let program =
        Program::new(graph, Options { require_bodies: files[0].text.contains("missing function body") });
    let errors = program.check_package(package).into_iter().rev();
    let errors = errors.filter(|error| !TEST_ONLY_ERRORS.contains(&error.message.as_str()));
    Ok(errors
        .map(|e| ((program.file(e.span.file).path.clone(), program.position(e.span).line), e.message))
        .collect())
}
