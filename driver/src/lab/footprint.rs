//! Foresees whether other rules would change a program's bills, from the code that ran in them.
//!
//! That code is a small part of a run, and lowering it costs far less than running. The forecast only decides
//! which rule sets share a run, so a wrong one costs time and changes no figure.

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use zhbox_costmodel::Pricer;
use zhbox_frontend::{FuncId, Program, Span};
use zhbox_ir::Module;
use zhbox_ir::mir::{Callee, Func, FuncKind, Op, Rvalue, Site};
use zhbox_ir::plan::Planner;

use super::trial::Reading;

/// How many calls deep a charge is looked for in code that is written by hand.
const HAND_OWNED_DEPTH: u32 = 2;

/// What ran while a program's bills were open.
pub(super) struct Footprint {
    /// The declarations that are not generic. They lead to the instances and literals.
    funcs: Vec<FuncId>,
    names: HashSet<String>,
    /// Where something was charged, and what.
    spans: HashSet<Span>,
    objects: HashSet<String>,
}

/// What a footprint's code may allocate under some rules, as hashes.
#[derive(Default)]
pub(super) struct Sites {
    /// Those at the places that were charged, with their prices.
    charged: Vec<u64>,
    /// The others of converted code, which did not run.
    dormant: HashSet<u64>,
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
    pub fn of(program: &Program, readings: &[Reading]) -> Footprint {
        let bills = || readings.iter().map(|reading| &reading.measured.bill);
        let functions = || bills().flat_map(|bill| &bill.functions);
        let charges = || bills().flat_map(|bill| &bill.charges);
        let lines: BTreeSet<_> = functions().map(|it| (&*it.location.file, it.location.line)).collect();
        let paths: HashSet<&str> = lines.iter().map(|&(path, _)| path).collect();
        let path_of = |file| program.file(file).path.to_str().filter(|path| paths.contains(path));
        let has_run = |&func: &FuncId| {
            path_of(program.func(func).file).is_some_and(|path| {
                let span = program.func_decl(func).span;
                let [first, last] = [span, span.last_byte()].map(|at| (path, program.line_column(at).0));
                lines.range(first..).next().is_some_and(|&line| line <= last)
                    && program.func_header(func).type_params.is_empty()
            })
        };
        let packages = (program.packages().iter())
            .filter(|&&package| program.package_files(package).iter().any(|&file| path_of(file).is_some()));
        Footprint {
            funcs: packages.flat_map(|&it| program.package_funcs(it)).copied().filter(has_run).collect(),
            names: functions().map(|it| it.name.clone()).collect(),
            spans: charges().filter_map(|charge| charge.span).collect(),
            objects: charges().map(|charge| charge.site.object.clone()).collect(),
        }
    }

    /// Lowers the footprint as `planner` plans it.
    pub fn sites(&self, planner: &Planner) -> Sites {
        let mut module = Module::new(planner);
        let mut pricer = Pricer::new(module.program, &module.library);
        let mut pending: Vec<(Func, u32)> =
            self.funcs.iter().map(|&it| (module.declared(it, &[]), 0)).collect();
        let (mut sites, mut seen) = (Sites::default(), HashSet::new());
        while let Some((func, depth)) = pending.pop() {
            if !seen.insert((func, depth)) {
                continue;
            }
            let function = module.function(func);
            let is_hand_owned = depth > 0;
            for inst in function.blocks.values().flat_map(|block| &block.insts) {
                let is_charged = is_hand_owned || self.spans.contains(&inst.span);
                if let Op::Call { callee: Callee::Static(callee), .. } = inst.op
                    && is_charged
                    && depth < HAND_OWNED_DEPTH
                    && module.info(callee).hand_owned
                {
                    pending.push((callee, depth + 1));
                }
                let Some(object) = site_of(&inst.op).map(|site| &module.site(site).object) else { continue };
                let hash = hash_of((inst.span, object));
                if is_charged && self.objects.contains(&object.describe(module.program)) {
                    let price = pricer.price(object, None).ok().map(|price| price.cost(u8::MAX.into()));
                    sites.charged.push(hash_of((hash, price)));
                } else if !is_hand_owned {
                    sites.dormant.insert(hash);
                }
            }
            let has_run = |&func: &Func| {
                let info = module.info(func);
                module.is_derived(func) && (info.kind == FuncKind::Wrapper || self.names.contains(&info.name))
            };
            pending.extend(function.mentions().filter(has_run).map(|func| (func, depth)));
        }
        sites.charged.sort_unstable();
        sites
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
