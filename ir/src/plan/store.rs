//! What is kept of a program's plan. Planners under other rules may share it.

use std::any::Any;
use std::sync::{Arc, OnceLock, RwLock};

use hashbrown::HashMap;
use zhbox_frontend::{PackageId, Program};

use super::package::PackagePlan;
use super::tree::Tree;
use super::{Planner, Unit};
use crate::rules::{Reader, RuleSet};

pub(super) struct Store<'p> {
    packages: Vec<OnceLock<PackagePlan<'p>>>,
    /// Present if the program is to be planned many times.
    extras: Option<Extras<'p>>,
}

/// What one planner would not use again.
#[derive(Default)]
struct Extras<'p> {
    trees: RwLock<HashMap<Unit, Arc<Tree<'p>>>>,
    of_modules: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl<'p> Store<'p> {
    pub fn new(program: &Program, has_extras: bool) -> Arc<Self> {
        let count = program.packages().iter().map(|package| package.index() + 1).max().unwrap_or(0);
        let packages = (0..count).map(|_| OnceLock::new()).collect();
        Arc::new(Store { packages, extras: has_extras.then(Extras::default) })
    }
}

impl<'p> Planner<'p> {
    /// Has a planner keep all that its [siblings](Self::sibling) could use, and their modules.
    pub fn for_siblings(self) -> Self {
        Planner { store: Store::new(self.program, true), ..self }
    }

    /// Lets go of all that siblings have left. Later ones start afresh.
    pub fn forget(&mut self) {
        self.store = Store::new(self.program, self.store.extras.is_some());
    }

    /// A planner like this one, under other rules. They share each result that their differences had no part in.
    pub fn sibling(&self, rules: &RuleSet) -> Self {
        let (rules, store) = match self.rules.sibling(rules) {
            Some(reader) => (reader, self.store.clone()),
            None => (Reader::new(rules.clone()), Store::new(self.program, false)),
        };
        let (goos, compiler) = (self.goos.clone(), self.compiler.clone());
        Planner { goos, compiler, ..Planner::with_store(self.program, rules, store) }
    }

    /// The one value that the modules of all siblings share. Any other module gets its own.
    pub(crate) fn shared_by_modules<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let shared =
            self.store.extras.as_ref().map(|it| it.of_modules.get_or_init(|| Arc::<T>::default()).clone());
        shared.map_or_else(Arc::default, |shared| shared.downcast().expect("modules share one type"))
    }

    pub(super) fn package(&self, package: PackageId) -> &PackagePlan<'p> {
        self.store.packages[package.index()].get_or_init(|| PackagePlan::new(self.program, package))
    }

    pub(super) fn tree(&self, unit: Unit) -> Arc<Tree<'p>> {
        let grow = || Arc::new(Tree::new(self.program, unit));
        let Some(Extras { trees, .. }) = &self.store.extras else { return grow() };
        let known = trees.read().expect("no holder panics").get(&unit).cloned();
        known.unwrap_or_else(|| {
            let tree = grow();
            trees.write().expect("no holder panics").insert(unit, tree.clone());
            tree
        })
    }
}
