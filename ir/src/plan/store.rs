//! What is kept of a program's plan. Planners under other rules may share it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, RwLock};

use hashbrown::HashMap;
use zhbox_frontend::{PackageId, Program};

use super::package::PackagePlan;
use super::tree::Tree;
use super::{Planner, Unit};
use crate::RuleSet;

pub(super) struct Store<'p> {
    pub id: u64,
    packages: Vec<OnceLock<PackagePlan<'p>>>,
    /// Only a program that is planned many times keeps its trees.
    trees: Option<RwLock<HashMap<Unit, Arc<Tree<'p>>>>>,
}

impl<'p> Store<'p> {
    pub fn new(program: &Program, keeps_trees: bool) -> Arc<Self> {
        static STORES: AtomicU64 = AtomicU64::new(0);
        let count = program.packages().iter().map(|package| package.index() + 1).max().unwrap_or(0);
        let packages = (0..count).map(|_| OnceLock::new()).collect();
        Arc::new(Store {
            id: STORES.fetch_add(1, Relaxed),
            packages,
            trees: keeps_trees.then(RwLock::default),
        })
    }
}

impl<'p> Planner<'p> {
    /// Makes a planner fit to have many [siblings](Self::sibling).
    pub fn keeping_trees(self) -> Self {
        Planner { store: Store::new(self.program, true), ..self }
    }

    /// A planner like this one, under other rules. They share each result that their differences had no part in.
    pub fn sibling(&self, rules: &RuleSet) -> Self {
        let store = match rules.has_terms_of(self.rules()) {
            true => self.store.clone(),
            false => Store::new(self.program, false),
        };
        let (goos, compiler) = (self.goos.clone(), self.compiler.clone());
        Planner { goos, compiler, ..Planner::with_store(self.program, rules, store) }
    }

    pub(super) fn package(&self, package: PackageId) -> &PackagePlan<'p> {
        self.store.packages[package.index()].get_or_init(|| PackagePlan::new(self.program, package))
    }

    pub(super) fn tree(&self, unit: Unit) -> Arc<Tree<'p>> {
        let grow = || Arc::new(Tree::new(self.program, unit));
        let Some(trees) = &self.store.trees else { return grow() };
        let known = trees.read().expect("no holder panics").get(&unit).cloned();
        known.unwrap_or_else(|| {
            let tree = grow();
            trees.write().expect("no holder panics").insert(unit, tree.clone());
            tree
        })
    }
}
