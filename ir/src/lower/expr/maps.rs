//! Maps: making them, and reading and writing entries.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Type, TypeId};

use crate::lower::prelude::*;
use crate::mir::{Operand, Place, Rvalue};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn is_map(&self, expr: &Expr) -> bool {
        matches!(self.program.under(self.ty(expr)), Type::Map { .. })
    }

    pub(in crate::lower) fn map_and_key(&mut self, map: &'p Expr, key: &'p Expr) -> (Operand, Operand) {
        let ty = self.key_and_value(self.ty(map)).0;
        (self.operand(map), emit::keys::key(self, key, ty))
    }

    pub(super) fn make_map(&mut self, ty: TypeId, hint: Option<Operand>) -> Operand {
        emit::maps::make(self, ty, hint.clone());
        let room = emit::stack::slots::room(self, hint.unwrap_or(int(0)));
        let map = self.intrinsic("MapNew", [type_word(ty), room]).remove(0);
        self.retype(map, ty)
    }

    /// The key's value, or the zero value; and the address of its entry, or zero.
    pub(in crate::lower) fn map_lookup(&mut self, map: Operand, key: Operand) -> (Operand, Operand) {
        let ty = self.key_and_value(self.type_of(&map)).1;
        emit::maps::search(self, &map, &key);
        let entry = self.eval(Rvalue::MapLookup { map, key }, TypeId::UNSAFE_POINTER);
        (self.load_or_zero(entry.clone(), ty), entry)
    }

    /// The place of a key's value, which is added if need be. Nothing may run before it is used.
    pub(in crate::lower) fn map_insert(&mut self, map: Operand, key: Operand) -> Place {
        let value = self.key_and_value(self.type_of(&map)).1;
        let entry = emit::maps::insert(self, map, key);
        self.deref(entry, value)
    }

    pub(in crate::lower) fn map_len(&mut self, map: Operand) -> Operand {
        self.load_or_zero(map, TypeId::INT)
    }

    pub(super) fn map_delete(&mut self, map: Operand, key: Operand) {
        emit::maps::search(self, &map, &key);
        let slot = self.temp(self.type_of(&key));
        self.store(slot.clone(), key);
        let key = self.borrow(slot);
        self.intrinsic("MapDelete", [map, key]);
    }

    fn load_or_zero(&mut self, address: Operand, ty: TypeId) -> Operand {
        let result = self.temp(ty);
        self.store(result.clone(), zero(ty));
        self.unless_zero(&address.clone(), |this| {
            let source = this.deref(address, ty);
            this.assign(result.clone(), Rvalue::Load(source));
        });
        self.read(result)
    }
}
