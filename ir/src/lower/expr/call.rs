//! Calls: what is called, and how each argument reaches its parameter.

use smallvec::smallvec;
use zhbox_frontend::ast::Expr;
use zhbox_frontend::types::Signature;
use zhbox_frontend::{FuncId, Mode, Type, TypeId};

use super::Call;
use crate::lower::prelude::*;
use crate::mir::{Callee, Func, Operand};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn call_expr(
        &mut self,
        call: &'p Expr,
        func: &'p Expr,
        args: &'p [Expr],
        spread: bool,
    ) -> Values {
        match self.info().mode(func.id) {
            Mode::Type => return smallvec![self.conversion(call, &args[0])],
            Mode::Builtin(builtin) => return self.builtin(builtin, call, args, spread).into_iter().collect(),
            _ => {}
        }
        if let Some(values) = emit::replacements::expand(self, func, args)
            .or_else(|| emit::overloads::call_method(self, func, args))
        {
            return values;
        }
        let signature = self.program.signature(self.ty(func)).expect("the callee is a function");
        if let Some((declared, type_args)) = emit::numbers::inferred_otherwise(self, func, args) {
            let values =
                self.call_instance(declared, &type_args, args, spread).into_iter().zip(&signature.results);
            let restore = |(value, &ty)| {
                if self.type_of(&value) == ty { value } else { self.convert_number(value, ty) }
            };
            return values.map(restore).collect();
        }
        let spreads_anyway = !spread && emit::calls::spreads_last(self, signature, args);
        let spread = spread || spreads_anyway;
        let target = self.target(func, Call::Now);
        let declared = target.declared;
        if emit::order::calls_before_refs(self, declared, args.len()) {
            self.order_as_gc(args.iter());
        }
        let operands = self.argument_list(args, signature, spread, |this, index, arg, ty| {
            emit::calls::argument(this, declared, index, arg, ty)
        });
        if let Some(slice) = operands.last().filter(|_| spreads_anyway) {
            emit::calls::spread_copy(self, slice);
        }
        emit::calls::hand_over(self, func, declared, args, &operands);
        emit::interfaces::call(self, func, &target);
        emit::proxies::call(self, func, declared, args);
        self.at_bracket(func, |this| {
            emit::stack::twins::invoke(this, call.span, target, operands, &signature.results)
        })
    }

    /// Calls a generic function with type arguments that its constant arguments then take.
    fn call_instance(
        &mut self,
        func: FuncId,
        type_args: &[TypeId],
        args: &'p [Expr],
        spread: bool,
    ) -> Values {
        let ty = self.program.subst(self.program.func_header(func).ty, type_args);
        let signature = self.program.signature(ty).expect("a function has one");
        let operands = self.argument_list(args, signature, spread, |this, index, arg, ty| {
            match this.info().constant(arg.id) {
                Some(value) if this.ty(arg) == TypeId::INT && !this.program.is_interface(ty) => {
                    this.constant(value, ty)
                }
                _ => emit::calls::argument(this, Some(func), index, arg, ty),
            }
        });
        let callee = Callee::Static(self.symbols.declared(func, type_args));
        emit::calls::invoke(
            self,
            Target { callee, receiver: None, declared: Some(func) },
            operands,
            &signature.results,
        )
    }

    /// The instance of a declared function that an expression names.
    pub(super) fn instance(&mut self, expr: &Expr, func: FuncId) -> Func {
        let written = self.info().instance(expr.id).map_or(&[][..], |instance| &instance.type_args);
        let type_args: Vec<_> = written.iter().map(|&ty| self.concrete(ty)).collect();
        self.symbols.declared(func, &type_args)
    }

    pub(in crate::lower) fn target(&mut self, func: &'p Expr, call: Call) -> Target {
        let inner = func.unparen();
        if self.is_method(inner) {
            return self.method_target(inner, call);
        }
        let declared = self.info().named_object(inner).and_then(|object| self.program.object(object).func());
        let callee = match declared {
            Some(declared) => Callee::Static(self.instance(inner, declared)),
            None => Callee::Value(self.operand(func)),
        };
        Target { callee, receiver: None, declared }
    }

    /// One operand for each parameter, from arguments that `lower` evaluates for their index and type.
    pub(in crate::lower) fn argument_list(
        &mut self,
        args: &'p [Expr],
        signature: &Signature,
        spread: bool,
        mut lower: impl FnMut(&mut Self, usize, &'p Expr, TypeId) -> Operand,
    ) -> Vec<Operand> {
        let pack = signature.params.last().copied().filter(|_| signature.variadic && !spread);
        let (fixed, packed) =
            (signature.params.len() - usize::from(pack.is_some()), pack.map(|pack| self.elem(pack)));
        let type_at =
            |index: usize| packed.filter(|_| index >= fixed).unwrap_or_else(|| signature.params[index]);
        let mut operands: Vec<Operand> = match args {
            [tuple] if matches!(self.program.ty(self.written(tuple)), Type::Tuple(_)) => {
                let values = self.values(tuple).into_iter().enumerate();
                values.map(|(index, value)| self.coerce(value, type_at(index))).collect()
            }
            _ => {
                let operand = |(index, arg)| {
                    let value = lower(self, index, arg, type_at(index));
                    if index < signature.params.len() {
                        emit::funcs::give(self, arg, type_at(index), |_| value.clone());
                    }
                    value
                };
                args.iter().enumerate().map(operand).collect()
            }
        };
        if let Some(pack) = pack {
            let elements = operands.split_off(fixed);
            operands.push(self.pack(pack, elements));
        } else if let Some((arg, slice)) = args.last().zip(operands.last()).filter(|_| spread) {
            emit::calls::spread(self, arg, slice);
        }
        operands
    }

    /// The slice of a call's variadic arguments.
    pub(super) fn pack(&mut self, ty: TypeId, elements: Vec<Operand>) -> Operand {
        if elements.is_empty() {
            return zero(ty);
        }
        let (elem, count) = (self.elem(ty), int(elements.len() as u64));
        let data = self.new_run(elem, count.clone());
        for (index, value) in (0..).zip(elements) {
            let first = self.spill(data.clone());
            let element = self.unchecked(first, int(index), elem);
            self.store(element, value);
        }
        self.sequence(ty, data, count.clone(), Some(count))
    }
}
