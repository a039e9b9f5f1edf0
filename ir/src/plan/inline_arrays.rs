//! What `inline-arrays` costs. A slice of an inline array, or a pointer to an element, must hold the object
//! that the array lies in. So that object has to be on the heap, and a `ref` to it will not do.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Builtin, FuncId, Mode};

use super::fixpoint::Facts;
use super::tree::{Tree, Variable, base_of};
use super::{Cause, Param, Planner, Reason, Subject, Unit, packs, reversion};
use crate::Rule;

/// Whether a slice is used up where it stands, so that a span can serve.
pub(super) fn is_span(tree: &Tree, slice: &Expr) -> bool {
    let callee =
        tree.argument_of(slice).filter(|it| !tree.is_deferred(it.call)).map(|it| tree.info.mode(it.func.id));
    matches!(callee, Some(Mode::Builtin(Builtin::Copy | Builtin::Clear)))
        || packs::is_scanned(tree, slice)
        || packs::is_source(tree, slice)
}

impl<'p> Planner<'p> {
    /// The uses that need the owner of an array inside a variable, or inside what it points at, to be on the
    /// heap. One that follows from a method's receiver does so only if that takes a box.
    fn exposures(&self, tree: &Tree<'p>, var: &Variable<'p>) -> Vec<Reason> {
        let pointee = self.program.pointee(var.ty);
        if !self.program.nesting(pointee.unwrap_or(var.ty)).has_arrays {
            return Vec::new();
        }
        let exposure = |&mention: &&'p Expr| {
            let mut start = mention;
            if pointee.is_some() {
                start = tree.parent_expr(tree.parenthesized(mention))?;
                if matches!(start.kind, ExprKind::Slice { .. }) {
                    return (!is_span(tree, start)).then_some(Cause::InlineArray.at(start.span));
                }
                base_of(start)
                    .filter(|_| tree.method(start).is_none() && !tree.passes_embedded_pointer(start))?;
            }
            let place = tree.innermost_place(start);
            if let Some((selector, method)) = tree.pointer_method_on(place) {
                return Some(Cause::BoxMethod.at(selector.span).following(Subject::Receiver(method)));
            }
            let address = tree.address_of(place).filter(|it| reversion::destination(self, tree, it).is_err());
            let slice = tree.array_slice_of(place).filter(|slice| !is_span(tree, slice));
            address
                .map(|it| Cause::FieldAddress.at(it.span))
                .or(slice.map(|it| Cause::InlineArray.at(it.span)))
        };
        tree.mentions(var.object).iter().filter_map(exposure).collect()
    }

    /// Whether a variable must be on the heap for the sake of an array inside it. If it `is_freed`, all its
    /// addresses are known to be `ref`s.
    pub(super) fn exposes_inline_array(&self, tree: &Tree<'p>, var: &Variable<'p>, is_freed: bool) -> bool {
        let needs_heap = |reason: Reason| match reason.follows {
            Some(Subject::Receiver(method)) => !is_freed && self.receiver_reason(method).is_some(),
            _ => !is_freed || reason.cause == Cause::InlineArray,
        };
        self.rules.has(Rule::InlineArrays)
            && !tree.is_reference_like(var.ty)
            && self.exposures(tree, var).into_iter().any(needs_heap)
    }

    /// What inline arrays add to the facts about a receiver.
    pub(super) fn with_inline_arrays(&self, func: FuncId, facts: Facts<FuncId>) -> Facts<FuncId> {
        let (Facts::LeansOn(leans), true) = (&facts, self.rules.has(Rule::InlineArrays)) else {
            return facts;
        };
        let (tree, mut leans) = (&*self.tree(Unit::Func(func)), leans.clone());
        let receiver = tree.receiver();
        for reason in receiver.map(|var| self.exposures(tree, var)).unwrap_or_default() {
            match reason.follows {
                Some(Subject::Receiver(method)) => leans.push((method, reason)),
                _ => return Facts::Boxed(reason),
            }
        }
        Facts::LeansOn(leans)
    }

    /// The slice of an inline array that stops a parameter from being a `ref`. Any address has been judged.
    pub(super) fn inline_array_veto(&self, param: Param) -> Option<Reason> {
        let uses = self.rules.has(Rule::InlineArrays).then(|| self.uses_of(Subject::Param(param)))??;
        uses.iter().map(|used| used.reason).find(|reason| reason.cause == Cause::InlineArray)
    }
}
