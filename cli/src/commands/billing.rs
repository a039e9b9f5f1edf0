//! What `test` and `cost` do with their bills besides printing them: the profile, the page and the budget.

use std::path::Path;

use zhbox_costmodel::bill::Doubt;
use zhbox_driver::budget::{Budget, Run};
use zhbox_driver::{Error, Measured, Session};

use crate::args::{BillFlags, BuildFlags};
use crate::report::bill::Detail;
use crate::report::source::Sources;
use crate::report::words::counted;
use crate::report::{self, page, pprof, write_file};
use crate::status::{Outcome, Status};

pub struct Billing<'a> {
    session: &'a Session,
    flags: &'a BillFlags,
    /// The budget that the run is held to. There is none under `--update`.
    pub budget: Option<Budget>,
    sources: Sources,
    /// How many times bills have been printed.
    printed: usize,
}

/// Opens the session, under the budget's rules if no others are given. All is checked now that can be, so that a
/// fault shows before a long run and not after. `arguments` are the program's.
pub fn open(
    build: &BuildFlags,
    flags: &BillFlags,
    targets: &[String],
    arguments: &[String],
) -> Result<(Session, Option<Budget>), Error> {
    let budget = flags.budget.as_deref().map(|path| Budget::read(path, flags.update)).transpose()?.flatten();
    let path = flags.budget.as_deref().unwrap_or(Path::new("")).display();
    let refusal = |why: &str| Error::Usage(format!("budget {path}: {why}"));
    let mut build = build.clone();
    if let Some(budget) = budget.as_ref().filter(|_| build.rules.is_empty()) {
        let rules =
            budget.rules().ok_or_else(|| refusal("recorded for a rules file; name it with --rules"))?;
        build = super::flags_for(rules, budget.go(), &build, targets)?;
    }
    let session = super::open(&build, targets)?;
    let outputs = [("--budget", &flags.budget), ("--pprof", &flags.pprof), ("--html", &flags.html)];
    report::check_files(&outputs, &build.rules, arguments, || session.embedded_files())?;
    if outputs.iter().any(|(_, path)| path.is_some()) && session.options().rules.is_go() {
        return Err(Error::Usage(
            "the preset `go` makes no bills for --pprof, --html or --budget".to_owned(),
        ));
    }
    match budget.as_ref().map(|budget| budget.other_setting(&session)) {
        None if flags.budget.is_some() && !flags.update => {
            Err(refusal("there is none yet; make it with --update"))
        }
        Some(Some([recorded, current])) if !flags.update => Err(refusal(&format!(
            "recorded for {recorded}, but this run has {current}; --update starts it afresh"
        ))),
        Some(Some([recorded, _])) => {
            report::note(format_args!("{path} was recorded for {recorded}, so it starts afresh"));
            Ok((session, None))
        }
        _ => Ok((session, budget.filter(|_| !flags.update))),
    }
}

impl<'a> Billing<'a> {
    pub fn new(session: &'a Session, flags: &'a BillFlags, budget: Option<Budget>) -> Self {
        Self { session, flags, budget, sources: Sources::new(session), printed: 0 }
    }

    /// Prints the bills for people.
    pub fn print(&mut self, all: &[Measured]) -> std::io::Result<()> {
        self.printed += usize::from(!all.is_empty());
        report::bill::print(all, self.detail(), &mut self.sources)
    }

    /// Prints doubts that belong to no bill.
    pub fn print_doubts(&self, doubts: &[Doubt]) -> std::io::Result<()> {
        report::doubts::print(&mut anstream::stdout(), doubts, self.flags.top, &self.sources)
    }

    fn detail(&self) -> Detail<'a> {
        Detail { top: self.flags.top, by: &self.flags.by, why: self.flags.why }
    }

    /// Writes the files that were asked for, and holds the run to the budget. `status` is the command's so far.
    pub fn finish(mut self, run: &Run, status: Status, as_json: bool) -> Outcome {
        let (all, flags) = (run.measured, self.flags);
        let reports = || flags.pprof.iter().chain(&flags.html);
        let note_unwritten = |why: &str, budget: Option<_>| {
            for path in reports().chain(budget) {
                report::note(format_args!("{why}, so {} is not written", path.display()));
            }
        };
        if status == Status::Interrupted {
            note_unwritten("the run was interrupted", flags.budget.as_ref().filter(|_| flags.update));
            return Ok(status);
        }
        let mut status = status;
        if all.is_empty() {
            note_unwritten("nothing was measured", None);
            if status == Status::Fine && flags.budget.is_none() && reports().next().is_some() {
                status = Status::Invalid;
            }
        } else {
            if !as_json {
                report::bill::print_ending(all, self.detail(), self.printed > 1)?;
                report::basis::print([&self.session.options().rules])?;
            }
            self.write_reports(all)?;
        }
        match &flags.budget {
            Some(path) => self.settle(path, run, status, as_json),
            None => Ok(status),
        }
    }

    fn write_reports(&mut self, all: &[Measured]) -> Result<(), Error> {
        if let Some(path) = &self.flags.pprof {
            write_file(path, pprof::encode(all))?;
            if all.iter().all(|measured| measured.bill.charges.is_empty()) {
                report::note(format_args!("nothing was allocated, so {} has no samples", path.display()));
            }
        }
        if let Some(path) = &self.flags.html {
            write_file(path, page::render(all, self.detail(), self.session, &mut self.sources))?;
        }
        Ok(())
    }

    /// Records the run in the budget, or holds it to that.
    fn settle(&self, path: &Path, run: &Run, status: Status, as_json: bool) -> Outcome {
        let (all, bills) = (run.measured, counted(run.measured.len(), "bill"));
        if all.is_empty() {
            let old = if self.flags.update { Budget::read(path, true)? } else { self.budget.clone() };
            let old = old.filter(|old| old.other_setting(self.session).is_none());
            if !old.is_some_and(|old| old.absences(self.session, run).iter().any(|it| it.lapse.is_some())) {
                let nothing = "nothing was measured, so there is nothing to hold to the budget";
                return if status == Status::Fine {
                    Err(Error::Usage(nothing.into()).into())
                } else {
                    Ok(status)
                };
            }
        }
        report::budget::note_doubts(all, &self.sources);
        let Some(budget) = &self.budget else {
            let absences = Budget::update(path, self.session, run)?;
            report::budget::note_absences(&absences, path, true);
            report::note(format_args!("recorded {bills} in {}", path.display()));
            return Ok(status);
        };
        let absences = budget.absences(self.session, run);
        let standings = budget.judge(all);
        match as_json {
            true => report::budget::print_as_json(&standings, &absences)?,
            false => report::budget::print(&standings, &absences, self.flags.top, &self.sources)?,
        }
        report::budget::note_absences(&absences, path, false);
        report::budget::note_loose(&standings);
        if standings.iter().any(|(_, it)| !it.is_allowed()) || absences.iter().any(|it| it.lapse.is_some()) {
            return Ok(status.max(Status::Finding));
        }
        report::note(format_args!("{bills} within {}", path.display()));
        Ok(status)
    }
}
