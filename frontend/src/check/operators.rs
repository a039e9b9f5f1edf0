//! Unary and binary operators, shifts and comparisons.

use super::untyped::Misfit;
use super::*;

/// The largest constant shift: enough to reach every bit of the smallest `float64`, as in gc.
const MAX_CONSTANT_SHIFT: u64 = 1074;

/// In a chain of concatenations, longer intermediate strings are not kept.
const MAX_KEPT_PREFIX: usize = 1024;

/// Stands for the operator when a switch compares its tag with a case.
pub(super) const CASE: &str = "case";

impl<'a> Checker<'a> {
    pub(super) fn unary(&mut self, expr: &'a Expr, op: UnaryOp, operand: &'a Expr) -> Option<Operand<'a>> {
        let (program, x) = (self.program, self.expr(operand)?);
        let applies: fn(BasicKind) -> bool = match op {
            UnaryOp::Addr
                if x.mode == Mode::Variable
                    || matches!(operand.unparen().kind, ExprKind::Composite { .. }) =>
            {
                return Some(Operand::value(expr, program.pointer_to(x.ty)));
            }
            UnaryOp::Addr => return self.invalid_operation(&x, "cannot take address of"),
            UnaryOp::Recv => {
                self.has_call_or_receive = true;
                return self
                    .channel_elem(&x, ChanDir::Recv)
                    .map(|elem| Operand::new(expr, Mode::CommaOk, elem));
            }
            UnaryOp::Tilde => {
                return error!(self, expr.span, "cannot use ~ outside of interface or type constraint");
            }
            UnaryOp::Plus | UnaryOp::Neg => BasicKind::is_numeric,
            UnaryOp::Complement => BasicKind::is_integer,
            UnaryOp::Not => BasicKind::is_boolean,
        };
        if !program.all_basic(x.ty, applies) {
            return self.invalid_operation(&x, &format!("operator {} not defined on", op.as_str()));
        }
        let Some(kind) = program.basic(x.ty).filter(|_| x.is_constant()) else {
            return Some(Operand::value(expr, x.ty));
        };
        let all_ones = if kind.is_unsigned() { (1 << (kind.size() * 8)) - 1 } else { -1 };
        let value = match op {
            UnaryOp::Neg => Value::Int(0).binary(BinaryOp::Sub, &x.value),
            UnaryOp::Complement => Value::Int(all_ones).binary(BinaryOp::Xor, &x.value),
            UnaryOp::Not => Value::Bool(!x.value.as_bool()?),
            _ => x.value,
        };
        self.fit_constant(Operand::constant(expr, x.ty, value))
    }

    /// The element type of a channel that is used in direction `dir`.
    pub(super) fn channel_elem(&mut self, x: &Operand, dir: ChanDir) -> Option<TypeId> {
        let (action, other) =
            if dir == ChanDir::Send { ("send to", "receive") } else { ("receive from", "send") };
        match self.program.core(x.ty) {
            Some(&Type::Chan { dir: allowed, elem }) if allowed == dir || allowed == ChanDir::Both => {
                Some(elem)
            }
            Some(Type::Chan { .. }) => {
                self.invalid_operation(x, &format!("cannot {action} {other}-only channel"))
            }
            _ => self.invalid_operation(x, &format!("cannot {action} non-channel")),
        }
    }

    /// `x op y`. For an assignment such as `x += y`, `expr` is the target.
    pub(super) fn binary(
        &mut self,
        expr: &'a Expr,
        mut x: Operand<'a>,
        op: BinaryOp,
        mut y: Operand<'a>,
    ) -> Option<Operand<'a>> {
        use BinaryOp::*;
        if op.is_shift() {
            return self.shift(expr, x, op, y);
        }
        if op.is_comparison() {
            return self.comparison(expr, x, op, y);
        }
        self.match_types(&mut x, op.as_str(), &mut y)?;
        if x.ty != y.ty {
            return self.mismatched(&x, op.as_str(), &y);
        }
        let applies = |kind: BasicKind| match op {
            Add => kind.is_numeric() || kind.is_string(),
            Sub | Mul | Div => kind.is_numeric(),
            LogicalAnd | LogicalOr => kind.is_boolean(),
            _ => kind.is_integer(),
        };
        if !self.program.all_basic(x.ty, applies) {
            return self.invalid_operation(&x, &format!("operator {} not defined on", op.as_str()));
        }
        if matches!(op, Div | Rem)
            && y.value.is_zero()
            && (x.is_constant() || self.program.all_basic(x.ty, BasicKind::is_integer))
        {
            return error!(self, y.span(), "invalid operation: division by zero");
        }
        if !(x.is_constant() && y.is_constant()) {
            return Some(Operand::value(expr, x.ty));
        }

        self.fit_constant(Operand::constant(expr, x.ty, x.value.binary(op, &y.value)))
    }

    /// `a + b + …`. The parts of a long constant string are joined once, and not again at each `+`.
    pub(super) fn sum(&mut self, expr: &'a Expr) -> Option<Operand<'a>> {
        let (mut links, mut first) = (SmallVec::<[_; 4]>::new(), expr);
        while let ExprKind::Binary { op: BinaryOp::Add, left, right } = &first.kind {
            links.push((first, &**right));
            first = left;
        }
        // The value so far is `set_aside`, followed by that of `sum`.
        let (mut sum, mut set_aside) = (self.expr(first), Vec::new());
        for (link, right) in links.into_iter().rev() {
            let (y, x) = (self.expr(right), sum.take());
            let Some((mut x, y)) = x.zip(y) else { continue };
            let left = x.expr;
            let long = x
                .value
                .as_bytes()
                .filter(|bytes| left.id != first.id && set_aside.len() + bytes.len() > MAX_KEPT_PREFIX);
            let is_dropped = long.is_some() && y.is_constant();
            if let Some(bytes) = long {
                set_aside.extend_from_slice(bytes);
                let goes_on = is_dropped && link.id != expr.id && set_aside.len() <= limits::MAX_STRING_BYTES;
                x.value =
                    Value::String(if goes_on { [].into() } else { std::mem::take(&mut set_aside).into() });
                self.set_constant(left.id, x.value.clone());
            }
            sum = self.binary(link, x, BinaryOp::Add, y);
            if is_dropped {
                self.set_constant(left.id, Value::Unknown);
            }
            sum.iter().filter(|_| link.id != expr.id).for_each(|x| self.record(link.id, x));
        }
        sum
    }

    fn set_constant(&mut self, id: NodeId, value: Value) {
        let index = self.info.node(id).detail as usize;
        self.info.constants[index] = value;
    }

    /// Gives an untyped operand the type of the other.
    pub(super) fn match_types(&mut self, x: &mut Operand<'a>, op: &str, y: &mut Operand<'a>) -> Option<()> {
        let is_left = x.ty.is_untyped() && !(y.ty.is_untyped() && y.ty.0 < x.ty.0);
        let (untyped, target) = if is_left { (&mut *x, y.ty) } else { (&mut *y, x.ty) };
        match self.try_convert_untyped(untyped, target) {
            Ok(()) => Some(()),
            Err(Misfit::WrongKind) => self.mismatched(x, op, y),
            Err(misfit) => self.report_misfit(untyped, target, misfit),
        }
    }

    #[cold]
    pub(super) fn mismatched<T>(&mut self, x: &Operand, op: &str, y: &Operand) -> Option<T> {
        if self.program.is_invalid(x.ty) || self.program.is_invalid(y.ty) {
            return None;
        }
        let types = format!("mismatched types {} and {}", self.show(x.ty), self.show(y.ty));
        self.invalid_binary(x, op, y, &types)
    }

    #[cold]
    fn invalid_binary<T>(&mut self, x: &Operand, op: &str, y: &Operand, cause: &str) -> Option<T> {
        if op == CASE {
            return error!(self, y.span(), "invalid case {} in switch ({cause})", self.source(y.expr));
        }
        let (left, right) = (self.source(x.expr), self.source(y.expr));
        error!(self, x.span().to(y.span()), "invalid operation: {left} {op} {right} ({cause})")
    }

    fn comparison(
        &mut self,
        expr: &'a Expr,
        mut x: Operand<'a>,
        op: BinaryOp,
        mut y: Operand<'a>,
    ) -> Option<Operand<'a>> {
        self.require_comparable(&mut x, op.as_str(), &mut y)?;
        if !matches!(op, BinaryOp::Eq | BinaryOp::Ne)
            && let Some(bad) =
                [&x, &y].into_iter().find(|z| !self.program.all_basic(z.ty, BasicKind::is_ordered))
        {
            let cause = format!("operator {} not defined on {}", op.as_str(), self.show(bad.ty));
            return self.invalid_binary(&x, op.as_str(), &y, &cause);
        }
        if x.is_constant() && y.is_constant() {
            return Some(Operand::constant(
                expr,
                TypeId::UNTYPED_BOOL,
                Value::Bool(x.value.satisfies(op, &y.value)),
            ));
        }
        self.default_type(&mut x).and(self.default_type(&mut y))?;
        Some(Operand::value(expr, TypeId::UNTYPED_BOOL))
    }

    /// Checks that `x == y` is allowed. `op` is the operator, or [`CASE`].
    pub(super) fn require_comparable(
        &mut self,
        x: &mut Operand<'a>,
        op: &str,
        y: &mut Operand<'a>,
    ) -> Option<()> {
        let program = self.program;
        self.match_types(x, op, y)?;
        if !program.assignable(x.ty, y.ty) && !program.assignable(y.ty, x.ty) && x.ty != y.ty {
            return self.mismatched(x, op, y);
        }
        let cause = match (x.mode, y.mode) {
            (Mode::Nil, Mode::Nil) => "operator not defined on nil".into(),
            (Mode::Nil, _) | (_, Mode::Nil) => return Some(()),
            _ => match [x.ty, y.ty]
                .into_iter()
                .find(|&ty| {
                    !program.comparable(ty) || program.type_set(ty).is_some_and(Interface::is_empty_set)
                })
                .map(|ty| (ty, program.under(ty)))
            {
                None => return Some(()),
                Some((_, Type::Slice(_))) => "slice can only be compared to nil".into(),
                Some((_, Type::Map { .. })) => "map can only be compared to nil".into(),
                Some((_, Type::Func(_))) => "func can only be compared to nil".into(),
                Some((_, Type::Param(_))) => "incomparable types in type set".into(),
                Some((ty, _)) => format!("{} cannot be compared", self.show(ty)),
            },
        };
        self.invalid_binary(x, op, y, &cause)
    }

    fn shift(
        &mut self,
        expr: &'a Expr,
        x: Operand<'a>,
        op: BinaryOp,
        mut y: Operand<'a>,
    ) -> Option<Operand<'a>> {
        // An untyped number that is not constant is itself a shift, whose type is still open.
        let is_open = x.mode == Mode::Value && self.program.all_basic(x.ty, BasicKind::is_numeric);
        let is_whole_untyped = x.ty.is_untyped() && (is_open || x.value.is_whole());
        if !is_whole_untyped && !self.program.all_basic(x.ty, BasicKind::is_integer) {
            return self.invalid_operation(&x, "shifted operand must be integer:");
        }
        if x.is_constant() && y.value.is_whole() && !y.ty.is_untyped() {
            // Between constants, gc takes a whole count of any numeric type.
            (y.ty, y.value) = (TypeId::INT, y.value.represent(BasicKind::UntypedInt).unwrap_or_default());
        }
        self.shift_count(&mut y)?;
        if !(x.is_constant() && y.is_constant()) {
            // An untyped constant takes the type that it would have without the shift.
            self.node_mut(x.expr.id).is_shifted = x.ty.is_untyped() && x.is_constant();
            return Some(Operand::value(expr, x.ty));
        }
        if y.value.as_u64().is_none_or(|count| count > MAX_CONSTANT_SHIFT) {
            return self.invalid_operation(&y, "invalid shift count");
        }
        let ty = if self.program.all_basic(x.ty, BasicKind::is_integer) { x.ty } else { TypeId::UNTYPED_INT };
        let Some(integer) = x.value.represent(BasicKind::UntypedInt) else {
            return self.report_misfit(&x, TypeId::UNTYPED_INT, Misfit::Overflows);
        };
        self.fit_constant(Operand::constant(expr, ty, integer.binary(op, &y.value)))
    }

    fn shift_count(&mut self, y: &mut Operand<'a>) -> Option<()> {
        if y.value.is_negative() {
            return self.invalid_operation(y, "negative shift count");
        }
        self.convert_untyped(y, TypeId::UINT)?;
        if !self.program.all_basic(y.ty, BasicKind::is_integer) {
            return self.invalid_operation(y, "shift count must be integer:");
        }
        if !y.is_constant()
            && self.version < since::SIGNED_SHIFTS
            && !self.program.all_basic(y.ty, BasicKind::is_unsigned)
        {
            self.require(since::SIGNED_SHIFTS, y.span(), "signed shift count");
        }
        Some(())
    }
}
