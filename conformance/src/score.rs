//! Sets a suite's results against its list of known failures.

use std::collections::HashSet;
use std::fmt;
use std::fs;

/// One thing that was tried.
#[derive(Debug)]
pub struct Case {
    pub name: String,
    /// What was wrong, if anything was.
    pub result: Result<(), String>,
}

/// The results of a suite.
#[derive(Debug)]
pub struct Score {
    suite: String,
    cases: Vec<Case>,
    known_failures: HashSet<String>,
}

impl Score {
    /// `known-failures/SUITE.tsv` has a case's name, a tab and a reason on each line that is no `#` comment.
    pub(crate) fn new(suite: String, cases: Vec<Case>) -> Score {
        let list =
            fs::read_to_string(crate::in_crate(&format!("known-failures/{suite}.tsv"))).unwrap_or_default();
        let entries = list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let name = |line: &str| {
            line.split_once('\t').unwrap_or_else(|| panic!("{suite}: {line} has no reason")).0.to_owned()
        };
        Score { cases, known_failures: entries.map(name).collect(), suite }
    }

    /// Whether something was tried, and exactly the known failures among it failed.
    pub fn is_as_expected(&self) -> bool {
        !self.cases.is_empty() && self.surprises().next().is_none()
    }

    fn surprises(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.result.is_err() != self.known_failures.contains(&case.name))
    }
}

/// Each surprise, in the form of the list of known failures, and then the figure.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Case { name, result } in self.surprises() {
            let fault =
                result.as_ref().err().map_or("passes: take it off the known failures", String::as_str);
            writeln!(f, "{name}\t{}", fault.replace('\n', " | "))?;
        }
        let (passed, all) = (self.cases.iter().filter(|case| case.result.is_ok()).count(), self.cases.len());
        let percent = 100.0 * passed as f64 / all.max(1) as f64;
        write!(
            f,
            "{}: {passed} of {all} ({percent:.1}%), {} unexpected",
            self.suite,
            self.surprises().count()
        )
    }
}
