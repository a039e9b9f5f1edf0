//! Maps: making them, and reading and writing entries.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Type, TypeId};

use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::builder::{int, type_word, zero};
use crate::mir::{Amount, BinaryOp, Object, Operand, Place, Rvalue};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn is_map(&self, expr: &Expr) -> bool {
        matches!(self.program.under(self.ty(expr)), Type::Map { .. })
    }

    pub(super) fn key_and_value(&self, map: TypeId) -> (TypeId, TypeId) {
        match *self.program.under(map) {
            Type::Map { key, value } => (key, value),
            _ => unreachable!("the checker wants a map here"),
        }
    }

    pub(in crate::lower) fn map_and_key(&mut self, map: &'p Expr, key: &'p Expr) -> (Operand, Operand) {
        let ty = self.key_and_value(self.ty(map)).0;
        (
            self.operand(map),
            if self.lacks(Rule::FixElementCopy) { self.converted(key, ty) } else { self.owned(key, ty) },
        )
    }

    pub(super) fn make_map(&mut self, ty: TypeId, hint: Option<Operand>) -> Operand {
        let (key, value) = self.key_and_value(ty);
        self.charge_class("map", &[key, value]);
        if let Some(hint) = hint.clone().filter(|_| self.is_metered()) {
            let is_sized = self.compare_zero(BinaryOp::Gt, &hint);
            self.when(is_sized, |this| {
                this.charge_amount(Object::MapTable { key, value }, Amount::Elements(hint), None)
            });
        }
        let map = self.intrinsic("MapNew", [type_word(ty), hint.unwrap_or(int(0))]).remove(0);
        self.retype(map, ty)
    }

    /// The key's value, or the zero value; and the address of its entry, or zero.
    pub(in crate::lower) fn map_lookup(&mut self, map: Operand, key: Operand) -> (Operand, Operand) {
        let ty = self.key_and_value(self.type_of(&map)).1;
        let entry = self.eval(Rvalue::MapLookup { map, key }, TypeId::UNSAFE_POINTER);
        (self.load_or_zero(entry.clone(), ty), entry)
    }

    /// The place of a key's value, which is added if need be. Nothing may run before it is used.
    pub(in crate::lower) fn map_insert(&mut self, map: Operand, key: Operand) -> Place {
        let (key_ty, value) = self.key_and_value(self.type_of(&map));
        let growth = self.is_metered().then(|| self.site(Object::MapTable { key: key_ty, value }, None));
        let entry = self.eval(Rvalue::MapInsert { map, key, growth }, TypeId::UNSAFE_POINTER);
        self.deref(entry, value)
    }

    pub(in crate::lower) fn map_len(&mut self, map: Operand) -> Operand {
        self.load_or_zero(map, TypeId::INT)
    }

    pub(super) fn map_delete(&mut self, map: Operand, key: Operand) {
        let slot = self.temp(self.type_of(&key));
        self.store(slot.clone(), key);
        let key = self.borrow(slot);
        self.intrinsic("MapDelete", [map, key]);
    }

    fn load_or_zero(&mut self, address: Operand, ty: TypeId) -> Operand {
        let result = self.temp(ty);
        self.store(result.clone(), zero(ty));
        let is_present = self.compare_zero(BinaryOp::Ne, &address);
        self.when(is_present, |this| {
            let source = this.deref(address, ty);
            this.assign(result.clone(), Rvalue::Load(source));
        });
        self.read(result)
    }
}
