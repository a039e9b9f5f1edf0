//! Generated programs give the same results, bills, tracebacks, schedules and stack memory under every engine.

mod generate;

use std::ops::Range;

use zhbox_driver::{Call, Options, Session, parse_rules};
use zhbox_vm::{Config, Engine};

fn compare(seeds: Range<u64>, rounds: u32, rules: &str, engines: &[Engine]) {
    let folder = tempfile::tempdir().unwrap();
    let generated = generate::file(seeds.clone(), rounds);
    let files = [("go.mod", "module programs\ngo 1.23\n"), ("support.go", include_str!("support.go"))];
    for (name, text) in files.into_iter().chain([("generated.go", &*generated)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let options =
        Options { dir: folder.path().into(), rules: parse_rules(rules).unwrap(), ..Options::default() };
    let session = Session::open(options, &[], &|_| {}).unwrap();
    let observe = |engine| {
        let (config, mut printed) = (Config { engine, ..Config::default() }, Vec::new());
        let calls =
            session.cost_of_functions("^Program", &config, &mut |_, bytes| printed.extend_from_slice(bytes));
        let observed = calls.unwrap().into_iter().map(|call| {
            let ending = (call.name().to_owned(), call.result().map(str::to_owned));
            let Call::Billed(mut it) = call else { return (ending, None) };
            // Ids differ from one load of a program to the next.
            it.bill.charges.iter_mut().for_each(|charge| charge.subject = None);
            (ending, Some(it.bill))
        });
        (observed.collect::<Vec<_>>(), String::from_utf8_lossy(&printed).into_owned())
    };
    let (expected, printed) = observe(Engine::Unfused);
    assert!(expected.iter().filter(|it| it.1.is_some()).count() > seeds.count() * 3 / 4, "{printed}");
    for &engine in engines {
        let observed = observe(engine);
        assert_eq!((observed.0.len(), &observed.1), (expected.len(), &printed), "{engine:?} under {rules}");
        for ((ending, bill), expected) in observed.0.iter().zip(&expected) {
            assert_eq!(*ending, expected.0, "{engine:?} under {rules}");
            assert_eq!(*bill, expected.1, "{engine:?} under {rules}, in {}", ending.0);
        }
    }
}

#[test]
fn fused_and_native_code_do_what_plain_bytecode_does() {
    compare(0..40, 30, "go", &[Engine::Fused, Engine::Native]);
    compare(40..80, 30, "2026-08", &[Engine::Fused, Engine::Native]);
}

#[test]
fn native_code_may_arrive_at_any_moment() {
    compare(80..86, 20_000, "2026-08", &[Engine::Tiered]);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_programs_agree() {
    for (first, rules) in (1000..3000).step_by(100).zip(["go", "2026-08"].iter().cycle()) {
        compare(first..first + 100, 30, rules, &[Engine::Fused, Engine::Native]);
    }
}
