//! Typed syntax to IR, one function at a time.
//!
//! There is one lowering for every rule set. Converted code follows the plan, charges for what its C#
//! allocates, and has go2cs's defects unless a `fix-…` rule removes them. Under `go`, and in code that go2cs
//! writes by hand, there is no plan: nothing is charged, every fix applies, and whatever has its address
//! taken lives on the heap.
//!
//! - `func` lowers whole functions: declarations, literals, wrappers and initialisation.
//! - `stmt` and `expr` follow the syntax.
//! - `value` makes, copies and converts values, by type.
//! - `builder` emits instructions; `vars` and `uses` decide where variables live.

mod builder;
mod charge;
mod expr;
mod func;
mod stmt;
mod trace;
mod uses;
mod value;
mod vars;

use std::rc::Rc;

use hashbrown::HashMap;
use smallvec::SmallVec;
use zhbox_frontend::ast::{Expr, NodeId};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{Info, ObjectId, Program, Span, TypeId};

pub(crate) use func::{declared_method, lower, method_func};

use crate::layout::Layout;
use crate::mir::{Func, Operand};
use crate::plan::BodyPlan;
use crate::{Module, Rule};

/// The values of an expression: several for a call with several results.
type Values = SmallVec<[Operand; 2]>;

/// A function body or an initialiser, with the literals inside it, under one list of type arguments.
struct Unit<'p> {
    info: &'p Info,
    type_args: Box<[TypeId]>,
    uses: uses::Uses,
    /// Present if the unit follows go2cs's emission, as opposed to Go itself or hand-written C#.
    plan: Option<&'p BodyPlan>,
}

/// The state of lowering one function.
struct Lowerer<'m, 'p> {
    module: &'m mut Module<'p>,
    program: &'p Program,
    unit: Rc<Unit<'p>>,
    func: Func,
    code: builder::Code,
    /// The source that instructions are now attributed to.
    span: Span,
    vars: HashMap<ObjectId, vars::Storage>,
    /// Operands that were evaluated ahead of the expression around them.
    evaluated: HashMap<NodeId, Values>,
    frame: func::Frame,
    jumps: stmt::Jumps,
}

impl<'m, 'p> Lowerer<'m, 'p> {
    fn new(module: &'m mut Module<'p>, unit: Rc<Unit<'p>>, func: Func) -> Self {
        Lowerer {
            program: module.program,
            span: module.info(func).span,
            module,
            unit,
            func,
            code: builder::Code::new(),
            vars: HashMap::new(),
            evaluated: HashMap::new(),
            frame: func::Frame::default(),
            jumps: stmt::Jumps::default(),
        }
    }

    fn info(&self) -> &'p Info {
        self.unit.info
    }

    fn is_converted(&self) -> bool {
        self.unit.plan.is_some()
    }

    fn has(&self, rule: Rule) -> bool {
        self.module.planner.has_at(rule, self.span)
            != self.module.instruments.is_some_and(|it| it.flips(rule, self.span))
    }

    /// Whether this code shows the defect that a `fix-…` rule removes.
    fn lacks(&self, fix: Rule) -> bool {
        self.is_converted() && !self.has(fix)
    }

    /// A type of the source, in this instantiation.
    fn concrete(&self, ty: TypeId) -> TypeId {
        if self.unit.type_args.is_empty() {
            ty.defaulted()
        } else {
            self.program.subst(ty.defaulted(), &self.unit.type_args)
        }
    }

    /// The type of an expression as the source has it. go2cs decides on this one, since C# generics share
    /// one body.
    fn written(&self, expr: &Expr) -> TypeId {
        self.info().type_of(expr.id)
    }

    /// The type of an expression in this instantiation.
    fn ty(&self, expr: &Expr) -> TypeId {
        self.concrete(self.written(expr))
    }

    fn layout(&self, ty: TypeId) -> Layout {
        self.module.layouts.of(ty)
    }

    /// The element of a pointer, slice, array, map or channel type.
    fn elem(&self, ty: TypeId) -> TypeId {
        self.program.elem(ty).unwrap_or(TypeId::BYTE)
    }

    /// Attributes what `lower` emits to the bracket after `operand`. gc places a call and a bounds check there,
    /// which shows only if that is on another line.
    fn at_bracket<R>(&mut self, operand: &Expr, lower: impl FnOnce(&mut Self) -> R) -> R {
        let text = &self.program.file(operand.span.file).text.as_bytes();
        let (start, end) = (self.span.start.min(operand.span.start) as usize, operand.span.end as usize);
        let is_on_this_line = matches!(text[end], b'[' | b'(') && !text[start..end].contains(&b'\n');
        let span = match is_on_this_line {
            true => self.span,
            false => Span { start: self.program.token_after(operand.span).start, ..self.span },
        };
        self.at(span, lower)
    }

    /// Attributes what `lower` emits to `span`.
    fn at<R>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.span, span);
        let result = with_stack(|| lower(self));
        self.span = outer;
        result
    }
}
