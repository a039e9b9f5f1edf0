//! Which variables lose their box because their address goes only to `ref` parameters.

use zhbox_frontend::Type;
use zhbox_frontend::ast::{Expr, ExprKind};

use super::ref_params::{method_param, whole_place};
use super::tree::{Origin, Tree, Variable, address_operand};
use super::typing::is_in_pack;
use super::{Cause, Param, Planner, Reason, Subject, Unit, arguments, bit_casts};

/// What keeps the box of a variable whose address is used: it reverts if nothing does. `None` if its address
/// is not used, or if go2cs does not consider it.
pub(super) fn obstacles(planner: &Planner, tree: &Tree, var: &Variable) -> Option<Vec<Reason>> {
    let is_considered = match var.origin {
        Origin::Receiver => false,
        Origin::Param(_) => var.owner.is_some() || !tree.is_plain_pointer(var.ty),
        _ => true,
    };
    if !is_considered || !matches!(tree.unit, Unit::Func(_)) || !planner.is_production(tree.span_of(var).file)
    {
        return None;
    }
    let mut uses =
        tree.mentions(var.object).iter().filter_map(|it| address_use(planner, tree, it)).peekable();
    uses.peek()?;
    Some(uses.filter_map(Result::err).collect())
}

/// Whether the variable's address goes to a `ref` parameter, or to one that could become one.
pub(super) fn keeps_an_address(planner: &Planner, tree: &Tree, var: &Variable) -> bool {
    let mut uses = tree.mentions(var.object).iter().filter_map(|it| address_use(planner, tree, it));
    uses.any(|used| used.err().is_none_or(|obstacle| obstacle.follows.is_some()))
}

/// Whether a mention's use of the address has a `ref` form, if it uses the address.
fn address_use<'p>(planner: &Planner, tree: &Tree<'p>, mention: &'p Expr) -> Option<Result<(), Reason>> {
    if bit_casts::read_of(planner, tree, mention).is_some() {
        return None;
    }
    let place = whole_place(tree, mention);
    if let Some((selector, _)) = tree.pointer_method_on(place) {
        return Some(Err(Cause::PointerMethod.at(selector.span)));
    }
    let parent = tree.parent_expr(place)?;
    if matches!(&parent.kind, ExprKind::Slice { base, .. } if base.id == place.id) {
        return matches!(tree.under(place), Type::Array { .. })
            .then_some(Err(Cause::ArraySliced.at(parent.span)));
    }
    address_operand(parent)?;
    Some(match tree.context(mention.id).literal {
        Some(_) => Err(Cause::AddressInLiteral.at(parent.span)),
        None => destination(planner, tree, parent),
    })
}

/// Follows `&x` to where it goes, which must be a `ref` parameter.
pub(super) fn destination<'p>(planner: &Planner, tree: &Tree<'p>, address: &'p Expr) -> Result<(), Reason> {
    let kept = |cause: Cause| cause.at(address.span);

    let mut pointer = tree.parenthesized(address);
    if let Some(conversion) = tree.conversion_of(pointer) {
        let Type::Pointer(target) = *tree.program.ty(tree.type_of(conversion)) else {
            return Err(kept(Cause::AddressUnsafe));
        };
        if !address_operand(address)
            .is_some_and(|it| arguments::shares_header(tree, tree.type_of(it), target))
        {
            return Err(kept(Cause::AddressReinterpreted));
        }
        pointer = tree.parenthesized(conversion);
    }
    let argument = tree.argument_of(pointer).ok_or(kept(Cause::AddressEscapes))?;
    if tree.is_conversion(argument.call) {
        return Err(kept(Cause::AddressConvertedTwice));
    } else if matches!(pointer.kind, ExprKind::Paren(_)) {
        return Err(kept(Cause::AddressParenthesized));
    } else if tree.is_deferred(argument.call) {
        return Err(kept(Cause::AddressDeferred));
    }
    let Some((func, signature)) = tree.declared_callee(argument.func) else {
        return Err(Reason { follows: method_param(tree, argument), ..kept(Cause::AddressToOther) });
    };
    if is_in_pack(signature, argument.index) {
        Err(kept(Cause::AddressInPack))
    } else if planner.is_ref_param(func, argument.index) {
        Ok(())
    } else {
        Err(kept(Cause::AddressToBox).following(Subject::Param(Param { func, index: argument.index })))
    }
}
