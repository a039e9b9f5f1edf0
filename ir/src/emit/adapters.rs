//! Adapters, and the other objects that depend on an interface's dynamic type.
//!
//! C# types implement interfaces by name. go2cs records each pair of type and interface that a package
//! converts between or declares, and generates code for it; any other pair is bridged at run time, at a higher
//! price.

use std::sync::OnceLock;

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::ExprKind;
use zhbox_frontend::types::{BasicKind, Member};
use zhbox_frontend::{PackageId, Program, Span, Type, TypeId};

use super::Emission;
use super::dynamic::{Holder, comparison};
use crate::Rule;
use crate::layout::Layouts;
use crate::mir::{Dynamic, Object, Site};
use crate::symbols::Symbols;

/// The conversions to interfaces that the lowering has met.
#[derive(Default)]
pub(super) struct Pairs {
    /// The packages that have been lowered whole, so that all of theirs are known.
    complete: HashSet<PackageId>,
    found: HashMap<TypeId, HashSet<(PackageId, TypeId)>>,
    /// Where each package first converts anything to an interface.
    first: HashMap<(PackageId, TypeId), Span>,
    /// Those of the function that is being lowered.
    pub unrecorded: Vec<(Span, TypeId, TypeId)>,
}

impl Pairs {
    /// Takes the places where a type is assigned to an interface.
    pub fn record(&mut self, program: &Program, pairs: &[(Span, TypeId, TypeId)]) {
        for &(span, ty, interface) in pairs.iter().filter(|pair| pair.0 != Span::NONE) {
            let pair = (program.file_package(span.file), interface);
            self.found.entry(ty).or_default().insert(pair);
            self.meet(pair, span);
        }
    }

    fn merge(&mut self, other: &Pairs) {
        for (&ty, pairs) in &other.found {
            self.found.entry(ty).or_default().extend(pairs);
        }
        for (&pair, &span) in &other.first {
            self.meet(pair, span);
        }
    }

    fn meet(&mut self, pair: (PackageId, TypeId), span: Span) {
        self.first.entry(pair).and_modify(|first| *first = span.min(*first)).or_insert(span);
    }
}

/// The conversions in a package's source. No rule changes them, so all runs of a program share them.
#[derive(Default)]
struct Written(OnceLock<Pairs>);

/// Lowers all of a package, which records its pairs.
pub type LowerWhole<'p> = fn(&mut Symbols<'p>, &mut Emission<'p>, PackageId);

impl<'p> Emission<'p> {
    /// What a site allocates for a value of this type, if it is a [`Dynamic`] one.
    pub fn dynamic_objects(
        &mut self,
        symbols: &Symbols<'p>,
        site: Site,
        ty: TypeId,
        lower_whole: LowerWhole<'p>,
    ) -> Option<Vec<Object>> {
        let (&Object::Dynamic(dynamic), span) = (&symbols.site(site).object, symbols.site(site).span) else {
            return None;
        };
        Some(Records { program: symbols.program, emission: self, lower_whole }.objects(dynamic, span, ty))
    }

    /// The interfaces that the package which declares `ty`, or its pointee, generates code for.
    fn recorded_at_home(
        &mut self,
        program: &'p Program,
        ty: TypeId,
        lower_whole: LowerWhole<'p>,
    ) -> Vec<TypeId> {
        let Some(package) = home(program, program.strip_pointer(ty).0) else { return Vec::new() };
        Records { program, emission: self, lower_whole }.complete(package);
        let pairs = self.pairs.found.get(&ty).into_iter().flatten();
        pairs.filter(|pair| pair.0 == package).map(|pair| pair.1).collect()
    }

    /// The same, whatever this module has lowered so far. Lowered code may depend on no more, as modules share it.
    pub(super) fn written_at_home(
        &mut self,
        program: &'p Program,
        ty: TypeId,
        lower_whole: LowerWhole<'p>,
    ) -> Vec<TypeId> {
        let so_far = std::mem::take(&mut self.pairs);
        let interfaces = self.recorded_at_home(program, ty, lower_whole);
        self.pairs = so_far;
        interfaces
    }

    /// The Go interfaces that the C# type for `ty` implements by name, or derives from.
    pub fn bases(&mut self, program: &'p Program, ty: TypeId, lower_whole: LowerWhole<'p>) -> Vec<TypeId> {
        let mut pending = embedded(program, ty);
        let has_methods =
            !program.is_interface(ty) && !program.strip_pointer(ty).1 && !program.method_set(ty).is_empty();
        if has_methods {
            pending.extend(self.recorded_at_home(program, ty, lower_whole));
        }
        let mut bases = Vec::new();
        while let Some(base) = pending.pop() {
            if !bases.contains(&base) {
                bases.push(base);
                pending.extend(embedded(program, base));
            }
        }
        bases
    }
}

/// The pairs of a program, each package's found on first need.
struct Records<'a, 'p> {
    program: &'p Program,
    emission: &'a mut Emission<'p>,
    lower_whole: LowerWhole<'p>,
}

impl Records<'_, '_> {
    fn objects(&mut self, dynamic: Dynamic, span: Span, ty: TypeId) -> Vec<Object> {
        let program = self.program;
        match dynamic {
            Dynamic::Equality => comparison(ty.as_basic().is_none_or(|kind| !is_compared_directly(kind))),
            Dynamic::Conversion { from } => {
                let package = program.file_package(span.file);
                self.complete(package);
                let is_known =
                    self.emission.pairs.first.get(&(package, from)).is_some_and(|&first| first < span);
                if is_known { Vec::new() } else { vec![Holder::InterfaceAdapter.object()] }
            }
            Dynamic::Assertion { interface } => {
                self.holder(ty, interface, span).map(Holder::object).into_iter().collect()
            }
            Dynamic::Call { interface, method } => match self.holder(ty, interface, span) {
                Some(Holder::ObjectShell) => reflective_call(program, method),
                _ => Vec::new(),
            },
            Dynamic::Unwrapping { interface }
                if program.pointee(ty).is_none() && !self.implements_by_name(ty, interface) =>
            {
                vec![Object::boxed(ty)]
            }
            Dynamic::Unwrapping { .. } => Vec::new(),
        }
    }

    /// What an assertion at `span` wraps around a `ty`, unless that implements the interface by name.
    fn holder(&mut self, ty: TypeId, interface: TypeId, span: Span) -> Option<Holder> {
        let program = self.program;
        let base = program.behind_pointer(ty);
        let own = program.packages().iter().filter(|&&id| !program.package(id).is_std).map(|&id| Some(id));
        let near = [home(program, base), home(program, interface), Some(program.file_package(span.file))];
        let packages: Vec<_> = near.into_iter().chain(own).collect();
        Some(match (base != ty, self.is_recorded(ty, interface, &packages)) {
            (true, true) => Holder::PointerAdapter,
            (true, false) => Holder::GenericShell(base),
            (false, _) if self.implements_by_name(ty, interface) => return None,
            (false, true) => Holder::ValueAdapter(ty),
            (false, false) if has_object_shell(program, interface) => Holder::ObjectShell,
            (false, false) => Holder::GenericShell(ty),
        })
    }

    /// Whether a type's own package makes it implement the interface, so that it needs no adapter.
    fn implements_by_name(&mut self, ty: TypeId, interface: TypeId) -> bool {
        let Some(package) = home(self.program, ty) else { return false };
        self.complete(package);
        let mut pairs = self.emission.pairs.found.get(&ty).into_iter().flatten();
        pairs.any(|&(recorder, recorded)| recorder == package && inherits(self.program, recorded, interface))
    }

    fn is_recorded(&mut self, ty: TypeId, interface: TypeId, packages: &[Option<PackageId>]) -> bool {
        packages.iter().flatten().any(|&package| {
            self.complete(package);
            self.emission.pairs.found.get(&ty).is_some_and(|pairs| pairs.contains(&(package, interface)))
        })
    }

    /// The pairs of a package's own functions, whichever of them the run has lowered already. They are lowered as if
    /// written by hand, which takes no plan.
    fn lower_apart(&mut self, package: PackageId) -> Pairs {
        let layouts =
            Layouts::new(self.program, self.emission.planner.has_at(Rule::InlineArrays, Span::NONE));
        let mut symbols = Symbols::new(self.program, layouts, Box::new(|_| true), Default::default());
        let so_far = std::mem::take(&mut self.emission.pairs);
        (self.lower_whole)(&mut symbols, self.emission, package);
        std::mem::replace(&mut self.emission.pairs, so_far)
    }

    fn complete(&mut self, package: PackageId) {
        if self.emission.pairs.complete.insert(package) {
            let written = self.program.memo::<Written>(package);
            let pairs = written.0.get_or_init(|| self.lower_apart(package));
            self.emission.pairs.merge(pairs);
            for (ty, interface) in own_pairs(self.program, package) {
                self.emission.pairs.found.entry(ty).or_default().insert((package, interface));
            }
        }
    }
}

/// The pairs that a package records without converting: its own types, with the interfaces that it exports.
fn own_pairs(program: &Program, package: PackageId) -> Vec<(TypeId, TypeId)> {
    let is_exported = |ty| program.type_name(ty).is_some_and(|name| name.is_exported());
    let declared = program.package_objects(package).iter().filter_map(|&object| {
        let ty = program.type_spec(object).map(|_| program.object_type(object))?;
        matches!(program.ty(ty), Type::Named(named) if named.object == object && named.args.is_empty())
            .then_some(ty)
    });
    let (mut interfaces, mut types): (Vec<_>, Vec<_>) = declared.partition(|&ty| program.is_interface(ty));
    interfaces.retain(|&ty| is_exported(ty) && method_count(program, ty) > 0);
    interfaces.retain(|&ty| program.interface(ty).is_some_and(|interface| !interface.is_constraint()));
    types.retain(|&ty| program.signature(ty).is_none());
    let mut pairs = Vec::new();
    for (&ty, &interface) in types.iter().flat_map(|ty| interfaces.iter().map(move |it| (ty, it))) {
        let (pointer, wanted) = (program.pointer_to(ty), program.method_set(interface));
        if !program.implements(pointer, interface) {
            continue;
        }
        // The generator forwards a method through one embedded field at most.
        let used = program.method_set(pointer).iter().filter(|it| wanted.iter().any(|w| w.name == it.name));
        let hops = used.map(|method| method.path.len()).max().unwrap_or(0);
        if hops <= 1 && program.implements(ty, interface) {
            pairs.push((ty, interface));
        }
        let is_sealed = wanted.iter().any(|method| method.package.is_some());
        if is_exported(ty) && hops <= usize::from(is_sealed) {
            pairs.push((pointer, interface));
        }
    }
    pairs
}

/// The shell of `error` is written by hand, and a variadic method's span cannot be boxed.
fn has_object_shell(program: &Program, interface: TypeId) -> bool {
    let is_variadic = |method: &Member| program.signature(method.ty).is_some_and(|it| it.variadic);
    interface != TypeId::ERROR && !program.method_set(interface).iter().any(is_variadic)
}

/// What an object shell boxes to call a method of this type.
fn reflective_call(program: &Program, method: TypeId) -> Vec<Object> {
    /// The most arguments that reflection takes beside the receiver, without a second array for all of them.
    const FEW_ARGUMENTS: u64 = 3;
    let signature = program.signature(method).expect("a method has one");
    let count = signature.params.len() as u64;
    let arrays = [(count > 0).then_some(count), (count > FEW_ARGUMENTS).then_some(count + 1)];
    let result = match signature.results[..] {
        [] => None,
        [only] => Some(only),
        _ => Some(program.tuple(&signature.results)),
    };
    let boxes = signature.params.iter().copied().chain(result).map(Object::boxed);
    arrays.into_iter().flatten().map(Object::References).chain(boxes).collect()
}

/// `bool` and the sized integers have no `==` operator for reflection to find.
fn is_compared_directly(kind: BasicKind) -> bool {
    kind.is_boolean()
        || kind.is_integer() && !matches!(kind, BasicKind::Int | BasicKind::Uint | BasicKind::Uintptr)
}

/// The package that declares a named type.
pub(super) fn home(program: &Program, ty: TypeId) -> Option<PackageId> {
    match program.ty(ty) {
        Type::Named(named) => program.object(named.object).package,
        _ => None,
    }
}

/// How go2cs converts one interface to another. It leaves the conversion to C# only if it knows that the
/// target is a direct base, and it learns an interface's bases as it goes through a package's files.
pub(super) enum Bridge {
    None,
    Adapter,
    /// An adapter, unless the package has earlier converted something to the source's type.
    UnlessMet,
}

pub(super) fn bridge(program: &Program, from: TypeId, to: TypeId, at: Span) -> Bridge {
    let is_declared_earlier = match program.ty(from) {
        Type::Named(named) => {
            home(program, from) == Some(program.file_package(at.file))
                && program.object(named.object).span < at
        }
        _ => false,
    };
    match embedded(program, from).contains(&to) {
        _ if from == to || method_count(program, to) == 0 => Bridge::None,
        is_embedded if is_declared_earlier && (is_embedded || is_structural_base(program, from, to)) => {
            Bridge::None
        }
        true => Bridge::UnlessMet,
        false => Bridge::Adapter,
    }
}

/// Whether the C# interface for `from` is, or derives from, the one for `to`.
pub(super) fn inherits(program: &Program, from: TypeId, to: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![from], HashSet::new());
    while let Some(base) = pending.pop() {
        if base == to || method_count(program, to) == 0 || is_structural_base(program, base, to) {
            return true;
        }
        pending.extend(embedded(program, base).into_iter().filter(|&it| seen.insert(it)));
    }
    false
}

/// An interface also derives from each smaller one that it satisfies among the exports of its package's imports.
fn is_structural_base(program: &Program, from: TypeId, to: TypeId) -> bool {
    let imports =
        home(program, from).into_iter().flat_map(|package| program.package(package).imports.values());
    home(program, to).is_some_and(|other| imports.copied().any(|id| id == other))
        && method_count(program, to) < method_count(program, from)
        && program.implements(from, to)
}

fn embedded(program: &Program, interface: TypeId) -> Vec<TypeId> {
    let Type::Named(named) = program.ty(interface) else { return Vec::new() };
    let Some(ExprKind::InterfaceType(members)) = program.type_spec(named.object).map(|spec| &spec.ty.kind)
    else {
        return Vec::new();
    };
    members
        .iter()
        .filter(|member| member.names.is_empty())
        .filter_map(|member| program.named_type(&member.ty))
        .collect()
}

fn method_count(program: &Program, interface: TypeId) -> usize {
    program.interface(interface).map_or(0, |interface| interface.methods.len())
}
