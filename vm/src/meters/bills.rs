//! The bills that are open, and whose charges each takes.

use hashbrown::HashMap;
use zhbox_costmodel::{Context, Cost};
use zhbox_ir::mir::{Func, Site};

use super::{Meters, Paused, Tally};
use crate::routine::Source;
use crate::{Machine, Measurement};

/// The account of a stack while it does the work of package `testing`, which go2cs writes by hand.
const HARNESS: i64 = -1;

/// Whose charges a bill takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Stack(usize),
    /// The stacks that work for one test.
    Account(i64),
    AllButHarness,
    All,
}

pub(super) struct OpenBill {
    id: u64,
    scope: Scope,
    is_paused: bool,
    charges: HashMap<(Context, Site), Tally>,
    calls: HashMap<Func, u64>,
}

#[derive(Default)]
pub(super) struct Bills {
    open: Vec<OpenBill>,
    last_id: u64,
    /// The account of each stack. It is 0 past the end.
    accounts: Vec<i64>,
}

/// A stack and its account.
type Payer = (usize, i64);

impl OpenBill {
    fn takes(&self, (stack, account): Payer) -> bool {
        !self.is_paused
            && match self.scope {
                Scope::Stack(own) => own == stack,
                Scope::Account(own) => own == account,
                Scope::AllButHarness => account != HARNESS,
                Scope::All => true,
            }
    }
}

impl Bills {
    fn payer(&self, stack: usize) -> Payer {
        (stack, self.accounts.get(stack).copied().unwrap_or(0))
    }

    fn set_account(&mut self, stack: usize, account: i64) {
        self.accounts.resize(self.accounts.len().max(stack + 1), 0);
        self.accounts[stack] = account;
    }

    fn index(&self, id: u64) -> Option<usize> {
        self.open.iter().rposition(|bill| bill.id == id)
    }
}

impl Machine<'_> {
    /// Opens a bill for one stack, or for all.
    pub(crate) fn begin_bill(&mut self, stack: Option<usize>) {
        self.open_bill(stack.map_or(Scope::All, Scope::Stack));
    }

    /// Opens a bill, and gives its id.
    pub(super) fn open_bill(&mut self, scope: Scope) -> u64 {
        self.post();
        let Bills { open, last_id, .. } = &mut self.meters.bills;
        *last_id += 1;
        let (id, charges, calls) = (*last_id, HashMap::new(), HashMap::new());
        open.push(OpenBill { id, scope, is_paused: false, charges, calls });
        self.update_billing();
        id
    }

    /// Closes the latest bill for one stack, or for all, and gives it to the host.
    pub(crate) fn end_bill(&mut self, stack: Option<usize>, label: String, kind: String, runs: u64) {
        let scope = stack.map_or(Scope::All, Scope::Stack);
        if let Some(bill) = self.meters.bills.open.iter().rfind(|bill| bill.scope == scope) {
            self.close_bill(bill.id, label, kind, runs);
        }
    }

    /// Closes a bill, and gives it to the host.
    pub(super) fn close_bill(&mut self, id: u64, label: String, kind: String, runs: u64) {
        let Some(OpenBill { charges, calls, .. }) = self.take_bill(id) else { return };
        let ledger = &mut self.meters.charges.ledger;
        ledger.clear();
        for ((context, site), Tally { times, cost }) in charges {
            ledger.charge(context, site, times, cost);
        }
        calls.into_iter().for_each(|(func, times)| ledger.count_calls(func, times));
        let mut bill = ledger.bill(&self.module, &mut self.pricer);
        bill.items.take_if(|_| !self.config.keeps_items);
        self.host.measured(Measurement { label, kind, runs, bill });
    }

    /// Closes a bill that nobody is to see.
    pub(super) fn drop_bill(&mut self, id: u64) {
        self.take_bill(id);
    }

    fn take_bill(&mut self, id: u64) -> Option<OpenBill> {
        let index = self.meters.bills.index(id)?;
        self.post();
        let bill = self.meters.bills.open.remove(index);
        self.update_billing();
        Some(bill)
    }

    /// Does `change` to a bill that is up to date.
    fn with_bill<R: Default>(&mut self, id: u64, change: impl FnOnce(&mut OpenBill) -> R) -> R {
        self.post();
        let bills = &mut self.meters.bills;
        let result = bills.index(id).map(|index| change(&mut bills.open[index]));
        self.update_billing();
        result.unwrap_or_default()
    }

    pub(super) fn pause_bill(&mut self, id: u64, is_paused: bool) {
        self.with_bill(id, |bill| bill.is_paused = is_paused);
    }

    pub(super) fn clear_bill(&mut self, id: u64) {
        self.with_bill(id, |bill| (bill.charges, bill.calls) = Default::default());
    }

    pub(super) fn bill_total(&mut self, id: u64) -> Cost {
        self.with_bill(id, |bill| bill.charges.values().map(|tally| tally.cost).sum())
    }

    /// The running stack's account.
    pub(super) fn account(&self) -> i64 {
        self.meters.bills.payer(self.running).1
    }

    /// Makes the running stack work for another account, and gives the one that it had.
    pub(super) fn work_for(&mut self, account: i64) -> i64 {
        let previous = self.account();
        self.change_payer((self.running, account));
        self.meters.bills.set_account(self.running, account);
        previous
    }

    /// Gives a new stack the account of the running one.
    pub(crate) fn pass_on_account(&mut self, stack: usize) {
        self.meters.bills.set_account(stack, self.account());
    }

    /// To be called before the running stack gives way to stack `next`.
    #[inline]
    pub(crate) fn switch_bills(&mut self, next: usize) {
        if !self.meters.bills.open.is_empty() {
            self.change_payer(self.meters.bills.payer(next));
        }
    }

    fn change_payer(&mut self, next: Payer) {
        let now = self.meters.bills.payer(self.running);
        if self.meters.bills.open.iter().any(|bill| bill.takes(now) != bill.takes(next)) {
            self.post();
            self.meters.billing = self.meters.bills.open.iter().any(|bill| bill.takes(next));
        }
    }

    /// Drops the bills that a stack left open.
    pub(crate) fn abandon_bills(&mut self, stack: usize) {
        self.meters.bills.open.retain(|bill| bill.scope != Scope::Stack(stack));
    }

    /// Stops metering until [`Machine::resume_meters`].
    pub(crate) fn pause_meters(&mut self) -> Paused {
        if self.meters.billing {
            self.post();
        }
        self.meters.billing = false;
        Paused { total: self.meters.total, bills: std::mem::take(&mut self.meters.bills.open) }
    }

    pub(crate) fn resume_meters(&mut self, paused: Paused) {
        if !paused.bills.is_empty() {
            self.post();
        }
        (self.meters.total, self.meters.bills.open) = (paused.total, paused.bills);
        self.update_billing();
    }

    fn update_billing(&mut self) {
        let payer = self.meters.bills.payer(self.running);
        self.meters.billing = self.meters.bills.open.iter().any(|bill| bill.takes(payer));
    }

    /// Tells the running stack's bills of the charges and the calls since the last time.
    fn post(&mut self) {
        let Meters { bills, charges, recent, .. } = &mut self.meters;
        recent.drain(|booking, entry| charges.repeat(booking, entry));
        let payer = bills.payer(self.running);
        let mut bills: Vec<_> = bills.open.iter_mut().filter(|bill| bill.takes(payer)).collect();
        charges.drain(|context, site, Tally { times, cost }| {
            bills
                .iter_mut()
                .for_each(|bill| bill.charges.entry((context, site)).or_default().add(times, cost));
        });
        for routine in self.routines.all() {
            if let (calls @ 1.., true, Source::Func(func)) =
                (routine.calls.take(), routine.counted.get(), routine.source)
            {
                bills.iter_mut().for_each(|bill| *bill.calls.entry(func).or_default() += calls);
            }
        }
    }
}
