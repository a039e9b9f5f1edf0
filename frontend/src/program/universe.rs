//! The predeclared identifiers, and package `unsafe`.

use hashbrown::HashMap;

use crate::ast::{Ident, NodeId};
use crate::object::Declaration;
use crate::types::*;
use crate::*;

#[derive(Default)]
pub(crate) struct Universe {
    pub predeclared: HashMap<Symbol, ObjectId>,
    pub unsafe_members: HashMap<Symbol, ObjectId>,
    pub iota: Option<ObjectId>,
}

impl Program {
    /// Fills the empty tables. The order here gives the fixed ids of [`TypeId`] their meaning.
    pub(super) fn declare_universe(&mut self) {
        self.declarations.push(Declaration::default());
        for &kind in BasicKind::ALL {
            let ty = self.intern(Type::Basic(kind));
            if kind.is_constant_type() && !ty.is_untyped() {
                self.predeclare(kind.name(), ObjectKind::TypeName, Some(ty));
            }
        }
        let any = self.intern(Type::Interface(Interface::default()));
        let unit = self.tuple(&[]);
        let [error, comparable] = ["error", "comparable"].map(|name| {
            let object = self.predeclare(name, ObjectKind::TypeName, None);
            self.set_type(object, self.intern(Type::Named(Named { object, args: Box::default() })));
            object
        });
        let fixed = [any, unit, self.object_type(error), self.object_type(comparable)];
        assert_eq!(fixed, [TypeId::ANY, TypeId::UNIT, TypeId::ERROR, TypeId::COMPARABLE]);

        let ty = self.func_of(&[], &[TypeId::STRING], false);
        let methods = [InterfaceMethod { name: Symbol::intern("Error"), package: None, ty }].into();
        for (object, interface) in [
            (error, Interface { methods, ..Interface::default() }),
            (comparable, Interface { comparable: true, ..Interface::default() }),
        ] {
            _ = self.declaration(object).definition.set(self.intern(Type::Interface(interface)));
        }
        let aliases = [("byte", TypeId::BYTE), ("rune", TypeId::RUNE), ("any", any)];
        for (name, ty) in aliases.into_iter().chain([("Pointer", TypeId::UNSAFE_POINTER)]) {
            self.predeclare(name, ObjectKind::TypeName, Some(ty));
        }
        self.declare_values();
    }

    fn declare_values(&mut self) {
        for value in [true, false] {
            let object = self.predeclare(&value.to_string(), ObjectKind::Const, Some(TypeId::UNTYPED_BOOL));
            _ = self.declaration(object).value.set(Value::Bool(value));
        }
        self.universe.iota = Some(self.predeclare("iota", ObjectKind::Const, Some(TypeId::UNTYPED_INT)));
        self.predeclare("nil", ObjectKind::Nil, Some(TypeId::UNTYPED_NIL));
        for &builtin in Builtin::ALL {
            self.predeclare(builtin.name(), ObjectKind::Builtin(builtin), Some(TypeId::INVALID));
        }
    }

    /// Declares a name in the universe or, if it is exported, in `unsafe`.
    fn predeclare(&mut self, name: &str, kind: ObjectKind, ty: Option<TypeId>) -> ObjectId {
        let name = Symbol::intern(name);
        let ident = Ident { id: NodeId(0), span: Span::NONE, name };
        let object = self.new_object(ident, kind, None, Some(Declaration::default()));
        ty.inspect(|&ty| self.set_type(object, ty));
        let Universe { predeclared, unsafe_members, .. } = &mut self.universe;
        if name.is_exported() { unsafe_members } else { predeclared }.insert(name, object);
        object
    }
}
