//! Interfaces: putting values in, asserting them out, and the boxes and adapters that C# needs for it.

use zhbox_frontend::{Type, TypeId};

use crate::Rule;
use crate::lower::builder::{Word, type_word, zero};
use crate::lower::{Lowerer, Values};
use crate::mir::{BinaryOp, Dynamic, Operand, Rvalue, Ty};
use crate::module::{Bridge, bridge, inherits};

impl Lowerer<'_, '_> {
    pub(super) fn has_methods(&self, interface: TypeId) -> bool {
        self.program.interface(interface).is_some_and(|interface| !interface.methods.is_empty())
    }

    pub(super) fn enter_interface(&mut self, value: Operand, interface: TypeId) -> Operand {
        let ty = match self.ty_of(&value) {
            Ty::Value(ty) => ty,
            Ty::Ref(pointee) => self.program.pointer_to(pointee),
        };
        if self.program.is_interface(ty) {
            self.charge_bridge(&value, interface);
            return self.retype(value, interface);
        }

        match (self.program.under(ty), self.has_methods(interface)) {
            (Type::Pointer(_), true) => self.charge_class("pointer-adapter", &[]),
            (Type::Func(_), true) => self.charge_class("value-adapter", &[ty]),
            _ => self.charge_boxing(ty, 1),
        }
        self.eval(Rvalue::Interface { ty, value }, interface)
    }

    fn charge_bridge(&mut self, value: &Operand, to: TypeId) {
        if !self.is_metered() {
            return;
        }
        let from = self.type_of(value);
        match bridge(self.program, from, to, self.span) {
            Bridge::None => {}
            Bridge::Adapter => self.charge_class("interface-adapter", &[]),
            Bridge::UnlessMet => {
                let dynamic = self.word(value, Word::Type);
                self.charge_dynamic(Dynamic::Conversion { from }, dynamic);
            }
        }
    }

    /// Whether an interface, whose type word is `dynamic`, holds a `ty`.
    pub(in crate::lower) fn holds(&mut self, value: &Operand, dynamic: &Operand, ty: TypeId) -> Operand {
        match self.program.is_interface(ty) {
            true if self.has_methods(ty) => {
                self.eval(Rvalue::Implements { value: value.clone(), interface: ty }, TypeId::BOOL)
            }
            true => self.compare_zero(BinaryOp::Ne, dynamic),
            false => self.compare(BinaryOp::Eq, dynamic.clone(), type_word(ty)),
        }
    }

    /// The `ty` that an interface is known to hold.
    pub(in crate::lower) fn narrow(&mut self, value: Operand, ty: TypeId) -> Operand {
        if self.program.is_interface(ty) {
            return self.eval(Rvalue::Use(value), ty);
        }
        let result = self.eval(Rvalue::Unwrap(value), ty);
        let place = self.spill(result.clone());
        if self.program.pointee(ty).is_some() && self.lacks(Rule::FixNilAddress) {
            // A nil pointer went into the interface as the `NilBox`.
            let is_nil = self.compare_zero(BinaryOp::Eq, &result);
            self.when(is_nil, |this| this.store(place, this.typed_nil(ty)));
        } else if !self.lacks(Rule::FixInterfaceArrays) && self.needs_clone(ty) {
            return self.clone_value(place);
        }
        result
    }

    /// Charges for finding that an interface holds a `ty`. A type switch strips any adapter first.
    pub(in crate::lower) fn charge_assertion(&mut self, value: &Operand, ty: TypeId, is_switch: bool) {
        let from = self.type_of(value);
        let operation = match self.program.is_interface(ty) {
            _ if !self.is_metered() => return,
            true if self.has_methods(ty) && (is_switch || !inherits(self.program, from, ty)) => {
                Dynamic::Assertion { interface: ty }
            }
            false if self.has_methods(from) && self.program.pointee(ty).is_none() => {
                Dynamic::Unwrapping { interface: from }
            }
            _ => return,
        };
        let dynamic = self.word(value, Word::Type);
        if is_switch && matches!(operation, Dynamic::Unwrapping { .. }) {
            self.charge_dynamic(operation, dynamic.clone());
        }
        self.charge_dynamic(operation, dynamic);
    }

    /// `x.(T)`.
    pub(in crate::lower) fn assert(&mut self, value: Operand, ty: TypeId) -> Operand {
        let dynamic = self.word(&value, Word::Type);
        let (holds, known) = (self.holds(&value, &dynamic, ty), type_word(self.type_of(&value)));
        self.either(holds, |_| {}, |this| this.raise("panicAssert", [dynamic, type_word(ty), known]));
        self.charge_assertion(&value, ty, false);
        self.narrow(value, ty)
    }

    /// `x.(T)` with its second value.
    pub(in crate::lower) fn try_assert(&mut self, value: Operand, ty: TypeId) -> Values {
        let dynamic = self.word(&value, Word::Type);
        let (holds, result) = (self.holds(&value, &dynamic, ty), self.temp(ty));
        self.store(result.clone(), zero(ty));
        self.when(holds.clone(), |this| {
            this.charge_assertion(&value, ty, false);
            let value = this.narrow(value, ty);
            this.store(result.clone(), value);
        });
        [self.read(result), holds].into()
    }
}
