//! Interfaces: putting values in, and asserting them out.

use zhbox_frontend::TypeId;

use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Operand, Rvalue, Ty};

impl Lowerer<'_, '_> {
    pub(super) fn enter_interface(&mut self, value: Operand, interface: TypeId) -> Operand {
        let ty = match self.ty_of(&value) {
            Ty::Value(ty) => ty,
            Ty::Ref(pointee) => self.program.pointer_to(pointee),
        };
        if self.program.is_interface(ty) {
            emit::interfaces::convert(self, &value, interface);
            return self.retype(value, interface);
        }
        emit::interfaces::enter(self, ty, interface);
        let ty = emit::identity::dynamic_type(self, ty);
        let result = self.eval(Rvalue::Interface { ty, value: value.clone() }, interface);
        emit::keys::give_identity(self, &value, &result);
        result
    }

    /// Whether an interface, whose type word is `dynamic`, holds a `ty`.
    pub(in crate::lower) fn holds(&mut self, value: &Operand, dynamic: &Operand, ty: TypeId) -> Operand {
        match self.program.is_interface(ty) {
            true if self.has_methods(ty) => {
                self.eval(Rvalue::Implements { value: value.clone(), interface: ty }, TypeId::BOOL)
            }
            true => self.compare_zero(BinaryOp::Ne, dynamic),
            false => emit::identity::is(self, dynamic, ty),
        }
    }

    /// The `ty` that an interface is known to hold.
    pub(in crate::lower) fn narrow(&mut self, value: Operand, ty: TypeId) -> Operand {
        if self.program.is_interface(ty) {
            return self.eval(Rvalue::Use(value), ty);
        }
        let result = self.eval(Rvalue::Unwrap { value, ty }, ty);
        emit::interfaces::leave(self, result)
    }

    /// `x.(T)`.
    pub(in crate::lower) fn assert(&mut self, value: Operand, ty: TypeId) -> Operand {
        let dynamic = self.word(&value, Word::Type);
        let (holds, known) = (self.holds(&value, &dynamic, ty), type_word(self.type_of(&value)));
        self.either(holds, |_| {}, |this| this.raise("panicAssert", [dynamic, type_word(ty), known]));
        emit::interfaces::assert(self, &value, ty);
        self.narrow(value, ty)
    }

    /// `x.(T)` with its second value.
    pub(in crate::lower) fn try_assert(&mut self, value: Operand, ty: TypeId) -> Values {
        let dynamic = self.word(&value, Word::Type);
        let (holds, result) = (self.holds(&value, &dynamic, ty), self.temp(ty));
        self.store(result.clone(), zero(ty));
        self.when(holds.clone(), |this| {
            emit::interfaces::assert(this, &value, ty);
            let value = this.narrow(value, ty);
            this.store(result.clone(), value);
        });
        [self.read(result), holds].into()
    }
}
