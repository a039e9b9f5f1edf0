//! What is known of the package whose events are coming, and the verdict on it.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use indicatif::ProgressBar;
use zhbox_costmodel::bill::Doubt;
use zhbox_driver::{Death, Excerpt, Measured, Origin, Recount, Verdict};
use zhbox_vm::{Outcome, Stop};

use crate::args::GoTestFlags;
use crate::report::style::BAD;
use crate::report::{self, guest};
use crate::status::Status;

#[derive(Default)]
pub struct Package {
    /// Output that is shown only if the package does not pass, as with `go test`.
    pub held_output: Excerpt,
    pub measured: Vec<Measured>,
    /// The titles of the measurements that did not finish.
    pub cut_short: Vec<String>,
    /// Whether there were any such, in this package or an earlier one.
    pub was_cut_short: bool,
    /// A test that ran many times has failed if it ever did.
    pub verdicts: HashMap<String, Verdict>,
    /// The doubts about results, each once.
    pub doubts: Vec<Doubt>,
    /// Each with the number of its test's subtests that ran between it and the next.
    pub deaths: Vec<(Death, usize)>,
    pub recount: Option<Recount>,
    /// Shown while there is no other output.
    pub spinner: Option<ProgressBar>,
    /// Whether JSON has had its `start`, and the build that it has said failed.
    pub has_started: bool,
    pub failed_build: String,
}

impl Package {
    pub fn count(&mut self, test: String, verdict: Verdict) {
        if let Some((Death { test: Some(dead), .. }, subtests)) = self.deaths.last_mut() {
            let is_inside = test.split_once('/').is_some_and(|(top_level, _)| top_level == dead);
            *subtests += usize::from(is_inside && !self.verdicts.contains_key(&test));
        }
        if self.verdicts.get(&test) != Some(&Verdict::Fail) {
            self.verdicts.insert(test, verdict);
        }
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// The doubts that no bill will show.
    pub fn unbilled_doubts(&self) -> Vec<Doubt> {
        let is_unbilled = |doubt: &&Doubt| !self.measured.iter().any(|it| it.bill.doubts.contains(doubt));
        self.doubts.iter().filter(is_unbilled).cloned().collect()
    }

    fn failed(&self) -> impl Iterator<Item = &String> {
        self.verdicts.iter().filter(|(_, verdict)| **verdict == Verdict::Fail).map(|(test, _)| test)
    }

    pub fn has_passed(&self, stop: Option<&Stop>) -> bool {
        stop == Some(&Stop::Exit(0)) && self.failed().next().is_none() && self.deaths.is_empty()
    }

    pub fn has_failed_counting_test(&self) -> bool {
        let has_failed = |it: &Measured| self.verdicts.get(&it.name) == Some(&Verdict::Fail);
        self.measured.iter().any(|it| it.origin == Origin::AllocsPerRun && has_failed(it))
    }

    /// Whether every failure follows from a count, which the budget judges.
    fn is_excused(&self, stop: Option<&Stop>) -> bool {
        let Some(Recount { excused, .. }) = &self.recount else { return false };
        let mut top_level = self.failed().filter(|test| !test.contains('/'));
        stop == Some(&Stop::Exit(1)) && self.deaths.is_empty() && top_level.all(|test| excused.contains(test))
    }

    pub fn print_held_output(&mut self, stop: Option<&Stop>) -> io::Result<()> {
        if self.has_passed(stop) {
            return Ok(());
        }
        let held = std::mem::take(&mut self.held_output).into_bytes();
        // The package's own last word would contradict the budget's.
        io::stdout()
            .write_all(held.strip_suffix(b"FAIL\n").filter(|_| self.is_excused(stop)).unwrap_or(&held))?;
        if let Some(Recount { output, .. }) = self.recount.as_ref().filter(|it| !it.output.is_empty()) {
            let heading = "The budget excuses only what follows from a count.";
            writeln!(
                anstream::stdout(),
                "\n{BAD}{heading}{BAD:#} This fails without those of converted code:"
            )?;
            io::stdout().write_all(output)?;
        }
        Ok(())
    }

    pub fn note_cut_short(&mut self) {
        for title in BTreeSet::from_iter(&self.cut_short) {
            report::note(format_args!("{title} was cut short, so it has no bill"));
            self.was_cut_short = true;
        }
    }

    /// The package's status, and a remark for its last line.
    pub fn judge(&self, outcome: &Outcome, flags: &GoTestFlags) -> (Status, String) {
        if !matches!(outcome.stop, Stop::Exit(_)) {
            if self.deaths.is_empty() || outcome.stop == Stop::Interrupted {
                report::error(guest::explanation(outcome));
            }
            return (guest::status_of_stop(&outcome.stop), outcome.stop.to_string());
        }
        let lacking = self.verdicts.values().filter_map(|verdict| match verdict {
            Verdict::Unsupported(feature) => Some(feature.as_str()),
            _ => None,
        });
        let features = Vec::from_iter(BTreeSet::from_iter(lacking));
        let is_excused = self.is_excused(Some(&outcome.stop));
        if !self.has_passed(Some(&outcome.stop)) && !is_excused {
            (Status::Finding, String::new())
        } else if !features.is_empty() {
            (Status::Unfinished, format!("skipped the tests that need {}", features.join(", ")))
        } else if is_excused {
            (Status::Fine, "the tests fail only for their counts, which the budget judges".to_owned())
        } else if self.verdicts.is_empty() && flags.list.is_none() && flags.billed.bench.is_none() {
            (Status::Fine, "no tests to run".to_owned())
        } else {
            (Status::Fine, String::new())
        }
    }
}
