//! Where each charge belongs in a bill, found fast.
//!
//! A [`Node`] is a call stack and a place in its last function. Each waiting frame remembers its node once a
//! charge has asked for it, and a table leads from one node to the next. So a charge that has been seen before
//! takes a lookup for each new frame, if it is not among the [recent](super::recent) ones.

use std::num::NonZero;

use hashbrown::HashMap;
use zhbox_costmodel::{Context, Cost, Ledger};
use zhbox_frontend::Span;
use zhbox_ir::mir::Site;

use super::Tally;
use super::recent::Entry;
use super::table::{Hashed, Table};
use crate::bytecode::Ip;
use crate::bytecode::control::landings;
use crate::routine::Routines;
use crate::stack::Stack;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node(pub u32);

impl Node {
    pub const UNKNOWN: Node = Node(0);
    pub const ROOT: Node = Node(1);
}

/// What is charged: a site, or a batch of them at fixed costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Item(u32);

impl Item {
    const BATCH: u32 = 1 << 31;
}

impl From<Site> for Item {
    fn from(site: Site) -> Item {
        Item(site.as_u32())
    }
}

/// The instruction that ends at `ip`, in a function that was called at `caller`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Edge {
    /// It is only a number here, and never zero, so an empty entry of a table takes no more room.
    ip: NonZero<usize>,
    caller: Node,
}

impl Edge {
    #[inline(always)]
    fn new(caller: Node, ip: Ip) -> Edge {
        Edge { ip: NonZero::<usize>::MIN | ip.addr(), caller }
    }
}

impl Hashed for Edge {
    #[inline(always)]
    fn hash(&self) -> u64 {
        const SCATTER: [u64; 2] = [0xf135_7aea_2e62_a9c5, 0x9e37_79b9_7f4a_7c15];
        (self.ip.get() as u64).wrapping_mul(SCATTER[0]) ^ u64::from(self.caller.0).wrapping_mul(SCATTER[1])
    }
}

impl Hashed for (Edge, Called) {
    fn hash(&self) -> u64 {
        self.0.hash()
    }
}

impl Hashed for Account {
    fn hash(&self) -> u64 {
        self.booking.edge.hash()
    }
}

/// Where a call leads.
#[derive(Clone, Copy)]
pub struct Called {
    pub node: Node,
    /// Whether recursion was folded, so that stacks of any depth share the node.
    pub is_folded: bool,
}

/// Names an [`Account`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Booking {
    edge: Edge,
    item: Item,
}

struct Account {
    booking: Booking,
    context: Context,
    /// What has been charged since the bills were last told.
    tally: Tally,
}

pub struct Charges {
    calls: Table<(Edge, Called)>,
    accounts: Table<Account>,
    /// The accounts whose tally is not empty.
    charged: Vec<Booking>,
    batches: Vec<Vec<(Site, Cost)>>,
    /// What each node stands for.
    places: Vec<(Context, Span)>,
    nodes: HashMap<(Context, Span), Node>,
    pub ledger: Ledger,
}

impl Charges {
    pub fn new() -> Charges {
        Charges {
            calls: Table::new(),
            accounts: Table::new(),
            charged: Vec::new(),
            batches: Vec::new(),
            places: vec![(Context::ROOT, Span::NONE); 2],
            nodes: HashMap::new(),
            ledger: Ledger::default(),
        }
    }

    /// An item that charges each of these sites once.
    pub fn batch(&mut self, charges: Vec<(Site, Cost)>) -> Item {
        self.batches.push(charges);
        Item(Item::BATCH | (self.batches.len() as u32 - 1))
    }

    /// Adds a charge of the instruction that ends at `ip`.
    pub fn add(&mut self, routines: &Routines, stack: &mut Stack, ip: Ip, item: Item, cost: Cost) -> Booking {
        let caller = stack.node_of_calls(|caller, ip| self.follow(routines, caller, ip));
        let booking = Booking { edge: Edge::new(caller, ip), item };
        let account = match self.account(booking) {
            Some(account) => account,
            None => self.open(routines, booking, ip),
        };
        account.tally.add(1, cost);
        if account.tally.times == 1 {
            self.charged.push(booking);
        }
        booking
    }

    /// Adds the repeats of a charge that has been added since the bills were last told.
    pub fn repeat(&mut self, booking: Booking, Entry { times, cost, .. }: Entry) {
        self.account(booking).expect("an account stays open").tally.add(times, cost.times(times));
    }

    #[cold]
    fn open(&mut self, routines: &Routines, booking: Booking, ip: Ip) -> &mut Account {
        let context = self.place(routines, booking.edge.caller, ip).0;
        self.accounts.insert(Account { booking, context, tally: Tally::default() });
        self.account(booking).expect("the account is there now")
    }

    /// Hands over all that has been charged since the last time.
    pub(super) fn drain(&mut self, mut post: impl FnMut(Context, Site, Tally)) {
        while let Some(booking @ Booking { item, .. }) = self.charged.pop() {
            let account = self.account(booking).expect("an account stays open");
            let (context, tally @ Tally { times, .. }) =
                (account.context, std::mem::take(&mut account.tally));
            match item.0.checked_sub(Item::BATCH) {
                Some(batch) => self.batches[batch as usize]
                    .iter()
                    .for_each(|&(site, cost)| post(context, site, Tally { times, cost: cost.times(times) })),
                None => post(context, Site::from_u32(item.0), tally),
            }
        }
    }

    #[inline(always)]
    fn account(&mut self, booking: Booking) -> Option<&mut Account> {
        self.accounts.find(booking.edge.hash(), |account| account.booking == booking)
    }

    /// Where the call that ends at `ip` leads.
    #[inline(always)]
    fn follow(&mut self, routines: &Routines, caller: Node, ip: Ip) -> Called {
        let edge = Edge::new(caller, ip);
        match self.calls.find(edge.hash(), |call| call.0 == edge) {
            Some(known) => known.1,
            None => self.follow_first(routines, caller, ip),
        }
    }

    #[cold]
    fn follow_first(&mut self, routines: &Routines, caller: Node, ip: Ip) -> Called {
        let place = self.place(routines, caller, ip);
        let node = *self.nodes.entry(place).or_insert_with(|| {
            self.places.push(place);
            Node(self.places.len() as u32 - 1)
        });
        let called = Called { node, is_folded: self.ledger.is_recursive(place.0) };
        self.calls.insert((Edge::new(caller, ip), called));
        called
    }

    fn place(&mut self, routines: &Routines, caller: Node, ip: Ip) -> (Context, Span) {
        let frames = (!landings().contains(&ip)).then(|| routines.code_at(ip).frames(ip));
        let frames: Vec<_> = frames.into_iter().flatten().collect();
        frames.into_iter().rfold(self.places[caller.0 as usize], |(context, at), (func, span)| {
            (self.ledger.enter(context, at, func), span)
        })
    }
}
