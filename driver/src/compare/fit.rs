//! How well some of zhbox's bills fit go2cs's readings.

use std::collections::HashMap;

use serde::Serialize;
use zhbox_costmodel::{AllocsPerRun, Cost};

use super::Reading;
use crate::Origin;

/// Bytes agree to within one part in this many. The CLR's own work moves them a little from run to run.
const BYTE_TOLERANCE: u64 = 100;

/// go2cs's readings beside the bills of one rule set, or of one file.
#[derive(Debug)]
pub struct Fit<'r> {
    pub label: String,
    pub rows: Vec<Row<'r>>,
}

/// One test.
#[derive(Debug)]
pub struct Row<'r> {
    pub theirs: &'r Reading,
    pub ours: Option<Reading>,
    pub agreement: Agreement,
}

/// How a bill stands to a reading, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Agreement {
    /// zhbox has no bill of the test.
    Unbilled,
    CountDiffers,
    BytesDiffer,
    /// The counts agree, and go2cs's bytes are above zhbox's lower bound.
    AboveBound,
    Agrees,
}

impl<'r> Fit<'r> {
    /// Matches each reading with the first `AllocsPerRun` of its test that allocates, as go2cs chooses.
    pub fn new(label: String, theirs: &'r [Reading], ours: &[Reading]) -> Self {
        let mut calls: HashMap<&str, Vec<&Reading>> = HashMap::new();
        for call in ours.iter().filter(|it| it.origin == Origin::AllocsPerRun) {
            calls.entry(&call.name).or_default().push(call);
        }
        let row = |theirs: &'r Reading| {
            let calls = calls.get(&*theirs.name).into_iter().flatten().copied();
            let mut calls = calls.filter(|it| theirs.package.is_empty() || it.package == theirs.package);
            let ours = calls.clone().find(|it| it.total.bytes > 0).or(calls.next());
            let agreement = ours.map_or(Agreement::Unbilled, |ours| agreement(theirs, ours));
            Row { theirs, ours: ours.cloned(), agreement }
        };
        Fit { label, rows: theirs.iter().map(row).collect() }
    }

    /// How many readings have zhbox's count, and how many of those have its bytes too.
    pub fn score(&self) -> [usize; 2] {
        [Agreement::BytesDiffer, Agreement::Agrees]
            .map(|least| self.rows.iter().filter(|row| row.agreement >= least).count())
    }
}

fn agreement(theirs: &Reading, ours: &Reading) -> Agreement {
    let objects = |it: &Reading| match it.total.allocs_per_run(it.runs) {
        AllocsPerRun::Objects(objects) => objects,
        AllocsPerRun::Bytes(_) => 0,
    };
    let Cost { bytes, .. } = ours.total.rescaled(ours.runs, theirs.runs);
    if objects(theirs) != objects(ours) {
        Agreement::CountDiffers
    } else if bytes.abs_diff(theirs.total.bytes) <= theirs.total.bytes / BYTE_TOLERANCE {
        Agreement::Agrees
    } else if ours.is_lower_bound && bytes < theirs.total.bytes {
        Agreement::AboveBound
    } else {
        Agreement::BytesDiffer
    }
}
