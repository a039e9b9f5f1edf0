//! Charges that depend on what a box already holds: its pin, and the field and element boxes made from it.
//!
//! A box is never built, so what it would hold is a tag on the address that it names. That cannot tell two
//! element boxes for one element apart. Such a box counts as new where the function itself has made it.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{ObjectId, Type, TypeId};

use super::address::address_operand;
use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::lower::builder::zero;
use crate::mir::{Amount, BinaryOp, Const, Object, Operand, Rvalue, UnaryOp};

/// What is remembered of an address.
#[derive(Clone, Copy)]
enum Tag {
    Pinned,
    /// The table of pins has an entry for it.
    Registered,
    /// It has a box as a field of this type.
    Field(TypeId),
    /// It has a box as an element of this type.
    Element(TypeId),
    /// On the address zero: some box of this type has had a field box.
    Viewed(TypeId),
}

impl Tag {
    fn operand(self) -> Operand {
        let bits = match self {
            Tag::Pinned => 0,
            Tag::Registered => 1,
            Tag::Field(ty) => 2 | ty.index() << 3,
            Tag::Element(ty) => 3 | ty.index() << 3,
            Tag::Viewed(ty) => 4 | ty.index() << 3,
        };
        Operand::Const(Const::Bits(bits as u64), TypeId::UINT64)
    }
}

impl<'p> Lowerer<'_, 'p> {
    /// Tags an address, and gives whether the tag is new.
    fn tag(&mut self, address: &Operand, tag: Tag) -> Operand {
        self.intrinsic("Tag", [address.clone(), tag.operand()]).remove(0)
    }

    fn is_viewed(&mut self, ty: TypeId) -> Operand {
        self.intrinsic("HasTag", [zero(TypeId::UNSAFE_POINTER), Tag::Viewed(ty).operand()]).remove(0)
    }

    fn interns(&self, rule: Rule, ty: TypeId) -> bool {
        self.is_metered() && self.has(rule) && self.layout(ty).class == Class::Struct
    }

    /// Notes that a box has just been made, and that no cache holds it.
    pub(super) fn note_fresh(&mut self, pointer: Operand) -> Operand {
        self.frame.fresh_boxes.extend(pointer.local());
        pointer
    }

    /// Charges for a standard box. It has a slot for field boxes once its type has had one.
    pub(in crate::lower) fn charge_standard_box(&mut self, ty: TypeId, subject: Option<ObjectId>) {
        let charge = |object| move |this: &mut Self| this.charge_amount(object, Amount::One, subject);
        if !self.interns(Rule::InternFields, ty) {
            return charge(Object::Box(ty))(self);
        }
        let is_viewed = self.is_viewed(ty);
        self.either(is_viewed, charge(Object::class("slotted-box", &[ty])), charge(Object::Box(ty)));
    }

    /// Charges for the box `field`, made from the box `owner` of a `ty`.
    pub(super) fn charge_field_box(&mut self, owner: &Operand, ty: TypeId, field: &Operand) {
        let object = Object::FieldBox(self.elem(self.type_of(field)));
        if !self.interns(Rule::InternFields, ty) {
            return self.charge(object);
        }
        let miss = |this: &mut Self| {
            this.charge(object);
            this.charge_class("view-entry", &[]);
            this.tag(&zero(TypeId::UNSAFE_POINTER), Tag::Viewed(ty));
        };
        if owner.local().is_some_and(|owner| self.frame.fresh_boxes.contains(&owner)) {
            self.note_fresh(field.clone());
            return miss(self);
        }
        let is_new = self.tag(field, Tag::Field(ty));
        self.when(is_new, miss);
    }

    /// Makes the charges for the box of an array's element, unless the array has kept one.
    pub(super) fn charge_array_element(&mut self, element: &Operand, charge: impl FnOnce(&mut Self)) {
        let ty = self.elem(self.type_of(element));
        if !self.interns(Rule::InternElements, ty) {
            self.note_fresh(element.clone());
            return charge(self);
        }
        let (is_viewed, is_new) = (self.is_viewed(ty), self.tag(element, Tag::Element(ty)));
        let is_uncached = self.eval(Rvalue::Unary(UnaryOp::Not, is_viewed), TypeId::BOOL);
        let is_made = self.binary(BinaryOp::Or, is_uncached, is_new);
        self.when(is_made, charge);
    }

    /// A box is pinned the first time that its address is asked for, if its storage can be.
    pub(super) fn charge_pin(&mut self, pointer: &'p Expr, address: &Operand) {
        let is_pinnable =
            |ty| !self.layout(ty).has_pointers || matches!(self.layout(ty).class, Class::Backed { .. });
        let (pointee, place) = (self.elem(self.ty(pointer)), address_operand(pointer));
        let is_in_managed_owner = match place.map(|place| &place.kind) {
            Some(ExprKind::Selector { base, .. }) if self.variable(pointer).is_none() => {
                let owner = self.program.behind_pointer(self.ty(base));
                !matches!(self.program.under(pointee), Type::Array { .. })
                    && matches!(self.program.under(owner), Type::Struct(_))
                    && !is_pinnable(owner)
            }
            _ => false,
        };
        let is_pinned = is_pinnable(pointee) && !is_in_managed_owner;
        if !self.is_metered() || self.is_ref(pointer) {
            return;
        }
        // The conversion asks whether the pointee is an array, which boxes a header.
        self.charge_boxing(
            pointee,
            usize::from(matches!(self.layout(pointee).class, Class::Backed { .. } | Class::Slice)),
        );
        if !is_pinned {
            return;
        }
        let is_fresh = match place {
            Some(place) => {
                self.variable(place).is_none()
                    && !(self.has(Rule::InternFields) && self.selected_field(place).is_some())
            }
            None => self
                .variable(pointer)
                .zip(self.unit.plan)
                .is_some_and(|(var, plan)| plan.holds_element_box(var)),
        };
        let is_set = self.compare_zero(BinaryOp::Ne, address);
        self.when(is_set, |this| match is_fresh {
            true => this.charge_new_pin(address),
            false => {
                let is_new = this.tag(address, Tag::Pinned);
                this.when(is_new, |this| this.charge_new_pin(address));
            }
        });
    }

    fn charge_new_pin(&mut self, address: &Operand) {
        self.charge_class("pin", &[]);
        if self.has(Rule::PinRegistry) {
            let is_new = self.tag(address, Tag::Registered);
            self.when(is_new, |this| this.charge_class("pin-node", &[]));
        }
    }
}
