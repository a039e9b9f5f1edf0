//! Where go2cs writes an untyped constant as it stands, so that C# takes it for an `int32`.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{TypeId, Value};

use super::Target;
use crate::Rule;
use crate::lower::{Lowerer, Values};
use crate::mir::{BinaryOp, Callee, Operand};

impl<'p> Lowerer<'_, 'p> {
    /// The value of an `int` constant that is made of literals alone, and fits an `int32`.
    fn bare_int(&self, expr: &Expr) -> Option<&'p Value> {
        let value = self.info().constant(expr.id).filter(|_| self.ty(expr) == TypeId::INT)?;
        (i32::try_from(value.as_i128()?).is_ok() && is_made_of_literals(expr)).then_some(value)
    }

    /// Whether a switch's tag equals a case. For an interface C# matches a constant by its type too.
    pub(in crate::lower) fn matches_case(&mut self, tag: Operand, case: &'p Expr) -> Operand {
        match self.bare_int(case).filter(|_| self.program.is_interface(self.type_of(&tag))) {
            Some(value) if self.is_converted() => {
                let ty = if self.lacks(Rule::FixIntConstants) { TypeId::INT32 } else { TypeId::INT };
                let [held, is_held] = self.try_assert(tag, ty).into_inner().expect("there are two values");
                let wanted = self.constant(value, ty);
                let is_equal = self.compare(BinaryOp::Eq, held, wanted);
                let result = self.temp(TypeId::BOOL);
                self.store(result.clone(), is_held.clone());
                self.when(is_held, |this| this.store(result.clone(), is_equal));
                self.read(result)
            }
            _ => self.equals_expr(tag, case),
        }
    }

    /// Makes a call of a generic function, if C# infers its one type argument from such constants alone.
    pub(super) fn call_with_int32(&mut self, func: &'p Expr, args: &'p [Expr]) -> Option<Values> {
        let (program, info) = (self.program, self.info());
        let is_inferred = matches!(func.kind, ExprKind::Ident(_) | ExprKind::Selector { .. });
        info.instance(func.id).filter(|instance| is_inferred && *instance.type_args == [TypeId::INT])?;
        let declared = program.object(info.named_object(func)?).func()?;
        let signature_for = |ty| program.signature(program.subst(program.func_header(declared).ty, &[ty]));
        let (wide, narrow) = (signature_for(TypeId::INT)?, signature_for(TypeId::INT32)?);
        let is_plain = |(&wide, &narrow): (&TypeId, &TypeId)| wide == narrow || wide == TypeId::INT;
        let is_narrowed = |index: usize| wide.params[index] != narrow.params[index];
        let applies = !wide.variadic
            && args.len() == wide.params.len()
            && wide.results.iter().zip(&narrow.results).all(is_plain)
            && (0..args.len()).all(|index| !is_narrowed(index) || self.bare_int(&args[index]).is_some())
            && wide.params.iter().zip(&narrow.params).all(is_plain)
            && program
                .implements(TypeId::INT32, program.constraint(program.func_header(declared).type_params[0]));
        if !applies || !self.lacks(Rule::FixIntConstants) {
            return None;
        }
        let operands =
            self.argument_list(args, narrow, false, |this, index, arg, ty| match this.bare_int(arg) {
                Some(value) if is_narrowed(index) => this.constant(value, ty),
                _ => this.argument(arg, ty),
            });
        let callee = Callee::Static(self.module.declared(declared, &[TypeId::INT32]));
        let values = self.invoke(
            Target { callee, receiver: None, declared: Some(declared) },
            operands,
            &narrow.results,
        );
        let widened =
            values.into_iter().zip(&wide.results).map(|(value, &ty)| match self.type_of(&value) == ty {
                true => value,
                false => self.convert_number(value, ty),
            });
        Some(widened.collect())
    }
}

fn is_made_of_literals(expr: &Expr) -> bool {
    with_stack(|| match &expr.kind {
        ExprKind::Paren(operand) | ExprKind::Unary { operand, .. } => is_made_of_literals(operand),
        ExprKind::Binary { left, right, .. } => is_made_of_literals(left) && is_made_of_literals(right),
        kind => matches!(kind, ExprKind::Literal(_)),
    })
}
