//! The expressions that make a box of their own, and why no `ref` can stand for it.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Span, VarKind};

use super::package::UnitPlan;
use super::tree::{Tree, address_operand, base_of};
use super::typing::Method;
use super::{BodyPlan, Cause, Passing, Planner, Reason, Subject, arguments, reversion};

/// `&p.f`, `&s[i]`, `&T{…}`, `new(T)`, or a method's selector that takes such an address.
pub(super) struct Address {
    pub span: Span,
    /// What is addressed.
    pub place: Span,
    pub reason: Reason,
    /// What would make a box here even if all that `reason` follows from took a `ref`.
    pub also: Option<Reason>,
    /// The furthest end of this address and of those before it.
    reach: u32,
}

/// What is addressed, the reason, and any other.
type Found<'p> = (&'p Expr, Reason, Option<Reason>);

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
        unit.addresses.get_or_init(&self.rules, || {
            let (tree, plan) = (&*self.tree(unit.unit), self.body(unit.unit));
            let mut reach = 0;
            let address = |expr| {
                let (place, reason, also) = match tree.is_new(expr) {
                    true => (expr, Cause::New.at(expr.span), None),
                    false => explicit(self, tree, plan, expr).or_else(|| implicit(self, tree, expr))?,
                };
                reach = expr.span.end.max(reach);
                Some(Address { span: expr.span, place: place.span, reason, also, reach })
            };
            tree.exprs().filter(|expr| plan.form(expr.id).is_none()).filter_map(address).collect()
        })
    }
}

fn explicit<'p>(planner: &Planner, tree: &Tree<'p>, plan: &BodyPlan, address: &'p Expr) -> Option<Found<'p>> {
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
    let falls_back = reason.follows.is_some() && arguments::would_fall_back(planner, tree, argument);
    Some((place, reason, falls_back.then(|| Cause::Fallback.at(place.span))))
}

fn implicit<'p>(planner: &Planner, tree: &Tree<'p>, selector: &'p Expr) -> Option<Found<'p>> {
    let (Method::Pointer(func), place) = (tree.method(selector)?, base_of(selector)?) else { return None };
    let is_promoted = !tree.info.selection(selector.id)?.member.path.is_empty();
    if !is_promoted && (tree.is_pointer(place) || place.unparen().as_ident().is_some()) {
        return None;
    }
    let of_owner = is_reached_through_box(tree, place).then(|| Cause::PointerMethod.at(selector.span));
    match planner.receiver_reason(func) {
        Some(_) => {
            Some((place, Cause::BoxMethod.at(selector.span).following(Subject::Receiver(func)), of_owner))
        }
        None => Some((place, of_owner?, None)),
    }
}

/// A method that takes a `ref` still gets a field box where its owner is reached through a box.
fn is_reached_through_box(tree: &Tree, place: &Expr) -> bool {
    let mut owners = std::iter::successors(Some(place), |it| base_of(it).filter(|_| tree.is_field(it)));
    owners.find(|it| tree.is_pointer(it) || !tree.is_field(it)).is_some_and(|owner| {
        match tree.info.object(owner.id).and_then(|it| tree.program.object(it).var_kind()) {
            Some(VarKind::Global) => true,
            Some(VarKind::Param | VarKind::Receiver) => false,
            _ => tree.is_pointer(owner),
        }
    })
}
