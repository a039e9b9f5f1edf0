//! The bytecode: what each instruction means, and the interpreter.
//!
//! An instruction is the address of its handler, then its operands. Each is declared once, as a struct
//! that is generic in its operator, type and operand forms: `Binary<Imm, ADD, U64>`. Its meaning is stated
//! once too, as steps of a [`Cpu`], which the interpreter takes and the [native tier](crate::native) emits.
//! Whatever is rare or slow [exits](Exit) to safe code.
//!
//! # Safety
//!
//! Instructions rely on what `translate` and [`Stack`](crate::stack::Stack) guarantee:
//! - Jumps lead to instructions, and code and routines live as long as the machine.
//! - A [`Slot`] lies within its function's frame, and a call checks that the frame lies in guest memory.
//! - An address that the guest computed is compared with the size of memory before it is used, and no
//!   access reaches further than [`SLACK`](crate::memory::SLACK) beyond what was checked.

// Every `unsafe fn` here has that one contract, and passes it on to the others.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

#[cfg(feature = "count-pairs")]
pub mod census;
pub mod charges;
pub mod control;
mod cpu;
pub mod data;
mod fuse;
mod interpreter;
pub mod operands;
pub mod registers;
pub mod services;
mod words;

use zhbox_ir::mir::Selector;

pub use cpu::{Cpu, Known};
pub use fuse::fused;
pub use interpreter::{Handler, Interpreter, Status, handler, perform, run};
pub use operands::{Imm, Slot};
pub use words::Words;

use crate::Fault;
use crate::heap::SizeClass;
use crate::native::Emitter;

/// The address of an instruction.
pub type Ip = *const u8;

/// Why the next instruction does not simply follow.
pub enum Break {
    Jump,
    Stop(Status),
}

pub type Flow<T = ()> = Result<T, Break>;

/// What an instruction leaves to the machine.
#[derive(Clone, Copy)]
pub enum Exit {
    Fault(Fault),
    /// The running frame is no longer the one that the host's stack expects, or there is a trap in the machine.
    Unwind,
    /// The tick budget is spent.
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
    /// A block runs for the first time.
    Visit,
    /// The function has run often since the native tier last heard of it.
    Hot,
    /// A call that needs code, room or a tick. `length` is that of the instruction.
    Call {
        routine: u64,
        frames: control::Frames,
        length: usize,
    },
    LeaveSegment,
    /// The first function of a stack has returned.
    Halt,
}

impl Exit {
    /// Whether the instruction runs again once the machine has done its part.
    #[inline(always)]
    fn retries(self) -> bool {
        match self {
            Exit::Preempt | Exit::Refill(_) | Exit::FindMethod { .. } | Exit::Poll => true,
            Exit::Prologue | Exit::Visit | Exit::Hot => true,
            Exit::Fault(_) | Exit::Unwind | Exit::Call { .. } | Exit::LeaveSegment | Exit::Halt => false,
        }
    }
}

/// An instruction's operands, and what it does.
pub trait Instr: Copy {
    /// Up to its last [`Cpu::require`], it does nothing that cannot be done twice.
    ///
    /// # Safety
    /// The registers and the operands must be as the module's invariants say.
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow;
}

/// The two ways to run one kind of instruction.
#[derive(Clone, Copy)]
pub struct Opcode {
    pub handler: Handler,
    pub emit: Emit,
}

/// Emits the native code of the instruction at an address.
pub type Emit = unsafe fn(&mut Emitter<'_>, Ip) -> Flow;

impl Opcode {
    pub fn of<I: Instr>() -> Opcode {
        Opcode { handler: handler::<I>, emit: |emitter, ip| unsafe { operands_at::<I>(ip).run(emitter) } }
    }
}

/// The bytes that an instruction takes.
pub const fn length<I>() -> usize {
    size_of::<Handler>() + size_of::<I>()
}

#[inline(always)]
unsafe fn operands_at<'a, I>(ip: Ip) -> &'a I {
    const { assert!(align_of::<I>() <= 4 && size_of::<I>().is_multiple_of(4)) };
    &*ip.add(size_of::<Handler>()).cast()
}

/// Declares instructions and operand forms, as they lie in the code: aligned to 4 bytes.
macro_rules! encoded {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy)]
        #[repr(C)]
        $item
    )*};
}
use encoded;
