//! Typed syntax to IR, one function at a time: what Go code means.
//!
//! There is one lowering for every rule set, and it can read no rule. Wherever go2cs's C# allocates or
//! misbehaves, it asks [`emit`](crate::emit) for an operation by name.
//!
//! - `func` lowers whole functions: declarations, literals, wrappers and initialisation.
//! - `stmt` and `expr` follow the syntax.
//! - `value` converts and compares values, by type.
//! - `vars` and `uses` decide where variables live.

mod expr;
mod func;
mod services;
mod stmt;
mod trace;
mod uses;
mod value;
mod vars;

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::{Expr, NodeId};
use zhbox_frontend::{Info, ObjectId, Program, Span, TypeId};

pub(crate) use func::{function, lower_whole};

use crate::build::{Build, Code, Storage, Values};
use crate::emit::{self, Emission};
use crate::mir::{Func, Local};
use crate::symbols::Symbols;

/// What the lowering's files all use.
mod prelude {
    pub(super) use super::Lowerer;
    pub(super) use crate::build::*;
    pub(super) use crate::emit;
}

/// A function body or an initialiser, with the literals inside it, under one list of type arguments.
struct Unit<'p> {
    info: &'p Info,
    type_args: Box<[TypeId]>,
    uses: uses::Uses,
}

/// The state of lowering one unit.
struct Lowerer<'m, 'p> {
    symbols: &'m mut Symbols<'p>,
    emission: &'m mut Emission<'p>,
    program: &'p Program,
    unit: Unit<'p>,
    /// The innermost function.
    frame: Frame<'p>,
}

/// The state of lowering one function.
struct Frame<'p> {
    code: Code,
    emitted: emit::Frame<'p>,
    vars: HashMap<ObjectId, Storage>,
    /// Operands that were evaluated ahead of the expression around them.
    evaluated: HashMap<NodeId, Values>,
    jumps: stmt::Jumps,
    /// The results of the Go function. A loop body has those of the function around it.
    results: Vec<ObjectId>,
    /// The address of the record of pending deferred calls, if the Go function has a `defer`.
    defers: Option<Local>,
    /// How many literals and loop bodies have been named.
    literals: u32,
    loop_bodies: u32,
    needed: HashSet<Func>,
}

impl<'p> Frame<'p> {
    fn new(code: Code, emitted: emit::Frame<'p>) -> Self {
        let (vars, evaluated, jumps, results, needed) = Default::default();
        Frame {
            code,
            emitted,
            vars,
            evaluated,
            jumps,
            results,
            defers: None,
            literals: 0,
            loop_bodies: 0,
            needed,
        }
    }
}

impl<'m, 'p> Lowerer<'m, 'p> {
    fn new(
        symbols: &'m mut Symbols<'p>,
        emission: &'m mut Emission<'p>,
        func: Func,
        unit: Unit<'p>,
        emitted: emit::Frame<'p>,
    ) -> Self {
        let frame = Frame::new(Code::new(func, symbols.info(func).span), emitted);
        Lowerer { program: symbols.program, symbols, emission, unit, frame }
    }

    /// Attributes what `lower` emits to the bracket after `operand`. gc places a call and a bounds check there,
    /// which shows only if that is on another line.
    fn at_bracket<R>(&mut self, operand: &Expr, lower: impl FnOnce(&mut Self) -> R) -> R {
        let (text, span) = (self.program.file(operand.span.file).text.as_bytes(), self.frame.code.span);
        let (start, end) = (span.start.min(operand.span.start) as usize, operand.span.end as usize);
        let is_on_this_line = matches!(text[end], b'[' | b'(') && !text[start..end].contains(&b'\n');
        let start = if is_on_this_line { span.start } else { self.program.token_after(operand.span).start };
        self.at(Span { start, ..span }, lower)
    }
}
