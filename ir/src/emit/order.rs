//! The order of evaluation, where Go's specification leaves it open and C#'s does not.

use zhbox_frontend::FuncId;

use super::context::Emit;
use super::{Lowering, refs};
use crate::Rule;

/// Whether a statement goes from left to right, where gc would make its calls first.
pub fn is_left_to_right<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.lacks(Rule::FixEvaluationOrder)
}

/// Whether the calls among a call's arguments are made before any `ref` argument checks its pointer.
pub fn calls_before_refs<'p>(cx: &impl Lowering<'p>, callee: Option<FuncId>, arity: usize) -> bool {
    cx.is_converted()
        && (0..arity).any(|index| refs::takes_ref(cx, callee, index))
        && cx.has(Rule::FixNilTiming)
}

/// Whether an assignment finds its storage, with all its checks, before it evaluates the right side.
pub fn finds_storage_first<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.is_converted()
}
