//! Instructions that are too long to emit. Native code calls the interpreter's code for each.

use super::operands::{Operand, Place};
use super::{Break, Cpu, Exit, Flow, Instr, Interpreter, Slot, Status, encoded};
use crate::lir::Cond;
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

    /// Allocates any number of elements of some size.
    #[repr(packed(4))]
    pub struct Allocate {
        pub dst: Slot,
        pub count: Slot,
        pub size: u64,
        pub has_pointers: u32,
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

impl Service for Allocate {
    #[inline(always)]
    unsafe fn serve(&self, cpu: &mut Interpreter) -> Flow {
        let (size, has_pointers) = (self.size.saturating_mul(cpu.get(self.count, 8)), self.has_pointers != 0);
        let object = cpu.vm().heap.take_ready(size, has_pointers).or_else(|| {
            cpu.save();
            allocate(cpu.vm(), size, has_pointers)
        });
        let object = object.ok_or_else(|| cpu.exit(Exit::Unwind))?;
        cpu.set(self.dst, 8, object);
        Ok(())
    }
}

/// The address of a new object, unless a trap is left in the machine.
#[inline(never)]
fn allocate(machine: &mut Machine, size: u64, has_pointers: bool) -> Option<u64> {
    let object = machine.safepoint().and_then(|()| machine.allocate(size, has_pointers));
    object.map_err(|trap| machine.trap = Some(trap)).ok()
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
