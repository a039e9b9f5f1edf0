//! What go2cs's C# does for each Go operation: what it allocates, how it misbehaves, and which rules change either.
//!
//! The lowering says what Go code means, and calls the functions here by name. Under `go`, and in code that
//! go2cs writes by hand, there is no plan: they charge nothing, and do as Go does. A file has one family of
//! operations, and opens with their Go and their C#.
//!
//! Only this module and the plan can read a rule. The planner is a private field of [`Emission`], and the
//! lowering, the VM and the cost model are given neither it nor a rule set.

mod adapters;
pub(crate) mod addresses;
pub(crate) mod arrays;
mod assumptions;
pub(crate) mod bounds;
pub(crate) mod boxes;
pub(crate) mod calls;
mod context;
pub(crate) mod defers;
mod doubts;
mod dynamic;
pub(crate) mod equality;
pub(crate) mod floats;
pub(crate) mod forwarding;
pub(crate) mod funcs;
pub(crate) mod headers;
pub(crate) mod identity;
pub(crate) mod interfaces;
mod jit;
pub(crate) mod keys;
pub(crate) mod limits;
pub(crate) mod literals;
pub(crate) mod loops;
pub(crate) mod maps;
pub(crate) mod nil;
pub(crate) mod numbers;
pub(crate) mod order;
pub(crate) mod overloads;
pub(crate) mod overwriting;
mod pins;
pub(crate) mod promotion;
pub(crate) mod proxies;
pub(crate) mod refs;
mod reinterpret;
pub(crate) mod replacements;
mod semantics;
pub(crate) mod slices;
pub(crate) mod stack;
pub(crate) mod startup;
pub(crate) mod strings;
pub(crate) mod unsafe_ops;
mod verdicts;
pub(crate) mod work;

use std::sync::Arc;

use zhbox_frontend::Program;

pub(crate) use self::context::{Frame, Lowering};
pub use self::doubts::DISTRUST;
pub use self::dynamic::usual_cases;
pub use self::semantics::{Library, Semantics};
use crate::instruments::Instruments;
use crate::mir::{FuncInfo, Function, Operation};
use crate::plan::{Ownership, Planner, Unit, has_interface_keys};
use crate::rules::Memo;
use crate::symbols::{HandOwned, Lowered};

/// Declares a family's operations, each as `CONSTANT "name": "Go" => "C#";`.
macro_rules! declare {
    ($($constant:ident $name:literal: $go:literal => $csharp:literal;)*) => {
        $(
            #[doc = concat!("`", $go, "` becomes `", $csharp, "`.")]
            pub(super) const $constant: &crate::mir::Operation =
                &crate::mir::Operation { name: $name, go: $go, csharp: $csharp };
        )*
        pub(super) const OPERATIONS: &[&crate::mir::Operation] = &[$($constant),*];
    };
}
use declare;

/// The operations, by family.
pub const FAMILIES: &[(&str, &[&Operation])] = &[
    ("Boxes", boxes::OPERATIONS),
    ("Arrays", arrays::OPERATIONS),
    ("Literals", literals::OPERATIONS),
    ("Slices", slices::OPERATIONS),
    ("Named and generic containers", headers::OPERATIONS),
    ("Strings", strings::OPERATIONS),
    ("Maps", maps::OPERATIONS),
    ("Keys", keys::OPERATIONS),
    ("Interfaces", interfaces::OPERATIONS),
    ("Type arguments", proxies::OPERATIONS),
    ("Equality", equality::OPERATIONS),
    ("Calls", calls::OPERATIONS),
    ("Func values", funcs::OPERATIONS),
    ("`defer` and `go`", defers::OPERATIONS),
    ("`range`", loops::OPERATIONS),
    ("`unsafe`", unsafe_ops::OPERATIONS),
    ("Pins", pins::OPERATIONS),
    ("The runtime library", replacements::OPERATIONS),
    ("The stack", stack::OPERATIONS),
    ("Work", work::OPERATIONS),
];

/// Every operation.
pub fn all_operations() -> impl Iterator<Item = &'static Operation> {
    FAMILIES.iter().flat_map(|(_, operations)| operations.iter().copied())
}

/// What emission knows of a whole program.
pub(crate) struct Emission<'p> {
    pub instruments: Option<&'p dyn Instruments>,
    pub counts_operations: bool,
    planner: &'p dyn verdicts::Verdicts,
    /// Whether the rules are Go itself, which has no plan and no bill.
    is_go: bool,
    pairs: adapters::Pairs,
}

impl<'p> Emission<'p> {
    pub fn new(planner: &'p Planner<'_>) -> Self {
        let (is_go, pairs) = (planner.rules().is_go(), adapters::Pairs::default());
        Emission { instruments: None, counts_operations: false, planner, is_go, pairs }
    }

    /// Whether a run must tell apart the objects that interfaces hold, as .NET does to find a key.
    pub fn keeps_identities(&self, program: &Program) -> bool {
        !self.is_go && has_interface_keys(program)
    }

    pub fn hand_owned(&self) -> HandOwned<'p> {
        let (planner, is_go) = (self.planner, self.is_go);
        Box::new(move |func| !is_go && planner.ownership(func) != Ownership::Converted)
    }

    /// Whether a function follows go2cs's emission, as opposed to Go itself or hand-written C#.
    pub fn converts(&self, func: &FuncInfo) -> bool {
        !self.is_go && !func.hand_owned
    }

    /// What `lower` makes, unless one of its `versions` is what these rules would come to.
    pub fn lower_once(
        &mut self,
        versions: &Memo<Lowered>,
        lower: impl FnOnce(&mut Self) -> Function,
    ) -> Arc<Function> {
        let planner = self.planner;
        let lowered = versions.get_or_init(planner.reader(), || {
            self.consult_layouts();
            let function = Arc::new(lower(self));
            Lowered { function, pairs: std::mem::take(&mut self.pairs.unrecorded) }
        });
        self.pairs.record(planner.program(), &lowered.pairs);
        lowered.function.clone()
    }

    /// The state in which to emit a function, from the source of `unit` if it has any.
    pub fn frame(&self, func: &FuncInfo, unit: Option<Unit>) -> Frame<'p> {
        static NO_SOURCE: std::sync::LazyLock<crate::plan::BodyPlan> =
            std::sync::LazyLock::new(Default::default);
        let plan = self.converts(func).then(|| unit.map_or(&*NO_SOURCE, |unit| self.planner.body(unit)));
        let stack =
            plan.and(unit).map(|it| stack::Stack::new(self.planner.slots(it), self.planner.appends(it)));
        Frame { stack: stack.unwrap_or_default(), ..Frame::new(plan) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn no_two_operations_share_a_name() {
        let names: BTreeSet<_> = super::all_operations().map(|operation| operation.name).collect();
        assert_eq!(names.len(), super::all_operations().count());
    }
}
