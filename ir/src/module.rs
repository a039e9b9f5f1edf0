//! A program under one rule set: its functions, globals and sites, each made when first asked for.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use hashbrown::HashMap;
use zhbox_frontend::{FuncId, ObjectId, PackageId, Program, Symbol, TypeId};

use crate::layout::Layouts;
use crate::mir::{Func, FuncInfo, Function, Global, GlobalData, Selector, Site, SiteData};
use crate::rules::RuleSet;

/// The IR of a program.
pub struct Module<'p> {
    pub program: &'p Program,
    pub rules: &'p RuleSet,
    pub layouts: Layouts<'p>,
    infos: PrimaryMap<Func, FuncInfo>,
    globals: PrimaryMap<Global, GlobalData>,
    sites: PrimaryMap<Site, SiteData>,
}

#[allow(unused)]
impl<'p> Module<'p> {
    pub fn new(program: &'p Program, rules: &'p RuleSet) -> Self {
        let _: HashMap<ObjectId, ()>;
        unimplemented!()
    }

    /// The function that runs a program: it initialises every package, then calls `main.main`.
    pub fn entry(&mut self, main: PackageId) -> Func {
        unimplemented!()
    }

    /// Lowers a function if need be. What cannot be lowered becomes a call of `runtime.unsupported`. An
    /// intrinsic has its parameters and results, and no blocks.
    pub fn function(&mut self, func: Func) -> Arc<Function> {
        unimplemented!()
    }

    /// A declared function or method with these type arguments.
    pub fn declared(&mut self, func: FuncId, type_args: &[TypeId]) -> Func {
        unimplemented!()
    }

    /// A function of package `runtime`.
    pub fn runtime_func(&mut self, name: &str) -> Func {
        unimplemented!()
    }

    /// The selector of a method. `package` is present only for an unexported name.
    pub fn selector(&mut self, name: Symbol, package: Option<PackageId>) -> Selector {
        unimplemented!()
    }

    /// What an interface call runs when the dynamic type is `ty`. It takes the data word, then the arguments.
    pub fn method_entry(&mut self, ty: TypeId, selector: Selector) -> Option<Func> {
        unimplemented!()
    }

    /// The method expression `ty.M`. It takes a value of `ty`, then the arguments.
    pub fn method_expression(&mut self, ty: TypeId, selector: Selector) -> Option<Func> {
        unimplemented!()
    }

    pub fn info(&self, func: Func) -> &FuncInfo {
        &self.infos[func]
    }

    pub fn global(&self, global: Global) -> &GlobalData {
        &self.globals[global]
    }

    pub fn site(&self, site: Site) -> &SiteData {
        &self.sites[site]
    }
}
