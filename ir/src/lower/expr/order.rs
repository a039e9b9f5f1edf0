//! The order of evaluation, where the specification leaves it open.
//!
//! The rest of the lowering goes from left to right. gc first makes every call and receive of a
//! statement, and only then reads variables and follows pointers.

use zhbox_frontend::Mode;
use zhbox_frontend::ast::visit::{Node, for_each_child};
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use zhbox_frontend::limits::with_stack;

use crate::layout::Class;
use crate::lower::prelude::*;

fn operands(expr: &Expr) -> smallvec::SmallVec<[&Expr; 4]> {
    let mut operands = smallvec::SmallVec::new();
    for_each_child(Node::Expr(expr), &mut |child| {
        operands.extend(match child {
            Node::Expr(operand) => Some(operand),
            Node::Stmt(_) => None,
        })
    });
    operands
}

impl<'p> Lowerer<'_, 'p> {
    /// Evaluates what gc evaluates first among the expressions of a statement.
    pub(in crate::lower) fn order(&mut self, exprs: impl IntoIterator<Item = &'p Expr, IntoIter: Clone>) {
        if !emit::order::is_left_to_right(self) {
            self.order_as_gc(exprs.into_iter());
        }
    }

    /// The same for the operands of an expression that its statement evaluates in a way of its own.
    pub(in crate::lower) fn order_operands(&mut self, expr: &'p Expr) {
        self.order(operands(expr));
    }

    /// Makes the calls that converted code makes ahead of the statement with these expressions.
    pub(in crate::lower) fn call_ahead(&mut self, exprs: impl IntoIterator<Item = &'p Expr>, repeats: bool) {
        for call in emit::order::hoisted_calls(self, exprs, repeats) {
            self.order_operands(call);
            let values = self.values(call);
            self.frame.evaluated.insert(call.id, values);
        }
    }

    pub(super) fn order_as_gc(&mut self, exprs: impl Iterator<Item = &'p Expr> + Clone) {
        if exprs.clone().any(|expr| self.has_effects(expr)) {
            exprs.for_each(|expr| self.hoist(expr));
        }
    }

    /// Whether evaluating the expression calls a function or receives.
    pub(in crate::lower) fn has_effects(&self, expr: &Expr) -> bool {
        use zhbox_frontend::Builtin::{Append, Copy, Recover};
        match &expr.kind {
            _ if self.is_opaque(expr) => false,
            ExprKind::Unary { op: UnaryOp::Recv, .. } => true,
            ExprKind::Call { func, args, .. } => match self.info().mode(func.id) {
                Mode::Builtin(Append | Copy | Recover) => true,
                Mode::Type | Mode::Builtin(_) => args.iter().any(|arg| with_stack(|| self.has_effects(arg))),
                _ => true,
            },
            _ => with_stack(|| operands(expr).iter().any(|operand| self.has_effects(operand))),
        }
    }

    /// Whether nothing inside the expression is left to evaluate.
    fn is_opaque(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Ident(_) | ExprKind::FuncLit(_))
            || matches!(self.info().mode(expr.id), Mode::Constant | Mode::Type)
            || self.is_evaluated(expr)
    }

    fn hoist(&mut self, expr: &'p Expr) {
        if self.is_opaque(expr) {
            return;
        }
        let is_logical =
            matches!(expr.kind, ExprKind::Binary { op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, .. });
        if !is_logical {
            with_stack(|| operands(expr).into_iter().for_each(|operand| self.hoist(operand)));
        }
        let is_early = match &expr.kind {
            ExprKind::Call { func, args, .. } if self.info().mode(func.id) == Mode::Type => {
                let is_string = |expr| self.program.basic(self.ty(expr)).is_some_and(|kind| kind.is_string());
                is_string(&args[0]) && !is_string(expr) && !self.program.is_interface(self.ty(expr))
            }
            ExprKind::Call { .. } | ExprKind::Slice { .. } | ExprKind::Unary { op: UnaryOp::Recv, .. } => {
                true
            }
            ExprKind::TypeAssert { .. } => self.layout(self.ty(expr)).class != Class::Address,
            _ => is_logical,
        };
        if is_early {
            let values = self.values(expr);
            self.frame.evaluated.insert(expr.id, values);
        }
    }
}
