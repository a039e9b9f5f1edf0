//! Lowers the packages that the user named, without running them: to show their IR, or to verify it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Mutex;

use rayon::prelude::*;
use zhbox_frontend::{Diagnostic, PackageId, Position, Program};
use zhbox_ir::mir::{Func, FuncKind};
use zhbox_ir::plan::Planner;
use zhbox_ir::rules::Family;
use zhbox_ir::text::Text;
use zhbox_ir::verify::{verify, verify_contract};
use zhbox_ir::{Module, Preset, RuleSet};

use crate::error::Places;
use crate::{Checked, Error, Problem, Session, Source};

impl Session {
    /// The plan of `program` under the session's rules.
    pub fn planner<'p>(&self, program: &'p Program) -> Planner<'p> {
        self.planner_under(program, &self.options().rules)
    }

    /// The plan of `program` under other rules.
    pub fn planner_under<'p>(&self, program: &'p Program, rules: &RuleSet) -> Planner<'p> {
        Planner::new(program, rules).for_goos(&self.options().goos).asking(self.escapes.clone())
    }

    /// Lowers every function of the roots, and says how many that is.
    pub fn lower(&self, program: &Checked) -> usize {
        let planner = self.planner(program);
        let mut module = Module::new(&planner);
        program.roots().map(|root| lower_package(&mut module, root).len()).sum()
    }

    /// The text of each function of the roots whose name matches `pattern`.
    pub fn ir(&self, with_tests: bool, pattern: Option<&str>) -> Result<Vec<String>, Error> {
        let wanted = pattern.map(crate::pattern::compile).transpose()?;
        let is_wanted = |name: &str| wanted.as_ref().is_none_or(|wanted| wanted.is_match(name));
        let texts = self
            .each_program(Source::Replaced, with_tests, |program| self.texts(program, is_wanted))?
            .concat();
        match pattern {
            Some(pattern) if texts.is_empty() => {
                Err(Error::Usage(format!("no function matches `{pattern}`")))
            }
            _ => Ok(texts),
        }
    }

    fn texts(&self, program: &Checked, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let planner = self.planner(program);
        let mut module = Module::new(&planner);
        let mut funcs: Vec<_> = program.roots().flat_map(|root| lower_package(&mut module, root)).collect();
        funcs.retain(|&func| {
            is_wanted(&module.info(func).name) && module.info(func).kind != FuncKind::Intrinsic
        });
        let show = |func| {
            let function = module.function(func);
            Text { module: &module, func, function: &function }.to_string()
        };
        funcs.into_iter().map(show).collect()
    }

    /// What C# would refuse in the roots, in source order.
    pub fn verify(&self, program: &Checked) -> Vec<Problem> {
        refusals(&self.planner(program), &program.roots().collect::<Vec<_>>())
    }
}

/// What C# would refuse in a program that is about to be priced. The standard library is known to compile
/// under sound rules that hold everywhere, so under those it is verified only where it is a root.
pub(crate) fn refusals_before_running(planner: &Planner) -> Vec<Problem> {
    let (program, is_doubtful) = (planner.program(), is_doubtful(planner.rules()));
    let is_verified =
        |&id: &PackageId| is_doubtful || program.package(id).is_root || !program.package(id).is_std;
    refusals(planner, &program.packages().iter().copied().filter(is_verified).collect::<Vec<_>>())
}

/// Whether the standard library may not compile under these rules.
pub(crate) fn is_doubtful(rules: &RuleSet) -> bool {
    rules.forced().next().is_some()
        || rules.iter().any(|rule| rule.family() == Family::KnownBad || rules.limit(rule).is_some())
}

/// Where C# would refuse one program under a preset alone, with the code. No change to the preset is to blame there.
#[derive(Default)]
pub(crate) struct Inherited(Mutex<HashMap<Preset, BTreeSet<Fault>>>);

type Fault = (Position, Option<String>);

impl Inherited {
    /// What C# would refuse because of the changes that a plan's rules make to their preset. What it would refuse
    /// under the preset too gets one note.
    pub fn new_refusals(&self, session: &Session, planner: &Planner) -> Vec<Problem> {
        let mut problems = refusals_before_running(planner);
        if problems.is_empty() {
            return problems;
        }
        let fault = |problem: &Problem| (problem.place.position.clone(), problem.code.clone());
        let mut by_preset = self.0.lock().expect("no holder panics");
        let known = by_preset.entry(planner.rules().preset()).or_insert_with_key(|&preset| {
            let preset = RuleSet::new(preset);
            let old = refusals_before_running(&session.planner_under(planner.program(), &preset));
            if let Some(Problem { place, code, message, .. }) = old.first() {
                let (position, code) = (&place.position, code.as_deref().unwrap_or_default());
                let others =
                    if old.len() > 1 { format!(", and {} more", old.len() - 1) } else { String::new() };
                (session.options().notes)(&format!(
                    "under {preset} the converted code would not compile, and is compared as if it did: \
                     {position}: {code}: {message}{others}"
                ));
            }
            old.iter().map(fault).collect()
        });
        problems.retain(|problem| !known.contains(&fault(problem)));
        problems
    }
}

fn refusals(planner: &Planner, packages: &[PackageId]) -> Vec<Problem> {
    let verify_package = |&root: &PackageId| {
        let mut module = Module::new(planner);
        let funcs = lower_package(&mut module, root);
        let mut refusals = verify_contract(&mut module, &planner.records(root));
        refusals.extend(funcs.into_iter().flat_map(|func| verify(&mut module, func)));
        refusals
    };
    let mut refusals: Vec<_> = packages.par_iter().flat_map_iter(verify_package).collect();
    refusals.sort();
    refusals.dedup();
    let mut places = Places::new(planner.program());
    let problem = |refusal: zhbox_ir::verify::Refusal| Problem {
        code: Some(refusal.code.into()),
        ..places.problem(&Diagnostic::new(refusal.span, refusal.message))
    };
    refusals.into_iter().map(problem).collect()
}

/// A package's functions and initialisers in source order, with their literals and wrappers, and the
/// instances of generic functions that they use.
fn lower_package(module: &mut Module, package: PackageId) -> Vec<Func> {
    let mut funcs = module.members(package);
    let mut seen: HashSet<Func> = HashSet::new();
    funcs.retain(|&func| seen.insert(func));
    let mut next = 0;
    while let Some(&func) = funcs.get(next) {
        let function = module.function(func);
        funcs.extend(
            function.mentions().filter(|&mentioned| module.is_derived(mentioned) && seen.insert(mentioned)),
        );
        next += 1;
    }
    funcs.sort_by_key(|&func| module.info(func).span);
    funcs
}
