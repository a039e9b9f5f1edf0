//! The bytecode and its dispatch. This is where the VM's `unsafe` lives.
//!
//! An instruction is the address of its handler, then its operands. Each is declared once, as a struct
//! that is generic in its operator, type and operand forms: `Binary<Imm, ADD, U64>`. A handler ends by
//! jumping to the next one. Whatever is rare or slow [exits](Exit) to safe code instead.
//!
//! # Safety
//!
//! Handlers rely on what `translate` and [`Stack`](crate::stack::Stack) guarantee:
//! - Jumps lead to instructions, and code and routines live as long as the machine.
//! - A [`Slot`] lies within its function's frame, and a call checks that the frame lies in guest memory.
//! - An address that the guest computed is compared with the size of memory before it is used, and no
//!   access reaches further than [`SLACK`](crate::memory::SLACK) beyond what was checked.

pub mod control;
pub mod data;
mod fuse;
pub mod operands;
mod relay;
mod runs;
pub mod units;

use zhbox_costmodel::Cost;
use zhbox_ir::mir::{Selector, Site};

pub use fuse::{Emitted, fuse};
pub use operands::{Imm, Slot};
use relay::{Relay, Tie};

use crate::heap::SizeClass;
use crate::stack::Link;
use crate::{Fault, Machine};

/// The address of an instruction.
pub type Ip = *const u8;

/// Runs instructions from `ip` on, and returns whether one of them has exited.
pub type Handler = unsafe fn(ip: Ip, fp: *mut u8, vm: *mut Machine<'static>, mem: *mut u8) -> bool;

/// The registers. They stay in the processor's from one handler to the next.
pub struct Cx {
    /// While an instruction runs, the address of the next one.
    ip: Ip,
    /// The frame.
    fp: *mut u8,
    vm: *mut Machine<'static>,
    /// The start of guest memory.
    mem: *mut u8,
    relay: Relay,
}

/// Why the next instruction does not simply follow.
pub enum Break {
    Jump,
    Exit,
}

pub type Flow<T = ()> = Result<T, Break>;

/// What an instruction leaves to the machine.
#[derive(Clone, Copy)]
pub enum Exit {
    Fault(Fault),
    /// Native code failed, and left its trap in the machine.
    Trapped,
    /// The tick budget is spent. The instruction runs again afterwards, as it does after the next three.
    Preempt,
    Refill(SizeClass),
    FindMethod {
        ty: u64,
        selector: Selector,
    },
    /// Code that makes no ticks has run for long.
    Poll,
    /// The function may have to wait for initialisers.
    Prologue,
    /// A call that needs code, room or a tick. `start` is the address of the instruction.
    Call {
        routine: u64,
        window: *mut u8,
        link: Link,
        start: Ip,
    },
    /// A charge whose place in the bill is not yet known.
    Charge(Site, Cost),
    LeaveSegment,
    /// The first function of a stack has returned.
    Halt,
}

/// An instruction's operands, and what it does.
pub trait Instr: Copy {
    /// Which word of the operands names what it writes last, if it writes anything.
    const RESULT: Option<usize> = Some(0);

    /// # Safety
    /// The registers and the operands must be as the module's invariants say.
    unsafe fn run(&self, cx: &mut Cx) -> Flow;
}

/// What one handler does: an instruction, or a run of them.
pub trait Step: Sized {
    /// Its first instruction's own handler, and how that is tied to what comes before.
    const FIRST: Handler = handler::<Self>;
    const TIE: Tie = Tie::None;

    /// `is_taken` says that only the next instruction of the run reads the result.
    ///
    /// # Safety
    /// As for [`Instr::run`]. `cx.ip` must be the address of just these instructions, and their ties must hold.
    unsafe fn step(cx: &mut Cx, is_taken: bool) -> Flow;
}

impl<I: Instr> Step for I {
    #[inline(always)]
    unsafe fn step(cx: &mut Cx, is_taken: bool) -> Flow {
        const { assert!(align_of::<I>() <= 4 && size_of::<I>().is_multiple_of(4)) };
        unsafe {
            let operands = &*cx.ip.add(size_of::<Handler>()).cast::<I>();
            cx.ip = cx.ip.add(length::<I>());
            cx.relay.is_taken = is_taken;
            operands.run(cx)
        }
    }
}

/// The bytes that an instruction takes.
pub const fn length<I>() -> usize {
    size_of::<Handler>() + size_of::<I>()
}

/// The [`Handler`] of a step.
pub unsafe fn handler<S: Step>(ip: Ip, fp: *mut u8, vm: *mut Machine<'static>, mem: *mut u8) -> bool {
    let mut cx = Cx { ip, fp, vm, mem, relay: Relay::default() };
    unsafe {
        match S::step(&mut cx, false) {
            Ok(()) => cx.dispatch(),
            Err(Break::Jump) => {
                // Keeps the two ways apart, so that each has its own branch prediction.
                std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                cx.dispatch()
            }
            Err(Break::Exit) => true,
        }
    }
}

/// Runs the current stack until an instruction exits.
pub fn run(machine: &mut Machine) -> Exit {
    let mem = machine.memory.start();
    let vm = std::ptr::from_mut(machine).cast::<Machine<'static>>();
    // SAFETY: a stack's registers always name translated code and its frame.
    unsafe {
        loop {
            let (ip, fp) = ((*vm).stack.ip, (*vm).stack.fp);
            if ip.cast::<Handler>().read_unaligned()(ip, fp, vm, mem) {
                return (*vm).exit;
            }
        }
    }
}

impl Cx {
    /// Without tail calls, each handler returns to [`run`], so the host's stack never grows.
    #[inline(always)]
    unsafe fn dispatch(mut self) -> bool {
        if cfg!(tail_calls) {
            unsafe { self.ip.cast::<Handler>().read_unaligned()(self.ip, self.fp, self.vm, self.mem) }
        } else {
            self.save();
            false
        }
    }

    #[inline(always)]
    fn vm(&mut self) -> &mut Machine<'static> {
        // SAFETY: `run` holds the machine's only borrow.
        unsafe { &mut *self.vm }
    }

    #[inline(always)]
    fn save(&mut self) {
        (self.vm().stack.ip, self.vm().stack.fp) = (self.ip, self.fp);
    }

    #[inline(always)]
    fn exit(&mut self, exit: Exit) -> Break {
        std::hint::cold_path();
        // SAFETY: a fed operand is a slot of this frame.
        unsafe { self.relay.spill(self.fp) };
        self.save();
        self.vm().exit = exit;
        Break::Exit
    }

    #[inline(always)]
    fn fault(&mut self, fault: Fault) -> Break {
        self.exit(Exit::Fault(fault))
    }

    /// Exits so that the running instruction, an `I`, runs again.
    #[inline(always)]
    fn retry<I>(&mut self, exit: Exit) -> Break {
        self.ip = self.ip.wrapping_sub(length::<I>());
        self.exit(exit)
    }

    #[inline(always)]
    fn jump(&mut self, to: control::Label) -> Flow {
        self.ip = to.0;
        Err(Break::Jump)
    }
}

/// Declares instructions and operand forms, as they lie in the code: aligned to 4 bytes, with no padding.
macro_rules! encoded {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy)]
        #[repr(C)]
        $item
    )*};
}
use encoded;
