//! `bit-casts`: the reads `*(*U)(unsafe.Pointer(&x))` that need no address of `x`.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::BasicKind;

use super::Planner;
use super::tree::Tree;
use crate::Rule;

/// The dereference that reads the bits of the variable that `mention` names, if it is emitted as a cast.
pub(super) fn read_of<'p>(planner: &Planner, tree: &Tree<'p>, mention: &Expr) -> Option<&'p Expr> {
    let address = tree.address_of(mention)?;
    let conversion = |expr| tree.conversion_of(tree.parenthesized(expr));
    let untyped = conversion(address).filter(|it| tree.type_of(it) == TypeId::UNSAFE_POINTER)?;
    let read = tree.parent_expr(tree.parenthesized(conversion(untyped)?))?;
    let whole = tree.parenthesized(read);
    let is_read = matches!(read.kind, ExprKind::Star(_))
        && tree.assignment_to(whole).is_none()
        && tree.address_of(whole).is_none();
    let is_cast = is_read && width(tree.type_of(mention))? == width(tree.type_of(read))?;
    (is_cast && planner.has_at(Rule::BitCasts, address.span)).then_some(read)
}

/// The size of a predeclared number that has the same size on every target.
fn width(ty: TypeId) -> Option<u64> {
    let is_sized = !matches!(ty.as_basic()?, BasicKind::Int | BasicKind::Uint | BasicKind::Uintptr);
    ty.as_basic().filter(|kind| is_sized && (kind.is_integer() || kind.is_float())).map(BasicKind::size)
}
