//! Arrays as go2cs has them: a header over a backing, which must be constructed and cloned.
//!
//! All of this does nothing when the rules store arrays inline. A `written` type is the one in the source:
//! go2cs cannot see the arrays behind a type parameter.

use zhbox_frontend::types::Field;
use zhbox_frontend::{Type, TypeId};

use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::lower::builder::int;
use crate::mir::{BinaryOp, Operand, Place, Rvalue};

impl Lowerer<'_, '_> {
    /// Whether a value of this type holds the header of an array.
    pub(in crate::lower) fn has_backings(&self, ty: TypeId) -> bool {
        !self.has(Rule::InlineArrays) && self.program.nesting(ty).has_arrays && self.can_take_apart(ty)
    }

    /// Whether a plain copy of a value shares its arrays, if it has any. go2cs's snapshots and copy boxes rely
    /// on that, so where arrays are inline the storage itself must be shared.
    pub(in crate::lower) fn copies_shallowly(&self, ty: TypeId) -> bool {
        !self.has(Rule::InlineArrays) || !self.program.nesting(ty).has_arrays
    }

    /// Whether an array without a backing gets one when it is used. Otherwise its length is 0.
    pub(in crate::lower) fn has_lazy_backing(&self, ty: TypeId) -> bool {
        matches!(self.program.ty(ty), Type::Named(_)) || !self.lacks(Rule::FixDefaultArrays)
    }

    /// A copy of an array's header, after any lazy backing has been made in the array itself.
    pub(in crate::lower) fn backing(&mut self, array: Place) -> Place {
        let header = self.load(array.clone());
        let copy = self.spill(header.clone());
        if let Class::Backed { elem, len } = self.layout(array.ty).class
            && self.has_lazy_backing(array.ty)
        {
            let is_missing = self.compare_zero(BinaryOp::Eq, &header);
            self.when(is_missing, |this| {
                let data = this.new_backing(elem, len);
                this.store(copy.clone(), data.clone());
                this.store(array, data);
            });
        }
        copy
    }

    fn new_backing(&mut self, elem: TypeId, len: u64) -> Operand {
        if len > 0 || !self.has(Rule::SharedEmptyArrays) {
            self.charge_backing(elem, int(len), true);
        }
        self.new_run(elem, int(len))
    }

    /// Whether the zero value of a type is more than C#'s `default`.
    pub(in crate::lower) fn needs_construction(&self, written: TypeId) -> bool {
        !self.module.rules.is_go()
            && self.can_take_apart(written)
            && match (self.program.ty(written), self.program.under(written)) {
                (Type::Array { .. }, _) => !self.has(Rule::InlineArrays),
                (_, Type::Struct(_))
                    if self.lacks(Rule::FixDefaultArrays) && self.wraps_a_struct(written) =>
                {
                    false
                }
                (_, Type::Struct(fields)) => {
                    fields.iter().any(|field| !field.name.is_blank() && self.is_constructed(field))
                }
                _ => false,
            }
    }

    /// Whether a type is declared as another named struct, which go2cs wraps and does not look into.
    pub(in crate::lower) fn wraps_a_struct(&self, ty: TypeId) -> bool {
        let Type::Named(named) = self.program.ty(ty) else { return false };
        self.program.type_spec(named.object).is_some_and(|spec| self.program.named_type(&spec.ty).is_some())
    }

    /// The length that C# finds in an array's header.
    pub(in crate::lower) fn header_length(&mut self, header: Place, len: u64) -> Operand {
        if self.has_lazy_backing(header.ty) {
            return int(len);
        }
        let result = self.eval(Rvalue::Use(int(len)), TypeId::INT);
        let data = self.eval(Rvalue::Load(header), TypeId::UNSAFE_POINTER);
        let (is_default, place) = (self.compare_zero(BinaryOp::Eq, &data), self.spill(result.clone()));
        self.when(is_default, |this| this.store(place, int(0)));
        result
    }

    fn is_constructed(&self, field: &Field) -> bool {
        field.embedded && self.is_metered() && self.program.pointee(field.ty).is_some()
            || self.needs_construction(field.ty)
    }

    /// Turns zero bytes into a variable's zero value.
    pub(in crate::lower) fn construct_variable(&mut self, place: Place, written: TypeId) {
        if self.needs_construction(written) {
            self.construct(place, written);
        }
    }

    /// Does to zero bytes what the C# constructor of their type does.
    pub(in crate::lower) fn construct(&mut self, place: Place, written: TypeId) {
        match (self.program.ty(written), self.layout(place.ty).class) {
            _ if self.module.rules.is_go() || !self.can_take_apart(written) => {}
            (&Type::Array { elem: written, .. }, Class::Backed { elem, len }) => {
                let data = self.new_backing(elem, len);
                self.store(place, data.clone());
                let first = self.spill(data);
                self.construct_run(first, int(len), written, elem);
            }
            (_, Class::Struct) => {
                for (index, field) in self.program.fields(written).iter().enumerate() {
                    self.construct_field(place.clone(), field, index);
                }
            }
            _ => {}
        }
    }

    pub(in crate::lower) fn construct_field(&mut self, owner: Place, written: &Field, index: usize) {
        if self.is_constructed(written) {
            let field = self.field(owner, index);
            match self.program.pointee(field.ty) {
                Some(pointee) => self.charge_class("nil-box", &[pointee]),
                None => self.construct(field, written.ty),
            }
        }
    }

    pub(in crate::lower) fn construct_run(
        &mut self,
        first: Place,
        count: Operand,
        written: TypeId,
        elem: TypeId,
    ) {
        if self.needs_construction(written) {
            self.repeat(count, |this, index| {
                let element = this.unchecked(first, index, elem);
                this.construct(element, written);
            });
        }
    }

    /// Whether a copy of a value must be given arrays of its own.
    pub(in crate::lower) fn needs_clone(&self, written: TypeId) -> bool {
        self.has_backings(self.concrete(written))
            && match self.program.under(written) {
                Type::Array { .. } => true,
                Type::Struct(fields) => fields.iter().any(|field| self.is_cloned(field)),
                Type::Param(_) => {
                    !self.lacks(Rule::FixGenericCopy) && self.needs_clone(self.concrete(written))
                }
                _ => false,
            }
    }

    fn is_cloned(&self, field: &Field) -> bool {
        let is_skipped = field.name.is_blank() || field.embedded && self.lacks(Rule::FixEmbeddedArrays);
        !is_skipped && self.needs_clone(field.ty)
    }

    /// A copy of what a place holds, cloned if its written type calls for that.
    pub(in crate::lower) fn copy_of(&mut self, place: Place, written: TypeId) -> Operand {
        if self.needs_clone(written) { self.clone_value(place) } else { self.load(place) }
    }

    /// A deep copy. It makes the lazy backings of its source.
    pub(in crate::lower) fn clone_value(&mut self, source: Place) -> Operand {
        if let Class::Backed { elem, len } = self.layout(source.ty).class {
            let copy = self.backing(source);
            let header = self.read(copy.clone());
            if len > 0 {
                let is_present = self.compare_zero(BinaryOp::Ne, &header);
                self.when(is_present, |this| {
                    this.charge_backing(elem, int(len), true);
                    let data = this.duplicate_run(header.clone(), int(len), elem);
                    this.store(copy.clone(), data);
                    this.clone_run(copy, int(len), elem);
                });
            }
            return header;
        }
        let value = self.load(source.clone());
        let copy = self.spill(value.clone());
        for (index, field) in self.program.fields(source.ty).iter().enumerate() {
            if self.is_cloned(field) {
                let part = self.clone_value(self.field(source.clone(), index));
                self.store(self.field(copy.clone(), index), part);
            }
        }
        value
    }

    /// Replaces each element with its clone, which C# hands back in a box.
    pub(in crate::lower) fn clone_run(&mut self, first: Place, count: Operand, elem: TypeId) {
        if self.needs_clone(elem) {
            self.repeat(count, |this, index| {
                let element = this.unchecked(first, index, elem);
                let copy = this.clone_value(element.clone());
                this.charge_boxing(elem, 1);
                this.store(element, copy);
            });
        }
    }

    /// A bit-for-bit copy of some elements, which costs nothing in the model.
    pub(in crate::lower) fn duplicate_run(&mut self, from: Operand, count: Operand, elem: TypeId) -> Operand {
        let to = self.new_run(elem, count.clone());
        self.move_bytes(to.clone(), from, count, elem);
        to
    }

    pub(in crate::lower) fn move_bytes(&mut self, to: Operand, from: Operand, count: Operand, elem: TypeId) {
        let bytes = self.binary(BinaryOp::Mul, count, int(self.layout(elem).size));
        self.intrinsic("Memmove", [to, from, bytes]);
    }

    /// Assigns as Go does, into the backings that the destination has. The source is the caller's to give.
    pub(in crate::lower) fn overwrite(&mut self, to: Place, from: Place) {
        match self.layout(to.ty).class {
            Class::Backed { elem, len } => {
                let [old, new] = [to.clone(), from].map(|array| self.load(array));
                let is_empty = self.compare_zero(BinaryOp::Eq, &old);
                let assign_elements = |this: &mut Self| {
                    let (to, from) = (this.spill(old), this.spill(new.clone()));
                    let from = this.backing(from);
                    this.repeat(int(len), |this, index| {
                        let [to, from] = [to, from].map(|first| this.unchecked(first, index.clone(), elem));
                        this.overwrite(to, from);
                    });
                };
                self.either(is_empty, |this| this.store(to, new.clone()), assign_elements);
            }
            Class::Struct if self.has_backings(to.ty) => {
                for index in 0..self.program.fields(to.ty).len() {
                    self.overwrite(self.field(to.clone(), index), self.field(from.clone(), index));
                }
            }
            _ => self.assign(to, Rvalue::Load(from)),
        }
    }

    /// An array seen as another array type. go2cs can only copy its header, so assigning to all of the result
    /// does not reach the array.
    pub(in crate::lower) fn converted_array(&mut self, array: Place, ty: TypeId) -> Place {
        let header = self.backing(array.clone());
        let is_copied = self.lacks(Rule::FixConversionWrite) && !self.has(Rule::InlineArrays);
        Place { ty, ..if is_copied { header } else { array } }
    }

    /// A pointer to an array over memory that exists, or nil for the address zero.
    pub(in crate::lower) fn header_box(&mut self, data: Operand, array: TypeId, ty: TypeId) -> Operand {
        let result = self.eval(Rvalue::Use(data.clone()), ty);
        let (is_set, place) = (self.compare_zero(BinaryOp::Ne, &data), self.spill(result.clone()));
        self.when(is_set, |this| {
            let header = this.retype(data, array);
            let pointer = this.new_box(header);
            this.store(place, pointer);
        });
        result
    }
}
