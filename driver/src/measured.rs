//! A bill, with what it is the bill of.

use std::collections::BTreeMap;

use zhbox_costmodel::Bill;
use zhbox_costmodel::bill::Site;

use crate::Link;

/// What a program, one call of a function, or one `AllocsPerRun` cost.
#[derive(Debug, Clone, Default)]
pub struct Measured {
    /// The import path.
    pub package: String,
    /// The function or the test.
    pub name: String,
    /// Which of a test's `AllocsPerRun` calls this is, from 1.
    pub call: u32,
    /// How many runs the bill covers.
    pub runs: u64,
    /// What a function returned, as `fmt.Sprint` shows it, or `panic`. Tests and programs have none.
    pub result: Option<String>,
    pub bill: Bill,
    /// The [chain](Measured::chain) of each site that has one.
    pub chains: BTreeMap<Site, Vec<Link>>,
}

impl Measured {
    /// The bill of one call of a function, or of a program.
    pub(crate) fn of_call(package: &str, name: &str, result: Option<String>, bill: Bill) -> Measured {
        let (package, name) = (package.to_owned(), name.to_owned());
        Measured { package, name, call: 1, runs: 1, result, bill, ..Measured::default() }
    }

    /// A name that no other measurement of the package has. Go puts no spaces in the names of tests.
    pub fn title(&self) -> String {
        if self.call > 1 { format!("{} (call {})", self.name, self.call) } else { self.name.clone() }
    }
}
