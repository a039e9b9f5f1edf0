//! The native tier: hot functions are compiled with Cranelift, on another thread, while the interpreter goes on.
//!
//! Native code works on the interpreter's frames and records, and leaves the same bytes in them. So either
//! can take over from the other at any instruction, and when that happens changes nothing but speed. The
//! interpreter hands over at the start of a function or of a loop. Native code hands back wherever a check
//! fails, and at each block that had never run when it was compiled.

#![allow(unsafe_code)]

mod alu;
mod compile;
mod division;
mod emit;
mod joins;
mod pages;
mod profile;
mod queue;
mod slots;

use std::rc::Rc;

pub use emit::Emitter;
pub use profile::{Listed, ListedBlock, Listing, Profile};
pub use queue::has_idle_core;

use crate::bytecode::{Ip, Status};
use crate::routine::Stage;
use crate::{Config, Engine, Machine};
use pages::Pages;
use queue::{Compiled, Queue};

/// Where the tier has been tested. Elsewhere, only the interpreter runs.
const IS_SUPPORTED: bool = cfg!(all(target_arch = "x86_64", target_os = "linux"));

/// Runs the frame at `fp` from `ip`, which starts its function or one of its loops.
pub type Native = unsafe extern "C" fn(ip: Ip, fp: *mut u8, vm: *mut Machine<'static>) -> Status;

/// One machine's native code, and what it is waiting for.
#[derive(Default)]
pub struct Tier {
    /// The innermost frame that native code is waiting for the interpreter to finish, or null.
    pub floor: *mut u8,
    /// The address that the host's stack must stay above for native code to run.
    pub host_limit: usize,
    queue: Queue,
    pages: Pages,
}

/// A profile for new code, if it may be compiled.
pub fn profile(config: &Config, may_run_long: bool) -> Option<Rc<Profile>> {
    match config.engine {
        _ if !(config.optimize && IS_SUPPORTED) => None,
        Engine::Unfused | Engine::Fused => None,
        Engine::Tiered => may_run_long.then(|| Rc::new(Profile::patient())),
        Engine::Native => Some(Rc::new(Profile::eager())),
    }
}

impl Machine<'_> {
    /// Notes that the code at `ip` has been interpreted often, and has it compiled if that will pay.
    #[cold]
    pub(crate) fn heat_up(&mut self, ip: Ip) {
        let code = self.routines.code_at(ip).clone();
        let Some(profile) = &code.profile else { return };
        if self.config.engine == Engine::Native {
            let job = profile.heat_up(&code.words, &self.memory, 0);
            return job.into_iter().for_each(|job| self.install(job.run(&mut compile::Compiler::new())));
        }
        if let Some(job) = profile.heat_up(&code.words, &self.memory, Queue::threshold()) {
            self.routines.tier.queue.push(job);
        }
        self.install_native_code();
    }

    /// Starts to use whatever has been compiled.
    pub(crate) fn install_native_code(&mut self) {
        self.routines.tier.queue.take_finished().into_iter().for_each(|compiled| self.install(compiled));
    }

    fn install(&mut self, compiled: Compiled) {
        let start = compiled.bytes.as_ref().and_then(|bytes| self.routines.tier.pages.add(bytes));
        let code = self.routines.code_at(std::ptr::without_provenance(compiled.address));
        let (Some(profile), Some(start)) = (&code.profile, start) else { return };
        // SAFETY: these bytes were compiled with that signature, and the pages last as long as the machine.
        let native = unsafe { std::mem::transmute::<*const u8, Native>(start) };
        profile.install(native, compiled.blocks);
        let routine = &self.routines.all()[code.routine as usize];
        if routine.stage.get() == Stage::Final
            && routine.code.borrow().as_ref().is_some_and(|own| Rc::ptr_eq(own, code))
        {
            routine.native.set(native);
        }
    }
}

/// Stands in for the [`Native`] code of a function that has none.
pub unsafe extern "C" fn interpret(ip: Ip, fp: *mut u8, vm: *mut Machine<'static>) -> Status {
    // SAFETY: native code has the machine's only borrow, and lends it.
    let machine = unsafe { &mut *vm };
    (machine.stack.ip, machine.stack.fp) = (ip, fp);
    machine.finish_frame(fp, Status::Continues)
}

/// Hands a native frame to the interpreter, at `ip`.
unsafe extern "C" fn hand_back(ip: Ip, fp: *mut u8, vm: *mut Machine<'static>, profile: &Profile) -> Status {
    // SAFETY: as in `interpret`.
    unsafe {
        if profile.count() {
            (*vm).heat_up(ip);
        }
        interpret(ip, fp, vm)
    }
}

/// Hands a native frame to the interpreter, after a service has exited.
unsafe extern "C" fn serve_exit(fp: *mut u8, vm: *mut Machine<'static>) -> Status {
    // SAFETY: as in `interpret`.
    unsafe { (*vm).finish_frame(fp, Status::Exited) }
}
