//! Slices: slicing and `make`.

use zhbox_frontend::ast::{Expr, ExprKind};

use crate::layout::Class;
use crate::lower::prelude::*;
use crate::mir::{Operand, Rvalue, Slicing};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn slice_expr(
        &mut self,
        expr: &'p Expr,
        base: &'p Expr,
        bounds: [&'p Option<Box<Expr>>; 3],
    ) -> Operand {
        let ty = self.ty(expr);
        let of_array = !matches!(self.layout(self.ty(base)).class, Class::Slice | Class::String);
        let is_literal = matches!(base.kind, ExprKind::Literal(_));
        let whole = if of_array {
            let (data, len) = emit::arrays::elements(self, base);
            self.sequence(ty, data, len.clone(), Some(len))
        } else if is_literal {
            emit::strings::span_of(self, base)
        } else {
            emit::headers::reslice(self, base, bounds[2].is_some());
            self.operand(base)
        };
        let [low, high, max] = bounds.map(|bound| bound.as_deref().map(|bound| self.index(bound)));
        if low.is_none() && high.is_none() && !is_literal {
            return self.retype(whole, ty);
        }
        let stride = self.layout(self.elem(ty)).size;
        let mut slicing = Box::new(Slicing { base: whole, stride, low, high, max, of_array });
        emit::bounds::slice(self, base, bounds.map(Option::as_deref), &mut slicing);
        let values = [&slicing.low, &slicing.high, &slicing.max].into_iter().flatten();
        // The last bound is checked first.
        for (bound, value) in bounds.into_iter().flatten().rev().zip(values.rev()) {
            self.fail_if_huge(bound, value, || (Rvalue::Slice(slicing.clone()), ty));
        }
        let part = self.at_bracket(base, |this| this.eval(Rvalue::Slice(slicing), ty));
        if is_literal {
            emit::strings::part_of_span(self, &part);
        }
        part
    }

    pub(super) fn make_slice(&mut self, call: &'p Expr, sizes: &'p [Expr]) -> Operand {
        let (ty, len) = (self.ty(call), self.index(&sizes[0]));
        let cap = sizes.get(1).map_or(len.clone(), |cap| self.index(cap));
        let slice = self.runtime_as(ty, "makeslice", [type_word(self.elem(ty)), len, cap.clone()]);
        emit::slices::make(self, call, &slice, cap, sizes.len() > 1);
        slice
    }
}
