//! The running goroutine's meters, and the bills that are open.
//!
//! While a bill is open, a charge also goes to a [`Node`]: a call stack and a place in its last function.
//! Each waiting frame remembers its node, and a cache leads from one node to the next. So a charge that
//! has been seen before costs one comparison and a few additions.

mod bills;
pub(crate) mod intrinsics;

use hashbrown::HashMap;
use zhbox_costmodel::{Context, Cost, Ledger, Price};
use zhbox_frontend::Span;
use zhbox_ir::mir::Site;

use self::bills::Bills;
use crate::bytecode::Ip;
use crate::stack::Record;
use crate::{Fallible, Machine, Trap};

const CACHE_SIZE: usize = 1 << 11;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(u32);

impl Node {
    pub const UNKNOWN: Node = Node(0);
    pub const ROOT: Node = Node(1);
}

/// What a node stands for: a call, or a charge if it has a site.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Point {
    context: Context,
    span: Span,
    site: Option<Site>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    times: u64,
    cost: Cost,
}

/// An instruction, the site that it charges if any, and the node of the call that led to its function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    ip: Ip,
    caller: Node,
    site: u32,
}

pub struct Meters {
    pub total: Cost,
    /// Whether some open bill takes the running goroutine's charges.
    billing: bool,
    cache: Box<[(Edge, Node); CACHE_SIZE]>,
    edges: HashMap<Edge, Node>,
    points: Vec<Point>,
    nodes: HashMap<Point, Node>,
    /// What each node was charged since the bills were last told, and the nodes that were.
    tallies: Vec<Tally>,
    charged: Vec<Node>,
    bills: Bills,
    ledger: Ledger,
    /// By site and type word.
    prices: HashMap<(Site, u64), Price>,
}

/// The meters as they were before an initialiser.
pub struct Paused {
    total: Cost,
    bills: Vec<bills::OpenBill>,
}

impl Edge {
    #[inline(always)]
    fn new(caller: Node, ip: Ip, site: Option<Site>) -> Edge {
        Edge { ip, caller, site: site.map_or(u32::MAX, Site::as_u32) }
    }

    #[inline(always)]
    fn slot(self) -> usize {
        (self.ip as usize / 4).wrapping_add(self.caller.0 as usize * 97) % CACHE_SIZE
    }
}

impl Tally {
    /// No program lives to overflow these: it has really allocated most of what it is charged.
    #[inline(always)]
    fn add(&mut self, times: u64, cost: Cost) {
        self.times += times;
        add(&mut self.cost, cost);
    }
}

#[inline(always)]
fn add(total: &mut Cost, cost: Cost) {
    *total = Cost {
        counted: total.counted.wrapping_add(cost.counted),
        bytes: total.bytes.wrapping_add(cost.bytes),
    };
}

impl Meters {
    pub fn new() -> Meters {
        let root = Point { context: Context::ROOT, span: Span::NONE, site: None };
        Meters {
            total: Cost::ZERO,
            billing: false,
            cache: Box::new([(Edge::new(Node::UNKNOWN, std::ptr::null(), None), Node::UNKNOWN); CACHE_SIZE]),
            edges: HashMap::new(),
            points: vec![root; 2],
            nodes: HashMap::new(),
            tallies: vec![Tally::default(); 2],
            charged: Vec::new(),
            bills: Bills::default(),
            ledger: Ledger::default(),
            prices: HashMap::new(),
        }
    }

    #[inline(always)]
    fn cached(&self, edge: Edge) -> Option<Node> {
        let (known, node) = self.cache[edge.slot()];
        (known == edge).then_some(node)
    }

    /// Makes the charge of the instruction that ends at `ip`, unless that needs [`Machine::charge`].
    #[inline(always)]
    pub fn try_charge(&mut self, records: &mut [Record], ip: Ip, site: Site, cost: Cost) -> bool {
        if self.billing {
            if let [.., below, call] = records
                && call.node == Node::UNKNOWN
            {
                call.node = self.cached(Edge::new(below.node, call.ip, None)).unwrap_or(Node::UNKNOWN);
            }
            let node = records.last().and_then(|call| self.cached(Edge::new(call.node, ip, Some(site))));
            match node.and_then(|node| self.tallies.get_mut(node.0 as usize)) {
                Some(tally) if tally.times > 0 => tally.add(1, cost),
                _ => return false,
            }
        }
        add(&mut self.total, cost);
        true
    }
}

impl Machine<'_> {
    /// The price of a site, for the type that a word names unless that is zero.
    pub(crate) fn price(&mut self, site: Site, dynamic: u64) -> Fallible<Price> {
        if let Some(&price) = self.meters.prices.get(&(site, dynamic)) {
            return Ok(price);
        }
        let ty = (dynamic != 0).then(|| self.type_of(dynamic)).transpose()?;
        let price = match ty.and_then(|ty| self.module.dynamic_objects(site, ty)) {
            Some(objects) => {
                let costs =
                    objects.iter().map(|object| self.pricer.price(object, None).map(|price| price.cost(0)));
                costs.sum::<Result<Cost, _>>().map(Price::Fixed)
            }
            None => self.pricer.price(&self.module.site(site).object, ty),
        };
        let price = price.map_err(|error| Trap::Unsupported(error.to_string().into()))?;
        self.meters.prices.insert((site, dynamic), price);
        Ok(price)
    }

    /// Charges the running goroutine, for the instruction that has just run.
    pub(crate) fn charge(&mut self, site: Site, cost: Cost) {
        add(&mut self.meters.total, cost);
        if !self.meters.billing {
            return;
        }
        let records = self.stack.records();
        let known = records.iter().rposition(|record| record.node != Node::UNKNOWN).unwrap_or(0);
        let mut node = records[known].node;
        for index in known + 1..records.len() {
            let record = self.stack.records()[index];
            if record.is_frame() {
                node = self.follow(node, record.ip, None);
            }
            self.stack.records()[index].node = node;
        }
        let node = self.follow(node, self.stack.ip, Some(site));
        let tally = &mut self.meters.tallies[node.0 as usize];
        if tally.times == 0 {
            self.meters.charged.push(node);
        }
        tally.add(1, cost);
    }

    #[inline(always)]
    fn follow(&mut self, caller: Node, ip: Ip, site: Option<Site>) -> Node {
        self.meters.cached(Edge::new(caller, ip, site)).unwrap_or_else(|| self.find_node(caller, ip, site))
    }

    #[cold]
    fn find_node(&mut self, caller: Node, ip: Ip, site: Option<Site>) -> Node {
        let (meters, edge) = (&mut self.meters, Edge::new(caller, ip, site));
        let node = *meters.edges.entry(edge).or_insert_with(|| {
            let mut point = Point { site, ..meters.points[caller.0 as usize] };
            for (func, span) in self.routines.code_at(ip).frames(ip).collect::<Vec<_>>().into_iter().rev() {
                (point.context, point.span) = (meters.ledger.enter(point.context, point.span, func), span);
            }
            *meters.nodes.entry(point).or_insert_with(|| {
                meters.points.push(point);
                meters.tallies.push(Tally::default());
                Node(meters.points.len() as u32 - 1)
            })
        });
        meters.cache[edge.slot()] = (edge, node);
        node
    }
}
