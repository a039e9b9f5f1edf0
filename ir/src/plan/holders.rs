//! Every cause that holds a box, and not only the nearest. A box goes only once all of them have.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};

use super::ref_params::Reach;
use super::tree::Origin;
use super::{Planner, Reason, Step, Subject, Unit, boxes, packs};

/// The search stops at this many root causes. A box that has so many is not about to go.
const MOST_ROOTS: usize = 12;

/// Finds root causes, and remembers what it has learnt on the way.
pub struct Holders<'a, 'p> {
    planner: &'a Planner<'p>,
    reasons: HashMap<Subject, Vec<Reason>>,
}

impl<'a, 'p> Holders<'a, 'p> {
    /// A search of one plan.
    pub fn new(planner: &'a Planner<'p>) -> Self {
        Holders { planner, reasons: HashMap::new() }
    }

    /// The root causes that hold the box of a chain besides its own, the nearest first.
    pub fn other_roots(&mut self, chain: &[Step]) -> Vec<Step> {
        let (Some(first), Some(root)) = (chain.first(), chain.last()) else { return Vec::new() };
        let planner = self.planner;
        let (mut pending, mut seen) =
            (VecDeque::from([first.subject]), HashSet::<Subject>::from([first.subject]));
        let (mut roots, mut places) = (Vec::new(), HashSet::<_>::from([root.reason.span]));
        while let Some(subject) = pending.pop_front().filter(|_| roots.len() < MOST_ROOTS) {
            for &reason in &*self.reasons.entry(subject).or_insert_with(|| planner.all_reasons(subject)) {
                match reason.follows {
                    Some(next) if planner.reason(next).is_some() && seen.insert(next) => {
                        pending.push_back(next)
                    }
                    None if places.insert(reason.span) => roots.push(planner.step(subject, reason)),
                    _ => {}
                }
            }
        }
        roots.truncate(MOST_ROOTS);
        roots
    }
}

impl Planner<'_> {
    /// Each reason that would keep a subject boxed if it were the only one, given what it follows from.
    fn all_reasons(&self, subject: Subject) -> Vec<Reason> {
        let mut reasons = match subject {
            Subject::Param(_) | Subject::Receiver(_) if let Some(reasons) = self.against_primary(subject) => {
                reasons
            }
            Subject::Param(param) => {
                let uses = self.param_uses(param).into_iter();
                let forwards = uses.clone().flat_map(|uses| &uses.forwards).map(|&(_, reason)| reason);
                (self.declaration_vetoes(param.func))
                    .chain(uses.flat_map(|uses| uses.vetoes.iter().copied()))
                    .chain(self.caller_vetoes(param, Reach::Unexported))
                    .chain(forwards)
                    .collect()
            }
            Subject::Receiver(func) if self.program.is_replacement(func) => Vec::new(),
            Subject::Receiver(func) => self.summary(Unit::Func(func)).receiver.reasons().collect(),
            Subject::Variable(unit, object) => {
                let tree = &*self.tree(unit);
                match tree.variables.iter().find(|var| var.object == object) {
                    Some(var) if matches!(var.origin, Origin::Variadic) => {
                        packs::needs_for_copy(self, tree, var).collect()
                    }
                    Some(var) => boxes::all_reasons(self, tree, var),
                    None => Vec::new(),
                }
            }
            Subject::Global(var) => self.global_reasons(var).collect(),
            Subject::Address(span) => Vec::from_iter(self.address_at(span).and_then(|address| address.also)),
        };
        reasons.extend(self.reason(subject));
        reasons.sort_by_key(|reason| reason.span);
        reasons
    }
}
