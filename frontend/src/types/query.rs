//! The structure of a type: underlying and core types, type sets, and views of each kind of type.

use super::*;
use crate::Program;

impl Program {
    /// The structure of a type.
    #[inline]
    pub fn ty(&self, ty: TypeId) -> &Type {
        &self.types.entry(ty).ty
    }

    /// The underlying type. A type parameter is its own.
    #[inline]
    pub fn underlying(&self, ty: TypeId) -> TypeId {
        if ty.as_basic().is_some() {
            return ty;
        }
        let entry = self.types.entry(ty);
        match &entry.ty {
            Type::Named(named) => entry.underlying.get_or(|| self.expand(named)),
            _ => ty,
        }
    }

    fn expand(&self, named: &Named) -> TypeId {
        self.subst(self.declared_underlying(named.object), &named.args)
    }

    /// The structure of the underlying type.
    #[inline]
    pub fn under(&self, ty: TypeId) -> &Type {
        self.ty(self.underlying(ty))
    }

    /// Whether `ty` is a type parameter.
    #[inline]
    pub fn is_type_param(&self, ty: TypeId) -> bool {
        ty.as_basic().is_none() && matches!(self.ty(ty), Type::Param(_))
    }

    /// Whether `ty` is built from something erroneous, so that further errors about it would be noise.
    pub(crate) fn is_invalid(&self, ty: TypeId) -> bool {
        self.types.entry(ty).has_invalid || self.underlying(ty) == TypeId::INVALID
    }

    /// The constraint of a type parameter: an interface, named or not.
    pub fn constraint(&self, param: TypeId) -> TypeId {
        let Type::Param(TypeParam { object, .. }) = *self.ty(param) else { return TypeId::ANY };
        let written = self.written_constraint(object);
        match self.under(written) {
            Type::Interface(_) => written,
            Type::Basic(BasicKind::Invalid) => TypeId::ANY,
            _ => {
                let terms = Some([Term { tilde: false, ty: written }].into());
                self.intern(Type::Interface(Interface { terms, ..Interface::default() }))
            }
        }
    }

    /// The interface underlying `ty`, or that of a type parameter's constraint.
    pub(crate) fn type_set(&self, ty: TypeId) -> Option<&Interface> {
        self.interface(if self.is_type_param(ty) { self.constraint(ty) } else { ty })
    }

    /// The types that a type parameter's constraint lists. Absent if it lists none.
    pub(crate) fn terms(&self, param: TypeId) -> Option<&[Term]> {
        self.type_set(param)?.terms.as_deref().filter(|terms| !terms.is_empty())
    }

    /// Whether `test` holds for `ty` or, if it is a type parameter, for each type that it allows.
    #[inline]
    pub(crate) fn all_types(&self, ty: TypeId, mut test: impl FnMut(TypeId) -> bool) -> bool {
        match self.is_type_param(ty) {
            true => self.terms(ty).is_some_and(|terms| terms.iter().all(|term| test(term.ty))),
            false => test(ty),
        }
    }

    /// Whether all the types that `ty` stands for are basic and pass `test`.
    #[inline]
    pub(crate) fn all_basic(&self, ty: TypeId, test: impl Fn(BasicKind) -> bool) -> bool {
        self.all_types(ty, |ty| self.basic(ty).is_some_and(&test))
    }

    /// The one underlying type of all the types that a type parameter allows; else the underlying type.
    pub fn core_type(&self, ty: TypeId) -> Option<TypeId> {
        self.common_type(ty, |x, y| match (self.ty(x), self.ty(y)) {
            (Type::Chan { dir, elem }, Type::Chan { dir: other_dir, elem: other }) if elem == other => {
                match (dir, other_dir) {
                    (ChanDir::Both, _) => Some(y),
                    (_, ChanDir::Both) => Some(x),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    /// Like the core type, but a mixture of strings and byte slices counts as `string`.
    pub(crate) fn core_string(&self, ty: TypeId) -> Option<TypeId> {
        let is_bytes = |ty| ty == TypeId::STRING || *self.ty(ty) == Type::Slice(TypeId::BYTE);
        self.common_type(ty, |x, y| (is_bytes(x) && is_bytes(y)).then_some(TypeId::STRING))
    }

    #[inline]
    fn common_type(
        &self,
        ty: TypeId,
        reconcile: impl Fn(TypeId, TypeId) -> Option<TypeId>,
    ) -> Option<TypeId> {
        if !self.is_type_param(ty) {
            return Some(self.underlying(ty));
        }
        let mut types = self.terms(ty)?.iter().map(|term| self.underlying(term.ty));
        let first = types.next()?;
        types.try_fold(first, |x, y| if x == y { Some(x) } else { reconcile(x, y) })
    }

    /// The structure of the core type.
    pub(crate) fn core(&self, ty: TypeId) -> Option<&Type> {
        self.core_type(ty).map(|core| self.ty(core))
    }

    /// The basic type underlying `ty`.
    #[inline]
    pub fn basic(&self, ty: TypeId) -> Option<BasicKind> {
        self.underlying(ty).as_basic()
    }

    /// The function type underlying `ty`.
    pub fn signature(&self, ty: TypeId) -> Option<&Signature> {
        if let Type::Func(signature) = self.under(ty) { Some(signature) } else { None }
    }

    /// The fields of the struct underlying `ty`; none for other types.
    pub fn fields(&self, ty: TypeId) -> &[Field] {
        if let Type::Struct(fields) = self.under(ty) { fields } else { &[] }
    }

    /// The interface underlying `ty`. A type parameter is not an interface.
    pub fn interface(&self, ty: TypeId) -> Option<&Interface> {
        if let Type::Interface(interface) = self.under(ty) { Some(interface) } else { None }
    }

    /// Whether an interface underlies `ty`.
    pub fn is_interface(&self, ty: TypeId) -> bool {
        self.interface(ty).is_some()
    }

    /// What the pointer underlying `ty` points to.
    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        if let Type::Pointer(elem) = self.under(ty) { Some(*elem) } else { None }
    }

    /// What a selector or an index reaches into: the pointee of a pointer, and otherwise `ty` itself.
    pub fn behind_pointer(&self, ty: TypeId) -> TypeId {
        match self.under(ty) {
            Type::Pointer(elem) => *elem,
            _ => ty,
        }
    }

    /// The element of an underlying pointer, slice, array, map or channel.
    pub fn elem(&self, ty: TypeId) -> Option<TypeId> {
        match *self.under(ty) {
            Type::Pointer(elem) | Type::Slice(elem) | Type::Array { elem, .. } => Some(elem),
            Type::Map { value: elem, .. } | Type::Chan { elem, .. } => Some(elem),
            _ => None,
        }
    }

    /// The length and element of an array, or of the array that a pointer points to.
    pub fn array_behind(&self, ty: TypeId) -> Option<(u64, TypeId)> {
        match *self.under(self.behind_pointer(ty)) {
            Type::Array { len, elem } => Some((len, elem)),
            _ => None,
        }
    }

    /// `T` and true for the unnamed pointer `*T`; else `ty` and false.
    pub fn strip_pointer(&self, ty: TypeId) -> (TypeId, bool) {
        if let Type::Pointer(elem) = self.ty(ty) { (*elem, true) } else { (ty, false) }
    }

    /// The name of a defined type.
    pub fn type_name(&self, ty: TypeId) -> Option<Symbol> {
        if let Type::Named(named) = self.ty(ty) { Some(self.object(named.object).name) } else { None }
    }

    /// The type arguments of a named type; none for other types.
    pub fn type_args(&self, ty: TypeId) -> &[TypeId] {
        if let Type::Named(named) = self.ty(ty) { &named.args } else { &[] }
    }

    /// Whether `ty` is predeclared, defined or a type parameter, as opposed to a type literal.
    pub fn has_name(&self, ty: TypeId) -> bool {
        matches!(self.ty(ty), Type::Basic(_) | Type::Named(_) | Type::Param(_))
    }

    /// Whether `nil` is a value of `ty`.
    pub fn has_nil(&self, ty: TypeId) -> bool {
        self.all_types(ty, |ty| match self.under(ty) {
            Type::Basic(kind) => *kind == BasicKind::UnsafePointer,
            Type::Array { .. } | Type::Struct(_) | Type::Tuple(_) => false,
            _ => true,
        })
    }
}

impl Interface {
    /// Whether no type at all satisfies the interface.
    pub fn is_empty_set(&self) -> bool {
        self.terms.as_deref().is_some_and(<[Term]>::is_empty)
    }

    /// Whether the interface can only be a constraint.
    pub fn is_constraint(&self) -> bool {
        self.terms.is_some() || self.comparable
    }
}
