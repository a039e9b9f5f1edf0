//! Goes on with the subtests that a death has left, by running the tests around them again.

use std::collections::{BTreeMap, HashMap};

use super::{list_flag, top_level};
use crate::is_benchmark;

/// Each subtest of a long table may die, and each death costs a program.
const MOST_PER_TEST: usize = 10;

/// What has become of a test. Package `testing` has the same numbers.
#[derive(Clone, Copy)]
enum Fate {
    Passed = 0,
    Failed = 1,
    /// A program ended in one of its subtests.
    Died = 2,
}

#[derive(Default)]
pub(super) struct Resumption {
    fates: BTreeMap<String, Fate>,
    /// How often each top-level test has been resumed.
    times: HashMap<String, usize>,
    /// The last call of `AllocsPerRun` that each test has reported.
    calls: HashMap<String, u32>,
}

impl Resumption {
    pub fn note_end(&mut self, test: &str, has_failed: bool) {
        self.fates.insert(test.to_owned(), if has_failed { Fate::Failed } else { Fate::Passed });
    }

    /// Whether the tests around one that has died are to run again.
    pub fn resume(&mut self, dead: &str) -> bool {
        let times = self.times.get(top_level(dead)).copied().unwrap_or_default();
        let resumes = dead != top_level(dead) && !is_benchmark(dead) && times < MOST_PER_TEST;
        if resumes {
            self.times.insert(top_level(dead).to_owned(), times + 1);
            self.fates.extend(dead.match_indices('/').map(|(end, _)| (dead[..end].to_owned(), Fate::Died)));
        }
        resumes
    }

    /// Whether a test is running for the second time or more.
    fn is_resumed(&self, test: &str) -> bool {
        matches!(self.fates.get(test), Some(Fate::Died))
    }

    /// Whether a call of `AllocsPerRun` only repeats one that the test made before it was resumed.
    pub fn has_reported(&mut self, test: &str, call: u32) -> bool {
        let is_repeat = self.is_resumed(test) && self.calls.get(test).is_some_and(|&last| call <= last);
        if !is_repeat {
            self.calls.insert(test.to_owned(), call);
        }
        is_repeat
    }

    /// The flag that tells the next program of all this, if it has a test to resume.
    pub fn flag(&self) -> Option<String> {
        let mut fates = self.fates.iter().filter(|(test, _)| self.is_resumed(top_level(test))).peekable();
        fates.peek()?;
        Some(list_flag("resume", fates.map(|(test, &fate)| (test, fate as u8))))
    }
}
