//! Unary and binary operators, and conditions.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::{self, Expr, ExprKind};

use crate::layout::Class;
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Block, Const, Operand, Rvalue, Terminator, UnaryOp};

impl From<ast::BinaryOp> for BinaryOp {
    fn from(op: ast::BinaryOp) -> Self {
        macro_rules! same {
        ($($name:ident)*) => {
            match op {
                $(ast::BinaryOp::$name => BinaryOp::$name,)*
                ast::BinaryOp::LogicalAnd | ast::BinaryOp::LogicalOr => unreachable!("these are branches"),
            }
        };
    }
        same!(Add Sub Mul Div Rem And Or Xor AndNot Shl Shr Eq Ne Lt Le Gt Ge)
    }
}

impl<'p> Lowerer<'_, 'p> {
    /// Ends the block with a jump that depends on a condition.
    pub(in crate::lower) fn branch(&mut self, condition: &'p Expr, then: Block, otherwise: Block) {
        let is_pending = !self.is_evaluated(condition) && self.info().constant(condition.id).is_none();
        self.at(condition.span, |this| match &condition.kind {
            ExprKind::Paren(inner) if is_pending => this.branch(inner, then, otherwise),
            ExprKind::Unary { op: ast::UnaryOp::Not, operand } if is_pending => {
                this.branch(operand, otherwise, then)
            }
            ExprKind::Binary {
                op: op @ (ast::BinaryOp::LogicalAnd | ast::BinaryOp::LogicalOr),
                left,
                right,
            } if is_pending => {
                let undecided = this.new_block();
                match op {
                    ast::BinaryOp::LogicalAnd => this.branch(left, undecided, otherwise),
                    _ => this.branch(left, then, undecided),
                }
                this.enter(undecided);
                this.branch(right, then, otherwise);
            }
            _ => {
                this.order([condition]);
                match this.operand(condition) {
                    Operand::Const(Const::Bits(value), _) => {
                        this.goto(if value != 0 { then } else { otherwise })
                    }
                    condition => this.end(Terminator::If { condition, then, otherwise }),
                }
            }
        });
    }

    /// The value of `&&` or `||`.
    pub(super) fn logical(&mut self, expr: &'p Expr) -> Operand {
        let result = self.temp(self.ty(expr));
        let [yes, no, done] = [(); 3].map(|()| self.new_block());
        self.branch(expr, yes, no);
        for block in [yes, no] {
            self.enter(block);
            self.store(result.clone(), boolean(block == yes));
            self.goto(done);
        }
        self.enter(done);
        self.read(result)
    }

    pub(super) fn unary(&mut self, op: ast::UnaryOp, operand: &'p Expr) -> Operand {
        let value = self.operand(operand);
        let ty = self.type_of(&value);
        let op = match op {
            ast::UnaryOp::Neg if self.layout(ty).class == Class::Complex => {
                return self.complex_negation(value);
            }
            ast::UnaryOp::Neg => UnaryOp::Neg,
            ast::UnaryOp::Not => UnaryOp::Not,
            ast::UnaryOp::Complement => UnaryOp::Complement,
            _ => return value,
        };
        self.eval(Rvalue::Unary(op, value), ty)
    }

    pub(super) fn binary_expr(
        &mut self,
        expr: &'p Expr,
        op: ast::BinaryOp,
        left: &'p Expr,
        right: &'p Expr,
    ) -> Operand {
        emit::numbers::constants_beside_parameter(self, op, [left, right]);
        let result = match op {
            _ if let Some(result) = emit::promotion::of_unwrapped(self, expr) => result,
            ast::BinaryOp::Eq | ast::BinaryOp::Ne
                if let Some(result) = emit::stack::elements::compare(self, op.into(), [left, right]) =>
            {
                result
            }
            ast::BinaryOp::Eq | ast::BinaryOp::Ne => {
                let (first, second) = if self.is_nil(left) { (right, left) } else { (left, right) };
                emit::equality::elements(self, [left, right]);
                let first = emit::equality::side(self, first);
                self.compare_expr(op.into(), first, second)
            }
            _ if op.is_comparison() => {
                let (left, right) = (self.operand(left), self.operand(right));
                self.compare(op.into(), left, right)
            }
            _ => {
                let value = self.operand(left);
                let other = self.right_operand(op, right, self.type_of(&value));
                self.arithmetic(op, value, other, &[left, right])
            }
        };
        self.retype(result, self.ty(expr))
    }

    pub(in crate::lower) fn equals_expr(&mut self, left: Operand, right: &'p Expr) -> Operand {
        self.compare_expr(BinaryOp::Eq, left, right)
    }

    /// `==` or `!=`.
    fn compare_expr(&mut self, op: BinaryOp, left: Operand, right: &'p Expr) -> Operand {
        if self.is_nil(right) {
            return emit::equality::with_nil(self, op, left);
        }
        let value = emit::equality::side(self, right);
        emit::equality::operand(self, right);
        let sides = [left, value];
        let types = sides.each_ref().map(|side| self.type_of(side));
        if types.iter().any(|&ty| self.program.is_interface(ty)) {
            let sides = sides.map(|side| self.coerce(side, TypeId::ANY));
            return emit::equality::mixed(self, op, types, sides);
        }
        let [left, right] = sides;
        emit::equality::compare(self, op, left, right)
    }

    /// The right operand of an arithmetic operator whose left one has type `ty`.
    pub(in crate::lower) fn right_operand(
        &mut self,
        op: ast::BinaryOp,
        right: &'p Expr,
        ty: TypeId,
    ) -> Operand {
        if !op.is_shift() {
            let value = self.operand(right);
            return self.retype(value, ty);
        }
        if let Some(count) = self.info().constant(right.id) {
            return bits(count.as_u64().unwrap_or(u64::MAX), TypeId::UINT64);
        }
        self.operand(right)
    }

    /// An arithmetic operator on the values of these operands.
    pub(in crate::lower) fn arithmetic(
        &mut self,
        op: ast::BinaryOp,
        left: Operand,
        mut right: Operand,
        operands: &[&Expr],
    ) -> Operand {
        let class = self.layout(self.type_of(&left)).class;
        match (class, op) {
            (Class::Complex, _) => return self.complex_arithmetic(op.into(), left, right),
            (Class::Signed, ast::BinaryOp::Div | ast::BinaryOp::Rem) => {
                emit::numbers::divide(self, &left, &right)
            }
            _ if op.is_shift() => right = self.shift_count(right),
            _ => {}
        }
        let result = self.binary(op.into(), left, right);
        if class == Class::String {
            emit::strings::concatenate(self, operands, &result);
        }
        result
    }

    fn shift_count(&mut self, count: Operand) -> Operand {
        if self.layout(self.type_of(&count)).class == Class::Signed {
            if emit::numbers::ignores_sign_of_count(self) {
                return self.convert_number(count, TypeId::UINT64);
            }
            let is_negative = self.compare_zero(BinaryOp::Lt, &count);
            self.when(is_negative, |this| this.raise("panicShift", []));
        }
        self.widen(count)
    }
}
