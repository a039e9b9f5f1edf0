//! Keeps the trees of a program that is planned many times. No rule changes them.

use std::sync::{Arc, RwLock};

use hashbrown::HashMap;

use super::tree::Tree;
use super::{Planner, Unit};

/// The trees that some planners of one program have built.
#[derive(Clone, Default)]
pub struct Forest<'p>(Arc<RwLock<HashMap<Unit, Arc<Tree<'p>>>>>);

impl<'p> Planner<'p> {
    /// Takes trees from `forest`, and leaves new ones there. A planner on its own keeps none.
    pub fn sharing(self, forest: &Forest<'p>) -> Self {
        Planner { forest: Some(forest.clone()), ..self }
    }

    pub(super) fn tree(&self, unit: Unit) -> Arc<Tree<'p>> {
        let grow = || Arc::new(Tree::new(self.program, unit));
        let Some(Forest(trees)) = &self.forest else { return grow() };
        let known = trees.read().expect("no holder panics").get(&unit).cloned();
        known.unwrap_or_else(|| {
            let tree = grow();
            trees.write().expect("no holder panics").insert(unit, tree.clone());
            tree
        })
    }
}
