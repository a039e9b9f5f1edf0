//! Starting a program: initialisers of globals, `init` functions, and the entry point.

use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::{InitId, ObjectId, PackageId, Program};

use super::glue;
use crate::emit::Emission;
use crate::lower::Unit;
use crate::lower::prelude::*;
use crate::lower::uses::Uses;
use crate::mir::{Callee, Const, Func, Function, Operand, Place, Root};
use crate::plan;
use crate::symbols::{Origin, Symbols};

pub(super) fn lower_initializer<'p>(
    symbols: &mut Symbols<'p>,
    emission: &mut Emission<'p>,
    func: Func,
    init: InitId,
) -> Function {
    let program = symbols.program;
    if let Some(error) = program.init_diagnostics(init).first() {
        return glue(symbols, emission, func, |this| this.reject(error));
    }
    let (expr, info) = (program.init_expr(init), program.init_info(init));
    let emitted = emission.frame(symbols.info(func), Some(plan::Unit::Init(init)));
    let emitted = if symbols.is_lazy(init) { emitted.unmetered() } else { emitted };
    let uses = Uses::of(program, info, &[], &emitted, &[], [Node::Expr(expr)].into_iter());
    let mut this =
        Lowerer::new(symbols, emission, func, Unit { info, type_args: Box::default(), uses }, emitted);
    emit::startup::start_used(&mut this, |program| plan::used_in_expr(program, info, expr));
    let vars = &program.initializer(init).vars;
    let types: Vec<_> = vars.iter().map(|&var| program.object_type(var)).collect();
    let values = this.right_side(std::slice::from_ref(expr), &types);
    for (&var, value) in vars.iter().zip(values) {
        let global = this.symbols.global_of(var).1;
        this.store(Place::new(Root::Global(global), program.object_type(var)), value);
    }
    this.finish()
}

/// The packages in the order that Go initialises them: by import path, each after all that it imports.
fn init_order(program: &Program) -> Vec<PackageId> {
    let mut waiting = program.packages().to_vec();
    waiting.sort_by_key(|&package| &program.package(package).path);
    let mut is_done = vec![false; waiting.len()];
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |&package: &PackageId| {
            program.package(package).imports.values().all(|import| is_done[import.index()])
        };
        let next = waiting.remove(waiting.iter().position(is_ready).unwrap_or(0));
        is_done[next.index()] = true;
        order.push(next);
    }
    order
}

/// `runtime` and all that it imports, each after its own imports.
fn runtime_packages(program: &Program) -> Vec<PackageId> {
    let mut found: Vec<PackageId> = program.package_by_path("runtime").into_iter().collect();
    let mut next = 0;
    while let Some(&package) = found.get(next) {
        let imports: Vec<_> =
            program.package(package).imports.values().filter(|id| !found.contains(id)).collect();
        found.extend(imports);
        next += 1;
    }
    found.sort();
    found
}

fn blank_imports(program: &Program, package: PackageId) -> Vec<PackageId> {
    let imports = program.package_files(package).iter().flat_map(|&file| &program.file_ast(file).imports);
    let blank = imports.filter(|import| import.name.as_ref().is_some_and(|name| name.name.is_blank()));
    blank.filter_map(|import| program.package(package).imports.get(&*import.path).copied()).collect()
}

impl Lowerer<'_, '_> {
    fn run(&mut self, origin: Origin) {
        let func = self.symbols.intern(origin);
        self.call(Callee::Static(func), Vec::new(), &[]);
    }

    pub(super) fn start(&mut self, main: PackageId) {
        let program = self.program;
        runtime_packages(program).into_iter().for_each(|package| self.run(Origin::Package(package)));
        let Some(main) = program.lookup(main, "main").and_then(|main| program.object(main).func()) else {
            return self.unsupported("a program without a function main");
        };
        let funcs = [self.symbols.intern(Origin::Packages), self.symbols.declared(main, &[])];
        self.runtime(
            "main",
            funcs.map(|func| Operand::Const(Const::Func(func), program.func_of(&[], &[], false))),
        );
    }

    pub(super) fn initialize_packages(&mut self) {
        let started = runtime_packages(self.program);
        for package in init_order(self.program).into_iter().filter(|package| !started.contains(package)) {
            if !emit::startup::is_late(self, package) {
                self.run(Origin::Package(package));
            }
        }
    }

    pub(super) fn initialize_package(&mut self, package: PackageId) {
        let program = self.program;
        emit::startup::start_used(self, |program| blank_imports(program, package));
        emit::startup::initializers(self, package)
            .into_iter()
            .for_each(|init| self.run(Origin::Initializer(init)));
        program.init_funcs(package).iter().for_each(|&init| self.run(Origin::Declared(init, Box::default())));
    }

    /// Whether a global without an initialiser starts as anything but zero bytes.
    pub(in crate::lower) fn needs_preset(&self, var: ObjectId) -> bool {
        emit::arrays::has_backings(self, self.program.object_type(var))
            || self.embed_patterns(var).next().is_some()
    }

    pub(super) fn preset(&mut self, var: ObjectId) {
        let place = self.var_place(var);
        if self.embed_patterns(var).next().is_some() {
            self.embed(var, place);
        } else {
            emit::arrays::construct(self, place.clone(), place.ty);
        }
    }
}
