//! `defer` and `go`: the call is evaluated up to its arguments, and wrapped in a function without any.

use smallvec::smallvec;
use zhbox_frontend::ast::{Expr, ExprKind, Stmt};
use zhbox_frontend::{Builtin, Mode};

use crate::lower::expr::Call;
use crate::lower::func::Captures;
use crate::lower::prelude::*;
use crate::mir::{Callee, FuncKind, Operand};

impl<'p> Lowerer<'_, 'p> {
    pub(in crate::lower) fn open_defer_frame(&mut self) {
        let record = self.temp(self.runtime_type("deferFrame"));
        let (record, depth) = (self.borrow(record), self.frame_depth());
        self.frame.defers = record.local();
        self.runtime("deferEnter", [record, depth]);
    }

    /// The number of frames on the stack, by which the runtime knows this one.
    pub(in crate::lower) fn frame_depth(&mut self) -> Operand {
        self.frame.code.function.no_inline = true;
        self.intrinsic("FrameDepth", []).remove(0)
    }

    pub(super) fn defer(&mut self, stmt: &'p Stmt, call: &'p Expr) {
        let thunk = self.thunk(stmt, call.unparen(), ".deferwrap1");
        let ty = self.runtime_type("deferred");
        let record = if self.frame.jumps.may_repeat() {
            self.new_cell(ty)
        } else {
            let record = self.temp(ty);
            self.borrow(record)
        };
        let frame = self.frame.defers.expect("a function that defers has a record");
        self.runtime(
            if emit::defers::is_in_frame(self, stmt) { "deferInFrame" } else { "deferPush" },
            [frame.into(), record, thunk],
        );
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
            emit::defers::keep(self, stmt, func, &captures.operands, &[]);
            let build = |inner: &mut Self, operands| inner.deferred_builtin(call, builtin, args, operands);
            return self.closure(thunk_ty, name, captures, build).0;
        }

        let is_computed = self.info().named_object(func.unparen()).is_none()
            && !matches!(func.unparen().kind, ExprKind::FuncLit(_));
        let late = (self.is_method(func) || is_computed)
            .then(|| emit::funcs::late_receiver(self, stmt.id))
            .flatten();
        let when = if emit::defers::is_in_frame(self, stmt) { Call::Now } else { Call::Later };
        let early = late.is_none().then(|| self.target(func, when));
        early.iter().for_each(|target| self.check_interface(target));
        let mut captures = Captures::of_variables(late.unwrap_or_default());
        let signature = self.program.signature(self.ty(func)).expect("the callee is a function");
        let declared = early.as_ref().and_then(|target| target.declared);
        let operands = self.argument_list(args, signature, *spread, |this, index, arg, ty| {
            emit::defers::argument(this, declared, index, arg, ty)
        });
        let fixed = operands.len() - usize::from(signature.variadic && !*spread);
        emit::defers::keep(self, stmt, func, &operands[..fixed], args.get(fixed..).unwrap_or_default());
        if let Some(Target { callee: Callee::Value(value), .. }) = &early
            && signature.params.is_empty()
            && signature.results.is_empty()
        {
            return value.clone();
        }

        let parts = early.as_ref().map_or_else(Vec::new, Target::operands);
        let count = parts.len();
        captures.operands.extend(parts.into_iter().chain(operands));
        let build = |inner: &mut Self, mut operands: Vec<Operand>| {
            let args = operands.split_off(count);
            let target = match early {
                Some(target) => target.with_operands(operands),
                None => inner.target(func, Call::Now),
            };
            emit::calls::invoke(inner, target, args, &signature.results);
        };
        self.closure(thunk_ty, name, captures, build).0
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
            [tuple] => drop(self.frame.evaluated.insert(tuple.id, operands.into())),
            _ => self
                .frame
                .evaluated
                .extend(args.iter().zip(operands).map(|(arg, value)| (arg.id, smallvec![value]))),
        }
        self.values(call);
    }
}
