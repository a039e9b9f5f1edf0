//! The lowering as a builder, and what it does for the operations that it asks for.

use zhbox_frontend::ast::{Expr, NodeId};
use zhbox_frontend::{Info, ObjectId, TypeId, Value};

use super::func::Captures;
use super::prelude::*;
use crate::emit::Emission;
use crate::mir::{FuncKind, Operand, Place};
use crate::symbols::Symbols;

impl<'p> Build<'p> for Lowerer<'_, 'p> {
    fn symbols(&self) -> &Symbols<'p> {
        self.symbols
    }

    fn symbols_mut(&mut self) -> &mut Symbols<'p> {
        self.symbols
    }

    fn code(&self) -> &Code {
        &self.frame.code
    }

    fn code_mut(&mut self) -> &mut Code {
        &mut self.frame.code
    }
}

impl<'p> Syntax<'p> for Lowerer<'_, 'p> {
    fn info(&self) -> &'p Info {
        self.unit.info
    }

    fn type_args(&self) -> &[TypeId] {
        &self.unit.type_args
    }

    fn is_evaluated(&self, expr: &Expr) -> bool {
        !self.frame.evaluated.is_empty() && self.frame.evaluated.contains_key(&expr.id)
    }
}

/// Implements methods of a trait by those of the same names that the lowering has itself.
macro_rules! forward {
    ($($name:ident($($arg:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $name(&mut self, $($arg: $ty),*) $(-> $result)? {
            Lowerer::$name(self, $($arg),*)
        }
    )*};
}

impl<'p> emit::Lowering<'p> for Lowerer<'_, 'p> {
    forward! {
        operand(expr: &'p Expr) -> Operand;
        converted(expr: &'p Expr, ty: TypeId) -> Operand;
        owned(expr: &'p Expr, ty: TypeId) -> Operand;
        index(expr: &'p Expr) -> Operand;
        constant(value: &Value, ty: TypeId) -> Operand;
        convert_number(value: Operand, ty: TypeId) -> Operand;
        try_assert(value: Operand, ty: TypeId) -> Values;
        build_literal(place: Place, literal: &'p Expr, written: TypeId);
        take_signature(ty: TypeId) -> Vec<Operand>;
        place(expr: &'p Expr) -> Place;
        writable_place(expr: &'p Expr) -> Place;
        indexable(expr: &'p Expr) -> Place;
        element(container: Place, index: Operand) -> Place;
        var_place(var: ObjectId) -> Place;
    }

    fn emission(&self) -> &Emission<'p> {
        self.emission
    }

    fn emission_mut(&mut self) -> &mut Emission<'p> {
        self.emission
    }

    fn emitted(&self) -> &emit::Frame<'p> {
        &self.frame.emitted
    }

    fn emitted_mut(&mut self) -> &mut emit::Frame<'p> {
        &mut self.frame.emitted
    }

    fn wrapper(
        &mut self,
        ty: TypeId,
        operands: Vec<Operand>,
        build: impl FnOnce(&mut Self, Vec<Operand>),
    ) -> Operand {
        let name = ("-task".to_owned(), FuncKind::Wrapper, self.frame.code.span);
        self.closure(ty, name, Captures::of(operands), build).0
    }

    fn storage(&self, var: ObjectId) -> Option<Storage> {
        self.frame.vars.get(&var).copied()
    }

    fn is_addressed(&self, var: ObjectId) -> bool {
        self.unit.uses.var(var).is_addressed
    }

    fn holder_of(&self, literal: NodeId) -> Option<ObjectId> {
        self.unit.uses.holder_of(literal)
    }
}
