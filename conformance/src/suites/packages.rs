//! The tests of the public packages of the standard library, with `-short`, under the rules `go`.

use zhbox_driver::{Error, Source, TestEvent, Verdict};
use zhbox_vm::Stop;

use super::{Selection, config, guarded, in_parallel, open, test_events};
use crate::Case;

/// What zhbox does not set out to support.
const EXCUSED_FEATURE: &str = "processes";
const SECONDS: u64 = 300;

pub(super) fn run(selection: &Selection) -> Result<Vec<Case>, Error> {
    let session = open("go", selection.go, ".".into(), "std")?;
    let has_tests =
        |target: &&_| !session.loader(Source::Real).test_files(target).is_ok_and(|files| files.is_empty());
    let is_public = |path: &str| !path.contains("internal") && !path.contains("vendor");
    let chosen = session
        .targets()
        .iter()
        .filter(|target| is_public(&target.import_path) && selection.takes(&target.import_path));
    let paths: Vec<&String> = chosen.filter(has_tests).map(|target| &target.import_path).collect();
    Ok(in_parallel(&paths, |&path| {
        vec![Case { name: path.clone(), result: guarded(|| judge(selection, path)) }]
    }))
}

/// A package passes if no test fails, and more of them pass than are skipped.
fn judge(selection: &Selection, path: &str) -> Result<(), String> {
    let session = open("go", selection.go, ".".into(), path).map_err(|error| error.to_string())?;
    let (events, stop) = test_events(&session, &config(&["-test.short"], SECONDS))?;
    let (mut faults, mut passed, mut skipped) = (Vec::new(), 0, 0);
    for event in events {
        let TestEvent::Ended { test, verdict, .. } = event else { continue };
        match verdict {
            Verdict::Pass => passed += 1,
            Verdict::Fail => faults.push(format!("{test} fails")),
            Verdict::Unsupported(feature) if feature != EXCUSED_FEATURE => {
                faults.push(format!("{test} needs {feature}"))
            }
            Verdict::Skip | Verdict::Unsupported(_) => skipped += 1,
        }
    }
    if let Some(stop) = stop.filter(|stop| *stop != Stop::Exit(0)) {
        faults.insert(0, stop.to_string());
    }
    if passed <= skipped {
        faults.push(format!("{passed} tests pass and {skipped} are skipped"));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}
