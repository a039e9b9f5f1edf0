//! Whole functions: what is done on entry and on return, for declarations and literals alike.

mod closure;
mod embed;
mod init;
mod wrapper;

use std::sync::{Arc, LazyLock};

use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Block, NodeId};
use zhbox_frontend::{Diagnostic, FuncId, FuncVars, Info, ObjectId, PackageId, TypeId};

pub(super) use closure::Captures;

use super::Unit;
use super::prelude::*;
use super::uses::Uses;
use crate::emit::Emission;
use crate::mir::{Func, FuncKind, Function, Local, Operand, Terminator, Ty};
use crate::plan;
use crate::symbols::{Origin, Symbols};

/// A function's code, which is lowered now if it was only named so far.
pub(crate) fn function<'p>(
    symbols: &mut Symbols<'p>,
    emission: &mut Emission<'p>,
    func: Func,
) -> Arc<Function> {
    symbols.lowered(func).unwrap_or_else(|(origin, versions)| {
        let function = emission.lower_once(&versions, |emission| match origin {
            Origin::Declared(declared, type_args) => {
                lower_declared(symbols, emission, func, declared, type_args, None)
            }
            Origin::Twin(twin, type_args) => {
                lower_declared(symbols, emission, func, twin.func, type_args, Some(twin))
            }
            Origin::Initializer(init) => init::lower_initializer(symbols, emission, func, init),
            Origin::Preset(var) => glue(symbols, emission, func, |this| this.preset(var)),
            Origin::Package(package) => {
                glue(symbols, emission, func, |this| this.initialize_package(package))
            }
            Origin::Packages => glue(symbols, emission, func, |this| this.initialize_packages()),
            Origin::Entry(main) => glue(symbols, emission, func, |this| this.start(main)),
            Origin::Method { ty, selector, from_interface } => {
                glue(symbols, emission, func, |this| this.method_wrapper(ty, selector, from_interface))
            }
        });
        symbols.define(func, function.clone());
        function
    })
}

/// Lowers all that a package declares.
pub(crate) fn lower_whole<'p>(symbols: &mut Symbols<'p>, emission: &mut Emission<'p>, package: PackageId) {
    for func in symbols.members(package) {
        function(symbols, emission, func);
    }
}

/// Builds a function that has no syntax. Unless `build` returns values, it returns nothing.
fn glue<'p>(
    symbols: &mut Symbols<'p>,
    emission: &mut Emission<'p>,
    func: Func,
    build: impl FnOnce(&mut Lowerer<'_, 'p>),
) -> Function {
    static NO_INFO: LazyLock<Info> = LazyLock::new(Info::default);
    let unit = Unit { info: &NO_INFO, type_args: Box::default(), uses: Uses::default() };
    let emitted = emission.frame(symbols.info(func), None);
    let mut lowerer = Lowerer::new(symbols, emission, func, unit, emitted);
    build(&mut lowerer);
    lowerer.finish()
}

fn lower_declared<'p>(
    symbols: &mut Symbols<'p>,
    emission: &mut Emission<'p>,
    func: Func,
    declared: FuncId,
    type_args: Box<[TypeId]>,
    twin: Option<Arc<plan::Twin>>,
) -> Function {
    let program = symbols.program;
    let source = program.replacement_of(declared).unwrap_or(declared);
    let (body, decl) = (program.body(source), program.func_decl(source));
    let is_sound = decl.body.is_some() && body.diagnostics.is_empty();
    if !is_sound {
        let mut function =
            glue(symbols, emission, func, |this| this.stand_in(declared, &type_args, &body.diagnostics));
        if symbols.info(func).kind == FuncKind::Intrinsic {
            function.blocks.clear();
        }
        return function;
    }
    let emitted =
        emission.frame(symbols.info(func), Some(plan::Unit::Func(source))).of_declaration(decl).lent(twin);
    let roots = body.block.stmts.iter().map(Node::Stmt);
    let uses = Uses::of(program, &body.info, &type_args, &emitted, &body.vars.results, roots);
    let mut lowerer =
        Lowerer::new(symbols, emission, func, Unit { info: &body.info, type_args, uses }, emitted);
    lowerer.frame.code.function.no_inline = decl.directive("go:noinline").is_some();
    emit::replacements::enter(&mut lowerer, decl);
    lowerer.body(&body.vars, &body.block, Some(declared), None);
    lowerer.finish()
}

impl<'p> Lowerer<'_, 'p> {
    fn finish(mut self) -> Function {
        self.close();
        self.frame.code.finish()
    }

    /// Ends the function in hand.
    fn close(&mut self) {
        if self.frame.code.function.results.is_empty() {
            self.end(Terminator::Return(Vec::new()));
        }
        emit::stack::close(self);
        emit::limits::refuse_if_passed(self);
    }

    pub(super) fn add_param(&mut self, ty: Ty) -> Local {
        let local = self.local(ty, None);
        self.frame.code.function.params.push(local);
        local
    }

    /// Gives the function the parameters and results of a func type, and returns the parameters.
    pub(super) fn take_signature(&mut self, ty: TypeId) -> Vec<Operand> {
        let signature = self.program.signature(ty).expect("a func type has one");
        self.frame.code.function.results = signature.results.iter().map(|&ty| Ty::Value(ty)).collect();
        signature.params.iter().map(|&ty| self.add_param(Ty::Value(ty)).into()).collect()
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
            self.add_param(emit::refs::parameter(self, Some(declared), index, program.subst(*ty, type_args)));
        }
        self.frame.code.function.results = signature.results.iter().map(concrete).collect();
        let info = self.symbols.info(self.frame.code.func);
        match errors.first() {
            Some(error) => self.reject(error),
            None if info.kind == FuncKind::Intrinsic => {}
            None => {
                let func = program.func(declared);
                let linkname = program.file_ast(func.file).linknames.iter().find(|it| it.local == func.name);
                self.unsupported(&match linkname.map(|it| it.target.as_deref().unwrap_or(&info.name)) {
                    Some(symbol) => format!("the go:linkname {symbol}"),
                    None => format!("assembly function {}", info.name),
                })
            }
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
        if let Some(var) = vars.receiver {
            self.receive(var, emit::refs::receiver(self, declared, self.var_type(var)));
        }
        for (index, &var) in vars.params.iter().enumerate() {
            self.receive(var, emit::refs::parameter(self, declared, index, self.var_type(var)));
        }
        self.frame.code.function.has_receiver = vars.receiver.is_some();

        let info = self.info();
        emit::startup::start_used(self, |program| plan::used_in_block(program, info, block));
        let defers = self.unit.uses.defers(literal);
        self.frame.results.clone_from(&vars.results);
        for &result in &vars.results {
            let ty = emit::refs::result(self, declared, self.var_type(result));
            self.frame.code.function.results.push(ty);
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
        self.frame.code.span = block.span.last_byte();
        if vars.results.is_empty() {
            self.leave();
        }
        if defers {
            let recover = self.new_block();
            self.end_and_enter(Terminator::Unreachable, recover);
            self.frame.code.function.recover = Some(recover);
            self.leave();
        }
    }

    /// Takes a parameter or receiver.
    fn receive(&mut self, var: ObjectId, ty: Ty) {
        let local = self.add_param(ty);
        self.frame.code.function.locals[local].name = Some(self.program.object(var).name);
        emit::calls::receive(self, var, local);
        self.adopt(var, local);
    }

    /// Whether `return x` must go through the result variables, since something can still see them.
    pub(super) fn results_are_visible(&self) -> bool {
        let is_visible =
            |result| matches!(self.frame.vars.get(result), Some(Storage::Box(_) | Storage::Cell(_)));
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
