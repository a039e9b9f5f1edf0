//! `defer` and `go`: the call is evaluated up to its arguments, and wrapped in a function without any.

use smallvec::smallvec;
use zhbox_frontend::ast::{Expr, ExprKind, Stmt};
use zhbox_frontend::types::Signature;
use zhbox_frontend::{Builtin, FuncId, Mode, SelectionKind, TypeId};

use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::expr::{Minting, Target, address_operand};
use crate::lower::func::Captures;
use crate::mir::{Callee, FuncKind, Member, Object, Operand};

impl<'p> Lowerer<'_, 'p> {
    pub(in crate::lower) fn open_defer_frame(&mut self) {
        let record = self.temp(self.runtime_type("deferFrame"));
        let (record, depth) = (self.borrow(record), self.frame_depth());
        self.frame.defers = record.local();
        self.runtime("deferEnter", [record, depth]);
    }

    /// The number of frames on the stack, by which the runtime knows this one.
    pub(in crate::lower) fn frame_depth(&mut self) -> Operand {
        self.code.function.no_inline = true;
        self.intrinsic("FrameDepth", []).remove(0)
    }

    pub(super) fn defer(&mut self, stmt: &'p Stmt, call: &'p Expr) {
        let thunk = self.thunk(stmt, call.unparen(), ".deferwrap1");
        let ty = self.runtime_type("deferred");
        let record = if self.jumps.may_repeat() {
            self.new_cell(ty)
        } else {
            let record = self.temp(ty);
            self.borrow(record)
        };
        let frame = self.frame.defers.expect("a function that defers has a record");
        self.runtime(
            if self.is_in_frame(stmt) { "deferInFrame" } else { "deferPush" },
            [frame.into(), record, thunk],
        );
    }

    /// Whether the function itself makes a deferred call, from operands that it keeps in its frame.
    fn is_in_frame(&self, stmt: &Stmt) -> bool {
        self.unit.plan.is_some_and(|plan| plan.is_in_frame(stmt.id))
    }

    pub(super) fn go(&mut self, stmt: &'p Stmt, call: &'p Expr) {
        let thunk = self.thunk(stmt, call.unparen(), ".gowrap1");
        self.runtime("newproc", [thunk]);
    }

    fn thunk(&mut self, stmt: &'p Stmt, call: &'p Expr, suffix: &str) -> Operand {
        let ExprKind::Call { func, args, spread } = &call.kind else {
            unreachable!("the checker wants a call here")
        };
        self.order_operands(call);
        let thunk_ty = self.program.func_of(&[], &[], false);
        let name = (suffix.to_owned(), FuncKind::Wrapper, stmt.span);
        if let Mode::Builtin(builtin) = self.info().mode(func.id) {
            let captures = self.builtin_operands(builtin, args);
            let types: Vec<_> = captures.operands.iter().map(|operand| self.type_of(operand)).collect();
            self.charge_arguments(stmt, &types);
            let build =
                |inner: &mut Lowerer<'_, 'p>, operands| inner.deferred_builtin(call, builtin, args, operands);
            return self.closure(thunk_ty, name, captures, build).0;
        }

        // Where go2cs writes a lambda around a method call, the receiver is read only when that runs.
        let is_method =
            self.info().selection(func.unparen().id).is_some_and(|s| s.kind == SelectionKind::MethodValue);
        let lambda = self.lambda(stmt.id);
        let late = lambda.filter(|_| is_method && self.lacks(Rule::FixLateReceiver));
        let mut captures = late.map_or_else(Captures::default, |lambda| self.capture_for(lambda));
        let minting = if self.is_in_frame(stmt) { Minting::AsWritten } else { Minting::Required };
        let early = late.is_none().then(|| self.target(func, minting));
        early.iter().for_each(|target| self.check_interface(target));
        self.charge_delegate(stmt.id);
        if is_method && lambda.is_none() && !self.is_in_frame(stmt) {
            self.charge(Object::Delegate);
        }
        let signature = self.program.signature(self.ty(func)).expect("the callee is a function");
        let declared = early.as_ref().and_then(|target| target.declared);
        let operands = self.deferred_arguments(args, signature, *spread, declared);
        // Arguments that go2cs packs only when the call is made keep C#'s own types until then.
        let packed = operands.len() - usize::from(signature.variadic && !*spread);
        let loose = args.iter().skip(packed).map(|arg| match self.ty(arg) {
            TypeId::INT if self.info().constant(arg.id).is_some() => TypeId::INT32,
            ty => ty,
        });
        let types: Vec<_> =
            operands[..packed].iter().map(|operand| self.type_of(operand)).chain(loose).collect();
        self.charge_arguments(stmt, &types);
        if let Some(Target { callee: Callee::Value(value), .. }) = &early
            && signature.params.is_empty()
            && signature.results.is_empty()
        {
            return value.clone();
        }

        let parts = early.as_ref().map_or_else(Vec::new, Target::operands);
        let count = parts.len();
        captures.operands.extend(parts.into_iter().chain(operands));
        let build = |inner: &mut Lowerer<'_, 'p>, mut operands: Vec<Operand>| {
            let args = operands.split_off(count);
            let target = match early {
                Some(target) => target.with_operands(operands),
                None => inner.target(func, Minting::AsWritten),
            };
            inner.invoke(target, args, &signature.results);
        };
        self.closure(thunk_ty, name, captures, build).0
    }

    /// The runtime library keeps a callee and its arguments in a closure of its own.
    fn charge_arguments(&mut self, stmt: &Stmt, args: &[TypeId]) {
        if !args.is_empty() && self.is_metered() && !self.is_in_frame(stmt) {
            let values = args.iter().map(|&ty| Member::Value(ty));
            self.charge(Object::DisplayClass([Member::Reference].into_iter().chain(values).collect()));
            self.charge(Object::Delegate);
        }
    }

    fn builtin_operands(&mut self, builtin: Builtin, args: &'p [Expr]) -> Captures {
        Captures::of(match builtin {
            // A deferred `recover` acts for the function that deferred it.
            Builtin::Recover => vec![self.frame_depth()],
            _ => self.all_values(args),
        })
    }

    fn deferred_builtin(
        &mut self,
        call: &'p Expr,
        builtin: Builtin,
        args: &'p [Expr],
        operands: Vec<Operand>,
    ) {
        match args {
            _ if builtin == Builtin::Recover => return drop(self.runtime("gorecover", operands)),
            [tuple] => drop(self.evaluated.insert(tuple.id, operands.into())),
            _ => self
                .evaluated
                .extend(args.iter().zip(operands).map(|(arg, value)| (arg.id, smallvec![value]))),
        }
        self.values(call);
    }

    /// The arguments of a call that is made later. One for a `ref` parameter is kept as a box.
    fn deferred_arguments(
        &mut self,
        args: &'p [Expr],
        signature: &Signature,
        spread: bool,
        declared: Option<FuncId>,
    ) -> Vec<Operand> {
        self.argument_list(args, signature, spread, |this, index, arg, ty| {
            let is_ref = declared.is_some_and(|func| this.module.is_ref_param(func, index));
            let addressed = arg.unparen();
            match &addressed.kind {
                ExprKind::Unary { operand, .. }
                    if is_ref && this.has(Rule::RefInDefer) && address_operand(arg).is_some() =>
                {
                    let place = this.place(operand);
                    this.borrow(place)
                }
                ExprKind::Unary { operand, .. }
                    if is_ref && this.has(Rule::CopyBoxDefer) && address_operand(arg).is_some() =>
                {
                    let value = this.operand(operand);
                    this.new_box(value)
                }
                _ if this.lacks(Rule::FixDeferArrays) => this.argument(arg, ty),
                _ => this.owned(arg, ty),
            }
        })
    }
}
