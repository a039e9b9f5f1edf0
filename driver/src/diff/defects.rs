//! What goes wrong where a fix is missing, and whether the Go specification objects.

use zhbox_ir::Rule;

use super::Verdict;

/// Whether a fix only makes a choice as gc does, where the specification leaves it open.
pub(super) fn is_unspecified(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::FixNilTiming | Rule::FixEvaluationOrder | Rule::FixAppendGrowth | Rule::FixFloatConversion
    )
}

/// The verdict on a difference that has these causes.
pub(crate) fn verdict_on(causes: &[Rule]) -> Verdict {
    if causes.iter().all(|&cause| is_unspecified(cause)) { Verdict::Unspecified } else { Verdict::Diverges }
}

/// What the converted code does at a place where this cause does its harm.
pub fn defect(cause: Rule) -> &'static str {
    use Rule::*;
    match cause {
        FixArrayAssign => "this gives the array a new backing, and its slices and pointers keep the old one",
        FixRangeCopy => "this ranges over the array itself, so it sees the loop's writes",
        FixDeferArrays => "the array is not copied here, so the call sees later writes",
        FixInterfaceArrays => "the interface shares this array's backing",
        FixEmbeddedArrays => "this copy shares the arrays of its embedded fields",
        FixElementCopy | FixGenericCopy | FixArrayConversion => {
            "the copy made here shares its arrays with the original"
        }
        FixDefaultArrays => "this zero array has no backing, so its length is 0",
        FixLazyBacking => "the array's backing is made in a copy here, so writes to the slice are lost",
        FixConversionWrite => "writes to the whole array go to a copy of its header, made here",
        FixSpreadAlias | FixCopyBox | CopyBoxDefer => "writes go to a copy made here",
        FixCaptureCopy => "the function captures a copy made here",
        FixNilAddress => "nil has a second spelling, whose fields have addresses",
        FixNilTiming => "a nil pointer panics here before the later arguments have run",
        NaiveByref => "the pointer is not checked here, so the callee starts",
        FixElementAddress => "the index is not checked here",
        FixRangeNilArray => "this dereferences the pointer, although only the length is needed",
        FixLateReceiver => "the receiver is read when the call is made, and not here",
        FixIteratorPanic => "a panic in the iterator only ends this loop",
        FixNegativeShift => "a negative count is taken for a huge one",
        FixDivisionOverflow => ".NET throws here, and `recover` does not see it",
        FixFloatConversion => "this conversion saturates",
        FixUnsafeString => "the bytes are copied here",
        FixIntConstants => "C# takes the constant for an int32",
        FixEvaluationOrder => "this is evaluated from left to right, where gc makes the calls first",
        _ => "the rule makes its difference here",
    }
}
