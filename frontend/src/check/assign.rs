//! Assignability, and the statements that assign: `=`, `:=`, initialisation and `return`.

use super::*;

type Types = SmallVec<[TypeId; 4]>;

/// The message for `count` variables that are given some other number of values.
pub(super) fn mismatch(count: usize, values: &str) -> String {
    format!("assignment mismatch: {} but {values}", plural(count, "variable"))
}

impl<'a> Checker<'a> {
    /// Checks that `x` can be assigned to a variable of type `target`, and settles its type.
    #[inline]
    pub(super) fn assign(
        &mut self,
        x: &mut Operand<'a>,
        target: TypeId,
        context: impl std::fmt::Display,
    ) -> Option<()> {
        if x.ty == target && x.generic.is_none() {
            Some(())
        } else {
            self.assign_other_type(x, target, &context)
        }
    }

    fn assign_other_type(
        &mut self,
        x: &mut Operand<'a>,
        target: TypeId,
        context: &dyn std::fmt::Display,
    ) -> Option<()> {
        let program = self.program;
        if target == TypeId::INVALID {
            return None;
        }
        if x.generic.is_some() && program.signature(target).is_some() {
            self.infer_function_value(x, Some(target))?;
        }
        self.require_instantiated(x)?;
        let (target, cause) = match self.try_convert_untyped(x, target) {
            Ok(()) if program.assignable(x.ty, target) => return Some(()),
            _ if program.is_invalid(target) => return None,
            Ok(()) => (target, self.why_not_assignable(x.ty, target)),
            Err(misfit) => {
                (if program.is_interface(target) { x.ty.defaulted() } else { target }, misfit.suffix().into())
            }
        };
        error!(
            self,
            x.span(),
            "cannot use {} as {} value in {context}{cause}",
            self.describe(x),
            self.show(target)
        )
    }

    /// A clause for the end of a message, or nothing.
    pub(super) fn why_not_assignable(&self, from: TypeId, to: TypeId) -> String {
        let program = self.program;
        match program.interface(to).and_then(|interface| program.shortfall(from, interface, true)) {
            Some(shortfall) => {
                let cause = self.explain_shortfall(from, to, &shortfall);
                format!(": {} does not implement {} ({cause})", self.show(from), self.show(to))
            }
            None if program.is_interface(from) && program.implements(to, from) => {
                ": need type assertion".into()
            }
            None => String::new(),
        }
    }

    /// Assigns `x` to a variable of type `target`, or to one that takes its type. Returns the variable's type.
    pub(super) fn assign_or_infer(
        &mut self,
        x: &mut Operand<'a>,
        target: Option<TypeId>,
        context: &str,
    ) -> Option<TypeId> {
        if target.is_none() {
            self.require_instantiated(x)?;
            if x.mode == Mode::Nil {
                return error!(self, x.span(), "use of untyped nil in {context}");
            }
        }
        let ty = target.unwrap_or(x.ty.defaulted());
        self.assign(x, ty, context).map(|()| ty)
    }

    /// Assigns `values` to `targets`, of which `None` takes the value's type. Returns the targets' types,
    /// which are invalid where the value is wrong.
    fn assign_values(
        &mut self,
        span: Span,
        targets: &[Option<TypeId>],
        values: &'a [Expr],
        context: &str,
    ) -> Types {
        if targets.len() == values.len() {
            let assign = |(value, &target): (&'a Expr, &Option<TypeId>)| {
                let ty =
                    self.generic_expr(value).and_then(|mut x| self.assign_or_infer(&mut x, target, context));
                ty.or(target).unwrap_or_default()
            };
            return values.iter().zip(targets).map(assign).collect();
        }
        let mut operands = self.unpack(span, targets.len(), values).into_iter().flatten();
        let assign = |&target: &Option<TypeId>| {
            let ty = operands.next().and_then(|mut x| self.assign_or_infer(&mut x, target, context));
            ty.or(target).unwrap_or_default()
        };
        targets.iter().map(assign).collect()
    }

    /// `count` values out of fewer expressions: a call's results, or a value and whether it exists.
    fn unpack(&mut self, span: Span, count: usize, values: &'a [Expr]) -> Option<Operands<'a>> {
        let mut operands = self.values(values)?;
        if let [Operand { mode: Mode::MapIndex | Mode::CommaOk, expr, .. }] = operands[..]
            && count == 2
        {
            operands.push(Operand::value(expr, TypeId::UNTYPED_BOOL));
        }
        if operands.len() == count {
            return Some(operands);
        }
        let mut found = plural(operands.len(), "value");
        if let [value] = values
            && let ExprKind::Call { func, .. } = &value.unparen().kind
        {
            found = format!("{} returns {found}", self.source(func));
        }
        self.report(span, mismatch(count, &found))
    }

    /// The types of `count` variables that are declared with these values.
    pub(super) fn initialize(
        &mut self,
        span: Span,
        count: usize,
        declared: Option<TypeId>,
        values: &'a [Expr],
    ) -> Types {
        let targets: SmallVec<[_; 4]> = smallvec::smallvec![declared; count];
        self.assign_values(span, &targets, values, "variable declaration")
    }

    /// The type of what is assigned to: `None` for `_`, and the invalid type after an error.
    pub(super) fn target(&mut self, expr: &'a Expr) -> Option<TypeId> {
        if expr.is_blank() {
            return None;
        }
        // Assigning to a variable is not a use of it.
        let name = expr.unparen().as_ident().map(|ident| ident.name);
        let unused = name.filter(|&name| self.scopes.set_awaits_use(name, false));
        let x = self.expr(expr);
        unused.inspect(|&name| _ = self.scopes.set_awaits_use(name, true));
        Some(x.and_then(|x| self.require_assignable_place(&x).map(|()| x.ty)).unwrap_or_default())
    }

    pub(super) fn require_assignable_place(&mut self, x: &Operand) -> Option<()> {
        match &x.expr.unparen().kind {
            _ if matches!(x.mode, Mode::Variable | Mode::MapIndex) => Some(()),
            ExprKind::Selector { base, .. } if self.info.mode(base.id) == Mode::MapIndex => {
                error!(self, x.span(), "cannot assign to struct field {} in map", self.source(x.expr))
            }
            _ => {
                let target = self.source(x.expr);
                error!(
                    self,
                    x.span(),
                    "cannot assign to {target} (neither addressable nor a map index expression)"
                )
            }
        }
    }

    pub(super) fn assignment(&mut self, span: Span, targets: &'a [Expr], values: &'a [Expr]) {
        let types: SmallVec<[_; 4]> = targets.iter().map(|target| self.target(target)).collect();
        self.assign_values(span, &types, values, "assignment");
    }

    /// `targets := values`
    pub(super) fn definition(&mut self, span: Span, targets: &'a [Expr], values: &'a [Expr]) {
        let errors = self.diagnostics.len();
        if targets.len() > 1 {
            self.report_repeats(
                targets.iter().filter_map(Expr::as_ident).copied(),
                "repeated on left side of :=",
            );
        }
        let existing_type = |target: &'a Expr| match target.as_ident() {
            Some(ident) => self.scopes.in_block(ident.name).and_then(|_| self.target(target)),
            None => Some(error!(self, target.span, "non-name {} on left side of :=", self.source(target))),
        };
        let existing: SmallVec<[_; 4]> = targets.iter().map(existing_type).collect();
        let is_well_formed = self.diagnostics.len() == errors;
        let types = self.assign_values(span, &existing, values, "assignment");
        let mut has_new = false;
        for ((target, existing), ty) in targets.iter().zip(existing).zip(types) {
            if let (Some(&name), None) = (target.as_ident(), existing)
                && (is_well_formed || self.scopes.in_block(name.name).is_none())
            {
                has_new |= !name.name.is_blank();
                self.declare_var(name, ty);
            }
        }
        if !has_new && is_well_formed {
            error!(self, span, "no new variables on left side of :=")
        }
    }

    pub(super) fn return_stmt(&mut self, span: Span, values: &'a [Expr]) {
        let (program, types) = (self.program, self.func.result_types);
        if values.is_empty()
            && self.func.results.iter().all(|&result| program.object(result).name != Symbol::EMPTY)
        {
            let name = |result| program.object(result).name;
            let is_shadowed =
                |&result: &ObjectId| self.scopes.local(name(result)).is_some_and(|inner| inner != result);
            if let Some(result) = self.func.results.iter().copied().find(is_shadowed) {
                error!(self, span, "result parameter {} not in scope at return", name(result))
            }
            return;
        }
        if values.len() == types.len() {
            for (value, &ty) in values.iter().zip(types) {
                self.generic_expr(value).and_then(|mut x| self.assign(&mut x, ty, "return statement"));
            }
            return;
        }
        let Some(mut operands) = self.values(values) else { return };
        if operands.len() != types.len() {
            let at = operands.get(types.len()).or(operands.last()).map_or(span, Operand::span);
            return self.wrong_count(at, "return values", &operands, types, false);
        }
        operands.iter_mut().zip(types).for_each(|(x, &ty)| _ = self.assign(x, ty, "return statement"));
    }

    /// Reports too many or too few arguments or results.
    #[cold]
    pub(super) fn wrong_count(
        &mut self,
        span: Span,
        what: &str,
        have: &[Operand],
        want: &[TypeId],
        variadic: bool,
    ) {
        let amount = if have.len() > want.len() { "too many" } else { "not enough" };
        let have = self.program.tuple(&have.iter().map(|x| x.ty.defaulted()).collect::<Vec<_>>());
        let want = self.show(self.program.func_of(want, &[], variadic));
        error!(
            self,
            span,
            "{amount} {what}: have {}, want {}",
            self.show(have),
            want.trim_start_matches("func")
        )
    }
}
