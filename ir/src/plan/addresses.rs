//! The expressions that make a box of their own, and why no `ref` can stand for it.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Span, VarKind};

use super::package::UnitPlan;
use super::tree::{Tree, address_operand, base_of};
use super::typing::Method;
use super::{BodyPlan, Cause, Passing, Planner, Reason, Subject, reversion};

/// `&p.f`, `&s[i]`, `&T{…}`, `new(T)`, or a method's selector that takes such an address.
pub(super) struct Address {
    pub span: Span,
    /// What is addressed.
    pub place: Span,
    pub reason: Reason,
    /// The furthest end of this address and of those before it.
    reach: u32,
}

impl Planner<'_> {
    /// The innermost address that contains a span, or else the method selector that a call starts with.
    pub(super) fn address_at(&self, span: Span) -> Option<&Address> {
        let addresses = self.addresses(self.package(self.program.file_package(span.file)).unit_at(span)?);
        let started = &addresses[..addresses.partition_point(|it| it.span.start <= span.start)];
        let here = &started[started.partition_point(|it| it.span.start < span.start)..];
        let mut around = started.iter().rev().take_while(|it| it.reach >= span.end);
        // Of those that start together the longest comes first, so this prefers the span itself.
        here.iter().find(|it| span.contains(it.span)).or_else(|| around.find(|it| it.span.contains(span)))
    }

    /// In source order, each before those inside it.
    pub(super) fn addresses<'a>(&self, unit: &'a UnitPlan) -> &'a [Address] {
        unit.addresses.get_or_init(|| {
            let (tree, plan) = (&Tree::new(self.program, unit.unit), self.body(unit.unit));
            let mut reach = 0;
            let address = |expr| {
                let (place, reason) = match tree.is_new(expr) {
                    true => (expr, Cause::New.at(expr.span)),
                    false => explicit(self, tree, plan, expr).or_else(|| implicit(self, tree, expr))?,
                };
                reach = expr.span.end.max(reach);
                Some(Address { span: expr.span, place: place.span, reason, reach })
            };
            tree.exprs().filter(|expr| plan.form(expr.id).is_none()).filter_map(address).collect()
        })
    }
}

fn explicit<'p>(
    planner: &Planner,
    tree: &Tree<'p>,
    plan: &BodyPlan,
    address: &'p Expr,
) -> Option<(&'p Expr, Reason)> {
    let place = address_operand(address)?.unparen();
    // The address of a variable is the variable's box, which the variable answers for.
    if tree.info.object(place.id).is_some() {
        return None;
    }
    let argument =
        tree.climb(address, |_, it| matches!(it.kind, ExprKind::Paren(_)) || tree.is_conversion(it));
    let reason = match plan.argument(argument.id).map(|argument| argument.passing) {
        Some(Passing::Fallback) => Cause::Fallback.at(address.span),
        Some(Passing::Deferred) | None => reversion::destination(planner, tree, address).err()?,
        Some(_) => return None,
    };
    Some((place, reason))
}

fn implicit<'p>(planner: &Planner, tree: &Tree<'p>, selector: &'p Expr) -> Option<(&'p Expr, Reason)> {
    let (Method::Pointer(func), place) = (tree.method(selector)?, base_of(selector)?) else { return None };
    let is_promoted = !tree.info.selection(selector.id)?.member.path.is_empty();
    if !is_promoted && (tree.is_pointer(place) || place.unparen().as_ident().is_some()) {
        return None;
    }
    if planner.receiver_reason(func).is_some() {
        return Some((place, Cause::BoxMethod.at(selector.span).following(Subject::Receiver(func))));
    }
    // A method that takes a `ref` still gets a field box where its owner is reached through a box.
    let mut owners = std::iter::successors(Some(place), |it| base_of(it).filter(|_| tree.is_field(it)));
    let owner = owners.find(|it| tree.is_pointer(it) || !tree.is_field(it))?;
    let is_boxed = match tree.info.object(owner.id).and_then(|it| tree.program.object(it).var_kind()) {
        Some(VarKind::Global) => true,
        Some(VarKind::Param | VarKind::Receiver) => false,
        _ => tree.is_pointer(owner),
    };
    is_boxed.then_some((place, Cause::PointerMethod.at(selector.span)))
}
