//! `&x`: in Go an address, and in converted code the box that go2cs finds or makes for it.

use zhbox_frontend::ast::{Expr, ExprKind, UnaryOp};
use zhbox_frontend::{ObjectId, Symbol, Type, TypeId, VarKind};

use super::place::field_path;
use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::builder::Word;
use crate::lower::vars::Storage;
use crate::mir::{BinaryOp, Const, NIL_BOX, Object, Op, Operand, Place, Rvalue, Step, Ty};

impl<'p> Lowerer<'_, 'p> {
    /// Whether storage without a box is given one over a copy.
    fn boxes_a_copy(&self, ty: TypeId) -> bool {
        self.lacks(Rule::FixCopyBox) && self.copies_shallowly(ty)
    }

    /// `&expr` as the source writes it.
    pub(super) fn address_expr(&mut self, expr: &'p Expr) -> Operand {
        match expr.unparen().kind {
            ExprKind::Star(_) if self.boxes_a_copy(self.ty(expr)) => self.copy_box(expr),
            ExprKind::Star(_) => {
                let pointer = self.box_of(expr);
                self.emit(Op::NilCheck(pointer.clone()));
                pointer
            }
            _ => self.box_of(expr),
        }
    }

    /// The address of an expression, written or implied.
    pub(super) fn box_of(&mut self, expr: &'p Expr) -> Operand {
        let expr = expr.unparen();
        match &expr.kind {
            ExprKind::Composite { .. } => self.boxed_composite(expr, self.written(expr)),
            _ if !self.is_converted() => {
                let place = self.writable_place(expr);
                self.address(place)
            }
            _ if let Some(var) = self.variable(expr) => self.variable_box(var),
            ExprKind::Star(pointer) => self.operand(pointer),
            ExprKind::Selector { base, .. } if let Some(member) = self.selected_field(expr) => {
                let path: Vec<_> = field_path(member).collect();
                let (owner, ty, rest) = self.last_pointer(base, &path);
                self.field_box(owner, ty, rest)
            }
            ExprKind::Index { base, indices } => self.element_box(expr, base, &indices[0]),
            _ => self.copy_box(expr),
        }
    }

    /// A real address, as a Go pointer.
    pub(super) fn address(&mut self, place: Place) -> Operand {
        let ty = self.program.pointer_to(place.ty);
        self.eval(Rvalue::Address(place), ty)
    }

    pub(super) fn has_box(&self, var: ObjectId) -> bool {
        match self.vars.get(&var) {
            Some(storage) => matches!(storage, Storage::Box(_)),
            None => self.module.planner.is_boxed_global(var),
        }
    }

    fn variable_box(&mut self, var: ObjectId) -> Operand {
        let place = self.var_place(var);
        match self.vars.get(&var) {
            // A loop may move the variable to a new box, so the local itself is not handed out.
            Some(&Storage::Box(local)) => self.load(self.whole(local)),
            None if self.has_box(var) => {
                self.settle_before_write(var);
                self.address(place)
            }
            // The address of a temporary, which the verifier refuses as C# would the missing box.
            _ if self.unit.plan.is_some_and(|plan| plan.is_denied_box(var)) => {
                let temporary = self.local(Ty::Value(place.ty), None);
                self.address(self.whole(temporary))
            }
            _ if self.boxes_a_copy(place.ty) => {
                let value = self.load(place);
                self.new_box(value)
            }
            _ => {
                self.charge(Object::Box(place.ty));
                self.address(place)
            }
        }
    }

    /// A box over a copy, which is all that go2cs can make of storage that has none.
    fn copy_box(&mut self, expr: &'p Expr) -> Operand {
        let value = self.operand(expr);
        self.new_box(value)
    }

    /// The last pointer on the way from `base` along a path of fields, its pointee, and the rest of the path.
    /// If there is no pointer on the way, that is the box of `base`.
    fn last_pointer<'a>(&mut self, base: &'p Expr, path: &'a [usize]) -> (Operand, TypeId, &'a [usize]) {
        let base_ty = self.ty(base);
        let owner = self.program.behind_pointer(base_ty);
        let hops = self.hops_to_last_pointer(owner, &path[..path.len() - 1]);
        // A receiver that stays a `ref` has no box from which to reach a field of one of its fields.
        if let ExprKind::Selector { base: root, .. } = &base.kind
            && hops == 0
            && owner == base_ty
            && self.is_ref(root)
            && self.lacks(Rule::FixCopyBox)
        {
            return (self.copy_box(base), owner, path);
        }
        if hops == 0 {
            return (if owner == base_ty { self.box_of(base) } else { self.operand(base) }, owner, path);
        }
        let start = self.indexable(base);
        let pointer = self.follow(start, path[..hops].iter().copied());
        (self.load(pointer.clone()), self.elem(pointer.ty), &path[hops..])
    }

    /// How many fields of a path lie up to and including its last pointer.
    pub(super) fn hops_to_last_pointer(&self, mut owner: TypeId, path: &[usize]) -> usize {
        let mut hops = 0;
        for (count, &index) in (1..).zip(path) {
            owner = self.program.fields(owner)[index].ty;
            if let Some(pointee) = self.program.pointee(owner) {
                (hops, owner) = (count, pointee);
            }
        }
        hops
    }

    /// One box for the field at the end of a path of values, inside the `ty` that `owner` points at.
    pub(super) fn field_box(&mut self, owner: Operand, ty: TypeId, path: &[usize]) -> Operand {
        let start = self.deref(owner.clone(), ty);
        let field = self.follow(start, path.iter().copied());
        if !self.is_converted() {
            return self.address(field);
        }
        // Only the null reference fails here. A field of the `NilBox` fails when it is used.
        if self.lacks(Rule::FixNilAddress) {
            let is_null = self.compare_zero(BinaryOp::Eq, &owner);
            self.when(is_null, |this| this.emit(Op::NilCheck(owner.clone())));
        } else {
            self.emit(Op::NilCheck(owner.clone()));
        }
        let (mut name, mut offset) = (Symbol::BLANK, 0);
        for step in &field.steps {
            if let Step::Field { name: next, offset: within } = *step {
                (name, offset) = (next, offset + within);
            }
        }
        let pointer = self
            .eval(Rvalue::FieldBox { base: owner.clone(), name, offset }, self.program.pointer_to(field.ty));
        self.charge_field_box(&owner, ty, &pointer);
        pointer
    }

    fn element_box(&mut self, expr: &'p Expr, base: &'p Expr, index: &'p Expr) -> Operand {
        let (ty, elem) = (self.ty(base), self.ty(expr));
        if matches!(self.program.ty(self.written(base)), Type::Param(_)) && self.lacks(Rule::FixCopyBox) {
            return self.copy_box(expr);
        }
        if matches!(self.program.under(ty), Type::Slice(_)) {
            let (slice, index) = (self.operand(base), self.index(index));
            self.charge_element_box(elem, ty);
            let pointer = self.slice_element_address(slice, index);
            return self.note_fresh(pointer);
        }
        let array_ty = self.program.behind_pointer(ty);
        let is_inline = self.has(Rule::InlineArrays);
        let is_of_receiver = self.root_variable(base).is_some_and(|var| self.is_pointer_receiver(var));
        let array = if is_inline || is_of_receiver {
            self.indexable(base)
        } else {
            let owner = if array_ty == ty { self.box_of(base) } else { self.operand(base) };
            self.deref(owner, array_ty)
        };
        let index = self.index(index);
        let element = self.element(array, index);
        let pointer = self.address(element);
        self.charge_array_element(&pointer, |this| match is_of_receiver {
            // An inline array has no header to box.
            _ if is_inline => this.charge(Object::ElementBox(elem)),
            true => this.charge_element_box(elem, array_ty),
            false => {
                this.charge(Object::ElementBox(elem));
                this.charge_boxing(array_ty, 2);
            }
        });
        pointer
    }

    /// An element-ref box that holds its container's header, boxed as an interface.
    pub(super) fn charge_element_box(&mut self, elem: TypeId, container: TypeId) {
        self.charge(Object::ElementBox(elem));
        if !self.has(Rule::TypedElemRefs) || matches!(self.program.ty(container), Type::Named(_)) {
            self.charge(Object::Boxed { ty: Some(container), counted: true });
        }
    }

    fn slice_element_address(&mut self, slice: Operand, index: Operand) -> Operand {
        let container = self.spill(slice.clone());
        let element = self.element(container, index.clone());
        if !self.lacks(Rule::FixElementAddress) {
            return self.address(element);
        }
        // go2cs checks the index only when the box is used: this address is not nil, and fails then.
        let result = self.temp(self.program.pointer_to(element.ty));
        self.store(result.clone(), Operand::Const(Const::Bits(NIL_BOX + 1), result.ty));
        let len = self.word(&slice, Word::Len);
        let (index, len) = (self.retype(index, TypeId::UINT), self.retype(len, TypeId::UINT));
        let is_inside = self.compare(BinaryOp::Lt, index, len);
        self.when(is_inside, |this| this.assign(result.clone(), Rvalue::Address(element)));
        self.read(result)
    }

    /// The variable at the start of a chain of selectors, indices and indirections.
    pub(super) fn root_variable(&self, mut expr: &Expr) -> Option<ObjectId> {
        loop {
            if let Some(var) = self.variable(expr) {
                return Some(var);
            }
            expr = match &expr.kind {
                ExprKind::Paren(base) | ExprKind::Star(base) => base,
                ExprKind::Selector { base, .. } | ExprKind::Index { base, .. } => base,
                _ => return None,
            };
        }
    }

    pub(super) fn is_pointer_receiver(&self, var: ObjectId) -> bool {
        self.program.object(var).var_kind() == Some(VarKind::Receiver)
            && self.program.pointee(self.var_type(var)).is_some()
    }

    /// Whether the expression is a parameter or the receiver, whose pointee C# holds as a `ref`.
    pub(super) fn is_aliased_pointer(&self, expr: &Expr) -> bool {
        let kind = self.variable(expr).and_then(|var| self.program.object(var).var_kind());
        matches!(kind, Some(VarKind::Param | VarKind::Receiver))
    }
}

/// The `x` of `&x`.
pub(in crate::lower) fn address_operand(expr: &Expr) -> Option<&Expr> {
    match &expr.unparen().kind {
        ExprKind::Unary { op: UnaryOp::Addr, operand } => Some(operand.unparen()),
        _ => None,
    }
}
