//! Checks package-level declarations, each when it is first needed.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::ast::visit::Node;
use crate::ast::{Decl, UnaryOp, ValueSpec};
use crate::limits::MAX_DECLARATION_DEPTH;
use crate::object::Site;

/// The two parts of a declaration that can be needed separately.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Task {
    Declaration,
    /// The constraints of a generic type.
    Constraints,
}

thread_local! {
    /// How many declarations this thread is in the middle of.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Checks all of a package's declarations. Those of its imports must be done.
pub(crate) fn declarations(program: &Program, package: PackageId) {
    collect::collect(program, package);
    for &object in program.package_objects(package) {
        if !program.type_params(object).is_empty() {
            start(program, object, Task::Constraints);
        }
        start(program, object, Task::Declaration);
    }
    program
        .package_funcs(package)
        .iter()
        .for_each(|&func| _ = start(program, program.func(func).object, Task::Declaration));
    let deferred = std::mem::take(&mut *lock(&program.packages[package.index()].deferred));
    for checks in deferred.chunk_by(|x, y| x.span.file == y.span.file) {
        let mut checker = Checker::new(program, checks[0].span.file);
        checks.iter().for_each(|check| checker.run_deferred(check));
        checker.hand_over();
    }
}

/// Does `task` on `object`, whose result is needed and missing. If it is already under way, that is a cycle.
#[cold]
pub(crate) fn resolve(program: &Program, object: ObjectId, task: Task) {
    if !start(program, object, task) && task == Task::Declaration {
        program.declaration(object).is_cyclic.store(true, Relaxed);
    }
}

/// Does `task` on a package-level object, unless it has been started before.
fn start(program: &Program, object: ObjectId, task: Task) -> bool {
    let declaration = program.declaration(object);
    let Some(site) = declaration.site else { return false };
    if declaration.started[task as usize].swap(true, Relaxed) {
        return false;
    }
    let mut checker = Checker::new(program, site.file);
    let depth = DEPTH.replace(DEPTH.get() + 1);
    if depth < MAX_DECLARATION_DEPTH {
        with_stack(|| checker.package_level(object, site, task));
    } else {
        let span = program.object(object).span;
        error!(
            checker,
            span, "declarations depend on each other more deeply than the limit of {MAX_DECLARATION_DEPTH}"
        )
    }
    DEPTH.set(depth);
    if task == Task::Declaration {
        program.set_type(object, TypeId::INVALID);
        checker.report_if_cyclic(object);
    }
    checker.hand_over();
    true
}

/// Checks an initialiser whole, once all declarations are known.
pub(crate) fn initializer(program: &Program, init: InitId) -> (Info, Vec<Diagnostic>) {
    let mut checker = Checker::new(program, program.initializer(init).file);
    checker.initializer(init);
    checker.report_unused([Node::Expr(program.init_expr(init))]);
    checker.finish()
}

impl<'a> Checker<'a> {
    /// Ends a unit that was checked after the package's declarations.
    pub(super) fn finish(mut self) -> (Info, Vec<Diagnostic>) {
        std::mem::take(&mut self.deferred).iter().for_each(|check| self.run_deferred(check));
        self.diagnostics.sort();
        (self.info, self.diagnostics)
    }

    /// Ends a package-level declaration: its errors and deferred checks become the package's.
    fn hand_over(mut self) {
        let package = &self.program.packages[self.package.index()];
        if !self.diagnostics.is_empty() {
            lock(&package.diagnostics).append(&mut self.diagnostics);
        }
        if !self.deferred.is_empty() {
            lock(&package.deferred).append(&mut self.deferred);
        }
    }

    fn package_level(&mut self, object: ObjectId, site: Site, task: Task) {
        let (spec, item) = (site.spec as usize, site.item as usize);
        match self.program.decl_at(site) {
            Decl::Const(specs) => {
                let source = &specs[self.program.declaration(object).value_spec as usize];
                self.define_constant(object, &specs[spec], source, site.spec, item);
            }
            Decl::Var(specs) => self.global_type(object, &specs[spec]),
            Decl::Type(specs) if task == Task::Constraints => self.define_constraints(object, &specs[spec]),
            Decl::Type(specs) => self.define_type(object, &specs[spec]),
            Decl::Func(decl) => self.define_func(object, decl),
        }
    }

    /// Finds a variable's type, looking at its initialiser only if it must.
    fn global_type(&mut self, var: ObjectId, spec: &'a ValueSpec) {
        let program = self.program;
        if let Some(ty) = &spec.ty {
            return program.set_type(var, self.var_type(ty));
        }
        let Some(init) = program.initializer_of(var).filter(|_| program.object(var).ty.get().is_none())
        else {
            return;
        };
        let package = program.package(self.package);
        if package.is_std
            && !package.is_root
            && let Some(ty) = self.literal_type(program.init_expr(init))
        {
            return program.set_type(var, ty);
        }
        self.func_lits = FuncLits::Skip;
        self.initializer(init);
        if self.func_lits == FuncLits::Skip {
            _ = program.initializer(init).checked.set((std::mem::take(&mut self.info), Vec::new()));
        }
    }

    /// The type that a composite literal states, or a pointer to it. So the standard library's tables are
    /// checked only if they are used.
    fn literal_type(&mut self, value: &'a Expr) -> Option<TypeId> {
        match &value.kind {
            ExprKind::Unary { op: UnaryOp::Addr, operand } => {
                self.literal_type(operand).map(|ty| self.program.pointer_to(ty))
            }
            ExprKind::Composite { ty: Some(ty), elements } => match &ty.kind {
                ExprKind::ArrayType { len: None, .. }
                    if elements.iter().any(|element| element.key.is_some()) =>
                {
                    None
                }
                ExprKind::ArrayType { len: None, elem } => {
                    Some(self.program.array_of(elements.len() as u64, self.var_type(elem)))
                }
                _ => Some(self.ty(ty)),
            },
            _ => None,
        }
    }

    fn initializer(&mut self, init: InitId) {
        let program = self.program;
        let (vars, value) = (&program.initializer(init).vars, program.init_expr(init));
        let is_typed = program.var_spec(vars[0]).is_some_and(|spec| spec.ty.is_some());
        let declared = is_typed.then(|| program.object_type(vars[0]));
        // Children are numbered before their parents, so this sizes the table.
        self.node_mut(value.id);
        let span = program.object(vars[0]).span;
        let types = self.initialize(span, vars.len(), declared, std::slice::from_ref(value));
        vars.iter().zip(types).for_each(|(&var, ty)| program.set_type(var, ty));
    }

    pub(super) fn report_if_cyclic(&mut self, object: ObjectId) {
        let Object { name, kind, span, .. } = *self.program.object(object);
        match kind {
            _ if !self.program.declaration(object).is_cyclic.load(Relaxed) => {}
            ObjectKind::TypeName => error!(self, span, "invalid recursive type: {name} refers to itself"),
            ObjectKind::Func(_) => {
                error!(self, span, "invalid cycle in declaration: {name} refers to itself")
            }
            _ => error!(self, span, "initialization cycle: {name} refers to itself"),
        }
    }
}
