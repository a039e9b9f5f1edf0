//! A bill, with what it is the bill of.

use std::collections::BTreeMap;

use zhbox_costmodel::Bill;
use zhbox_costmodel::bill::Site;

use crate::Chain;

/// What a bill is the bill of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// A program, or one call of a function.
    #[default]
    Call,
    AllocsPerRun,
    /// It is unsteady if its cost per iteration was still moving when more iterations became too much work.
    Benchmark {
        is_steady: bool,
    },
    /// A test or an example, with its subtests and all their goroutines.
    WholeTest,
}

/// What ends the title of a [`Origin::WholeTest`].
pub(crate) const WHOLE: &str = " (whole)";

/// What a program, a call, an `AllocsPerRun`, a benchmark or a test cost.
#[derive(Debug, Clone, Default)]
pub struct Measured {
    /// The import path.
    pub package: String,
    /// The function or the test.
    pub name: String,
    /// Which of a test's `AllocsPerRun` calls this is, from 1. A benchmark and a whole test have 0.
    pub call: u32,
    pub origin: Origin,
    /// How many runs the bill covers.
    pub runs: u64,
    /// What a function returned, as `fmt.Sprint` shows it, or `panic`. Tests and programs have none.
    pub result: Option<String>,
    pub bill: Bill,
    /// The [chain](Measured::chain) of each site that has one.
    pub chains: BTreeMap<Site, Chain>,
}

impl Measured {
    /// The bill of one call of a function, or of a program.
    pub(crate) fn of_call(package: &str, name: &str, result: Option<String>, bill: Bill) -> Measured {
        let (package, name) = (package.to_owned(), name.to_owned());
        Measured { package, name, call: 1, runs: 1, result, bill, ..Measured::default() }
    }

    /// A name that no other measurement of the package has. Go puts no spaces in the names of tests.
    pub fn title(&self) -> String {
        self.origin.title(&self.name, self.call)
    }
}

impl Origin {
    pub(crate) fn title(self, name: &str, call: u32) -> String {
        match self {
            Origin::WholeTest => format!("{name}{WHOLE}"),
            _ if call > 1 || self == Origin::AllocsPerRun && is_benchmark(name) => {
                format!("{name} (call {call})")
            }
            _ => name.to_owned(),
        }
    }
}

/// Whether this is the name of a benchmark or of one within it.
pub fn is_benchmark(name: &str) -> bool {
    name.starts_with("Benchmark")
}
