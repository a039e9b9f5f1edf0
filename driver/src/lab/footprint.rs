//! Foresees whether other rules would change a program's bills, from the code that ran in them.
//!
//! That code is a small part of a run, and lowering it costs far less than running. A forecast decides which
//! rule sets share a run, and which the search passes over. No figure comes from one.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use hashbrown::{HashMap, HashSet};
use zhbox_costmodel::bill::Charge;
use zhbox_costmodel::{Price, Pricer};
use zhbox_frontend::{FuncId, Program, Span};
use zhbox_ir::Module;
use zhbox_ir::mir::{Callee, Func, FuncKind, Function, Inst, Object, Op, Rvalue, Site};
use zhbox_ir::plan::Planner;
use zhbox_ir::rules::Memo;

use super::trial::Reading;

/// How many calls deep a charge is looked for in code that is written by hand.
const HAND_OWNED_DEPTH: u32 = 2;

/// The most bytes of source in a function that is looked at though it was charged nothing.
const LONGEST_FREE: u32 = 2000;

/// What ran while a program's bills were open.
pub(super) struct Footprint {
    /// The declarations that are not generic. They lead to the instances and literals.
    funcs: Vec<(FuncId, Memo<Lowered>)>,
    names: HashSet<String>,
    /// Where something was charged, and what.
    spans: HashSet<Span>,
    objects: HashSet<String>,
}

/// The sites of a declaration, and of what it leads to.
#[derive(Default)]
struct Lowered {
    charged: Vec<Charged>,
    dormant: Vec<u64>,
}

/// A site at a place that was charged.
struct Charged {
    span: Span,
    object: Object,
    /// In converted code, its spot and how many blocks its source has become.
    converted: Option<(Spot, usize)>,
}

/// What a footprint's code may allocate under some rules, as hashes.
#[derive(Default)]
pub(super) struct Sites {
    /// Those at the places that were charged, with their prices.
    charged: Vec<u64>,
    /// The others of converted code, which did not run.
    dormant: HashSet<u64>,
    /// Those of the charged that are in converted code.
    pub converted: HashMap<Spot, Emitted>,
}

/// The sites that a bill cannot tell apart: their source, and a hash of their operation and object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Spot(Span, u64);

/// How a spot is emitted under some rules.
pub(super) struct Emitted {
    pub price: Price,
    /// For each of its sites, how many blocks its source has become. A test ahead of the site shows in that.
    pub shape: Vec<usize>,
}

impl Spot {
    pub fn of(charge: &Charge) -> Option<Spot> {
        Some(Spot::new(charge.span?, &charge.site.operation, &charge.site.object))
    }

    fn new(span: Span, operation: &str, object: &str) -> Spot {
        Spot(span, hash_of((operation, object)))
    }
}

/// How the sites under some rules differ from those that a bill was made with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Forecast {
    /// Only another course of the program could change the bills.
    Same,
    /// There are new sites, which may never run.
    MoreSites,
    Changed,
}

impl Footprint {
    pub fn of<'r>(program: &Program, readings: impl IntoIterator<Item = &'r Reading> + Clone) -> Footprint {
        let bills = || readings.clone().into_iter().map(|reading| &reading.measured.bill);
        let functions = || bills().flat_map(|bill| &bill.functions);
        let charges = || bills().flat_map(|bill| &bill.charges);
        let lines: BTreeSet<_> = functions().map(|it| (&*it.location.file, it.location.line)).collect();
        let paths: HashSet<&str> = lines.iter().map(|&(path, _)| path).collect();
        let path_of = |file| program.file(file).path.to_str().filter(|path| paths.contains(path));
        let spans: BTreeSet<Span> = charges().filter_map(|charge| charge.span).collect();
        let is_free = |span: Span| spans.range(span..).next().is_none_or(|&next| !span.contains(next));
        let has_run = |&func: &FuncId| {
            path_of(program.func(func).file).is_some_and(|path| {
                let span = program.func_decl(func).span;
                let [first, last] = [span, span.last_byte()].map(|at| (path, program.line_column(at).0));
                lines.range(first..).next().is_some_and(|&line| line <= last)
                    && !(span.end - span.start > LONGEST_FREE && is_free(span))
                    && program.func_header(func).type_params.is_empty()
            })
        };
        let packages = (program.packages().iter())
            .filter(|&&package| program.package_files(package).iter().any(|&file| path_of(file).is_some()));
        Footprint {
            funcs: packages
                .flat_map(|&it| program.package_funcs(it))
                .copied()
                .filter(has_run)
                .map(|it| (it, Memo::default()))
                .collect(),
            names: functions().map(|it| it.name.clone()).collect(),
            spans: spans.into_iter().collect(),
            objects: charges().map(|charge| charge.site.object.clone()).collect(),
        }
    }

    /// The sites of the footprint as `planner` plans it.
    pub fn sites(&self, planner: &Planner) -> Sites {
        let (mut sites, mut pricer) =
            (Sites::default(), Pricer::new(planner.program(), &planner.rules().into()));
        for (func, memo) in &self.funcs {
            let Lowered { charged, dormant } = planner.remember(memo, || self.lower(*func, planner));
            sites.dormant.extend(dormant);
            for Charged { span, object, converted } in charged {
                let price = pricer.price(object, None).ok();
                sites.charged.push(hash_of((span, object, price.map(|price| price.cost(u8::MAX.into())))));
                if let Some(((spot, blocks), price)) = converted.zip(price) {
                    sites
                        .converted
                        .entry(spot)
                        .or_insert(Emitted { price, shape: Vec::new() })
                        .shape
                        .push(blocks);
                }
            }
        }
        sites.charged.sort_unstable();
        sites
    }

    /// Each declaration gets a module of its own, so that it asks about all the rules that it depends on.
    fn lower(&self, declared: FuncId, planner: &Planner) -> Lowered {
        let mut module = Module::new(planner);
        let mut pending = vec![(module.declared(declared, &[]), 0)];
        let (mut lowered, mut seen) = (Lowered::default(), HashSet::new());
        while let Some((func, depth)) = pending.pop() {
            if !seen.insert((func, depth)) {
                continue;
            }
            let function = module.function(func);
            let (is_hand_owned, blocks) = (depth > 0, self.blocks_by_span(&function));
            for &Inst { ref op, span } in function.blocks.values().flat_map(|block| &block.insts) {
                let is_charged = || is_hand_owned || self.spans.contains(&span);
                if let Op::Call { callee: Callee::Static(callee), .. } = *op
                    && depth < HAND_OWNED_DEPTH
                    && module.info(callee).hand_owned
                    && is_charged()
                {
                    pending.push((callee, depth + 1));
                }
                let Some(site) = site_of(op).map(|site| module.site(site)) else { continue };
                let name = is_charged().then(|| site.object.describe(module.program));
                match name.filter(|name| self.objects.contains(name)) {
                    Some(name) => {
                        let spot = Spot::new(span, site.operation.name, &name);
                        let converted =
                            blocks.get(&span).filter(|_| module.info(func).is_shown()).map(|&it| (spot, it));
                        lowered.charged.push(Charged { span, object: site.object.clone(), converted });
                    }
                    None if is_hand_owned => {}
                    None => lowered.dormant.push(hash_of((span, &site.object))),
                }
            }
            let has_run = |&func: &Func| {
                let info = module.info(func);
                module.is_derived(func) && (info.kind == FuncKind::Wrapper || self.names.contains(&info.name))
            };
            pending.extend(function.mentions().filter(has_run).map(|func| (func, depth)));
        }
        lowered
    }

    /// How many blocks of a function have code for each place that was charged.
    fn blocks_by_span(&self, function: &Function) -> HashMap<Span, usize> {
        let mut counts = HashMap::new();
        for block in function.blocks.values() {
            let spans = block.insts.iter().map(|inst| inst.span).filter(|span| self.spans.contains(span));
            HashSet::<Span>::from_iter(spans)
                .into_iter()
                .for_each(|span| *counts.entry(span).or_default() += 1);
        }
        counts
    }
}

impl Sites {
    pub fn forecast(&self, other: &Sites) -> Forecast {
        if self.charged != other.charged {
            Forecast::Changed
        } else if other.dormant.is_subset(&self.dormant) {
            Forecast::Same
        } else {
            Forecast::MoreSites
        }
    }
}

fn site_of(op: &Op) -> Option<Site> {
    match *op {
        Op::Alloc(site, _) => Some(site),
        Op::Assign(_, Rvalue::MapInsert { growth, .. }) => growth,
        _ => None,
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
