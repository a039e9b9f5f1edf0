//! Call stacks as a tree, so that they share their outer frames and grow no faster than the program.

use std::collections::BTreeMap;

use super::Stack;

/// Each stack is its innermost frame and the stack of its caller, which comes before it.
pub struct Tree<F> {
    pub stacks: Vec<(Option<usize>, F)>,
    ids: BTreeMap<(Option<usize>, F), usize>,
}

impl<F: Copy + Ord> Tree<F> {
    pub fn new() -> Self {
        Tree { stacks: Vec::new(), ids: BTreeMap::new() }
    }

    pub fn push(&mut self, caller: Option<usize>, frame: F) -> usize {
        *self.ids.entry((caller, frame)).or_insert_with(|| {
            self.stacks.push((caller, frame));
            self.stacks.len() - 1
        })
    }

    /// For each stack, whether it is one of `ends` or lies under one.
    pub fn needed(&self, ends: &[usize]) -> Vec<bool> {
        let mut needed = vec![false; self.stacks.len()];
        ends.iter().for_each(|&end| needed[end] = true);
        for (id, &(caller, _)) in self.stacks.iter().enumerate().rev() {
            caller.into_iter().for_each(|caller| needed[caller] |= needed[id]);
        }
        needed
    }
}

impl Tree<usize> {
    /// The stacks in the order of a [`Bill`](super::Bill), which does not depend on how they were found,
    /// and the new place of each.
    pub fn sorted(&self) -> (Vec<Stack>, Vec<usize>) {
        let callees = |caller| self.ids.range((caller, 0)..=(caller, usize::MAX)).rev().map(|(_, &id)| id);
        let (mut sorted, mut places) = (Vec::new(), vec![0; self.stacks.len()]);
        let mut work = Vec::from_iter(callees(None));
        while let Some(id) = work.pop() {
            let (caller, frame) = self.stacks[id];
            places[id] = sorted.len();
            sorted.push(Stack { frame, caller: caller.map(|caller| places[caller]) });
            work.extend(callees(Some(id)));
        }
        (sorted, places)
    }
}
