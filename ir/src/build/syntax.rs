//! What the checker knows of the source in hand, in one instantiation.

use zhbox_frontend::ast::{Expr, ExprKind, UnaryOp};
use zhbox_frontend::types::{Member, MemberKind};
use zhbox_frontend::{Info, Mode, ObjectId, SelectionKind, Type, TypeId, VarKind};

use super::Flow;
use crate::mir::Local;

/// A variable's storage, and the local through which it is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    /// The local is the variable.
    Frame(Local),
    /// The local points to the variable, and may be handed out as its address.
    Box(Local),
    /// The local points to the variable, which in C# is a plain local or a field of a display class.
    Cell(Local),
}

impl Storage {
    pub fn local(self) -> Local {
        let (Storage::Frame(local) | Storage::Box(local) | Storage::Cell(local)) = self;
        local
    }

    /// The same kind of storage, reached through another local.
    pub fn through(self, local: Local) -> Storage {
        match self {
            Storage::Frame(_) => Storage::Frame(local),
            Storage::Box(_) => Storage::Box(local),
            Storage::Cell(_) => Storage::Cell(local),
        }
    }
}

/// Answers questions about the expressions of a function.
pub(crate) trait Syntax<'p>: Flow<'p> {
    fn info(&self) -> &'p Info;
    fn type_args(&self) -> &[TypeId];
    /// Whether an operand was evaluated ahead of the expression around it, and is now only a value.
    fn is_evaluated(&self, expr: &Expr) -> bool;

    /// A type of the source, in this instantiation.
    fn concrete(&self, ty: TypeId) -> TypeId {
        match self.type_args() {
            [] => ty.defaulted(),
            type_args => self.program().subst(ty.defaulted(), type_args),
        }
    }

    /// The type of an expression as the source has it, which may mention type parameters.
    fn written(&self, expr: &Expr) -> TypeId {
        self.info().type_of(expr.id)
    }

    /// The type of an expression in this instantiation.
    fn ty(&self, expr: &Expr) -> TypeId {
        self.concrete(self.written(expr))
    }

    fn var_type(&self, var: ObjectId) -> TypeId {
        self.concrete(self.program().object_type(var))
    }

    fn is_global(&self, var: ObjectId) -> bool {
        self.program().object(var).var_kind() == Some(VarKind::Global)
    }

    fn is_named(&self, ty: TypeId) -> bool {
        matches!(self.program().ty(ty), Type::Named(_))
    }

    fn is_type_param(&self, ty: TypeId) -> bool {
        matches!(self.program().ty(ty), Type::Param(_))
    }

    fn is_pointer(&self, ty: TypeId) -> bool {
        self.program().pointee(ty).is_some()
    }

    fn is_unsafe_pointer(&self, ty: TypeId) -> bool {
        self.program().underlying(ty) == TypeId::UNSAFE_POINTER
    }

    fn has_methods(&self, interface: TypeId) -> bool {
        self.program().interface(interface).is_some_and(|interface| !interface.methods.is_empty())
    }

    fn key_and_value(&self, map: TypeId) -> (TypeId, TypeId) {
        match *self.program().under(map) {
            Type::Map { key, value } => (key, value),
            _ => unreachable!("the checker wants a map here"),
        }
    }

    /// Whether the expression is the predeclared `nil`.
    fn is_nil(&self, expr: &Expr) -> bool {
        self.info().mode(expr.id) == Mode::Nil
    }

    /// Whether the expression selects a method of a value.
    fn is_method(&self, expr: &Expr) -> bool {
        let selection = self.info().selection(expr.unparen().id);
        selection.is_some_and(|selection| selection.kind == SelectionKind::MethodValue)
    }

    /// The variable that `x` or `pkg.x` names.
    fn variable(&self, expr: &Expr) -> Option<ObjectId> {
        let is_variable = |&object: &_| self.program().object(object).var_kind().is_some();
        self.info().object(expr.id).filter(is_variable).filter(|_| !self.is_evaluated(expr))
    }

    fn selected_field(&self, selector: &Expr) -> Option<&'p Member> {
        let selection = self.info().selection(selector.id)?;
        (selection.kind == SelectionKind::Field).then_some(&selection.member)
    }

    /// How many fields of a path lie up to and including its last pointer.
    fn hops_to_last_pointer(&self, mut owner: TypeId, path: &[usize]) -> usize {
        let mut hops = 0;
        for (count, &index) in (1..).zip(path) {
            owner = self.program().fields(owner)[index].ty;
            if let Some(pointee) = self.program().pointee(owner) {
                (hops, owner) = (count, pointee);
            }
        }
        hops
    }
}

/// The `x` of `&x`.
pub(crate) fn address_operand(expr: &Expr) -> Option<&Expr> {
    match &expr.unparen().kind {
        ExprKind::Unary { op: UnaryOp::Addr, operand } => Some(operand.unparen()),
        _ => None,
    }
}

/// The indices of the fields that lead to a member, that one included if it is a field.
pub(crate) fn field_path(member: &Member) -> impl Iterator<Item = usize> {
    let last = match member.kind {
        MemberKind::Field(index) => Some(index),
        _ => None,
    };
    member.path.iter().copied().chain(last).map(|index| index as usize)
}
