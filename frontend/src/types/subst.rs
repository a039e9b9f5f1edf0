//! Walking and rebuilding types: substitution of type parameters, above all.

use hashbrown::{HashMap, HashSet};

use super::interner::Entry;
use super::*;
use crate::Program;
use crate::limits::with_stack;

impl Type {
    /// Calls `f` on each type that this one is written with. A named type's parts are its arguments.
    pub fn for_each_part(&self, mut f: impl FnMut(TypeId)) {
        match self {
            Type::Basic(_) | Type::Param(_) => {}
            Type::Pointer(elem) | Type::Slice(elem) | Type::Array { elem, .. } | Type::Chan { elem, .. } => {
                f(*elem)
            }
            Type::Map { key, value } => [*key, *value].into_iter().for_each(f),
            Type::Func(signature) => signature.params.iter().chain(&signature.results).copied().for_each(f),
            Type::Struct(fields) => fields.iter().for_each(|field| f(field.ty)),
            Type::Interface(interface) => {
                interface.methods.iter().for_each(|method| f(method.ty));
                interface.terms.iter().flatten().for_each(|term| f(term.ty));
            }
            Type::Tuple(types) | Type::Named(Named { args: types, .. }) => types.iter().copied().for_each(f),
        }
    }

    /// A copy with each part replaced.
    fn map_parts(&self, mut f: impl FnMut(TypeId) -> TypeId) -> Type {
        let mut copy = self.clone();
        let mut set = |part: &mut TypeId| *part = with_stack(|| f(*part));
        match &mut copy {
            Type::Basic(_) | Type::Param(_) => {}
            Type::Pointer(elem) | Type::Slice(elem) | Type::Array { elem, .. } | Type::Chan { elem, .. } => {
                set(elem)
            }
            Type::Map { key, value } => [key, value].into_iter().for_each(set),
            Type::Func(signature) => signature.params.iter_mut().chain(&mut signature.results).for_each(set),
            Type::Struct(fields) => fields.iter_mut().for_each(|field| set(&mut field.ty)),
            Type::Interface(interface) => {
                interface.methods.iter_mut().for_each(|method| set(&mut method.ty));
                interface.terms.iter_mut().flatten().for_each(|term| set(&mut term.ty));
            }
            Type::Tuple(types) | Type::Named(Named { args: types, .. }) => types.iter_mut().for_each(set),
        }
        copy
    }
}

impl Program {
    /// Whether a type parameter occurs in `ty`.
    pub fn has_type_params(&self, ty: TypeId) -> bool {
        self.types.entry(ty).has_params
    }

    /// Replaces each type parameter with the argument of its index. This instantiates any type that occurs
    /// in a generic function, or in a method of a generic type.
    pub fn subst(&self, ty: TypeId, args: &[TypeId]) -> TypeId {
        self.replace_params(ty, &|param, index| args.get(index).copied().unwrap_or(param))
    }

    /// Replaces these type parameters only.
    pub(crate) fn subst_params(&self, ty: TypeId, params: &[TypeId], args: &[TypeId]) -> TypeId {
        self.replace_params(ty, &|param, _| {
            params
                .iter()
                .position(|&other| other == param)
                .and_then(|at| args.get(at).copied())
                .unwrap_or(param)
        })
    }

    fn replace_params(&self, ty: TypeId, replace: &dyn Fn(TypeId, usize) -> TypeId) -> TypeId {
        let rebuilt = |old, new| match new {
            Type::Param(param) => replace(old, param.index as usize),
            new => self.intern(new),
        };
        self.rebuild(ty, &|entry| entry.has_params, &rebuilt, &mut HashMap::new())
    }

    /// The type with its struct tags removed, as conversions see it.
    pub(super) fn without_tags(&self, ty: TypeId) -> TypeId {
        let rebuilt = |_, mut bare| {
            if let Type::Struct(fields) = &mut bare {
                fields.iter_mut().for_each(|field| field.tag = Box::default());
            }
            self.intern(bare)
        };
        self.rebuild(ty, &|entry| entry.has_tags, &rebuilt, &mut HashMap::new())
    }

    /// Rebuilds the parts of `ty` that are affected, innermost first. `rebuilt` gets each, and a copy of it whose
    /// own parts are done.
    fn rebuild(
        &self,
        ty: TypeId,
        is_affected: &impl Fn(&Entry) -> bool,
        rebuilt: &impl Fn(TypeId, Type) -> TypeId,
        done: &mut HashMap<TypeId, TypeId>,
    ) -> TypeId {
        let entry = self.types.entry(ty);
        if !is_affected(entry) {
            return ty;
        }
        if let Some(&new) = done.get(&ty) {
            return new;
        }
        let new = rebuilt(ty, entry.ty.map_parts(|part| self.rebuild(part, is_affected, rebuilt, done)));
        if entry.is_large() {
            done.insert(ty, new);
        }
        new
    }

    /// Calls `f`, once or more, on each type parameter that occurs in `ty`.
    pub(crate) fn for_each_type_param(&self, ty: TypeId, mut f: impl FnMut(TypeId)) {
        let (mut pending, mut seen) = (SmallVec::<[TypeId; 8]>::from_elem(ty, 1), HashSet::new());
        while let Some(ty) = pending.pop() {
            let entry = self.types.entry(ty);
            match &entry.ty {
                Type::Param(_) => f(ty),
                _ if !entry.has_params || entry.is_large() && !seen.insert(ty) => {}
                other => other.for_each_part(|part| pending.push(part)),
            }
        }
    }
}
