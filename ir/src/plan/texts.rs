//! What each constant string costs where it stands.
//!
//! A literal that is not hoisted is written as a UTF-8 span or as a C# string. Operators take a span as it
//! is, but anything else must first become an `@string`, at each evaluation.

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{BinaryOp, Decl, Expr, ExprKind, NodeId, StmtKind};
use zhbox_frontend::{Builtin, Mode, Type, TypeId};

use super::hoisting::{is_string_literal, needs_raw_bytes, string_value};
use super::tree::{ArgumentOf, Tree, position_in};
use super::typing::is_in_pack;
use super::{Planner, Text};
use crate::Rule;

/// The verdict on every constant string in the unit that is not free.
pub(super) fn plan(planner: &Planner, tree: &Tree, views: &HashSet<NodeId>) -> HashMap<NodeId, Text> {
    let operators = Operators::new(tree, views);
    let strings = tree.exprs().filter(|expr| string_value(tree, expr).is_some_and(|value| !value.is_empty()));
    let mut texts: HashMap<_, _> = strings.map(|expr| (expr.id, operators.text(expr))).collect();
    texts.extend(planner.hoisted_texts(tree.unit));
    for literal in tree.exprs().filter(|expr| operators.folded.contains(&expr.id)) {
        let Some(text) = texts.get_mut(&literal.id).filter(|text| **text != Text::Computed) else { continue };
        let cached = match is_boxed_argument(tree, literal) {
            true => Text::PreBoxed,
            false if *text == Text::Paid => Text::Free,
            false => *text,
        };
        if cached != *text && planner.rules.has(Rule::LiteralCache) {
            *text = cached;
        }
    }
    for stmt in tree.stmts() {
        let StmtKind::Decl(Decl::Const(specs)) = &stmt.kind else { continue };
        for name in specs.iter().flat_map(|spec| &spec.names) {
            let value = tree.info.def(name.id).and_then(|it| tree.program.const_value(it)?.as_bytes());
            let is_kept =
                || planner.has_at(Rule::HoistedConstants, stmt.span) || planner.rules.has(Rule::LiteralCache);
            texts
                .extend(value.filter(|value| !value.is_empty() && !is_kept()).map(|_| (name.id, Text::Paid)));
        }
    }
    texts.retain(|_, text| *text != Text::Free);
    texts
}

/// Whether a literal is the argument for an `any` of a call that is made at once.
fn is_boxed_argument(tree: &Tree, literal: &Expr) -> bool {
    tree.argument_of(literal).is_some_and(|ArgumentOf { call, func, index }| {
        let is_function = !matches!(tree.info.mode(func.id), Mode::Type | Mode::Builtin(_));
        is_function && !tree.is_deferred(call) && tree.parameter_type(func, index) == Some(TypeId::ANY)
    })
}

/// How the unit's string operators are written.
struct Operators<'a, 'p> {
    tree: &'a Tree<'p>,
    views: &'a HashSet<NodeId>,
    /// Literals, and sums of nothing else, which C# folds.
    folded: HashSet<NodeId>,
    /// The operators whose literal operands are spans.
    with_spans: HashSet<NodeId>,
}

impl<'a, 'p> Operators<'a, 'p> {
    fn new(tree: &'a Tree<'p>, views: &'a HashSet<NodeId>) -> Self {
        let is_string = |expr: &Expr| tree.program.basic(tree.type_of(expr)).is_some_and(|it| it.is_string());
        let is_operator =
            |expr: &Expr| matches!(&expr.kind, ExprKind::Binary { left, .. } if is_string(left));
        let exprs: Vec<_> = tree.exprs().filter(|expr| is_string(expr) || is_operator(expr)).collect();
        let mut this = Operators { tree, views, folded: HashSet::new(), with_spans: HashSet::new() };
        // What go2cs recognises as a string: not an element, a substring or an untyped constant.
        let mut recognised = HashSet::new();
        for expr in exprs.iter().rev() {
            let all = |set: &HashSet<NodeId>| match &expr.kind {
                ExprKind::Binary { left, right, .. } => {
                    Some(set.contains(&left.id) && set.contains(&right.id))
                }
                ExprKind::Paren(inner) => Some(set.contains(&inner.id)),
                _ => None,
            };
            let is_part = matches!(expr.kind, ExprKind::Index { .. } | ExprKind::Slice { .. });
            if all(&recognised)
                .unwrap_or(is_string_literal(expr) || !is_part && !tree.type_of(expr).is_untyped())
            {
                recognised.insert(expr.id);
            }
            if all(&this.folded)
                .unwrap_or(is_string_literal(expr) && !needs_raw_bytes(tree.program.text(expr.span)))
            {
                this.folded.insert(expr.id);
            }
        }
        for expr in exprs.into_iter().filter(|expr| is_operator(expr) && recognised.contains(&expr.id)) {
            if !is_string(expr) || !this.refuses_span(tree.parenthesized(expr)) {
                this.with_spans.insert(expr.id);
            }
        }
        this
    }

    /// The cost of a constant string that is neither empty nor hoisted.
    fn text(&self, expr: &'p Expr) -> Text {
        let tree = self.tree;
        match &expr.kind {
            ExprKind::Ident(_) | ExprKind::Selector { .. } => Text::Free,
            ExprKind::Paren(_) => Text::Computed,
            _ if self.folded.contains(&expr.id) => self.literal_text(tree.parenthesized(expr)),
            ExprKind::Literal(_) => Text::Uncounted,
            ExprKind::Binary { .. } => Text::Computed,
            ExprKind::Call { args, .. }
                if tree.is_conversion(expr) && string_value(tree, &args[0]).is_some() =>
            {
                Text::Computed
            }
            _ => Text::Paid,
        }
    }

    fn literal_text(&self, operand: &Expr) -> Text {
        let tree = self.tree;
        let stays_span = match tree.context(operand.id).parent {
            Some(Node::Expr(parent)) => match &parent.kind {
                ExprKind::Binary { .. } if self.with_spans.contains(&parent.id) => true,
                ExprKind::Binary { op, left, right }
                    if [left, right].iter().any(|it| self.views.contains(&it.id)) =>
                {
                    return if *op == BinaryOp::Add { Text::Uncounted } else { Text::Paid };
                }
                ExprKind::Index { base, .. } => base.id == operand.id,
                ExprKind::Call { func, .. } => match (tree.info.mode(func.id), tree.under(parent)) {
                    (Mode::Type, Type::Slice(TypeId::BYTE)) => is_string_literal(operand),
                    // A sum is a C# string there, which `panic` converts.
                    (Mode::Builtin(Builtin::Panic), _) => is_string_literal(operand.unparen()),
                    (mode, _) => mode == Mode::Builtin(Builtin::Len),
                },
                _ => false,
            },
            Some(Node::Stmt(stmt)) => match &stmt.kind {
                StmtKind::Switch(switch) => switch
                    .tag
                    .as_ref()
                    .is_some_and(|tag| tag.id != operand.id && tree.type_of(tag) == TypeId::STRING),
                kind => matches!(kind, StmtKind::OpAssign { .. }),
            },
            None => false,
        };
        if stays_span { Text::Free } else { Text::Paid }
    }

    /// Whether a sum stands where C# would refuse a span, so that go2cs writes none inside it.
    fn refuses_span(&self, sum: &Expr) -> bool {
        let (tree, program) = (self.tree, self.tree.program);
        let context = tree.context(sum.id);
        match context.parent {
            Some(Node::Expr(parent)) => match &parent.kind {
                ExprKind::Binary { .. } => !self.with_spans.contains(&parent.id),
                ExprKind::Call { .. } => {
                    tree.argument_of(sum).is_some_and(|it| self.argument_refuses_span(it))
                }
                ExprKind::Composite { elements, .. } => {
                    let found = elements.binary_search_by_key(&sum.span.start, |it| it.value.span.start);
                    let ty = tree.type_of(parent);
                    found.ok().filter(|&index| elements[index].key.is_none()).is_some_and(|index| {
                        let slot = program.fields(ty).get(index).map(|field| field.ty).or(program.elem(ty));
                        slot.is_some_and(|slot| program.is_interface(slot))
                    })
                }
                _ => false,
            },
            Some(Node::Stmt(stmt)) => match &stmt.kind {
                StmtKind::Return(values) => {
                    let result = tree.results_around(sum).first();
                    values.len() > 1 || result.is_some_and(|&ty| program.is_interface(ty))
                }
                StmtKind::Assign { targets, .. } => {
                    targets.len() > 1 || program.is_interface(tree.type_of(&targets[0]))
                }
                StmtKind::Decl(Decl::Var(specs)) => specs.iter().any(|spec| {
                    let is_interface =
                        spec.ty.as_ref().is_some_and(|ty| program.is_interface(tree.type_of(ty)));
                    is_interface && position_in(&spec.values, sum).is_some()
                }),
                _ => false,
            },
            None => false,
        }
    }

    fn argument_refuses_span(&self, ArgumentOf { call, func, index }: ArgumentOf) -> bool {
        let (tree, program) = (self.tree, self.tree.program);
        let declared = tree.declared_callee(func).map(|(_, signature)| signature);
        match (tree.info.mode(func.id), declared.or(program.signature(tree.type_of(func)))) {
            _ if tree.is_deferred(call) => true,
            (Mode::Type, _) => !tree.is_basic(tree.type_of(call)),
            (Mode::Builtin(Builtin::Append), _) => index > 1,
            (Mode::Builtin(builtin), _) => builtin == Builtin::Panic,
            (_, Some(signature)) => match signature.params.get(index) {
                Some(&ty) if is_in_pack(signature, index) => {
                    program.elem(ty).is_some_and(|elem| !tree.is_basic(elem))
                }
                slot => slot.is_none_or(|&ty| !tree.is_basic(ty)),
            },
            _ => false,
        }
    }
}
