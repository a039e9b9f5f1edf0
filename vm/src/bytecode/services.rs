//! Instructions that are too long to emit. Native code calls the interpreter's code for each.

use zhbox_costmodel::{Cost, Price};
use zhbox_ir::mir::Site;

use super::operands::{Operand, Place};
use super::{Break, Cpu, Exit, Flow, Instr, Interpreter, Slot, Status, encoded};
use crate::lir::Cond;
use crate::meters::Item;
use crate::shim::Shim;
use crate::{Fault, Machine};

/// An instruction that goes on with the next one, or exits.
pub trait Service: Copy {
    const MAY_EXIT: bool = true;

    /// # Safety
    /// As for [`Instr::run`].
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow;
}

impl<S: Service> Instr for S {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        cpu.serve(self)
    }
}

encoded! {
    /// Copies any number of bytes between two addresses.
    pub struct CopyBlock<S> {
        pub to: Slot,
        pub from: Slot,
        pub size: S,
    }

    /// Zeroes any number of bytes at an address.
    pub struct ClearBlock {
        pub to: Slot,
        pub size: u32,
    }

    /// Each string is its data and its length.
    pub struct CompareStrings<B, const COND: usize> {
        pub dst: Slot,
        pub a: [Slot; 2],
        pub b: [B; 2],
    }

    /// Charges that are the same each time.
    #[repr(packed(4))]
    pub struct Charge {
        pub batch: Item,
        pub cost: Cost,
    }

    /// A charge for as many elements as a slot says.
    #[repr(packed(4))]
    pub struct ChargeAmount {
        pub site: Site,
        pub amount: Slot,
        pub price: Price,
    }

    #[repr(packed(4))]
    pub struct CallShim {
        pub shim: Shim,
        pub window: Slot,
        pub results: Slot,
    }
}

impl Interpreter {
    #[inline(always)]
    fn range(&mut self, address: u64, len: u64) -> Flow<*mut u8> {
        self.vm().memory.find(address, len).ok_or_else(|| self.exit(Exit::Fault(Fault::Nil(address))))
    }

    #[inline(always)]
    unsafe fn block(&mut self, address: impl Operand, len: u64) -> Flow<*mut u8> {
        let address = address.get(self, 8);
        self.range(address, len)
    }

    #[inline(always)]
    unsafe fn string<'a>(&mut self, [data, len]: [impl Operand; 2]) -> Flow<&'a [u8]> {
        let len = len.get(self, 8);
        Ok(std::slice::from_raw_parts(self.block(data, len)?, len as usize))
    }

    #[inline(always)]
    fn charge(&mut self, item: Item, cost: Cost) -> Flow {
        let ip = self.ip;
        self.vm().charge_at(ip, item, cost);
        Ok(())
    }
}

impl<S: Operand> Service for CopyBlock<S> {
    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        let size = self.size.get(cpu, 8);
        let (from, to) = (cpu.block(self.from, size)?, cpu.block(self.to, size)?);
        to.copy_from(from, size as usize);
        Ok(())
    }
}

impl Service for ClearBlock {
    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        cpu.block(self.to, self.size.into())?.write_bytes(0, self.size as usize);
        Ok(())
    }
}

impl<B: Operand, const COND: usize> Service for CompareStrings<B, COND> {
    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        let cond = const { Cond::ALL[COND] };
        let result = match (cpu.string(self.a)?, cpu.string(self.b)?) {
            (a, b) if cond.is_equality() && a.len() != b.len() => cond == Cond::Ne,
            ([a, ..], [b, ..]) if a != b => cond.test(a, b),
            (a, b) => cond.test(a.cmp(b), std::cmp::Ordering::Equal),
        };
        cpu.set(self.dst, 1, result.into());
        Ok(())
    }
}

impl Service for Charge {
    const MAY_EXIT: bool = false;

    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        cpu.charge(self.batch, self.cost)
    }
}

impl Service for ChargeAmount {
    const MAY_EXIT: bool = false;

    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        let amount = cpu.get(self.amount, 8);
        cpu.charge(self.site.into(), { self.price }.cost(amount))
    }
}

impl Service for CallShim {
    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        let (args, results) = (self.window.address(cpu)?, self.results.address(cpu)?);
        cpu.save();
        let succeeded = call_shim(cpu.vm(), self.shim, args, results);
        // A shim may switch goroutines, start a call or drop frames.
        if succeeded && (cpu.ip, cpu.fp) == (cpu.vm().stack.ip, cpu.vm().stack.fp) {
            return Ok(());
        }
        cpu.vm().exit = Exit::Unwind;
        Err(Break::Stop(Status::Exited))
    }
}

/// Apart from the handler, whose jump to the next must not wait for a result on its stack.
#[inline(never)]
fn call_shim(machine: &mut Machine, shim: Shim, args: u64, results: u64) -> bool {
    let Err(trap) = machine.safepoint().and_then(|()| shim(machine, args, results)) else { return true };
    machine.trap = Some(trap);
    false
}
