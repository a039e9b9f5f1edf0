//! Many generated programs, loaded as the functions of one package, since loading costs more than running.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use zhbox_ir::{Preset, Rule, RuleSet};
use zhbox_vm::Config;

use super::program::Node;
use crate::diff::behaviour::pattern;
use crate::diff::real::{Real, scratch, write};
use crate::diff::subject::{Run, Subject};
use crate::diff::{Behaviour, causes};
use crate::lab::Workload;
use crate::{Error, Options, Session};

const FILE: &str = "programs.go";
/// Generated programs can crash gc's optimiser, which does not always say where.
const UNOPTIMISED: &str = "-gcflags=-N -l";

pub(super) struct Batch<'s> {
    subject: Subject<'s>,
    file: PathBuf,
    /// Each program's part of the file.
    texts: Vec<String>,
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
        let text =
            |(index, program): (usize, &Node)| program.declarations(&function(index), &index.to_string());
        let (texts, folder): (Vec<_>, _) = (programs.iter().enumerate().map(text).collect(), scratch()?);
        let file = folder.path().join(FILE);
        write(&file, &package(&texts))?;
        write(&folder.path().join("go.mod"), "module programs\n\ngo 1.23\n")?;
        let options = Options { dir: folder.path().to_owned(), ..options.clone() };
        let session = Session::open(options, &[], &|_| {})?;
        let subject = Subject::all(&session, &Workload::Functions("^Program".into()), config).next();
        let mut subject = subject.transpose()?.flatten().expect("the package has functions");
        subject.is_independent = true;
        work(&Batch { subject, file, texts, by_preset: RefCell::default() })
    }

    pub fn items(&self) -> Vec<usize> {
        self.subject.items()
    }

    pub fn observe(&self, rules: &RuleSet, items: &[usize]) -> Result<Vec<Behaviour>, Error> {
        self.subject.observe(&Run::of(&self.subject.plan(rules)), items)
    }

    /// What real Go does with each program, but for those that crash its compiler.
    pub fn observe_real(&self) -> Result<Vec<Option<Behaviour>>, Error> {
        let crash = pattern(&format!(r"{FILE}:(\d+):\d+: internal compiler error"));
        let mut texts = self.texts.clone();
        let real = loop {
            let error = match Real::build(&self.subject, &[UNOPTIMISED], false) {
                Ok(real) => break real,
                Err(error) => error,
            };
            let line = crash.captures(&error.to_string()).and_then(|found| found[1].parse().ok());
            let item = line.map(|line| item_at(&texts, line)).filter(|&item| texts[item] == self.texts[item]);
            let Some(item) = item else { return Err(error) };
            texts[item] = format!("func {}() {{}}\n", function(item));
            write(&self.file, &package(&texts))?;
        };
        let behaviours = real.observe(&self.subject, &self.items())?.into_iter().enumerate();
        Ok(behaviours.map(|(item, it)| (texts[item] == self.texts[item]).then_some(it)).collect())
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
        let compiled =
            self.observe_real()?.into_iter().enumerate().filter_map(|(item, it)| Some((item, it?)));
        let (items, real): (Vec<_>, Vec<_>) = compiled.unzip();
        Ok(causes::split::<()>(&items, &[], &mut |_, items| self.agree(items, &real))?.1)
    }

    /// Each item that C# would refuse, in order, with an error's code. An item may have several.
    pub fn refusals(&self, rules: &RuleSet) -> Result<Vec<(usize, String)>, Error> {
        let (own, others): (Vec<_>, Vec<_>) =
            self.subject.refusals(rules).into_iter().partition(|it| it.place.position.path.ends_with(FILE));
        if own.is_empty() && !others.is_empty() {
            return Err(Error::Refused(others));
        }
        let item = |line| item_at(&self.texts, line);
        Ok(own.into_iter().map(|it| (item(it.place.position.line), it.code.unwrap_or_default())).collect())
    }
}

fn function(item: usize) -> String {
    format!("Program{item}")
}

fn package(texts: &[String]) -> String {
    format!("package programs\n{}", texts.concat())
}

/// The program that holds a line of the package.
fn item_at(texts: &[String], line: u32) -> usize {
    let mut end = 1;
    let is_before = |text: &&String| {
        end += text.lines().count();
        end < line as usize
    };
    texts.iter().take_while(is_before).count()
}
