//! Relations between types: implementation, assignability, convertibility and comparability.

use super::*;
use crate::Program;
use crate::limits::with_stack;

/// Why a type does not implement an interface.
pub(crate) enum Shortfall {
    MissingMethod(Symbol),
    AmbiguousMethod(Symbol),
    IsField(Symbol),
    PointerReceiver(Symbol),
    WrongMethodType { name: Symbol, have: TypeId, want: TypeId },
    NotComparable,
    NotInTypeSet,
}

impl Program {
    /// Whether `ty` implements `interface`.
    pub fn implements(&self, ty: TypeId, interface: TypeId) -> bool {
        self.interface(interface).is_some_and(|interface| self.shortfall(ty, interface, true).is_none())
    }

    /// What keeps `ty` out of the type set of `interface`. Unless `strict`, `comparable` admits interfaces.
    pub(crate) fn shortfall(&self, ty: TypeId, interface: &Interface, strict: bool) -> Option<Shortfall> {
        if interface.methods.is_empty() && !interface.is_constraint() || self.is_invalid(ty) {
            return None;
        }
        let own_terms = self.type_set(ty).map(|own| own.terms.as_deref());
        if matches!(own_terms, Some(Some([]))) {
            return None;
        }
        let is_listed = |allowed: &[Term]| match own_terms {
            Some(own) => own.is_some_and(|own| own.iter().all(|&term| terms::covers(self, allowed, term))),
            None => terms::covers(self, allowed, Term { tilde: false, ty }),
        };
        if !interface.terms.as_deref().is_none_or(is_listed) {
            return Some(Shortfall::NotInTypeSet);
        }
        self.missing_method(ty, interface, |have, want| have == want).or_else(|| {
            let is_comparable = || if strict { self.strictly_comparable(ty) } else { self.comparable(ty) };
            (interface.comparable && !is_comparable()).then_some(Shortfall::NotComparable)
        })
    }

    /// The first method of `interface` that `ty` lacks, with `matches` comparing the methods' types.
    pub(crate) fn missing_method(
        &self,
        ty: TypeId,
        interface: &Interface,
        mut matches: impl FnMut(TypeId, TypeId) -> bool,
    ) -> Option<Shortfall> {
        interface.methods.iter().find_map(|&InterfaceMethod { name, package, ty: want }| {
            Some(match self.find_member(ty, package, name) {
                Lookup::Missing if self.may_hide_members(ty) => return None,
                Lookup::Missing => Shortfall::MissingMethod(name),
                Lookup::Ambiguous => Shortfall::AmbiguousMethod(name),
                Lookup::Found(member) if !member.is_method() => Shortfall::IsField(name),
                Lookup::Found(member) if member.needs_address() => Shortfall::PointerReceiver(name),
                Lookup::Found(Member { ty: have, .. })
                    if matches(have, want) || self.is_invalid(have) || self.is_invalid(want) =>
                {
                    return None;
                }
                Lookup::Found(member) => Shortfall::WrongMethodType { name, have: member.ty, want },
            })
        })
    }

    /// Whether a value of type `from` can be assigned to a variable of type `to`. An untyped value other than
    /// `nil` counts as being of its default type.
    pub fn assignable(&self, from: TypeId, to: TypeId) -> bool {
        if from == TypeId::UNTYPED_NIL {
            return self.has_nil(to);
        }
        let from = if from == to { return true } else { from.defaulted() };
        if from == to || self.is_invalid(from) || self.is_invalid(to) {
            return true;
        }
        match (self.under(from), self.under(to)) {
            (_, Type::Interface(_)) if self.implements(from, to) => true,
            _ if self.has_name(from) && self.has_name(to) => false,
            (_, Type::Param(_)) => self.all_types(to, |to| self.assignable(from, to)),
            (Type::Param(_), _) => self.all_types(from, |from| self.assignable(from, to)),
            (Type::Chan { dir: ChanDir::Both, elem }, Type::Chan { elem: other, .. }) => elem == other,
            _ => self.underlying(from) == self.underlying(to),
        }
    }

    /// Whether a non-constant value of type `from` can be converted to `to`.
    pub fn convertible(&self, from: TypeId, to: TypeId) -> bool {
        self.assignable(from, to)
            || self.all_types(from, |from| {
                self.all_types(to, |to| {
                    self.converts_directly(from.defaulted(), to) || self.assignable(from, to)
                })
            })
    }

    fn converts_directly(&self, from: TypeId, to: TypeId) -> bool {
        use BasicKind::{Int32, String, Uint8, Uintptr, UnsafePointer};
        let alike = |x, y| self.without_tags(self.underlying(x)) == self.without_tags(self.underlying(y));
        if let (Type::Pointer(x), Type::Pointer(y)) = (self.ty(from), self.ty(to))
            && alike(*x, *y)
        {
            return true;
        }
        let is_real = |kind: &BasicKind| kind.is_integer() || kind.is_float();
        match (self.under(from), self.under(to)) {
            _ if alike(from, to) => true,
            (Type::Basic(UnsafePointer), Type::Pointer(_) | Type::Basic(Uintptr)) => true,
            (Type::Pointer(_) | Type::Basic(Uintptr), Type::Basic(UnsafePointer)) => true,
            (Type::Basic(x), Type::Basic(String)) => x.is_integer(),
            (Type::Basic(x), Type::Basic(y)) => is_real(x) && is_real(y) || x.is_complex() && y.is_complex(),
            (Type::Slice(elem), Type::Basic(String)) | (Type::Basic(String), Type::Slice(elem)) => {
                matches!(self.basic(*elem), Some(Uint8 | Int32))
            }
            (Type::Slice(elem), _) => self.array_behind(to).is_some_and(|(_, other)| other == *elem),
            _ => false,
        }
    }

    /// Whether `==` applies to two values of `ty`.
    pub fn comparable(&self, ty: TypeId) -> bool {
        let cache = &self.types.entry(ty).comparable;
        cache.get().copied().unwrap_or_else(|| {
            let answer = self.compares(ty, &|part| self.comparable(part), true);
            *cache.get_or_init(|| answer)
        })
    }

    /// Whether `==` applies and cannot panic.
    pub(crate) fn strictly_comparable(&self, ty: TypeId) -> bool {
        let entry = self.types.entry(ty);
        entry.strictly_comparable.get().copied().unwrap_or_else(|| {
            let answer = self.compares(ty, &|part| self.strictly_comparable(part), false);
            // While the terms of a constraint are being visited, an answer about its parameter is provisional.
            if entry.has_params { answer } else { *entry.strictly_comparable.get_or_init(|| answer) }
        })
    }

    fn compares(&self, ty: TypeId, part_compares: &dyn Fn(TypeId) -> bool, interfaces_do: bool) -> bool {
        with_stack(|| match self.under(ty) {
            Type::Basic(kind) => *kind != BasicKind::UntypedNil,
            Type::Pointer(_) | Type::Chan { .. } => true,
            Type::Interface(_) if interfaces_do => true,
            Type::Struct(_) | Type::Array { .. } if self.layout(ty).is_err() => true,
            Type::Struct(fields) => fields.iter().all(|field| part_compares(field.ty)),
            Type::Array { elem, .. } => part_compares(*elem),
            _ => self.type_set(ty).is_some_and(|set| set.comparable || self.terms_compare(set)),
        })
    }

    fn terms_compare(&self, set: &Interface) -> bool {
        thread_local! {
            /// A term may mention the parameter that it constrains, as in `[P struct{ f P }]`.
            static VISITING: std::cell::RefCell<Vec<Term>> = const { std::cell::RefCell::new(Vec::new()) };
        }
        let term_compares = |&term: &Term| {
            if VISITING.with_borrow(|visiting| visiting.contains(&term)) {
                return true;
            }
            VISITING.with_borrow_mut(|visiting| visiting.push(term));
            let answer = self.strictly_comparable(term.ty);
            VISITING.with_borrow_mut(Vec::pop);
            answer
        };
        set.terms.as_ref().is_some_and(|terms| terms.iter().all(term_compares))
    }
}
