//! Runs the tests of some rows under one rule set, and keeps what they measure and how they end.

use std::collections::BTreeMap;

use zhbox_driver::{Error, Measured, TestEvent, Verdict};

use super::{config, open};
use crate::table::Row;

/// What a row has for `call` if the test is billed whole.
pub(super) const WHOLE: &str = "0";

/// What became of some tests of one package.
#[derive(Default)]
pub(super) struct Run {
    pub bills: Vec<Measured>,
    pub verdicts: BTreeMap<String, Verdict>,
}

impl Run {
    pub fn of(rows: &[Row], rules: &str) -> Result<Run, Error> {
        let (session, mut config) = (open(&rows[0], rules, &rows[0]["package"])?, config(rows));
        if rows.iter().any(|row| row.get("call").is_some_and(|call| call == WHOLE)) {
            config.args.push("-test.billtests=true".to_owned());
        }
        let mut run = Ok(Run::default());
        session.test_package(&session.targets()[0], &config, &mut |event| match (event, &mut run) {
            (TestEvent::Measured(measured), Ok(run)) => run.bills.push(*measured),
            (TestEvent::Ended { test, verdict, .. }, Ok(run)) => _ = run.verdicts.insert(test, verdict),
            (TestEvent::Finished(Err(error)), _) => run = Err(error),
            _ => {}
        });
        run
    }

    /// The bill that a row names by its test and its call.
    pub fn bill(row: &Row, rules: &str) -> Result<Measured, Error> {
        let mut bills = Run::of(std::slice::from_ref(row), rules)?.bills.into_iter();
        let found = bills.find(|it| it.name == row["test"] && it.call.to_string() == row["call"]);
        found.ok_or_else(|| Error::Usage(format!("{} was not measured under {rules}", row["test"])))
    }
}
