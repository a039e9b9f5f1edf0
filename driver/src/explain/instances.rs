//! The type arguments for which generic code is explained: those that the program gives it, or else simple ones.

use std::collections::HashSet;

use zhbox_frontend::{FuncId, Program, Span, Type, TypeId};
use zhbox_ir::Module;

use crate::Checked;

/// A generic function and its type arguments.
pub(super) type Instance = (FuncId, Vec<TypeId>);

/// The instances of the generic functions that overlap `extent`.
pub(super) fn within(module: &mut Module, checked: &Checked, extent: Span) -> Vec<Instance> {
    let program = module.program;
    let funcs = program.package_funcs(program.file_package(extent.file)).iter().copied();
    let generic: Vec<FuncId> = funcs
        .filter(|&it| {
            program.func_decl(it).span.overlaps(extent) && !program.func_header(it).type_params.is_empty()
        })
        .collect();
    let mut instances = if generic.is_empty() { Vec::new() } else { used(module, checked) };
    instances.retain(|(func, _)| generic.contains(func));
    for func in generic {
        if instances.iter().all(|it| it.0 != func) {
            instances.extend(stand_ins(program, func).map(|type_args| (func, type_args)));
        }
    }
    instances
}

/// The instances that the program's own packages mention, and those that these mention in turn.
fn used(module: &mut Module, program: &Checked) -> Vec<Instance> {
    let mut pending: Vec<_> = program.roots().flat_map(|root| module.members(root)).collect();
    let (mut seen, mut instances) = (HashSet::new(), Vec::new());
    while let Some(func) = pending.pop() {
        if seen.insert(func) {
            instances.extend(module.instance(func).map(|(generic, type_args)| (generic, type_args.to_vec())));
            pending.extend(module.function(func).mentions().filter(|&it| module.is_derived(it)));
        }
    }
    instances
}

/// Type arguments that a generic function takes, to stand for all. There are none if it is not generic.
fn stand_ins(program: &Program, func: FuncId) -> Option<Vec<TypeId>> {
    let params = &program.func_header(func).type_params;
    let simplest = |&param: &TypeId| {
        let candidates = [TypeId::INT, TypeId::UINT, TypeId::FLOAT64, TypeId::STRING, TypeId::COMPLEX128];
        let constraint = program.constraint(param);
        let fitting = candidates.into_iter().find(|&ty| program.implements(ty, constraint));
        fitting.or(program.core_type(param)).unwrap_or(constraint)
    };
    let mut args: Vec<TypeId> = params.iter().map(simplest).collect();
    // A core type such as `[]E` mentions other parameters.
    for _ in params {
        args = args.iter().map(|&ty| program.subst(ty, &args)).collect();
    }
    let fits = |(&ty, &param): (&TypeId, &TypeId)| {
        !matches!(program.ty(ty), Type::Param(_))
            && program.subst(ty, &args) == ty
            && program.implements(ty, program.subst(program.constraint(param), &args))
    };
    (!args.is_empty() && args.iter().zip(params).all(fits)).then_some(args)
}
