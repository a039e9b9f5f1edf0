//! Instructions that charge. Each repeats a [recent](crate::meters::recent) charge, or has the machine make it.

use std::mem::offset_of;

use zhbox_costmodel::Cost;
use zhbox_ir::mir::Site;

use super::services::Service;
use super::{Cpu, Exit, Flow, Instr, Interpreter, Slot, encoded, length, registers};
use crate::Machine;
use crate::bytecode::Ip;
use crate::lir::{Arith, Cond, Num};
use crate::meters::Item;
use crate::meters::recent::{Entry, extend};
use crate::stack::Record;

encoded! {
    /// Charges that are the same each time.
    #[repr(packed(4))]
    pub struct Charge {
        pub batch: Item,
        pub cost: Cost,
    }

    /// A charge for as many elements as a slot says, or for a value of the type that it names.
    pub struct ChargeFor<const IS_TYPE: bool> {
        pub site: Site,
        pub operand: Slot,
    }

    /// The same instruction, when its charge is not a recent one.
    pub struct Anew<I>(I);
}

/// The hash of the calls up to a record, and then of the running instruction, which has this length.
#[inline(always)]
pub(super) unsafe fn path_to<C: Cpu>(cpu: &mut C, record: C::Pointer, length: usize) -> C::Word {
    let (path, ip) = (cpu.field(record, offset_of!(Record, path), 8), cpu.following_address(length));
    extend(cpu, path, ip)
}

#[inline(always)]
unsafe fn key<C: Cpu>(cpu: &mut C, length: usize, operand: Option<Slot>) -> C::Word {
    let record = cpu.record();
    let path = path_to(cpu, record, length);
    let Some(operand) = operand else { return path };
    let operand = cpu.get(operand, 8);
    extend(cpu, path, operand)
}

/// Repeats the charge with this key, at its known cost or else at that of its entry.
#[inline(always)]
unsafe fn repeat<C: Cpu>(cpu: &mut C, key: C::Word, cost: Option<Cost>, anew: &impl Service) -> Flow {
    let machine = cpu.machine();
    let (start, mask) =
        (cpu.pointer_field(machine, registers::RECENT_START), cpu.field(machine, registers::RECENT_MASK, 8));
    let offset = cpu.arith(Arith::And, Num::U64, key, mask);
    let entry = cpu.advance(start, offset);
    let held = cpu.field(entry, offset_of!(Entry, key), 8);
    let is_recent = cpu.test(Cond::Eq, Num::U64, held, key);
    cpu.serve_unless(
        is_recent,
        anew,
        #[inline(always)]
        |cpu| {
            let one = cpu.constant(1);
            cpu.increase(entry, offset_of!(Entry, times), one);
            for (meter, known) in [
                (offset_of!(Cost, counted), cost.map(|cost| cost.counted)),
                (offset_of!(Cost, bytes), cost.map(|cost| cost.bytes)),
            ] {
                let amount = match known {
                    Some(0) => continue,
                    Some(amount) => cpu.constant(amount),
                    None => cpu.field(entry, offset_of!(Entry, cost) + meter, 8),
                };
                cpu.increase(machine, registers::METERS + meter, amount);
            }
        },
    )
}

impl Instr for Charge {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let key = key(cpu, length::<Self>(), None);
        repeat(cpu, key, Some(self.cost), &Anew(*self))
    }
}

impl Service for Anew<Charge> {
    const MAY_EXIT: bool = false;

    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        let (key, ip) = (key(cpu, length::<Self>(), None), cpu.ip);
        cpu.vm().charge_anew(key, ip, Some(self.0.batch), self.0.cost);
        Ok(())
    }
}

impl<const IS_TYPE: bool> Instr for ChargeFor<IS_TYPE> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let key = key(cpu, length::<Self>(), Some(self.operand));
        repeat(cpu, key, None, &Anew(*self))
    }
}

impl<const IS_TYPE: bool> Service for Anew<ChargeFor<IS_TYPE>> {
    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        let (key, ip) = (key(cpu, length::<Self>(), Some(self.0.operand)), cpu.ip);
        let operand = cpu.get(self.0.operand, 8);
        if charge_for::<IS_TYPE>(cpu.vm(), key, ip, self.0.site, operand) {
            return Ok(());
        }
        Err(cpu.exit(Exit::Unwind))
    }
}

/// Returns whether the site has a price, and else leaves a trap in the machine.
#[inline(never)]
fn charge_for<const IS_TYPE: bool>(
    machine: &mut Machine,
    key: u64,
    ip: Ip,
    site: Site,
    operand: u64,
) -> bool {
    let charge = match (IS_TYPE, operand) {
        // A nil interface holds nothing to charge for.
        (true, 0) => Ok((None, Cost::ZERO)),
        (true, ty) => machine.price(site, ty).map(|price| (Some(site.into()), price.cost(1))),
        (false, amount) => machine.price(site, 0).map(|price| (Some(site.into()), price.cost(amount))),
    };
    machine.trap = charge.map(|(item, cost)| machine.charge_anew(key, ip, item, cost)).err();
    machine.trap.is_none()
}
