//! The preset `2026-10` beside the counts that go2cs published on 25 October, from `data/october.tsv`.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use zhbox_costmodel::{AllocsPerRun, Cost};
use zhbox_driver::{Measured, Session, TestEvent, Verdict, in_parallel};
use zhbox_vm::Stop;

use super::excerpt::excerpt;
use super::{config, markdown_table, note, open, subject};
use crate::table::{Row, UNSCORED};

const PRESET: &str = "2026-10";

/// What a test reads, with its bytes for one run; or why it has no reading.
type Reading = Result<(AllocsPerRun, u64), String>;

pub(super) fn section(rows: &[Row]) -> String {
    let mut runs: BTreeMap<_, Vec<Row>> = BTreeMap::new();
    for row in rows {
        runs.entry((&row["package"], &row["goos"], &row["lifted_from"])).or_default().push(row.clone());
    }
    let runs = Vec::from_iter(runs.into_values());
    let readings = in_parallel(&runs, None, |rows| read(rows)).into_iter().flatten();
    let (exact, misses): (Vec<_>, Vec<_>) =
        runs.iter().flatten().zip(readings).partition(|(row, it)| is_exact(row, it));
    let bytes = |(row, reading): &(&Row, Reading)| {
        Some((row["bytes"].parse::<u64>().ok()?, reading.as_ref().ok()?.1))
    };
    let with_bytes: Vec<_> = exact.iter().filter_map(bytes).collect();
    let cells = |(row, reading): &(&Row, Reading)| {
        let upstream = shown(&row["reading"], &row["bytes"]);
        let ours =
            reading.as_ref().map_or(UNSCORED.into(), |(it, bytes)| shown(&figure(*it), &bytes.to_string()));
        vec![subject(row), upstream, ours]
    };
    let miss = |miss: &(&Row, Reading)| {
        let cause = match &miss.1 {
            Ok((reading, _)) => note(miss.0, &figure(*reading)).unwrap_or("Not explained."),
            Err(why) => note(miss.0, UNSCORED).unwrap_or(why),
        };
        [cells(miss), vec![cause.to_owned()]].concat()
    };
    format!(
        "## `2026-10` beside go2cs\n\n\
         These are the tests whose limits go2cs still missed on 25 October 2026, with Go 1.26.10; zhbox reads Go\n\
         1.26.3. A reading is what `AllocsPerRun` returns: objects, or bytes (`B`) if nothing is counted. Bytes for\n\
         one run follow in brackets. Of a test with several calls, the first that allocates is shown.\n\
         `runtime`'s tests are lifted out of their package, whose other tests need gc's internals.\n\n\
         Rows that give a range or a ratio are left out. The preset's last rules were worked out from these same rows,\n\
         so the score is no test on unseen code. Each cause of a miss is inferred from the figures and go2cs's records.\n\n\
         **{} of {} readings are exact.** go2cs gives the bytes of {} of those, and {} of them are exact too.\n\n\
         ### Misses\n\n{}\n### Exact\n\n{}",
        exact.len(),
        rows.len(),
        with_bytes.len(),
        with_bytes.iter().filter(|(theirs, ours)| theirs == ours).count(),
        markdown_table(&["Test", "go2cs", "zhbox", "Cause"], misses.iter().map(miss)),
        markdown_table(&["Test", "go2cs", "zhbox"], exact.iter().map(cells)),
    )
}

/// The readings of one package's rows.
fn read(rows: &[Row]) -> Vec<Reading> {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let session = match session(rows, folder.path()) {
        Ok(session) => session,
        Err(error) => return vec![Err(error.to_string()); rows.len()],
    };
    let (mut bills, mut fault) = (Vec::new(), "The test made no measurement.".to_owned());
    session.test_package(&session.targets()[0], &config(rows), &mut |event| match event {
        TestEvent::Measured(measured) => bills.push(*measured),
        TestEvent::Ended { verdict: Verdict::Unsupported(feature), .. } => {
            fault = format!("Unsupported: {feature}.")
        }
        TestEvent::Finished(Err(error)) => fault = format!("The tests do not load: {error}"),
        TestEvent::Finished(Ok(Some(outcome))) if !matches!(outcome.stop, Stop::Exit(_)) => {
            fault = format!("The run ended early: {}.", outcome.stop)
        }
        _ => {}
    });
    let reading = |row: &Row| {
        let is_within = |it: &&Measured| {
            it.name.strip_prefix(&row["test"]).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let mut calls = bills.iter().filter(is_within);
        let Measured { bill, runs, .. } = calls
            .clone()
            .find(|it| it.bill.total() != Cost::ZERO)
            .or(calls.next())
            .ok_or_else(|| fault.clone())?;
        Ok((bill.total().allocs_per_run(*runs), bill.total().bytes / runs.max(&1)))
    };
    rows.iter().map(reading).collect()
}

/// The rows' package, or else an excerpt of one of its test files, which is written into `folder`.
fn session(rows: &[Row], folder: &Path) -> Result<Session, Box<dyn Error>> {
    let (row, file) = (&rows[0], &rows[0]["lifted_from"]);
    let package = open(row, PRESET, &row["package"])?;
    if file == UNSCORED {
        return Ok(package);
    }
    let source = fs::read_to_string(package.targets()[0].dir.join(file))?;
    let tests: Vec<&str> = rows.iter().map(|row| &*row["test"]).collect();
    fs::write(folder.join(file), excerpt(&source, &tests))?;
    Ok(open(row, PRESET, &folder.join(file).to_string_lossy())?)
}

fn is_exact(row: &Row, reading: &Reading) -> bool {
    reading.as_ref().is_ok_and(|&(reading, _)| row["reading"] == figure(reading))
}

fn figure(reading: AllocsPerRun) -> String {
    match reading {
        AllocsPerRun::Objects(objects) => objects.to_string(),
        AllocsPerRun::Bytes(bytes) => format!("{bytes} B"),
    }
}

fn shown(reading: &str, bytes: &str) -> String {
    if reading.ends_with('B') || bytes == UNSCORED {
        reading.to_owned()
    } else {
        format!("{reading} ({bytes})")
    }
}
