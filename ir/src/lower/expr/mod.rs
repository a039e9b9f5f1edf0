//! Expressions.

mod address;
mod append;
mod builtin;
mod caches;
mod call;
mod composite;
mod forms;
mod int32;
mod maps;
mod method;
mod model;
mod operator;
mod order;
mod place;
mod slices;
mod unsafe_ops;
mod work;

use smallvec::smallvec;
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, NodeId, UnaryOp};
use zhbox_frontend::{Mode, SelectionKind, Type, TypeId, Value};

pub(super) use address::address_operand;
pub(super) use call::Target;
pub(super) use method::{Base, Minting};

use super::builder::{int, zero};
use super::{Lowerer, Values};
use crate::mir::{Const, Object, Operand, Place, Rvalue};
use crate::plan::Text;

impl<'p> Lowerer<'_, 'p> {
    /// The value of an expression that has exactly one.
    pub(super) fn operand(&mut self, expr: &'p Expr) -> Operand {
        self.values(expr).pop().expect("the checker wants a value here")
    }

    pub(super) fn values(&mut self, expr: &'p Expr) -> Values {
        if !self.evaluated.is_empty()
            && let Some(values) = self.evaluated.remove(&expr.id)
        {
            return values;
        }
        let values: Values = self.at(expr.span, |this| match (&expr.kind, this.folded(expr)) {
            (_, Some(constant)) => smallvec![constant],
            (ExprKind::Paren(inner), _) => this.values(inner),
            _ if let Some(form) = this.form(expr) => smallvec![this.in_form(expr, form)],
            (ExprKind::Call { func, args, spread }, _) => this.call_expr(expr, func, args, *spread),
            _ => smallvec![this.single(expr)],
        });
        self.trace_values(expr, &values);
        values
    }

    /// The value of `nil`, or of a constant that C# folds as Go does.
    fn folded(&mut self, expr: &'p Expr) -> Option<Operand> {
        if self.info().mode(expr.id) == Mode::Nil {
            return Some(zero(self.ty(expr)));
        }
        // The checker does not keep the value of a long prefix of a sum of strings.
        let is_folded =
            |value: &&Value| !matches!(value, Value::Unknown) && self.text(expr.id) != Text::Computed;
        let value = self.info().constant(expr.id).filter(is_folded)?;
        if let Some(length) = self.unfolded_length(expr) {
            return Some(length);
        }
        match value.as_bytes() {
            Some(bytes) => self.charge_literal(expr.id, bytes),
            None if self.is_metered() => self.charge_constant_lengths(expr),
            None => {}
        }
        Some(self.constant(value, self.ty(expr)))
    }

    fn text(&self, node: NodeId) -> Text {
        self.unit.plan.map_or(Text::Free, |plan| plan.text(node))
    }

    pub(super) fn charge_literal(&mut self, node: NodeId, bytes: &[u8]) {
        let text = self.text(node);
        if matches!(text, Text::Paid | Text::Uncounted) && !bytes.is_empty() {
            self.charge_text(int(bytes.len() as u64), text == Text::Paid);
        }
    }

    pub(super) fn is_string_view(&self, expr: &Expr) -> bool {
        self.unit
            .plan
            .is_some_and(|plan| plan.is_string_view(expr.id) || plan.is_string_view(expr.unparen().id))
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
            ExprKind::Unary { op: UnaryOp::Addr, operand } => self.address_expr(operand),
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
        let value = self.operand(expr);
        self.converted_from(expr, value, ty)
    }

    fn converted_from(&mut self, expr: &'p Expr, value: Operand, ty: TypeId) -> Operand {
        if self.info().mode(expr.id) == Mode::Nil {
            return zero(ty);
        }
        if self.text(expr.id) == Text::PreBoxed && self.program.is_interface(ty) {
            return self.eval(Rvalue::Interface { ty: self.type_of(&value), value }, ty);
        }
        self.at(expr.span, |this| this.coerce(value, ty))
    }

    /// The same, as a copy of its own. go2cs takes anything but a read of storage to be one already.
    pub(super) fn owned(&mut self, expr: &'p Expr, ty: TypeId) -> Operand {
        use ExprKind::{Composite, Ident, Index, Selector, Star};
        let kind = &expr.unparen().kind;
        let is_shared = match self.is_converted() {
            true => matches!(kind, Ident(_) | Selector { .. } | Index { .. } | Star(_)),
            false => !matches!(kind, Composite { .. }),
        };
        if !is_shared || !self.needs_clone(self.written(expr)) {
            return self.converted(expr, ty);
        }
        let copy = self.at(expr.span, |this| {
            let source = this.place(expr);
            this.clone_value(source)
        });
        self.converted_from(expr, copy, ty)
    }

    /// Charges for the delegate that go2cs wraps around a func which is passed as a named func type.
    pub(super) fn charge_rewrapping(&mut self, expr: &Expr, ty: TypeId) {
        if !self.is_metered()
            || !matches!((self.program.ty(ty), self.program.under(ty)), (Type::Named(_), Type::Func(_)))
        {
            return;
        }
        let is_new = matches!(expr.unparen().kind, ExprKind::FuncLit(_))
            || self
                .info()
                .selection(expr.unparen().id)
                .is_some_and(|selection| selection.kind == SelectionKind::MethodValue);
        if !is_new && self.ty(expr) != ty && self.info().mode(expr.id) != Mode::Nil {
            self.charge(Object::Delegate);
        }
    }

    /// Charges for handing a value of a type parameter to something that the source spells as a slice.
    pub(super) fn charge_widening(&mut self, expr: &Expr, written: TypeId) {
        if matches!(self.program.ty(written), Type::Slice(_)) {
            self.charge_header(expr, [0, 1, 2]);
        }
    }

    /// A new standard box that holds a value.
    pub(super) fn new_box(&mut self, value: Operand) -> Operand {
        let ty = self.type_of(&value);
        let (address, place) = self.empty_box(ty);
        self.store(place, value);
        address
    }

    /// A new standard box of zero bytes, and its contents.
    pub(super) fn empty_box(&mut self, ty: TypeId) -> (Operand, Place) {
        let address = self.new_cell(ty);
        self.charge_standard_box(ty, None);
        (address.clone(), self.deref(address, ty))
    }
}
