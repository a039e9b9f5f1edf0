//! Unsigned indices and bounds. The checks take all for 64 bits, but a panic prints a huge one without a sign.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::{BinaryOp as Operator, Expr, ExprKind};

use crate::layout::{Class, WORD};
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Operand, Rvalue, Terminator};

impl Lowerer<'_, '_> {
    /// If `bound`, the value of `expr`, has its top bit set, tells the runtime so and makes `access`, which panics.
    pub(super) fn fail_if_huge(
        &mut self,
        expr: &Expr,
        bound: &Operand,
        access: impl FnOnce() -> (Rvalue, TypeId),
    ) {
        if !self.may_be_huge(expr) || !emit::numbers::reports_unsigned_bounds(self) {
            return;
        }
        let signed = self.retype(bound.clone(), TypeId::INT);
        let is_huge = self.compare_zero(BinaryOp::Lt, &signed);
        self.when(is_huge, |this| {
            this.runtime("noteUnsignedBound", [signed]);
            let (access, ty) = access();
            this.eval(access, ty);
            this.end(Terminator::Unreachable);
        });
    }

    /// The usual spellings of a small index are spared the test.
    fn may_be_huge(&self, expr: &Expr) -> bool {
        let layout = self.layout(self.ty(expr));
        let is_small = |operand: &Expr| {
            let value = self.info().constant(operand.id).and_then(|value| value.as_i128());
            value.is_some_and(|value| (1..=i64::MAX.into()).contains(&value))
        };
        (layout.class, layout.size) == (Class::Unsigned, WORD)
            && self.info().constant(expr.id).is_none()
            && !matches!(&expr.unparen().kind,
                ExprKind::Binary { op: Operator::And | Operator::Rem | Operator::Shr, right, .. } if is_small(right))
    }
}
