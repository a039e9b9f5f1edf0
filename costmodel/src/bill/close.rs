//! Turns a ledger, which speaks of one module's ids, into a bill that stands alone.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use zhbox_frontend::{Program, Span};
use zhbox_ir::Module;
use zhbox_ir::mir::{Func, FuncKind, Object};

use super::{Bill, Charge, Frame, Function, Ledger, Location, Site, Tally};
use crate::{Kind, Pricer};

type Stack = Vec<(Func, Option<Span>)>;

impl Ledger {
    /// The bill for all that has been recorded.
    pub fn bill(&self, module: &Module, pricer: &mut Pricer) -> Bill {
        let mut charged: Vec<_> = self.charges.iter().filter(|(_, tally)| tally.times > 0).collect();
        charged.sort_unstable_by_key(|&(&key, _)| key);
        let stacks: Vec<Stack> = (charged.iter())
            .map(|&(&(context, site), _)| self.stack(context, module.site(site).func, module.site(site).span))
            .map(|stack| visible(module, stack))
            .collect();
        let mut tables = Tables::new(module, self, &stacks);

        let mut charges: BTreeMap<(Site, Vec<usize>), Tally> = BTreeMap::new();
        for (&(&(_, site), &tally), stack) in charged.iter().zip(&stacks) {
            let data = module.site(site);
            let span = stack[0].1;
            let stack: Vec<usize> = stack.iter().map(|frame| tables.frame_index[frame]).collect();
            for (kind, tally) in by_kind(pricer, &data.object, tally) {
                let Frame { function, location } = &tables.frames[stack[0]];
                let site = Site {
                    location: location.clone(),
                    function: tables.functions[*function].name.clone(),
                    kind,
                    object: pricer.describe(&data.object),
                };
                tables.subjects.extend(data.subject.map(|subject| (site.clone(), subject)));
                tables.spans.extend(span.map(|span| (site.clone(), span)));
                *charges.entry((site, stack.clone())).or_default() += tally;
            }
        }
        let Tables { functions, frames, subjects, spans, .. } = tables;
        let charge = |((site, stack), tally)| Charge {
            subject: subjects.get(&site).copied(),
            span: spans.get(&site).copied(),
            site,
            stack,
            tally,
        };
        Bill { functions, frames, charges: charges.into_iter().map(charge).collect() }
    }
}

/// A bill's functions and frames, sorted, with instantiations of one generic function merged.
struct Tables {
    functions: Vec<Function>,
    frames: Vec<Frame>,
    frame_index: HashMap<(Func, Option<Span>), usize>,
    subjects: HashMap<Site, zhbox_frontend::ObjectId>,
    spans: HashMap<Site, Span>,
}

impl Tables {
    fn new(module: &Module, ledger: &Ledger, stacks: &[Stack]) -> Tables {
        let seen: BTreeSet<(Func, Option<Span>)> = stacks.iter().flatten().copied().collect();
        let called = ledger.calls.iter().filter(|&(&func, &calls)| calls > 0 && is_visible(module, func));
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

        let frame = |&(func, span): &(Func, Option<Span>)| {
            let (name, declared) = identity(func);
            let function =
                functions.partition_point(|other| (&other.name, &other.location) < (&name, &declared));
            Frame { function, location: span.map_or(declared, |span| Location::of(module.program, span)) }
        };
        let frames = Vec::from_iter(seen.iter().map(frame).collect::<BTreeSet<_>>());
        let index = |key| frames.binary_search(&frame(key)).expect("every frame was collected");
        let frame_index = seen.iter().map(|key| (*key, index(key))).collect();
        Tables { functions, frames, frame_index, subjects: HashMap::new(), spans: HashMap::new() }
    }
}

/// Whether a function is converted from source that the user can read.
fn is_visible(module: &Module, func: Func) -> bool {
    let info = module.info(func);
    !info.hand_owned && matches!(info.kind, FuncKind::Source | FuncKind::LoopBody)
}

/// Drops the frames of hand-owned code and glue, unless the stack has no others.
fn visible(module: &Module, mut stack: Stack) -> Stack {
    if stack.iter().any(|&(func, _)| is_visible(module, func)) {
        stack.retain(|&(func, _)| is_visible(module, func));
    }
    stack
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

/// Shares out a site's tally among the kinds of object that it makes. Free sites drop out.
fn by_kind(pricer: &mut Pricer, object: &Object, mut tally: Tally) -> BTreeMap<Kind, Tally> {
    let main = pricer.kind(object);
    let mut kinds: BTreeMap<Kind, Tally> = BTreeMap::new();
    // A class with a dynamic type argument has no fixed parts, and stays whole.
    for part in pricer.parts(object, None).into_iter().flatten().filter(|part| part.kind != main) {
        let cost = part.cost.times(tally.times);
        kinds.entry(part.kind).or_insert(Tally { times: tally.times, ..Tally::default() }).cost += cost;
        tally.cost = tally.cost - cost;
    }
    if tally.cost != crate::Cost::ZERO || matches!(main, Kind::Opaque | Kind::Work) {
        kinds.insert(main, tally);
    }
    kinds
}
