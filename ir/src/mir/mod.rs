//! The IR: monomorphic functions made of basic blocks over typed locals and places.
//!
//! A box (`ж<T>`, the Go type `*T`) and a managed reference (`ref T`) are different types, though
//! both are one guest address. Whatever C# allocates is an [`Op::Alloc`] that names a [`Site`];
//! no other instruction but [`Rvalue::MapInsert`] charges, so pricing cannot change behaviour.
//!
//! Locals are not in SSA form, and hold garbage until they are assigned. What has no instruction
//! here (channels, `append`, `defer`, conversions of strings) is a call into package `runtime`.

mod inst;
mod place;
mod site;

use cranelift_entity::{PrimaryMap, entity_impl};
use zhbox_frontend::{Span, Symbol, TypeId};

pub use inst::{Amount, BinaryOp, Callee, Inst, Op, Rvalue, Slicing, Terminator, UnaryOp};
pub use place::{Const, Indexed, Operand, Place, Root, Step};
pub use site::{Doubted, Dynamic, Member, Object, Operation, SiteData, Work};

macro_rules! entities {
    ($($(#[$doc:meta])* $name:ident = $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

entities! {
    /// A function of a [`Module`](crate::Module): one instantiation, literal or wrapper.
    Func = "fn";
    /// A package-level variable of a module.
    Global = "global";
    /// A place in the source where C# allocates.
    Site = "site";
    /// The name of an interface method, with its package if it is unexported.
    Selector = "selector";
    /// A basic block of a function. The first is the entry.
    Block = "bb";
    /// A variable or temporary in a function's frame.
    Local = "_";
}

/// The address of go2cs's shared `NilBox`, its second spelling of a nil pointer.
pub const NIL_BOX: u64 = 1;

/// The type of a local.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// A value of this Go type. A Go pointer is a box.
    Value(TypeId),
    /// `ref T`: one address, which may point into a frame.
    Ref(TypeId),
}

/// A local's type, and its Go name unless it is a temporary.
#[derive(Clone, Debug)]
pub struct LocalData {
    pub ty: Ty,
    pub name: Option<Symbol>,
}

/// Straight-line instructions and the jump that ends them.
#[derive(Clone, Debug)]
pub struct BlockData {
    pub insts: Vec<Inst>,
    pub end: Terminator,
}

/// What is known of a function before it is lowered.
#[derive(Clone, Debug)]
pub struct FuncInfo {
    /// The name as gc's tracebacks give it: `os.(*File).Write`, `main.main.func1`, `slices.Sort[...]`.
    pub name: String,
    pub span: Span,
    pub kind: FuncKind,
    /// Whether the function stands for code that go2cs writes by hand. Such code is never preempted,
    /// charges only what it declares, and shows in a bill at its caller's line.
    pub hand_owned: bool,
}

impl FuncInfo {
    /// Whether it is converted from source that the user can read, so that bills show its lines.
    pub fn is_shown(&self) -> bool {
        !self.hand_owned && matches!(self.kind, FuncKind::Source | FuncKind::LoopBody)
    }
}

/// Where a function comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FuncKind {
    /// A declaration, a literal, or a package's initialisation.
    Source,
    /// The body of a `range` over a function. C# keeps it inline, so it may capture a `ref`.
    LoopBody,
    /// Glue that the source does not show: a method's interface entry, a method value, the call in a
    /// `defer` or `go`. Tracebacks and `recover` look through it.
    Wrapper,
    /// Declared without a body in a replacement file: the VM supplies it, by [`FuncInfo::name`].
    Intrinsic,
}

/// A lowered function.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub locals: PrimaryMap<Local, LocalData>,
    /// The receiver, if any, then the parameters. A variadic tail is a slice.
    pub params: Vec<Local>,
    pub has_receiver: bool,
    pub results: Vec<Ty>,
    /// Copied on entry from the operands of the [`Rvalue::Closure`] that is being called.
    pub captures: Vec<Local>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// Where the frame resumes after one of its deferred calls has recovered. Any instruction that can
    /// panic may lead here, so the locals that it reads are live throughout.
    pub recover: Option<Block>,
    /// Whether the function needs a frame of its own: it defers or recovers.
    pub no_inline: bool,
    /// Functions without parameters or results that must each have started, once in a run, before this
    /// one is first entered. They initialise globals that have no side effects, and may have needs too.
    pub needs: Vec<Func>,
}

/// A package-level variable. Its storage starts as zero bytes.
#[derive(Clone, Debug)]
pub struct GlobalData {
    pub name: String,
    pub ty: TypeId,
}

impl Function {
    /// The functions that this one calls by name or makes values of, in order, with repeats.
    pub fn mentions(&self) -> impl Iterator<Item = Func> {
        self.blocks.values().flat_map(|block| &block.insts).flat_map(|inst| {
            let (named, operands) = match &inst.op {
                Op::Call { callee: Callee::Static(func), args, .. } => (Some(*func), &args[..]),
                Op::Call { callee: Callee::Value(Operand::Const(Const::Func(func), _)), args, .. } => {
                    (Some(*func), &args[..])
                }
                Op::Call { args, .. } => (None, &args[..]),
                Op::Assign(_, Rvalue::Closure { func, captures }) => (Some(*func), &captures[..]),
                Op::Assign(_, Rvalue::Use(value) | Rvalue::Interface { value, .. }) => {
                    (None, std::slice::from_ref(value))
                }
                _ => (None, &[][..]),
            };
            let values = operands.iter().filter_map(|operand| match operand {
                Operand::Const(Const::Func(func), _) => Some(*func),
                _ => None,
            });
            named.into_iter().chain(values)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn hot_types_keep_their_sizes() {
        assert_eq!([size_of::<Operand>(), size_of::<Place>(), size_of::<Inst>()], [32, 40, 136]);
    }
}
