//! Bills: what a run allocated, where, and on whose behalf.
//!
//! A bill holds names and lines, not ids, so bills made under different rules can be compared. Every
//! query lists the dearest first (by count, then bytes), and breaks ties by its key.

mod close;
mod ledger;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::AddAssign;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use zhbox_frontend::ObjectId;

pub use ledger::{Context, Ledger};

use crate::{Cost, Kind};

/// The allocations of one measured run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bill {
    /// The converted functions that ran, by name.
    pub functions: Vec<Function>,
    /// The frames that stacks are made of.
    pub frames: Vec<Frame>,
    /// One for each site and stack, in source order.
    pub charges: Vec<Charge>,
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
    pub kind: Kind,
    /// The Go type that the object is made for, or the name of its class.
    pub object: String,
}

/// How often something was allocated, and what that cost in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub times: u64,
    #[serde(flatten)]
    pub cost: Cost,
}

/// What one site cost under one stack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charge {
    #[serde(flatten)]
    pub site: Site,
    /// Indices into [`Bill::frames`], innermost first. The first is the site's own.
    pub stack: Vec<usize>,
    #[serde(flatten)]
    pub tally: Tally,
    /// The variable or function whose verdict in the plan calls for the object, if one does.
    #[serde(skip)]
    pub subject: Option<ObjectId>,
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

impl Bill {
    /// The cost of the whole run.
    pub fn total(&self) -> Cost {
        self.charges.iter().map(|charge| charge.tally.cost).sum()
    }

    /// Whether .NET would allocate more bytes than the bill shows, at its [opaque sites](Bill::opaque_sites).
    pub fn is_lower_bound(&self) -> bool {
        self.charges.iter().any(|charge| charge.site.kind == Kind::Opaque)
    }

    /// The sites where the CLR's own work decides the bytes.
    pub fn opaque_sites(&self) -> Vec<(&Site, Tally)> {
        self.by_site().into_iter().filter(|(site, _)| site.kind == Kind::Opaque).collect()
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
        for charge in &self.charges {
            let mut running = self.stack(charge).map(|frame| frame.function).peekable();
            if let Some(&innermost) = running.peek() {
                costs[innermost].own += charge.tally.cost;
            }
            for function in running.collect::<BTreeSet<_>>() {
                costs[function].inclusive += charge.tally.cost;
            }
        }
        costs.sort_by_key(|cost| Reverse(cost.inclusive));
        costs
    }

    /// The frames of a charge, innermost first.
    pub fn stack<'b>(&'b self, charge: &'b Charge) -> impl DoubleEndedIterator<Item = &'b Frame> {
        charge.stack.iter().map(|&frame| &self.frames[frame])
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
