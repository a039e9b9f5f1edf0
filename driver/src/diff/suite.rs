//! A folder of programs and packages, compared under some rule sets and held to a list of expected divergences.

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use zhbox_ir::RuleSet;
use zhbox_vm::Config;

use super::behaviour::pattern;
pub use super::expected::Expected;
use super::expected::{self, Edit};
use super::{Comparison, Verdict};
use crate::lab::Workload;
use crate::pattern::compile;
use crate::toolchain::Progress;
use crate::{Error, Options, Session, files, in_parallel};

/// The list that a suite's folder may hold.
pub const EXPECTED_FILE: &str = "expected.toml";

/// One of several equal parts of a suite.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|it| (1..=it.count).contains(&it.index));
        shard.ok_or("write I/N with I from 1 to N, as in 2/4")
    }
}

/// The cases of a folder, and what is expected of them.
pub struct Suite {
    folder: PathBuf,
    /// Paths from the folder, with slashes: a `.go` file that is a program, or a package's folder.
    cases: Vec<String>,
    list: PathBuf,
    expected: Vec<Expected>,
}

/// How a suite is run.
pub struct Settings<'a> {
    pub options: &'a Options,
    pub sets: &'a [RuleSet],
    /// Compares the functions that match, in place of programs and tests.
    pub functions: Option<&'a str>,
    pub config: &'a Config,
    pub jobs: Option<NonZero<usize>>,
    /// Is told of each case as it ends.
    pub progress: &'a (dyn Fn(&str) + Sync),
}

/// One item of a case under one rule set.
pub struct Check {
    pub case: String,
    pub name: String,
    pub rules: String,
    /// Absent if the case could not be run, or lacks an item that the list names.
    pub comparison: Option<Comparison>,
    pub standing: Standing,
}

/// How a check bears on the suite.
#[derive(Debug)]
pub enum Standing {
    AsExpected,
    /// The list is wrong, or the rules are.
    Failed(String),
    /// zhbox could not tell.
    Undecided(String),
    /// The case could not be run.
    Broken(Error),
}

impl Standing {
    /// What is wrong, if anything is.
    pub fn problem(&self) -> Option<String> {
        match self {
            Standing::AsExpected => None,
            Standing::Failed(why) | Standing::Undecided(why) => Some(why.clone()),
            Standing::Broken(error) => Some(error.to_string()),
        }
    }
}

impl Suite {
    /// Finds the cases. `list` is the file of expected divergences, if it is not the folder's own.
    pub fn open(folder: &Path, list: Option<&Path>) -> Result<Suite, Error> {
        let mut cases = Vec::new();
        find_cases(folder, "", &mut cases).map_err(|error| unusable(folder, error))?;
        if cases.is_empty() {
            return Err(Error::Usage(format!("{} holds no Go programs or packages", folder.display())));
        }
        cases.sort();
        let list = list.map_or_else(|| folder.join(EXPECTED_FILE), Path::to_owned);
        let text = if list.exists() {
            fs::read_to_string(&list).map_err(|error| unusable(&list, error))?
        } else {
            String::new()
        };
        let expected = expected::parse(&text).map_err(|error| unusable(&list, error))?;
        Ok(Suite { folder: folder.to_owned(), cases, list, expected })
    }

    /// The file of expected divergences, which need not exist.
    pub fn list(&self) -> &Path {
        &self.list
    }

    /// The cases to run. Those that the list names and the folder lacks are among them, so that they fail.
    pub fn cases(&self, shard: Option<Shard>) -> Vec<&str> {
        let mut all: Vec<&str> =
            self.cases.iter().chain(self.expected.iter().map(|it| &it.case)).map(String::as_str).collect();
        all.sort_unstable();
        all.dedup();
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        all.into_iter().skip(index - 1).step_by(count).collect()
    }

    /// Runs these cases on every core, and gives their checks in order.
    pub fn run(
        &self,
        cases: &[&str],
        settings: &Settings,
        fetch: &dyn Fn(Progress),
    ) -> Result<Vec<Check>, Error> {
        settings.options.toolchain(None, fetch)?;
        let functions = settings.functions.map(compile).transpose()?;
        let test = pattern(r"^(Test|Example|Fuzz)($|[^a-z])");
        // One list may serve runs with and without `--func`, each of which answers only for its own entries.
        let is_in_scope = |name: &str| match &functions {
            Some(functions) => functions.is_match(name) && !test.is_match(name),
            None => name == "main" || test.is_match(name),
        };
        let run = |&case: &&str| {
            let checks = match self.compare(case, settings) {
                Ok(comparisons) => self.checks(case, comparisons, settings.sets, &is_in_scope),
                Err(error) => {
                    let (name, rules, standing) = (String::new(), String::new(), Standing::Broken(error));
                    vec![Check { case: case.to_owned(), name, rules, comparison: None, standing }]
                }
            };
            (settings.progress)(case);
            checks
        };
        let checks: Vec<Check> = in_parallel(cases, settings.jobs, run).into_iter().flatten().collect();
        let is_cut =
            checks.iter().any(|check| matches!(check.standing, Standing::Broken(Error::Interrupted)));
        if is_cut { Err(Error::Interrupted) } else { Ok(checks) }
    }

    fn compare(&self, case: &str, settings: &Settings) -> Result<Vec<Comparison>, Error> {
        let mut comparisons = Vec::new();
        if settings.config.interrupt.load(std::sync::atomic::Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        if self.cases.binary_search_by_key(&case, String::as_str).is_err() {
            return Ok(comparisons);
        }
        let path = self.folder.join(case);
        let (dir, target) = match (path.is_file(), path.parent(), path.file_name()) {
            (true, Some(dir), Some(name)) => (dir.to_owned(), name.to_string_lossy().into_owned()),
            _ => (path, ".".to_owned()),
        };
        let session = Session::open(Options { dir, ..settings.options.clone() }, &[target], &|_| {})?;
        let workload = match settings.functions {
            Some(pattern) if session.callables(&compile(pattern)?)?.is_empty() => {
                return Ok(comparisons);
            }
            Some(pattern) => Workload::Functions(pattern.to_owned()),
            None => session.natural_workload()?,
        };
        session.diff(&workload, settings.sets, settings.config, &mut |it| comparisons.push(it))?;
        Ok(comparisons)
    }

    fn checks(
        &self,
        case: &str,
        comparisons: Vec<Comparison>,
        sets: &[RuleSet],
        is_in_scope: &dyn Fn(&str) -> bool,
    ) -> Vec<Check> {
        let is_due =
            |it: &&Expected| it.case == case && sets.iter().any(|rules| rules.to_string() == it.rules);
        let mut due: BTreeMap<_, _> =
            self.expected.iter().filter(is_due).map(|it| ((it.name.clone(), it.rules.clone()), it)).collect();
        let check = |(name, rules), comparison, standing| Check {
            case: case.to_owned(),
            name,
            rules,
            comparison,
            standing,
        };
        let mut checks = Vec::new();
        for comparison in comparisons {
            let key = (comparison.name.clone(), comparison.rules.to_string());
            let standing = standing(&comparison, due.remove(&key));
            checks.push(check(key, Some(comparison), standing));
        }
        let gone = || {
            Standing::Failed(
                "it is listed, but was not found; if it is gone for good, delete its entry".into(),
            )
        };
        checks.extend(
            due.into_keys().filter(|(name, _)| is_in_scope(name)).map(|key| check(key, None, gone())),
        );
        checks
    }

    /// Makes the list agree with the items that were compared, which then stand as expected. The rest of it
    /// stays, even if another run has changed it meanwhile.
    pub fn update(&self, checks: &mut [Check]) -> Result<(), Error> {
        let is_news =
            |check: &Check| matches!(check.standing, Standing::Failed(_)) && check.comparison.is_some();
        let edits = checks.iter().filter(|check| is_news(check)).map(|check| Edit {
            key: [&check.case, &check.name, &check.rules],
            causes: check
                .comparison
                .as_ref()
                .filter(|it| matches!(it.verdict, Verdict::Diverges | Verdict::Doubted))
                .map(cause_names),
        });
        let edits: Vec<Edit> = edits.collect();
        files::update(&self.list, |text| {
            let text = text.unwrap_or_default();
            let edited = expected::parse(text).and_then(|_| expected::edited(text, &edits));
            edited.map_err(|error| unusable(&self.list, error))
        })?;
        checks
            .iter_mut()
            .filter(|check| is_news(check))
            .for_each(|check| check.standing = Standing::AsExpected);
        Ok(())
    }
}

fn cause_names(comparison: &Comparison) -> Vec<String> {
    let mut names: Vec<String> = comparison.causes.iter().map(|cause| cause.name().to_owned()).collect();
    names.sort();
    names
}

fn standing(comparison: &Comparison, expected: Option<&Expected>) -> Standing {
    let sorted = |it: &Expected| it.causes.iter().cloned().collect::<std::collections::BTreeSet<_>>();
    match (comparison.verdict, expected) {
        (Verdict::Fault | Verdict::Unfinished, _) => {
            Standing::Undecided(comparison.reason.clone().unwrap_or_default())
        }
        (Verdict::Diverges, None) => Standing::Failed("it diverges, and is not listed".into()),
        (Verdict::Doubted, None) => Standing::Failed("it is in doubt, and is not listed".into()),
        (Verdict::Diverges | Verdict::Doubted, Some(it))
            if !sorted(it).into_iter().eq(cause_names(comparison)) =>
        {
            Standing::Failed(format!("it is listed with other causes: {}", it.causes.join(", ")))
        }
        (Verdict::Diverges | Verdict::Doubted, Some(_)) | (_, None) => Standing::AsExpected,
        (_, Some(_)) => Standing::Failed("it is listed, but no longer diverges".into()),
    }
}

/// A folder's files are programs of their own if each declares `main`, and otherwise one package.
fn find_cases(folder: &Path, prefix: &str, cases: &mut Vec<String>) -> std::io::Result<()> {
    let (main, mut programs, mut is_package) = (pattern(r"(?m)^func main\(\)"), Vec::new(), false);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(['.', '_']) || name == "testdata" || name == "vendor" {
            continue;
        }
        if entry.file_type()?.is_dir() {
            find_cases(&entry.path(), &format!("{prefix}{name}/"), cases)?;
        } else if name.ends_with(".go") {
            is_package |= !main.is_match(&String::from_utf8_lossy(&fs::read(entry.path())?));
            programs.push(format!("{prefix}{name}"));
        }
    }
    match is_package {
        true => cases.push(prefix.strip_suffix('/').unwrap_or(".").to_owned()),
        false => cases.append(&mut programs),
    }
    Ok(())
}

fn unusable(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::Usage(format!("{}: {error}", path.display()))
}
