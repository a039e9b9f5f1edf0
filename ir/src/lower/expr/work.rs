//! Work that allocates nothing, counted under `count-work`: bounds checks, and elements copied one at a time.

use crate::Rule;
use crate::layout::Class;
use crate::lower::Lowerer;
use crate::mir::{Object, Operand, Place, Work};

impl Lowerer<'_, '_> {
    fn counts_work(&self) -> bool {
        self.is_metered() && self.has(Rule::CountWork)
    }

    /// The runtime library checks an index as Go does, and the CLR then checks it against the backing.
    pub(super) fn count_bounds_checks(&mut self, container: &Place) {
        if self.counts_work() {
            let checks = match self.layout(container.ty).class {
                Class::Slice | Class::String if self.has(Rule::SingleBoundsCheck) => 1,
                Class::Array { .. } => 1,
                _ => 2,
            };
            (0..checks).for_each(|_| self.charge(Object::Work(Work::BoundsCheck)));
        }
    }

    /// A `copy` from or to native memory is a loop over two spans.
    pub(super) fn count_native_copy(&mut self, to: &Operand, from: &Operand, count: &Operand) {
        if self.counts_work() && self.has(Rule::NativeSlices) && !self.has(Rule::SpanCopy) {
            let is_native = self.runtime("touchesNative", [to.clone(), from.clone()]).remove(0);
            let each = [Work::ElementCopy, Work::BoundsCheck, Work::BoundsCheck];
            self.when(is_native, |this| {
                this.repeat(count.clone(), |this, _| {
                    each.into_iter().for_each(|work| this.charge(Object::Work(work)))
                });
            });
        }
    }
}
