//! Fields and methods, declared or promoted: selector lookup and method sets.

use std::cmp::Ordering;

use hashbrown::{HashMap, HashSet};

use super::*;
use crate::Program;

/// The outcome of looking for a field or method.
pub(crate) enum Lookup {
    Found(Member),
    Ambiguous,
    Missing,
}

/// A type reached through embedded fields.
struct Embedded {
    ty: TypeId,
    path: SmallVec<[u32; 4]>,
    indirect: bool,
    /// Whether it is reached in several ways at this depth.
    repeated: bool,
}

impl Member {
    /// Whether this is a method, as opposed to a field.
    pub fn is_method(&self) -> bool {
        !matches!(self.kind, MemberKind::Field(_))
    }

    /// Whether this is a method that needs the address of the operand, and so is not in its method set.
    pub fn needs_address(&self) -> bool {
        !self.indirect && matches!(self.kind, MemberKind::Method { pointer_receiver: true, .. })
    }
}

impl Program {
    /// The methods declared on a named type, in source order.
    pub fn declared_methods(&self, ty: TypeId) -> &[FuncId] {
        let Type::Named(named) = self.ty(ty) else { return &[] };
        self.declaration(named.object).methods.get().map_or(&[], |methods| &methods.in_order)
    }

    /// The field or method `name`, as seen from `package`, of an addressable value of type `ty`.
    pub fn lookup_field_or_method(
        &self,
        ty: TypeId,
        package: Option<PackageId>,
        name: Symbol,
    ) -> Option<Member> {
        if let Lookup::Found(member) = self.find_member(ty, package, name) { Some(member) } else { None }
    }

    pub(crate) fn find_member(&self, ty: TypeId, package: Option<PackageId>, name: Symbol) -> Lookup {
        let package = package.filter(|_| !name.is_exported());
        let Some(root) = self.search_root(ty).filter(|_| !name.is_blank()) else { return Lookup::Missing };
        let is_named_pointer = root.indirect && self.has_name(ty);
        let found = match self.direct_member(&root, package, name) {
            Some(member) => Lookup::Found(member),
            None => self.promoted_member(root, package, name),
        };
        match found {
            Lookup::Found(member) if is_named_pointer && member.is_method() => Lookup::Missing,
            found => found,
        }
    }

    /// Whether an error in `ty`, or in a field that it embeds, may be why a member is missing.
    pub(crate) fn may_hide_members(&self, ty: TypeId) -> bool {
        let base = self.behind_pointer(ty);
        self.is_invalid(base)
            || self.fields(base).iter().any(|field| field.embedded && self.is_invalid(field.ty))
    }

    /// Where the search for a member of `ty` starts. A pointer to an interface has no members.
    fn search_root(&self, ty: TypeId) -> Option<Embedded> {
        let pointee = self.pointee(ty);
        if pointee.is_some_and(|pointee| matches!(self.under(pointee), Type::Interface(_) | Type::Param(_))) {
            return None;
        }
        Some(Embedded {
            ty: pointee.unwrap_or(ty),
            path: SmallVec::new(),
            indirect: pointee.is_some(),
            repeated: false,
        })
    }

    fn promoted_member(&self, root: Embedded, package: Option<PackageId>, name: Symbol) -> Lookup {
        let mut seen = HashSet::new();
        let mut level = self.next_level(&[root], &mut seen);
        while !level.is_empty() {
            let mut found =
                level.iter().filter_map(|at| Some((self.direct_member(at, package, name)?, at.repeated)));
            match (found.next(), found.next()) {
                (Some((member, false)), None) => return Lookup::Found(member),
                (Some(_), _) => return Lookup::Ambiguous,
                (None, _) => level = self.next_level(&level, &mut seen),
            }
        }
        Lookup::Missing
    }

    /// The types embedded in those of `level`, without any that a shallower level has.
    fn next_level(&self, level: &[Embedded], seen: &mut HashSet<TypeId>) -> Vec<Embedded> {
        let (mut next, mut places) = (Vec::<Embedded>::new(), HashMap::new());
        for outer in level {
            for (index, field) in self.fields(outer.ty).iter().enumerate().filter(|(_, field)| field.embedded)
            {
                let (ty, is_pointer) = self.strip_pointer(field.ty);
                if seen.insert(ty) {
                    places.insert(ty, next.len());
                    let path = outer.path.iter().copied().chain([index as u32]).collect();
                    next.push(Embedded {
                        ty,
                        path,
                        indirect: outer.indirect || is_pointer,
                        repeated: outer.repeated,
                    });
                } else if let Some(&place) = places.get(&ty) {
                    next[place].repeated = true;
                }
            }
        }
        // Ever-growing instances, as in `type T[P any] struct{ *T[[]P] }`, are an error reported elsewhere.
        next.retain(|at| {
            seen.len() <= crate::limits::MAX_EMBEDDED_INSTANCES || self.type_args(at.ty).is_empty()
        });
        next
    }

    fn direct_member(&self, at: &Embedded, package: Option<PackageId>, name: Symbol) -> Option<Member> {
        let (kind, ty) = self.declared_method(at.ty, package, name).or_else(|| match self.under(at.ty) {
            Type::Struct(fields) => {
                let index = fields.iter().position(|field| field.name == name && field.package == package)?;
                Some((MemberKind::Field(index as u32), fields[index].ty))
            }
            _ => {
                let methods = &self.type_set(at.ty)?.methods;
                let index =
                    methods.iter().position(|method| method.name == name && method.package == package)?;
                Some((MemberKind::InterfaceMethod(index as u32), methods[index].ty))
            }
        })?;
        Some(Member { name, package, path: at.path.clone(), indirect: at.indirect, holder: at.ty, ty, kind })
    }

    fn declared_method(
        &self,
        ty: TypeId,
        package: Option<PackageId>,
        name: Symbol,
    ) -> Option<(MemberKind, TypeId)> {
        let Type::Named(named) = self.ty(ty) else { return None };
        let func = *self.declaration(named.object).methods.get()?.by_name.get(&name)?;
        if !name.is_exported() && package != Some(self.func(func).package) {
            return None;
        }
        let header = self.func_header(func);
        let pointer_receiver = header.receiver.is_some_and(|receiver| self.strip_pointer(receiver).1);
        Some((MemberKind::Method { func, pointer_receiver }, self.subst(header.ty, &named.args)))
    }

    /// The method set, in the order of an interface's methods.
    pub fn method_set(&self, ty: TypeId) -> &[Member] {
        self.types.entry(ty).method_set.get_or_init(|| {
            let (mut methods, mut taken, mut seen) = (Vec::new(), HashSet::new(), HashSet::new());
            let is_named_pointer = self.pointee(ty).is_some() && self.has_name(ty);
            let mut level = Vec::from_iter(self.search_root(ty).filter(|_| !is_named_pointer));
            while !level.is_empty() {
                // A name belongs to the shallowest level that has it, and to nothing if that has it twice.
                let mut holders = HashMap::new();
                for at in &level {
                    for name in self.member_names(at.ty).filter(|name| !taken.contains(name)) {
                        holders
                            .entry(name)
                            .and_modify(|holder| *holder = None)
                            .or_insert((!at.repeated).then_some(at));
                    }
                }
                taken.extend(holders.keys().copied());
                let members = holders
                    .into_iter()
                    .filter_map(|((name, package), at)| self.direct_member(at?, package, name));
                methods.extend(members.filter(|member| member.is_method() && !member.needs_address()));
                level = self.next_level(&level, &mut seen);
            }
            methods.sort_by(|x, y| self.method_order((x.name, x.package), (y.name, y.package)));
            methods.into()
        })
    }

    /// The method of this name in the method set. `package` is present only for an unexported name.
    pub fn method_named(&self, ty: TypeId, name: Symbol, package: Option<PackageId>) -> Option<&Member> {
        let methods = self.method_set(ty);
        let found = methods.binary_search_by(|it| self.method_order((it.name, it.package), (name, package)));
        found.ok().map(|index| &methods[index])
    }

    /// The names of the fields and methods that `ty` has directly.
    fn member_names(&self, ty: TypeId) -> impl Iterator<Item = (Symbol, Option<PackageId>)> {
        let declared = self.declared_methods(ty).iter().map(|&func| self.func(func));
        let required = self.type_set(ty).into_iter().flat_map(|interface| &interface.methods);
        declared
            .map(|func| (func.name, (!func.name.is_exported()).then_some(func.package)))
            .chain(required.map(|method| (method.name, method.package)))
            .chain(self.fields(ty).iter().map(|field| (field.name, field.package)))
    }

    /// gc's order of methods.
    pub(crate) fn method_order(
        &self,
        x: (Symbol, Option<PackageId>),
        y: (Symbol, Option<PackageId>),
    ) -> Ordering {
        let key = |(name, package): (Symbol, Option<PackageId>)| {
            (
                !name.is_exported(),
                name.as_str(),
                package.map(|package| (&self.package(package).path, package)),
            )
        };
        key(x).cmp(&key(y))
    }
}
