//! Expressions as places: variables, fields, elements and what pointers point at.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::{Expr, ExprKind};

use crate::layout::{Class, WORD};
use crate::lower::prelude::*;
use crate::mir::{Indexed, Operand, Place, Rvalue, Step};

impl<'p> Lowerer<'_, 'p> {
    /// Where an expression's value is. One that is not addressable is put in a temporary.
    pub(in crate::lower) fn place(&mut self, expr: &'p Expr) -> Place {
        if let Some(var) = self.variable(expr) {
            return self.var_place(var);
        }
        self.at(expr.span, |this| match &expr.kind {
            _ if this.is_evaluated(expr) => this.spilled(expr),
            ExprKind::Paren(inner) => this.place(inner),
            ExprKind::Star(pointer) => this.indexable(pointer),
            ExprKind::Selector { base, .. } if let Some(member) = this.selected_field(expr) => {
                let place = this.indexable(base);
                this.follow(place, field_path(member))
            }
            ExprKind::Index { base, indices }
                if !this.is_map(base) && this.info().instance(expr.id).is_none() =>
            {
                let mut container = this.indexable(base);
                if this.has_effects(&indices[0]) {
                    container = match this.layout(container.ty).class {
                        Class::Slice | Class::String => this.spilled_copy(container),
                        _ => this.freeze_place(container),
                    };
                }
                let index = emit::bounds::index(this, base, &container, &indices[0]);
                emit::work::index(this, &container);
                let element = this.element(container, index.clone());
                this.fail_if_huge(&indices[0], &index, || {
                    (Rvalue::Address(element.clone()), TypeId::UNSAFE_POINTER)
                });
                element
            }
            _ => this.spilled(expr),
        })
    }

    /// The place of an expression that is about to be assigned to, or to have its address taken.
    pub(in crate::lower) fn writable_place(&mut self, expr: &'p Expr) -> Place {
        let place = self.place(expr);
        if let Some(var) = self.variable(expr.unparen()).filter(|&var| self.is_global(var)) {
            self.settle_before_write(var);
        }
        place
    }

    /// Attributes a load from, or a store to, the place of `expr` to its bounds check, if that comes last.
    pub(in crate::lower) fn at_access<R>(&mut self, expr: &Expr, access: impl FnOnce(&mut Self) -> R) -> R {
        match &expr.kind {
            ExprKind::Index { base, .. } if !self.is_map(base) => self.at_bracket(base, access),
            _ => access(self),
        }
    }

    fn spilled(&mut self, expr: &'p Expr) -> Place {
        let value = self.operand(expr);
        self.spill(value)
    }

    /// The operand of a selector, an index or a slice expression, behind its pointer if it is one.
    pub(in crate::lower) fn indexable(&mut self, expr: &'p Expr) -> Place {
        match self.program.pointee(self.ty(expr)) {
            Some(pointee) => {
                let pointer = self.operand(expr);
                self.deref(pointer, pointee)
            }
            None => self.place(expr),
        }
    }

    /// An index, a bound or a size, widened to 64 bits.
    pub(in crate::lower) fn index(&mut self, expr: &'p Expr) -> Operand {
        if let Some(value) = self.info().constant(expr.id).and_then(|value| value.as_i128()) {
            emit::arrays::parts_of_constant(self, expr);
            return int(value as u64);
        }
        let value = emit::promotion::uncast(self, expr);
        self.widen(value)
    }

    pub(super) fn widen(&mut self, value: Operand) -> Operand {
        if self.layout(self.type_of(&value)).size == WORD {
            value
        } else {
            self.eval(Rvalue::Convert(value), TypeId::INT)
        }
    }

    /// An element of an array, a slice or a string.
    pub(in crate::lower) fn element(&mut self, mut container: Place, index: Operand) -> Place {
        let (of, elem) = match self.layout(container.ty).class {
            Class::Array { elem, len } => (Indexed::Inline(len), elem),
            Class::Backed { elem, len } => {
                container = emit::arrays::indexed(self, container);
                (Indexed::Backed(len), elem)
            }
            _ => (Indexed::Sequence, self.elem(container.ty)),
        };
        container.then(Step::Index { index, stride: self.layout(elem).size, of }, elem)
    }
}
