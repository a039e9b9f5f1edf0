//! Slices: slicing, `make`, `copy` and `clear`.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Type, TypeId};

use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, int, type_word, zero};
use crate::mir::{BinaryOp, Object, Operand, Place, Rvalue, Slicing};

impl<'p> Lowerer<'_, 'p> {
    /// Charges for the headers that C# boxes to reach an operand through an interface. The three counts are
    /// for a named type, for a type parameter that stands for an unnamed one, and for one that stands for a
    /// named one.
    pub(in crate::lower) fn charge_header(&mut self, operand: &Expr, counts: [usize; 3]) {
        let ty = self.ty(operand);
        if !self.is_metered() || self.layout(ty).class == Class::String {
            return;
        }
        let count = match (self.program.ty(self.written(operand)), self.program.ty(ty)) {
            (Type::Named(_), _) => counts[0],
            (Type::Param(_), Type::Named(_)) => counts[2],
            (Type::Param(param), _)
                if self.program.core_type(self.program.object_type(param.object)).is_some() =>
            {
                counts[1]
            }
            _ => 0,
        };
        self.charge_boxing(ty, count);
    }

    pub(super) fn slice_expr(
        &mut self,
        expr: &'p Expr,
        base: &'p Expr,
        bounds: [&'p Option<Box<Expr>>; 3],
    ) -> Operand {
        let (ty, base_ty) = (self.ty(expr), self.ty(base));
        let of_array = !matches!(self.layout(base_ty).class, Class::Slice | Class::String);
        // A literal is sliced as a span, and only the part is copied.
        let is_literal = matches!(base.kind, ExprKind::Literal(_));
        let whole = if of_array {
            let mut array = self.indexable(base);
            // go2cs reads the array of a pointer variable into a copy, which then gets any lazy backing.
            if array.ty != base_ty
                && !self.is_aliased_pointer(base)
                && self.lacks(Rule::FixLazyBacking)
                && self.has_backings(array.ty)
            {
                let copy = self.load(array);
                array = self.spill(copy);
            }
            self.view(array, ty)
        } else {
            self.charge_header(base, [0, 1, 1 + usize::from(bounds[2].is_some())]);
            if is_literal { self.uncharged(|this| this.operand(base)) } else { self.operand(base) }
        };
        let [low, high, max] = bounds.map(|bound| bound.as_deref().map(|bound| self.index(bound)));
        if low.is_none() && high.is_none() && !is_literal {
            return self.retype(whole, ty);
        }
        let stride = self.layout(self.elem(ty)).size;
        let slicing = Box::new(Slicing { base: whole, stride, low, high, max, of_array });
        let part = self.at_bracket(base, |this| this.eval(Rvalue::Slice(slicing), ty));
        if is_literal && self.is_metered() {
            let len = self.word(&part, Word::Len);
            self.charge_copy(Object::Text { counted: true }, len);
        }
        part
    }

    /// A slice of all of an array.
    fn view(&mut self, array: Place, ty: TypeId) -> Operand {
        let (data, len) = match self.layout(array.ty).class {
            Class::Array { len, .. } => (self.eval(Rvalue::Address(array), TypeId::UNSAFE_POINTER), int(len)),
            Class::Backed { len, .. } => {
                let header = self.backing(array);
                (self.read(header.clone()), self.header_length(header, len))
            }
            _ => unreachable!("the checker wants an array here"),
        };
        self.sequence(ty, data, len.clone(), Some(len))
    }

    pub(super) fn make_slice(&mut self, call: &'p Expr, sizes: &'p [Expr]) -> Operand {
        let (ty, written) = (self.ty(call), self.written(call));
        let (elem, len) = (self.elem(ty), self.index(&sizes[0]));
        let cap = sizes.get(1).map_or(len.clone(), |cap| self.index(cap));
        let slice = self.runtime_as(ty, "makeslice", [type_word(elem), len, cap.clone()]);
        match self.program.ty(written) {
            Type::Param(_) if sizes.len() == 1 => {
                self.charge_copy(Object::Backing { element: elem, counted: true }, cap.clone())
            }
            _ => self.charge_backing(elem, cap.clone(), true),
        }
        let first = self.spill(slice.clone()).word(Word::Data);
        self.construct_run(first, cap, self.program.elem(written).unwrap_or(written), elem);
        slice
    }

    /// Whether storing an element must keep the backings that it has.
    pub(super) fn assigns_in_place(&self, elem: TypeId) -> bool {
        self.is_converted() && self.has_backings(elem) && self.has(Rule::FixArrayAssign)
    }

    pub(super) fn move_elements(&mut self, to: Operand, from: Operand, count: Operand, elem: TypeId) {
        if self.assigns_in_place(elem) && self.has(Rule::FixElementCopy) {
            // The runs may overlap, so the source is cloned first.
            let clones = self.duplicate_run(from, count.clone(), elem);
            let runs = [to, clones].map(|data| self.spill(data));
            self.clone_run(runs[1].clone(), count.clone(), elem);
            return self.repeat(count, |this, index| {
                let [to, from] = runs.map(|first| this.unchecked(first, index.clone(), elem));
                this.overwrite(to, from);
            });
        }
        self.move_bytes(to.clone(), from, count.clone(), elem);
        let first = self.spill(to);
        self.unshare(first, count, elem);
    }

    /// Gives elements that were copied bit for bit arrays of their own, which go2cs does not.
    pub(super) fn unshare(&mut self, first: Place, count: Operand, elem: TypeId) {
        if !self.lacks(Rule::FixElementCopy) {
            self.clone_run(first, count, elem);
        }
    }

    pub(super) fn copy(&mut self, args: &'p [Expr], to: Operand, from: Operand) -> Operand {
        let elem = self.elem(self.type_of(&to));
        let [data, len] = [Word::Data, Word::Len].map(|word| self.word(&to, word));
        let [source, available] = [Word::Data, Word::Len].map(|word| self.word(&from, word));
        if self.layout(self.type_of(&from)).class == Class::String {
            if !self.has(Rule::CopyString) {
                self.charge_copy(Object::Text { counted: true }, available.clone());
            }
        } else if let [to, from] = args {
            let is_wrapped =
                |expr| matches!(self.program.ty(self.written(expr)), Type::Named(_) | Type::Param(_));
            let (to_is_wrapped, from_is_wrapped) = (is_wrapped(to), is_wrapped(from));
            self.charge_boxing(self.ty(to), usize::from(to_is_wrapped));
            self.charge_boxing(self.ty(from), usize::from(to_is_wrapped || from_is_wrapped));
        }
        if self.assigns_in_place(elem) {
            // Elements of no size are counted, and not moved.
            let count =
                self.runtime("slicecopy", [data.clone(), len, source.clone(), available, int(0)]).remove(0);
            self.move_elements(data, source, count.clone(), elem);
            return count;
        }
        let size = int(self.layout(elem).size);
        let count = self.runtime("slicecopy", [data.clone(), len, source.clone(), available, size]).remove(0);
        self.count_native_copy(&data, &source, &count);
        let first = self.spill(data);
        self.unshare(first, count.clone(), elem);
        count
    }

    pub(super) fn clear_slice(&mut self, slice: Operand) {
        let elem = self.elem(self.type_of(&slice));
        let (data, len) = (self.word(&slice, Word::Data), self.word(&slice, Word::Len));
        if self.assigns_in_place(elem) {
            let first = self.spill(data);
            return self.repeat(len, |this, index| {
                let (element, cleared) = (this.unchecked(first, index, elem), this.temp(elem));
                this.store(cleared.clone(), zero(elem));
                this.construct(cleared.clone(), elem);
                this.overwrite(element, cleared);
            });
        }
        let bytes = self.binary(BinaryOp::Mul, len.clone(), int(self.layout(elem).size));
        self.intrinsic("Memclr", [data.clone(), bytes]);
        let first = self.spill(data);
        // The runtime library makes each zero value through reflection, from the element that it replaces.
        let boxes = match self.layout(elem).class {
            Class::Backed { .. } => 2,
            class => usize::from(class == Class::Struct && self.needs_construction(elem)),
        };
        if boxes > 0 && self.is_metered() {
            self.repeat(len.clone(), |this, _| this.charge_boxing(elem, boxes));
        }
        self.construct_run(first, len, elem, elem);
    }
}
