//! Assigning to what holds arrays. go2cs installs the value's headers and leaves the old backings behind, until
//! `fix-array-assign` copies into those.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::Expr;

use super::context::Emit;
use super::{Lowering, arrays};
use crate::Rule;
use crate::build::int;
use crate::layout::Class;
use crate::mir::{BinaryOp, Operand, Place, Rvalue};

/// Whose the assigned value is, which says what an array without a backing takes from it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// Nothing else will read it, so its backing is taken over.
    Given,
    /// It stays in use, so it is cloned.
    Shared,
}

/// Assigns a value that nothing else will read.
pub fn assign<'p>(cx: &mut impl Lowering<'p>, place: Place, value: Operand) {
    if arrays::has_backings(cx, place.ty) && !cx.lacks(Rule::FixArrayAssign) {
        let source = cx.spill(value);
        overwrite(cx, place, source, Source::Given);
    } else {
        cx.store(place, value);
    }
}

/// Whether `expr` is assigned to a `ty` straight from its own storage, with no clone in between.
pub fn needs_no_clone<'p>(cx: &impl Lowering<'p>, expr: &Expr, ty: TypeId) -> bool {
    cx.is_converted()
        && arrays::has_backings(cx, ty)
        && arrays::is_cloned_when_read(cx, expr)
        && cx.has(Rule::FixArrayAssign)
}

/// Assigns such an expression.
pub fn assign_from<'p>(cx: &mut impl Lowering<'p>, place: Place, expr: &'p Expr) {
    // The two may overlap, or the first write may move the source.
    let copy = arrays::unbilled_clone(cx, expr);
    let copy = cx.spill(copy);
    cx.at(expr.span, |cx| overwrite(cx, place, copy, Source::Shared));
}

/// Assigns as Go does, into the backings that the destination has.
pub(super) fn overwrite<'p, L: Lowering<'p>>(cx: &mut L, to: Place, from: Place, source: Source) {
    match cx.layout(to.ty).class {
        Class::Backed { elem, len } => {
            let old = cx.load(to.clone());
            let is_empty = cx.compare_zero(BinaryOp::Eq, &old);
            let install = |cx: &mut L| {
                let value = match source {
                    Source::Given => cx.load(from.clone()),
                    Source::Shared => arrays::clone(cx, from.clone()),
                };
                let value = cx.retype(value, to.ty);
                cx.store(to.clone(), value);
            };
            let assign_elements = |cx: &mut L| {
                let runs = [cx.spill(old), arrays::header(cx, from.clone())];
                let data = cx.read(runs[1].clone());
                // C#'s default header has no elements to give.
                let has_none = cx.compare_zero(BinaryOp::Eq, &data);
                cx.either(has_none, install, |cx| overwrite_run(cx, runs, int(len), elem, source));
            };
            cx.either(is_empty, install, assign_elements);
        }
        Class::Struct if arrays::has_backings(cx, to.ty) => {
            for index in 0..cx.program().fields(to.ty).len() {
                overwrite(cx, cx.field(to.clone(), index), cx.field(from.clone(), index), source);
            }
        }
        _ => cx.assign(to, Rvalue::Load(from)),
    }
}

/// The same for each element of a run, from that of a second. One that holds arrays goes through a box.
pub(super) fn overwrite_run<'p>(
    cx: &mut impl Lowering<'p>,
    runs: [Place; 2],
    count: Operand,
    elem: TypeId,
    source: Source,
) {
    cx.repeat(count, |cx, index| {
        if cx.is_metered() && arrays::needs_clone(cx, elem) {
            cx.bill(arrays::CLONE, |cx| cx.charge_boxing(elem));
        }
        let [to, from] = runs.map(|first| cx.unchecked(first, index.clone(), elem));
        overwrite(cx, to, from, source);
    });
}
