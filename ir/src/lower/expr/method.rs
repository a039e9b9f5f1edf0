//! Selecting a method: finding its receiver through embedded fields, and binding it as a value.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::{Member, MemberKind};
use zhbox_frontend::{Type, TypeId};

use super::Target;
use super::place::field_path;
use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, zero};
use crate::lower::func::{Captures, declared_method};
use crate::mir::{BinaryOp, Callee, Const, FuncKind, Object, Op, Operand, Place, Step};
use crate::plan::Receiver;

/// The operand of a method selector.
pub(in crate::lower) enum Base {
    /// A box or a `ref`, and its pointee.
    Box(Operand, TypeId),
    Place(Place),
}

/// Whether a method that takes `ref T` gets a box all the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lower) enum Minting {
    /// Yes: the receiver is kept for a later call.
    Required,
    /// Only where go2cs makes one because of how the operand is spelled.
    AsWritten,
}

impl<'p> Lowerer<'_, 'p> {
    /// The method that a selector names in this instantiation.
    fn method_of(&self, selector: &Expr) -> Member {
        let selection = self.info().selection(selector.id).expect("the selector names a method");
        let member = &selection.member;
        if matches!(self.program.ty(member.holder), Type::Param(_)) {
            let receiver = self.concrete(selection.receiver);
            return self
                .program
                .lookup_field_or_method(receiver, member.package, member.name)
                .expect("the constraint has it");
        }
        Member { holder: self.concrete(member.holder), ty: self.concrete(member.ty), ..member.clone() }
    }

    pub(super) fn method_target(&mut self, selector: &'p Expr, minting: Minting) -> Target {
        let ExprKind::Selector { base, .. } = &selector.kind else {
            unreachable!("a selection has a selector")
        };
        let (member, ty) = (self.method_of(selector), self.ty(base));
        let wants_box = match member.kind {
            MemberKind::Method { func, pointer_receiver: true } => {
                !self.is_converted()
                    || minting == Minting::Required
                    || self.form(selector).is_none()
                        && (self.module.planner.receiver(func) != Receiver::Ref
                            || self.mints_for_any_method(base, &member))
            }
            _ => false,
        };
        let base = match self.program.pointee(ty) {
            Some(pointee) => Base::Box(self.operand(base), pointee),
            None if wants_box && !member.indirect => {
                Base::Box(self.at(base.span, |this| this.box_of(base)), ty)
            }
            None => Base::Place(self.place(base)),
        };
        self.select_method(base, &member, wants_box)
    }

    /// Whether go2cs takes a field's box for a pointer method even if the method would take a `ref`.
    fn mints_for_any_method(&self, base: &Expr, member: &Member) -> bool {
        let mut root = base;
        while self.program.pointee(self.ty(root)).is_none() && self.selected_field(root).is_some() {
            let ExprKind::Selector { base, .. } = &root.kind else { break };
            root = base;
        }
        let (is_pointer, var) = (self.program.pointee(self.ty(root)).is_some(), self.variable(root));
        if !member.path.is_empty() {
            let owner = self.program.behind_pointer(self.ty(base));
            let path: Vec<_> = field_path(member).collect();
            let has_box =
                if is_pointer { !self.is_ref(root) } else { var.is_some_and(|var| self.has_box(var)) };
            return has_box && self.hops_to_last_pointer(owner, &path) == 0;
        }
        match root.id != base.id {
            true if is_pointer => !self.is_aliased_pointer(root),
            true => var.is_some_and(|var| self.is_global(var) && self.has_box(var)),
            false => false,
        }
    }

    /// Walks from an operand to a method's receiver. With `wants_box`, each embedded value is boxed.
    pub(in crate::lower) fn select_method(
        &mut self,
        mut base: Base,
        member: &Member,
        wants_box: bool,
    ) -> Target {
        let takes_pointer = matches!(member.kind, MemberKind::Method { pointer_receiver: true, .. });
        let path: Vec<_> = field_path(member).collect();
        let owner = match &base {
            Base::Box(_, ty) => *ty,
            Base::Place(place) => place.ty,
        };
        let (to_pointer, values) = path.split_at(self.hops_to_last_pointer(owner, &path));
        if !to_pointer.is_empty() {
            let start = self.base_place(base);
            let pointer = self.follow(start, to_pointer.iter().copied());
            base = Base::Box(self.load(pointer.clone()), self.elem(pointer.ty));
        }
        for &index in values {
            base = match base {
                Base::Box(owner, ty) if wants_box && declared_method(member).is_some() => {
                    Base::Box(self.field_box(owner, ty, &[index]), self.program.fields(ty)[index].ty)
                }
                base => {
                    let place = self.base_place(base);
                    Base::Place(self.field(place, index))
                }
            };
        }
        let receiver = match base {
            Base::Box(pointer, _) if takes_pointer => pointer,
            Base::Place(place) if takes_pointer => self.borrow(place),
            base => {
                let place = self.base_place(base);
                self.load(place)
            }
        };
        match member.kind {
            MemberKind::Method { func, .. } => {
                let callee =
                    Callee::Static(self.module.declared(func, self.program.type_args(member.holder)));
                Target { callee, receiver: Some(receiver), declared: Some(func) }
            }
            _ => {
                let selector = self.module.selector(member.name, member.package);
                Target { callee: Callee::Method(receiver, selector), receiver: None, declared: None }
            }
        }
    }

    fn base_place(&mut self, base: Base) -> Place {
        match base {
            Base::Box(pointer, ty) => self.spill(pointer).then(Step::Deref, ty),
            Base::Place(place) => place,
        }
    }

    /// gc names a method value after the method that it calls.
    fn method_value_name(&mut self, selector: &Expr) -> String {
        let member = &self.info().selection(selector.id).expect("a method value is a selection").member;
        let holder = self.concrete(member.holder);
        let method = match member.kind {
            MemberKind::Method { func, .. } => {
                let func = self.module.declared(func, self.program.type_args(holder));
                self.module.info(func).name.clone()
            }
            _ => format!("{}.{}", self.program.runtime_type_string(holder), member.name),
        };
        method + "-fm"
    }

    /// `x.M` without a call.
    pub(super) fn method_value(&mut self, selector: &'p Expr) -> Operand {
        let (ty, lambda) = (self.ty(selector), self.lambda(selector.id));
        let name = (self.method_value_name(selector), FuncKind::Wrapper, selector.span);
        if lambda.is_some() {
            self.charge_delegate(selector.id)
        } else {
            self.charge(Object::Delegate)
        }
        // go2cs's lambda reads the receiver at each call.
        if let Some(lambda) = lambda.filter(|_| self.lacks(Rule::FixLateReceiver)) {
            let captures = self.capture_for(lambda);
            let build = |inner: &mut Lowerer<'_, 'p>, _| {
                inner.forward(ty, |inner| inner.method_target(selector, Minting::AsWritten))
            };
            return self.named_closure(ty, name, captures, build).0;
        }
        let mut target = self.method_target(selector, Minting::Required);
        self.check_interface(&target);
        if let Some(receiver) = target.receiver.take() {
            let place = self.spill(receiver);
            target.receiver = Some(if self.is_converted() {
                self.read(place)
            } else {
                self.copy_of(place.clone(), place.ty)
            });
        }
        let captures = Captures::of(target.operands());
        let build =
            |inner: &mut Lowerer<'_, 'p>, operands| inner.forward(ty, |_| target.with_operands(operands));
        self.named_closure(ty, name, captures, build).0
    }

    /// Panics now if a method that will be called later is that of a nil interface.
    pub(in crate::lower) fn check_interface(&mut self, target: &Target) {
        if let Callee::Method(interface, _) = &target.callee {
            let dynamic = self.word(interface, Word::Type);
            let is_nil = self.compare_zero(BinaryOp::Eq, &dynamic);
            self.when(is_nil, |this| this.emit(Op::NilCheck(zero(TypeId::UNSAFE_POINTER))));
        }
    }

    /// `T.M`.
    pub(super) fn method_expression(&mut self, selector: &'p Expr, ty: &'p Expr) -> Operand {
        let member = &self.info().selection(selector.id).expect("the selector names a method").member;
        let method = self.module.selector(member.name, member.package);
        let func = self.module.method_expression(self.ty(ty), method).expect("the checker has found it");
        Operand::Const(Const::Func(func), self.ty(selector))
    }
}
