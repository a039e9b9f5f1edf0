//! All that emission asks of the plan. As a trait object it also hides the planner's own lifetime.

use zhbox_frontend::{FuncId, InitId, ObjectId, PackageId, Program, Span};

use crate::plan::{Appends, BodyPlan, Ownership, Planner, Receiver, Slots, Unit};
use crate::rules::{Assumption, Reader, Rule};

pub(super) trait Verdicts {
    fn program(&self) -> &Program;
    fn reader(&self) -> &Reader;
    fn has_at(&self, rule: Rule, span: Span) -> bool;
    fn assumptions_at(&self, span: Span) -> Vec<&Assumption>;
    fn takes_ref(&self, func: FuncId, index: usize) -> bool;
    fn receiver(&self, func: FuncId) -> Receiver;
    fn takes_ref_receiver(&self, func: FuncId) -> bool;
    fn returns_receiver(&self, func: FuncId) -> bool;
    fn is_boxed_global(&self, var: ObjectId) -> bool;
    fn ownership(&self, func: FuncId) -> Ownership;
    fn inlines_header(&self, func: FuncId) -> bool;
    fn body(&self, unit: Unit) -> &BodyPlan;
    fn has_slots(&self) -> bool;
    fn slots(&self, unit: Unit) -> Option<&Slots>;
    fn appends(&self, unit: Unit) -> Option<&Appends>;
    fn initializer_order(&self, package: PackageId) -> Vec<InitId>;
    fn dormant_initializers(&self, package: PackageId) -> Vec<InitId>;
}

impl Verdicts for Planner<'_> {
    fn program(&self) -> &Program {
        Planner::program(self)
    }

    fn reader(&self) -> &Reader {
        Planner::reader(self)
    }

    fn has_at(&self, rule: Rule, span: Span) -> bool {
        Planner::has_at(self, rule, span)
    }

    fn assumptions_at(&self, span: Span) -> Vec<&Assumption> {
        Planner::assumptions_at(self, span)
    }

    fn takes_ref(&self, func: FuncId, index: usize) -> bool {
        Planner::takes_ref(self, func, index)
    }

    fn takes_ref_receiver(&self, func: FuncId) -> bool {
        Planner::takes_ref_receiver(self, func)
    }

    fn returns_receiver(&self, func: FuncId) -> bool {
        Planner::returns_receiver(self, func)
    }

    fn receiver(&self, func: FuncId) -> Receiver {
        Planner::receiver(self, func)
    }

    fn is_boxed_global(&self, var: ObjectId) -> bool {
        Planner::is_boxed_global(self, var)
    }

    fn ownership(&self, func: FuncId) -> Ownership {
        Planner::ownership(self, func)
    }

    fn inlines_header(&self, func: FuncId) -> bool {
        Planner::inlines_header(self, func)
    }

    fn body(&self, unit: Unit) -> &BodyPlan {
        Planner::body(self, unit)
    }

    fn has_slots(&self) -> bool {
        Planner::has_slots(self)
    }

    fn slots(&self, unit: Unit) -> Option<&Slots> {
        Planner::slots(self, unit)
    }

    fn appends(&self, unit: Unit) -> Option<&Appends> {
        Planner::appends(self, unit)
    }

    fn initializer_order(&self, package: PackageId) -> Vec<InitId> {
        Planner::initializer_order(self, package)
    }

    fn dormant_initializers(&self, package: PackageId) -> Vec<InitId> {
        Planner::dormant_initializers(self, package)
    }
}
