//! What the catalogue says of a difference's causes: what goes wrong, and whether the Go specification objects.

use zhbox_ir::Rule;

use super::Verdict;

/// The verdict on a difference that has these causes.
pub(crate) fn verdict_on(causes: &[Rule]) -> Verdict {
    let is_unspecified = causes.iter().all(|cause| cause.declaration().is_unspecified);
    if is_unspecified { Verdict::Unspecified } else { Verdict::Diverges }
}

/// What the converted code does at a place where this cause does its harm.
pub fn defect(cause: Rule) -> &'static str {
    match cause.declaration().defect {
        "" => "the rule makes its difference here",
        defect => defect,
    }
}
