//! The low-level IR, on which the optimiser works. It has no types: a variable is a run of bytes in the
//! frame, and an instruction says how many it reads and writes. Offsets, globals, constants and type
//! words are settled. An instruction reads all its operands before it writes.

mod adapter;
pub mod arith;
mod build;
mod cfg;
mod operands;
mod verify;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;
use zhbox_frontend::Span;
use zhbox_ir::mir::{Func, Selector, Site};

pub use adapter::adapter;
pub use arith::{Arith, Cond, Num, Unary, Wide};
pub use build::build;
pub use operands::Access;

use crate::shim::Shim;

/// A variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);
entity_impl!(Var, "v");

/// Where some bytes start in a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loc {
    pub var: Var,
    pub offset: u32,
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    At(Loc),
    /// Bits, zero-extended. If the operand is longer than a word, they are all zero.
    Imm(u64),
}

/// An operand and its size. In a list of arguments or results, each starts at a multiple of 8.
pub type Piece = (Value, u32);

/// The bytes at `base + offset + index * stride`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Address {
    pub base: Base,
    pub offset: u64,
    pub index: Option<Index>,
    /// Set if the base is an array's backing: the index to blame, as out of a length of 0, if it is nil.
    pub backed: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    Pointer(Value),
    Frame(Var),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Index {
    pub value: Value,
    pub stride: u64,
    /// The length that the index must be below, unless it is known to be.
    pub bound: Option<Value>,
}

/// What an instruction does.
#[derive(Clone, Debug)]
pub enum Op {
    Move {
        dst: Loc,
        src: Value,
        size: u32,
    },
    Load {
        dst: Loc,
        from: Box<Address>,
        size: u32,
    },
    Store {
        to: Box<Address>,
        src: Value,
        size: u32,
    },
    /// Checks the index and the backing, but not that a pointer is valid.
    Lea {
        dst: Loc,
        of: Box<Address>,
    },
    Unary {
        op: Unary,
        dst: Loc,
        a: Value,
    },
    Binary {
        op: Arith,
        num: Num,
        dst: Loc,
        a: Value,
        b: Value,
    },
    Compare {
        dst: Loc,
        test: Test,
    },
    /// Compares two strings, each given as its data and its length.
    CompareStrings {
        cond: Cond,
        dst: Loc,
        words: Box<[Value; 4]>,
    },
    Wide {
        op: Wide,
        dsts: [Loc; 2],
        args: Box<[Value; 3]>,
    },
    /// `data + bytes`, from `[data, bytes, room]`. It stays `data` if `room` is 0, so that an empty slice
    /// never points past its array.
    Advance {
        dst: Loc,
        args: Box<[Value; 3]>,
    },
    /// Panics unless `x <= y`, with gc's `boundsErrorCode`.
    SliceCheck {
        code: u32,
        x: Value,
        y: Value,
    },
    NilCheck(Value),
    /// Allocates `count` times `size` bytes.
    New {
        dst: Loc,
        size: u64,
        count: Value,
        has_pointers: bool,
    },
    /// `zhbox.Memmove`, from `[to, from, len]`.
    CopyBytes(Box<[Value; 3]>),
    /// `zhbox.FrameDepth`.
    Depth {
        dst: Loc,
    },
    Call(Box<Call>),
    /// Charges a site for an amount.
    Charge(Site, Value),
    /// Charges a site for a value of the type that a word names.
    ChargeDynamic(Site, Value),
    /// Counts a call of a function that was inlined.
    Count(Func),
    Tick,
    /// Stands for a tick where the clock stays still, so that such a loop can be stopped too.
    Poll,
}

#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub cond: Cond,
    pub num: Num,
    pub a: Value,
    pub b: Value,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub target: Target,
    pub args: SmallVec<[Piece; 4]>,
    /// Where the block of results goes, and its size.
    pub results: Option<(Loc, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Static(Func),
    /// A func value, which the callee gets after its arguments.
    Value(Value),
    /// A method of the type that a word names.
    Method(Value, Selector),
    /// Rust code. It `keeps` its arguments unless none of the addresses among them outlives the call.
    Native {
        shim: Shim,
        keeps: bool,
        query: Option<Query>,
    },
}

/// An intrinsic whose first argument is a type, and that becomes an instruction if the type is known.
#[derive(Clone, Copy, Debug)]
pub enum Query {
    SizeOf,
    New,
}

/// Where an instruction comes from: a span in the function of one of the body's [`Scope`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub span: Span,
    pub scope: u32,
}

/// The body's own function, which comes first, or one that was inlined at `caller`.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub func: Option<Func>,
    pub caller: Option<Origin>,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub origin: Origin,
}

/// How a block ends. Blocks are named by their index.
#[derive(Clone, Debug, Default)]
pub enum End {
    Goto(usize),
    Branch {
        test: Test,
        then: usize,
        otherwise: usize,
    },
    Switch {
        value: Value,
        cases: Vec<(u64, usize)>,
        otherwise: usize,
    },
    /// A tick, if the goroutine has time for one. If not, there is none, and `otherwise` follows.
    Tick {
        then: usize,
        otherwise: usize,
    },
    Return(SmallVec<[Piece; 2]>),
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub end: End,
}

/// A function. On every path, a variable is written before it is read.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The size of each variable.
    pub vars: PrimaryMap<Var, u32>,
    pub params: Vec<Var>,
    /// Holds the func value that was called, if the function captures anything.
    pub closure: Option<Var>,
    pub results_size: u32,
    /// The entry is first.
    pub blocks: Vec<Block>,
    pub recover: Option<usize>,
    pub scopes: Vec<Scope>,
    /// Initialisers that must have started before the function does.
    pub needs: Vec<Func>,
    pub traits: Traits,
}

/// What follows from a function's source alone, and so is the same with and without the optimiser.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    /// Whether a call of it is a tick. A function with one call or none cannot run long without a loop.
    pub ticks: bool,
    /// Whether it can appear in a bill, so that its calls are counted.
    pub counted: bool,
    pub is_wrapper: bool,
    pub needs_frame: bool,
}

impl From<Var> for Loc {
    fn from(var: Var) -> Loc {
        Loc { var, offset: 0 }
    }
}

impl From<Loc> for Value {
    fn from(loc: Loc) -> Value {
        Value::At(loc)
    }
}

impl Loc {
    pub fn plus(self, bytes: u32) -> Loc {
        Loc { offset: self.offset + bytes, ..self }
    }
}

impl Value {
    /// The `size` bytes that lie `offset` bytes in.
    pub fn part(self, offset: u32, size: u32) -> Value {
        match self {
            Value::At(loc) => loc.plus(offset).into(),
            Value::Imm(bits) => {
                Value::Imm(arith::truncate(bits.unbounded_shr(offset.saturating_mul(8)), size))
            }
        }
    }

    pub fn var(self) -> Option<Var> {
        match self {
            Value::At(loc) => Some(loc.var),
            Value::Imm(_) => None,
        }
    }
}

impl Index {
    /// The offset of the element, if it is known and in range.
    pub fn constant_offset(self) -> Option<u64> {
        match (self.value, self.bound) {
            (Value::Imm(index), None) => Some(index.wrapping_mul(self.stride)),
            (Value::Imm(index), Some(Value::Imm(bound))) if index < bound => {
                Some(index.wrapping_mul(self.stride))
            }
            _ => None,
        }
    }
}

impl Address {
    /// The same address, with a constant index made part of the offset.
    pub fn folded(self) -> Address {
        match self.index.and_then(Index::constant_offset) {
            Some(offset) => Address { offset: self.offset.wrapping_add(offset), index: None, ..self },
            None => self,
        }
    }

    pub fn new(base: Base, offset: u64) -> Address {
        Address { base, offset, index: None, backed: None }
    }

    /// The place in the frame that this names, if it is known and has `size` bytes.
    pub fn as_loc(&self, vars: &PrimaryMap<Var, u32>, size: u32) -> Option<Loc> {
        let Address { base: Base::Frame(var), offset, index: None, .. } = *self else { return None };
        (offset.checked_add(size.into())? <= vars[var].into()).then_some(Loc { var, offset: offset as u32 })
    }
}

/// Each piece of a block of arguments or results, with its offset.
pub fn placed(pieces: &[Piece]) -> impl Iterator<Item = (u32, Piece)> {
    pieces
        .iter()
        .scan(0, |end: &mut u32, &piece| Some((std::mem::replace(end, *end + padded(piece.1)), piece)))
}

/// The room that a value takes in a frame.
pub fn padded(size: u32) -> u32 {
    size.next_multiple_of(8)
}

impl Body {
    pub fn add_var(&mut self, size: u32) -> Loc {
        self.vars.push(size).into()
    }

    /// The size of the block of arguments, without the func value.
    pub fn params_size(&self) -> u32 {
        self.params.iter().map(|&param| padded(self.vars[param])).sum()
    }

    /// The part of a parameter that lies at this offset in the block of arguments.
    pub fn param_at(&self, mut offset: u32) -> Option<Loc> {
        for &var in &self.params {
            match offset.checked_sub(padded(self.vars[var])) {
                Some(rest) => offset = rest,
                None => return Some(Loc { var, offset }),
            }
        }
        None
    }

    /// Drops the variables that nothing mentions.
    pub fn compact_vars(&mut self) {
        let old = std::mem::take(&mut self.vars);
        let mut renamed = SecondaryMap::<Var, Option<Var>>::with_capacity(old.len());
        let mut rename =
            |var: &mut Var| *var = *renamed[*var].get_or_insert_with(|| self.vars.push(old[*var]));
        self.params.iter_mut().chain(&mut self.closure).for_each(&mut rename);
        for block in &mut self.blocks {
            block.visit(|mut access| access.var().into_iter().for_each(&mut rename));
        }
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// A measure of the code that the body makes.
    pub fn weight(&self) -> usize {
        self.blocks.iter().map(|block| block.insts.len() + 1).sum()
    }
}
