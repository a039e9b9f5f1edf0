//! Walking and rebuilding types: substitution of type parameters, above all.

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
    fn map_parts(&self, f: impl Fn(TypeId) -> TypeId) -> Type {
        let mut copy = self.clone();
        let set = |part: &mut TypeId| *part = with_stack(|| f(*part));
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
        let entry = self.types.entry(ty);
        match &entry.ty {
            _ if !entry.has_params => ty,
            Type::Param(param) => replace(ty, param.index as usize),
            other => self.intern(other.map_parts(|part| self.replace_params(part, replace))),
        }
    }

    /// Calls `f` on each occurrence of a type parameter in `ty`.
    pub(crate) fn for_each_type_param(&self, ty: TypeId, f: &mut dyn FnMut(TypeId)) {
        match self.ty(ty) {
            Type::Param(_) => f(ty),
            _ if !self.has_type_params(ty) => {}
            other => other.for_each_part(|part| with_stack(|| self.for_each_type_param(part, f))),
        }
    }

    /// The type with its struct tags removed, as conversions see it.
    pub(super) fn without_tags(&self, ty: TypeId) -> TypeId {
        if !self.types.entry(ty).has_tags {
            return ty;
        }
        let mut bare = self.ty(ty).map_parts(|part| self.without_tags(part));
        if let Type::Struct(fields) = &mut bare {
            fields.iter_mut().for_each(|field| field.tag = Box::default());
        }
        self.intern(bare)
    }
}
