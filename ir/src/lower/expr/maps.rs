//! Maps: making them, and reading and writing entries.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::{Type, TypeId};

use crate::Rule;
use crate::layout::Class;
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
        self.charge_search(&map, &key, false);
        let entry = self.eval(Rvalue::MapLookup { map, key }, TypeId::UNSAFE_POINTER);
        (self.load_or_zero(entry.clone(), ty), entry)
    }

    /// The place of a key's value, which is added if need be. Nothing may run before it is used.
    pub(in crate::lower) fn map_insert(&mut self, map: Operand, key: Operand) -> Place {
        let (key_ty, value) = self.key_and_value(self.type_of(&map));
        self.charge_search(&map, &key, true);
        let growth = self.is_metered().then(|| self.site(Object::MapTable { key: key_ty, value }, None));
        let entry = self.eval(Rvalue::MapInsert { map, key, growth }, TypeId::UNSAFE_POINTER);
        self.deref(entry, value)
    }

    pub(in crate::lower) fn map_len(&mut self, map: Operand) -> Operand {
        self.load_or_zero(map, TypeId::INT)
    }

    pub(super) fn map_delete(&mut self, map: Operand, key: Operand) {
        self.charge_search(&map, &key, false);
        let slot = self.temp(self.type_of(&key));
        self.store(slot.clone(), key);
        let key = self.borrow(slot);
        self.intrinsic("MapDelete", [map, key]);
    }

    /// Whether `Dictionary` allocates to hash or compare a key of this type.
    pub(in crate::lower) fn is_costly_key(&self, ty: TypeId) -> bool {
        self.is_metered()
            && self.can_take_apart(ty)
            && match self.layout(ty).class {
                Class::Struct | Class::Backed { .. } | Class::Interface => true,
                class => class == Class::String && ty != TypeId::STRING,
            }
    }

    /// Charges for hashing a key, which an empty map skips unless it is added to, and for comparing it if it
    /// is there.
    fn charge_search(&mut self, map: &Operand, key: &Operand, is_insertion: bool) {
        let ty = self.type_of(key);
        if !self.is_costly_key(ty) {
            return;
        }
        let len = if is_insertion { int(1) } else { self.map_len(map.clone()) };
        let is_hashed = self.compare_zero(BinaryOp::Ne, &len);
        self.when(is_hashed, |this| {
            this.charge_hash(ty);
            let entry =
                this.eval(Rvalue::MapLookup { map: map.clone(), key: key.clone() }, TypeId::UNSAFE_POINTER);
            let is_found = this.compare_zero(BinaryOp::Ne, &entry);
            this.when(is_found, |this| {
                let place = this.spill(key.clone());
                if matches!(this.layout(ty).class, Class::Struct | Class::Backed { .. }) {
                    this.charge_boxing(ty, 1);
                }
                // The stored key is equal to this one, and has arrays of its own.
                let stored = this.uncharged(|this| this.copy_of(place, ty));
                this.charge_comparison([key.clone(), stored]);
            });
        });
    }

    /// Generated code hashes the parts of a value as objects.
    fn charge_hash(&mut self, ty: TypeId) {
        let parts: Vec<TypeId> = match *self.program.under(ty) {
            Type::Struct(ref fields) => fields.iter().map(|field| field.ty).collect(),
            Type::Array { len, elem } => {
                return self.repeat(int(len), |this, _| {
                    this.charge_boxing(elem, 1);
                    this.charge_hash(elem);
                });
            }
            Type::Basic(kind) if kind.is_string() && ty != TypeId::STRING => vec![TypeId::STRING],
            _ => return,
        };
        self.charge_references(parts.len());
        for part in parts {
            self.charge_boxing(part, 1);
            self.charge_hash(part);
        }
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
