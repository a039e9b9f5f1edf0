//! Work that allocates nothing, counted under `count-work`: bounds checks, and elements copied one at a time.

use super::context::Emit;
use super::{Lowering, declare};
use crate::Rule;
use crate::layout::Class;
use crate::mir::{Object, Operand, Place, Work};

declare! {
    INDEX "index": "s[i]" => "s[i], which checks i as Go does, and the CLR then against the backing";
    NATIVE_COPY "copy-native": "copy(dst, src), in native memory" => "a loop over two spans";
}

fn counts_work<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.is_metered() && cx.has(Rule::CountWork)
}

/// The bounds checks of an index into `container`.
pub fn index<'p>(cx: &mut impl Lowering<'p>, container: &Place) {
    if !counts_work(cx) {
        return;
    }
    let is_checked_twice = match cx.layout(container.ty).class {
        Class::Slice | Class::String => !cx.has(Rule::SingleBoundsCheck),
        class => !matches!(class, Class::Array { .. }),
    };
    cx.bill(INDEX, |cx| {
        cx.charge(Object::Work(Work::BoundsCheck));
        if is_checked_twice {
            cx.charge(Object::Work(Work::BoundsCheck));
        }
    });
}

/// The loop of a `copy` from or to native memory.
pub(super) fn copy_native<'p>(cx: &mut impl Lowering<'p>, to: &Operand, from: &Operand, count: &Operand) {
    if counts_work(cx) && cx.has(Rule::NativeSlices) && !cx.has(Rule::SpanCopy) {
        let is_native = cx.runtime("touchesNative", [to.clone(), from.clone()]).remove(0);
        let each = [Work::ElementCopy, Work::BoundsCheck, Work::BoundsCheck].map(Object::Work);
        cx.when(is_native, |cx| {
            cx.bill(NATIVE_COPY, |cx| {
                cx.repeat(count.clone(), |cx, _| each.into_iter().for_each(|it| cx.charge(it)))
            });
        });
    }
}
