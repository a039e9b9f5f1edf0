//! Saying what the C# allocates. Only converted code is charged by the lowering; code that go2cs writes by
//! hand declares its own costs, through the operations in `expr::model`.

use zhbox_frontend::{ObjectId, TypeId};

use super::Lowerer;
use super::builder::int;
use crate::mir::{Amount, BinaryOp, Dynamic, Object, Op, Operand, Site, SiteData};

impl Object {
    pub(crate) fn class(name: &str, arguments: &[TypeId]) -> Object {
        Object::Class { name: name.into(), arguments: arguments.into() }
    }

    /// A value boxed by the CLR, which go2cs's counter does not see.
    pub(crate) fn boxed(ty: TypeId) -> Object {
        Object::Boxed { ty: Some(ty), counted: false }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn is_metered(&self) -> bool {
        self.is_converted() && !self.frame.is_uncharged
    }

    /// Emits work that the C# does not do.
    pub(super) fn uncharged<R>(&mut self, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.frame.is_uncharged, true);
        let result = lower(self);
        self.frame.is_uncharged = outer;
        result
    }

    pub(super) fn site(&mut self, object: Object, subject: Option<ObjectId>) -> Site {
        self.module.add_site(SiteData { object, span: self.span, func: self.func, subject })
    }

    pub(super) fn charge_amount(&mut self, object: Object, amount: Amount, subject: Option<ObjectId>) {
        if self.is_metered() {
            let site = self.site(object, subject);
            self.emit(Op::Alloc(site, amount));
        }
    }

    pub(super) fn charge(&mut self, object: Object) {
        self.charge_amount(object, Amount::One, None);
    }

    pub(super) fn charge_class(&mut self, name: &str, arguments: &[TypeId]) {
        if self.is_metered() {
            self.charge(Object::class(name, arguments));
        }
    }

    /// Charges for what depends on the type that a type word names.
    pub(super) fn charge_dynamic(&mut self, operation: Dynamic, type_word: Operand) {
        self.charge_amount(Object::Dynamic(operation), Amount::Dynamic(type_word), None);
    }

    /// Charges for an `object[]` of this length.
    pub(super) fn charge_references(&mut self, len: usize) {
        self.charge_backing(TypeId::ANY, int(len as u64), false);
    }

    /// Charges for boxing a value so many times.
    pub(super) fn charge_boxing(&mut self, ty: TypeId, times: usize) {
        (0..times).for_each(|_| self.charge(Object::boxed(ty)));
    }

    pub(super) fn charge_backing(&mut self, element: TypeId, count: Operand, counted: bool) {
        self.charge_amount(Object::Backing { element, counted }, Amount::Elements(count), None);
    }

    pub(super) fn charge_text(&mut self, len: Operand, counted: bool) {
        self.charge_amount(Object::Text { counted }, Amount::Elements(len), None);
    }

    /// Charges for a counted copy of `len` elements, which the runtime library skips when there are none.
    pub(super) fn charge_copy(&mut self, object: Object, len: Operand) {
        if self.is_metered() {
            let is_filled = self.compare_zero(BinaryOp::Ne, &len);
            self.when(is_filled, |this| this.charge_amount(object, Amount::Elements(len), None));
        }
    }
}
