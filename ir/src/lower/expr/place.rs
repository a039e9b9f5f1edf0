//! Expressions as places: variables, fields, elements and what pointers point at.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::{Member, MemberKind};
use zhbox_frontend::{ObjectId, SelectionKind, TypeId};

use crate::layout::{Class, WORD};
use crate::lower::Lowerer;
use crate::lower::builder::int;
use crate::mir::{Indexed, Operand, Place, Rvalue, Step};

/// The indices of the fields that lead to a selected field, that one included.
pub(super) fn field_path(member: &Member) -> impl Iterator<Item = usize> {
    let last = match member.kind {
        MemberKind::Field(index) => Some(index),
        _ => None,
    };
    member.path.iter().copied().chain(last).map(|index| index as usize)
}

impl<'p> Lowerer<'_, 'p> {
    /// Where an expression's value is. One that is not addressable is put in a temporary.
    pub(in crate::lower) fn place(&mut self, expr: &'p Expr) -> Place {
        if let Some(var) = self.variable(expr) {
            return self.var_place(var);
        }
        self.at(expr.span, |this| match &expr.kind {
            _ if this.evaluated.contains_key(&expr.id) => this.spilled(expr),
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
                let index = this.index(&indices[0]);
                this.count_bounds_checks(&container);
                this.element(container, index)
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

    /// The variable that `x` or `pkg.x` names.
    pub(super) fn variable(&self, expr: &Expr) -> Option<ObjectId> {
        let is_variable = |&object: &_| self.program.object(object).var_kind().is_some();
        self.info().object(expr.id).filter(is_variable).filter(|_| !self.evaluated.contains_key(&expr.id))
    }

    pub(super) fn selected_field(&self, selector: &Expr) -> Option<&'p Member> {
        let selection = self.info().selection(selector.id)?;
        (selection.kind == SelectionKind::Field).then_some(&selection.member)
    }

    fn spilled(&mut self, expr: &'p Expr) -> Place {
        let value = self.operand(expr);
        self.spill(value)
    }

    fn spilled_copy(&mut self, place: Place) -> Place {
        let value = self.load(place);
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

    /// Selects fields in turn, following any embedded pointer between them.
    pub(super) fn follow(&mut self, place: Place, path: impl Iterator<Item = usize>) -> Place {
        path.fold(place, |place, index| match self.program.pointee(place.ty) {
            Some(pointee) => self.field(place.then(Step::Deref, pointee), index),
            None => self.field(place, index),
        })
    }

    /// An index, a bound or a size, widened to 64 bits.
    pub(super) fn index(&mut self, expr: &'p Expr) -> Operand {
        if let Some(value) = self.info().constant(expr.id).and_then(|value| value.as_i128()) {
            self.charge_constant_lengths(expr);
            return int(value as u64);
        }
        let value = self.operand(expr);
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
                if self.has_lazy_backing(container.ty) {
                    container = self.backing(container);
                }
                (Indexed::Backed(len), elem)
            }
            _ => (Indexed::Sequence, self.elem(container.ty)),
        };
        container.then(Step::Index { index, stride: self.layout(elem).size, of }, elem)
    }
}
