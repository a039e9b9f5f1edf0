//! Expressions: the dispatch on their kinds, identifiers and literals.

use super::*;
use crate::ast::LiteralKind;

impl<'a> Checker<'a> {
    /// Checks anything: a value, several, none, a type, a builtin or something generic. `hint` is the type
    /// of a composite literal that does not give its own.
    pub(super) fn raw_expr(&mut self, expr: &'a Expr, hint: Option<TypeId>) -> Option<Operand<'a>> {
        let mut x = match &expr.kind {
            ExprKind::Ident(ident) => self.ident(expr, ident),
            ExprKind::Literal(kind) => self.literal(expr, *kind),
            _ => with_stack(|| self.compound_expr(expr, hint)),
        }?;
        x.expr = expr;
        self.record(expr.id, &x);
        (x.ty != TypeId::INVALID || matches!(x.mode, Mode::Builtin(_))).then_some(x)
    }

    pub(super) fn record(&mut self, id: NodeId, x: &Operand) {
        let next_constant = self.info.constants.len() as u32;
        let node = self.node_mut(id);
        (node.mode, node.ty) = (x.mode, x.ty);
        if x.is_constant() {
            node.detail = next_constant;
            self.info.constants.push(x.value.clone());
        }
    }

    fn compound_expr(&mut self, expr: &'a Expr, hint: Option<TypeId>) -> Option<Operand<'a>> {
        match &expr.kind {
            ExprKind::Composite { ty, elements } => self.composite(expr, ty.as_deref(), elements, hint),
            ExprKind::FuncLit(lit) => self.func_lit(expr, lit),
            ExprKind::Paren(inner) => {
                let x = self.raw_expr(inner, None)?;
                self.node_mut(expr.id).detail = self.info.node(inner.id).detail;
                Some(x)
            }
            ExprKind::Selector { base, name } => self.selector(expr, base, name),
            ExprKind::Index { base, indices } => self.index(expr, base, indices),
            ExprKind::Slice { base, low, high, max } => {
                self.slice(expr, base, [low, high, max].map(Option::as_deref))
            }
            ExprKind::TypeAssert { base, ty: Some(ty) } => self.type_assertion(expr, base, ty),
            ExprKind::TypeAssert { .. } => error!(self, expr.span, "use of .(type) outside type switch"),
            ExprKind::Call { func, args, spread } => self.call(expr, func, args, *spread),
            ExprKind::Star(operand) => self.star(expr, operand),
            ExprKind::Unary { op, operand } => self.unary(expr, *op, operand),
            ExprKind::Binary { op: BinaryOp::Add, .. } => self.sum(expr),
            ExprKind::Binary { op, left, right } => {
                let (x, y) = (self.expr(left), self.expr(right));
                self.binary(expr, x?, *op, y?)
            }
            _ => Some(Operand::new(expr, Mode::Type, self.ty(expr))),
        }
    }

    /// Checks a single value that is not generic.
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Option<Operand<'a>> {
        self.hinted_expr(expr, None)
    }

    pub(super) fn hinted_expr(&mut self, expr: &'a Expr, hint: Option<TypeId>) -> Option<Operand<'a>> {
        let mut x = self.raw_expr(expr, hint)?;
        self.require_instantiated(&mut x)?;
        self.require_single_value(&x)?;
        Some(x)
    }

    /// Checks a single value, which may be a generic function.
    pub(super) fn generic_expr(&mut self, expr: &'a Expr) -> Option<Operand<'a>> {
        let x = self.raw_expr(expr, None)?;
        self.require_single_value(&x)?;
        Some(x)
    }

    /// Checks a single value or a type.
    pub(super) fn expr_or_type(&mut self, expr: &'a Expr) -> Option<Operand<'a>> {
        let mut x = self.raw_expr(expr, None)?;
        self.require_instantiated(&mut x)?;
        if x.mode != Mode::Type {
            self.require_single_value(&x)?;
        }
        Some(x)
    }

    /// Checks a list of values, or one call that has several results. They may be generic functions.
    pub(super) fn values(&mut self, exprs: &'a [Expr]) -> Option<Operands<'a>> {
        let mut values = Operands::new();
        if let [expr] = exprs {
            let x = self.raw_expr(expr, None)?;
            match self.program.ty(x.ty) {
                Type::Tuple(types) if !types.is_empty() => {
                    values.extend(types.iter().map(|&ty| Operand::value(expr, ty)))
                }
                _ => values.push(self.require_single_value(&x).map(|()| x)?),
            }
        } else {
            values.extend(exprs.iter().filter_map(|expr| self.generic_expr(expr)));
        }
        (values.len() >= exprs.len()).then_some(values)
    }

    /// Looks for errors inside expressions whose context is already wrong.
    pub(super) fn skim(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        let has_meaning =
            |expr: &&Expr| !expr.is_blank() && !matches!(expr.kind, ExprKind::Composite { ty: None, .. });
        exprs.into_iter().filter(has_meaning).for_each(|expr| _ = self.raw_expr(expr, None));
    }

    #[inline]
    pub(super) fn require_single_value(&mut self, x: &Operand) -> Option<()> {
        let is_call = matches!(x.expr.kind, ExprKind::Call { .. } | ExprKind::Paren(_));
        match x.mode {
            Mode::NoValue => error!(self, x.span(), "{} used as value", self.describe(x)),
            Mode::Builtin(_) => error!(self, x.span(), "{} must be called", self.describe(x)),
            Mode::Type => error!(self, x.span(), "{} is not an expression", self.describe(x)),
            Mode::Value if is_call && matches!(self.program.ty(x.ty), Type::Tuple(_)) => {
                error!(self, x.span(), "multiple-value {} in single-value context", self.describe(x))
            }
            _ => Some(()),
        }
    }

    /// Refuses something generic, unless it is a function whose written type arguments imply the rest.
    #[inline]
    pub(super) fn require_instantiated(&mut self, x: &mut Operand<'a>) -> Option<()> {
        match &x.generic {
            None => Some(()),
            Some(generic) if !generic.args.is_empty() => self.infer_function_value(x, None),
            Some(_) => {
                let what = if x.mode == Mode::Type { "type" } else { "function" };
                error!(
                    self,
                    x.span(),
                    "cannot use generic {what} {} without instantiation",
                    self.source(x.expr)
                )
            }
        }
    }

    fn ident(&mut self, expr: &'a Expr, &Ident { name, span, id }: &Ident) -> Option<Operand<'a>> {
        let Some(object) = self.use_name(name) else {
            return match name {
                Symbol::BLANK => error!(self, span, "cannot use _ as value or type"),
                _ => error!(self, span, "undefined: {name}"),
            };
        };
        self.node_mut(id).link = Link::Use(object);
        self.object_operand(expr, object)
    }

    /// The operand for a use of an object.
    pub(super) fn object_operand(&mut self, expr: &'a Expr, id: ObjectId) -> Option<Operand<'a>> {
        let program = self.program;
        let (object, ty) = (program.object(id), program.object_type(id));
        let generic = |params: &[TypeId]| {
            (!params.is_empty()).then(|| Box::new(Generic { object: id, args: Vec::new() }))
        };
        Some(match object.kind {
            ObjectKind::Var(_) => Operand::new(expr, Mode::Variable, ty),
            ObjectKind::Func(func) => Operand {
                generic: generic(&program.func_header(func).type_params),
                ..Operand::value(expr, ty)
            },
            ObjectKind::TypeName => {
                self.gate_type_name(expr.span, id, ty);
                Operand { generic: generic(program.type_params(id)), ..Operand::new(expr, Mode::Type, ty) }
            }
            ObjectKind::Const if Some(id) == program.universe.iota => match self.iota {
                Some(iota) => Operand::constant(expr, ty, Value::Int(iota.into())),
                None => return error!(self, expr.span, "cannot use iota outside constant declaration"),
            },
            ObjectKind::Const => Operand::constant(expr, ty, program.declaration(id).value.get()?.clone()),
            ObjectKind::Builtin(builtin) => Operand::new(expr, Mode::Builtin(builtin), ty),
            ObjectKind::Nil => Operand::new(expr, Mode::Nil, ty),
            ObjectKind::PackageName(_) | ObjectKind::Label => {
                return error!(self, expr.span, "use of package {} without selector", object.name);
            }
        })
    }

    fn gate_type_name(&mut self, span: Span, name: ObjectId, ty: TypeId) {
        let object = self.program.object(name);
        if self.constraining == Some(name) {
            self.require(
                since::RECURSIVE_CONSTRAINTS,
                object.span,
                "a type that refers to itself in its type parameter list",
            );
        } else if object.package.is_none() && matches!(ty, TypeId::ANY | TypeId::COMPARABLE) {
            self.require(since::GENERICS, span, object.name.as_str());
        }
    }

    fn literal(&mut self, expr: &'a Expr, kind: LiteralKind) -> Option<Operand<'a>> {
        let text = self.program.text(expr.span);
        let ty = match kind {
            LiteralKind::Int => TypeId::UNTYPED_INT,
            LiteralKind::Float => TypeId::UNTYPED_FLOAT,
            LiteralKind::Imaginary => TypeId::UNTYPED_COMPLEX,
            LiteralKind::Rune => TypeId::UNTYPED_RUNE,
            LiteralKind::String => TypeId::UNTYPED_STRING,
        };
        if self.version < since::NUMBER_LITERALS && is_modern_number(kind, text) {
            self.require(since::NUMBER_LITERALS, expr.span, "this form of number");
        }
        match Value::from_literal(kind, text) {
            Ok(Value::Unknown) => None,
            Ok(value) => self.fit_constant(Operand::constant(expr, ty, value)),
            Err(problem) => error!(self, expr.span, "{problem}"),
        }
    }

    fn star(&mut self, expr: &'a Expr, operand: &'a Expr) -> Option<Operand<'a>> {
        let x = self.expr_or_type(operand)?;
        match self.program.core(x.ty) {
            _ if x.mode == Mode::Type => {
                self.defer(operand.span, deferred::Check::VarType(x.ty));
                Some(Operand::new(expr, Mode::Type, self.program.pointer_to(x.ty)))
            }
            Some(Type::Pointer(elem)) => Some(Operand::new(expr, Mode::Variable, *elem)),
            _ => self.invalid_operation(&x, "cannot indirect"),
        }
    }

    /// Reports that something cannot be done to `x`, unless its type is already wrong.
    #[cold]
    pub(super) fn invalid_operation<T>(&mut self, x: &Operand, complaint: &str) -> Option<T> {
        if self.program.is_invalid(x.ty) {
            return None;
        }
        error!(self, x.span(), "invalid operation: {complaint} {}", self.describe(x))
    }

    fn type_assertion(&mut self, expr: &'a Expr, base: &'a Expr, syntax: &'a Expr) -> Option<Operand<'a>> {
        let x = self.interface_operand(base)?;
        let ty = self.var_type(syntax);
        if let Some(cause) = self.why_never_holds(x.ty, ty) {
            error!(self, expr.span, "impossible type assertion: {}: {cause}", self.source(expr))
        }
        Some(Operand::new(expr, Mode::CommaOk, ty))
    }

    /// Checks the operand of a type assertion or a type switch.
    pub(super) fn interface_operand(&mut self, expr: &'a Expr) -> Option<Operand<'a>> {
        let x = self.expr(expr)?;
        match self.program.under(x.ty) {
            Type::Interface(_) => Some(x),
            Type::Param(_) => self.invalid_operation(&x, "cannot use type assertion on type parameter value"),
            Type::Basic(BasicKind::Invalid) => None,
            _ => error!(self, expr.span, "invalid operation: {} is not an interface", self.describe(&x)),
        }
    }

    /// Why a value of type `interface` cannot have the dynamic type `ty`.
    pub(super) fn why_never_holds(&self, interface: TypeId, ty: TypeId) -> Option<String> {
        let program = self.program;
        if program.type_set(ty).is_some() || program.is_invalid(ty) {
            return None;
        }
        let shortfall =
            program.missing_method(ty, program.interface(interface)?, |have, want| have == want)?;
        let cause = self.explain_shortfall(ty, interface, &shortfall);
        Some(format!("{} does not implement {} ({cause})", self.show(ty), self.show(interface)))
    }
}

/// Whether a literal has underscores, a binary or `0o` prefix, or is a hexadecimal float.
fn is_modern_number(kind: LiteralKind, text: &str) -> bool {
    let radix = crate::lexer::literal::split_radix(text.as_bytes()).0;
    !matches!(kind, LiteralKind::String | LiteralKind::Rune)
        && (text.contains('_') || radix < 10 || radix == 16 && kind != LiteralKind::Int)
}
