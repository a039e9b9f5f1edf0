//! What package `testing` asks of the meters: bills that span goroutines.

use super::bills::Scope;
use crate::memory::Str;
use crate::shim::shims;
use crate::{Fallible, Machine};

type M<'a, 'm> = &'a mut Machine<'m>;

shims! {
    pub(crate) fn find;
    "testing.openAccountBill" => |m: M, account| Ok(m.open_bill(Scope::Account(account))),
    "testing.openProgramBill" => |m: M| Ok(m.open_bill(Scope::AllButHarness)),
    "testing.pauseBill" => pause_bill,
    "testing.clearBill" => clear_bill,
    "testing.dropBill" => drop_bill,
    "testing.closeBill" => close_bill,
    "testing.billTotal" => bill_total,
    "testing.workFor" | "runtime.workFor" => |m: M, account| Ok(m.work_for(account)),
    "runtime.account" => |m: M| Ok(m.account()),
}

fn pause_bill(machine: M, id: u64, is_paused: bool) -> Fallible {
    machine.pause_bill(id, is_paused);
    Ok(())
}

fn clear_bill(machine: M, id: u64) -> Fallible {
    machine.clear_bill(id);
    Ok(())
}

fn drop_bill(machine: M, id: u64) -> Fallible {
    machine.drop_bill(id);
    Ok(())
}

fn close_bill(machine: M, id: u64, label: Str, kind: Str, runs: u64) -> Fallible {
    let (label, kind) = (machine.memory.text(label)?, machine.memory.text(kind)?);
    machine.close_bill(id, label, kind, runs);
    Ok(())
}

fn bill_total(machine: M, id: u64) -> Fallible<(u64, u64)> {
    let total = machine.bill_total(id);
    Ok((total.counted, total.bytes))
}
