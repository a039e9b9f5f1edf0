//! Turns a ledger, which speaks of one module's ids, into a bill that stands alone.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use zhbox_frontend::{Program, Span};
use zhbox_ir::Module;
use zhbox_ir::mir::{Func, Object};

use super::ledger::Place;
use super::stacks::Tree;
use super::{Bill, Doubt, Doubted, Frame, Function, Item, Ledger, Location, Site};
use crate::Pricer;

/// A stack in a [`Tree`]. It has no frames of hand-owned code and glue, unless it has no others.
#[derive(Clone, Copy, Default)]
struct Shown {
    id: Option<usize>,
    is_visible: bool,
}

impl Ledger {
    /// The bill for all that has been recorded, with its items.
    pub fn bill(&self, module: &Module, pricer: &mut Pricer) -> Bill {
        let mut charged: Vec<_> = self.charges.iter().filter(|(_, tally)| tally.times > 0).collect();
        charged.sort_unstable_by_key(|&(&key, _)| key);
        let deed =
            |&(&(context, site), _): &(&(_, _), _)| (context, module.site(site).func, module.site(site).span);
        let mut places = Tree::new();
        let ends = self.stacks(&Vec::from_iter(charged.iter().map(deed)), |outer: Shown, place| {
            outer.with(module, &mut places, place)
        });
        let ends: Vec<usize> = ends.iter().map(|end| end.id.expect("a stack has its site's frame")).collect();
        let needed = places.needed(&ends);
        let seen = places
            .stacks
            .iter()
            .zip(&needed)
            .filter_map(|(&(_, place), &is_needed)| is_needed.then_some(place));
        let tables = Tables::new(module, self, seen.collect());

        let (mut merged, mut ids) = (Tree::new(), Vec::<Option<usize>>::new());
        for (&(caller, place), is_needed) in places.stacks.iter().zip(needed) {
            ids.push(
                is_needed
                    .then(|| merged.push(caller.and_then(|caller| ids[caller]), tables.frame_index[&place])),
            );
        }
        let (stacks, positions) = merged.sorted();

        let (mut items, mut operations, mut doubts) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
        for (&(&(_, site), &tally), end) in charged.iter().zip(ends) {
            let (data, (_, (_, span))) = (module.site(site), places.stacks[end]);
            let stack = positions[ids[end].expect("an end is needed")];
            let Frame { function, location } = &tables.frames[stacks[stack].frame];
            let doubt =
                |what, reason| Doubt { what, location: Location { column: 0, ..location.clone() }, reason };
            match &data.object {
                Object::Run => *operations.entry(data.operation.name.into()).or_default() += tally.times,
                Object::Doubt(what, reason) => _ = doubts.insert(doubt(*what, reason.to_string())),
                Object::Opaque(work) => {
                    _ = doubts.insert(doubt(Doubted::Bytes, format!("the CLR decides the bytes of {work}")))
                }
                _ => {}
            }
            if matches!(data.object, Object::Run | Object::Doubt(..)) {
                continue;
            }
            let (subject, object) = (data.subject, data.object.clone());
            let cases = self.cases.get(&site).cloned().unwrap_or_default();
            let site = Site {
                location: location.clone(),
                function: tables.functions[*function].name.clone(),
                operation: data.operation.name.into(),
                kind: pricer.kind(&object),
                object: object.describe(module.program),
            };
            items.push(Item { site, stack, subject, span, object, cases, tally });
        }
        let (Tables { functions, frames, .. }, doubts) = (tables, doubts.into_iter().collect());
        let mut bill = Bill { functions, frames, stacks, operations, doubts, ..Bill::default() };
        bill.price(&items, pricer);
        Bill { items: Some(items), ..bill }
    }
}

/// A bill's functions and frames, sorted, with instantiations of one generic function merged.
struct Tables {
    functions: Vec<Function>,
    frames: Vec<Frame>,
    frame_index: HashMap<Place, usize>,
}

impl Tables {
    fn new(module: &Module, ledger: &Ledger, seen: BTreeSet<Place>) -> Tables {
        let called = ledger.calls.iter().filter(|&(&func, &calls)| calls > 0 && module.info(func).is_shown());
        let identity = |func: Func| {
            (module.info(func).name.clone(), Location::of(module.program, module.info(func).span))
        };

        let mut calls = BTreeMap::new();
        for (func, times) in
            called.map(|(&func, &calls)| (func, calls)).chain(seen.iter().map(|&(func, _)| (func, 0)))
        {
            *calls.entry(identity(func)).or_default() += times;
        }
        let functions: Vec<Function> =
            calls.into_iter().map(|((name, location), calls)| Function { name, location, calls }).collect();

        let frame = |&(func, span): &Place| {
            let (name, declared) = identity(func);
            let function =
                functions.partition_point(|other| (&other.name, &other.location) < (&name, &declared));
            Frame { function, location: span.map_or(declared, |span| Location::of(module.program, span)) }
        };
        let frames = Vec::from_iter(seen.iter().map(frame).collect::<BTreeSet<_>>());
        let index = |key| frames.binary_search(&frame(key)).expect("every frame was collected");
        let frame_index = seen.iter().map(|key| (*key, index(key))).collect();
        Tables { functions, frames, frame_index }
    }
}

impl Shown {
    fn with(self, module: &Module, tree: &mut Tree<Place>, place: Place) -> Shown {
        let is_visible = module.info(place.0).is_shown();
        if self.is_visible && !is_visible {
            return self;
        }
        Shown { id: Some(tree.push(self.id.filter(|_| self.is_visible == is_visible), place)), is_visible }
    }
}

impl Location {
    /// Where a span starts.
    pub fn of(program: &Program, span: Span) -> Location {
        if span == Span::NONE {
            return Location::default();
        }
        let position = program.position(span);
        Location {
            file: position.path.to_string_lossy().into(),
            line: position.line,
            column: position.column,
        }
    }
}
