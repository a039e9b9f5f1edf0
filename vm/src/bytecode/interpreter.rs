//! The [`Cpu`] that takes each step at once. A handler ends by jumping to the next one.

use std::convert::identity;

use super::control::{Case, Label, Profiled};
use super::services::Service;
use super::{Break, Cpu, Exit, Flow, Instr, Ip, Known, Slot, length, operands_at};
use crate::Machine;
use crate::lir::arith::Evaluates;
use crate::routine::Routine;

/// How far some instructions got.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Status {
    /// The frame has returned, but its record is still there.
    Returned,
    /// The stack's registers say where to go on.
    Continues,
    /// The same, once the machine has served its [`Exit`].
    Exited,
}

/// Runs instructions from `ip` on.
pub type Handler = unsafe fn(ip: Ip, fp: *mut u8, vm: *mut Machine<'static>, mem: *mut u8) -> Status;

/// The registers. They stay in the processor's from one handler to the next.
pub struct Interpreter {
    /// The address of the running instruction, and that of the next one.
    start: Ip,
    pub(super) ip: Ip,
    pub(super) fp: *mut u8,
    vm: *mut Machine<'static>,
    mem: *mut u8,
}

/// What one handler does: an instruction, or a run of them.
pub trait Step {
    /// # Safety
    /// As for [`Instr::run`]. `cpu.ip` must be the address of just these instructions.
    unsafe fn step(cpu: &mut Interpreter) -> Flow;
}

impl<I: Instr> Step for I {
    #[inline(always)]
    unsafe fn step(cpu: &mut Interpreter) -> Flow {
        (cpu.start, cpu.ip) = (cpu.ip, cpu.ip.add(length::<I>()));
        #[cfg(feature = "count-pairs")]
        super::census::note(std::any::type_name::<I>(), cpu.start, cpu.ip);
        operands_at::<I>(cpu.start).run(cpu)
    }
}

/// The [`Handler`] of a step.
pub unsafe fn handler<S: Step>(ip: Ip, fp: *mut u8, vm: *mut Machine<'static>, mem: *mut u8) -> Status {
    let mut cpu = Interpreter { start: ip, ip, fp, vm, mem };
    match S::step(&mut cpu) {
        Ok(()) => cpu.dispatch(),
        Err(Break::Jump) => {
            // Keeps the two ways apart, so that each has its own branch prediction.
            std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
            cpu.dispatch()
        }
        Err(Break::Stop(status)) => status,
    }
}

/// Runs one service for native code, and returns whether it exited.
pub unsafe extern "C" fn perform<S: Service>(ip: Ip, fp: *mut u8, vm: *mut Machine<'static>) -> bool {
    S::step(&mut Interpreter { start: ip, ip, fp, vm, mem: (*vm).memory.start() }).is_err()
}

/// Runs the current stack until an instruction exits, or the machine's `floor` returns.
pub fn run(machine: &mut Machine) -> Status {
    let mem = machine.memory.start();
    let vm = std::ptr::from_mut(machine).cast::<Machine<'static>>();
    loop {
        // SAFETY: a stack's registers always name translated code and its frame.
        let status = unsafe {
            let (ip, fp) = ((*vm).stack.ip, (*vm).stack.fp);
            ip.cast::<Handler>().read_unaligned()(ip, fp, vm, mem)
        };
        if status != Status::Continues {
            return status;
        }
    }
}

impl Interpreter {
    /// Without tail calls, each handler returns to [`run`], so the host's stack never grows.
    #[inline(always)]
    unsafe fn dispatch(mut self) -> Status {
        if cfg!(tail_calls) {
            self.ip.cast::<Handler>().read_unaligned()(self.ip, self.fp, self.vm, self.mem)
        } else {
            self.save();
            Status::Continues
        }
    }

    #[inline(always)]
    pub(super) fn vm(&mut self) -> &mut Machine<'static> {
        // SAFETY: `run` holds the machine's only borrow.
        unsafe { &mut *self.vm }
    }

    #[inline(always)]
    pub(super) fn save(&mut self) {
        (self.vm().stack.ip, self.vm().stack.fp) = (self.ip, self.fp);
    }

    #[inline(always)]
    pub(super) fn exit(&mut self, exit: Exit) -> Break {
        std::hint::cold_path();
        if exit.retries() {
            self.ip = self.start;
        }
        self.save();
        self.vm().exit = exit;
        Break::Stop(Status::Exited)
    }
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Unaligned(u64);

impl Evaluates for Interpreter {}

impl Cpu for Interpreter {
    type Pointer = *mut u8;

    #[inline(always)]
    fn machine(&mut self) -> *mut u8 {
        self.vm.cast()
    }

    #[inline(always)]
    fn memory(&mut self) -> *mut u8 {
        self.mem
    }

    #[inline(always)]
    fn frame(&mut self) -> *mut u8 {
        self.fp
    }

    #[inline(always)]
    fn record(&mut self) -> *mut u8 {
        self.vm().stack.top.cast()
    }

    #[inline(always)]
    fn following(&mut self, _: usize) -> *mut u8 {
        self.ip.cast_mut()
    }

    #[inline(always)]
    fn following_address(&mut self, _: usize) -> u64 {
        self.ip.addr() as u64
    }

    #[inline(always)]
    unsafe fn trailing<'a, T>(&mut self, _: usize, count: u32) -> &'a [T] {
        std::slice::from_raw_parts(self.ip.cast(), count as usize)
    }

    #[inline(always)]
    fn pointer<T>(&mut self, pointer: *const T) -> *mut u8 {
        pointer.cast_mut().cast()
    }

    #[inline(always)]
    fn advance(&mut self, pointer: *mut u8, bytes: u64) -> *mut u8 {
        pointer.wrapping_add(bytes as usize)
    }

    #[inline(always)]
    fn address(&mut self, pointer: *mut u8) -> u64 {
        pointer.addr() as u64
    }

    #[inline(always)]
    unsafe fn get(&mut self, slot: Slot, size: u32) -> u64 {
        self.load(self.fp.add(slot.0 as usize), size)
    }

    #[inline(always)]
    unsafe fn set(&mut self, slot: Slot, size: u32, value: u64) {
        self.store(self.fp.add(slot.0 as usize), size, value);
    }

    #[inline(always)]
    unsafe fn load(&mut self, from: *mut u8, size: u32) -> u64 {
        match size {
            1 => from.read().into(),
            2 => from.cast::<u16>().read_unaligned().into(),
            4 => from.cast::<u32>().read_unaligned().into(),
            // Volatile, so that it stays one word wide. A wider read would stall on the stores just before it.
            _ => from.cast::<Unaligned>().read_volatile().0,
        }
    }

    #[inline(always)]
    unsafe fn store(&mut self, to: *mut u8, size: u32, value: u64) {
        match size {
            1 => to.write(value as u8),
            2 => to.cast::<u16>().write_unaligned(value as u16),
            4 => to.cast::<u32>().write_unaligned(value as u32),
            _ => to.cast::<u64>().write_unaligned(value),
        }
    }

    #[inline(always)]
    unsafe fn load_pointer(&mut self, from: *mut u8) -> *mut u8 {
        from.cast::<*mut u8>().read()
    }

    #[inline(always)]
    unsafe fn store_pointer(&mut self, to: *mut u8, value: *mut u8) {
        to.cast::<*mut u8>().write(value);
    }

    #[inline(always)]
    fn require(&mut self, holds: u64, exit: impl FnOnce(Known<Self>) -> Exit) -> Flow {
        if holds != 0 { Ok(()) } else { Err(self.exit(exit(Known { word: identity, pointer: identity }))) }
    }

    #[inline(always)]
    fn checked(&mut self, _: &[u64], check: impl FnOnce(&mut Self) -> Flow<*mut u8>) -> Flow<*mut u8> {
        check(self)
    }

    #[inline(always)]
    fn jump(&mut self, to: Label) -> Flow {
        self.ip = self.start.wrapping_offset(to.0 as isize);
        Err(Break::Jump)
    }

    #[inline(always)]
    fn jump_if(&mut self, holds: u64, to: Label) -> Flow {
        if holds != 0 { self.jump(to) } else { Ok(()) }
    }

    #[inline(always)]
    unsafe fn jump_table(&mut self, index: u64, labels: &[Label]) -> Flow {
        self.jump(*labels.get_unchecked(index.min(labels.len() as u64 - 1) as usize))
    }

    #[inline(always)]
    fn jump_search(&mut self, value: u64, sorted: &[Case], otherwise: Label) -> Flow {
        let found = sorted.binary_search_by_key(&value, |case| case.value).ok().and_then(|at| sorted.get(at));
        self.jump(found.map_or(otherwise, |case| case.to))
    }

    #[inline(always)]
    unsafe fn call(&mut self, routine: *mut u8, window: *mut u8) -> Flow {
        (self.ip, self.fp) = ((*routine.cast::<Routine>()).entry.get(), window);
        Err(Break::Jump)
    }

    #[inline(always)]
    unsafe fn finish(&mut self) -> Flow {
        if self.fp == self.vm().routines.tier.floor {
            return Err(Break::Stop(Status::Returned));
        }
        let top = self.vm().stack.top;
        self.vm().stack.top = top.wrapping_sub(1);
        (self.ip, self.fp) = ((*top).ip, (*top).fp);
        Err(Break::Jump)
    }

    #[inline(always)]
    unsafe fn accelerate(&mut self, function: Profiled) -> Flow {
        let profile = &*function.0;
        match profile.native.get() {
            Some(native) => match native(self.start, self.fp, self.vm) {
                Status::Returned => self.finish(),
                status => Err(Break::Stop(status)),
            },
            None if profile.count() => Err(self.exit(Exit::Hot)),
            None => Ok(()),
        }
    }

    #[inline(always)]
    unsafe fn serve<S: Service>(&mut self, service: &S) -> Flow {
        service.serve(self)
    }

    #[inline(always)]
    unsafe fn serve_unless<S: Service>(
        &mut self,
        holds: u64,
        service: &S,
        usual: impl FnOnce(&mut Self),
    ) -> Flow {
        if holds == 0 {
            std::hint::cold_path();
            return service.serve(self);
        }
        usual(self);
        Ok(())
    }
}
