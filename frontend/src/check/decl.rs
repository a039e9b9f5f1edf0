//! Declarations of constants, variables and types, at package level or in a function.

use super::deferred::Check;
use super::*;
use crate::ast::{Decl, TypeSpec, ValueSpec};
use crate::object::Site;

/// For each specification of a `const` group, the index of the one whose type and values it uses.
pub(super) fn value_sources(specs: &[ValueSpec]) -> impl Iterator<Item = usize> {
    specs.iter().enumerate().scan(0, |source, (index, spec)| {
        if spec.ty.is_some() || !spec.values.is_empty() {
            *source = index;
        }
        Some(*source)
    })
}

/// The error if the names of a `const` specification do not pair up with the values of its `source`.
pub(super) fn constant_count_error(spec: &ValueSpec, source: &ValueSpec) -> Option<Diagnostic> {
    if let Some(name) = spec.names.get(source.values.len()) {
        return Some(Diagnostic::new(name.span, format!("missing init expr for {}", name.name)));
    }
    let extra = source.values.get(spec.names.len())?;
    Some(Diagnostic::new(if spec.values.is_empty() { spec.span } else { extra.span }, "extra init expr"))
}

/// Makes a type parameter, without its constraint.
pub(super) fn new_type_param(
    program: &Program,
    package: PackageId,
    name: Ident,
    index: usize,
    owner: Option<ObjectId>,
) -> TypeId {
    let declaration = Declaration { owner, ..Declaration::default() };
    let object = program.new_object(name, ObjectKind::TypeName, Some(package), Some(declaration));
    let ty = program.intern(Type::Param(TypeParam { object, index: index as u32 }));
    program.set_type(object, ty);
    ty
}

/// Makes the object and the type parameters of a type declaration. A defined type exists from here on, so
/// that mentioning it never needs its definition.
pub(super) fn new_type_name(
    program: &Program,
    package: PackageId,
    spec: &TypeSpec,
    site: Option<Site>,
    inherited: &[TypeId],
) -> ObjectId {
    let declaration = Declaration { site, inherited: inherited.len(), ..Declaration::default() };
    let object = program.new_object(spec.name, ObjectKind::TypeName, Some(package), Some(declaration));
    let own = names(&spec.type_params).zip(inherited.len()..);
    let own = own.map(|(name, index)| new_type_param(program, package, name, index, site.map(|_| object)));
    let args: Box<[TypeId]> = inherited.iter().copied().chain(own).collect();
    _ = program.declaration(object).type_params.set(args.clone());
    if !spec.is_alias {
        program.set_type(object, program.intern(Type::Named(Named { object, args })));
    }
    object
}

/// All the names of a list of fields.
pub(super) fn names(fields: &[ast::Field]) -> impl Iterator<Item = Ident> {
    fields.iter().flat_map(|field| field.names.iter().copied())
}

impl<'a> Checker<'a> {
    /// Checks a declaration inside a function.
    pub(super) fn local_decl(&mut self, decl: &'a Decl) {
        match decl {
            Decl::Const(specs) => {
                (0..).zip(value_sources(specs)).for_each(|(at, from)| self.local_constants(specs, at, from));
            }
            Decl::Var(specs) => specs.iter().for_each(|spec| self.local_vars(spec)),
            Decl::Type(specs) => specs.iter().for_each(|spec| self.local_type(spec)),
            Decl::Func(_) => unreachable!("functions are declared at package level"),
        }
    }

    fn local_constants(&mut self, specs: &'a [ValueSpec], iota: u32, source: usize) {
        let (spec, source) = (&specs[iota as usize], &specs[source]);
        self.diagnostics.extend(constant_count_error(spec, source));
        let define = |(item, &name): (usize, &Ident)| {
            let declaration = Some(Declaration::default());
            let object = self.program.new_object(name, ObjectKind::Const, Some(self.package), declaration);
            self.define_constant(object, spec, source, iota, item);
            self.record_definition(name.id, object, self.program.object_type(object));
            object
        };
        let objects: SmallVec<[ObjectId; 4]> = spec.names.iter().enumerate().map(define).collect();
        objects.into_iter().for_each(|object| self.bind(object));
    }

    /// Evaluates the constant that is `item` of `spec`, with the type and value that `source` has for it.
    pub(super) fn define_constant(
        &mut self,
        object: ObjectId,
        spec: &ValueSpec,
        source: &'a ValueSpec,
        iota: u32,
        item: usize,
    ) {
        let outer = (self.iota.replace(iota), self.inheritor);
        self.inheritor = spec.values.is_empty().then(|| spec.names[item].span);
        let x = source.values.get(item).and_then(|value| self.constant(source.ty.as_ref(), value));
        (self.iota, self.inheritor) = outer;
        let (ty, value) = x.map_or_else(Default::default, |x| (x.ty, x.value));
        _ = self.program.declaration(object).value.set(value);
        self.program.set_type(object, ty);
    }

    fn constant(&mut self, ty: Option<&'a Expr>, value: &'a Expr) -> Option<Operand<'a>> {
        let declared = ty.map(|expr| (expr.span, self.ty(expr)));
        if let Some((span, ty)) = declared
            && !self
                .program
                .basic(ty)
                .is_some_and(|kind| kind.is_constant_type() || kind == BasicKind::Invalid)
        {
            return error!(self, span, "invalid constant type {}", self.show(ty));
        }
        let mut x = self.expr(value)?;
        if x.mode != Mode::Constant {
            return error!(self, value.span, "{} is not constant", self.describe(&x));
        }
        if let Some((_, ty)) = declared {
            self.assign(&mut x, ty, "constant declaration")?;
            x.ty = ty;
        }
        Some(x)
    }

    fn local_vars(&mut self, spec: &'a ValueSpec) {
        let declared = spec.ty.as_ref().map(|ty| self.var_type(ty));
        let types = match &spec.values[..] {
            [] => smallvec::smallvec![declared.unwrap_or_default(); spec.names.len()],
            values => self.initialize(spec.span, spec.names.len(), declared, values),
        };
        spec.names.iter().zip(types).for_each(|(&name, ty)| self.declare_var(name, ty));
    }

    fn local_type(&mut self, spec: &'a TypeSpec) {
        let object = new_type_name(self.program, self.package, spec, None, self.type_params);
        self.bind(object);
        self.define_constraints(object, spec);
        self.define_type(object, spec);
        self.report_if_cyclic(object);
        self.record_definition(spec.name.id, object, self.program.object_type(object));
    }

    pub(super) fn param_object(&self, param: TypeId) -> ObjectId {
        let Type::Param(param) = self.program.ty(param) else { unreachable!("not a type parameter") };
        param.object
    }

    /// Runs `check` in a block that has these type parameters.
    pub(super) fn with_type_params<T>(&mut self, params: &[TypeId], check: impl FnOnce(&mut Self) -> T) -> T {
        self.in_block(|checker| {
            params.iter().for_each(|&param| checker.bind(checker.param_object(param)));
            check(checker)
        })
    }

    pub(super) fn set_constraint(&self, param: TypeId, constraint: TypeId) {
        _ = self.program.declaration(self.param_object(param)).definition.set(constraint);
    }

    /// Gives type parameters, which must be in scope, the constraints that `fields` declare.
    pub(super) fn constrain(&mut self, params: &[TypeId], fields: &'a [ast::Field]) {
        let mut params = params.iter();
        for field in fields {
            self.require(since::GENERICS, field.names[0].span, "type parameter");
            let constraint = self.constraint(&field.ty);
            params.by_ref().take(field.names.len()).for_each(|&param| self.set_constraint(param, constraint));
        }
    }

    pub(super) fn define_constraints(&mut self, object: ObjectId, spec: &'a TypeSpec) {
        let params = self.program.type_params(object);
        let outer = self.constraining.replace(object);
        self.with_type_params(params, |checker| checker.constrain(params, &spec.type_params));
        self.constraining = outer;
    }

    pub(super) fn define_type(&mut self, object: ObjectId, spec: &'a TypeSpec) {
        let program = self.program;
        let params = program.type_params(object);
        let mut ty = self.with_type_params(params, |checker| checker.ty(&spec.ty));
        if program.is_type_param(ty) && (!spec.is_alias || params.contains(&ty)) {
            ty = error!(self, spec.ty.span, "cannot use a type parameter as RHS in type declaration");
        }
        if !spec.is_alias {
            _ = program.declaration(object).definition.set(program.underlying(ty));
            return self.defer(spec.name.span, Check::DefinedType(object));
        }
        match params {
            [] => self.require(since::ALIASES, spec.name.span, "type alias"),
            _ => self.require(since::GENERIC_ALIASES, spec.name.span, "generic type alias"),
        }
        program.set_type(object, ty);
    }
}
