//! Untyped values: the types that they take from their context, and the limits of constants.

use super::*;

/// Why an untyped value cannot take a type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Misfit {
    WrongKind,
    Truncated,
    Overflows,
}

impl Misfit {
    pub fn of(value: &Value, kind: BasicKind) -> Misfit {
        match value {
            Value::Bool(_) | Value::String(_) => Misfit::WrongKind,
            _ if !kind.is_numeric() => Misfit::WrongKind,
            _ if kind.is_integer() && !value.is_whole() || kind.is_float() && !value.is_real() => {
                Misfit::Truncated
            }
            _ => Misfit::Overflows,
        }
    }

    pub fn suffix(self) -> &'static str {
        ["", " (truncated)", " (overflows)"][self as usize]
    }
}

/// The type that two untyped values share in an operation: the later of integer, rune, float and complex.
pub(super) fn common_untyped(x: TypeId, y: TypeId) -> Option<TypeId> {
    let (x, y) = (x.as_basic()?, y.as_basic()?);
    (x == y || x.is_numeric() && y.is_numeric()).then(|| x.max(y).id())
}

impl<'a> Checker<'a> {
    /// The type that the untyped `x` takes where a `target` is wanted, and its value if that changes.
    pub(super) fn implicit_type(
        &self,
        x: &Operand,
        target: TypeId,
    ) -> Result<(TypeId, Option<Value>), Misfit> {
        let program = self.program;
        let fits_if = |fits: bool| if fits { Ok((target, None)) } else { Err(Misfit::WrongKind) };
        let target =
            if target.is_untyped() { common_untyped(x.ty, target).ok_or(Misfit::WrongKind)? } else { target };
        match *program.under(target) {
            Type::Basic(BasicKind::Invalid | BasicKind::UntypedNil) => Ok((x.ty, None)),
            _ if x.mode == Mode::Nil => fits_if(program.has_nil(target)),
            Type::Basic(kind) if x.is_constant() => match x.value.represent(kind) {
                Some(value) => Ok((target, Some(value))),
                None => Err(Misfit::of(&x.value, kind)),
            },
            Type::Basic(kind) if x.ty == TypeId::UNTYPED_BOOL && kind.is_boolean() => Ok((target, None)),
            Type::Basic(kind) if x.ty != TypeId::UNTYPED_BOOL && kind.is_numeric() => Ok((target, None)),
            Type::Param(_) => fits_if(program.all_types(target, |ty| self.implicit_type(x, ty).is_ok())),
            Type::Interface(_) => self.implicit_type(x, x.ty.defaulted()),
            _ => Err(Misfit::WrongKind),
        }
    }

    /// Gives `x` its implicit type, if it is untyped.
    #[inline]
    pub(super) fn try_convert_untyped(&mut self, x: &mut Operand<'a>, target: TypeId) -> Result<(), Misfit> {
        if x.ty.is_untyped() && x.ty != target {
            let (ty, value) = self.implicit_type(x, target)?;
            x.ty = ty;
            self.settle_with(x.expr, ty, value.as_ref());
            x.value = value.unwrap_or_else(|| std::mem::take(&mut x.value));
        }
        Ok(())
    }

    /// Gives `x` its implicit type, or reports why it cannot have it.
    pub(super) fn convert_untyped(&mut self, x: &mut Operand<'a>, target: TypeId) -> Option<()> {
        match self.try_convert_untyped(x, target) {
            Ok(()) => Some(()),
            Err(misfit) => self.report_misfit(x, target, misfit),
        }
    }

    #[cold]
    pub(super) fn report_misfit<T>(&mut self, x: &Operand, target: TypeId, misfit: Misfit) -> Option<T> {
        let target = if self.program.is_interface(target) { x.ty.defaulted() } else { target };
        let (value, ty) = (self.describe(x), self.show(target));
        match misfit {
            Misfit::WrongKind => error!(self, x.span(), "cannot convert {value} to type {ty}"),
            Misfit::Truncated => error!(self, x.span(), "{value} truncated to {ty}"),
            Misfit::Overflows => error!(self, x.span(), "{value} overflows {ty}"),
        }
    }

    /// Gives an untyped `x` its default type.
    pub(super) fn default_type(&mut self, x: &mut Operand<'a>) -> Option<()> {
        self.convert_untyped(x, x.ty.defaulted())
    }

    /// Records `ty` as the type of an untyped expression, and of the operands that take their type from it.
    pub(super) fn settle(&mut self, expr: &'a Expr, ty: TypeId) {
        self.settle_with(expr, ty, None);
    }

    /// Like [`Checker::settle`], for when a constant's value in the new type is already known.
    fn settle_with(&mut self, expr: &'a Expr, ty: TypeId, value: Option<&Value>) {
        let node = self.info.node(expr.id);
        if !node.ty.is_untyped() || node.ty == ty {
            return;
        }
        match &expr.kind {
            ExprKind::Paren(inner) => with_stack(|| self.settle_with(inner, ty, value)),
            _ if node.mode == Mode::Constant => self.settle_constant(expr, node, ty, value),
            ExprKind::Unary { operand, .. } => with_stack(|| self.settle(operand, ty)),
            ExprKind::Binary { op, left, right } if !op.is_comparison() => {
                with_stack(|| self.settle(left, ty));
                if !op.is_shift() {
                    with_stack(|| self.settle(right, ty));
                }
            }
            _ => {}
        }
        if let (ExprKind::Paren(inner), Mode::Constant) = (&expr.kind, node.mode) {
            self.node_mut(expr.id).detail = self.info.node(inner.id).detail;
        }
        if node.is_shifted && !ty.is_untyped() && !self.program.all_basic(ty, BasicKind::is_integer) {
            let (source, ty) = (self.source(expr), self.show(ty));
            error!(self, expr.span, "invalid operation: shifted operand {source} (type {ty}) must be integer")
        }
        self.node_mut(expr.id).ty = ty;
    }

    fn settle_constant(&mut self, expr: &'a Expr, node: NodeInfo, ty: TypeId, value: Option<&Value>) {
        let value = value.cloned().or_else(|| {
            let x = Operand::constant(expr, node.ty, self.info.constants[node.detail as usize].clone());
            self.implicit_type(&x, ty)
                .map_or_else(|misfit| self.report_misfit(&x, ty, misfit), |(_, value)| value)
        });
        if let Some(value) = value {
            self.info.constants[node.detail as usize] = value;
        }
    }

    /// Rounds the result of constant arithmetic to its type, or reports that it is too large.
    pub(super) fn fit_constant(&mut self, mut x: Operand<'a>) -> Option<Operand<'a>> {
        if x.value.exceeds_limits() {
            return error!(self, x.span(), "constant overflow: {} is excessively large", self.source(x.expr));
        }
        if let Some(kind) = self.program.basic(x.ty).filter(|_| !x.ty.is_untyped()) {
            match x.value.represent(kind) {
                Some(value) => x.value = value,
                None => return self.report_misfit(&x, x.ty, Misfit::of(&x.value, kind)),
            }
        }
        (x.value != Value::Unknown).then_some(x)
    }
}
