//! Which conversions `string(b)` go2cs replaces with a view on the stack.

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, NodeId, StmtKind, Switch};
use zhbox_frontend::limits::with_stack;
use zhbox_frontend::{ObjectId, Type, TypeId};

use super::boxes::Storage;
use super::hoisting::is_string_literal;
use super::tree::{Origin, Tree, Variable, call_parts};

/// The conversions that are views, and the mentions of the variables that hold one.
pub(super) fn string_views(tree: &Tree, storage: &[Storage]) -> HashSet<NodeId> {
    let conversions = tree.exprs().filter(|expr| converted_bytes(tree, expr).is_some());
    let operands = conversions
        .filter(|it| is_lookup_key(tree, it) || is_only_read(tree, it, |other| cannot_write(tree, other)));
    let mut views: HashSet<_> = operands.map(|conversion| conversion.id).collect();
    let mut is_written = HashMap::new();
    for (var, _) in tree.variables.iter().zip(storage).filter(|(_, storage)| !storage.escapes) {
        if let Some((conversion, source)) = conversion_held_by(tree, var)
            && !*is_written
                .entry((source, var.owner.map(|it| it.id)))
                .or_insert_with(|| may_be_written(tree, source, var.owner))
        {
            views.insert(conversion.id);
            views.extend(tree.mentions(var.object).iter().map(|mention| mention.id));
        }
    }
    views
}

/// The `b` of `string(b)`, if it is an unnamed slice of bytes.
pub(super) fn converted_bytes<'p>(tree: &Tree, expr: &'p Expr) -> Option<&'p Expr> {
    let (_, [bytes]) = call_parts(expr)? else { return None };
    let &Type::Slice(elem) = tree.program.ty(tree.type_of(bytes)) else { return None };
    let is_to_string = tree.is_conversion(expr) && tree.type_of(expr) == TypeId::STRING;
    (is_to_string && tree.program.underlying(elem) == TypeId::BYTE).then_some(bytes)
}

/// Whether `key` is the index of a map with plain string keys that is read and not assigned.
fn is_lookup_key(tree: &Tree, key: &Expr) -> bool {
    let Some(entry @ Expr { kind: ExprKind::Index { base, .. }, .. }) = tree.parent_expr(key) else {
        return false;
    };
    matches!(tree.under(base), Type::Map { key: TypeId::STRING, .. }) && tree.assignment_to(entry).is_none()
}

/// Whether `expr` is compared with or added to something `safe`, or is the tag of a switch on safe labels.
fn is_only_read(tree: &Tree, expr: &Expr, safe: impl Fn(&Expr) -> bool) -> bool {
    if let Some(ExprKind::Binary { op, left, right }) = tree.parent_expr(expr).map(|parent| &parent.kind) {
        return (op.is_comparison() || *op == BinaryOp::Add)
            && safe(if left.id == expr.id { right } else { left });
    }
    let Some(StmtKind::Switch(switch)) = tree.parent_stmt(expr.id).map(|stmt| &stmt.kind) else {
        return false;
    };
    let Switch { tag: Some(tag), clauses, .. } = &**switch else { return false };
    let mut labels = clauses.iter().flat_map(|clause| &clause.values).peekable();
    tag.id == expr.id && labels.peek().is_some() && labels.all(|label| cannot_write(tree, label))
}

/// Whether an operand is a plain string whose evaluation cannot change any bytes.
fn cannot_write(tree: &Tree, operand: &Expr) -> bool {
    converted_bytes(tree, operand).is_some() || is_plain_string(tree, operand) && is_pure_read(operand)
}

fn is_plain_string(tree: &Tree, expr: &Expr) -> bool {
    is_string_literal(expr) || tree.type_of(expr) == TypeId::STRING
}

fn is_pure_read(expr: &Expr) -> bool {
    with_stack(|| match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Ident(_) => true,
        ExprKind::Paren(base) | ExprKind::Selector { base, .. } => is_pure_read(base),
        ExprKind::Index { base, indices } => is_pure_read(base) && indices.iter().all(is_pure_read),
        ExprKind::Slice { base, low, high, max } => {
            is_pure_read(base) && [low, high, max].into_iter().flatten().all(|bound| is_pure_read(bound))
        }
        _ => false,
    })
}

/// The conversion in `s := string(b)` and the variable that `b` is a part of, if `s` is only read.
fn conversion_held_by<'p>(tree: &Tree<'p>, var: &Variable<'p>) -> Option<(&'p Expr, ObjectId)> {
    let Origin::Statement(stmt) = var.origin else { return None };
    let StmtKind::Define { values, .. } = &stmt.kind else { return None };
    let [conversion] = &values[..] else { return None };
    let root = std::iter::successors(Some(converted_bytes(tree, conversion)?), |it| part_of(it)).last()?;
    let source = root.as_ident().and(tree.info.object(root.id))?;
    let is_read = |it: &&Expr| {
        tree.is_measured(it)
            || tree.index_on(it).is_some()
            || is_only_read(tree, it, |other| is_plain_string(tree, other))
    };
    tree.mentions(var.object).iter().all(is_read).then_some((conversion, source))
}

/// Whether anything in a literal, or else in the whole unit, could write to the bytes of `source`.
fn may_be_written<'p>(tree: &Tree<'p>, source: ObjectId, literal: Option<&Expr>) -> bool {
    let may_write = |&mention: &&'p Expr| {
        let part =
            tree.climb(mention, |child, parent| part_of(parent).is_some_and(|whole| whole.id == child.id));
        let is_passed =
            tree.argument_of(part).is_some_and(|it| !tree.is_conversion(it.call) && !tree.is_measured(part));
        let is_assigned =
            tree.assignment_to(part).is_some_and(|stmt| !matches!(stmt.kind, StmtKind::Range(_)));
        literal.is_none_or(|literal| literal.span.contains(mention.span))
            && (is_passed || is_assigned || tree.address_of(part).is_some())
    };
    tree.mentions(source).iter().any(may_write)
}

/// The `x` of `(x)`, `x[i]`, `x[i:j]` or `*x`.
fn part_of(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Paren(base) | ExprKind::Star(base) => Some(base),
        ExprKind::Index { base, .. } | ExprKind::Slice { base, .. } => Some(base),
        _ => None,
    }
}
