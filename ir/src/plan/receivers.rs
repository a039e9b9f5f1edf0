//! Which pointer methods need their receiver's box, and cannot take `this ref T`.
//!
//! go2cs makes most of these tests by name, so a variable that shadows the receiver counts as the receiver.

use crate::Rule;
use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{BinaryOp, Element, Expr, ExprKind, StmtKind};
use zhbox_frontend::{FuncId, Type};

use super::fixpoint::Facts;
use super::tree::{Tree, call_parts, id_of, is_index_on};
use super::typing::Method;
use super::{Cause, Planner, Reason, Subject, Unit};

/// What a method's own body does with its pointer receiver.
#[derive(Default)]
pub(super) struct ReceiverUses {
    pub vetoes: Vec<Reason>,
    /// The veto that `method-value-boxes` adds.
    in_method_value: Option<Reason>,
    /// An `&r.f.g`, which go2cs overlooks.
    nested_address: Option<Reason>,
    /// The pointer methods that it calls on the receiver, or on a value inside it.
    calls: Vec<(FuncId, Reason)>,
}

impl Planner<'_> {
    /// Why a pointer method needs its receiver's box, if it does.
    pub(super) fn receiver_reason(&self, func: FuncId) -> Option<Reason> {
        self.receivers.solve(&self.rules, func, |func| {
            if let Some(facts) = self.forced_pointer(func, None) {
                return facts;
            }
            let declaration = self.program.func_decl(func);
            let directive = |name| declaration.directive(name).filter(|_| self.program.is_replacement(func));
            if directive("zhbox:box-receiver").is_some() {
                return Facts::Boxed(Cause::HandOwned.at(declaration.name.span));
            } else if directive("zhbox:ref-receiver").is_some() {
                return Facts::LeansOn(Vec::new());
            }
            let uses = &self.summary(Unit::Func(func)).receiver;
            if let Some(veto) = uses
                .in_method_value
                .filter(|_| uses.vetoes.is_empty() && self.has_in(Rule::MethodValueBoxes, func))
            {
                return Facts::Boxed(veto);
            }
            let facts = uses
                .vetoes
                .first()
                .or(uses.nested_address.as_ref().filter(|_| self.has_in(Rule::FixCopyBox, func)))
                .map_or_else(|| Facts::LeansOn(uses.calls.clone()), |&veto| Facts::Boxed(veto));
            self.with_inline_arrays(func, facts)
        })
    }
}

pub(super) fn receiver_uses(tree: &Tree) -> ReceiverUses {
    let mut uses = ReceiverUses::default();
    let Some(receiver) = tree.receiver().filter(|var| tree.is_plain_pointer(var.ty)) else { return uses };
    let name = tree.program.object(receiver.object).name;
    uses.in_method_value = super::captures::in_method_value(tree, receiver.object);
    let mut is_mentioned = false;
    for expr in tree.exprs() {
        match &expr.kind {
            ExprKind::Selector { name: selected, .. } => is_mentioned |= selected.name == name,
            ExprKind::Ident(ident) if ident.name == name => {
                is_mentioned = true;
                if tree.info.object(expr.id) == Some(receiver.object) {
                    uses.vetoes.extend(use_of_variable(tree, expr).map(|cause| cause.at(expr.span)));
                }
                uses.vetoes.extend(use_as_pointer(tree, expr));
                uses.add_method_use(tree, expr);
            }
            _ => {}
        }
    }
    let is_own = |node: Node| tree.context(id_of(node)).literal.is_none();
    match tree.nodes.iter().find(|&&node| is_mentioned && tree.needs_frame(node) && is_own(node)) {
        Some(Node::Stmt(stmt)) => uses.vetoes.push(Cause::Frame.at(stmt.span)),
        Some(Node::Expr(expr)) => uses.vetoes.push(Cause::Frame.at(expr.span)),
        None => {}
    }
    uses
}

impl ReceiverUses {
    /// The vetoes, and the calls that are vetoes if their methods take a box.
    pub fn reasons(&self) -> impl Iterator<Item = Reason> {
        self.vetoes.iter().copied().chain(self.calls.iter().map(|&(_, reason)| reason))
    }

    fn add_method_use<'p>(&mut self, tree: &Tree<'p>, name: &'p Expr) {
        let value = tree.climb(name, |_, it| tree.is_field(it) && !tree.is_plain_pointer(tree.type_of(it)));
        let address = tree.address_of(value).filter(|_| value.id != name.id);
        self.nested_address = self.nested_address.or(address.map(|it| Cause::FieldAddress.at(it.span)));
        let Some(selector) = tree.selector_on(value) else { return };
        match (tree.method(selector), tree.call_on(selector)) {
            (Some(Method::Pointer(func)), Some(_)) => {
                self.calls
                    .push((func, Cause::BoxMethod.at(selector.span).following(Subject::Receiver(func))));
            }
            (Some(Method::Pointer(_) | Method::Value(_)), None) => {
                self.vetoes.push(Cause::MethodValue.at(selector.span));
            }
            _ => {}
        }
    }
}

/// The tests that go2cs makes on the receiver itself, and not on its name.
fn use_of_variable(tree: &Tree, mention: &Expr) -> Option<Cause> {
    let context = tree.context(mention.id);
    if context.literal.is_some() {
        return Some(tree.capture_of(mention));
    }
    if matches!(tree.assignment_to(mention).map(|stmt| &stmt.kind), Some(StmtKind::Assign { .. })) {
        return Some(Cause::Repointed);
    }
    let StmtKind::Go(call) = &context.deferred?.kind else { return None };
    let (callee, args) = call_parts(call).filter(|(callee, _)| callee.span.contains(mention.span))?;
    let signature = tree.program.signature(tree.type_of(callee))?;
    let is_adapted = match args.len() {
        0 => tree.is_named(tree.type_of(callee)),
        count => signature.variadic || count != signature.params.len(),
    };
    (is_adapted || !signature.results.is_empty()).then_some(Cause::DeferredArgument)
}

fn use_as_pointer(tree: &Tree, name: &Expr) -> Option<Reason> {
    let is_pointer = tree.is_plain_pointer(tree.type_of(name));
    let (cause, span) = match tree.context(name.id).parent? {
        Node::Stmt(stmt) => match &stmt.kind {
            StmtKind::Return(_) => (Cause::Returned, name.span),
            StmtKind::Assign { .. } | StmtKind::Define { .. } | StmtKind::OpAssign { .. }
                if tree.assignment_to(name).is_none() =>
            {
                (Cause::Stored, name.span)
            }
            StmtKind::Send { value, .. } if value.id == name.id && is_pointer => (Cause::Stored, name.span),
            _ => return None,
        },
        Node::Expr(parent) => match &parent.kind {
            ExprKind::Selector { .. } => (Cause::FieldAddress, tree.address_of(parent)?.span),
            ExprKind::Binary { op: BinaryOp::Eq | BinaryOp::Ne, .. } => (Cause::Compared, parent.span),
            ExprKind::Call { .. } if is_pointer => (Cause::Passed, name.span),
            ExprKind::Composite { elements, .. } if fills_pointer_slot(tree, parent, elements, name) => {
                (Cause::Stored, name.span)
            }
            ExprKind::Index { base, .. } if !is_index_on(name, parent) => match *tree.under(base) {
                Type::Map { key, .. } if tree.is_plain_pointer(key) => (Cause::Compared, parent.span),
                _ => return None,
            },
            _ => return None,
        },
    };
    Some(cause.at(span))
}

/// Whether `value` fills a pointer slot of a literal, or a field whose type is an interface with methods.
fn fills_pointer_slot(tree: &Tree, literal: &Expr, elements: &[Element], value: &Expr) -> bool {
    let Ok(position) = elements.binary_search_by_key(&value.span.start, |it| it.value.span.start) else {
        return false;
    };
    match tree.under(literal) {
        Type::Slice(elem) | Type::Array { elem, .. } => tree.is_plain_pointer(*elem),
        Type::Struct(fields) => {
            let key = elements[position].key.as_ref().and_then(|key| tree.info.field_key(key.id));
            let ty = fields[key.unwrap_or(position)].ty;
            tree.is_plain_pointer(ty) || tree.program.interface(ty).is_some_and(|it| !it.methods.is_empty())
        }
        _ => false,
    }
}
