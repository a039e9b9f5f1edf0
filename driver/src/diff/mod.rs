//! Runs a workload with real Go and as converted, and explains each difference.
//!
//! - `subject` runs it on the VM and `real` with the `go` command. Both give a [`Behaviour`] for each item:
//!   the program, a function or a test.
//! - `consensus` finds what all of Go's runs agree on, where they differ among themselves.
//! - `judge` gives the verdicts.
//! - `causes` finds the fewest changes of rules that cure a divergence, and `locate` the lines to look at.
//! - `suite` does all this for a folder of cases, and `expected` keeps its list.

mod answers;
pub(crate) mod behaviour;
pub(crate) mod causes;
mod consensus;
mod defects;
mod expected;
mod judge;
mod locate;
pub(crate) mod real;
pub(crate) mod subject;
pub mod suite;

pub use behaviour::Behaviour;
pub use defects::defect;
pub(crate) use defects::verdict_on;
pub use locate::{Origin, Parting};
use zhbox_ir::{Rule, RuleSet};
use zhbox_vm::Config;

use self::judge::Judge;
use self::subject::Subject;
use crate::lab::Workload;
use crate::{Error, Session};

/// How an item's behaviour under some rules compares with Go's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Same,
    /// They differ, and the Go specification allows both.
    Unspecified,
    /// The converted code does something whose outcome zhbox cannot know, and no divergence has a cause.
    Doubted,
    Diverges,
    /// zhbox's own `go` preset differs from real Go, so it cannot judge the rules.
    Fault,
    /// A run met a limit or an unsupported feature.
    Unfinished,
}

impl Verdict {
    /// The word for it in reports.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Same => "same",
            Verdict::Unspecified => "unspecified",
            Verdict::Doubted => "doubted",
            Verdict::Diverges => "diverges",
            Verdict::Fault => "zhbox-fault",
            Verdict::Unfinished => "unfinished",
        }
    }
}

/// One item under one rule set.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The import path.
    pub package: String,
    /// The function or the test, or `main`.
    pub name: String,
    pub rules: RuleSet,
    pub go: Behaviour,
    /// What the converted code does. For a [`Verdict::Fault`], what the `go` preset does.
    pub emitted: Behaviour,
    pub verdict: Verdict,
    /// The fewest fixes to turn on, or other rules to turn off, for the item to behave as in Go.
    pub causes: Vec<Rule>,
    /// Why the verdict is what it is, where no cause says so.
    pub reason: Option<String>,
    /// Where the causes do their harm.
    pub origins: Vec<Origin>,
    pub parting: Option<Parting>,
    /// An earlier test that has the same causes and origins, or the same doubts. Only that one has a parting.
    pub like: Option<String>,
    /// The later tests that are like this one.
    pub alike: Vec<String>,
}

impl Comparison {
    /// The rules under which the item behaves as in Go.
    pub fn cure(&self) -> RuleSet {
        causes::toggled(&self.rules, &self.causes)
    }
}

impl Session {
    /// Compares each item of the workload under each rule set, one target after another. A rule set whose changes
    /// C# would refuse is left out, and is the error once the others are done.
    pub fn diff(
        &self,
        workload: &Workload,
        sets: &[RuleSet],
        config: &Config,
        report: &mut dyn FnMut(Comparison),
    ) -> Result<(), Error> {
        let mut refused = Vec::new();
        for subject in Subject::all(self, workload, config) {
            let Some(mut subject) = subject? else { continue };
            let mut admitted = Vec::new();
            for rules in sets {
                let problems = subject.admit(rules)?;
                admitted.extend(problems.is_empty().then_some(rules));
                refused.extend(problems);
            }
            if admitted.is_empty() {
                continue;
            }
            let mut judge = Judge::new(&mut subject)?;
            for rules in admitted {
                judge.compare(rules)?.into_iter().for_each(&mut *report);
            }
        }
        if refused.is_empty() { Ok(()) } else { Err(Error::Refused(refused)) }
    }
}
