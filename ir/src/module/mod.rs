//! A program under one rule set: its functions, globals and sites, each made when first asked for.

mod dynamic;
mod lazy;
mod link;
mod names;
mod verdicts;

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use hashbrown::HashMap;
use zhbox_frontend::types::Member;
use zhbox_frontend::{FuncId, InitId, ObjectId, PackageId, Program, Symbol, TypeId};

pub(crate) use self::dynamic::{Bridge, bridge, inherits};
use crate::instruments::Instruments;
use crate::layout::Layouts;
use crate::lower;
use crate::mir::{Func, FuncInfo, Function, Global, GlobalData, Selector, Site, SiteData};
use crate::plan::{Ownership, Planner};
use crate::rules::RuleSet;

/// The import path of the package that holds the VM's intrinsics and the model operations.
pub const INTRINSICS: &str = "internal/zhbox";

/// The IR of a program.
pub struct Module<'p> {
    pub program: &'p Program,
    pub rules: &'p RuleSet,
    pub layouts: Layouts<'p>,
    /// Set, before anything is lowered, by whoever looks for the cause of a divergence.
    pub instruments: Option<&'p dyn Instruments>,
    pub(crate) planner: &'p dyn verdicts::Verdicts,
    infos: PrimaryMap<Func, FuncInfo>,
    origins: SecondaryMap<Func, Option<Origin>>,
    functions: SecondaryMap<Func, Option<Arc<Function>>>,
    by_origin: HashMap<Origin, Func>,
    globals: PrimaryMap<Global, GlobalData>,
    by_object: HashMap<ObjectId, Global>,
    sites: PrimaryMap<Site, SiteData>,
    selectors: PrimaryMap<Selector, (Symbol, Option<PackageId>)>,
    by_name: HashMap<(Symbol, Option<PackageId>), Selector>,
    links: link::Links,
    lazy: HashMap<InitId, bool>,
    pairs: dynamic::Pairs,
}

/// What a function is lowered from, when that is put off until it is needed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Declared(FuncId, Box<[TypeId]>),
    /// One expression that initialises globals.
    Initializer(InitId),
    /// Gives a global without an initialiser the arrays or embedded files that it starts with.
    Preset(ObjectId),
    /// A package's initialisers and `init` functions.
    Package(PackageId),
    /// The initialisation of every package but `runtime` and its imports.
    Packages,
    Entry(PackageId),
    /// A method of a type, with the receiver as an interface's data word or as a value.
    Method {
        ty: TypeId,
        selector: Selector,
        from_interface: bool,
    },
}

impl<'p> Module<'p> {
    /// A module in which nothing is lowered yet.
    pub fn new(planner: &'p Planner<'_>) -> Self {
        let (program, rules) = (planner.program(), planner.rules());
        Module {
            program,
            rules,
            layouts: Layouts::new(program, rules),
            instruments: None,
            planner,
            infos: PrimaryMap::new(),
            origins: SecondaryMap::new(),
            functions: SecondaryMap::new(),
            by_origin: HashMap::new(),
            globals: PrimaryMap::new(),
            by_object: HashMap::new(),
            sites: PrimaryMap::new(),
            selectors: PrimaryMap::new(),
            by_name: HashMap::new(),
            links: link::Links::new(program),
            lazy: HashMap::new(),
            pairs: dynamic::Pairs::default(),
        }
    }

    /// The function that runs a program: it initialises every package, then calls `main.main`.
    pub fn entry(&mut self, main: PackageId) -> Func {
        self.intern(Origin::Entry(main))
    }

    /// Lowers a function if need be. What cannot be lowered becomes a call of `runtime.unsupported`. An
    /// intrinsic has its parameters and results, and no blocks.
    pub fn function(&mut self, func: Func) -> Arc<Function> {
        if let Some(function) = &self.functions[func] {
            return function.clone();
        }
        let origin = self.origins[func].clone().expect("a nested function is lowered with its parent");
        let function = lower::lower(self, func, origin);
        self.define(func, function)
    }

    /// A declared function or method with these type arguments.
    pub fn declared(&mut self, func: FuncId, type_args: &[TypeId]) -> Func {
        let func = self.links.function(self.program, func);
        self.intern(Origin::Declared(func, type_args.into()))
    }

    /// A package's functions that are not generic, and its initialisers.
    pub fn members(&mut self, package: PackageId) -> Vec<Func> {
        let program = self.program;
        let plain = program
            .package_funcs(package)
            .iter()
            .filter(|&&func| program.func_header(func).type_params.is_empty());
        let mut members: Vec<Func> = plain.map(|&func| self.declared(func, &[])).collect();
        members
            .extend(program.initializers(package).iter().map(|&init| self.intern(Origin::Initializer(init))));
        members
    }

    /// A function of package `runtime`.
    pub fn runtime_func(&mut self, name: &str) -> Func {
        self.declared(self.support_func("runtime", name), &[])
    }

    /// The selector of a method. `package` is present only for an unexported name.
    pub fn selector(&mut self, name: Symbol, package: Option<PackageId>) -> Selector {
        *self.by_name.entry((name, package)).or_insert_with(|| self.selectors.push((name, package)))
    }

    /// What an interface call runs when the dynamic type is `ty`. It takes the data word, then the arguments.
    pub fn method_entry(&mut self, ty: TypeId, selector: Selector) -> Option<Func> {
        self.method(ty, selector)?;
        Some(lower::method_func(self, ty, selector, true))
    }

    /// The method expression `ty.M`. It takes a value of `ty`, then the arguments.
    pub fn method_expression(&mut self, ty: TypeId, selector: Selector) -> Option<Func> {
        self.method(ty, selector)?;
        Some(lower::method_func(self, ty, selector, false))
    }

    /// What is known of a function without lowering it.
    pub fn info(&self, func: Func) -> &FuncInfo {
        &self.infos[func]
    }

    /// Whether a function exists only because another mentions it: a literal, a wrapper or an instance.
    pub fn is_derived(&self, func: Func) -> bool {
        !matches!(&self.origins[func], Some(Origin::Declared(_, type_args)) if type_args.is_empty())
    }

    /// What an id stands for.
    pub fn global(&self, global: Global) -> &GlobalData {
        &self.globals[global]
    }

    /// What an id stands for.
    pub fn site(&self, site: Site) -> &SiteData {
        &self.sites[site]
    }

    /// The name of a method, without its package.
    pub fn selector_name(&self, selector: Selector) -> Symbol {
        self.selectors[selector].0
    }

    pub(crate) fn method(&self, ty: TypeId, selector: Selector) -> Option<&'p Member> {
        let (name, package) = self.selectors[selector];
        self.program.method_named(ty, name, package)
    }

    /// An object that one of our own packages is known to declare.
    pub(crate) fn support(&self, package: &str, name: &str) -> ObjectId {
        let found = self.program.package_by_path(package).and_then(|id| self.program.lookup(id, name));
        found.unwrap_or_else(|| panic!("the replacements declare no {package}.{name}"))
    }

    pub(crate) fn support_func(&self, package: &str, name: &str) -> FuncId {
        self.program.object(self.support(package, name)).func().expect("the object is a function")
    }

    pub(crate) fn intern(&mut self, origin: Origin) -> Func {
        if let Some(&func) = self.by_origin.get(&origin) {
            return func;
        }
        let func = self.reserve(self.describe(&origin));
        self.origins[func] = Some(origin.clone());
        self.by_origin.insert(origin, func);
        func
    }

    /// Names a function that its parent is about to [define](Module::define).
    pub(crate) fn reserve(&mut self, info: FuncInfo) -> Func {
        self.infos.push(info)
    }

    pub(crate) fn define(&mut self, func: Func, function: Function) -> Arc<Function> {
        self.functions[func].insert(Arc::new(function)).clone()
    }

    pub(crate) fn add_site(&mut self, site: SiteData) -> Site {
        self.sites.push(site)
    }

    /// The variable whose storage a package-level one uses, and that storage.
    pub(crate) fn global_of(&mut self, var: ObjectId) -> (ObjectId, Global) {
        let program = self.program;
        let var = self.links.variable(program, var);
        let global = *self.by_object.entry(var).or_insert_with(|| {
            let object = program.object(var);
            let package = object.package.map_or("", |package| program.runtime_path(package));
            self.globals
                .push(GlobalData { name: format!("{package}.{}", object.name), ty: program.object_type(var) })
        });
        (var, global)
    }

    /// Whether a parameter is `ref T`. The index does not count a receiver.
    pub(crate) fn is_ref_param(&self, func: FuncId, index: usize) -> bool {
        let takes_ref = |func| self.planner.takes_ref(func, index);
        // A declaration that is linked to another function forwards to it, and unwraps what that takes as `ref`.
        !self.rules.is_go() && (takes_ref(func) || takes_ref(self.links.function(self.program, func)))
    }

    /// Whether a pointer method takes `ref T` and not a box.
    pub(crate) fn has_ref_receiver(&self, func: FuncId) -> bool {
        !self.rules.is_go() && self.planner.takes_ref_receiver(func)
    }

    /// Whether the one result of a method is its `ref` receiver.
    pub(crate) fn returns_receiver(&self, func: FuncId) -> bool {
        !self.rules.is_go() && self.planner.returns_receiver(func)
    }

    /// Whether a function is zhbox's own support for the lowering, and stands for no C# signature.
    pub(crate) fn is_support(&self, func: Func) -> bool {
        matches!(self.origins[func], Some(Origin::Declared(id, _)) if self.program.is_replacement(id) && !self.links.joins(self.program.func(id).object))
    }

    /// Whether a function follows go2cs's emission, as opposed to Go itself or hand-written C#.
    pub(crate) fn is_converted(&self, func: Func) -> bool {
        !self.rules.is_go() && !self.info(func).hand_owned
    }

    fn is_hand_owned(&self, func: FuncId) -> bool {
        !self.rules.is_go() && self.planner.ownership(func) != Ownership::Converted
    }
}
