//! Interfaces and constraints, flattened into their type sets.

use super::*;

/// The most terms in a union, as in gc.
const MAX_TERMS: usize = 100;

impl<'a> Checker<'a> {
    /// The constraint of a type parameter. A bare type is left as it is, since it may not be defined yet.
    pub(super) fn constraint(&mut self, expr: &'a Expr) -> TypeId {
        if matches!(expr.kind, ExprKind::Binary { .. } | ExprKind::Unary { .. }) {
            let interface = self.union(expr);
            return self.program.intern(Type::Interface(interface));
        }
        match self.ty(expr) {
            ty if self.program.is_type_param(ty) => {
                error!(self, expr.span, "cannot use a type parameter as constraint")
            }
            ty => ty,
        }
    }

    pub(super) fn interface_type(&mut self, elements: &'a [ast::Field]) -> TypeId {
        let program = self.program;
        self.report_repeats(decl::names(elements), "is a duplicate method");
        let (mut methods, mut set) = (Vec::new(), Interface::default());
        for element in elements {
            if let Some(&Ident { name, span, .. }) = element.names.first() {
                let method =
                    InterfaceMethod { name, package: self.package_of(name), ty: self.ty(&element.ty) };
                match name {
                    Symbol::BLANK => error!(self, span, "methods must have a unique non-blank name"),
                    _ => methods.push((method, span, false)),
                }
                continue;
            }
            let embedded = self.union(&element.ty);
            methods.extend(embedded.methods.iter().map(|&method| (method, element.ty.span, true)));
            set.comparable |= embedded.comparable;
            set.terms = match (set.terms, embedded.terms) {
                (Some(xs), Some(ys)) => Some(terms::intersect(program, &xs, &ys).into()),
                (xs, ys) => xs.or(ys),
            };
        }
        if let Some(terms) = set.terms.as_mut().filter(|_| set.comparable) {
            *terms = terms.iter().copied().filter(|term| program.strictly_comparable(term.ty)).collect();
            set.comparable = false;
        }
        set.methods = self.merge_methods(methods);
        program.intern(Type::Interface(set))
    }

    /// Sorts methods and drops repeats. Each comes with its place and whether it was embedded.
    fn merge_methods(&mut self, mut methods: Vec<(InterfaceMethod, Span, bool)>) -> Box<[InterfaceMethod]> {
        let key = |method: &InterfaceMethod| (method.name, method.package);
        methods.sort_by(|x, y| self.program.method_order(key(&x.0), key(&y.0)).then(x.2.cmp(&y.2)));
        methods.dedup_by(|(method, span, is_embedded), (first, first_span, _)| {
            let repeats = key(method) == key(first);
            if repeats
                && *is_embedded
                && (method.ty != first.ty || self.version < since::OVERLAPPING_INTERFACES)
            {
                self.report_duplicate(*span, format!("duplicate method {}", method.name), *first_span);
            }
            repeats
        });
        methods.into_iter().map(|(method, ..)| method).collect()
    }

    /// The type set of `A | ~B | …`, or of a single embedded type.
    fn union(&mut self, expr: &'a Expr) -> Interface {
        let program = self.program;
        let (mut syntax, mut rest) = (Vec::new(), expr);
        while let ExprKind::Binary { op: BinaryOp::Or, left, right } = &rest.kind {
            syntax.push(&**right);
            rest = left;
        }
        syntax.push(rest);
        if syntax.len() > MAX_TERMS {
            return error!(self, expr.span, "cannot handle more than {MAX_TERMS} union terms");
        }
        let (mut written, mut all, mut allows_all) = (Vec::new(), Vec::new(), false);
        for &expr in syntax.iter().rev() {
            let term = self.term(expr);
            match term.map(|term| (term, program.interface(term.ty))) {
                None => allows_all = true,
                Some((_, Some(interface))) if syntax.len() == 1 => return interface.clone(),
                Some((term, Some(interface))) => {
                    self.interface_in_union(expr, term.ty, interface);
                    allows_all |= interface.terms.is_none();
                    interface.terms.iter().flatten().for_each(|&term| terms::add(program, &mut all, term));
                }
                Some((term, None)) => {
                    self.require(since::GENERICS, expr.span, "embedding a non-interface type");
                    if written.iter().any(|&earlier| terms::overlap(program, earlier, term).is_some()) {
                        error!(
                            self,
                            expr.span,
                            "overlapping terms: {} overlaps an earlier one",
                            self.source(expr)
                        )
                    }
                    written.push(term);
                    terms::add(program, &mut all, term);
                }
            }
        }
        Interface { terms: (!allows_all).then(|| all.into()), ..Interface::default() }
    }

    fn interface_in_union(&mut self, expr: &Expr, ty: TypeId, interface: &Interface) {
        if !interface.methods.is_empty() {
            error!(self, expr.span, "cannot use {} in union (it contains methods)", self.show(ty))
        } else if interface.comparable {
            error!(self, expr.span, "cannot use {} in union (it is or embeds comparable)", self.show(ty))
        }
    }

    fn term(&mut self, expr: &'a Expr) -> Option<Term> {
        let (tilde, syntax) = match &expr.kind {
            ExprKind::Unary { op: UnaryOp::Tilde, operand } => (true, &**operand),
            _ => (false, expr),
        };
        let (program, ty) = (self.program, self.ty(syntax));
        let under = program.underlying(ty);
        match program.ty(under) {
            Type::Basic(BasicKind::Invalid) => None,
            Type::Param(_) => error!(self, syntax.span, "term cannot be a type parameter"),
            Type::Interface(_) if tilde => {
                error!(self, expr.span, "invalid use of ~ ({} is an interface)", self.show(ty))
            }
            _ if tilde && under != ty => {
                error!(
                    self,
                    expr.span,
                    "invalid use of ~ (underlying type of {} is {})",
                    self.show(ty),
                    self.show(under)
                )
            }
            _ => Some(Term { tilde, ty }),
        }
    }
}
