//! Expressions that denote types.

use super::deferred::Check;
use super::*;
use crate::ast::FuncType;
use crate::lexer::literal::unquote_string;

impl<'a> Checker<'a> {
    /// The type that `expr` denotes, which may be a constraint.
    pub(super) fn ty(&mut self, expr: &'a Expr) -> TypeId {
        let ty = with_stack(|| self.type_of_kind(expr));
        let node = self.node_mut(expr.id);
        (node.mode, node.ty) = (Mode::Type, ty);
        ty
    }

    /// The type that `expr` denotes, which must be one that a variable can have.
    pub(super) fn var_type(&mut self, expr: &'a Expr) -> TypeId {
        let ty = self.ty(expr);
        let entry = self.program.types.entry(ty);
        let known = match &entry.ty {
            Type::Named(named) => {
                self.program.declaration(named.object).definition.get().map(|&ty| self.program.ty(ty))
            }
            other => Some(other),
        };
        if known.is_none_or(|under| matches!(under, Type::Interface(interface) if interface.is_constraint()))
        {
            self.defer(expr.span, Check::VarType(ty));
        }
        ty
    }

    fn type_of_kind(&mut self, expr: &'a Expr) -> TypeId {
        let program = self.program;
        match &expr.kind {
            ExprKind::Ident(_) | ExprKind::Selector { .. } | ExprKind::Index { .. } => {
                self.named_type(expr).unwrap_or_default()
            }
            ExprKind::Paren(inner) => self.ty(inner),
            ExprKind::Star(elem) => program.pointer_to(self.var_type(elem)),
            ExprKind::SliceType(elem) => program.slice_of(self.var_type(elem)),
            ExprKind::ArrayType { len: Some(len), elem } => {
                let (len, elem) = (self.array_length(len), self.var_type(elem));
                len.map_or(TypeId::INVALID, |len| program.array_of(len, elem))
            }
            ExprKind::ArrayType { .. } => {
                error!(self, expr.span, "invalid use of [...] array (outside a composite literal)")
            }
            ExprKind::MapType { key, value } => {
                let key_type = self.var_type(key);
                self.defer(key.span, Check::MapKey(key_type));
                program.map_of(key_type, self.var_type(value))
            }
            ExprKind::ChanType { dir, elem } => {
                let elem = self.var_type(elem);
                self.defer(expr.span, Check::ChannelElem(elem));
                program.chan_of(*dir, elem)
            }
            ExprKind::FuncType(func) => {
                self.report_repeats(
                    decl::names(&func.params).chain(decl::names(&func.results)),
                    "redeclared in this block",
                );
                self.signature(func)
            }
            ExprKind::StructType(fields) => self.struct_type(fields),
            ExprKind::InterfaceType(elements) => self.interface_type(elements),
            ExprKind::Ellipsis(_) => error!(self, expr.span, "can only use ... with final parameter in list"),
            _ => error!(self, expr.span, "{} is not a type", self.source(expr)),
        }
    }

    fn named_type(&mut self, expr: &'a Expr) -> Option<TypeId> {
        let mut x = self.raw_expr(expr, None)?;
        if x.mode != Mode::Type {
            return error!(self, expr.span, "{} is not a type", self.source(expr));
        }
        self.require_instantiated(&mut x)?;
        Some(x.ty)
    }

    fn array_length(&mut self, expr: &'a Expr) -> Option<u64> {
        let mut x = self.expr(expr)?;
        if x.mode != Mode::Constant {
            return error!(self, expr.span, "array length {} must be constant", self.describe(&x));
        }
        if !(x.value.is_whole() && (x.ty.is_untyped() || self.program.all_basic(x.ty, BasicKind::is_integer)))
        {
            return error!(self, expr.span, "array length {} must be integer", self.describe(&x));
        }
        let Some(len) = x.value.as_i64().and_then(|len| u64::try_from(len).ok()) else {
            return error!(self, expr.span, "invalid array length {}", self.describe(&x));
        };
        self.convert_untyped(&mut x, TypeId::INT).map(|()| len)
    }

    /// The instance `base[args]` of a generic type.
    pub(super) fn type_instance(&mut self, expr: &Expr, base: &Operand, args: &'a [Expr]) -> Option<TypeId> {
        let Some(name) = base.generic.as_ref().map(|generic| generic.object) else {
            return error!(self, base.expr.span, "{} is not a generic type", self.source(base.expr));
        };
        self.require(since::GENERICS, expr.span, "type instantiation");
        let (params, types) = (self.program.type_params(name), self.type_args(args)?);
        if params.len() != types.len() {
            let (amount, have, want) = (
                if types.len() < params.len() { "not enough" } else { "too many" },
                types.len(),
                params.len(),
            );
            let name = self.source(base.expr);
            return error!(
                self,
                expr.span, "{amount} type arguments for type {name}: have {have}, want {want}"
            );
        }
        self.note_instantiation(expr.span, params, &types, args);
        Some(self.program.instantiate(name, &types))
    }

    pub(super) fn type_args(&mut self, args: &'a [Expr]) -> Option<Vec<TypeId>> {
        let types: Vec<TypeId> = args.iter().map(|arg| self.var_type(arg)).collect();
        (!types.contains(&TypeId::INVALID)).then_some(types)
    }

    pub(super) fn signature(&mut self, func: &'a FuncType) -> TypeId {
        let variadic = func
            .params
            .last()
            .is_some_and(|last| matches!(last.ty.kind, ExprKind::Ellipsis(_)) && last.names.len() <= 1);
        let (params, results) =
            (self.param_types(&func.params, variadic), self.param_types(&func.results, false));
        self.program.intern(Type::Func(Signature { params, results, variadic }))
    }

    fn param_types(&mut self, fields: &'a [ast::Field], variadic: bool) -> Box<[TypeId]> {
        let mut types = SmallVec::<[TypeId; 8]>::new();
        for (index, field) in fields.iter().enumerate() {
            let ty = match &field.ty.kind {
                ExprKind::Ellipsis(elem) if variadic && index + 1 == fields.len() => {
                    self.program.slice_of(self.var_type(elem))
                }
                _ => self.var_type(&field.ty),
            };
            types.extend(std::iter::repeat_n(ty, field.names.len().max(1)));
        }
        types[..].into()
    }

    fn struct_type(&mut self, syntax: &'a [ast::Field]) -> TypeId {
        let (mut fields, mut names) = (Vec::with_capacity(syntax.len()), Vec::with_capacity(syntax.len()));
        for field in syntax {
            let (ty, embedded) = (self.var_type(&field.ty), field.names.is_empty());
            let tag: Box<[u8]> =
                field.tag.map_or_else(Box::default, |span| match unquote_string(self.program.text(span)) {
                    Ok(bytes) => bytes.into(),
                    Err(problem) => error!(self, span, "{problem}"),
                });
            if embedded {
                self.defer(field.ty.span, Check::Embedded(ty));
            }
            for name in
                field.names.iter().copied().chain(embedded.then(|| embedded_name(&field.ty)).flatten())
            {
                names.push(name);
                fields.push(Field {
                    name: name.name,
                    package: self.package_of(name.name),
                    ty,
                    embedded,
                    tag: tag.clone(),
                });
            }
        }
        self.report_repeats(names.into_iter(), "redeclared");
        self.program.struct_of(fields)
    }
}

/// The `T` of `*pkg.T[A]`.
fn embedded_name(ty: &Expr) -> Option<Ident> {
    match &ty.kind {
        ExprKind::Ident(name) | ExprKind::Selector { name, .. } => Some(*name),
        ExprKind::Star(inner) | ExprKind::Index { base: inner, .. } => embedded_name(inner),
        _ => None,
    }
}
