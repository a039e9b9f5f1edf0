//! Which package-level variables live in a box. Only the declaring package's own code decides.

use zhbox_frontend::ast::ExprKind;
use zhbox_frontend::{ObjectId, VarKind};

use super::tree::{Tree, is_index_on};
use super::{Cause, Planner, Reason};

/// A use that needs the address of a package-level variable.
pub(super) struct AddressedGlobal {
    var: ObjectId,
    reason: Reason,
}

impl Planner<'_> {
    /// Why a package-level variable is boxed, if it is.
    pub(super) fn global_reason(&self, var: ObjectId) -> Option<Reason> {
        self.global_reasons(var).next()
    }

    pub(super) fn global_reasons(&self, var: ObjectId) -> impl Iterator<Item = Reason> {
        let object = self.program.object(var);
        let is_production = self.is_production(object.span.file);
        // go2cs looks for `&` in the package's tests when it converts the package, and for nothing else.
        let counts = move |reason: &Reason| {
            let file = self.program.file(reason.span.file);
            !is_production || !file.is_replacement && (!file.is_test || reason.cause == Cause::AddressTaken)
        };
        (object
            .package
            .into_iter()
            .flat_map(|package| self.package(package).units_containing(object.name.as_str())))
        .flat_map(|unit| &self.summary(unit).addressed_globals)
        .filter(move |addressed| addressed.var == var && counts(&addressed.reason))
        .map(|addressed| addressed.reason)
    }
}

pub(super) fn addressed_globals(tree: &Tree) -> Vec<AddressedGlobal> {
    let names = tree.exprs().filter(|expr| expr.as_ident().is_some());
    let addressed = names.filter_map(|name| {
        let var = tree.info.object(name.id)?;
        tree.program.object(var).var_kind().filter(|&kind| kind == VarKind::Global)?;
        let is_step = |child, parent| tree.is_field(parent) || is_index_on(child, parent);
        let place = tree.climb(name, |child, it| is_step(child, it) || matches!(it.kind, ExprKind::Paren(_)));
        let value = tree.climb(name, |child, it| is_step(child, it) && !tree.is_pointer(child));
        let reason = match tree.address_of(place) {
            Some(address) => Cause::AddressTaken.at(address.span),
            None => Cause::PointerMethod.at(tree.call_on(tree.pointer_method_on(value)?.0)?.span),
        };
        Some(AddressedGlobal { var, reason })
    });
    addressed.collect()
}
