//! Strings: literals, which are spans until something needs an `@string`; sums; and conversions.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::{Expr, ExprKind, NodeId};

use super::context::{Emit, TEXT, backing};
use super::{Lowering, declare};
use crate::Rule;
use crate::build::{Word, int};
use crate::layout::Class;
use crate::mir::{BinaryOp, Object, Operand};
use crate::plan::Text;

declare! {
    LITERAL "string-literal": "s := \"ab\", where it is not hoisted" => "@string s = \"ab\"u8;";
    SUM "concatenate": "a + b" => "a + b";
    TO_SLICE "string-to-slice": "[]byte(s), []rune(s)" => "slice<byte>(s), slice<rune>(s)";
    TO_STRING "to-string": "string(b), string(r)" => "((@string)b), ((@string)r)";
    PRINT "print": "println(a, b)" => "Console.Error.WriteLine(string.Join(\" \", new object[]{a, b}))";
}

/// The runtime library converts text of up to this length on the stack.
const STACK_TEXT: u64 = 256;
/// The most bytes that a rune takes.
const UTF_MAX: u64 = 4;

fn verdict<'p>(cx: &impl Lowering<'p>, node: NodeId) -> Text {
    cx.plan().map_or(Text::Free, |plan| plan.text(node))
}

/// Whether C# folds a constant expression as Go does.
pub fn is_folded<'p>(cx: &impl Lowering<'p>, constant: &Expr) -> bool {
    verdict(cx, constant.id) != Text::Computed
}

/// Whether a constant is hoisted into a field that holds it as `any`, so that an interface takes it as it is.
pub fn is_pre_boxed<'p>(cx: &impl Lowering<'p>, constant: &Expr) -> bool {
    verdict(cx, constant.id) == Text::PreBoxed
}

/// A constant string, or the declaration of one.
pub fn literal<'p>(cx: &mut impl Lowering<'p>, node: NodeId, bytes: &[u8]) {
    let verdict = verdict(cx, node);
    if matches!(verdict, Text::Paid | Text::Uncounted) && !bytes.is_empty() {
        let object = Object::Text { counted: verdict == Text::Paid };
        cx.bill(LITERAL, |cx| cx.charge_run(object, int(bytes.len() as u64)));
    }
}

/// The operand of a slice expression that is a literal, which is sliced as a span.
pub fn span_of<'p>(cx: &mut impl Lowering<'p>, literal: &'p Expr) -> Operand {
    cx.metering(false, |cx| cx.operand(literal))
}

/// The part of such a span that becomes a string.
pub fn part_of_span<'p>(cx: &mut impl Lowering<'p>, part: &Operand) {
    cx.bill(LITERAL, |cx| {
        let len = cx.word(part, Word::Len);
        cx.charge_unless_empty(TEXT, len);
    });
}

/// The argument of `panic`, if it is a literal. That goes in as a C# string, which the runtime library converts.
pub fn panic_literal<'p>(cx: &mut impl Lowering<'p>, arg: &'p Expr) -> Option<Operand> {
    let bytes =
        cx.info().constant(arg.id).filter(|_| matches!(arg.kind, ExprKind::Literal(_)))?.as_bytes()?;
    cx.bill(LITERAL, |cx| cx.charge_run(TEXT, int(bytes.len() as u64)));
    Some(span_of(cx, arg))
}

pub(super) fn is_view<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    cx.plan().is_some_and(|plan| plan.is_string_view(expr.id) || plan.is_string_view(expr.unparen().id))
}

/// The `sum` of these operands. The counter does not see one that is made from a view.
pub fn concatenate<'p>(cx: &mut impl Lowering<'p>, operands: &[&Expr], sum: &Operand) {
    cx.bill(SUM, |cx| {
        let counted = !operands.iter().any(|operand| is_view(cx, operand)) || cx.has(Rule::CountViewSums);
        let len = cx.word(sum, Word::Len);
        cx.charge_run(Object::Text { counted }, len);
    });
}

/// A literal that is converted to a named slice of bytes becomes an `@string` first, as it does for runes anyway.
pub fn literal_to_named_slice<'p>(cx: &mut impl Lowering<'p>, arg: &Expr, ty: TypeId) {
    let bytes = cx.info().constant(arg.id).and_then(|value| value.as_bytes());
    let is_span = matches!(arg.kind, ExprKind::Literal(_)) && verdict(cx, arg.id) == Text::Free;
    if let Some(bytes) = bytes.filter(|bytes| is_span && cx.is_named(ty) && !bytes.is_empty()) {
        cx.bill(LITERAL, |cx| cx.charge_run(TEXT, int(bytes.len() as u64)));
    }
}

/// `print` or `println`, which take objects and join their texts.
pub fn print<'p>(cx: &mut impl Lowering<'p>, values: &[Operand]) {
    cx.bill(PRINT, |cx| {
        cx.charge(Object::Opaque("the text that print makes".into()));
        if !values.is_empty() {
            cx.charge_references(values.len());
        }
        for value in values {
            let ty = cx.type_of(value);
            cx.charge_boxing(ty);
            if cx.layout(ty).class == Class::String {
                // At least a byte of UTF-16 for each two of UTF-8.
                let len = cx.word(value, Word::Len);
                cx.unless_zero(&len.clone(), |cx| {
                    let half = cx.binary(BinaryOp::Shr, len, int(1));
                    cx.charge_run(TEXT, half);
                });
            }
        }
    });
}

/// The `slice` of bytes or runes that a string was converted to.
pub fn to_slice<'p>(cx: &mut impl Lowering<'p>, string: &Operand, slice: &Operand) {
    let element = cx.elem(cx.type_of(slice));
    cx.bill(TO_SLICE, |cx| {
        let len = cx.word(slice, Word::Len);
        cx.charge_unless_empty(backing(element), len);
        if cx.layout(element).size > 1 {
            charge_scratch(cx, string, element, 1);
        }
    });
}

/// The `string` that the conversion `call` made of `source`.
pub fn to_string<'p>(cx: &mut impl Lowering<'p>, call: &Expr, source: &Operand, string: &Operand) {
    cx.bill(TO_STRING, |cx| {
        let element_size = cx.program().elem(cx.type_of(source)).map(|elem| cx.layout(elem).size);
        if element_size > Some(1) {
            charge_scratch(cx, source, TypeId::BYTE, UTF_MAX);
        }
        if !is_view(cx, call) {
            let len = cx.word(string, Word::Len);
            if element_size == Some(1) && cx.has(Rule::OneByteStrings) {
                let is_copied = cx.compare(BinaryOp::Gt, len.clone(), int(1));
                return cx.when(is_copied, |cx| cx.charge_run(TEXT, len));
            }
            cx.charge_unless_empty(TEXT, len);
        }
    });
}

/// Charges for the buffer in which long text is converted to or from runes.
fn charge_scratch<'p>(cx: &mut impl Lowering<'p>, source: &Operand, element: TypeId, per_element: u64) {
    let len = cx.word(source, Word::Len);
    let is_long = cx.compare(BinaryOp::Gt, len.clone(), int(STACK_TEXT));
    cx.when(is_long, |cx| {
        let count = cx.binary(BinaryOp::Mul, len, int(per_element));
        cx.charge_run(backing(element), count);
    });
}
