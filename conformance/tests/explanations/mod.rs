//! `explain` answers for every object in a bill.

use std::collections::BTreeSet;
use std::path::Path;

use zhbox_costmodel::bill::Location;
use zhbox_driver::{Call, Options, Session, Source};
use zhbox_frontend::Span;
use zhbox_vm::Config;

/// Between them they have most families of operations.
const PACKAGES: [&str; 8] =
    ["adapters", "boxes", "captures", "equality", "everyday", "generics", "handowned", "text"];

/// This arises only for some type that an interface holds, which the line does not name.
const KNOWN_FAILURES: [&str; 1] = ["equality.go:78: compare-arrays"];

#[test]
fn each_site_of_the_probes_is_among_the_operations_of_its_line() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/probes");
    let session = Session::open(
        Options { dir, ..Options::default() },
        &PACKAGES.map(|name| format!("./{name}")),
        &|_| {},
    )
    .unwrap();
    let program = session.whole_program(Source::Replaced, false).unwrap();
    let (mut files, mut explained) = (BTreeSet::new(), BTreeSet::new());
    for &func in program.roots().flat_map(|root| program.package_funcs(root)) {
        let span = program.func_decl(func).span;
        if files.insert(Location::of(&program, span).file) {
            let whole = Span { start: 0, end: program.file(span.file).text.len() as u32, ..span };
            let performed = session.operations(&program, whole);
            explained.extend(
                performed.into_iter().map(|it| (it.location.file, it.location.line, it.operation.name)),
            );
        }
    }
    let (mut sites, mut unexplained) = (0, BTreeSet::new());
    for call in session.cost_of_functions("^Probe", &Config::default(), &mut |_, _| {}).unwrap() {
        let Call::Billed(measured) = call else { continue };
        for (site, _) in measured.bill.by_site().into_iter().filter(|it| files.contains(&it.0.location.file))
        {
            sites += 1;
            if !explained.contains(&(site.location.file.clone(), site.location.line, site.operation.as_str()))
            {
                let file = Path::new(&*site.location.file).file_name().unwrap().display();
                unexplained.insert(format!("{file}:{}: {}", site.location.line, site.operation));
            }
        }
    }
    assert!(sites > 200);
    assert_eq!(Vec::from_iter(unexplained), KNOWN_FAILURES);
}
