//! Methods as plain functions: the entries that interfaces call, and method expressions.

use zhbox_frontend::types::{Member, MemberKind};
use zhbox_frontend::{FuncId, TypeId};

use crate::Module;
use crate::layout::WORD;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, text, type_word};
use crate::lower::expr::{Base, Target};
use crate::mir::{Func, Rvalue, Selector, Terminator, Ty};
use crate::module::Origin;

pub(crate) fn declared_method(member: &Member) -> Option<FuncId> {
    match member.kind {
        MemberKind::Method { func, .. } => Some(func),
        _ => None,
    }
}

/// The function for a method in the method set of `ty`: the declared one if it takes its receiver that way.
pub(crate) fn method_func(module: &mut Module, ty: TypeId, selector: Selector, from_interface: bool) -> Func {
    let program = module.program;
    let member = module.method(ty, selector).expect("the method is in the set");
    if let MemberKind::Method { func, pointer_receiver } = member.kind
        && member.path.is_empty()
        && pointer_receiver == (ty != member.holder)
        && (!from_interface || module.layouts.of(ty).size == WORD)
    {
        return module.declared(func, program.type_args(member.holder));
    }
    module.intern(Origin::Method { ty, selector, from_interface })
}

impl Lowerer<'_, '_> {
    pub(super) fn method_wrapper(&mut self, ty: TypeId, selector: Selector, from_interface: bool) {
        let member = self.module.method(ty, selector).expect("the method is in the set");
        let size = self.layout(ty).size;
        let receiver = if !from_interface || size == WORD {
            let local = self.add_param(Ty::Value(ty));
            self.whole(local)
        } else if size > WORD {
            let copy = self.add_param(Ty::Value(self.program.pointer_to(ty)));
            self.deref(copy.into(), ty)
        } else {
            let (word, interface) =
                (self.add_param(Ty::Value(TypeId::UNSAFE_POINTER)), self.temp(TypeId::ANY));
            self.store(interface.clone().word(Word::Type), type_word(ty));
            self.store(interface.clone().word(Word::Value), word.into());
            let interface = self.read(interface);
            let value = self.eval(Rvalue::Unwrap(interface), ty);
            self.spill(value)
        };
        let is_pointer = self.program.pointee(ty).is_some();
        if is_pointer && member.path.is_empty() {
            let pointer = self.read(receiver.clone());
            let is_nil = self.is_nil(pointer);
            self.when(is_nil, |this| {
                this.raise("panicWrap", [type_word(ty), text(member.name.as_str().as_bytes())])
            });
        }
        let base =
            if is_pointer { Base::Box(self.read(receiver), self.elem(ty)) } else { Base::Place(receiver) };
        self.forward(member.ty, |this| this.select_method(base, member, true));
    }

    /// Makes the rest of this function take the parameters of `signature`, and pass them on.
    pub(in crate::lower) fn forward(&mut self, signature: TypeId, target: impl FnOnce(&mut Self) -> Target) {
        let signature = self.program.signature(signature).expect("a method has one");
        let params = self.take_signature(signature);
        let target = target(self);
        let results = self.invoke(target, params, &signature.results);
        self.end(Terminator::Return(results.into_vec()));
    }
}
