//! What a rules file assumes to cost nothing, or to be paid only once. Nothing verifies it.

use zhbox_frontend::ObjectId;

use super::Lowering;
use super::context::Emit;
use crate::Kind;
use crate::mir::{Object, Site};
use crate::rules::{AssumedCost, Assumption};

/// Emits what makes an object. `emit` gets the site to charge, unless the object is assumed to be free.
pub(super) fn with_site<'p, L: Lowering<'p>>(
    cx: &mut L,
    object: Object,
    subject: Option<ObjectId>,
    emit: impl Fn(&mut L, Option<Site>),
) {
    let mut assumptions = cx.planner().assumptions_at(cx.code().span);
    let (program, operation) = (cx.program(), cx.emitted().operation.name);
    assumptions.retain(|it| object.is_made() && it.selects(operation, || object.describe(program)));
    let emit_assuming = |cx: &mut L, assumptions: &[&Assumption]| {
        let site = less(object.clone(), assumptions).map(|object| cx.site(object, subject));
        emit(cx, site);
    };
    let always: Vec<_> = assumptions.iter().copied().filter(|it| it.cost == AssumedCost::Free).collect();
    if always.len() == assumptions.len() {
        return emit_assuming(cx, &always);
    }
    let is_first = cx.is_first_time();
    cx.either(is_first, |cx| emit_assuming(cx, &always), |cx| emit_assuming(cx, &assumptions));
}

/// What is left of an object without the kinds that these assumptions select.
fn less(object: Object, assumptions: &[&Assumption]) -> Option<Object> {
    let kinds: Vec<Kind> = assumptions.iter().map(|it| it.kind).collect::<Option<_>>()?;
    match object.kind() {
        _ if kinds.is_empty() => Some(object),
        Some(kind) => (!kinds.contains(&kind)).then_some(object),
        None => Some(Object::Without(kinds, Box::new(object))),
    }
}
