//! Instructions that jump, call and return.

use std::mem::offset_of;

use zhbox_ir::mir::Selector;

use super::charges::path_to;
use super::data::{count_call, depth, holds};
use super::operands::{Operand, contain};
use super::{Cpu, Exit, Flow, Handler, Instr, Ip, Known, Slot, encoded, handler, length};
use crate::Fault;
use crate::bytecode::registers;
use crate::lir::{Arith, Cond, Num};
use crate::meters::Node;
use crate::native::Profile;
use crate::routine::{Routine, Table};
use crate::stack::Record;

encoded! {
    /// The instruction that a jump leads to, in bytes from the start of the jump.
    pub struct Label(pub i32);

    pub struct Jump(pub Label);

    pub struct Branch<B, const COND: usize, const NUM: usize> {
        pub a: Slot,
        pub b: B,
        pub to: Label,
    }

    /// Followed by `count` labels: for the values from `low` up, and lastly for any other.
    #[repr(packed(4))]
    pub struct JumpTable {
        pub value: Slot,
        pub low: u64,
        pub count: u32,
    }

    /// Followed by `count` sorted [`Case`]s.
    pub struct JumpSearch {
        pub value: Slot,
        pub count: u32,
        pub otherwise: Label,
    }

    #[repr(packed(4))]
    pub struct Case {
        pub value: u64,
        pub to: Label,
    }

    pub struct Tick;

    pub struct Poll;

    pub struct Call<F> {
        pub callee: F,
        pub frames: Frames,
    }

    /// The callee's frame starts at `window`, where the arguments are. The caller's frame counts as `weight`
    /// towards the depth.
    pub struct Frames {
        pub window: Slot,
        pub results: Slot,
        pub weight: u32,
    }

    /// A known function.
    #[repr(packed(4))]
    pub struct Direct(pub *const Routine);

    /// A func value, which is also stored after the arguments.
    #[repr(packed(4))]
    pub struct Indirect {
        pub value: Slot,
        pub after_args: Slot,
        pub routines: *const Table,
    }

    /// A method of the type that a word names.
    #[repr(packed(4))]
    pub struct Method {
        pub ty: Slot,
        pub selector: Selector,
        pub methods: *const Table,
    }

    pub struct Return;

    /// Starts a function or a loop, where native code can take over.
    #[repr(packed(4))]
    pub struct Profiled(pub *const Profile);

    /// Starts a function that needs initialisers.
    pub struct Prologue;

    /// Its handler stands in for that of a block's first instruction, until the block first runs.
    pub struct Visit;

    pub struct LeaveSegment;

    pub struct Halt;
}

impl Label {
    /// Stands in until the block has its place in the code.
    pub const PENDING: Label = Label(0);
}

/// Where the first frame of a stack segment returns to, and where that of a stack does.
pub fn landings() -> [Ip; 2] {
    static LANDINGS: [Handler; 2] = [handler::<LeaveSegment>, handler::<Halt>];
    LANDINGS.each_ref().map(|landing| std::ptr::from_ref(landing).cast())
}

impl Instr for Jump {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        cpu.jump(self.0)
    }
}

impl<B: Operand, const COND: usize, const NUM: usize> Instr for Branch<B, COND, NUM> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let holds = holds::<C, COND, NUM>(cpu, self.a, self.b);
        cpu.jump_if(holds, self.to)
    }
}

impl Instr for JumpTable {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let (value, labels) = (cpu.get(self.value, 8), cpu.trailing(length::<Self>(), self.count));
        let index = cpu.plus(value, self.low.wrapping_neg());
        cpu.jump_table(index, labels)
    }
}

impl Instr for JumpSearch {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let (value, cases) = (cpu.get(self.value, 8), cpu.trailing(length::<Self>(), self.count));
        cpu.jump_search(value, cases, self.otherwise)
    }
}

#[inline(always)]
fn is_not_negative<C: Cpu>(cpu: &mut C, word: C::Word) -> C::Word {
    let zero = cpu.constant(0);
    cpu.test(Cond::Ge, Num::I64, word, zero)
}

/// Takes one from the machine's counter at an offset, or exits if it has run out.
#[inline(always)]
unsafe fn count_down<C: Cpu>(cpu: &mut C, register: usize, exit: Exit) -> Flow {
    let counter = cpu.register(register);
    let (left, zero) = (cpu.load(counter, 8), cpu.constant(0));
    let is_enough = cpu.test(Cond::Gt, Num::I64, left, zero);
    cpu.require(is_enough, |_| exit)?;
    let left = cpu.plus(left, 1u64.wrapping_neg());
    cpu.store(counter, 8, left);
    Ok(())
}

impl Instr for Tick {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        count_down(cpu, registers::FUEL, Exit::Preempt)
    }
}

impl Instr for Poll {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        count_down(cpu, registers::ROUNDS, Exit::Poll)
    }
}

/// The ways to name the function to call.
pub trait Callee: Copy {
    unsafe fn routine<C: Cpu>(self, cpu: &mut C) -> Flow<C::Pointer>;
}

impl Callee for Direct {
    #[inline(always)]
    unsafe fn routine<C: Cpu>(self, cpu: &mut C) -> Flow<C::Pointer> {
        Ok(cpu.pointer(self.0))
    }
}

/// The entry at an index of a table, which may be null.
#[inline(always)]
unsafe fn look_up<C: Cpu>(
    cpu: &mut C,
    table: *const Table,
    index: C::Word,
    missing: impl FnOnce(Known<C>) -> Exit,
) -> Flow<C::Pointer> {
    let table = cpu.pointer(table);
    let len = cpu.field(table, offset_of!(Table, len), size_of::<usize>() as u32);
    let is_listed = cpu.test(Cond::Lt, Num::U64, index, len);
    cpu.require(is_listed, missing)?;
    let start = cpu.pointer_field(table, offset_of!(Table, start));
    let skipped = cpu.times(index, size_of::<*const Routine>() as u64);
    let entry = cpu.advance(start, skipped);
    Ok(cpu.load_pointer(entry))
}

impl Callee for Indirect {
    #[inline(always)]
    unsafe fn routine<C: Cpu>(self, cpu: &mut C) -> Flow<C::Pointer> {
        let value = cpu.get(self.value, 8);
        let closure = contain(cpu, value, 0)?;
        let number = cpu.load(closure, 8);
        cpu.set(self.after_args, 8, value);
        look_up(cpu, self.routines, number, |known| Exit::Fault(Fault::Nil((known.word)(value))))
    }
}

impl Callee for Method {
    #[inline(always)]
    unsafe fn routine<C: Cpu>(self, cpu: &mut C) -> Flow<C::Pointer> {
        let (ty, selector) = (cpu.get(self.ty, 8), self.selector);
        let find = |known: Known<C>| Exit::FindMethod { ty: (known.word)(ty), selector };
        let routine = look_up(cpu, self.methods, ty, find)?;
        let (address, null) = (cpu.address(routine), cpu.constant(0));
        let is_known = cpu.test(Cond::Ne, Num::U64, address, null);
        cpu.require(is_known, find)?;
        Ok(routine)
    }
}

/// How many bytes a pointer lies below the one in a register of the machine.
#[inline(always)]
unsafe fn room_below<C: Cpu>(cpu: &mut C, register: usize, pointer: C::Pointer) -> C::Word {
    let limit = cpu.register(register);
    let limit = cpu.load_pointer(limit);
    let (limit, pointer) = (cpu.address(limit), cpu.address(pointer));
    cpu.arith(Arith::Sub, Num::U64, limit, pointer)
}

impl<F: Callee> Instr for Call<F> {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        let (routine, frames, length) = (self.callee.routine(cpu)?, self.frames, length::<Self>());
        let (top, fuel) = (cpu.register(registers::TOP), cpu.register(registers::FUEL));
        let (below, window) = (cpu.record(), frames.window.at(cpu));
        let record = cpu.offset(below, size_of::<Record>());

        // One test finds a lack of room for the frame or for its record, or of a tick.
        let room = room_below(cpu, registers::LIMIT, window);
        let size = cpu.field(routine, offset_of!(Routine, frame), 8);
        let room = cpu.arith(Arith::Sub, Num::U64, room, size);
        let records = room_below(cpu, registers::LAST, record);
        let signs = cpu.arith(Arith::Or, Num::U64, room, records);
        let (left, ticks) = (cpu.load(fuel, 8), cpu.field(routine, offset_of!(Routine, ticks), 8));
        let left = cpu.arith(Arith::Sub, Num::U64, left, ticks);
        let signs = cpu.arith(Arith::Or, Num::U64, signs, left);
        let is_ready = is_not_negative(cpu, signs);
        cpu.require(is_ready, |known| Exit::Call {
            routine: (*(known.pointer)(routine).cast::<Routine>()).number,
            frames,
            length,
        })?;

        cpu.store(fuel, 8, left);
        cpu.store_pointer(top, record);
        let ip = cpu.following(length);
        for (offset, value) in [
            (offset_of!(Record, ip), ip),
            (offset_of!(Record, fp), cpu.frame()),
            (offset_of!(Record, results), frames.results.at(cpu)),
        ] {
            let field = cpu.offset(record, offset);
            cpu.store_pointer(field, value);
        }
        // The depth's upper half is the node.
        const { assert!(offset_of!(Record, node) == offset_of!(Record, depth) + 4 && Node::UNKNOWN.0 == 0) };
        for (offset, value) in [
            (offset_of!(Record, path), path_to(cpu, below, length)),
            (offset_of!(Record, depth), depth(cpu, below, frames.weight)),
        ] {
            let field = cpu.offset(record, offset);
            cpu.store(field, 8, value);
        }
        count_call(cpu, routine);
        cpu.call(routine, window)
    }
}

impl Instr for Return {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        cpu.finish()
    }
}

impl Instr for Profiled {
    #[inline(always)]
    unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
        cpu.accelerate(*self)
    }
}

/// Declares that each of these instructions only takes the exit of its name.
macro_rules! exits {
    ($($name:ident),*) => {$(
        impl Instr for $name {
            #[inline(always)]
            unsafe fn run<C: Cpu>(&self, cpu: &mut C) -> Flow {
                let never = cpu.constant(0);
                cpu.require(never, |_| Exit::$name)
            }
        }
    )*};
}
exits!(Prologue, Visit, LeaveSegment, Halt);
