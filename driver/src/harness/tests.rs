//! Finds a package's tests as `go test` does, and writes the main package that runs them.

use std::collections::BTreeSet;

use zhbox_frontend::ast::{ExprKind, FuncDecl};
use zhbox_frontend::loader::TestFile;

use super::example::{Expected, expected_output};
use super::{functions, parse};
use crate::Error;
use crate::literal::quoted;

/// The local names of the package under test and of its external tests.
const OWN: &str = "own";
const EXTERNAL: &str = "external";

/// The entries of each table that `testing.MainStart` takes.
#[derive(Default)]
struct Tables {
    tests: String,
    benchmarks: String,
    fuzz_targets: String,
    examples: String,
    /// The qualified name of `TestMain`.
    main: Option<String>,
    used_packages: BTreeSet<&'static str>,
}

/// The text of the main package that runs `files`, the test files of `import_path`.
pub(crate) fn test_main(import_path: &str, files: &[TestFile]) -> Result<String, Error> {
    let mut tables = Tables::default();
    for file in files {
        for func in functions(&parse(&file.source)) {
            tables
                .add(file, func)
                .map_err(|why| Error::Usage(format!("{}: {why}", file.source.path.display())))?;
        }
    }
    let import = |name, path: &str| {
        format!("import {} {}\n", if tables.used_packages.contains(name) { name } else { "_" }, quoted(path))
    };
    let mut imports = import(OWN, import_path);
    if files.iter().any(|file| file.is_external) {
        imports += &import(EXTERNAL, &format!("{import_path}_test"));
    }
    let Tables { tests, benchmarks, fuzz_targets, examples, main, .. } = tables;
    let run = main.map_or("m.Run()".to_owned(), |main| format!("{main}(m)"));
    Ok(format!(
        "package main

import \"os\"
import \"testing\"
{imports}
func main() {{
	m := testing.MainStart(
		[]testing.InternalTest{{\n{tests}		}},
		[]testing.InternalBenchmark{{\n{benchmarks}		}},
		[]testing.InternalFuzzTarget{{\n{fuzz_targets}		}},
		[]testing.InternalExample{{\n{examples}		}},
	)
	{run}
	os.Exit(m.ExitCode())
}}
"
    ))
}

/// The tests, benchmarks, examples and fuzz tests of a file.
pub(crate) fn test_names(file: &TestFile) -> Vec<String> {
    let mut names: Vec<_> =
        functions(&parse(&file.source)).map(|it| it.name.name.as_str().to_owned()).collect();
    names.retain(|name| ["Test", "Benchmark", "Example", "Fuzz"].iter().any(|prefix| is_named(name, prefix)));
    names
}

impl Tables {
    fn add(&mut self, file: &TestFile, func: &FuncDecl) -> Result<(), String> {
        let package = if file.is_external { EXTERNAL } else { OWN };
        let name = func.name.name.as_str();
        let entry = |rest: &str| format!("\t\t\t{{{}, {package}.{name}{rest}}},\n", quoted(name));
        let demand = |ty: &str| match takes(func, ty) {
            true => Ok(entry("")),
            false => Err(format!("wrong signature for {name}, must be: func {name}(*testing.{ty})")),
        };
        if name == "TestMain" && !takes(func, "T") {
            demand("M")?;
            if self.main.replace(format!("{package}.{name}")).is_some() {
                return Err("multiple definitions of TestMain".to_owned());
            }
        } else if is_named(name, "Test") {
            self.tests += &demand("T")?;
        } else if is_named(name, "Benchmark") {
            self.benchmarks += &demand("B")?;
        } else if is_named(name, "Fuzz") {
            self.fuzz_targets += &demand("F")?;
        } else if let Some(Expected { output, is_unordered }) = example(file, func) {
            self.examples += &entry(&format!(", {}, {is_unordered}", quoted(&output)));
        } else {
            return Ok(());
        }
        self.used_packages.insert(package);
        Ok(())
    }
}

fn example(file: &TestFile, func: &FuncDecl) -> Option<Expected> {
    let is_example = is_named(func.name.name.as_str(), "Example")
        && func.ty.params.is_empty()
        && func.ty.results.is_empty();
    let body = func.body.filter(|_| is_example)?;
    expected_output(file.source.text.get(body.start as usize..body.end as usize)?)
}

/// Whether `name` is `prefix`, or `prefix` and a new word: `TestIs` but not `Testify`.
fn is_named(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// Whether `func` takes one `*T` or `*pkg.T`, where `T` is `type_name`, and returns nothing.
fn takes(func: &FuncDecl, type_name: &str) -> bool {
    let ([param], []) = (&func.ty.params[..], &func.ty.results[..]) else { return false };
    let ExprKind::Star(pointee) = &param.ty.kind else { return false };
    let (ExprKind::Ident(name) | ExprKind::Selector { name, .. }) = &pointee.kind else { return false };
    param.names.len() <= 1 && name.name.as_str() == type_name
}
