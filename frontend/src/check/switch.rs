//! `switch` and `select`. Each check returns whether every way through the clauses terminates.

use hashbrown::HashMap;

use super::stmt::Clause;
use super::*;
use crate::ast::{CaseClause, CommClause, Switch, TypeSwitch};

impl<'a> Checker<'a> {
    /// Reports any `default` after the first, and returns whether there is one.
    fn has_default(&mut self, mut defaults: impl Iterator<Item = Span>, keyword: &str) -> bool {
        let Some(first) = defaults.next() else { return false };
        defaults
            .for_each(|span| self.report_duplicate(span, format!("multiple defaults in {keyword}"), first));
        true
    }

    fn has_default_case(&mut self, clauses: &[CaseClause]) -> bool {
        self.has_default(
            clauses.iter().filter(|clause| clause.values.is_empty()).map(|clause| clause.span),
            "switch",
        )
    }

    pub(super) fn switch(&mut self, switch: &'a Switch) -> bool {
        self.simple_stmt(&switch.init);
        let tag = switch.tag.as_ref().map_or(Some(TypeId::BOOL), |tag| self.switch_tag(tag));
        let (mut seen, mut terminates) = (HashMap::new(), self.has_default_case(&switch.clauses));
        for (index, clause) in switch.clauses.iter().enumerate() {
            for value in &clause.values {
                let Some(x) = self.case_value(tag, value) else { continue };
                if let Value::Int(_) | Value::Float(_) | Value::String(_) = x.value
                    && let Some(first) = seen.insert((x.ty, x.value), value.span)
                {
                    let message = format!("duplicate case {} in expression switch", self.source(value));
                    self.report_duplicate(value.span, message, first);
                }
            }
            let place = if index + 1 < switch.clauses.len() { Clause::Inner } else { Clause::Last };
            terminates &= self.in_block(|checker| checker.stmts(&clause.body, Some(place)));
        }
        terminates
    }

    fn switch_tag(&mut self, tag: &'a Expr) -> Option<TypeId> {
        let mut x = self.expr(tag)?;
        let ty = self.assign_or_infer(&mut x, None, "switch expression")?;
        if self.program.comparable(ty) || self.program.has_nil(ty) {
            return Some(ty);
        }
        error!(self, tag.span, "cannot switch on {}", self.describe(&x))
    }

    fn case_value(&mut self, tag: Option<TypeId>, value: &'a Expr) -> Option<Operand<'a>> {
        let mut x = self.expr(value)?;
        self.require_comparable(&mut Operand::value(value, tag?), operators::CASE, &mut x).map(|()| x)
    }

    pub(super) fn type_switch(&mut self, switch: &'a TypeSwitch) -> bool {
        self.simple_stmt(&switch.init);
        let subject = self.interface_operand(&switch.subject).map_or(TypeId::INVALID, |x| x.ty);
        let (mut seen, mut terminates) = (HashMap::new(), self.has_default_case(&switch.clauses));
        let mut is_used = subject == TypeId::INVALID;
        for clause in &switch.clauses {
            let mut ty = subject;
            for value in &clause.values {
                let Some(case) = self.case_type(subject, value) else {
                    ty = TypeId::INVALID;
                    continue;
                };
                if let Some(first) = seen.insert(case, value.span) {
                    self.report_duplicate(
                        value.span,
                        format!("duplicate case {} in type switch", self.source(value)),
                        first,
                    );
                }
                if clause.values.len() == 1 && case != TypeId::UNTYPED_NIL {
                    ty = case;
                }
            }
            terminates &= self.in_block(|checker| {
                switch.binding.inspect(|&name| checker.declare_var(Ident { id: clause.id, ..name }, ty));
                let terminates = checker.stmts(&clause.body, Some(Clause::OfTypeSwitch));
                is_used |=
                    switch.binding.is_some_and(|name| !checker.scopes.set_awaits_use(name.name, false));
                terminates
            });
        }
        match switch.binding {
            Some(name) if name.name.is_blank() => {
                error!(self, name.span, "no new variable on left side of :=")
            }
            Some(name) if !is_used => error!(self, name.span, "declared and not used: {}", name.name),
            _ => {}
        }
        terminates
    }

    /// The type that a case names, or untyped nil.
    fn case_type(&mut self, subject: TypeId, value: &'a Expr) -> Option<TypeId> {
        let x = self.expr_or_type(value)?;
        match x.mode {
            Mode::Nil => return Some(x.ty),
            Mode::Type => self.defer(value.span, deferred::Check::VarType(x.ty)),
            _ => return error!(self, value.span, "{} is not a type", self.describe(&x)),
        }
        if let Some(cause) = self.why_never_holds(subject, x.ty) {
            error!(self, value.span, "impossible type switch case: {cause}")
        }
        Some(x.ty)
    }

    pub(super) fn select(&mut self, clauses: &'a [CommClause]) -> bool {
        self.has_default(
            clauses.iter().filter(|clause| clause.comm.is_none()).map(|clause| clause.span),
            "select",
        );
        let mut terminates = true;
        for clause in clauses {
            if let Some(comm) = clause.comm.as_ref().filter(|comm| !communicates(comm)) {
                error!(self, comm.span, "select case must be receive, send or assign recv")
            }
            terminates &= self.in_block(|checker| {
                checker.simple_stmt(&clause.comm);
                checker.stmts(&clause.body, None)
            });
        }
        terminates
    }
}

fn communicates(stmt: &Stmt) -> bool {
    let receives = |expr: &Expr| matches!(expr.unparen().kind, ExprKind::Unary { op: UnaryOp::Recv, .. });
    match &stmt.kind {
        StmtKind::Send { .. } => true,
        StmtKind::Expr(expr) => receives(expr),
        StmtKind::Assign { values, .. } | StmtKind::Define { values, .. } => {
            values.len() == 1 && receives(&values[0])
        }
        _ => false,
    }
}
