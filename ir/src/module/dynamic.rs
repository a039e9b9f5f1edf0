//! Sites whose objects depend on an interface's dynamic type.
//!
//! C# types implement interfaces by name. go2cs records each pair of type and interface that a package
//! converts between, and generates code for it; any other pair is bridged at run time, at a higher price.

use hashbrown::HashSet;
use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::BasicKind;
use zhbox_frontend::{PackageId, Program, Span, Type, TypeId};

use super::Module;
use crate::mir::{Dynamic, Object, Site};

/// The conversions to interfaces that the lowering has met.
#[derive(Default)]
pub(super) struct Pairs {
    /// The packages that have been lowered whole, so that all of theirs are known.
    complete: HashSet<PackageId>,
    found: hashbrown::HashMap<TypeId, HashSet<(PackageId, TypeId)>>,
}

impl Module<'_> {
    pub(crate) fn record_pair(&mut self, span: Span, ty: TypeId, interface: TypeId) {
        self.pairs.found.entry(ty).or_default().insert((self.program.file_package(span.file), interface));
    }

    /// What a site allocates for a value of this type, if it is a [`Dynamic`] one.
    pub fn dynamic_objects(&mut self, site: Site, ty: TypeId) -> Option<Vec<Object>> {
        let (Object::Dynamic(dynamic), span) = (self.site(site).object.clone(), self.site(site).span) else {
            return None;
        };
        let program = self.program;
        let base = program.pointee(ty).unwrap_or(ty);
        let class = |name, arguments: &[TypeId]| vec![Object::class(name, arguments)];
        Some(match dynamic {
            Dynamic::Equality => {
                let has_operator = ty.as_basic().is_none_or(|kind| !is_compared_directly(kind));
                let names = ["equality-lookup"].into_iter().chain(has_operator.then_some("equality-call"));
                names.map(|name| Object::class(name, &[])).collect()
            }
            Dynamic::Assertion { interface } => {
                let mut packages = vec![
                    home(program, base),
                    home(program, interface),
                    Some(program.file_package(span.file)),
                ];
                packages.extend(
                    program.packages().iter().filter(|&&id| !program.package(id).is_std).map(|&id| Some(id)),
                );
                match (base != ty, self.is_recorded(ty, interface, &packages)) {
                    (true, true) => class("pointer-adapter", &[]),
                    (true, false) => class("generic-shell", &[base]),
                    (false, _) if self.implements_by_name(ty, interface) => Vec::new(),
                    (false, true) => class("value-adapter", &[ty]),
                    (false, false) => class("object-shell", &[]),
                }
            }
            Dynamic::Unwrapping { interface } if base == ty && !self.implements_by_name(ty, interface) => {
                vec![Object::boxed(ty)]
            }
            Dynamic::Unwrapping { .. } => Vec::new(),
        })
    }

    /// Whether a type's own package makes it implement the interface, so that it needs no adapter.
    fn implements_by_name(&mut self, ty: TypeId, interface: TypeId) -> bool {
        let Some(package) = home(self.program, ty) else { return false };
        self.complete(package);
        let mut pairs = self.pairs.found.get(&ty).into_iter().flatten();
        pairs.any(|&(recorder, recorded)| recorder == package && inherits(self.program, recorded, interface))
    }

    fn is_recorded(&mut self, ty: TypeId, interface: TypeId, packages: &[Option<PackageId>]) -> bool {
        packages.iter().flatten().any(|&package| {
            self.complete(package);
            self.pairs.found.get(&ty).is_some_and(|pairs| pairs.contains(&(package, interface)))
        })
    }

    fn complete(&mut self, package: PackageId) {
        if self.pairs.complete.insert(package) {
            for func in self.members(package) {
                self.function(func);
            }
        }
    }
}

/// `bool` and the sized integers have no `==` operator for reflection to find.
fn is_compared_directly(kind: BasicKind) -> bool {
    kind.is_boolean()
        || kind.is_integer() && !matches!(kind, BasicKind::Int | BasicKind::Uint | BasicKind::Uintptr)
}

/// The package that declares a named type.
fn home(program: &Program, ty: TypeId) -> Option<PackageId> {
    match program.ty(ty) {
        Type::Named(named) => program.object(named.object).package,
        _ => None,
    }
}

/// Whether the C# interface for `from` is, or derives from, the one for `to`. It derives from those that it
/// embeds, and from any smaller one that it satisfies among the exports of its package's imports.
pub(crate) fn inherits(program: &Program, from: TypeId, to: TypeId) -> bool {
    let methods = |ty| program.interface(ty).map_or(0, |interface| interface.methods.len());
    if from == to || methods(to) == 0 {
        return true;
    }
    let (Type::Named(named), Some(package)) = (program.ty(from), home(program, from)) else { return false };
    if !program.implements(from, to) {
        return false;
    }
    let is_imported = home(program, to)
        .is_some_and(|other| program.package(package).imports.values().any(|&id| id == other));
    let embeds = |definition: &Expr| match &definition.kind {
        ExprKind::InterfaceType(members) => {
            members.iter().filter(|member| member.names.is_empty()).any(|member| {
                program.named_type(&member.ty).is_some_and(|embedded| inherits(program, embedded, to))
            })
        }
        _ => false,
    };
    is_imported && methods(to) < methods(from)
        || program.type_spec(named.object).is_none_or(|spec| embeds(&spec.ty))
}
