//! Selecting a method: finding its receiver through embedded fields, and binding it as a value.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::{Member, MemberKind};

use crate::lower::func::Captures;
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Callee, Const, FuncKind, Op, Operand, Place, Step};
use crate::symbols::declared_method;

/// The operand of a method selector.
pub(in crate::lower) enum Base {
    /// A pointer, and its pointee.
    Pointer(Operand, TypeId),
    Place(Place),
}

/// When a method is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lower) enum Call {
    Now,
    /// Its receiver is kept until then.
    Later,
}

impl<'p> Lowerer<'_, 'p> {
    /// The method that a selector names in this instantiation.
    fn method_of(&self, selector: &Expr) -> Member {
        let selection = self.info().selection(selector.id).expect("the selector names a method");
        let member = &selection.member;
        if self.is_type_param(member.holder) {
            let receiver = self.concrete(selection.receiver);
            return self
                .program
                .lookup_field_or_method(receiver, member.package, member.name)
                .expect("the constraint has it");
        }
        Member { holder: self.concrete(member.holder), ty: self.concrete(member.ty), ..member.clone() }
    }

    pub(super) fn method_target(&mut self, selector: &'p Expr, call: Call) -> Target {
        let ExprKind::Selector { base, .. } = &selector.kind else {
            unreachable!("a selection has a selector")
        };
        let (member, ty) = (self.method_of(selector), self.ty(base));
        if call == Call::Later && emit::funcs::binds_outer_pointer(self, ty, &member) {
            let method = self.symbols.selector(member.name, member.package);
            let forwarder = self.symbols.method_expression(ty, method).expect("the checker has found it");
            return Target {
                callee: Callee::Static(forwarder),
                receiver: Some(self.operand(base)),
                declared: None,
            };
        }
        let takes_address = match call {
            Call::Now => emit::addresses::is_taken_for_call(self, selector, base, &member),
            Call::Later => matches!(member.kind, MemberKind::Method { pointer_receiver: true, .. }),
        };
        let base = match self.program.pointee(ty) {
            Some(pointee) => Base::Pointer(self.operand(base), pointee),
            None if takes_address && !member.indirect => {
                Base::Pointer(self.at(base.span, |this| emit::addresses::of(this, base)), ty)
            }
            None => Base::Place(self.place(base)),
        };
        self.select_method(base, &member, takes_address)
    }

    /// Walks from an operand to a method's receiver. With `takes_address`, through a pointer to each embedded value.
    pub(in crate::lower) fn select_method(
        &mut self,
        mut base: Base,
        member: &Member,
        takes_address: bool,
    ) -> Target {
        let takes_pointer = matches!(member.kind, MemberKind::Method { pointer_receiver: true, .. });
        let path: Vec<_> = field_path(member).collect();
        let owner = match &base {
            Base::Pointer(_, ty) => *ty,
            Base::Place(place) => place.ty,
        };
        let (to_pointer, values) = path.split_at(self.hops_to_last_pointer(owner, &path));
        if !to_pointer.is_empty() {
            let start = self.base_place(base);
            let pointer = self.follow(start, to_pointer.iter().copied());
            base = Base::Pointer(self.load(pointer.clone()), self.elem(pointer.ty));
        }
        for &index in values {
            base = match base {
                Base::Pointer(owner, ty) if takes_address && declared_method(member).is_some() => {
                    Base::Pointer(
                        emit::boxes::field(self, owner, ty, &[index]),
                        self.program.fields(ty)[index].ty,
                    )
                }
                base => {
                    let place = self.base_place(base);
                    Base::Place(self.field(place, index))
                }
            };
        }
        let receiver = match base {
            Base::Pointer(pointer, _) if takes_pointer => pointer,
            Base::Place(place) if takes_pointer => self.borrow(place),
            base => {
                let place = self.base_place(base);
                self.load(place)
            }
        };
        match member.kind {
            MemberKind::Method { func, .. } => {
                let callee =
                    Callee::Static(self.symbols.declared(func, self.program.type_args(member.holder)));
                Target { callee, receiver: Some(receiver), declared: Some(func) }
            }
            _ => {
                let selector = self.symbols.selector(member.name, member.package);
                Target { callee: Callee::Method(receiver, selector), receiver: None, declared: None }
            }
        }
    }

    fn base_place(&mut self, base: Base) -> Place {
        match base {
            Base::Pointer(pointer, ty) => self.spill(pointer).then(Step::Deref, ty),
            Base::Place(place) => place,
        }
    }

    /// gc names a method value after the method that it calls.
    fn method_value_name(&mut self, selector: &Expr) -> String {
        let member = &self.info().selection(selector.id).expect("a method value is a selection").member;
        let holder = self.concrete(member.holder);
        let method = match member.kind {
            MemberKind::Method { func, .. } => {
                let func = self.symbols.declared(func, self.program.type_args(holder));
                self.symbols.info(func).name.clone()
            }
            _ => format!("{}.{}", self.program.runtime_type_string(holder), member.name),
        };
        method + "-fm"
    }

    /// `x.M` without a call.
    pub(super) fn method_value(&mut self, selector: &'p Expr) -> Operand {
        let ty = self.ty(selector);
        let name = (self.method_value_name(selector), FuncKind::Wrapper, selector.span);
        emit::funcs::method_value(self, selector.id);
        if let Some(vars) = emit::funcs::late_receiver(self, selector.id) {
            let build =
                |inner: &mut Self, _| inner.forward(ty, |inner| inner.method_target(selector, Call::Now));
            return self.named_closure(ty, name, Captures::of_variables(vars), build).0;
        }
        let mut target = self.method_target(selector, Call::Later);
        self.check_interface(&target);
        target.receiver = target.receiver.map(|receiver| emit::funcs::bound_receiver(self, receiver));
        let captures = Captures::of(target.operands());
        let build = |inner: &mut Self, operands| inner.forward(ty, |_| target.with_operands(operands));
        self.named_closure(ty, name, captures, build).0
    }

    /// Panics now if a method that will be called later is that of a nil interface.
    pub(in crate::lower) fn check_interface(&mut self, target: &Target) {
        if let Callee::Method(interface, _) = &target.callee {
            let dynamic = self.word(interface, Word::Type);
            let is_nil = self.compare_zero(BinaryOp::Eq, &dynamic);
            self.when(is_nil, |this| this.push(Op::NilCheck(zero(TypeId::UNSAFE_POINTER))));
        }
    }

    /// `T.M`.
    pub(super) fn method_expression(&mut self, selector: &'p Expr, ty: &'p Expr) -> Operand {
        let member = &self.info().selection(selector.id).expect("the selector names a method").member;
        let method = self.symbols.selector(member.name, member.package);
        let func = self.symbols.method_expression(self.ty(ty), method).expect("the checker has found it");
        Operand::Const(Const::Func(func), self.ty(selector))
    }
}
