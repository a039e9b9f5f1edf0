//! A census of the plan: the verdict on every pointer parameter, addressed variable and pointer receiver.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use zhbox_frontend::{FuncId, PackageId, Symbol};

use super::hand_owned::receiver_type_name;
use super::ref_params::Reach;
use super::summary::Summary;
use super::tree::{Origin, Tree};
use super::{Cause, Param, Planner, Reason, Row, Unit, arguments, reversion};

/// The packages of the standard library that go2cs does not convert at all.
const NOT_CONVERTED: [&str; 2] = ["testing", "unsafe"];

/// The verdicts on some packages' production code. Rows are in the order of import paths, then of the source.
#[derive(Debug, Default)]
pub struct Census {
    pub packages: usize,
    /// The package-level functions, apart from `init`.
    pub funcs: usize,
    /// The pointer parameters of methods, which are never lowered and have no rows.
    pub method_params: usize,
    pub params: Vec<ParamRow>,
    pub locals: Vec<LocalRow>,
    pub receivers: Vec<ReceiverRow>,
    /// How many arguments of each shape go to lowered parameters.
    pub arguments: BTreeMap<Row, usize>,
}

/// A named pointer parameter of a package-level function.
#[derive(Debug)]
pub struct ParamRow {
    pub param: Param,
    pub name: Symbol,
    pub lowered: bool,
    /// Whether it would be lowered if exported functions could be (A′).
    pub lowered_if_exported: bool,
    /// The tags of what stops it.
    pub why_not: BTreeSet<&'static str>,
}

/// A variable whose address is used.
#[derive(Debug)]
pub struct LocalRow {
    pub func: FuncId,
    pub name: Symbol,
    pub origin: LocalOrigin,
    /// The tags of what stops it reverting, in order of appearance. It reverts if there are none.
    pub why_not: Vec<&'static str>,
}

/// What declares a [`LocalRow`]. The parameters and results of a literal count as locals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalOrigin {
    Local,
    Param,
    Result,
}

/// A method with a pointer receiver.
#[derive(Debug)]
pub struct ReceiverRow {
    pub func: FuncId,
    pub type_name: &'static str,
    /// Why it needs its box. It takes a `ref` if there is no cause.
    pub needs_box: Option<Cause>,
}

impl Census {
    fn append(mut self, other: Census) -> Census {
        self.funcs += other.funcs;
        self.method_params += other.method_params;
        self.params.extend(other.params);
        self.locals.extend(other.locals);
        self.receivers.extend(other.receivers);
        other.arguments.into_iter().for_each(|(row, count)| *self.arguments.entry(row).or_default() += count);
        self
    }
}

impl Planner<'_> {
    /// Takes a census of packages that have no errors. A′ counts the callers in the whole program.
    pub fn census(&self, packages: impl IntoIterator<Item = PackageId>) -> Census {
        let source = |package| self.program.package(package);
        let is_converted =
            |&it: &PackageId| !(source(it).is_std && NOT_CONVERTED.contains(&source(it).path.as_str()));
        let mut packages: Vec<_> = packages.into_iter().filter(is_converted).collect();
        packages.sort_by_key(|&package| &source(package).path);
        let units = packages.iter().flat_map(|&package| self.package(package).units());
        let units: Vec<_> = units.filter(|unit| self.is_production(unit.span(self.program).file)).collect();
        let census =
            units.into_par_iter().map(|unit| self.census_of(unit)).reduce(Census::default, Census::append);
        Census { packages: packages.len(), ..census }
    }

    fn census_of(&self, unit: Unit) -> Census {
        let tree = &Tree::new(self.program, unit);
        self.unit(unit).summary.get_or_init(|| Box::new(Summary::new(tree)));
        let mut census = Census::default();
        for argument in arguments::plan(self, tree).values() {
            *census.arguments.entry(argument.row).or_default() += 1;
        }
        let Unit::Func(func) = unit else { return census };
        let header = self.program.func_header(func);
        if let Some(receiver) = header.receiver {
            let params = self.program.signature(header.ty).map_or(&[][..], |signature| &signature.params);
            census.method_params = params.iter().filter(|&&ty| tree.is_plain_pointer(ty)).count();
            let type_name =
                receiver_type_name(self.program, func).filter(|_| tree.is_plain_pointer(receiver));
            let needs_box = || self.slot_reason(super::Subject::Receiver(func)).map(|reason| reason.cause);
            census.receivers.extend(type_name.map(|type_name| ReceiverRow {
                func,
                type_name,
                needs_box: needs_box(),
            }));
        } else if self.program.func(func).name != Symbol::INIT {
            census.funcs = 1;
            census.params.extend(
                self.summary(unit)
                    .params
                    .iter()
                    .map(|uses| self.param_row(Param { func, index: uses.index })),
            );
        }
        let mut locals: Vec<_> = tree
            .variables
            .iter()
            .filter_map(|var| Some((var, reversion::obstacles(self, tree, var)?)))
            .collect();
        locals.sort_by_key(|(var, _)| tree.span_of(var));
        for (var, obstacles) in locals {
            let origin = match (var.origin, var.owner) {
                (Origin::Param(_) | Origin::Variadic, None) => LocalOrigin::Param,
                (Origin::Result, None) => LocalOrigin::Result,
                _ => LocalOrigin::Local,
            };
            let mut seen = BTreeSet::new();
            let why_not = obstacles.iter().map(|it| it.cause.tag()).filter(|&tag| seen.insert(tag)).collect();
            census.locals.push(LocalRow {
                func,
                name: self.program.object(var.object).name,
                origin,
                why_not,
            });
        }
        census
    }

    fn param_row(&self, param: Param) -> ParamRow {
        let [reason, if_exported] =
            [Reach::Unexported, Reach::All].map(|reach| self.param_reason(param, reach));
        let own = self.param_uses(param).into_iter().flat_map(|uses| uses.vetoes.iter().copied());
        let as_value = self.caller_vetoes(param, Reach::Unexported).filter(|it| it.cause == Cause::FuncValue);
        let mut vetoes: Vec<Reason> =
            self.declaration_vetoes(param.func).chain(own).chain(as_value).collect();
        if vetoes.is_empty() {
            let is_exported = reason.is_some_and(|reason| reason.cause == Cause::Exported);
            vetoes.extend(if_exported.filter(|_| is_exported).or(reason));
        }
        ParamRow {
            param,
            name: self.program.object(self.program.body(param.func).vars.params[param.index]).name,
            lowered: self.takes_ref(param.func, param.index),
            lowered_if_exported: if_exported.is_none(),
            why_not: vetoes.iter().map(|veto| veto.cause.tag()).collect(),
        }
    }
}
