//! Writes the Go that calls functions for `cost --func`: once to warm up, and once on the bill.

use std::collections::HashSet;

use zhbox_frontend::SourceFile;
use zhbox_frontend::ast::{Decl, File, FuncDecl};

use super::{functions, parse};
use crate::literal::quoted;

/// The event by which the generated main reports a result, after the bill that it belongs to.
pub(crate) const RESULT_EVENT: &str = "result";
/// What real Go's program prints before and after a result.
pub(crate) const REAL_MARK: &str = "\0zhbox result\0";
const CHOICE_VARIABLE: &str = "ZHBOX_CALLS";

/// A function without parameters.
#[derive(Debug)]
pub(crate) struct Callable {
    pub name: String,
    results: usize,
    printer: Printer,
}

/// How results become text. `fmt` takes longer to load than many bills take to make.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Printer {
    /// No result, or one of a predeclared type.
    Basic,
    Fmt,
}

/// The generated source.
pub(crate) struct Calls {
    /// A file for the package itself, which exports a caller of each function.
    pub addition: String,
    pub main: String,
}

/// The name of the package that `sources` make, and its callable functions in source order.
pub(crate) fn callables(sources: &[SourceFile]) -> (String, Vec<Callable>) {
    let files: Vec<File> = sources.iter().map(parse).collect();
    let types = files.iter().flat_map(|file| &file.decls).flat_map(|decl| match decl {
        Decl::Type(specs) => &specs[..],
        _ => &[],
    });
    let shadowed: HashSet<&str> = types.map(|spec| spec.name.name.as_str()).collect();
    let is_callable =
        |func: &&FuncDecl| func.ty.params.is_empty() && !matches!(func.name.name.as_str(), "_" | "init");
    let found = files.iter().flat_map(functions).filter(is_callable).map(|func| {
        let results = func.ty.results.iter().map(|field| field.names.len().max(1)).sum();
        let types = func.ty.results.iter().map(|field| field.ty.as_ident().map_or("", |ty| ty.name.as_str()));
        let is_basic =
            results <= 1 && types.into_iter().all(|name| is_basic(name) && !shadowed.contains(name));
        let printer = if is_basic { Printer::Basic } else { Printer::Fmt };
        Callable { name: func.name.name.as_str().to_owned(), results, printer }
    });
    (files.first().map_or("", |file| file.package.name.as_str()).to_owned(), found.collect())
}

fn is_basic(type_name: &str) -> bool {
    let family = type_name.trim_end_matches(|c: char| c.is_ascii_digit());
    let width = &type_name[family.len()..];
    match family {
        "int" | "uint" => matches!(width, "" | "8" | "16" | "32" | "64"),
        "float" => matches!(width, "32" | "64"),
        _ => {
            matches!(type_name, "bool" | "byte" | "rune" | "string" | "uintptr" | "complex64" | "complex128")
        }
    }
}

/// The variable that makes generated code call only some of its functions. It must be first in the environment.
pub(crate) fn choice(count: usize, chosen: &[usize]) -> String {
    let mut digits = vec!['0'; count];
    chosen.iter().for_each(|&index| digits[index] = '1');
    format!("{CHOICE_VARIABLE}={}", String::from_iter(digits))
}

/// An exported caller of each function.
fn callers(callables: &[Callable]) -> String {
    let caller = |(index, callable): (usize, &Callable)| {
        let results: Vec<String> = (0..callable.results).map(|result| format!("r{result}")).collect();
        let results = results.join(", ");
        let assignment = if results.is_empty() { String::new() } else { format!("{results} := ") };
        format!(
            "\nfunc ZhboxCall{index}() []interface{{}} {{\n\t{assignment}{}()\n\treturn []interface{{}}{{{results}}}\n}}\n",
            callable.name
        )
    };
    callables.iter().enumerate().map(caller).collect()
}

/// The source that bills each of `callables`, which package `name` at `import_path` declares.
pub(crate) fn calls(import_path: &str, name: &str, callables: &[Callable]) -> Calls {
    let measurement = |(index, callable): (usize, &Callable)| {
        let printer = if callable.printer == Printer::Fmt { "fmt.Sprint" } else { "sprint" };
        format!("\tmeasure({index}, {}, target.ZhboxCall{index}, {printer})\n", quoted(&callable.name))
    };
    let measurements: String = callables.iter().enumerate().map(measurement).collect();
    let needs_fmt = callables.iter().any(|callable| callable.printer == Printer::Fmt);
    let main = format!(
        "package main\n\n{}import target {}\n{}\nconst choice = \"{CHOICE_VARIABLE}=\"\n\nfunc main() {{\n{measurements}}}\n",
        if needs_fmt { "import \"fmt\"\n" } else { "" },
        quoted(import_path),
        include_str!("measure.go.txt"),
    );
    Calls { addition: format!("package {name}\n{}", callers(callables)), main }
}

/// A test file for package `name` with which real Go makes the same calls.
pub(crate) fn real_calls(name: &str, callables: &[Callable]) -> String {
    let table: String = (0..callables.len()).map(|index| format!("\tZhboxCall{index},\n")).collect();
    format!(
        "package {name}\n\n{}\nconst zhboxChoice, zhboxMark = {}, {}\n\nvar zhboxCalls = []func() []interface{{}}{{\n{table}}}\n{}",
        include_str!("real.go.txt"),
        quoted(CHOICE_VARIABLE),
        quoted(REAL_MARK),
        callers(callables),
    )
}
