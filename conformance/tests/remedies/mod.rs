//! Advice is true: following the remedy for each cause makes a bill fall. `data/remedies.txt` has the cases.

use std::fs;

use zhbox_driver::{Measured, Options, Session, TestEvent, in_parallel, parse_rules};
use zhbox_ir::plan::Cause;
use zhbox_vm::Config;

const CASES: &str = include_str!("../../data/remedies.txt");

/// Their remedies are changes to go2cs's own C#, which no Go source and no rule can make.
const BEYOND_GO: [Cause; 2] = [Cause::HandOwned, Cause::HandOwnedCaller];

struct Case<'a> {
    cause: Cause,
    /// Before and after.
    rules: [&'a str; 2],
    files: &'a str,
}

fn parse(text: &str) -> Case<'_> {
    let (heading, files) = text.split_once('\n').unwrap();
    let (name, rules) = match heading.split_whitespace().collect::<Vec<_>>()[..] {
        [name, before, after] => (name, [before, after]),
        _ => (heading.trim(), ["2026-08"; 2]),
    };
    let cause = Cause::ALL.iter().find(|cause| format!("{cause:?}") == name);
    Case { cause: *cause.unwrap_or_else(|| panic!("there is no cause {name}")), rules, files }
}

/// The bill of `main`, or of the case's test, with the lines that are marked `kept` and without those marked `dropped`.
fn bill(files: &str, rules: &str, [kept, dropped]: [char; 2]) -> Measured {
    let dir = tempfile::tempdir().unwrap();
    for file in format!("go.mod --\nmodule m\ngo 1.23\n-- main.go --\npackage main\n{files}").split("\n-- ") {
        let (name, text) = file.split_once(" --\n").unwrap();
        let lines = text.lines().filter(|line| !line.starts_with(dropped));
        let text: String = lines.flat_map(|line| [line.trim_start_matches(kept), "\n"]).collect();
        fs::create_dir_all(dir.path().join(name).parent().unwrap()).unwrap();
        fs::write(dir.path().join(name), text).unwrap();
    }
    let file = dir.path().join(rules);
    let rules = parse_rules(if file.exists() { file.to_str().unwrap() } else { rules }).unwrap();
    let options = Options { dir: dir.path().to_owned(), rules, ..Options::default() };
    let session = Session::open(options, &[".".into()], &|_| {}).unwrap();
    if !files.contains("_test.go") {
        return session.cost_of_main(&Config::default(), &mut |_, _| {}).unwrap().1.unwrap();
    }
    let mut found = None;
    session.test_package(&session.targets()[0], &Config::default(), &mut |event| {
        if let TestEvent::Measured(measured) = event {
            found = Some(*measured);
        }
    });
    found.unwrap()
}

fn fault(&Case { cause, rules, files }: &Case) -> Option<String> {
    let (before, after) = (bill(files, rules[0], ['-', '+']), bill(files, rules[1], ['+', '-']));
    let mut links = before.chains.values().flat_map(|chain| &chain.links);
    if !links.any(|link| (link.cause, link.remedy) == (cause.tag(), cause.remedy())) {
        return Some(format!("{cause:?} is in no chain of {:#?}", before.chains));
    }
    let (before, after) = (before.bill.total(), after.bill.total());
    let falls = after.counted < before.counted && after.bytes < before.bytes;
    (!falls).then(|| format!("{cause:?}: to {} takes {before:?} to {after:?}", cause.remedy()))
}

#[test]
fn following_each_remedy_makes_the_bill_fall() {
    let text = CASES.replace('\r', "");
    let cases: Vec<Case> = text.split("\n== ").skip(1).map(parse).collect();
    let mut caseless = Cause::ALL.to_vec();
    caseless.retain(|&cause| cases.iter().all(|case| case.cause != cause));
    assert_eq!(caseless, BEYOND_GO, "each cause needs a case");
    let faults: Vec<String> = in_parallel(&cases, None, fault).into_iter().flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
