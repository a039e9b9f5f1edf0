//! Explicit conversions, `T(x)`.

use super::untyped::Misfit;
use super::*;

impl<'a> Checker<'a> {
    pub(super) fn conversion(
        &mut self,
        expr: &'a Expr,
        ty: TypeId,
        args: &'a [Expr],
        spread: bool,
    ) -> Option<Operand<'a>> {
        let program = self.program;
        let arg = match args {
            [arg] if !spread => arg,
            [_] => return error!(self, expr.span, "invalid use of ... in conversion to {}", self.show(ty)),
            [] => {
                return error!(
                    self,
                    expr.span.last_byte(),
                    "missing argument in conversion to {}",
                    self.show(ty)
                );
            }
            [.., last] => {
                return error!(self, last.span, "too many arguments in conversion to {}", self.show(ty));
            }
        };
        let mut x = self.expr(arg)?;
        if let Some(misuse) = self.constraint_misuse(ty) {
            return self.report(expr.span, misuse);
        }
        if let Some(kind) = program.basic(ty).filter(|kind| kind.is_constant_type() && x.is_constant()) {
            let Some(value) = self.convert_constant(&x, kind) else {
                return self.cannot_convert(&x, ty, Misfit::of(&x.value, kind).suffix());
            };
            _ = self.try_convert_untyped(&mut x, ty);
            return Some(Operand::constant(expr, ty, value));
        }
        let converts = program.all_types(ty, |ty| match program.basic(ty) {
            Some(kind) if x.is_constant() && kind.is_constant_type() => {
                self.convert_constant(&x, kind).is_some()
            }
            _ if x.ty.is_untyped() => {
                self.implicit_type(&x, ty).is_ok() && !program.is_interface(ty)
                    || program.convertible(x.ty, ty)
            }
            _ => program.convertible(x.ty, ty),
        });
        if !converts && x.ty != ty {
            return self.cannot_convert(&x, ty, &self.why_not_assignable(x.ty, ty));
        }
        if self.try_convert_untyped(&mut x, ty).is_err() {
            // An untyped shift that is converted to a string has no integer type to take.
            let target = if x.is_constant() { x.ty.defaulted() } else { ty };
            self.convert_untyped(&mut x, target)?;
        }
        if self.version < since::SLICE_TO_ARRAY && matches!(program.under(x.ty), Type::Slice(_)) {
            match program.under(ty) {
                Type::Array { .. } => {
                    self.require(since::SLICE_TO_ARRAY, expr.span, "conversion of slice to array")
                }
                Type::Pointer(_) => self.require(
                    since::SLICE_TO_ARRAY_POINTER,
                    expr.span,
                    "conversion of slice to array pointer",
                ),
                _ => {}
            }
        }
        Some(Operand::value(expr, ty))
    }

    fn convert_constant(&self, x: &Operand, kind: BasicKind) -> Option<Value> {
        if kind.is_string() && self.program.all_basic(x.ty, BasicKind::is_integer) {
            let code = x.value.as_u64().and_then(|code| u32::try_from(code).ok());
            let rune = code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some(Value::String(rune.to_string().as_bytes().into()));
        }
        x.value.represent(kind)
    }

    fn cannot_convert<T>(&mut self, x: &Operand, ty: TypeId, cause: &str) -> Option<T> {
        error!(self, x.span(), "cannot convert {} to type {}{cause}", self.describe(x), self.show(ty))
    }
}
