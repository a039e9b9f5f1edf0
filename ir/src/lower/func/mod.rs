//! Whole functions: what is done on entry and on return, for declarations and literals alike.

mod closure;
mod embed;
mod init;
mod wrapper;

use std::cell::Cell;
use std::rc::Rc;

use hashbrown::HashSet;
use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Block, NodeId};
use zhbox_frontend::types::Signature;
use zhbox_frontend::{Diagnostic, FuncId, FuncVars, Info, ObjectId, Span, TypeId};

pub(super) use closure::Captures;
pub(crate) use wrapper::{declared_method, method_func};

use super::builder::{Word, text, zero};
use super::uses::Uses;
use super::vars::Storage;
use super::{Lowerer, Unit};
use crate::mir::{Amount, BinaryOp, Func, FuncKind, Function, Local, Object, Operand, Terminator, Ty};
use crate::module::Origin;
use crate::plan::{self, Pack};
use crate::{Module, Rule};

/// What the statements of a function need to know of it.
#[derive(Default)]
pub(super) struct Frame {
    /// The results of the Go function. A loop body has those of the function around it.
    pub results: Vec<ObjectId>,
    /// The address of the record of pending deferred calls, if the Go function has a `defer`.
    pub defers: Option<Local>,
    /// How many literals and loop bodies have been named.
    pub literals: u32,
    pub loop_bodies: u32,
    /// For each display class in scope that caches delegates, its id and the address of whether each has been made.
    pub caches: Vec<(usize, Local)>,
    pub needed: HashSet<Func>,
    /// The temporaries that hold a box which no cache has seen.
    pub fresh_boxes: HashSet<Local>,
    /// Whether C# does not do this here and now, so that no bill may see it.
    pub is_uncharged: bool,
    /// Where the function first handles a value that is past the limits, if it does.
    pub past_limits: Cell<Option<Span>>,
}

/// Lowers a function that was only named so far.
pub(crate) fn lower(module: &mut Module, func: Func, origin: Origin) -> Function {
    match origin {
        Origin::Declared(declared, type_args) => lower_declared(module, func, declared, type_args),
        Origin::Initializer(init) => init::lower_initializer(module, func, init),
        Origin::Preset(var) => glue(module, func, |this| this.preset(var)),
        Origin::Package(package) => glue(module, func, |this| this.initialize_package(package)),
        Origin::Packages => glue(module, func, |this| this.initialize_packages()),
        Origin::Entry(main) => glue(module, func, |this| this.start(main)),
        Origin::Method { ty, selector, from_interface } => {
            glue(module, func, |this| this.method_wrapper(ty, selector, from_interface))
        }
    }
}

/// Builds a function that has no syntax. Unless `build` returns values, it returns nothing.
fn glue(module: &mut Module, func: Func, build: impl FnOnce(&mut Lowerer)) -> Function {
    static NO_INFO: std::sync::LazyLock<Info> = std::sync::LazyLock::new(Info::default);
    static NO_PLAN: std::sync::LazyLock<plan::BodyPlan> = std::sync::LazyLock::new(plan::BodyPlan::default);
    let plan = module.is_converted(func).then_some(&*NO_PLAN);
    let unit = Unit { info: &NO_INFO, type_args: Box::default(), uses: Uses::default(), plan };
    let mut lowerer = Lowerer::new(module, Rc::new(unit), func);
    build(&mut lowerer);
    lowerer.finish()
}

fn lower_declared(module: &mut Module, func: Func, declared: FuncId, type_args: Box<[TypeId]>) -> Function {
    let program = module.program;
    let source = program.replacement_of(declared).unwrap_or(declared);
    let (body, decl) = (program.body(source), program.func_decl(source));
    let is_sound = decl.body.is_some() && body.diagnostics.is_empty();
    if !is_sound {
        let mut function = glue(module, func, |this| this.stand_in(declared, &type_args, &body.diagnostics));
        if module.info(func).kind == FuncKind::Intrinsic {
            function.blocks.clear();
        }
        return function;
    }
    let plan = module.is_converted(func).then(|| module.planner.body(plan::Unit::Func(source)));
    let roots = body.block.stmts.iter().map(Node::Stmt);
    let uses = Uses::of(program, &body.info, &type_args, plan, &body.vars.results, roots);
    let mut lowerer = Lowerer::new(module, Rc::new(Unit { info: &body.info, type_args, uses, plan }), func);
    lowerer.code.function.no_inline = decl.directive("go:noinline").is_some();
    lowerer.body(&body.vars, &body.block, Some(declared), None);
    lowerer.finish()
}

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn finish(mut self) -> Function {
        if self.code.function.results.is_empty() {
            self.end(Terminator::Return(Vec::new()));
        }
        self.refuse_if_past_limits();
        self.code.finish()
    }

    pub(super) fn add_param(&mut self, ty: Ty) -> Local {
        let local = self.local(ty, None);
        self.code.function.params.push(local);
        local
    }

    /// Gives the function its parameters and results, all of them values, and returns the parameters.
    pub(super) fn take_signature(&mut self, signature: &Signature) -> Vec<Operand> {
        self.code.function.results = signature.results.iter().map(|&ty| Ty::Value(ty)).collect();
        signature.params.iter().map(|&ty| self.add_param(Ty::Value(ty)).into()).collect()
    }

    /// Ends the run, or the test, naming what zhbox cannot do.
    pub(super) fn unsupported(&mut self, feature: &str) {
        self.raise("unsupported", [text(feature.as_bytes())]);
    }

    fn reject(&mut self, error: &Diagnostic) {
        self.unsupported(&format!("invalid Go at {}: {}", self.program.position(error.span), error.message));
    }

    /// A function with the right signature, for a declaration that has no body that we can run.
    fn stand_in(&mut self, declared: FuncId, type_args: &[TypeId], errors: &[Diagnostic]) {
        let program = self.program;
        let header = program.func_header(declared);
        let signature = program.signature(header.ty).expect("a function has one");
        let concrete = |&ty: &TypeId| Ty::Value(program.subst(ty, type_args));
        header.receiver.iter().for_each(|ty| _ = self.add_param(concrete(ty)));
        for (index, ty) in signature.params.iter().enumerate() {
            let is_ref = self.module.is_ref_param(declared, index);
            self.add_param(if is_ref {
                Ty::Ref(self.elem(program.subst(*ty, type_args)))
            } else {
                concrete(ty)
            });
        }
        self.code.function.results = signature.results.iter().map(concrete).collect();
        let info = self.module.info(self.func);
        match errors.first() {
            Some(error) => self.reject(error),
            None if info.kind == FuncKind::Intrinsic => {}
            None => self.unsupported(&format!("assembly function {}", info.name)),
        }
    }

    /// Lowers a declaration or a literal, from its parameters to its last return.
    pub(super) fn body(
        &mut self,
        vars: &'p FuncVars,
        block: &'p Block,
        declared: Option<FuncId>,
        literal: Option<NodeId>,
    ) {
        let module = &*self.module;
        let receiver =
            vars.receiver.map(|var| (var, declared.is_some_and(|func| module.has_ref_receiver(func))));
        let is_ref = |index| declared.is_some_and(|func| module.is_ref_param(func, index));
        let params = vars.params.iter().enumerate().map(|(index, &var)| (var, is_ref(index)));
        for (var, is_ref) in receiver.into_iter().chain(params).collect::<Vec<_>>() {
            self.receive(var, is_ref);
        }

        self.code.function.has_receiver = vars.receiver.is_some();

        let defers = self.unit.uses.defers(literal);
        let returns_ref = declared.is_some_and(|func| self.module.returns_receiver(func));
        self.frame.results.clone_from(&vars.results);
        for &result in &vars.results {
            let ty = self.var_type(result);
            let ty = if returns_ref { Ty::Ref(self.elem(ty)) } else { Ty::Value(ty) };
            self.code.function.results.push(ty);
            let is_named = !self.program.object(result).name.as_str().is_empty();
            if is_named {
                self.declare_zero(result);
            } else if defers || self.unit.uses.var(result).is_captured {
                let place = self.allocate(result);
                self.store(place.clone(), zero(place.ty));
            }
        }
        if defers {
            self.open_defer_frame();
        }

        self.stmts(&block.stmts);
        self.span = block.span.last_byte();
        if vars.results.is_empty() {
            self.leave();
        }
        if defers {
            let recover = self.new_block();
            self.end_and_enter(Terminator::Unreachable, recover);
            self.code.function.recover = Some(recover);
            self.leave();
        }
    }

    /// Takes a parameter or receiver, and makes the copies that C#'s prologue makes.
    fn receive(&mut self, var: ObjectId, is_ref: bool) {
        let (ty, object) = (self.var_type(var), self.program.object(var));
        let local = self.add_param(if is_ref { Ty::Ref(self.elem(ty)) } else { Ty::Value(ty) });
        self.code.function.locals[local].name = Some(object.name);
        let written = self.program.object_type(var);
        if !object.name.as_str().is_empty() && !object.name.is_blank() {
            self.at(object.span, |this| {
                if this.needs_clone(written) {
                    let copy = this.clone_value(this.whole(local));
                    this.store(this.whole(local), copy);
                } else if this.unit.plan.is_some_and(|plan| plan.pack(var) == Pack::Copy) {
                    this.copy_pack(var, local);
                }
            });
        }
        self.adopt(var, local);
    }

    /// Copies variadic arguments out of the caller's span.
    fn copy_pack(&mut self, var: ObjectId, pack: Local) {
        let ty = self.var_type(var);
        let (element, len) = (self.elem(ty), self.word(&pack.into(), Word::Len));
        let is_filled = self.compare_zero(BinaryOp::Ne, &len);
        self.when(is_filled, |this| {
            let amount = Amount::Elements(len.clone());
            this.charge_amount(Object::Backing { element, counted: true }, amount, Some(var));
            if this.lacks(Rule::FixSpreadAlias) {
                let from = this.word(&pack.into(), Word::Data);
                let data = this.duplicate_run(from, len.clone(), element);
                let copy = this.sequence(ty, data, len.clone(), Some(len));
                this.store(this.whole(pack), copy);
            }
        });
    }

    /// Whether `return x` must go through the result variables, since something can still see them.
    pub(super) fn results_are_visible(&self) -> bool {
        let is_visible = |result| matches!(self.vars.get(result), Some(Storage::Box(_) | Storage::Cell(_)));
        self.frame.defers.is_some() || self.frame.results.iter().any(is_visible)
    }

    /// Runs the deferred calls, then returns what the result variables hold.
    pub(super) fn leave(&mut self) {
        if let Some(defers) = self.frame.defers {
            self.runtime("deferExit", [defers.into()]);
        }
        let results: Vec<Operand> =
            self.frame.results.clone().into_iter().map(|var| self.var_value(var)).collect();
        self.end(Terminator::Return(results));
    }
}
