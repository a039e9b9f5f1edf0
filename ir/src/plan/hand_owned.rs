//! The code that go2cs writes by hand or lists by name, as `hand_owned.txt` records it.

use std::sync::LazyLock;

use hashbrown::HashMap;
use zhbox_frontend::{FuncId, PackageId, Program, Symbol};

use super::{Ownership, Planner};
use crate::Rule;

/// From a kind, a package and a name to the operating systems for which the entry holds.
static ENTRIES: LazyLock<HashMap<[&str; 3], &str>> = LazyLock::new(|| {
    let mut entries = HashMap::new();
    for line in include_str!("hand_owned.txt").lines().filter(|line| !line.starts_with('#')) {
        if let [kind, systems, package, ref names @ ..] = line.split(' ').collect::<Vec<_>>()[..] {
            entries.extend(names.iter().map(|&name| ([kind, package, name], systems)));
        }
    }
    entries
});

impl Planner<'_> {
    /// Who writes a function's C#.
    pub fn ownership(&self, func: FuncId) -> Ownership {
        let known = self.ownerships.read().expect("no holder panics").get(&func).copied();
        let (ownership, basis) = known.unwrap_or_else(|| {
            let found = self.rules.track(|| self.listed_ownership(func));
            *self.ownerships.write().expect("no holder panics").entry(func).or_insert(found)
        });
        self.rules.rely_on(basis);
        ownership
    }

    fn listed_ownership(&self, func: FuncId) -> Ownership {
        let declared = self.program.func(func);
        let is_listed = |kind, name: &str| self.is_listed(kind, declared.package, name);
        let is_displaced = || match receiver_type_name(self.program, func) {
            Some(ty) => is_listed("type", ty) || is_listed("func", &format!("{ty}.{}", declared.name)),
            None => is_listed("func", declared.name.as_str()),
        };
        let is_overlap_test =
            || is_listed("overlap", declared.name.as_str()) && self.rules.has(Rule::HandOverlaps);
        if is_listed("file", self.file_name(func)) {
            Ownership::HandOwnedFile
        } else if is_displaced() || is_overlap_test() || self.is_gate(func) || self.is_span_leaf(func) {
            Ownership::Displaced
        } else {
            Ownership::Converted
        }
    }

    /// Whether `gate-fields` writes a method by hand.
    pub(super) fn is_gate(&self, func: FuncId) -> bool {
        self.is_listed_method("gate", func) && self.rules.has(Rule::GateFields)
    }

    /// Whether a method that is written by hand has a `ref` form.
    pub(super) fn has_hand_written_primary(&self, func: FuncId) -> bool {
        self.is_gate(func) || self.is_listed_method("primary", func) && self.rules.has(Rule::BindPublished)
    }

    /// Whether `pack-overloads` writes a function by hand.
    pub(super) fn is_span_leaf(&self, func: FuncId) -> bool {
        let declared = self.program.func(func);
        self.is_listed("span", declared.package, declared.name.as_str())
            && self.rules.has(Rule::PackOverloads)
    }

    /// Whether `leaf-params` gives a function `ref` parameters.
    pub(super) fn is_storage_leaf(&self, func: FuncId) -> bool {
        let declared = self.program.func(func);
        self.program.func_decl(func).body.is_none()
            && self.is_listed("leaves", declared.package, self.file_name(func))
            && self.has_in(Rule::LeafParams, func)
    }

    fn file_name(&self, func: FuncId) -> &str {
        let path = &self.program.file(self.program.func(func).file).path;
        path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub(super) fn is_listed_method(&self, kind: &str, func: FuncId) -> bool {
        let declared = self.program.func(func);
        receiver_type_name(self.program, func)
            .is_some_and(|ty| self.is_listed(kind, declared.package, &format!("{ty}.{}", declared.name)))
    }

    /// The same for a function or a method.
    pub(super) fn is_listed_function(&self, kind: &str, func: FuncId) -> bool {
        let declared = self.program.func(func);
        match self.program.func_header(func).receiver {
            Some(_) => self.program.package(declared.package).is_std && self.is_listed_method(kind, func),
            None => self.is_listed(kind, declared.package, declared.name.as_str()),
        }
    }

    pub(super) fn is_listed(&self, kind: &str, package: PackageId, name: &str) -> bool {
        let package = self.program.package(package);
        let systems = package.is_std.then(|| ENTRIES.get(&[kind, package.path.as_str(), name]).copied());
        systems.flatten().is_some_and(|systems| systems.split(',').any(|os| os == "*" || os == self.goos))
    }
}

/// The name of the type that declares a method.
pub(super) fn receiver_type_name(program: &Program, func: FuncId) -> Option<&'static str> {
    let receiver = program.func_header(func).receiver?;
    program.type_name(program.strip_pointer(receiver).0).map(Symbol::as_str)
}
