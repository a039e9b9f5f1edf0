//! The plan: what go2cs decides from syntax, each verdict with its [`Reason`].
//!
//! The verdicts are go2cs's own, quirks included, and are worked out on first need. An analysis reads a
//! `Tree` of one unit. What a unit means for others goes into its `Summary`, and the verdicts that cross
//! functions are solved over summaries. Test and replacement files change no verdict on production code,
//! except that `&` in a test boxes a global. The lowering asks only for bodies that have no errors.

mod addresses;
mod arguments;
mod assertions;
mod bit_casts;
mod body;
mod borrowing;
mod boxes;
mod captures;
mod census;
mod constants;
mod contract;
mod defers;
mod display_classes;
mod escapes;
mod explain;
mod fixpoint;
mod flow;
mod forms;
mod globals;
mod hand_owned;
mod hoisting;
mod holders;
mod initializers;
mod inline_arrays;
mod inlining;
mod interface_keys;
mod late_packages;
mod overrides;
mod package;
mod packs;
mod pins;
mod reason;
mod receivers;
mod ref_params;
mod reversion;
mod scopes;
mod stack;
mod store;
mod string_twins;
mod summary;
mod texts;
mod tree;
mod typing;
mod verdict;
mod views;

use std::sync::{Arc, RwLock};

pub use census::{Census, LocalOrigin, LocalRow, ParamRow, ReceiverRow};
pub use contract::Record;
pub use escapes::Escapes;
pub use explain::{Step, Topic};
use hashbrown::HashMap;
pub use holders::Holders;
pub use interface_keys::has_interface_keys;
pub use late_packages::{late_packages, used_in_block, used_in_expr};
pub use reason::{Cause, Reason, Subject};
pub use stack::{
    AppendBuffer, Appends, Compiler, Fate, Remarks, SMALL_BUFFER, Shape, Slots, StackCensus, StackSite, Twin,
};
pub use verdict::*;
use zhbox_frontend::{FileId, FuncId, ObjectId, Program};

use self::fixpoint::FixedPoint;
use self::package::UnitPlan;
use self::ref_params::Reach;
use self::store::Store;
use self::summary::Summary;
use crate::rules::{Basis, Members, Memo, Reader, RuleSet};

/// Answers questions about a program under a rule set. Threads may share it.
pub struct Planner<'p> {
    program: &'p Program,
    rules: Reader,
    goos: String,
    compiler: Option<Arc<dyn Compiler>>,
    store: Arc<Store<'p>>,
    ownerships: RwLock<HashMap<FuncId, (Ownership, Basis)>>,
    /// By [`Reach`].
    params: [FixedPoint<Param>; 2],
    receivers: FixedPoint<FuncId>,
    /// The receivers and parameters that take a box unless they get a primary.
    primaries: FixedPoint<Subject>,
    /// For the rest, a key that is "boxed" is one that is not fluent, reaches a pin, or has no overload.
    fluent: FixedPoint<FuncId>,
    out_params: FixedPoint<Param>,
    span_params: FixedPoint<Param>,
}

impl<'p> Planner<'p> {
    /// A planner for a program that was loaded for linux.
    pub fn new(program: &'p Program, rules: &RuleSet) -> Self {
        Planner::with_store(program, Reader::new(rules.clone()), Store::new(program, false))
    }

    fn with_store(program: &'p Program, rules: Reader, store: Arc<Store<'p>>) -> Self {
        Planner {
            program,
            rules,
            goos: "linux".into(),
            compiler: None,
            store,
            ownerships: RwLock::default(),
            params: Default::default(),
            receivers: FixedPoint::default(),
            primaries: FixedPoint::default(),
            fluent: FixedPoint::default(),
            out_params: FixedPoint::default(),
            span_params: FixedPoint::default(),
        }
    }

    /// Names the operating system that the program was loaded for, which decides what is hand-owned.
    pub fn for_goos(self, goos: &str) -> Self {
        Planner { goos: goos.into(), ..self }
    }

    /// The program that is planned.
    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// The rules that it is planned under.
    pub fn rules(&self) -> &RuleSet {
        self.rules.set()
    }

    /// The rules that planning and emission have asked about so far. No other can have changed either.
    pub fn consulted(&self) -> Members {
        self.rules.consulted()
    }

    /// What `work` comes to under this planner, which it must ask on this thread. A [sibling](Self::sibling) may have
    /// done it already.
    pub fn remember<'m, T>(&self, memo: &'m Memo<T>, work: impl FnOnce() -> T) -> &'m T {
        memo.get_or_init(&self.rules, work)
    }

    pub(crate) fn reader(&self) -> &Reader {
        &self.rules
    }

    /// Whether `ref-params` makes a pointer parameter `ref T` and not `ж<T>`. The index does not count a receiver.
    /// For a function that has a replacement, ask about the real one.
    pub fn is_ref_param(&self, func: FuncId, index: usize) -> bool {
        self.param_reason(Param { func, index }, Reach::Unexported).is_none()
    }

    /// How a function takes its receiver.
    pub fn receiver(&self, func: FuncId) -> Receiver {
        match self.program.func_header(func).receiver.and_then(|ty| self.program.pointee(ty)) {
            None => Receiver::Value,
            Some(_) if self.receiver_reason(func).is_some() => Receiver::Box,
            Some(_) => Receiver::Ref,
        }
    }

    /// Whether a package-level variable lives in a box.
    pub fn is_boxed_global(&self, var: ObjectId) -> bool {
        self.global_reason(var).is_some()
    }

    /// The verdicts on a function or initialiser, and on the literals inside it.
    pub fn body(&self, unit: Unit) -> &BodyPlan {
        self.unit(unit).body.get_or_init(&self.rules, || body::plan(self, unit))
    }

    /// Why something is boxed or copied, if it is.
    pub fn reason(&self, subject: Subject) -> Option<Reason> {
        match subject {
            Subject::Variable(unit, var) => {
                let plan = self.body(unit);
                plan.boxed.get(&var).or(plan.copied_packs.get(&var)).copied()
            }
            Subject::Global(var) => self.global_reason(var),
            Subject::Address(span) => self.address_at(span).map(|address| address.reason),
            Subject::Param(_) | Subject::Receiver(_) => self.slot_reason(subject),
        }
    }

    fn unit(&self, unit: Unit) -> &UnitPlan {
        let package = self.package(unit.package(self.program));
        package.unit_at(unit.span(self.program)).expect("a package lists all its units")
    }

    fn summary(&self, unit: Unit) -> &Summary {
        self.unit(unit).summary.get_or_init(|| Box::new(Summary::new(&self.tree(unit))))
    }

    /// Whether a file is a part of the package as go2cs converts it for others to import.
    fn is_production(&self, file: FileId) -> bool {
        let file = self.program.file(file);
        !file.is_test && !file.is_replacement
    }
}
