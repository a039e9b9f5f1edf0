//! The verdicts and the IR of the small packages in `data/snapshots`, so that a change to either shows in review.
//!
//! `INSTA_UPDATE=always` rewrites the snapshots. Hold each change against the C# that go2cs emits for that package.

use std::fs;
use std::path::Path;

use zhbox_driver::{Options, Session, Source, parse_rules};
use zhbox_ir::plan::Unit;

/// What the JIT does is no part of the C#.
const RULES: &str = "2026-08,-jit-escape";

/// A line for everything that is or could be boxed, with the tags of its chain.
fn verdicts(session: &Session) -> String {
    let program = session.whole_program(Source::Real, false).unwrap();
    let planner = session.planner(&program);
    let funcs = program.roots().flat_map(|root| program.package_funcs(root));
    let line = |topic: zhbox_ir::plan::Topic| {
        let (line, subject) = (program.position(topic.span).line, topic.subject);
        let chain: String =
            planner.chain(subject).iter().map(|it| format!(" <- {}", it.reason.cause.tag())).collect();
        format!("{line}: {} {}{chain}\n", planner.describe(subject), planner.verdict(subject))
    };
    funcs.flat_map(|&func| planner.topics_of(Unit::Func(func))).map(line).collect()
}

#[test]
fn verdicts_and_ir_are_as_reviewed() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/snapshots");
    let packages =
        fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    for package in packages {
        let options =
            Options { dir: package.clone(), rules: parse_rules(RULES).unwrap(), ..Options::default() };
        let session = Session::open(options, &[".".into()], &|_| {}).unwrap();
        insta::with_settings!({ snapshot_path => package, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!("verdicts", verdicts(&session));
            insta::assert_snapshot!("ir", session.ir(false, None).unwrap().join("\n\n"));
        });
    }
}
