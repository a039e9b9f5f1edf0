//! Unary and binary operators, and conditions.

use zhbox_frontend::ast::{self, Expr, ExprKind};
use zhbox_frontend::{Mode, Type, TypeId};

use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::lower::builder::{Word, boolean, type_word};
use crate::mir::{BinaryOp, Block, Const, Dynamic, Operand, Rvalue, Terminator, UnaryOp};

fn primitive(op: ast::BinaryOp) -> BinaryOp {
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

impl<'p> Lowerer<'_, 'p> {
    /// Ends the block with a jump that depends on a condition.
    pub(in crate::lower) fn branch(&mut self, condition: &'p Expr, then: Block, otherwise: Block) {
        let is_pending =
            !self.evaluated.contains_key(&condition.id) && self.info().constant(condition.id).is_none();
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
        let result = match op {
            ast::BinaryOp::Eq | ast::BinaryOp::Ne => {
                let (first, second) =
                    if self.info().mode(left.id) == Mode::Nil { (right, left) } else { (left, right) };
                let first = self.operand(first);
                self.compare_expr(primitive(op), first, second)
            }
            _ if op.is_comparison() => {
                let (left, right) = (self.operand(left), self.operand(right));
                self.compare(primitive(op), left, right)
            }
            _ => {
                let is_view = self.is_string_view(left) || self.is_string_view(right);
                let left = self.operand(left);
                let right = self.right_operand(op, right, self.type_of(&left));
                self.arithmetic(op, left, right, is_view)
            }
        };
        self.retype(result, self.ty(expr))
    }

    pub(in crate::lower) fn equals_expr(&mut self, left: Operand, right: &'p Expr) -> Operand {
        self.compare_expr(BinaryOp::Eq, left, right)
    }

    /// `==` or `!=`.
    fn compare_expr(&mut self, op: BinaryOp, left: Operand, right: &'p Expr) -> Operand {
        if self.info().mode(right.id) == Mode::Nil {
            if self.is_metered() && matches!(self.program.under(self.type_of(&left)), Type::Map { .. }) {
                self.charge_wrapper_comparison(self.type_of(&left));
            }
            return self.compare_nil(op, left);
        }
        let is_generic = self.is_metered() && matches!(self.program.ty(self.written(right)), Type::Param(_));
        let right = self.operand(right);
        if is_generic {
            self.charge_generic_equality(&right);
        }
        self.compare_values(op, left, right)
    }

    /// Generic code compares a struct or an array through a box, and a pointer as an interface.
    fn charge_generic_equality(&mut self, value: &Operand) {
        let ty = self.type_of(value);
        match self.layout(ty).class {
            Class::Struct | Class::Backed { .. } => self.charge_boxing(ty, 1),
            Class::Address => self.charge_dynamic(Dynamic::Equality, type_word(ty)),
            _ => {}
        }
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
            return Operand::Const(Const::Bits(count.as_u64().unwrap_or(u64::MAX)), TypeId::UINT64);
        }
        let count = self.operand(right);
        if self.layout(self.type_of(&count)).class == Class::Signed {
            if self.lacks(Rule::FixNegativeShift) {
                return self.convert_number(count, TypeId::UINT64);
            }
            let is_negative = self.compare_zero(BinaryOp::Lt, &count);
            self.when(is_negative, |this| this.raise("panicShift", []));
        }
        self.widen(count)
    }

    /// An arithmetic operator. `is_view` says that an operand is one of go2cs's free string views.
    pub(in crate::lower) fn arithmetic(
        &mut self,
        op: ast::BinaryOp,
        left: Operand,
        right: Operand,
        is_view: bool,
    ) -> Operand {
        let class = self.layout(self.type_of(&left)).class;
        if class == Class::Complex {
            return self.complex_arithmetic(primitive(op), left, right);
        }
        if class == Class::Signed && matches!(op, ast::BinaryOp::Div | ast::BinaryOp::Rem) {
            self.check_overflow(&left, &right);
        }
        let result = self.binary(primitive(op), left, right);
        if class == Class::String && self.is_metered() {
            let len = self.word(&result, Word::Len);
            self.charge_text(len, !is_view);
        }
        result
    }

    /// .NET throws when the least `int32` or `int64` is divided by -1. Narrower types are widened first.
    fn check_overflow(&mut self, dividend: &Operand, divisor: &Operand) {
        let ty = self.type_of(dividend);
        let bits = 8 * self.layout(ty).size;
        if bits >= 32 && divisor.local().is_some() && self.lacks(Rule::FixDivisionOverflow) {
            let constant = |value: i64| Operand::Const(Const::Bits(value as u64), ty);
            let negates = self.compare(BinaryOp::Eq, divisor.clone(), constant(-1));
            self.when(negates, |this| {
                let is_least = this.compare(BinaryOp::Eq, dividend.clone(), constant(-1 << (bits - 1)));
                this.when(is_least, |this| this.raise("crashOverflow", []));
            });
        }
    }
}
