//! What `test` and `cost` do with their bills besides printing them: the profile, the page and the budget.

use std::fs;
use std::path::Path;

use zhbox_driver::budget::{Budget, Standing};
use zhbox_driver::{Error, Measured, Session};

use crate::args::BillFlags;
use crate::report::bill::Detail;
use crate::report::source::Sources;
use crate::report::table::counted;
use crate::report::{self, page, pprof};
use crate::status::{Outcome, Status};

pub struct Billing<'a> {
    session: &'a Session,
    flags: &'a BillFlags,
    budget: Option<Budget>,
    sources: Sources,
}

impl<'a> Billing<'a> {
    /// Reads the budget now, so that a fault in it shows before a long run and not after.
    pub fn new(session: &'a Session, flags: &'a BillFlags) -> Result<Self, Error> {
        let wants_files = [&flags.pprof, &flags.html, &flags.budget].iter().any(|path| path.is_some());
        if wants_files && session.options().rules.is_go() {
            return Err(Error::Usage(
                "the preset `go` makes no bills for --pprof, --html or --budget".to_owned(),
            ));
        }
        let read = if flags.update { Budget::read_for_update } else { Budget::read };
        let budget = flags.budget.as_deref().map(|path| read(path, session)).transpose()?;
        Ok(Self { session, flags, budget, sources: Sources::new(session) })
    }

    /// Prints the bills for people.
    pub fn print(&mut self, all: &[Measured]) -> std::io::Result<()> {
        report::bill::print(all, self.detail(), &mut self.sources)
    }

    fn detail(&self) -> Detail<'a> {
        Detail { top: self.flags.top, by: &self.flags.by, why: self.flags.why }
    }

    /// Writes the files that were asked for, and holds `all` to the budget.
    pub fn finish(mut self, all: &[Measured], as_json: bool) -> Outcome {
        if let Some(path) = &self.flags.pprof {
            write(path, &pprof::encode(all))?;
        }
        if let Some(path) = &self.flags.html {
            write(path, page::render(all, self.detail(), self.session, &mut self.sources).as_bytes())?;
        }
        let Some((mut budget, path)) = self.budget.take().zip(self.flags.budget.as_ref()) else {
            return Ok(Status::Fine);
        };
        if all.is_empty() {
            return Err(Error::Usage(
                "nothing was measured, so there is nothing to hold to the budget".to_owned(),
            )
            .into());
        }
        let bills = counted(&all.len().to_string(), "bill");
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

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    fs::write(path, bytes).map_err(|error| Error::Usage(format!("cannot write {}: {error}", path.display())))
}
