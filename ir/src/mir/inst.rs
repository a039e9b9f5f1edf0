//! Instructions, each with its meaning and its printed form.

use smallvec::SmallVec;
use zhbox_frontend::{Span, Symbol, TypeId};

use super::{Block, Func, Local, Operand, Place, Selector, Site};

/// An operation and the Go source that it comes from.
#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub span: Span,
}

/// What an instruction does.
#[derive(Clone, Debug)]
pub enum Op {
    /// `place = rvalue`. The right side is evaluated whole before the place is, so they may overlap.
    Assign(Place, Rvalue),
    /// `_1, _2 = call f(args)`. There is one local for each result.
    Call { callee: Callee, args: Vec<Operand>, results: SmallVec<[Local; 2]> },
    /// `nonnil p`. Panics if the address is nil in either spelling.
    NilCheck(Operand),
    /// `alloc object`. Charges the running goroutine for what C# allocates here, and does nothing else.
    Alloc(Site, Amount),
    /// `tick`. One iteration of a loop: the clock advances and the goroutine may be preempted.
    Tick,
}

/// What the price of an [`Op::Alloc`] depends on.
#[derive(Clone, Debug)]
pub enum Amount {
    /// Nothing: the site has one price.
    One,
    /// `x n`: a number of elements, or of a map's entries.
    Elements(Operand),
    /// `of t`: the type that this type word names. Zero is charged nothing.
    Dynamic(Operand),
}

/// The target of a call.
#[derive(Clone, Debug)]
pub enum Callee {
    /// `f`: a known function that captures nothing.
    Static(Func),
    /// `(_1)`: a func value. Panics if it is nil.
    Value(Operand),
    /// `_1.M`: the [entry](crate::Module::method_entry) of an interface's dynamic type, which gets the
    /// data word before the arguments. Panics if the interface is nil.
    Method(Operand, Selector),
}

/// A computed value. Its type is that of the place that receives it.
#[derive(Clone, Debug)]
pub enum Rvalue {
    /// `x`. The two types have one layout. From a box to a `ref`, this is `DerefOrNull`.
    Use(Operand),
    /// `load place`.
    Load(Place),
    /// `&place`, after every check on the way to it, as a `ref` or as a box.
    Address(Place),
    /// `field_box p.x`: the address `p + offset`, unchecked.
    FieldBox { base: Operand, name: Symbol, offset: u64 },
    /// `neg x`.
    Unary(UnaryOp, Operand),
    /// `add x, y`. The operands have one layout, but for a shift's count.
    Binary(BinaryOp, Operand, Operand),
    /// `convert x`, between integer and floating-point types, as gc does on amd64.
    Convert(Operand),
    /// `new T` or `new T x n`: the address of zeroed heap memory for one value, or for `n` of them.
    New { ty: TypeId, count: Option<Operand> },
    /// `slice x[low:high:max]`.
    Slice(Box<Slicing>),
    /// `closure f(captures)`: a func value.
    Closure { func: Func, captures: Vec<Operand> },
    /// `interface T(x)`: the type word of `T`, then a data word. That is the value itself if it is
    /// [direct](crate::layout::Layouts::is_direct), and otherwise the address of a copy.
    Interface { ty: TypeId, value: Operand },
    /// `unwrap x`: the value in an interface, whose dynamic type is known to be `ty`.
    Unwrap { value: Operand, ty: TypeId },
    /// `implements x, I`: whether the interface is not nil and its dynamic type has `I`'s methods.
    Implements { value: Operand, interface: TypeId },
    /// `lookup m[k]`: the address of the key's value, or zero. It lasts until the map next changes.
    MapLookup { map: Operand, key: Operand },
    /// `insert m[k]`: the same, after adding a zero value if the key is new. Panics on a nil map. If
    /// .NET's `Dictionary` would grow, `growth` is charged for the new capacity.
    MapInsert { map: Operand, key: Operand, growth: Option<Site> },
}

/// The operands of a slice expression, which are checked as gc checks them.
#[derive(Clone, Debug)]
pub struct Slicing {
    /// A slice, or a string.
    pub base: Operand,
    /// The size of an element.
    pub stride: u64,
    pub low: Option<Operand>,
    pub high: Option<Operand>,
    pub max: Option<Operand>,
    /// Whether the base is a view of a whole array, whose panics speak of a length and not a capacity.
    pub of_array: bool,
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `-x`, of an integer or a float.
    Neg,
    /// `!x`.
    Not,
    /// `^x`.
    Complement,
}

/// An operator with two operands, with Go's meaning. Addresses count as unsigned integers.
///
/// `Add` and the comparisons also take strings. `Eq` and `Ne` take any comparable type, and a map, func
/// or channel as one word. A shift's count is never negative. Complex arithmetic is spelled out in floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    AndNot,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// How a block ends.
#[derive(Clone, Debug)]
pub enum Terminator {
    /// `goto bb1`.
    Goto(Block),
    /// `if c, bb1, bb2`.
    If { condition: Operand, then: Block, otherwise: Block },
    /// `switch x [1: bb1, 2: bb2], bb3`, on an integer extended to 64 bits. The cases differ.
    Switch { value: Operand, cases: Vec<(u64, Block)>, otherwise: Block },
    /// `return x, y`.
    Return(Vec<Operand>),
    /// `unreachable`: follows a call that does not return.
    Unreachable,
}

impl Terminator {
    /// The blocks that may run next.
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        match self {
            Terminator::Goto(next) => [*next].into_iter().collect(),
            Terminator::If { then, otherwise, .. } => [*then, *otherwise].into(),
            Terminator::Switch { cases, otherwise, .. } => {
                cases.iter().map(|(_, block)| *block).chain([*otherwise]).collect()
            }
            Terminator::Return(_) | Terminator::Unreachable => SmallVec::new(),
        }
    }
}
