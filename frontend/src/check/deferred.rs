//! Checks on types that must wait until every type that they mention is defined.

use super::*;

/// A check, and where to report its failure.
pub(crate) struct Deferred {
    pub span: Span,
    check: Check,
}

pub(super) enum Check {
    /// A variable can have this type.
    VarType(TypeId),
    MapKey(TypeId),
    ChannelElem(TypeId),
    /// A field of this type can be embedded.
    Embedded(TypeId),
    Receiver {
        ty: TypeId,
        declares_params: bool,
    },
    /// The type is finite, and its fields and methods have different names.
    DefinedType(ObjectId),
    /// The argument of this index satisfies its constraint.
    TypeArg {
        params: Box<[TypeId]>,
        args: Box<[TypeId]>,
        index: usize,
    },
    Replacement {
        real: FuncId,
        replacement: FuncId,
    },
}

impl Checker<'_> {
    pub(super) fn defer(&mut self, span: Span, check: Check) {
        self.deferred.push(Deferred { span, check });
    }

    /// Notes that `params` are instantiated with `args`, of which the first are `written`.
    pub(super) fn note_instantiation(
        &mut self,
        span: Span,
        params: &[TypeId],
        args: &[TypeId],
        written: &[Expr],
    ) {
        self.note_flows(span, params, args);
        for (index, &param) in params.iter().enumerate() {
            if self.program.declaration(self.param_object(param)).definition.get() != Some(&TypeId::ANY) {
                let span = written.get(index).map_or(span, |arg| arg.span);
                self.defer(span, Check::TypeArg { params: params.into(), args: args.into(), index });
            }
        }
    }

    pub(super) fn run_deferred(&mut self, &Deferred { span, ref check }: &Deferred) {
        let problem = match *check {
            Check::VarType(ty) => self.constraint_misuse(ty),
            Check::MapKey(ty) => (!self.program.comparable(ty)).then(|| {
                let hint =
                    if self.program.is_type_param(ty) { " (missing comparable constraint)" } else { "" };
                format!("invalid map key type {}{hint}", self.show(ty))
            }),
            Check::ChannelElem(ty) => (self.program.size_of(ty) > limits::MAX_CHANNEL_ELEM_BYTES)
                .then(|| "channel element type too large (>64kB)".into()),
            Check::Embedded(ty) => {
                self.embedding_problem(ty).map(|what| format!("embedded field type cannot be {what}"))
            }
            Check::Receiver { ty, declares_params } => self.receiver_problem(ty, declares_params),
            Check::DefinedType(name) => self.defined_type_problem(name),
            Check::TypeArg { ref params, ref args, index } => {
                let constraint =
                    self.program.subst_params(self.program.constraint(params[index]), params, args);
                self.unsatisfied(args[index], constraint)
            }
            Check::Replacement { real, replacement } => return self.replacement(real, replacement),
        };
        problem.map_or((), |message| self.report(span, message))
    }

    pub(super) fn constraint_misuse(&self, ty: TypeId) -> Option<String> {
        let interface = self.program.interface(ty).filter(|interface| interface.is_constraint())?;
        let why =
            if interface.terms.is_some() { "contains type constraints" } else { "is (or embeds) comparable" };
        Some(format!("cannot use type {} outside a type constraint: interface {why}", self.show(ty)))
    }

    fn embedding_problem(&self, ty: TypeId) -> Option<&'static str> {
        let (base, is_pointer) = self.program.strip_pointer(ty);
        match self.program.under(base) {
            Type::Basic(BasicKind::UnsafePointer) => Some("unsafe.Pointer"),
            Type::Pointer(_) => Some("a pointer"),
            Type::Param(_) => Some("a (pointer to a) type parameter"),
            Type::Interface(_) if is_pointer => Some("a pointer to an interface"),
            _ => None,
        }
    }

    fn receiver_problem(&self, ty: TypeId, declares_params: bool) -> Option<String> {
        let (program, base) = (self.program, self.program.strip_pointer(ty).0);
        let is_local = |named: &Named| program.object(named.object).package == Some(self.package);
        let (before, after) = match (program.ty(base), program.under(base)) {
            _ if program.is_invalid(base) => return None,
            (Type::Named(named), _) if !is_local(named) => {
                ("cannot define new methods on non-local type", "")
            }
            (Type::Basic(_), _) => ("cannot define new methods on non-local type", ""),
            (Type::Named(named), _) if !named.args.is_empty() && !declares_params => {
                ("cannot define new methods on instantiated type", "")
            }
            (
                Type::Named(_),
                Type::Pointer(_) | Type::Interface(_) | Type::Basic(BasicKind::UnsafePointer),
            ) => ("invalid receiver type", " (pointer or interface type)"),
            (Type::Named(_), _) => return None,
            _ => ("invalid receiver type", ""),
        };
        Some(format!("{before} {}{after}", self.show(base)))
    }

    fn defined_type_problem(&mut self, name: ObjectId) -> Option<String> {
        let (program, ty) = (self.program, self.program.object_type(name));
        if let Some(methods) = program.declaration(name).methods.get() {
            let fields =
                program.fields(ty).iter().filter(|field| field.package == self.package_of(field.name));
            for &method in fields.filter_map(|field| methods.by_name.get(&field.name)).collect::<Vec<_>>() {
                let Ident { span, name, .. } = program.func_decl(method).name;
                error!(self, span, "field and method with the same name {name}")
            }
        }
        let is_to_blame = program.layout(ty).is_err_and(|culprit| culprit == name);
        is_to_blame
            .then(|| format!("invalid recursive type {}: it contains itself", program.object(name).name))
    }

    fn unsatisfied(&self, arg: TypeId, constraint: TypeId) -> Option<String> {
        let interface = self.program.interface(constraint)?;
        let is_strict = self.version < since::COMPARABLE_INTERFACES;
        let shortfall = self.program.shortfall(arg, interface, is_strict)?;
        let cause = self.explain_shortfall(arg, constraint, &shortfall);
        Some(format!("{} does not satisfy {} ({cause})", self.show(arg), self.show(constraint)))
    }

    fn replacement(&mut self, real: FuncId, replacement: FuncId) {
        let program = self.program;
        let (old, new) = (program.func_header(real), program.func_header(replacement));
        let as_old = |ty| program.subst(ty, &old.type_params);
        if as_old(new.ty) != old.ty || new.receiver.map(as_old) != old.receiver {
            let (name, want) = (program.func_name(real), self.show(old.ty));
            let message =
                format!("the replacement of {name} must have the same receiver and the type {want}");
            self.report_duplicate(
                program.func_decl(replacement).name.span,
                message,
                program.func_decl(real).name.span,
            );
        }
    }
}
