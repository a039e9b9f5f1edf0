//! Holds `docs/divergences.md` to real Go and to zhbox. Its results under go2cs were measured on .NET.

use std::collections::BTreeSet;
use std::fs;

use zhbox_driver::diff::{Comparison, Verdict};
use zhbox_driver::lab::Workload;
use zhbox_driver::{Call, Options, Session};
use zhbox_ir::rules::{Family, Outlook};
use zhbox_ir::{Rule, RuleSet};
use zhbox_vm::Config;

const DOCUMENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/divergences.md");
const EXAMPLES: &str = "^[A-Z]";
/// The packages that an example imports, and that the page describes in words.
const IMPORTED: [(&str, &str); 3] = [
    ("driver", "import \"examples/registry\"\nfunc init() { registry.Drivers++ }\nfunc Open() {}"),
    ("registry", "var Count, Drivers int\nfunc Add() int { Count++; return Count }"),
    ("plugin", "import \"examples/registry\"\nvar _ = registry.Add()"),
];

/// The examples as one package, and the two lines that follow each.
fn examples(document: &str) -> (String, Vec<String>) {
    let blocks = document.split("```go").skip(1).map(|rest| rest.split_once("```").unwrap());
    let (code, after): (Vec<_>, Vec<_>) = blocks.unzip();
    let (imports, rest): (Vec<_>, Vec<_>) =
        code.iter().flat_map(|it| it.lines()).partition(|it| it.starts_with("import "));
    let source = format!("package examples\n{}\n{}\n", imports.join("\n"), rest.join("\n"));
    (
        source,
        after.iter().map(|text| text.trim_start().lines().take(2).collect::<Vec<_>>().join("\n")).collect(),
    )
}

fn cost(options: &Options, rules: RuleSet, name: &str) -> String {
    let session = Session::open(Options { rules, ..options.clone() }, &[], &|_| {}).unwrap();
    let calls = session.cost_of_functions(&format!("^{name}$"), &Config::default(), &mut |_, _| {}).unwrap();
    let [Call::Billed(measured)] = &calls[..] else { return "no bill".into() };
    let (total, bound) = (measured.bill.total(), if measured.bill.is_lower_bound() { "≥" } else { "" });
    format!("{} / {bound}{} B", total.counted, total.bytes)
}

fn statement(options: &Options, it: &Comparison) -> String {
    let causes: Vec<_> = it.causes.iter().map(|cause| cause.name()).collect();
    let allowed = if it.verdict == Verdict::Unspecified { ", which the specification allows" } else { "" };
    let [before, after] = [it.rules.clone(), it.cure()].map(|rules| cost(options, rules, &it.name));
    let (go, emitted, causes) = (&it.go.result, &it.emitted.result, causes.join("` and `"));
    let presets = match it.causes.iter().filter_map(|cause| cause.outlook()).max() {
        Some(Outlook::Fixed(preset)) => format!("In the presets before `{}`.", preset.name()),
        Some(Outlook::PartlyFixed) => "In every preset, though go2cs has fixed part of it.".into(),
        Some(Outlook::Unmodelled) => {
            "In the presets for Go 1.23; whether go2cs still has it is unknown.".into()
        }
        Some(Outlook::Open) => "In every preset, and still in go2cs.".into(),
        _ => "In every preset; whether go2cs still has it is unknown.".into(),
    };
    format!(
        "Go gives `{go}` and go2cs `{emitted}`{allowed}. Cost: {before}; with `{causes}`, {after}.\n{presets}"
    )
}

#[test]
fn the_catalogue_is_true_and_has_every_fix() {
    let document = fs::read_to_string(DOCUMENT).unwrap();
    let ((source, stated), folder) = (examples(&document), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("examples.go"), source).unwrap();
    for (package, source) in IMPORTED {
        fs::create_dir(folder.path().join(package)).unwrap();
        fs::write(folder.path().join(package).join("source.go"), format!("package {package}\n{source}\n"))
            .unwrap();
    }
    fs::write(folder.path().join("go.mod"), "module examples\n\ngo 1.23\n").unwrap();
    let options = Options { dir: folder.path().to_owned(), ..Options::default() };
    let (session, mut found) = (Session::open(options.clone(), &[], &|_| {}).unwrap(), Vec::new());
    let workload = Workload::Functions(EXAMPLES.into());
    session.diff(&workload, &[RuleSet::default()], &Config::default(), &mut |it| found.push(it)).unwrap();

    assert_eq!(found.len(), stated.len());
    let pairs = found.iter().map(|it| statement(&options, it)).zip(stated);
    let wrong: Vec<_> =
        pairs.filter(|(is, said)| is != said).map(|(is, said)| format!("-{said}\n+{is}")).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    let shown: BTreeSet<Rule> = found.iter().flat_map(|it| it.causes.clone()).collect();
    let missing: Vec<_> =
        Rule::ALL.iter().filter(|it| it.family() == Family::Fix && !shown.contains(it)).collect();
    assert!(missing.is_empty(), "no example needs {missing:?}");
}
