//! The operations of a stretch of source: their objects and prices, and the rules that would change them.
//!
//! A rule's effect is found by lowering the source again under it, so no list of effects can go stale.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use zhbox_costmodel::bill::{Location, Tally};
use zhbox_costmodel::{Classes, Cost, Kind, Price, Pricer};
use zhbox_frontend::{Program, Span};
use zhbox_ir::mir::{Func, Object, Operation};
use zhbox_ir::plan::Planner;
use zhbox_ir::rules::{Change, Family};
use zhbox_ir::{Module, Rule, RuleSet};

use super::instances::{self, Instance};
use super::reach::{self, Reached};
use crate::{Checked, Session};

/// What one line does under the name of one operation.
#[derive(Debug)]
pub struct Performed {
    pub location: Location,
    pub operation: &'static Operation,
    /// The hand-written function or wrapper that does it, and that may not on every call.
    pub through: Option<String>,
    pub objects: Vec<Made>,
    pub changed_by: Vec<RuleEffect>,
}

/// Objects of one kind, made for one type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Made {
    pub kind: Kind,
    pub object: String,
    /// How many places in the operation make it.
    pub places: u64,
    /// What each adds to the count.
    pub counted: u64,
    /// The bytes of each, less those of any elements. There are none if only a run can tell.
    pub bytes: Option<u64>,
    /// For an array or a table whose length is not constant.
    pub bytes_per_element: Option<u64>,
    /// When it is made, if that depends on a dynamic type.
    pub condition: Option<&'static str>,
}

/// A change of rules, and the objects that the operation has after it.
#[derive(Debug, Serialize)]
pub struct RuleEffect {
    pub change: String,
    pub objects: Vec<Made>,
}

/// A line, the name of an operation, and the function through which it is reached.
type Key = (Location, &'static str, Option<String>);

/// The objects of each operation.
type Listing = BTreeMap<Key, (&'static Operation, Vec<Made>)>;

impl Session {
    /// The operations within `extent` that allocate, in source order. `program` has the replacements.
    pub fn operations(&self, program: &Checked, extent: Span) -> Vec<Performed> {
        let (rules, planner) = (&self.options().rules, self.planner(program));
        let instances = instances::within(&mut Module::new(&self.planner(program)), program, extent);
        let listing = |planner: &Planner| listing(planner, extent, &instances);
        let now = listing(&planner);
        let consulted = planner.consulted();
        let under = |other: RuleSet| {
            let mut changed = Rule::ALL.iter().filter(|&&it| other.has(it) != rules.has(it));
            let matters = changed.any(|&it| consulted.contains(it) || it.edits_classes())
                && Classes::checked(&other).is_ok();
            if matters { listing(&self.planner_under(program, &other)) } else { now.clone() }
        };
        let trial = |&rule: &Rule| match rule.family() {
            Family::Meter | Family::KnownBad => None,
            _ if !rules.would_try(rule) => None,
            _ if rules.has(rule) => {
                Some((Change::Off(rule), now.clone(), under(rules.clone().without(rule))))
            }
            // What its needs alone would do is no effect of the rule.
            _ => {
                let needs = rule.needs().iter().copied().fold(rules.clone(), RuleSet::with);
                Some((Change::On(rule), under(needs), under(rules.clone().with(rule))))
            }
        };
        let trials: Vec<_> =
            if now.is_empty() { Vec::new() } else { Rule::ALL.par_iter().filter_map(trial).collect() };
        let performed = |(key, (operation, objects)): (Key, _)| {
            let objects_in = |listing: &Listing| listing.get(&key).map(|it| it.1.clone()).unwrap_or_default();
            let effects = trials.iter().filter(|(_, before, after)| {
                objects_in(before) != objects_in(after) && objects_in(after) != objects
            });
            let changed_by = effects
                .map(|(change, _, after)| RuleEffect {
                    change: change.to_string(),
                    objects: objects_in(after),
                })
                .collect();
            Performed { location: key.0, operation, through: key.2, objects, changed_by }
        };
        now.into_iter().map(performed).collect()
    }
}

fn listing(planner: &Planner, extent: Span, instances: &[Instance]) -> Listing {
    let mut module = Module::new(planner);
    let members = module.members(planner.program().file_package(extent.file));
    let mut listing = listing_of(&mut module, members, extent);
    for (generic, type_args) in instances {
        let instance = module.declared(*generic, type_args);
        // An object that several instances make is still made in one place.
        for (key, (operation, objects)) in listing_of(&mut module, vec![instance], extent) {
            let known = &mut listing.entry(key).or_insert((operation, Vec::new())).1;
            known.extend(Vec::from_iter(objects.into_iter().filter(|made| !known.contains(made))));
        }
    }
    listing
}

fn listing_of(module: &mut Module, funcs: Vec<Func>, extent: Span) -> Listing {
    let (mut pricer, mut listing) = (Pricer::new(module.program, &module.library), Listing::new());
    for Reached { site, span, len, through } in reach::sites(module, funcs, extent) {
        let (site, line) = (module.site(site), Location { column: 0, ..Location::of(module.program, span) });
        let through = through.map(|func| module.info(func).name.clone());
        for made in priced(&mut pricer, module.program, &site.object, len) {
            let key = (line.clone(), site.operation.name, through.clone());
            let objects = &mut listing.entry(key).or_insert((site.operation, Vec::new())).1;
            match objects.iter_mut().find(|it| made == Made { places: 1, ..(**it).clone() }) {
                Some(same) => same.places += 1,
                None => objects.push(made),
            }
        }
    }
    listing
}

/// The objects that a site makes, under the kinds and the name that a bill gives them.
fn priced(pricer: &mut Pricer, program: &Program, object: &Object, len: Option<u64>) -> Vec<Made> {
    let (kind, name) = (pricer.kind(object), object.describe(program));
    let unknown = Made {
        kind,
        object: name,
        places: 1,
        counted: 0,
        bytes: None,
        bytes_per_element: None,
        condition: None,
    };
    let fixed = |cost: Cost| Made { counted: cost.counted, bytes: Some(cost.bytes), ..unknown.clone() };
    if let Object::Dynamic(dynamic) = object {
        let case = |(condition, objects): (_, Vec<Object>)| {
            let costs = objects.iter().map(|it| pricer.price(it, None).ok().map(|price| price.cost(0)));
            let cost = costs.sum::<Option<Cost>>().filter(|_| !objects.is_empty());
            Made { condition: Some(condition), ..cost.map_or(unknown.clone(), fixed) }
        };
        return zhbox_ir::emit::usual_cases(*dynamic).into_iter().map(case).collect();
    }
    match (pricer.price(object, None), len) {
        _ if !object.is_made() => Vec::new(),
        (Ok(price), _) if matches!(object, Object::OnStack { .. }) => {
            vec![Made { condition: Some("where the JIT keeps it on the stack"), ..fixed(price.cost(0)) }]
        }
        _ if kind == Kind::Opaque || matches!(object, Object::Boxed { ty: None, .. }) => vec![unknown],
        (Err(_), _) => vec![unknown],
        (Ok(price @ (Price::Array { stride, .. } | Price::Table { stride })), None) => {
            vec![Made { bytes_per_element: Some(stride), ..fixed(price.cost(0)) }]
        }
        (Ok(price), len) => {
            let parts = pricer.split(object, Tally { times: 1, cost: price.cost(len.unwrap_or(0)) });
            parts.into_iter().map(|(kind, tally)| Made { kind, ..fixed(tally.cost) }).collect()
        }
    }
}
