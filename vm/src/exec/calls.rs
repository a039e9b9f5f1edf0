//! Calls that the bytecode cannot make by itself, and the choice of when to optimise.

use std::ops::Range;
use std::rc::Rc;

use zhbox_frontend::Span;
use zhbox_ir::mir::Func;

use crate::bytecode::control::{Frames, Prologue};
use crate::bytecode::length;
use crate::clock::Clock;
use crate::meters::Paused;
use crate::routine::{Code, Routine, Source, Stage};
use crate::stack::Link;
use crate::translate::translate;
use crate::{Fallible, Fault, Machine, Stop, Stream, lir, optimize};

/// The calls after which a function is optimised. Fewer would not earn back the time that this takes.
const HOT: u32 = 100;

/// An argument in this range may well be the length of a loop.
const LONG: Range<u64> = 1 << 14..1 << 32;

/// Go's limit on the bytes of a stack.
const MAX_STACK: u64 = 1_000_000_000;

/// An initialiser that is running. It is no part of the function that needs it, so the clock and the
/// meters stand still meanwhile.
pub struct Initializing {
    /// The frame that waits for it.
    fp: *mut u8,
    clock: Clock,
    meters: Paused,
}

fn is_due(routine: &Routine) -> bool {
    match routine.stage.get() {
        Stage::First | Stage::Looping => routine.warmth.get() >= HOT,
        Stage::Due => true,
        Stage::Final => false,
    }
}

impl Machine<'_> {
    /// Makes the call of the instruction that has just exited, which takes `length` bytes.
    pub(super) fn slow_call(&mut self, routine: u64, frames: Frames, length: usize) -> Fallible {
        let routine = &self.routines.all()[routine as usize].clone();
        let [window, results] =
            [frames.window, frames.results].map(|slot| self.stack.fp.wrapping_add(slot.0 as usize));
        let (args, mut code) = (self.memory.address_of(window), self.prepare(routine)?);
        if routine.stage.get() == Stage::Looping && self.has_long_argument(args, &code)? {
            routine.hurry();
            code = self.prepare(routine)?;
        }
        if !self.clock.spend(routine.ticks.get()) {
            self.stack.ip = self.stack.ip.wrapping_sub(length);
            return self.preempt();
        }

        let link = Link { ip: self.stack.ip, results, weight: frames.weight };
        let frame = self.enter(routine, &code, link, window)?;
        // The func value, if there is one, follows the arguments.
        self.memory.copy(frame, args, u64::from(code.params_size) + 8)
    }

    /// Calls a function on top of the current frame, which goes on where it is when the call returns.
    pub(super) fn interject(&mut self, func: Func, args: &[u64]) -> Fallible {
        let routine = self.routines.get(Source::Func(func));
        let code = self.prepare(&routine)?;
        let frame = self.enter_above(&routine, &code, self.memory.zeros())?;
        self.memory.write_bytes(frame, bytemuck::cast_slice(args))
    }

    /// Calls a func value as soon as the running shim has returned, with a copy of the block at `args`.
    /// It stores its results in the block at `results`, and returns to the shim's caller.
    pub(crate) fn tail_call(&mut self, func_value: u64, args: u64, results: u64) -> Fallible {
        let routine = self.routine_of(func_value)?;
        let code = self.prepare(&routine)?;
        let size = code.params_size.into();
        self.memory.locate(args, size)?;
        let frame = self.enter_above(&routine, &code, results)?;
        self.memory.copy(frame, args, size)?;
        self.memory.write(frame + size, func_value)
    }

    pub(super) fn routine_of(&self, func_value: u64) -> Fallible<Rc<Routine>> {
        self.routines.numbered(self.memory.read(func_value)?).cloned().ok_or(Fault::Nil(func_value).into())
    }

    fn enter_above(&mut self, routine: &Routine, code: &Code, results: u64) -> Fallible<u64> {
        let results = self.memory.locate(results, code.results_size.into())?;
        let weight =
            self.routines.running(&self.stack).map_or(0, |caller| u32::from(!caller.traits.is_wrapper));
        let window = self.routines.frame_end(&self.stack);
        self.enter(routine, code, Link { ip: self.stack.ip, results, weight }, window)
    }

    /// Pushes a frame, and returns its address.
    fn enter(&mut self, routine: &Routine, code: &Code, link: Link, window: *mut u8) -> Fallible<u64> {
        let limit = MAX_STACK.min(self.config.max_memory / 2);
        if self.stack.size() > limit {
            let frames: String = self.traceback().iter().map(|frame| format!("{frame}\n")).collect();
            let message = format!(
                "runtime: goroutine stack exceeds {limit}-byte limit\nfatal error: stack overflow\n\n{frames}"
            );
            self.host.write(Stream::Stderr, message.as_bytes());
            return Err(Stop::Exit(2).into());
        }
        self.stack.push(&mut self.memory, &mut self.heap, link, window, code.frame.into())?;
        self.stack.ip = routine.entry.get();
        routine.calls.update(|calls| calls + 1);
        Ok(self.memory.address_of(self.stack.fp))
    }

    /// The code that a call of this routine is to run now.
    fn prepare(&mut self, routine: &Routine) -> Fallible<Rc<Code>> {
        routine.warmth.update(|warmth| warmth.saturating_add(1));
        let existing = routine.code.borrow().clone();
        let (body, stage) = match (routine.source, existing) {
            (_, Some(code)) if !is_due(routine) => return Ok(code),
            (Source::Adapter { args, results }, _) => (lir::adapter(args, results), Stage::Final),
            (Source::Func(func), _) if !self.config.optimize => (lir::build(self, func)?, Stage::Final),
            (Source::Func(func), Some(_)) => (optimize::optimized(self, func)?, Stage::Final),
            (Source::Func(func), None) => match lir::build(self, func)? {
                body if !body.in_loop().contains(&true) => (body, Stage::First),
                body if self.may_loop_long(func) => (optimize::drafted(self, body), Stage::First),
                body => (body, Stage::Looping),
            },
        };
        let code = Rc::new(translate(self, body, routine.number, stage == Stage::Final)?);
        self.routines.add_code(code.clone());
        routine.install(code.clone(), stage);
        Ok(code)
    }

    /// Takes the running function for one that is much of the run. The clock says when, so runs repeat.
    pub(super) fn sample(&self) {
        let running = self.routines.running(&self.stack);
        running.and_then(|code| self.routines.numbered(code.routine)).inspect(|routine| routine.hurry());
    }

    /// Whether one call of a function with loops is likely to be much of a run. In the standard library it seldom is.
    fn may_loop_long(&self, func: Func) -> bool {
        let (program, span) = (self.module.program, self.module.info(func).span);
        span != Span::NONE && !program.package(program.file_package(span.file)).is_std
    }

    fn has_long_argument(&self, args: u64, code: &Code) -> Fallible<bool> {
        let (words, _) = self.memory.bytes(args, code.params_size.into())?.as_chunks();
        Ok(words.iter().any(|&word| LONG.contains(&u64::from_ne_bytes(word))))
    }

    /// Starts the next initialiser that the current function needs, or else lets the function start.
    pub(super) fn prologue(&mut self) -> Fallible {
        if let Some(done) = self.initializing.pop_if(|last| last.fp == self.stack.fp) {
            self.clock = done.clock;
            self.resume_meters(done.meters);
        }
        let code = self.routines.code_at(self.stack.ip).clone();
        if let Some(&need) = code.needs.iter().find(|&&need| !self.started.contains(need)) {
            self.started.insert(need);
            let (clock, meters) = (std::mem::replace(&mut self.clock, Clock::ENDLESS), self.pause_meters());
            self.initializing.push(Initializing { fp: self.stack.fp, clock, meters });
            return self.interject(need, &[]);
        }
        self.stack.ip = code.at(length::<Prologue>());
        let entry = &self.routines.all()[code.routine as usize].entry;
        if entry.get() == code.at(0) {
            entry.set(self.stack.ip);
        }
        Ok(())
    }

    /// Drops the frames above the one at this depth, and continues at its recover block.
    pub(crate) fn resume(&mut self, depth: u64) -> Fallible {
        while self.stack.records().last().is_some_and(|record| u64::from(record.depth) >= depth.max(1)) {
            self.stack.pop(&self.memory);
        }
        let recover =
            self.routines.running(&self.stack).and_then(|code| Some(code.at(code.recover? as usize)));
        self.stack.ip =
            recover.ok_or_else(|| Stop::Unsupported("recovering in a frame that cannot".into()))?;
        Ok(())
    }
}
