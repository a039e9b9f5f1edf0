//! The running goroutine's meters, and the bills that are open.

mod bills;
mod charges;
pub(crate) mod intrinsics;
pub(crate) mod recent;
mod table;

use hashbrown::HashMap;
use zhbox_costmodel::bill::Case;
use zhbox_costmodel::{Cost, Price};
use zhbox_ir::mir::Site;

use self::bills::Bills;
use self::charges::{Booking, Charges};
pub use self::charges::{Called, Item, Node};
use self::recent::Recent;
use crate::bytecode::Ip;
use crate::{Fallible, Machine, Trap};

#[derive(Clone, Copy, Default)]
struct Tally {
    times: u64,
    cost: Cost,
}

pub struct Meters {
    pub total: Cost,
    /// It is drained whenever `billing` changes.
    pub recent: Recent,
    /// How often the program has read `total`.
    pub readings: u64,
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
        Meters {
            total: Cost::ZERO,
            recent: Recent::new(),
            readings: 0,
            billing: false,
            charges,
            bills,
            prices,
        }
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
        let (cases, price): (Vec<Case>, _) = match ty.and_then(|ty| self.module.dynamic_objects(site, ty)) {
            Some(objects) => {
                let costs =
                    objects.iter().map(|object| self.pricer.price(object, None).map(|price| price.cost(0)));
                let price = costs.sum::<Result<Cost, _>>().map(Price::Fixed);
                (objects.into_iter().map(|object| (object, None)).collect(), price)
            }
            None => {
                let object = &self.module.site(site).object;
                (Vec::from_iter(ty.map(|_| (object.clone(), ty))), self.pricer.price(object, ty))
            }
        };
        if !cases.is_empty() {
            self.meters.charges.ledger.add_cases(site, cases);
        }
        let price = price.map_err(|error| Trap::Unsupported(error.to_string().into()))?;
        self.meters.prices.insert((site, dynamic), price);
        Ok(price)
    }

    /// Charges the running goroutine, for the shim that it is in.
    #[inline(always)]
    pub(crate) fn charge(&mut self, site: Site, cost: Cost) {
        self.charge_at(self.stack.ip, site.into(), cost);
    }

    /// The same for the instruction that ends at `ip`, which may then repeat the charge by its `key`.
    #[inline(never)]
    pub(crate) fn charge_anew(&mut self, key: u64, ip: Ip, item: Option<Item>, cost: Cost) {
        let booking = item.and_then(|item| self.charge_at(ip, item, cost));
        let Meters { recent, charges, .. } = &mut self.meters;
        recent.insert(key, cost, booking, |booking, entry| charges.repeat(booking, entry));
    }

    fn charge_at(&mut self, ip: Ip, item: Item, cost: Cost) -> Option<Booking> {
        let Meters { total, billing, charges, .. } = &mut self.meters;
        add(total, cost);
        billing.then(|| charges.add(&self.routines, &mut self.stack, ip, item, cost))
    }
}
