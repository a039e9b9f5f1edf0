//! Instantiation of generic functions, and inference of the type arguments that are not written.

use super::unify::{Matching, Unifier};
use super::untyped::common_untyped;
use super::*;

/// The type parameters being solved for: those of the callee and of any generic functions passed to it.
struct Problem<'a> {
    unifier: Unifier<'a>,
    /// Where to report a failure, and how to name the call there.
    span: Span,
    name: Cow<'a, str>,
}

/// A generic function's share of a [`Problem`].
struct Share {
    range: std::ops::Range<usize>,
    /// The function's own type parameters, which the problem may have replaced by fresh ones.
    declared: Box<[TypeId]>,
}

impl<'a> Checker<'a> {
    fn declared_params(&self, generic: &Generic) -> &'a [TypeId] {
        let func = self.program.object(generic.object).func();
        func.map_or(&[], |func| &self.program.func_header(func).type_params)
    }

    /// `f[args]`. It stays generic if arguments are missing.
    pub(super) fn function_instance(&mut self, mut x: Operand<'a>, args: &'a [Expr]) -> Option<Operand<'a>> {
        self.require(since::GENERICS, x.span(), "function instantiation");
        let types = self.type_args(args)?;
        let generic = x.generic.as_mut()?;
        let wanted = self.declared_params(generic).len();
        match args.get(wanted) {
            Some(extra) => {
                return error!(
                    self,
                    extra.span,
                    "got {} type arguments but {} has {wanted}",
                    args.len(),
                    self.source(x.expr)
                );
            }
            None if types.len() == wanted => self.instantiate(&mut x, &types),
            None => generic.args = types,
        }
        Some(x)
    }

    /// Makes `x` the instance of its generic function, and records that on every node around the name.
    fn instantiate(&mut self, x: &mut Operand<'a>, args: &[TypeId]) {
        let Some(generic) = x.generic.take() else { return };
        let written =
            if let ExprKind::Index { indices, .. } = &x.expr.unparen().kind { &indices[..] } else { &[] };
        self.note_instantiation(x.span(), self.declared_params(&generic), args, written);
        x.ty = self.program.subst(self.program.object_type(generic.object), args);
        self.info.instances.push(Instance { type_args: args.into(), ty: x.ty });
        let (detail, mut next) = (self.info.instances.len() as u32, Some(x.expr));
        while let Some(expr) = next {
            let node = self.node_mut(expr.id);
            (node.mode, node.ty, node.detail) = (Mode::Value, x.ty, detail);
            next = if let ExprKind::Paren(base) | ExprKind::Index { base, .. } = &expr.kind {
                Some(base)
            } else {
                None
            };
        }
    }

    /// Instantiates a generic function that is used as a value, perhaps of the function type `target`.
    pub(super) fn infer_function_value(&mut self, x: &mut Operand<'a>, target: Option<TypeId>) -> Option<()> {
        self.gate_function_value(x);
        let mut problem = Problem {
            unifier: Unifier::new(self.program, self.version),
            span: x.span(),
            name: self.source(x.expr),
        };
        let share = self.add_unknowns(&mut problem, x, true)?;
        x.ty = self.rename(&problem, &share, x.ty);
        if let Some(target) = target {
            self.unify_argument(&mut problem, self.program.underlying(target), x)?;
        }
        self.use_constraints(&mut problem)?;
        let solution = self.solve(&problem)?;
        self.instantiate(x, &solution);
        Some(())
    }

    fn gate_function_value(&mut self, x: &Operand) {
        if x.generic.as_ref().is_some_and(|generic| generic.args.is_empty()) {
            self.require(since::INFERRED_FUNCTION_VALUES, x.span(), "implicit function instantiation");
        }
    }

    /// Instantiates the callee and the arguments of a call, whichever are generic.
    pub(super) fn infer_call(
        &mut self,
        span: Span,
        callee: &mut Operand<'a>,
        params: &[TypeId],
        args: &mut [Operand<'a>],
    ) -> Option<()> {
        let program = self.program;
        let name = format!("call to {}", self.source(callee.expr)).into();
        let mut problem = Problem { unifier: Unifier::new(program, self.version), span, name };
        let own = self.add_unknowns(&mut problem, callee, false);
        let mut params = params.to_vec();
        if let Some(own) = &own {
            self.require(since::GENERICS, span, "implicit function instantiation");
            let written = &callee.generic.as_ref()?.args;
            let known: Vec<TypeId> =
                written.iter().chain(&problem.unifier.params[written.len()..]).copied().collect();
            params.iter_mut().for_each(|param| *param = program.subst_params(*param, &own.declared, &known));
        }
        let mut passed = Vec::new();
        for (index, arg) in args.iter_mut().enumerate() {
            if let Some(share) = self.add_unknowns(&mut problem, arg, true) {
                self.gate_function_value(arg);
                arg.ty = self.rename(&problem, &share, arg.ty);
                passed.push((index, share));
            }
        }
        for (&param, arg) in params.iter().zip(&*args).filter(|(_, arg)| !arg.ty.is_untyped()) {
            self.unify_argument(&mut problem, param, arg)?;
        }
        self.use_constraints(&mut problem)?;
        self.use_untyped_arguments(&mut problem, &params, args)?;
        let solution = self.solve(&problem)?;
        own.inspect(|own| self.instantiate(callee, &solution[own.range.clone()]));
        passed
            .into_iter()
            .for_each(|(index, share)| self.instantiate(&mut args[index], &solution[share.range]));
        Some(())
    }

    /// Adds the type parameters of `x`, if it is generic. Fresh ones stand in for them where the same may
    /// occur with another meaning: if `x` `may_repeat` in the problem, or is the function being checked.
    fn add_unknowns(&self, problem: &mut Problem, x: &Operand, may_repeat: bool) -> Option<Share> {
        let generic = x.generic.as_ref()?;
        let declared = self.declared_params(generic);
        let start = problem.unifier.params.len();
        let params = if may_repeat || declared == self.type_params {
            self.fresh_params(declared)
        } else {
            declared.into()
        };
        params
            .iter()
            .enumerate()
            .for_each(|(at, &param)| problem.unifier.add(param, generic.args.get(at).copied()));
        Some(Share { range: start..start + declared.len(), declared: declared.into() })
    }

    fn fresh_params(&self, declared: &[TypeId]) -> Vec<TypeId> {
        let program = self.program;
        let copy = |(index, &param): (usize, &TypeId)| {
            let Object { name, span, .. } = *program.object(self.param_object(param));
            decl::new_type_param(program, self.package, Ident { id: NodeId(0), span, name }, index, None)
        };
        let fresh: Vec<TypeId> = declared.iter().enumerate().map(copy).collect();
        for (&new, &old) in fresh.iter().zip(declared) {
            self.set_constraint(new, program.subst_params(program.constraint(old), declared, &fresh));
        }
        fresh
    }

    fn rename(&self, problem: &Problem, share: &Share, ty: TypeId) -> TypeId {
        self.program.subst_params(ty, &share.declared, &problem.unifier.params[share.range.clone()])
    }

    fn unify_argument(&mut self, problem: &mut Problem, param: TypeId, arg: &Operand) -> Option<()> {
        let unifier = &mut problem.unifier;
        let has_unknowns = unifier.occurs_in(param) || unifier.occurs_in(arg.ty);
        if !has_unknowns || unifier.unify(param, arg.ty, Matching::Assignment) {
            return Some(());
        }
        if self.program.is_invalid(arg.ty) || self.program.is_invalid(param) {
            return None;
        }
        let (have, source, name) = (self.show(arg.ty), self.source(arg.expr), &problem.name);
        let want = match unifier.apply(param) {
            inferred if inferred != param => {
                format!("inferred type {} for {}", self.show(inferred), self.show(param))
            }
            _ => self.show(param),
        };
        error!(self, arg.span(), "in {name}, type {have} of {source} does not match {want}")
    }

    /// Learns from the core types and the methods of constraints until nothing changes.
    fn use_constraints(&mut self, problem: &mut Problem) -> Option<()> {
        loop {
            let unknown = problem.unifier.unknown_count();
            for index in 0..problem.unifier.params.len() {
                if !self.use_constraint(&mut problem.unifier, index) {
                    let (param, name) = (problem.unifier.params[index], &problem.name);
                    let (arg, constraint) = (problem.unifier.apply(param), self.program.constraint(param));
                    let (param, arg, constraint) = (self.show(param), self.show(arg), self.show(constraint));
                    return error!(
                        self,
                        problem.span, "in {name}, {param} (type {arg}) does not satisfy {constraint}"
                    );
                }
            }
            if problem.unifier.unknown_count() == unknown {
                return Some(());
            }
        }
    }

    fn use_constraint(&self, unifier: &mut Unifier, index: usize) -> bool {
        let (program, param) = (self.program, unifier.params[index]);
        let Some(set) = program.type_set(param) else { return true };
        let single =
            if let Some(&[Term { tilde: false, ty }]) = set.terms.as_deref() { Some(ty) } else { None };
        let Some(arg) = unifier.get(index) else {
            single.inspect(|&ty| unifier.set(index, ty));
            return true;
        };
        let core = single.or_else(|| program.core_type(param));
        if core.is_some_and(|core| !unifier.unify(arg, core, Matching::Loose)) {
            return program.is_invalid(arg);
        }
        // The methods of `*T` cannot be judged until `T` is known.
        let arg = unifier.apply(arg);
        program.is_invalid(arg)
            || unifier.params.contains(&program.strip_pointer(arg).0)
            || unifier.has_methods(arg, set)
    }

    /// Gives each parameter that only untyped constants speak for the default type of the widest.
    fn use_untyped_arguments(
        &mut self,
        problem: &mut Problem,
        params: &[TypeId],
        args: &[Operand],
    ) -> Option<()> {
        for index in 0..problem.unifier.params.len() {
            let param = problem.unifier.params[index];
            let untyped = params
                .iter()
                .zip(args)
                .filter(|(ty, x)| **ty == param && x.ty.is_untyped() && x.mode != Mode::Nil);
            let mut widest = None;
            for (_, x) in untyped.filter(|_| problem.unifier.get(index).is_none()) {
                let earlier = widest.unwrap_or(x.ty);
                widest = Some(common_untyped(earlier, x.ty).or_else(|| {
                    let (types, param) =
                        (format!("{} and {}", self.show(earlier), self.show(x.ty)), self.show(param));
                    error!(
                        self,
                        x.span(),
                        "in {}, mismatched types {types} (cannot infer {param})",
                        problem.name
                    )
                })?);
            }
            widest.inspect(|ty| problem.unifier.set(index, ty.defaulted()));
        }
        Some(())
    }

    fn solve(&mut self, problem: &Problem) -> Option<Vec<TypeId>> {
        match problem.unifier.solution() {
            Ok(solution) => Some(solution),
            Err(param) => {
                error!(self, problem.span, "in {}, cannot infer {}", problem.name, self.show(param))
            }
        }
    }
}
