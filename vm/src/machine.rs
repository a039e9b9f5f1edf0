//! The state of one run.

use zhbox_frontend::TypeId;
use zhbox_ir::Module;
use zhbox_ir::mir::Func;

use crate::memory::{Memory, Str};
use crate::{Config, Fallible, Host, Outcome, shims};

/// One run of a program. Machines share nothing, so each thread may have its own.
pub struct Machine<'m> {
    pub(crate) module: Module<'m>,
    pub(crate) config: Config,
    pub(crate) host: &'m mut dyn Host,
    pub(crate) memory: Memory,
    pub(crate) shims: shims::State,
}

impl<'m> Machine<'m> {
    /// Fails if the address space for [`Config::max_memory`] cannot be reserved.
    pub fn new(module: Module<'m>, config: Config, host: &'m mut dyn Host) -> std::io::Result<Self> {
        unimplemented!()
    }

    /// Runs `entry`, which is a [`Module::entry`], until the program ends.
    pub fn run(self, entry: Func) -> Outcome {
        unimplemented!()
    }

    /// The word by which the guest names a type.
    pub(crate) fn type_word(&mut self, ty: TypeId) -> u64 {
        unimplemented!()
    }

    /// The type that a word names.
    pub(crate) fn type_of(&self, word: u64) -> Fallible<TypeId> {
        unimplemented!()
    }

    /// Zeroed heap memory. The collector looks into it only if it `has_pointers`.
    pub(crate) fn allocate(&mut self, size: u64, has_pointers: bool) -> Fallible<u64> {
        unimplemented!()
    }

    /// Keeps the object at this address for the rest of the run.
    pub(crate) fn keep(&mut self, address: u64) {
        unimplemented!()
    }

    /// A string with a copy of these bytes.
    pub(crate) fn new_string(&mut self, bytes: &[u8]) -> Fallible<Str> {
        unimplemented!()
    }

    /// The func value of a function that captures nothing.
    pub(crate) fn func_value(&mut self, func: Func) -> Fallible<u64> {
        unimplemented!()
    }

    /// A func value whose arguments and results take so many bytes. It calls `handler`, a Go
    /// `func(args, results unsafe.Pointer)`, with the addresses of the two blocks. The results start as zero.
    pub(crate) fn make_func(&mut self, args_size: u64, results_size: u64, handler: u64) -> Fallible<u64> {
        unimplemented!()
    }

    /// Calls a func value as soon as the running shim has returned, with a copy of the block at `args`.
    /// It stores its results in the block at `results`, and returns to the shim's caller.
    pub(crate) fn tail_call(&mut self, func_value: u64, args: u64, results: u64) -> Fallible {
        unimplemented!()
    }
}
