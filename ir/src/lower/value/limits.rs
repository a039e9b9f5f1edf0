//! The limits on values. Converted code constructs, clones, hashes and compares a value part by part, and the
//! lowering spells that out. A few lines of Go can make a type with more parts than memory holds.

use zhbox_frontend::TypeId;

use crate::lower::Lowerer;

/// The most structs and arrays inside each other.
const MAX_DEPTH: u32 = 200;
/// The most fields in a value, at every depth together.
const MAX_FIELDS: u32 = 50_000;

impl Lowerer<'_, '_> {
    /// Whether a value is within the limits. If not, the caller must leave it whole, and the function is refused.
    pub(in crate::lower) fn can_take_apart(&self, ty: TypeId) -> bool {
        let nesting = self.program.nesting(ty);
        let is_within = nesting.depth <= MAX_DEPTH && nesting.fields <= MAX_FIELDS;
        if !is_within {
            self.frame.past_limits.update(|first| first.or(Some(self.span)));
        }
        is_within
    }

    /// Replaces the function's code with a refusal, if it has met such a value.
    pub(in crate::lower) fn refuse_if_past_limits(&mut self) {
        if let Some(span) = self.frame.past_limits.get() {
            self.code.start_again();
            self.span = span;
            self.unsupported(&format!(
                "a value past the limit of {MAX_DEPTH} nested structs and arrays, or of {MAX_FIELDS} fields"
            ));
        }
    }
}
