//! Converted code against real Go: the guards, the catalogue of divergences, and a little fuzzing.

mod catalogue;

use std::path::{Path, PathBuf};

use zhbox_driver::diff::Verdict;
use zhbox_driver::diff::suite::{Check, Settings, Suite};
use zhbox_driver::fuzz::{Finding, Fuzzer};
use zhbox_driver::{Options, Session, parse_rules};
use zhbox_ir::{Rule, RuleSet};
use zhbox_vm::Config;

fn guards() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data/guards")
}

/// The checks of the guards that are not as expected.
fn broken_guards(sets: &[&str]) -> Vec<Check> {
    let sets: Vec<RuleSet> = sets.iter().map(|text| parse_rules(text).unwrap()).collect();
    let (options, config) = (&Options::default(), &Config { args: Vec::new(), ..Config::default() });
    let settings = Settings { options, sets: &sets, functions: None, config, jobs: None, progress: &|_| {} };
    let suite = Suite::open(&guards(), None).unwrap();
    let mut checks = suite.run(&suite.cases(None), &settings, &|_| {}).unwrap();
    assert_eq!(checks.len(), 7 * sets.len());
    checks.retain(|check| check.standing.problem().is_some());
    checks
}

#[test]
fn the_guards_hold_under_sound_rules() {
    let broken = broken_guards(&["2026-08", "2026-08,-ref-params", "2026-10", "2026-10,+ref-exported"]);
    let problems: Vec<_> = broken.iter().map(|it| (&it.case, &it.rules, it.standing.problem())).collect();
    assert!(problems.is_empty(), "{problems:#?}");
}

#[test]
fn the_guards_catch_the_bad_rules() {
    let broken = broken_guards(&["2026-08,+copy-box-defer", "2026-08,+naive-byref"]);
    let has = |case: &str, rule| {
        broken
            .iter()
            .any(|it| it.case == case && it.comparison.as_ref().is_some_and(|it| it.causes == [rule]))
    };
    assert!(has("defer_and_go.go", Rule::CopyBoxDefer) && has("nil_timing.go", Rule::NaiveByref));
}

#[test]
fn test_files_do_not_change_a_signature() {
    let options = Options { dir: guards(), ..Options::default() };
    let session = Session::open(options, &["./aliased".into()], &|_| {}).unwrap();
    let [without, with] =
        [false, true].map(|with_tests| session.ir(with_tests, Some(r"aliased\.(set|Seven)$")).unwrap());
    assert!(without[0].contains("ref int"), "{without:?}");
    assert_eq!(without, with);
}

fn fuzz(rules: &str, baseline: Option<&str>, count: u64, checks_go: bool) -> Vec<Finding> {
    let options = Options { rules: parse_rules(rules).unwrap(), ..Options::default() };
    let baseline = baseline.map(|text| parse_rules(text).unwrap());
    let (config, baseline) = (&Config::default(), baseline.as_ref());
    let fuzzer =
        Fuzzer { options: &options, config, baseline, count, checks_go, jobs: None, progress: &|_| {} };
    fuzzer.run().unwrap().findings
}

#[test]
fn fuzzing_rediscovers_divergences_and_explains_them_all() {
    let findings = fuzz("2026-08", None, 1500, true);
    let unexplained: Vec<_> = findings.iter().filter(|it| it.kind.causes().is_empty()).collect();
    assert!(unexplained.is_empty(), "{unexplained:#?}");
    let small = findings.iter().filter(|it| it.kind.causes().len() == 1 && it.source.lines().count() <= 15);
    assert!(small.count() >= 10, "{findings:#?}");
}

#[test]
fn fuzzing_catches_the_bad_rules() {
    let findings = fuzz("2026-08,+copy-box-defer,+naive-byref", Some("2026-08"), 2000, false);
    for rule in [Rule::CopyBoxDefer, Rule::NaiveByref] {
        let found = findings.iter().find(|it| it.kind.causes() == [rule]);
        assert!(found.is_some_and(|it| it.source.lines().count() <= 15), "{}: {found:#?}", rule.name());
    }
}

#[test]
fn fuzzing_finds_nothing_new_under_sound_rules() {
    let mut findings =
        fuzz("2026-10,+stack-new,+dual-receivers,+ref-exported,+inline-arrays", Some("2026-08"), 1000, false);
    findings.retain(|it| it.verdict() != Verdict::Unspecified);
    assert!(findings.is_empty(), "{findings:#?}");
}
