//! The limits on values. Converted code constructs, clones, hashes and compares a value part by part, and
//! emission spells that out. A few lines of Go can make a type with more parts than memory holds.

use zhbox_frontend::TypeId;

use super::Lowering;

/// The most structs and arrays inside each other.
const MAX_DEPTH: u32 = 200;
/// The most fields in a value, at every depth together.
const MAX_FIELDS: u32 = 50_000;

/// Whether a value is within the limits. If not, the caller must leave it whole, and the function is refused.
pub(super) fn can_take_apart<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    let nesting = cx.program().nesting(ty);
    let is_within = nesting.depth <= MAX_DEPTH && nesting.fields <= MAX_FIELDS;
    if !is_within {
        cx.emitted().past_limits.update(|first| first.or(Some(cx.code().span)));
    }
    is_within
}

/// Replaces the function's code with a refusal, if it has met such a value.
pub fn refuse_if_passed<'p>(cx: &mut impl Lowering<'p>) {
    if let Some(span) = cx.emitted().past_limits.get() {
        cx.code_mut().start_again();
        let feature = format!(
            "a value past the limit of {MAX_DEPTH} nested structs and arrays, or of {MAX_FIELDS} fields"
        );
        cx.at(span, |cx| cx.unsupported(&feature));
    }
}
