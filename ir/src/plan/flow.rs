//! Follows a pointer through one unit, and lists what is done with it and with the addresses inside it.
//!
//! This only describes. Which uses a `ref` can serve depends on the rules, and [`super::borrowing`] decides.

use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Expr, ExprKind, NodeId, StmtKind};
use zhbox_frontend::{ObjectId, Span, Type, Value};

use super::tree::{ArgumentOf, Tree, Variable, address_operand, base_of, is_index_on, position_in};
use super::typing::{Method, is_in_pack};
use super::{Cause, Param, Planner, Reason, Subject, Unit, arguments, inline_arrays};
use crate::Rule;

/// One use. Reading or writing what the pointer points at is none.
#[derive(Clone, Copy)]
pub(super) struct Use {
    /// It follows from a receiver or parameter, if the pointer is handed to one.
    pub reason: Reason,
    /// Whether it is a use of the pointer itself, and not of an address inside its pointee.
    pub is_whole: bool,
}

/// All that becomes of some pointers.
pub(super) struct Flow<'a, 'p> {
    planner: &'a Planner<'p>,
    tree: &'a Tree<'p>,
    pending: Vec<(&'p Expr, bool)>,
    pub uses: Vec<Use>,
    /// The addresses, conversions and method selectors on the way, which need no box if the pointer is a `ref`.
    pub steps: Vec<NodeId>,
}

impl<'a, 'p> Flow<'a, 'p> {
    fn run(planner: &'a Planner<'p>, tree: &'a Tree<'p>, start: impl FnOnce(&mut Self)) -> Self {
        let mut flow = Flow { planner, tree, pending: Vec::new(), uses: Vec::new(), steps: Vec::new() };
        start(&mut flow);
        while let Some((pointer, is_whole)) = flow.pending.pop() {
            flow.pointer(pointer, is_whole);
        }
        flow.uses.sort_by_key(|used| used.reason.span);
        flow
    }

    /// The flow of a pointer variable.
    pub fn of_variable(planner: &'a Planner<'p>, tree: &'a Tree<'p>, var: &Variable) -> Self {
        Self::run(planner, tree, |flow| flow.variable(var.object, var.owner, true))
    }

    /// The flow of the pointer that an expression makes.
    pub fn of_pointer(planner: &'a Planner<'p>, tree: &'a Tree<'p>, pointer: &'p Expr) -> Self {
        Self::run(planner, tree, |flow| flow.step(pointer, false))
    }

    /// The flow of the address that a method's selector takes.
    pub fn of_selector(planner: &'a Planner<'p>, tree: &'a Tree<'p>, selector: &'p Expr) -> Self {
        Self::run(planner, tree, |flow| flow.method(selector, false))
    }

    fn note(&mut self, cause: Cause, span: Span, is_whole: bool) {
        self.uses.push(Use { reason: cause.at(span), is_whole });
    }

    fn step(&mut self, pointer: &'p Expr, is_whole: bool) {
        self.steps.push(pointer.id);
        self.pending.push((pointer, is_whole));
    }

    fn variable(&mut self, var: ObjectId, owner: Option<&Expr>, is_whole: bool) {
        self.uses
            .extend(super::captures::in_method_value(self.tree, var).map(|reason| Use { reason, is_whole }));
        for &mention in self.tree.mentions(var) {
            if self.tree.is_ruled_out(mention) && self.planner.has_at(Rule::RefMethods, mention.span) {
                continue;
            }
            if self.tree.context(mention.id).literal.map(|it| it.id) == owner.map(|it| it.id) {
                self.pending.push((mention, is_whole));
            } else {
                self.note(self.tree.capture_of(mention), mention.span, is_whole);
            }
        }
    }

    fn pointer(&mut self, expr: &'p Expr, is_whole: bool) {
        let (tree, pointer) = (self.tree, self.tree.parenthesized(expr));
        if self.planner.is_put_off(tree, pointer) {
            return self.note(Cause::DeferredArgument, pointer.span, is_whole);
        }
        let Some(parent) = tree.parent_expr(pointer) else { return self.in_statement(pointer, is_whole) };
        match &parent.kind {
            ExprKind::Selector { .. } if !tree.is_field(parent) => self.method(parent, is_whole),
            ExprKind::Selector { .. } if tree.passes_embedded_pointer(parent) => {}
            ExprKind::Star(_) | ExprKind::Selector { .. } => self.place(parent),
            ExprKind::Index { .. } if is_index_on(pointer, parent) => self.place(parent),
            ExprKind::Slice { .. } => self.slice(parent, is_whole),
            // C# can ask whether two `ref`s are the same.
            ExprKind::Binary { left, right, .. }
                if [left, right].iter().all(|it| !tree.program.is_interface(tree.type_of(it)))
                    && matches!(tree.unit, Unit::Func(it) if tree.program.func_header(it).receiver.is_some())
                    && self.planner.has_at(Rule::RefMethods, parent.span) => {}
            ExprKind::Binary { .. } | ExprKind::Index { .. } => {
                self.note(Cause::Compared, parent.span, is_whole)
            }
            ExprKind::Call { .. } if tree.is_measured(pointer) => {}
            ExprKind::Call { .. } if tree.is_conversion(parent) => self.conversion(parent, expr, is_whole),
            _ => match tree.argument_of(pointer) {
                Some(argument) => self.argument(argument, pointer.span, is_whole),
                None => self.note(Cause::Stored, pointer.span, is_whole),
            },
        }
    }

    fn in_statement(&mut self, pointer: &'p Expr, is_whole: bool) {
        let tree = self.tree;
        let cause = match tree.parent_stmt(pointer.id).map(|stmt| (stmt, &stmt.kind)) {
            _ if tree.is_ranged_over(pointer) || tree.is_discarded(pointer) => return,
            _ if tree.assignment_to(pointer).is_some() => Cause::Repointed,
            Some((_, StmtKind::Return(_))) if is_whole => Cause::Returned,
            Some((stmt, StmtKind::Define { targets, values }))
                if targets.len() == values.len()
                    && !tree.is_in_for_clause(stmt)
                    && let Some(var) =
                        position_in(values, pointer).and_then(|at| tree.info.def(targets[at].id)) =>
            {
                self.variable(var, tree.context(stmt.id).literal, is_whole);
                Cause::HeldInLocal
            }
            _ => Cause::Stored,
        };
        self.note(cause, pointer.span, is_whole);
    }

    /// `start` is `*p`, `p.f` or `p[i]`.
    fn place(&mut self, start: &'p Expr) {
        let (tree, place) = (self.tree, self.tree.innermost_place(start));
        if let Some(address) = tree.address_of(place) {
            self.note(Cause::FieldAddress, address.span, false);
            self.step(address, false);
        } else if let Some(selector) = tree.selector_on(place).filter(|it| !tree.is_field(it)) {
            if !tree.is_pointer(place) || tree.call_on(selector).is_none() {
                self.method(selector, false);
            }
        } else if let Some(slice) = tree.array_slice_of(place) {
            self.slice(slice, false);
        }
    }

    /// A slice holds an array's backing, and so needs nothing of its owner unless arrays are inline.
    fn slice(&mut self, slice: &'p Expr, is_whole: bool) {
        if self.planner.rules.has(Rule::InlineArrays) && !inline_arrays::is_span(self.tree, slice) {
            self.note(Cause::InlineArray, slice.span, is_whole);
        }
    }

    fn method(&mut self, selector: &'p Expr, is_whole: bool) {
        let tree = self.tree;
        let Some(call) = tree.call_on(selector) else {
            return self.note(Cause::MethodValue, selector.span, is_whole);
        };
        let Some(Method::Pointer(func)) = tree.method(selector) else { return };
        if tree.passes_embedded_pointer(selector) {
            return;
        } else if self.planner.is_put_off(tree, selector) {
            return self.note(Cause::DeferredArgument, selector.span, is_whole);
        }
        let (cause, is_whole) = match is_whole {
            _ if tree.is_promoted(selector) => (Cause::PromotedMethod, false),
            true => (Cause::BoxMethod, true),
            false => (Cause::FieldMethod, false),
        };
        self.uses.push(Use { reason: cause.at(selector.span).following(Subject::Receiver(func)), is_whole });
        self.steps.push(selector.id);
        if !tree.is_discarded(call) && self.planner.is_fluent(func) {
            self.note(Cause::ResultUsed, call.span, is_whole);
            self.pending.push((call, is_whole));
        }
    }

    fn argument(&mut self, ArgumentOf { func, index, .. }: ArgumentOf<'p>, span: Span, is_whole: bool) {
        let tree = self.tree;
        let callee = match tree.method(func) {
            Some(Method::Pointer(method) | Method::Value(method)) => {
                tree.program.signature(tree.program.func_header(method).ty).map(|it| (method, it))
            }
            _ => tree.declared_callee(func),
        };
        let reason = match callee {
            None => Cause::OtherUse.at(span),
            Some((_, signature)) if is_in_pack(signature, index) => Cause::Stored.at(span),
            Some((_, signature)) if !tree.is_plain_pointer(signature.params[index]) => {
                Cause::Converted.at(span)
            }
            Some((func, _)) => Cause::Forwarded.at(span).following(Subject::Param(Param { func, index })),
        };
        self.uses.push(Use { reason, is_whole });
    }

    fn conversion(&mut self, conversion: &'p Expr, pointer: &'p Expr, is_whole: bool) {
        let tree = self.tree;
        let pointee = |expr| tree.program.pointee(tree.type_of(expr));
        let is_number = pointee(pointer).is_some_and(|ty| tree.is_number(ty));
        let is_array_argument = address_operand(pointer).is_some()
            && tree.argument_of(conversion).is_some()
            && tree.is_plain_pointer(tree.type_of(conversion))
            && pointee(pointer).zip(pointee(conversion)).is_some_and(|(from, to)| {
                matches!(tree.program.under(from), Type::Array { .. })
                    && arguments::shares_header(tree, from, to)
            });
        if is_number && self.planner.goes_to_system_call(tree, conversion) {
            self.note(Cause::Pinned, conversion.span, is_whole);
        } else if is_array_argument && !self.planner.has_at(Rule::VetoConversions, conversion.span) {
            self.step(conversion, false);
        } else {
            self.note(Cause::Converted, conversion.span, is_whole);
        }
    }
}

impl<'p> Tree<'p> {
    /// The longest chain of fields and array elements that lie inside `place`.
    pub fn innermost_place(&self, place: &'p Expr) -> &'p Expr {
        self.climb(place, |child, parent| self.owner_of(parent).is_some_and(|owner| owner.id == child.id))
    }

    /// The place that holds `part` in its own storage: the `x` of `(x)`, of `x.f`, or of an array's `x[i]`.
    pub fn owner_of(&self, part: &'p Expr) -> Option<&'p Expr> {
        match &part.kind {
            ExprKind::Paren(inner) => Some(inner),
            ExprKind::Selector { base, .. } if self.is_inline_field(part) => Some(base),
            ExprKind::Index { base, .. } if matches!(self.under(base), Type::Array { .. }) => Some(base),
            _ => None,
        }
    }

    /// `place[i:j]`, if that is its parent and it is an array.
    pub fn array_slice_of(&self, place: &Expr) -> Option<&'p Expr> {
        let is_slice = |it: &&Expr| matches!(&it.kind, ExprKind::Slice { base, .. } if base.id == place.id);
        self.parent_expr(place).filter(is_slice).filter(|_| matches!(self.under(place), Type::Array { .. }))
    }

    /// Whether a selector reaches its field or method through an embedded field.
    pub fn is_promoted(&self, selector: &Expr) -> bool {
        self.info.selection(selector.id).is_some_and(|selection| !selection.member.path.is_empty())
    }

    /// Whether one of those embedded fields is a pointer.
    pub fn passes_embedded_pointer(&self, selector: &Expr) -> bool {
        let (Some(selection), Some(base)) = (self.info.selection(selector.id), base_of(selector)) else {
            return false;
        };
        let mut owner = self.program.behind_pointer(self.type_of(base));
        selection.member.path.iter().any(|&index| {
            owner = self.program.fields(owner)[index as usize].ty;
            self.program.pointee(owner).is_some()
        })
    }

    /// Whether an expression is in the body of an `if` whose condition is the constant `false`.
    fn is_ruled_out(&self, expr: &Expr) -> bool {
        let is_false = |cond: &Expr| self.info.constant(cond.id).and_then(Value::as_bool) == Some(false);
        self.ancestors(expr.id).any(|node| {
            matches!(node, Node::Stmt(stmt)
                if matches!(&stmt.kind, StmtKind::If(it) if is_false(&it.cond) && it.then.span.contains(expr.span)))
        })
    }

    /// Whether a call is a statement, so that nothing gets its result.
    fn is_discarded(&self, call: &Expr) -> bool {
        let parent = self.parent_stmt(call.id).map(|stmt| &stmt.kind);
        matches!(parent, Some(StmtKind::Expr(_) | StmtKind::Defer(_) | StmtKind::Go(_)))
    }
}
