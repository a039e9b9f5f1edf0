//! Expressions.

mod append;
mod bounds;
mod builtin;
mod call;
mod composite;
mod images;
mod maps;
mod method;
mod operator;
mod order;
mod place;
mod slices;
mod unsafe_ops;

use smallvec::smallvec;
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use zhbox_frontend::{Mode, SelectionKind, TypeId, Value};

pub(super) use method::{Base, Call};

use crate::lower::prelude::*;
use crate::mir::{Const, Operand, Rvalue};

impl<'p> Lowerer<'_, 'p> {
    /// The value of an expression that has exactly one.
    pub(super) fn operand(&mut self, expr: &'p Expr) -> Operand {
        self.values(expr).pop().expect("the checker wants a value here")
    }

    pub(super) fn values(&mut self, expr: &'p Expr) -> Values {
        if !self.frame.evaluated.is_empty()
            && let Some(values) = self.frame.evaluated.remove(&expr.id)
        {
            return values;
        }
        let values: Values = self.at(expr.span, |this| match (&expr.kind, this.folded(expr)) {
            (_, Some(constant)) => smallvec![constant],
            (ExprKind::Paren(inner), _) => this.values(inner),
            _ if let Some(value) = emit::refs::without_box(this, expr) => smallvec![value],
            _ if let Some(shape) = emit::stack::slots::shape_of(this, expr) => {
                smallvec![emit::stack::slots::expression(this, expr, shape, |this| this
                    .computed(expr)
                    .remove(0))]
            }
            _ => this.computed(expr),
        });
        self.trace_values(expr, &values);
        values
    }

    fn computed(&mut self, expr: &'p Expr) -> Values {
        match &expr.kind {
            ExprKind::Call { func, args, spread } => self.call_expr(expr, func, args, *spread),
            _ => smallvec![self.single(expr)],
        }
    }

    /// The value of `nil` or of a constant.
    fn folded(&mut self, expr: &'p Expr) -> Option<Operand> {
        if self.is_nil(expr) {
            return Some(zero(self.ty(expr)));
        }
        // The checker does not keep the value of a long prefix of a sum of strings.
        let is_folded =
            |value: &&Value| !matches!(value, Value::Unknown) && emit::strings::is_folded(self, expr);
        let value = self.info().constant(expr.id).filter(is_folded)?;
        if let Some(length) = emit::arrays::unfolded_length(self, expr) {
            return Some(length);
        }
        match value.as_bytes() {
            Some(bytes) => emit::strings::literal(self, expr.id, bytes),
            None => emit::arrays::parts_of_constant(self, expr),
        }
        Some(emit::floats::constant(self, expr, value).unwrap_or_else(|| self.constant(value, self.ty(expr))))
    }

    fn single(&mut self, expr: &'p Expr) -> Operand {
        let info = self.info();
        if let Some(object) = info.named_object(expr) {
            return match self.program.object(object).func() {
                Some(func) => Operand::Const(Const::Func(self.instance(expr, func)), self.ty(expr)),
                None => self.var_value(object),
            };
        }
        match &expr.kind {
            ExprKind::Composite { .. } => self.composite(expr),
            ExprKind::FuncLit(literal) => self.func_literal(expr, literal),
            ExprKind::Selector { base, .. } => {
                match info.selection(expr.id).map(|selection| selection.kind) {
                    Some(SelectionKind::MethodValue) => self.method_value(expr),
                    Some(SelectionKind::MethodExpr) => self.method_expression(expr, base),
                    _ => self.loaded(expr),
                }
            }
            ExprKind::Index { base, indices }
                if info.mode(expr.id) == Mode::MapIndex || self.is_map(base) =>
            {
                let (map, key) = self.map_and_key(base, &indices[0]);
                self.map_lookup(map, key).0
            }
            ExprKind::Index { .. } | ExprKind::Star(_) => self.loaded(expr),
            ExprKind::Slice { base, low, high, max } => self.slice_expr(expr, base, [low, high, max]),
            ExprKind::TypeAssert { base, .. } => {
                let value = self.operand(base);
                self.assert(value, self.ty(expr))
            }
            ExprKind::Unary { op: UnaryOp::Addr, operand } => emit::addresses::written(self, operand),
            ExprKind::Unary { op: UnaryOp::Recv, operand } => self.receive_from(operand).remove(0),
            ExprKind::Unary { op, operand } => self.unary(*op, operand),
            ExprKind::Binary { op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, .. } => self.logical(expr),
            ExprKind::Binary { op, left, right } => self.binary_expr(expr, *op, left, right),
            _ => unreachable!("the checker wants a value here"),
        }
    }

    fn loaded(&mut self, expr: &'p Expr) -> Operand {
        let place = self.place(expr);
        self.at_access(expr, |this| this.eval(Rvalue::Load(place), this.ty(expr)))
    }

    /// The two values of `m[k]`, `x.(T)` or `<-c`.
    pub(super) fn comma_ok(&mut self, expr: &'p Expr) -> Values {
        match &expr.kind {
            ExprKind::Index { base, indices } => {
                let (map, key) = self.map_and_key(base, &indices[0]);
                let (value, entry) = self.map_lookup(map, key);
                [value, self.compare_zero(crate::mir::BinaryOp::Ne, &entry)].into()
            }
            ExprKind::TypeAssert { base, .. } => {
                let value = self.operand(base);
                self.try_assert(value, self.ty(expr))
            }
            ExprKind::Unary { operand, .. } => self.receive_from(operand),
            _ => unreachable!("the checker wants two values here"),
        }
    }

    /// An expression as a value of the type that it is assigned to, sharing any arrays with its source.
    pub(super) fn converted(&mut self, expr: &'p Expr, ty: TypeId) -> Operand {
        let value = emit::promotion::for_interface(self, expr, ty).unwrap_or_else(|| self.operand(expr));
        self.converted_from(expr, value, ty)
    }

    fn converted_from(&mut self, expr: &'p Expr, value: Operand, ty: TypeId) -> Operand {
        if self.is_nil(expr) {
            return zero(ty);
        }
        if self.program.is_interface(ty) && emit::strings::is_pre_boxed(self, expr) {
            return self.eval(Rvalue::Interface { ty: self.type_of(&value), value }, ty);
        }
        self.at(expr.span, |this| {
            emit::interfaces::keep_adapter(this, &value, ty);
            let types = [this.type_of(&value), ty];
            let result =
                emit::stack::slots::boxing(this, expr.span, types, |this| this.coerce(value.clone(), ty));
            emit::identity::keep_nil(this, this.written(expr), &value, result)
        })
    }

    /// The same, as a copy of its own.
    pub(super) fn owned(&mut self, expr: &'p Expr, ty: TypeId) -> Operand {
        match emit::arrays::clone_of(self, expr) {
            Some(clone) => self.converted_from(expr, clone, ty),
            None => self.converted(expr, ty),
        }
    }
}
