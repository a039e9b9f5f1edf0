//! Bills: what a run allocated, where, and on whose behalf.
//!
//! A bill holds names and lines, not ids, so bills made under different rules can be compared. Every
//! query lists the dearest first (by count, then bytes), and breaks ties by its key.

mod close;
mod items;
mod ledger;
mod stacks;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use zhbox_frontend::{ObjectId, Span};

pub use items::{Case, Item};
pub use ledger::{Context, Ledger};
pub use zhbox_ir::mir::Doubted;

use crate::{Cost, Kind};

/// The allocations of one measured run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bill {
    /// The converted functions that ran, by name.
    pub functions: Vec<Function>,
    /// The frames that stacks are made of.
    pub frames: Vec<Frame>,
    /// Each is followed by those that it calls.
    pub stacks: Vec<Stack>,
    /// One for each site and stack, in source order.
    pub charges: Vec<Charge>,
    /// How often each operation ran, whether or not it allocated, if the run counted that.
    #[serde(default)]
    pub operations: BTreeMap<String, u64>,
    /// The bytes of the objects that the JIT keeps on the stack, which are in no charge.
    #[serde(default)]
    pub jit_saved: u64,
    /// What is not known of the figures, the gravest first.
    #[serde(default)]
    pub doubts: Vec<Doubt>,
    /// What the charges are made from, if the run was asked to keep that.
    #[serde(skip)]
    pub items: Option<Vec<Item>>,
}

/// A line where zhbox cannot know what converted code does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Doubt {
    pub what: Doubted,
    #[serde(flatten)]
    pub location: Location,
    pub reason: String,
}

/// A place in Go source. The default stands for generated code.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    pub file: Arc<str>,
    pub line: u32,
    /// Zero for a whole line.
    pub column: u32,
}

/// A function that ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// As in gc's tracebacks, such as `os.(*File).Write`.
    pub name: String,
    #[serde(flatten)]
    pub location: Location,
    pub calls: u64,
}

/// A place in a running function.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Frame {
    /// An index into [`Bill::functions`].
    pub function: usize,
    #[serde(flatten)]
    pub location: Location,
}

/// Where something is allocated, and what. A site in hand-owned code shows at its nearest converted caller.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site {
    #[serde(flatten)]
    pub location: Location,
    pub function: String,
    /// The name of the operation that makes it.
    #[serde(default)]
    pub operation: String,
    pub kind: Kind,
    /// The Go type that the object is made for, or the name of its class.
    pub object: String,
}

impl Site {
    /// What it makes, as in `box int`. A kind that has only one object is not said twice.
    pub fn object_name(&self) -> String {
        let Site { kind, object, .. } = self;
        if kind.to_string() == *object { object.clone() } else { format!("{kind} {object}") }
    }
}

/// How often something was allocated, and what that cost in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub times: u64,
    #[serde(flatten)]
    pub cost: Cost,
}

/// A call stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    /// The innermost frame, as an index into [`Bill::frames`].
    pub frame: usize,
    /// The rest, as an index into [`Bill::stacks`].
    pub caller: Option<usize>,
}

/// What one site cost under one stack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charge {
    #[serde(flatten)]
    pub site: Site,
    /// An index into [`Bill::stacks`]. The innermost frame is the site's own.
    pub stack: usize,
    #[serde(flatten)]
    pub tally: Tally,
    /// The variable or function whose verdict in the plan calls for the object, if one does.
    #[serde(skip)]
    pub subject: Option<ObjectId>,
    /// The site's source in the program that was billed, by which the plan can explain it.
    #[serde(skip)]
    pub span: Option<Span>,
}

/// A function's share of a bill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct FunctionCost<'b> {
    #[serde(flatten)]
    pub function: &'b Function,
    /// What its own lines cost.
    #[serde(rename = "self")]
    pub own: Cost,
    /// What was allocated while it was on the stack. Recursion counts once.
    pub inclusive: Cost,
}

/// An operation's share of a bill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct OperationCost<'b> {
    pub operation: &'b str,
    pub times: Option<u64>,
    #[serde(flatten)]
    pub cost: Cost,
}

impl Bill {
    /// The cost of the whole run.
    pub fn total(&self) -> Cost {
        self.charges.iter().map(|charge| charge.tally.cost).sum()
    }

    /// Whether .NET would allocate more bytes than the bill shows, at its [opaque sites](Bill::opaque_sites).
    pub fn is_lower_bound(&self) -> bool {
        self.charges.iter().any(|charge| charge.site.kind == Kind::Opaque)
    }

    /// The gravest of its doubts.
    pub fn doubted(&self) -> Option<Doubted> {
        self.doubts.iter().map(|doubt| doubt.what).min()
    }

    /// The sites where the CLR's own work decides the bytes.
    pub fn opaque_sites(&self) -> Vec<(&Site, Tally)> {
        self.by_site().into_iter().filter(|(site, _)| site.kind == Kind::Opaque).collect()
    }

    /// How often each kind of work was done, by its name.
    pub fn work(&self) -> Vec<(&str, u64)> {
        let groups =
            self.group_by(|charge| (charge.site.kind == Kind::Work).then_some(charge.site.object.as_str()));
        groups.into_iter().filter_map(|(name, tally)| Some((name?, tally.times))).collect()
    }

    /// The cost of each site, over all its stacks.
    pub fn by_site(&self) -> Vec<(&Site, Tally)> {
        self.group_by(|charge| &charge.site)
    }

    /// The cost of each source line.
    pub fn by_line(&self) -> Vec<(Location, Tally)> {
        self.group_by(|charge| Location { column: 0, ..charge.site.location.clone() })
    }

    /// The cost of each kind of object.
    pub fn by_kind(&self) -> Vec<(Kind, Tally)> {
        self.group_by(|charge| charge.site.kind)
    }

    /// The cost of each operation, and how often it ran if that is known. Those that cost nothing come last.
    pub fn by_operation(&self) -> Vec<OperationCost<'_>> {
        let costly = self.group_by(|charge| charge.site.operation.as_str());
        let mut free =
            Vec::from_iter(self.operations.iter().filter(|(name, _)| costly.iter().all(|it| it.0 != *name)));
        free.sort_by_key(|&(_, &times)| Reverse(times));
        let all =
            costly.into_iter().chain(free.into_iter().map(|(name, _)| (name.as_str(), Tally::default())));
        let times = |name| self.operations.get(name).copied();
        all.map(|(operation, tally)| OperationCost { operation, times: times(operation), cost: tally.cost })
            .collect()
    }

    /// The cost of each group of charges that have the same key.
    pub fn group_by<'b, K: Ord>(&'b self, mut key: impl FnMut(&'b Charge) -> K) -> Vec<(K, Tally)> {
        let mut groups: BTreeMap<K, Tally> = BTreeMap::new();
        for charge in &self.charges {
            *groups.entry(key(charge)).or_default() += charge.tally;
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, tally)| Reverse(tally.cost));
        groups
    }

    /// The cost of each function that ran, by inclusive cost. Those that cost nothing come last.
    pub fn by_function(&self) -> Vec<FunctionCost<'_>> {
        let free = |function| FunctionCost { function, own: Cost::ZERO, inclusive: Cost::ZERO };
        let mut costs: Vec<FunctionCost> = self.functions.iter().map(free).collect();
        let function = |stack: usize| self.frames[self.stacks[stack].frame].function;
        let mut totals = vec![Cost::ZERO; self.stacks.len()];
        for charge in &self.charges {
            costs[function(charge.stack)].own += charge.tally.cost;
            totals[charge.stack] += charge.tally.cost;
        }
        // The stacks that a stack calls lie before its end.
        let mut ends = Vec::from_iter(1..=self.stacks.len());
        for (index, stack) in self.stacks.iter().enumerate().rev() {
            if let Some(caller) = stack.caller {
                (totals[caller], ends[caller]) =
                    (totals[caller] + totals[index], ends[caller].max(ends[index]));
            }
        }
        let mut running_until = vec![0; costs.len()];
        for index in 0..self.stacks.len() {
            if running_until[function(index)] <= index {
                running_until[function(index)] = ends[index];
                costs[function(index)].inclusive += totals[index];
            }
        }
        costs.sort_by_key(|cost| Reverse(cost.inclusive));
        costs
    }

    /// The frames of a charge, innermost first.
    pub fn stack<'b>(&'b self, charge: &Charge) -> impl DoubleEndedIterator<Item = &'b Frame> {
        self.frame_indices(charge).into_iter().map(|frame| &self.frames[frame])
    }

    /// The same, as indices into [`Bill::frames`].
    pub fn frame_indices(&self, charge: &Charge) -> Vec<usize> {
        let stacks = std::iter::successors(Some(charge.stack), |&stack| self.stacks[stack].caller);
        stacks.map(|stack| self.stacks[stack].frame).collect()
    }
}

impl FunctionCost<'_> {
    /// The mean inclusive cost of a call, rounded down. There is none if no call started during the run.
    pub fn per_call(&self) -> Option<Cost> {
        self.inclusive.per(self.function.calls)
    }
}

impl AddAssign for Tally {
    #[inline]
    fn add_assign(&mut self, other: Tally) {
        self.times += other.times;
        self.cost += other.cost;
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (0, _) => f.write_str("<generated>"),
            (line, 0) => write!(f, "{}:{line}", self.file),
            (line, column) => write!(f, "{}:{line}:{column}", self.file),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(line: u32, column: u32) -> Location {
        Location { file: "a.go".into(), line, column }
    }

    fn cost(counted: u64, bytes: u64) -> Cost {
        Cost { counted, bytes }
    }

    /// `main` calls `walk` on line 2, which recurses on line 6 and allocates twice on line 7.
    fn bill() -> Bill {
        let functions = [("main", 1, 1), ("walk", 5, 4), ("idle", 9, 3)]
            .map(|(name, line, calls)| Function { name: name.into(), location: at(line, 1), calls });
        let frames = [(0, 2, 1), (1, 6, 1), (1, 7, 1), (1, 7, 9)]
            .map(|(function, line, column)| Frame { function, location: at(line, column) });
        let stacks = [(0, None), (1, Some(0)), (2, Some(1)), (3, Some(1)), (2, Some(0))]
            .map(|(frame, caller)| Stack { frame, caller });
        let charge = |kind, stack: usize, times, cost| {
            let Frame { function, location } = frames[stacks[stack].frame].clone();
            let site = Site {
                location,
                function: functions[function].name.clone(),
                kind,
                object: "int".into(),
                operation: "box-new".into(),
            };
            Charge { site, stack, tally: Tally { times, cost }, subject: None, span: None }
        };
        let charges = vec![
            charge(Kind::Opaque, 0, 1, Cost::ZERO),
            charge(Kind::Delegate, 0, 1, cost(0, 64)),
            charge(Kind::Box, 4, 1, cost(1, 112)),
            charge(Kind::Box, 2, 3, cost(3, 336)),
            charge(Kind::Boxing, 3, 2, cost(0, 48)),
        ];
        Bill {
            functions: functions.into(),
            frames: frames.into(),
            stacks: stacks.into(),
            charges,
            ..Bill::default()
        }
    }

    #[test]
    fn groups_add_up_and_come_dearest_first() {
        let bill = bill();
        assert_eq!(bill.total(), cost(4, 560));
        let lines: Vec<_> =
            bill.by_line().iter().map(|(line, tally)| (line.to_string(), tally.cost)).collect();
        assert_eq!(lines, [("a.go:7".into(), cost(4, 496)), ("a.go:2".into(), cost(0, 64))]);
        let kinds: Vec<_> =
            bill.by_kind().iter().map(|(kind, tally)| format!("{} {kind}", tally.times)).collect();
        assert_eq!(kinds, ["4 box", "1 delegate", "2 boxing", "1 opaque"]);
    }

    #[test]
    fn recursion_counts_once_in_an_inclusive_cost() {
        let bill = bill();
        let row = |row: &FunctionCost| (row.function.name.clone(), row.own, row.per_call().unwrap());
        let expected = [
            ("main".into(), cost(0, 64), cost(4, 560)),
            ("walk".into(), cost(4, 496), cost(1, 124)),
            ("idle".into(), Cost::ZERO, Cost::ZERO),
        ];
        assert_eq!(bill.by_function().iter().map(row).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn an_opaque_site_makes_a_lower_bound() {
        let bill = bill();
        assert!(bill.is_lower_bound() && !Bill::default().is_lower_bound());
        assert_eq!(bill.opaque_sites().iter().map(|(site, _)| site.location.line).collect::<Vec<_>>(), [2]);
    }

    #[test]
    fn a_bill_survives_serialisation() {
        assert_eq!(toml::from_str::<Bill>(&toml::to_string(&bill()).unwrap()).unwrap(), bill());
    }
}
