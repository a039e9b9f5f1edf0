//! Methods as plain functions: the entries that interfaces call, and method expressions.

use zhbox_frontend::TypeId;

use super::lower_whole;
use crate::layout::WORD;
use crate::lower::expr::Base;
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Rvalue, Selector, Terminator, Ty};
use crate::symbols::Hidden;

impl Lowerer<'_, '_> {
    pub(super) fn method_wrapper(&mut self, ty: TypeId, selector: Selector, from_interface: bool) {
        let is_direct = self.symbols.layouts.is_direct(ty);
        let receiver = if !from_interface || is_direct && self.layout(ty).size == WORD {
            let local = self.add_param(Ty::Value(ty));
            self.whole(local)
        } else if !is_direct {
            let copy = self.add_param(Ty::Value(self.program.pointer_to(ty)));
            self.deref(copy.into(), ty)
        } else {
            let (word, interface) =
                (self.add_param(Ty::Value(TypeId::UNSAFE_POINTER)), self.temp(TypeId::ANY));
            self.store(interface.clone().word(Word::Type), type_word(ty));
            self.store(interface.clone().word(Word::Value), word.into());
            let interface = self.read(interface);
            let value = self.eval(Rvalue::Unwrap { value: interface, ty }, ty);
            self.spill(value)
        };
        let Some(member) = self.symbols.method(ty, selector) else {
            return match self.symbols.hidden_method(selector).expect("any other method is in the set") {
                Hidden::Equals => emit::equality::operator(self, receiver),
                Hidden::Hash => emit::keys::hash_method(self, receiver),
            };
        };
        let takes_boxes = !from_interface || emit::forwarding::takes_boxes(self, ty, member, lower_whole);
        let is_pointer = self.program.pointee(ty).is_some();
        if is_pointer && member.path.is_empty() {
            let pointer = self.read(receiver.clone());
            let is_nil = emit::nil::compare(self, BinaryOp::Eq, pointer);
            self.when(is_nil, |this| {
                this.raise("panicWrap", [type_word(ty), text(member.name.as_str().as_bytes())])
            });
        }
        let base = if is_pointer {
            Base::Pointer(self.read(receiver), self.elem(ty))
        } else {
            Base::Place(receiver)
        };
        self.forward(member.ty, |this| this.select_method(base, member, takes_boxes));
    }

    /// Makes the rest of this function take the parameters of `signature`, and pass them on.
    pub(in crate::lower) fn forward(&mut self, signature: TypeId, target: impl FnOnce(&mut Self) -> Target) {
        let params = self.take_signature(signature);
        let signature = self.program.signature(signature).expect("a method has one");
        let target = target(self);
        let results = emit::calls::invoke(self, target, params, &signature.results);
        self.end(Terminator::Return(results.into_vec()));
    }
}
