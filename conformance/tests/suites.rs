//! All of the measured tables, and a quick part of Go's own tests. The `conformance` binary runs the rest.

mod breakdown;
mod differential;
mod engines;
mod explanations;
mod remedies;
mod replacements;
mod snapshots;

use regex_lite::Regex;
use zhbox_conformance::{Samples, Selection, Stage, Suite, front_end_survives};
use zhbox_driver::toolchain::Release;
use zhbox_driver::{Call, Options, Session};
use zhbox_vm::Config;

fn expect(suite: Suite, selection: Selection) {
    let score = suite.run(&selection).unwrap_or_else(|error| panic!("{error}"));
    assert!(score.is_as_expected(), "\n{score}");
}

#[test]
fn probes_match_go2cs() {
    expect(Suite::Probes, Selection::default());
}

#[test]
fn the_optimiser_changes_no_bill() {
    let dir = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("data/probes");
    let session = Session::open(Options { dir, ..Options::default() }, &["./...".into()], &|_| {}).unwrap();
    let bills = |optimize| {
        let calls =
            session.cost_of_functions("^Probe", &Config { optimize, ..Config::default() }, &mut |_, _| {});
        let billed = |call| {
            let Call::Billed(mut it) = call else { return None };
            // Ids differ from one load of a program to the next.
            it.bill.charges.iter_mut().for_each(|charge| charge.subject = None);
            Some((it.name, it.result, it.bill))
        };
        calls.unwrap().into_iter().filter_map(billed).collect::<Vec<_>>()
    };
    let (optimised, plain) = (bills(true), bills(false));
    assert!(optimised.len() == plain.len() && plain.len() > 100);
    optimised.iter().zip(&plain).for_each(|(optimised, plain)| assert_eq!(optimised, plain));
}

#[test]
fn standard_library_bills_match_go2cs() {
    expect(Suite::StdBills, Selection::default());
}

#[test]
fn programs_print_what_they_do_under_go() {
    expect(Suite::Programs, Selection::default());
}

#[test]
fn verdicts_match_go2cs() {
    expect(Suite::Verdicts, Selection::default());
}

#[test]
fn a_sample_of_the_language_tests_passes() {
    expect(Suite::Language, Selection { one_in: 4, ..Selection::default() });
}

#[test]
fn a_sample_of_the_newest_language_tests_passes() {
    expect(Suite::Language, Selection { one_in: 16, go: Release::all().last(), only: None });
}

#[test]
fn some_standard_packages_pass_their_tests() {
    let only = Regex::new("^(bufio|container/.*|errors|fmt|maps|path|text/template|unicode/utf8)$").ok();
    expect(Suite::Packages, Selection { only, ..Selection::default() });
}

#[test]
fn invalid_go_is_refused_on_the_marked_lines() {
    expect(Suite::Errors, Selection::default());
}

#[test]
fn rules_save_and_refuse_what_their_documents_say() {
    expect(Suite::Rules, Selection::default());
}

#[test]
fn the_front_end_survives_damaged_files() {
    let samples = Samples::read().unwrap();
    for stage in [Stage::Lexer, Stage::Parser, Stage::Checker] {
        for seed in 0..2000 {
            assert_eq!(front_end_survives(&samples.mutant(stage, seed)), Ok(()), "{stage:?}, seed {seed}");
        }
    }
}
