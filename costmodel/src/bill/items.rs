//! What a bill's charges are made from, so that it can be priced again for other classes without a run.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use zhbox_frontend::{ObjectId, Span, TypeId};
use zhbox_ir::mir::Object;

use super::{Bill, Charge, Site, Tally};
use crate::{Price, Pricer};

/// What one site of a module made under one stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// Each of its charges has a kind of its own.
    pub(super) site: Site,
    pub(super) stack: usize,
    pub(super) subject: Option<ObjectId>,
    pub(super) span: Option<Span>,
    pub(super) object: Object,
    /// All that the site has made, if that depends on a dynamic type.
    pub(super) cases: Vec<Case>,
    pub(super) tally: Tally,
}

/// An object, and the dynamic type that it is for.
pub type Case = (Object, Option<TypeId>);

impl Bill {
    /// Fills in the charges of some items.
    pub(super) fn price(&mut self, items: &[Item], pricer: &mut Pricer) {
        let (mut tallies, mut subjects, mut spans) =
            (BTreeMap::<_, Tally>::new(), HashMap::new(), HashMap::new());
        for item in items {
            for (kind, tally) in pricer.split(&item.object, item.tally) {
                let site = Site { kind, ..item.site.clone() };
                subjects.extend(item.subject.map(|subject| (site.clone(), subject)));
                spans.extend(item.span.map(|span| (site.clone(), span)));
                *tallies.entry((site, item.stack)).or_default() += tally;
            }
        }
        let charge = |((site, stack), tally)| Charge {
            subject: subjects.get(&site).copied(),
            span: spans.get(&site).copied(),
            site,
            stack,
            tally,
        };
        self.charges = tallies.into_iter().map(charge).collect();
        self.jit_saved = items.iter().map(|item| pricer.on_stack(&item.object) * item.tally.times).sum();
    }

    /// This bill, which `old` priced, at the prices of `new`. There is none if it kept no [items](Bill::items), or
    /// if only a run can tell.
    pub fn repriced(&self, old: &mut Pricer, new: &mut Pricer) -> Option<Bill> {
        let items: Vec<Item> =
            self.items.as_ref()?.iter().map(|it| it.repriced(old, new)).collect::<Option<_>>()?;
        let (functions, frames, stacks) = (self.functions.clone(), self.frames.clone(), self.stacks.clone());
        let (operations, doubts) = (self.operations.clone(), self.doubts.clone());
        let mut bill = Bill { functions, frames, stacks, operations, doubts, ..Bill::default() };
        bill.price(&items, new);
        Some(bill)
    }
}

impl Item {
    /// A tally keeps neither lengths nor dynamic types, so a price that depends on them has to stay.
    fn repriced(&self, old: &mut Pricer, new: &mut Pricer) -> Option<Item> {
        let mut stays = |object, ty| old.price(object, ty) == new.price(object, ty);
        let cost = match &self.cases[..] {
            [] if stays(&self.object, None) => self.tally.cost,
            [] => match new.price(&self.object, None) {
                Ok(Price::Fixed(cost)) => cost.times(self.tally.times),
                _ => return None,
            },
            cases => cases.iter().all(|(object, ty)| stays(object, *ty)).then_some(self.tally.cost)?,
        };
        Some(Item { tally: Tally { cost, ..self.tally }, ..self.clone() })
    }
}
