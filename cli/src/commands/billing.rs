//! What `test` and `cost` do with their bills besides printing them: the profile, the page and the budget.

use std::path::Path;

use zhbox_driver::budget::{Budget, Standing};
use zhbox_driver::{Error, Measured, Session};

use crate::args::BillFlags;
use crate::report::bill::Detail;
use crate::report::source::Sources;
use crate::report::words::counted;
use crate::report::{self, page, pprof, write_file};
use crate::status::{Outcome, Status};

pub struct Billing<'a> {
    session: &'a Session,
    flags: &'a BillFlags,
    budget: Option<Budget>,
    sources: Sources,
    /// How many times bills have been printed.
    printed: usize,
}

impl<'a> Billing<'a> {
    /// Reads the budget now, so that a fault in it shows before a long run and not after.
    pub fn new(
        session: &'a Session,
        flags: &'a BillFlags,
        rules: &[String],
        arguments: &[String],
    ) -> Result<Self, Error> {
        let outputs = [("--budget", &flags.budget), ("--pprof", &flags.pprof), ("--html", &flags.html)];
        report::check_files(&outputs, rules, arguments, || session.embedded_files())?;
        let wants_files = outputs.iter().any(|(_, path)| path.is_some());
        if wants_files && session.options().rules.is_go() {
            return Err(Error::Usage(
                "the preset `go` makes no bills for --pprof, --html or --budget".to_owned(),
            ));
        }
        let read = if flags.update { budget_to_update } else { Budget::read };
        let budget = flags.budget.as_deref().map(|path| read(path, session)).transpose()?;
        Ok(Self { session, flags, budget, sources: Sources::new(session), printed: 0 })
    }

    /// Prints the bills for people.
    pub fn print(&mut self, all: &[Measured]) -> std::io::Result<()> {
        self.printed += usize::from(!all.is_empty());
        report::bill::print(all, self.detail(), &mut self.sources)
    }

    fn detail(&self) -> Detail<'a> {
        Detail { top: self.flags.top, by: &self.flags.by, why: self.flags.why }
    }

    /// Writes the files that were asked for, and holds `all` to the budget.
    pub fn finish(mut self, all: &[Measured], as_json: bool) -> Outcome {
        if !as_json {
            report::bill::print_ending(all, self.detail(), self.printed > 1)?;
        }
        if let Some(path) = &self.flags.pprof {
            write_file(path, pprof::encode(all))?;
        }
        if let Some(path) = &self.flags.html {
            write_file(path, page::render(all, self.detail(), self.session, &mut self.sources))?;
        }
        match self.budget.take().zip(self.flags.budget.as_ref()) {
            Some((budget, path)) => self.settle(budget, path, all, as_json),
            None => Ok(Status::Fine),
        }
    }

    /// Records `all` in the budget, or holds them to it.
    fn settle(&self, mut budget: Budget, path: &Path, all: &[Measured], as_json: bool) -> Outcome {
        if all.is_empty() {
            return Err(Error::Usage(
                "nothing was measured, so there is nothing to hold to the budget".to_owned(),
            )
            .into());
        }
        report::budget::note_unmeasured(&budget.unmeasured(self.session, all), path);
        let bills = counted(all.len(), "bill");
        if self.flags.update {
            all.iter().for_each(|measured| budget.record(measured));
            budget.write(path)?;
            report::note(format_args!("recorded {bills} in {}", path.display()));
            return Ok(Status::Fine);
        }
        let mut status = Status::Fine;
        for measured in all {
            let standing = budget.judge(measured);
            if standing != Standing::Within {
                status = Status::Finding;
            }
            match as_json {
                true => report::budget::print_as_json(measured, &standing)?,
                false => report::budget::print(measured, &standing, self.flags.top, &self.sources)?,
            }
        }
        if status == Status::Fine {
            report::note(format_args!("{bills} within {}", path.display()));
        }
        Ok(status)
    }
}

fn budget_to_update(path: &Path, session: &Session) -> Result<Budget, Error> {
    if let Some(old) = Budget::other_setting(path, session)? {
        report::note(format_args!("{} was recorded for {old}, so it starts afresh", path.display()));
    }
    Budget::read_for_update(path, session)
}
