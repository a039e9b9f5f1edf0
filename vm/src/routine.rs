//! Routines, which are what calls name, and the code that has been made for them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;
use zhbox_frontend::Span;
use zhbox_ir::mir::{Func, Selector};

use crate::bytecode::control::landings;
use crate::bytecode::{Ip, Words};
use crate::lir::{Origin, Scope, Traits};
use crate::native::{self, Native, Profile, Tier};
use crate::stack::Stack;
use crate::translate::{Arg, Liveness};

/// A frame that fits on no stack, and so sends a call to the slow path.
const NOT_READY: u64 = 1 << 62;

/// Something that can be called. It is translated when it first is.
pub struct Routine {
    /// What a call reads: where the code starts, the size of its frame, and whether the call is a tick.
    pub entry: Cell<Ip>,
    pub frame: Cell<u64>,
    pub ticks: Cell<i64>,
    /// What native code calls to run it.
    pub native: Cell<Native>,
    /// The calls that no bill has been told of yet.
    pub calls: Cell<u64>,
    /// Whether bills show its calls.
    pub counted: Cell<bool>,
    /// The calls that have run its first code.
    pub warmth: Cell<u32>,
    pub stage: Cell<Stage>,
    /// The first word of its func values.
    pub number: u64,
    pub source: Source,
    pub code: RefCell<Option<Rc<Code>>>,
}

/// How far a routine's code has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Only many calls can make better code worth its time.
    First,
    /// Its loops are not optimised, so a few calls may.
    Looping,
    /// The next call gets better code.
    Due,
    /// Calls go straight to it.
    Final,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Func(Func),
    /// Hands its arguments and results, as blocks of these sizes, to the func value that it captures.
    Adapter {
        args: u32,
        results: u32,
    },
}

/// A function's bytecode, and what the slow paths need to know of it.
pub struct Code {
    pub words: Words,
    /// The size of the frame, with room for the arguments of any call.
    pub frame: u32,
    pub params_size: u32,
    pub results_size: u32,
    pub traits: Traits,
    pub recover: Option<u32>,
    /// The ticks that go on elsewhere when time is up, in order, each with that offset.
    pub detours: Vec<(u32, u32)>,
    /// If there are any, the code starts with a `Prologue`.
    pub needs: Vec<Func>,
    pub scopes: Vec<Scope>,
    pub notes: Vec<Note>,
    pub liveness: Liveness,
    pub routine: u64,
    /// Present if the native tier may compile it.
    pub profile: Option<Rc<Profile>>,
}

/// Describes the instructions up to an offset in the code.
#[derive(Clone, Copy)]
pub struct Note {
    pub end: u32,
    pub origin: Origin,
    /// The backing and the index of an access to an array that may have no backing.
    pub backed: Option<[Arg; 2]>,
}

impl Code {
    pub fn at(&self, offset: usize) -> Ip {
        self.words.at(offset)
    }

    pub fn offset(&self, ip: Ip) -> u32 {
        (ip.addr() - self.at(0).addr()) as u32
    }

    /// Where the instruction at `ip` goes on when time is up, if that is elsewhere.
    pub fn detour(&self, ip: Ip) -> Option<Ip> {
        let index = self.detours.binary_search_by_key(&self.offset(ip), |detour| detour.0).ok()?;
        Some(self.at(self.detours[index].1 as usize))
    }

    /// The note on the instruction that ends at `ip` or holds it.
    pub fn note(&self, ip: Ip) -> &Note {
        let index = self.notes.partition_point(|note| self.at(note.end as usize) < ip);
        &self.notes[index.min(self.notes.len() - 1)]
    }

    /// The functions that are running at `ip`, innermost first, each with the source that it has reached.
    pub fn frames(&self, ip: Ip) -> impl Iterator<Item = (Func, Span)> + use<'_> {
        let scope = |origin: &Origin| self.scopes[origin.scope as usize];
        let origins = std::iter::successors(Some(self.note(ip).origin), move |origin| scope(origin).caller);
        origins.filter_map(move |origin| Some((scope(&origin).func?, origin.span)))
    }
}

impl Routine {
    pub fn install(&self, code: Rc<Code>, stage: Stage) {
        self.entry.set(code.at(0));
        self.frame.set(if stage == Stage::Final { code.frame.into() } else { NOT_READY });
        self.stage.set(stage);
        self.ticks.set(code.traits.ticks.into());
        self.counted.set(code.traits.counted);
        self.code.replace(Some(code));
    }

    /// Has better code made for loops that seem to run long.
    pub fn hurry(&self) {
        self.stage.update(|stage| if stage == Stage::Looping { Stage::Due } else { stage });
    }
}

/// Routines by index, as instructions read them. A missing one is null.
#[derive(Default)]
pub struct Table {
    pub start: Cell<*const *const Routine>,
    pub len: Cell<usize>,
    entries: RefCell<Vec<*const Routine>>,
}

impl Table {
    fn set(&self, index: usize, routine: &Rc<Routine>) {
        let mut entries = self.entries.borrow_mut();
        self.len.set(entries.len().max(index + 1));
        entries.resize(self.len.get(), std::ptr::null());
        entries[index] = Rc::as_ptr(routine);
        self.start.set(entries.as_ptr());
    }
}

/// All routines and all code. Nothing is ever dropped from here, so code may hold their addresses.
#[derive(Default)]
pub struct Routines {
    all: Vec<Rc<Routine>>,
    of_funcs: SecondaryMap<Func, Option<Rc<Routine>>>,
    adapters: HashMap<Source, Rc<Routine>>,
    /// By selector, then by type word.
    methods: SecondaryMap<Selector, Option<Rc<Table>>>,
    by_number: Rc<Table>,
    code: BTreeMap<Ip, Rc<Code>>,
    pub tier: Tier,
}

impl Routines {
    pub fn get(&mut self, source: Source) -> Rc<Routine> {
        let create = || {
            let routine = Rc::new(Routine {
                entry: Cell::new(std::ptr::null()),
                frame: Cell::new(NOT_READY),
                ticks: Cell::new(0),
                native: Cell::new(native::interpret),
                calls: Cell::new(0),
                counted: Cell::new(false),
                warmth: Cell::new(0),
                stage: Cell::new(Stage::First),
                number: self.all.len() as u64,
                source,
                code: RefCell::new(None),
            });
            self.by_number.set(self.all.len(), &routine);
            self.all.push(routine.clone());
            routine
        };
        match source {
            Source::Func(func) => self.of_funcs[func].get_or_insert_with(create).clone(),
            Source::Adapter { .. } => self.adapters.entry(source).or_insert_with(create).clone(),
        }
    }

    pub fn has_run(&self, func: Func) -> bool {
        self.of_funcs[func].as_ref().is_some_and(|routine| routine.warmth.get() > 0)
    }

    pub fn all(&self) -> &[Rc<Routine>] {
        &self.all
    }

    pub fn numbered(&self, number: u64) -> Option<&Rc<Routine>> {
        self.all.get(number as usize)
    }

    pub fn by_number(&self) -> &Rc<Table> {
        &self.by_number
    }

    /// The methods of one name, by type word.
    pub fn methods(&mut self, selector: Selector) -> &Rc<Table> {
        self.methods[selector].get_or_insert_default()
    }

    pub fn set_method(&mut self, ty: u64, selector: Selector, func: Func) {
        let routine = self.get(Source::Func(func));
        self.methods(selector).set(ty as usize, &routine);
    }

    pub fn add_code(&mut self, code: Rc<Code>) {
        self.code.insert(code.at(0), code);
    }

    /// The code of a stack's current frame, if it has one.
    pub fn running(&self, stack: &Stack) -> Option<&Rc<Code>> {
        (!landings().contains(&stack.ip)).then(|| self.code_at(stack.ip))
    }

    /// Where a stack's frames end.
    pub fn frame_end(&self, stack: &Stack) -> *mut u8 {
        stack.fp.wrapping_add(self.running(stack).map_or(0, |code| code.frame as usize))
    }

    /// The code that holds an instruction.
    pub fn code_at(&self, ip: Ip) -> &Rc<Code> {
        self.code.range(..=ip).next_back().expect("every instruction is in some code").1
    }
}
