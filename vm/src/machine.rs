//! The state of one run, and what translation and shims ask of it: memory, constants and func values.

use std::sync::Arc;
use std::time::Instant;

use cranelift_entity::{EntitySet, SecondaryMap};
use hashbrown::HashMap;
use zhbox_costmodel::Pricer;
use zhbox_frontend::TypeId;
use zhbox_ir::Module;
use zhbox_ir::mir::{Func, Global};

use crate::bytecode::Exit;
use crate::clock::Clock;
use crate::exec::{Initializing, Pcs};
use crate::heap::Heap;
use crate::map::Maps;
use crate::memory::{Memory, Str};
use crate::meters::Meters;
use crate::optimize::Optimizer;
use crate::routine::{Routines, Source};
use crate::stack::Stack;
use crate::types::{Types, Values};
use crate::{Config, Fallible, Host, Trap, shims};

/// The size of the main stack's first segment.
const MAIN_SEGMENT: u64 = 64 << 10;

/// One run of a program. Machines share nothing, so each thread may have its own.
#[repr(C)] // What handlers use comes first, where short offsets reach it.
pub struct Machine<'m> {
    pub(crate) clock: Clock,
    pub(crate) memory: Memory,
    /// The running stack, and its number.
    pub(crate) stack: Stack,
    pub(crate) running: usize,
    pub(crate) exit: Exit,
    pub(crate) trap: Option<Trap>,
    pub(crate) meters: Meters,
    pub(crate) routines: Routines,
    pub(crate) heap: Heap,
    pub(crate) types: Types,

    /// The other stacks by number, and the numbers of those whose goroutines have ended.
    pub(crate) parked: Vec<Option<Stack>>,
    pub(crate) idle: Vec<usize>,
    pub(crate) module: Module<'m>,
    pub(crate) pricer: Pricer<'m>,
    pub(crate) optimizer: Optimizer,
    /// The initialisers that have started, and those still running.
    pub(crate) started: EntitySet<Func>,
    pub(crate) initializing: Vec<Initializing>,
    pub(crate) pcs: Pcs,
    /// `runtime.preempt`, once it has been needed.
    pub(crate) preempt: Option<Func>,
    /// By the type words of a dynamic type and an interface.
    pub(crate) implements: HashMap<(u64, u64), bool>,
    globals: SecondaryMap<Global, u64>,
    func_values: SecondaryMap<Func, u64>,
    constants: HashMap<Arc<[u8]>, Str>,

    pub(crate) config: Config,
    pub(crate) deadline: Option<Instant>,
    pub(crate) host: &'m mut dyn Host,
    pub(crate) shims: shims::State,
}

impl<'m> Machine<'m> {
    /// Fails if the address space for [`Config::max_memory`] cannot be reserved.
    pub fn new(module: Module<'m>, config: Config, host: &'m mut dyn Host) -> std::io::Result<Self> {
        let mut memory = Memory::reserve(Heap::reservation(config.max_memory))?;
        let mut heap = Heap::new(config.max_memory);
        let stack =
            Stack::new(&mut memory, &mut heap, MAIN_SEGMENT).map_err(|_| std::io::ErrorKind::OutOfMemory)?;
        Ok(Machine {
            clock: Clock::START,
            memory,
            stack,
            running: 0,
            exit: Exit::Halt,
            trap: None,
            meters: Meters::new(),
            routines: Routines::default(),
            heap,
            types: Types::default(),
            parked: vec![None],
            idle: Vec::new(),
            pricer: Pricer::new(module.program, &module.library),
            module,
            optimizer: Optimizer::default(),
            started: EntitySet::new(),
            initializing: Vec::new(),
            pcs: Pcs::default(),
            preempt: None,
            implements: HashMap::new(),
            globals: SecondaryMap::new(),
            func_values: SecondaryMap::new(),
            constants: HashMap::new(),
            deadline: config.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            config,
            host,
            shims: shims::State::default(),
        })
    }

    /// The word by which the guest names a type.
    pub(crate) fn type_word(&mut self, ty: TypeId) -> u64 {
        self.types.word(&self.module, ty)
    }

    /// The type that a word names.
    pub(crate) fn type_of(&self, word: u64) -> Fallible<TypeId> {
        Ok(self.types.info(word)?.id)
    }

    pub(crate) fn values(&self) -> Values<'_> {
        Values::new(&self.types, &self.memory)
    }

    #[inline(always)]
    pub(crate) fn maps(&mut self) -> Maps<'_> {
        Maps { memory: &mut self.memory, heap: &mut self.heap, types: &self.types }
    }

    /// Zeroed heap memory. The collector looks into it only if it `has_pointers`.
    #[inline]
    pub(crate) fn allocate(&mut self, size: u64, has_pointers: bool) -> Fallible<u64> {
        self.heap.allocate(&mut self.memory, size, has_pointers)
    }

    /// Keeps the object at this address for the rest of the run.
    pub(crate) fn keep(&mut self, address: u64) {
        self.heap.keep(address);
    }

    /// A string with a copy of these bytes.
    pub(crate) fn new_string(&mut self, bytes: &[u8]) -> Fallible<Str> {
        let data = self.allocate(bytes.len() as u64, false)?;
        self.memory.write_bytes(data, bytes)?;
        Ok(Str { data, len: bytes.len() as u64 })
    }

    /// The one string that stands for this constant.
    pub(crate) fn constant(&mut self, bytes: &Arc<[u8]>) -> Fallible<Str> {
        if bytes.is_empty() {
            return Ok(Str::default());
        } else if let Some(&known) = self.constants.get(bytes) {
            return Ok(known);
        }
        let string = self.new_string(bytes)?;
        self.keep(string.data);
        self.constants.insert(bytes.clone(), string);
        Ok(string)
    }

    /// The address of a lasting copy of some words.
    pub(crate) fn keep_words(&mut self, words: &[u64]) -> Fallible<u64> {
        let address = self.new_string(bytemuck::cast_slice(words))?.data;
        self.keep(address);
        Ok(address)
    }

    pub(crate) fn global(&mut self, global: Global) -> Fallible<u64> {
        if self.globals[global] == 0 {
            let layout = self.module.layouts.of(self.module.global(global).ty);
            self.globals[global] = self.allocate(layout.size, layout.has_pointers)?;
            self.keep(self.globals[global]);
        }
        Ok(self.globals[global])
    }

    /// The first word of a function's func values.
    pub(crate) fn routine_number(&mut self, func: Func) -> u64 {
        self.routines.get(Source::Func(func)).number
    }

    /// The func value of a function that captures nothing.
    pub(crate) fn func_value(&mut self, func: Func) -> Fallible<u64> {
        if self.func_values[func] == 0 {
            let number = self.routine_number(func);
            self.func_values[func] = self.keep_words(&[number])?;
        }
        Ok(self.func_values[func])
    }

    /// A func value whose arguments and results take so many bytes. It calls `handler`, a Go
    /// `func(args, results unsafe.Pointer)`, with the addresses of the two blocks. The results start as zero.
    pub(crate) fn make_func(&mut self, args_size: u64, results_size: u64, handler: u64) -> Fallible<u64> {
        if args_size.max(results_size) > 1 << 28 {
            return Err(self.heap.exhausted());
        }
        let adapter =
            self.routines.get(Source::Adapter { args: args_size as u32, results: results_size as u32 });
        let value = self.allocate(16, true)?;
        self.memory.write(value, [adapter.number, handler])?;
        Ok(value)
    }
}
