//! Questions about types and selections, asked as go2cs asks them.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::{MemberKind, Signature};
use zhbox_frontend::{Builtin, FuncId, Mode, SelectionKind, Type, TypeId};

use super::Unit;
use super::tree::{Tree, call_parts};

/// The method that `x.m` selects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Pointer(FuncId),
    Value(FuncId),
    Interface,
}

impl<'p> Tree<'p> {
    /// Whether a type is spelled `*T`, as opposed to being a named pointer type.
    pub fn is_plain_pointer(&self, ty: TypeId) -> bool {
        matches!(self.program.ty(ty), Type::Pointer(_))
    }

    /// Whether an expression is a pointer, named or not.
    pub fn is_pointer(&self, expr: &Expr) -> bool {
        self.program.pointee(self.type_of(expr)).is_some()
    }

    pub fn under(&self, expr: &Expr) -> &'p Type {
        self.program.under(self.type_of(expr))
    }

    /// Whether go2cs takes a type's values to be on the heap already. It sees a type parameter as the
    /// interface that constrains it.
    pub fn is_reference_like(&self, ty: TypeId) -> bool {
        !matches!(self.program.under(ty), Type::Basic(_) | Type::Array { .. } | Type::Struct(_))
    }

    pub fn is_basic(&self, ty: TypeId) -> bool {
        matches!(self.program.under(ty), Type::Basic(_))
    }

    pub fn is_number(&self, ty: TypeId) -> bool {
        self.program.basic(ty).is_some_and(|kind| kind.is_numeric())
    }

    pub fn is_named(&self, ty: TypeId) -> bool {
        matches!(self.program.ty(ty), Type::Named(_))
    }

    pub fn is_conversion(&self, call: &Expr) -> bool {
        call_parts(call).is_some_and(|(func, _)| self.info.mode(func.id) == Mode::Type)
    }

    /// `T(expr)`, if that is its parent.
    pub fn conversion_of(&self, expr: &Expr) -> Option<&'p Expr> {
        self.parent_expr(expr).filter(|parent| self.is_conversion(parent))
    }

    pub fn is_new(&self, call: &Expr) -> bool {
        call_parts(call).is_some_and(|(func, _)| self.info.mode(func.id) == Mode::Builtin(Builtin::New))
    }

    /// The results of the innermost function around an expression.
    pub fn results_around(&self, expr: &Expr) -> &'p [TypeId] {
        let function = match (self.context(expr.id).literal, self.unit) {
            (Some(literal), _) => self.type_of(literal),
            (None, Unit::Func(func)) => self.program.func_header(func).ty,
            (None, Unit::Init(_)) => return &[],
        };
        self.program.signature(function).map_or(&[], |signature| &signature.results)
    }

    pub fn is_field(&self, selector: &Expr) -> bool {
        self.info.selection(selector.id).is_some_and(|selection| selection.kind == SelectionKind::Field)
    }

    /// Whether a selector reaches a field without following any pointer.
    pub fn is_inline_field(&self, selector: &Expr) -> bool {
        self.is_field(selector) && self.info.selection(selector.id).is_some_and(|it| !it.member.indirect)
    }

    /// The method of `x.m`, called or not.
    pub fn method(&self, selector: &Expr) -> Option<Method> {
        let selection =
            self.info.selection(selector.id).filter(|it| it.kind == SelectionKind::MethodValue)?;
        Some(match selection.member.kind {
            MemberKind::Method { func, pointer_receiver: true } => Method::Pointer(func),
            MemberKind::Method { func, .. } => Method::Value(func),
            _ => Method::Interface,
        })
    }

    /// The selector of a pointer method that is chosen on `operand`, which is not itself a pointer.
    pub fn pointer_method_on(&self, operand: &Expr) -> Option<(&'p Expr, FuncId)> {
        let selector = self.selector_on(operand)?;
        match self.method(selector)? {
            Method::Pointer(func) if !self.is_pointer(operand) => Some((selector, func)),
            _ => None,
        }
    }

    /// The package-level function that a callee names, with its signature as declared.
    pub fn declared_callee(&self, callee: &Expr) -> Option<(FuncId, &'p Signature)> {
        let func = self.program.object(self.info.named_object(callee)?).func()?;
        let header = self.program.func_header(func);
        Some((func, self.program.signature(header.ty).filter(|_| header.receiver.is_none())?))
    }

    /// The type that the argument of this index is assigned to, in a call of a function or method.
    pub fn parameter_type(&self, callee: &Expr, index: usize) -> Option<TypeId> {
        let signature = self.program.signature(self.type_of(callee))?;
        if is_in_pack(signature, index) {
            self.program.elem(*signature.params.last()?)
        } else {
            signature.params.get(index).copied()
        }
    }

    /// Whether the way from a chain's root to its end goes through a pointer other than the root.
    pub fn crosses_pointer(&self, chain: &Expr) -> bool {
        let bases = std::iter::successors(Some(chain), |link| super::tree::base_of(link.unparen()));
        bases.skip(1).any(|base| {
            !matches!(base.unparen().kind, ExprKind::Ident(_)) && self.is_plain_pointer(self.type_of(base))
        })
    }
}

/// Whether the argument of this index is a variadic one.
pub(super) fn is_in_pack(signature: &Signature, index: usize) -> bool {
    signature.variadic && index + 1 >= signature.params.len()
}
