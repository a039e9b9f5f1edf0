//! `x.f`: qualified identifiers, fields, method values and method expressions.

use super::*;

impl<'a> Checker<'a> {
    pub(super) fn selector(&mut self, expr: &'a Expr, base: &'a Expr, name: &Ident) -> Option<Operand<'a>> {
        if let Some(ident) = base.as_ident()
            && self.scopes.local(ident.name).is_none()
            && let Some(import) = self.use_import(ident.name)
            && let ObjectKind::PackageName(package) = self.program.object(import).kind
        {
            self.node_mut(base.id).link = Link::Use(import);
            return self.qualified(expr, package, name);
        }
        let x = self.expr_or_type(base)?;
        let member = self.member(expr, &x, name)?;
        if let MemberKind::Method { func, .. } = member.kind {
            let object = self.program.func(func).object;
            self.note_reference(object);
            self.node_mut(name.id).link = Link::Use(object);
        }
        let (kind, mode, ty) = match member.kind {
            _ if x.mode == Mode::Type => {
                (SelectionKind::MethodExpr, Mode::Value, self.method_expr(&x, name, &member)?)
            }
            MemberKind::Field(_) if member.indirect || x.mode == Mode::Variable => {
                (SelectionKind::Field, Mode::Variable, member.ty)
            }
            MemberKind::Field(_) => (SelectionKind::Field, Mode::Value, member.ty),
            _ if member.needs_address() && x.mode != Mode::Variable => {
                return error!(
                    self,
                    name.span,
                    "cannot call pointer method {} on {}",
                    name.name,
                    self.show(x.ty)
                );
            }
            _ => (SelectionKind::MethodValue, Mode::Value, member.ty),
        };
        self.node_mut(expr.id).link = Link::Selection(self.info.selections.len() as u32);
        self.info.selections.push(Selection { kind, receiver: x.ty, member });
        Some(Operand::new(expr, mode, ty))
    }

    fn qualified(&mut self, expr: &'a Expr, package: Option<PackageId>, name: &Ident) -> Option<Operand<'a>> {
        let Some(&object) = collect::package_scope(self.program, package)?.get(&name.name) else {
            return error!(self, name.span, "undefined: {}", self.source(expr));
        };
        if let Some(package) = package.filter(|_| !name.name.is_exported()) {
            error!(
                self,
                name.span,
                "name {} not exported by package {}",
                name.name,
                self.program.package_name(package)
            )
        }
        self.node_mut(name.id).link = Link::Use(object);
        self.node_mut(expr.id).link = Link::Use(object);
        self.object_operand(expr, object)
    }

    fn member(&mut self, expr: &Expr, x: &Operand, &Ident { name, span, .. }: &Ident) -> Option<Member> {
        let program = self.program;
        let base = || program.behind_pointer(x.ty);
        match program.find_member(x.ty, Some(self.package), name) {
            Lookup::Found(member) => Some(member),
            Lookup::Ambiguous => error!(self, span, "ambiguous selector {}", self.source(expr)),
            Lookup::Missing if program.may_hide_members(x.ty) => None,
            Lookup::Missing => {
                error!(
                    self,
                    span,
                    "{} undefined ({})",
                    self.source(expr),
                    self.why_missing(x.ty, base(), name)
                )
            }
        }
    }

    fn why_missing(&self, ty: TypeId, base: TypeId, name: Symbol) -> String {
        let program = self.program;
        if base != ty && program.type_set(base).is_some() {
            let what = if program.is_type_param(base) { "type parameter" } else { "interface" };
            return format!("type {} is pointer to {what}, not {what}", self.show(ty));
        }
        let fields = program.fields(base).iter().map(|field| ("field", field.name));
        let methods = program.declared_methods(base).iter().map(|&func| program.func(func).name);
        let methods =
            methods.chain(program.type_set(base).into_iter().flat_map(|set| &set.methods).map(|m| m.name));
        let mut members = fields.chain(methods.map(|name| ("method", name)));
        let missing = format!("type {} has no field or method {name}", self.show(ty));
        match members.find(|(_, other)| other.as_str().eq_ignore_ascii_case(name.as_str())) {
            Some((what, other)) if other != name => format!("{missing}, but does have {what} {other}"),
            Some((what, _)) if !name.is_exported() && !name.is_blank() => {
                format!("cannot refer to unexported {what} {name}")
            }
            _ => missing,
        }
    }

    /// The type of `T.m`, which takes the receiver first.
    fn method_expr(
        &mut self,
        x: &Operand,
        &Ident { name, span, .. }: &Ident,
        member: &Member,
    ) -> Option<TypeId> {
        let ty = || self.show(x.ty);
        if !member.is_method() {
            return error!(self, span, "{0}.{name} undefined (type {0} has no method {name})", ty());
        }
        if member.needs_address() {
            return error!(
                self,
                span,
                "invalid method expression {0}.{name} (needs pointer receiver (*{0}).{name})",
                ty()
            );
        }
        let signature = self.program.signature(member.ty)?;
        Some(self.program.func_of(
            &[&[x.ty], &*signature.params].concat(),
            &signature.results,
            signature.variadic,
        ))
    }
}
