//! Instructions that jump, call and return.

use zhbox_ir::mir::Selector;

use super::data::holds;
use super::operands::{Operand, Place};
use super::units::Unit;
use super::{Break, Cx, Exit, Flow, Handler, Instr, Ip, Slot, encoded, handler, length};
use crate::memory::BASE;
use crate::routine::Routine;
use crate::shim::Shim;
use crate::stack::{Link, Record};
use crate::{Fault, Machine};

encoded! {
/// The instruction that a jump leads to.
#[repr(packed(4))]
pub struct Label(pub Ip);

    pub struct Jump(pub Label);

    pub struct Branch<B, const COND: usize, const NUM: usize> {
        pub a: Slot,
        pub b: B, pub to: Label,
    }

    /// Followed by `count` labels for the values from `low` up, and one for any other.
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
pub struct Case { pub value: u64, pub to: Label,
    }

    pub struct Tick;

pub struct Poll;

    /// The callee's frame starts at `window`, where the arguments are. The caller's frame counts as `weight`
    /// towards the depth.
    pub struct Call<C> {
        pub callee: C,
        pub window: Slot,
        pub results: Slot,
        pub weight: u32,
    }

    /// A known function.
    #[repr(packed(4))]
pub struct Direct(pub *const Routine);

    /// A func value, which is also stored after the arguments.
    pub struct Indirect {
        pub value: Slot,
        pub after_args: Slot,
    }

    /// A method of the type that a word names.
    pub struct Method {
        pub ty: Slot,
        pub selector: Selector,
    }

    #[repr(packed(4))]
pub struct CallNative {
        pub shim: Shim,
        pub window: Slot,
        pub results: Slot,
    }

    pub struct Return;

    /// Starts a function that needs initialisers.
    pub struct Prologue;

    pub struct LeaveSegment;

    pub struct Halt;
}

impl Label {
    /// Stands in until the code has its place in memory.
    pub const PENDING: Label = Label(std::ptr::null());
}

/// Where the first frame of a stack segment returns to, and where that of a stack does.
pub fn landings() -> [Ip; 2] {
    static LANDINGS: [Handler; 2] = [handler::<LeaveSegment>, handler::<Halt>];
    LANDINGS.each_ref().map(|landing| std::ptr::from_ref(landing).cast())
}

impl Instr for Jump {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        cx.jump(self.0)
    }
}

impl<B: Operand, const COND: usize, const NUM: usize> Instr for Branch<B, COND, NUM> {
    const RESULT: Option<usize> = None;

    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        if unsafe { holds::<COND, NUM>(cx, &self.a, &self.b) } { cx.jump(self.to) } else { Ok(()) }
    }
}

impl Instr for JumpTable {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let entry = self.value.get(cx, 8).wrapping_sub(self.low).min(self.count.into());
            cx.jump(*cx.ip.cast::<Label>().add(entry as usize))
        }
    }
}

impl Instr for JumpSearch {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        let cases = unsafe { std::slice::from_raw_parts(cx.ip.cast::<Case>(), self.count as usize) };
        let value = unsafe { self.value.get(cx, 8) };
        let found = cases.binary_search_by_key(&value, |case| case.value).ok().and_then(|at| cases.get(at));
        cx.jump(found.map_or(self.otherwise, |case| case.to))
    }
}

impl Instr for Tick {
    const RESULT: Option<usize> = None;

    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        if cx.vm().clock.spend(1) { Ok(()) } else { Err(cx.retry::<Self>(Exit::Preempt)) }
    }
}

impl Instr for Poll {
    const RESULT: Option<usize> = None;

    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        if cx.vm().clock.should_poll() { Err(cx.exit(Exit::Poll)) } else { Ok(()) }
    }
}

/// The ways to name the function to call.
pub trait Callee: Copy {
    unsafe fn routine(self, cx: &mut Cx) -> Flow<*const Routine>;
}

impl Callee for Direct {
    #[inline(always)]
    unsafe fn routine(self, _: &mut Cx) -> Flow<*const Routine> {
        Ok(self.0)
    }
}

impl Callee for Indirect {
    #[inline(always)]
    unsafe fn routine(self, cx: &mut Cx) -> Flow<*const Routine> {
        unsafe {
            let value = self.value.get(cx, 8);
            let number = u64::load(cx.contain(value.wrapping_sub(BASE))?);
            self.after_args.set(cx, 8, value);
            match cx.vm().routines.numbered(number) {
                Some(routine) => Ok(std::rc::Rc::as_ptr(routine)),
                None => Err(cx.fault(Fault::Nil(value))),
            }
        }
    }
}

impl Callee for Method {
    #[inline(always)]
    unsafe fn routine(self, cx: &mut Cx) -> Flow<*const Routine> {
        let (ty, selector) = (unsafe { self.ty.get(cx, 8) }, self.selector);
        match cx.vm().routines.method(ty, selector) {
            Some(routine) => Ok(routine),
            None => Err(cx.retry::<Call<Self>>(Exit::FindMethod { ty, selector })),
        }
    }
}

impl<C: Callee> Instr for Call<C> {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let routine = &*self.callee.routine(cx)?;
            let (window, results) = (self.window.at(cx), self.results.at(cx));
            let link = Link { ip: cx.ip, results, weight: self.weight };
            let (fp, vm) = (cx.fp, cx.vm());
            let top = vm.stack.top;
            if !vm.stack.has_room(window, routine.frame.get()) || !vm.clock.spend(routine.ticks.get()) {
                let start = cx.ip.sub(length::<Self>());
                return Err(cx.exit(Exit::Call { routine: routine.number, window, link, start }));
            }
            vm.stack.top = top.add(1);
            top.add(1).write(Record::new(link, fp, (*top).depth));
            routine.calls.update(|calls| calls + 1);
            (cx.ip, cx.fp) = (routine.entry.get(), window);
        }
        Err(Break::Jump)
    }
}

impl Instr for CallNative {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        let (args, results) = unsafe { (self.window.address(cx)?, self.results.address(cx)?) };
        cx.save();
        let succeeded = call_native(cx.vm(), self.shim, args, results);
        (cx.ip, cx.fp) = (cx.vm().stack.ip, cx.vm().stack.fp);
        Err(if succeeded { Break::Jump } else { cx.exit(Exit::Trapped) })
    }
}

/// Apart from the handler, whose jump to the next must not wait for a result on its stack.
#[inline(never)]
fn call_native(machine: &mut Machine, shim: Shim, args: u64, results: u64) -> bool {
    let Err(trap) = machine.safepoint().and_then(|()| shim(machine, args, results)) else { return true };
    machine.trap = Some(trap);
    false
}

impl Instr for Return {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        unsafe {
            let top = cx.vm().stack.top;
            cx.vm().stack.top = top.wrapping_sub(1);
            (cx.ip, cx.fp) = ((*top).ip, (*top).fp);
        }
        Err(Break::Jump)
    }
}

impl Instr for Prologue {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        Err(cx.retry::<Self>(Exit::Prologue))
    }
}

impl Instr for LeaveSegment {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        Err(cx.exit(Exit::LeaveSegment))
    }
}

impl Instr for Halt {
    #[inline(always)]
    unsafe fn run(&self, cx: &mut Cx) -> Flow {
        Err(cx.exit(Exit::Halt))
    }
}
