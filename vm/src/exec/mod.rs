//! Runs a program, and does for the bytecode all that is rare or slow: panics, preemption, first calls
//! and collections.

mod calls;
mod goroutines;
mod liveness;
mod traceback;

use std::sync::atomic::Ordering;
use std::time::Instant;

use zhbox_ir::mir::Func;

pub use calls::Initializing;
pub use traceback::Pcs;

use crate::bytecode::control::{Call, Method};
use crate::bytecode::{self, Exit, Status, length};
use crate::translate::Arg;
use crate::{Fallible, Fault, Machine, Outcome, Stop, Trap};

/// The most bytes of the host's stack that native code takes. Deeper calls unwind it first.
const NATIVE_STACK: usize = 128 << 10;

/// How far the host's stack has grown, downwards.
#[inline(always)]
fn host_stack() -> usize {
    let marker = 0u8;
    std::hint::black_box(&raw const marker).addr()
}

impl Machine<'_> {
    /// Runs `entry`, which is a [`Module::entry`](zhbox_ir::Module::entry), until the program ends.
    pub fn run(mut self, entry: Func) -> Outcome {
        self.routines.tier.host_limit = host_stack().saturating_sub(NATIVE_STACK);
        let mut step = self.interject(entry, &[]);
        let mut failures = 0;
        let stop = loop {
            step = match step {
                Ok(()) => {
                    failures = 0;
                    bytecode::run(&mut self);
                    self.serve()
                }
                Err(Trap::Stop(stop)) => break *stop,
                Err(trap) if failures > 1 => {
                    break Stop::Unsupported(format!("a fault in the runtime: {trap:?}"));
                }
                Err(trap) => {
                    failures += 1;
                    self.raise(trap)
                }
            };
        };
        let meter_readings = self.meters.readings;
        let Stop::Exit(_) = stop else { return Outcome { stack: self.traceback(), stop, meter_readings } };
        self.end_bill(None, "main".into(), String::new(), 1);
        Outcome { stop, stack: Vec::new(), meter_readings }
    }

    /// Interprets the frame at `fp` for native code, which has got as far as `status` says.
    ///
    /// Native code holds nothing that is not also in the guest's stack. So the host's can be unwound at any
    /// time, and the interpreter then goes on with the frames that were native.
    #[inline]
    pub(crate) fn finish_frame(&mut self, fp: *mut u8, mut status: Status) -> Status {
        if status == Status::Continues && host_stack() < self.routines.tier.host_limit {
            self.exit = Exit::Unwind;
            return Status::Exited;
        } else if self.routines.tier.floor == fp {
            return status;
        }
        let outer = std::mem::replace(&mut self.routines.tier.floor, fp);
        let records = self.stack.records().as_ptr();
        loop {
            status = match status {
                Status::Continues => bytecode::run(self),
                Status::Exited if !matches!(self.exit, Exit::Unwind) => match self.serve() {
                    Ok(()) if self.stack.records().as_ptr() == records => Status::Continues,
                    // Native code holds the address of its record.
                    Ok(()) => {
                        self.exit = Exit::Unwind;
                        Status::Exited
                    }
                    Err(trap) => {
                        (self.trap, self.exit) = (Some(trap), Exit::Unwind);
                        Status::Exited
                    }
                },
                Status::Exited | Status::Returned => break,
            };
        }
        self.routines.tier.floor = outer;
        status
    }

    fn serve(&mut self) -> Fallible {
        match self.exit {
            Exit::Fault(fault @ (Fault::Nil(_) | Fault::Index { .. })) => {
                Err(self.missing_backing().unwrap_or(fault).into())
            }
            Exit::Fault(fault) => Err(fault.into()),
            Exit::Poll => {
                self.clock.polled();
                self.sample();
                self.check_limits()
            }
            Exit::Visit => {
                self.routines.code_at(self.stack.ip).visit(self.stack.ip);
                Ok(())
            }
            Exit::Hot => {
                self.heat_up(self.stack.ip);
                Ok(())
            }
            Exit::Unwind => self.trap.take().map_or(Ok(()), Err),
            Exit::Preempt
                if let Some(detour) = self.routines.code_at(self.stack.ip).detour(self.stack.ip) =>
            {
                self.stack.ip = detour;
                Ok(())
            }
            Exit::Preempt => self.preempt(),
            Exit::Refill(class) => self.safepoint().and_then(|()| self.heap.refill(&mut self.memory, class)),
            Exit::FindMethod { ty, selector } => {
                let func = self.type_of(ty).ok().and_then(|id| self.module.method_entry(id, selector));
                if func.is_none() {
                    self.stack.ip = self.stack.ip.wrapping_add(length::<Call<Method>>());
                }
                self.routines.set_method(ty, selector, func.ok_or(Fault::Nil(0))?);
                Ok(())
            }
            Exit::Prologue => self.prologue(),
            Exit::Call { routine, frames, length } => self.slow_call(routine, frames, length),
            Exit::LeaveSegment => {
                self.stack.leave_segment(&self.memory);
                Ok(())
            }
            Exit::Halt => {
                Err(Stop::Unsupported("a return from a function that must not return".into()).into())
            }
        }
    }

    /// The panic of an access to an array that has no backing, if that is what has just failed.
    fn missing_backing(&self) -> Option<Fault> {
        let read = |arg| match arg {
            Arg::Slot(slot) => {
                self.memory.read(self.memory.address_of(self.stack.fp) + u64::from(slot.0)).ok()
            }
            Arg::Imm(imm) => Some(imm.0),
        };
        let [backing, index] = self.routines.code_at(self.stack.ip).note(self.stack.ip).backed?;
        (read(backing)? == 0).then_some(Fault::Index { index: read(index)?, len: 0 })
    }

    /// Calls the function of package `runtime` that deals with a trap. None of them returns.
    fn raise(&mut self, trap: Trap) -> Fallible {
        let (name, args) = match trap {
            Trap::Fault(Fault::Nil(address)) => ("panicNil", vec![address]),
            Trap::Fault(Fault::Divide) => ("panicDivide", vec![]),
            Trap::Fault(Fault::Index { index, len }) => ("panicIndex", vec![index, len]),
            Trap::Fault(Fault::Slice { code, x, y }) => ("panicSlice", vec![code, x, y]),
            Trap::Fault(Fault::NilMap) => ("panicNilMap", vec![]),
            Trap::Fault(Fault::MapChanged) => ("panicMapChanged", vec![]),
            Trap::Fault(Fault::Uncomparable(ty)) => ("panicUncomparable", vec![ty]),
            Trap::Fault(Fault::Unhashable(ty)) => ("panicUnhashable", vec![ty]),
            Trap::Unsupported(feature) => {
                let feature = self.new_string(feature.as_bytes())?;
                ("unsupported", vec![feature.data, feature.len])
            }
            Trap::Stop(_) => return Err(trap),
        };
        let func = self.module.runtime_func(name);
        self.interject(func, &args)
    }

    fn preempt(&mut self) -> Fallible {
        self.check_limits()?;
        self.install_native_code();
        self.clock.refuel();
        self.sample();
        let preempt = *self.preempt.get_or_insert_with(|| self.module.runtime_func("preempt"));
        self.interject(preempt, &[])
    }

    /// Ends the run if it was interrupted, or has taken too long.
    pub(crate) fn check_limits(&self) -> Fallible {
        if self.config.interrupt.load(Ordering::Relaxed) {
            Err(Stop::Interrupted.into())
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Timeout.into())
        } else {
            Ok(())
        }
    }

    /// Collects if that is due. Every address that the guest still needs must be in guest memory.
    #[inline(always)]
    pub(crate) fn safepoint(&mut self) -> Fallible {
        if self.heap.is_due() { self.collect() } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn collect(&mut self) -> Fallible {
        let mut frames = Vec::new();
        for stack in self.parked.iter_mut().flatten().chain([&mut self.stack]) {
            let end = self.memory.address_of(self.routines.frame_end(stack));
            frames.extend(stack.roots(end));
        }
        self.heap.collect(&self.memory, frames)?;
        self.check_limits()
    }
}
