//! Functions inside functions.

use zhbox_frontend::ast::{Expr, FuncLit};
use zhbox_frontend::{Span, TypeId};

use crate::emit::funcs::Captured;
use crate::lower::Frame;
use crate::lower::prelude::*;
use crate::mir::{Const, FuncInfo, FuncKind, Local, LocalData, Operand, Rvalue};

/// What a nested function takes from the one around it.
#[derive(Default)]
pub(in crate::lower) struct Captures {
    vars: Captured,
    /// Values that belong to no variable. The nested function gets its own operands for them, in order.
    pub operands: Vec<Operand>,
}

impl Captures {
    /// These values, and no variables.
    pub fn of(operands: Vec<Operand>) -> Self {
        Captures { vars: Vec::new(), operands }
    }

    /// These variables, and no other values.
    pub fn of_variables(vars: Captured) -> Self {
        Captures { vars, operands: Vec::new() }
    }
}

impl<'p> Lowerer<'_, 'p> {
    /// Lowers a nested function, and gives its func value. `build` gets [`Captures::operands`].
    pub(in crate::lower) fn closure<R>(
        &mut self,
        ty: TypeId,
        (suffix, kind, span): (String, FuncKind, Span),
        captures: Captures,
        build: impl FnOnce(&mut Self, Vec<Operand>) -> R,
    ) -> (Operand, R) {
        let name = format!("{}{suffix}", self.symbols.info(self.frame.code.func).name);
        self.named_closure(ty, (name, kind, span), captures, build)
    }

    /// The same, for a function that is not named after the one that it is in.
    pub(in crate::lower) fn named_closure<R>(
        &mut self,
        ty: TypeId,
        (name, kind, span): (String, FuncKind, Span),
        captures: Captures,
        build: impl FnOnce(&mut Self, Vec<Operand>) -> R,
    ) -> (Operand, R) {
        let info =
            FuncInfo { name, span, kind, hand_owned: self.symbols.info(self.frame.code.func).hand_owned };
        let func = self.symbols.reserve(info);
        let (mut code, mut taken) = (Code::new(func, span), Vec::new());
        let mut take = |outer: Local, name| {
            let data = &self.frame.code.function.locals[outer];
            let local = code.function.locals.push(LocalData { ty: data.ty, name: data.name.or(name) });
            code.function.captures.push(local);
            taken.push(Operand::Local(outer));
            local
        };
        let vars = captures.vars.into_iter().map(|(var, storage)| {
            (var, storage.through(take(storage.local(), Some(self.program.object(var).name))))
        });
        let vars = vars.collect();
        let emitted = self.frame.emitted.nested(|outer| take(outer, None));
        let passed = |operand: Operand| operand.local().map_or(operand, |outer| take(outer, None).into());
        let operands = captures.operands.into_iter().map(passed).collect();

        let outer = std::mem::replace(&mut self.frame, Frame { vars, ..Frame::new(code, emitted) });
        let result = build(self, operands);
        self.close();
        let inner = std::mem::replace(&mut self.frame, outer);
        self.symbols.define(func, inner.code.finish().into());
        let value = match taken.is_empty() {
            true => Operand::Const(Const::Func(func), ty),
            false => self.eval(Rvalue::Closure { func, captures: taken }, ty),
        };
        (value, result)
    }

    pub(in crate::lower) fn func_literal(&mut self, expr: &'p Expr, literal: &'p FuncLit) -> Operand {
        let free = self.unit.uses.free(expr.id).to_vec();
        let captures = Captures::of_variables(emit::funcs::literal(self, expr.id, &free));
        self.frame.literals += 1;
        let last = self.symbols.info(self.frame.code.func).name.rsplit('.').next().unwrap_or_default();
        let is_nested = last.trim_start_matches("func").starts_with(|c: char| c.is_ascii_digit())
            && !self.symbols.info(self.frame.code.func).name.ends_with(&format!(".init.{last}"));
        let suffix = format!(".{}{}", if is_nested { "" } else { "func" }, self.frame.literals);
        let vars = self.info().func_lit_vars(expr.id).expect("a checked literal has variables");
        let build = |inner: &mut Self, _| inner.body(vars, &literal.body, None, Some(expr.id));
        self.closure(self.ty(expr), (suffix, FuncKind::Source, expr.span), captures, build).0
    }
}
