//! Many generated programs, loaded as the functions of one package, since loading costs more than running.

use std::cell::RefCell;
use std::collections::HashMap;

use zhbox_ir::{Preset, Rule, RuleSet};
use zhbox_vm::Config;

use super::program::Node;
use crate::diff::real::{Real, scratch, write};
use crate::diff::subject::{Run, Subject};
use crate::diff::{Behaviour, causes};
use crate::lab::Workload;
use crate::{Error, Options, Session};

const FILE: &str = "programs.go";

pub(super) struct Batch<'s> {
    subject: Subject<'s>,
    /// The line on which each program starts.
    starts: Vec<usize>,
    /// What the `go` preset has done with each program so far.
    by_preset: RefCell<HashMap<usize, Behaviour>>,
}

impl Batch<'_> {
    /// Loads programs for `work`, in which each is known by its index.
    pub fn with<R>(
        programs: &[Node],
        (options, config): (&Options, &Config),
        work: impl FnOnce(&Batch) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let (mut text, mut starts, mut line) = ("package programs\n".to_owned(), Vec::new(), 2);
        for (index, program) in programs.iter().enumerate() {
            let declarations = program.declarations(&format!("Program{index}"), &index.to_string());
            starts.push(line);
            line += declarations.lines().count();
            text += &declarations;
        }
        let folder = scratch()?;
        write(&folder.path().join(FILE), &text)?;
        write(&folder.path().join("go.mod"), "module programs\n\ngo 1.23\n")?;
        let options = Options { dir: folder.path().to_owned(), ..options.clone() };
        let session = Session::open(options, &[], &|_| {})?;
        let subject = Subject::all(&session, &Workload::Functions("^Program".into()), config).next();
        let mut subject = subject.transpose()?.flatten().expect("the package has functions");
        subject.is_independent = true;
        work(&Batch { subject, starts, by_preset: RefCell::default() })
    }

    pub fn items(&self) -> Vec<usize> {
        self.subject.items()
    }

    pub fn observe(&self, rules: &RuleSet, items: &[usize]) -> Result<Vec<Behaviour>, Error> {
        self.subject.observe(&Run::of(rules), items)
    }

    /// What real Go does with each program.
    pub fn observe_real(&self) -> Result<Vec<Behaviour>, Error> {
        Real::build(&self.subject)?.observe(&self.subject, &self.items())
    }

    /// Whether each behaviour is what the `go` preset does with that item.
    pub fn agree(&self, items: &[usize], behaviours: &[Behaviour]) -> Result<Vec<bool>, Error> {
        let (mut known, mut fresh) = (self.by_preset.borrow_mut(), items.to_vec());
        fresh.retain(|item| !known.contains_key(item));
        known.extend(fresh.iter().copied().zip(self.observe(&RuleSet::new(Preset::Go), &fresh)?));
        Ok(items
            .iter()
            .zip(behaviours)
            .map(|(item, it)| known[item] == *it && it.unfinished.is_none())
            .collect())
    }

    /// Whether each item behaves as in Go under the rules, once these have been changed.
    pub fn cures(&self, rules: &RuleSet, changes: &[Rule], items: &[usize]) -> Result<Vec<bool>, Error> {
        self.agree(items, &self.observe(&causes::toggled(rules, changes), items)?)
    }

    /// The items that then behave as in Go, and the others.
    pub fn split(
        &self,
        rules: &RuleSet,
        changes: &[Rule],
        items: &[usize],
    ) -> Result<(Vec<usize>, Vec<usize>), Error> {
        causes::split(items, changes, &mut |changes, items| self.cures(rules, changes, items))
    }

    /// The items that the `go` preset gets wrong.
    pub fn faults(&self) -> Result<Vec<usize>, Error> {
        let agreements = self.agree(&self.items(), &self.observe_real()?)?;
        Ok(self.items().into_iter().filter(|&item| !agreements[item]).collect())
    }

    /// Each item that C# would refuse, in order, with an error's code. An item may have several.
    pub fn refusals(&self, rules: &RuleSet) -> Result<Vec<(usize, String)>, Error> {
        let (own, others): (Vec<_>, Vec<_>) =
            self.subject.refusals(rules).into_iter().partition(|it| it.place.position.path.ends_with(FILE));
        if own.is_empty() && !others.is_empty() {
            return Err(Error::Refused(others));
        }
        let item = |line: u32| self.starts.partition_point(|&start| start <= line as usize) - 1;
        Ok(own.into_iter().map(|it| (item(it.place.position.line), it.code.unwrap_or_default())).collect())
    }
}
