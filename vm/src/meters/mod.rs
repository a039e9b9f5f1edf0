//! The running goroutine's meters, and the bills that are open.

mod bills;
mod charges;
pub(crate) mod intrinsics;
mod table;

use hashbrown::HashMap;
use zhbox_costmodel::{Cost, Price};
use zhbox_ir::mir::Site;

use self::bills::Bills;
use self::charges::Charges;
pub use self::charges::{Item, Node};
use crate::bytecode::Ip;
use crate::{Fallible, Machine, Trap};

#[derive(Clone, Copy, Default)]
struct Tally {
    times: u64,
    cost: Cost,
}

pub struct Meters {
    pub total: Cost,
    /// Whether some open bill takes the running goroutine's charges.
    billing: bool,
    charges: Charges,
    bills: Bills,
    /// By site and type word.
    prices: HashMap<(Site, u64), Price>,
}

/// The meters as they were before an initialiser.
pub struct Paused {
    total: Cost,
    bills: Vec<bills::OpenBill>,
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
        let (charges, bills, prices) = (Charges::new(), Bills::default(), HashMap::new());
        Meters { total: Cost::ZERO, billing: false, charges, bills, prices }
    }

    /// An item that charges each of these sites once.
    pub fn batch(&mut self, charges: Vec<(Site, Cost)>) -> Item {
        self.charges.batch(charges)
    }
}

impl Machine<'_> {
    /// The price of a site, for the type that a word names unless that is zero.
    #[inline(always)]
    pub(crate) fn price(&mut self, site: Site, dynamic: u64) -> Fallible<Price> {
        match self.meters.prices.get(&(site, dynamic)) {
            Some(&price) => Ok(price),
            None => self.find_price(site, dynamic),
        }
    }

    #[cold]
    fn find_price(&mut self, site: Site, dynamic: u64) -> Fallible<Price> {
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

    /// Charges the running goroutine, for the shim that it is in.
    #[inline(always)]
    pub(crate) fn charge(&mut self, site: Site, cost: Cost) {
        self.charge_at(self.stack.ip, site.into(), cost);
    }

    /// Charges the running goroutine, for the instruction that ends at `ip`.
    #[inline(always)]
    pub(crate) fn charge_at(&mut self, ip: Ip, item: Item, cost: Cost) {
        add(&mut self.meters.total, cost);
        if self.meters.billing {
            match self.stack.node() {
                Node::UNKNOWN => self.bill_in_new_frame(ip, item, cost),
                caller => self.bill(caller, ip, item, cost),
            }
        }
    }

    #[inline(always)]
    fn bill(&mut self, caller: Node, ip: Ip, item: Item, cost: Cost) {
        if !self.meters.charges.try_add(caller, ip, item, cost) {
            self.open_account(ip, item, cost);
        }
    }

    #[inline(never)]
    fn bill_in_new_frame(&mut self, ip: Ip, item: Item, cost: Cost) {
        match self.stack.node_of_calls(|caller, ip| self.meters.charges.called(caller, ip)) {
            Some(caller) => self.bill(caller, ip, item, cost),
            None => self.open_account(ip, item, cost),
        }
    }

    #[cold]
    #[inline(never)]
    fn open_account(&mut self, ip: Ip, item: Item, cost: Cost) {
        self.meters.charges.open(&self.routines, &mut self.stack, ip, item, cost);
    }
}
