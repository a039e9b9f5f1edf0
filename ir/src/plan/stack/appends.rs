//! The slice variables whose `append` gets a buffer in the frame, as Go's do from 1.25 on.

use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Expr, ExprKind, NodeId, Stmt, StmtKind};
use zhbox_frontend::{Builtin, Mode, ObjectId, Span};

use super::Fate;
use super::remarks::{FileRemarks, Remark, anchor};
use super::sites::{SMALL_BUFFER, fate_of};
use crate::plan::Unit;
use crate::plan::tree::{Origin, Tree, Variable, call_parts, position_in};

/// The buffer of one variable.
#[derive(Debug)]
pub struct AppendBuffer {
    pub var: ObjectId,
    /// The calls of `append` that may use it.
    pub appends: Vec<NodeId>,
    /// How many elements it holds.
    pub len: u64,
    /// The statement through which the variable escapes, ahead of which it leaves the buffer.
    pub move_before: Option<NodeId>,
    /// Whether the program can see the capacity, which then grows inside the buffer by size classes.
    pub keeps_capacity: bool,
}

/// Each variable's buffer, with every call of `append` that could use it, before Go is asked.
pub(super) fn candidates<'p>(tree: &Tree<'p>) -> Vec<(Variable<'p>, u64, Vec<&'p Expr>)> {
    let program = tree.program;
    let candidate = |var: &Variable<'p>| {
        let elem = program.elem(var.ty).filter(|&elem| !program.has_type_params(elem))?;
        let is_append = |call: &&Expr| {
            matches!(&call.kind, ExprKind::Call { func, args, spread: false }
                if args.len() > 1 && tree.info.mode(func.id) == Mode::Builtin(Builtin::Append))
        };
        let extended =
            own_mentions(tree, var).filter_map(|it| tree.argument_of(it).filter(|it| it.index == 0));
        let calls: Vec<_> = extended.map(|it| it.call).filter(is_append).collect();
        let size =
            calls.first().map(|_| program.size_of(elem)).filter(|size| (1..=SMALL_BUFFER).contains(size))?;
        Some((*var, SMALL_BUFFER / size, calls))
    };
    tree.variables.iter().filter(|_| matches!(tree.unit, Unit::Func(_))).filter_map(candidate).collect()
}

/// The buffer that go2cs gives a candidate, if Go has one.
pub(super) fn buffer<'p>(
    tree: &Tree<'p>,
    remarks: FileRemarks,
    (var, len, calls): &(Variable<'p>, u64, Vec<&'p Expr>),
) -> Option<AppendBuffer> {
    let times_considered = |span| remarks.at(span).iter().filter(|&it| *it == Remark::Considered).count();
    // Every slice variable is considered once, and again if its `append` gets as far as the buffer.
    if times_considered(tree.span_of(var)) < 2 || !inlined_copies_agree(tree, remarks, var) {
        return None;
    }
    let fate = |call: &Expr| fate_of(remarks.at(anchor(tree.program, call)), |subject| subject == "append");
    let is_observed = own_mentions(tree, var).any(|mention| shows_capacity(tree, var, mention));
    let move_before = match transitions(tree, var)[..] {
        [(stmt, token)] if times_considered(token) > 0 && (is_observed || calls.len() == 1) => {
            listed(tree, stmt)
        }
        _ => None,
    };
    let first = calls.iter().find(|call| match fate(call) {
        Fate::Escapes => move_before.is_some(),
        fate => fate == Fate::Stays,
    })?;
    let keeps_capacity = is_observed && move_before.is_some();
    let appends = calls.iter().map(|call| call.id).filter(|&id| keeps_capacity || id == first.id).collect();
    Some(AppendBuffer { var: var.object, appends, len: *len, move_before, keeps_capacity })
}

/// The mentions of a variable in the function that declares it, with any parentheses.
fn own_mentions<'p>(tree: &Tree<'p>, var: &Variable<'p>) -> impl Iterator<Item = &'p Expr> {
    let mentions = tree.mentions(var.object).iter().filter(|it| !tree.is_captured(var, it));
    mentions.map(|mention| tree.parenthesized(mention))
}

/// Whether no call in the package inlines the function with an `append` that escapes there, or that cannot be
/// told from another.
fn inlined_copies_agree(tree: &Tree, remarks: FileRemarks, var: &Variable) -> bool {
    let Unit::Func(func) = tree.unit else { return false };
    let name = tree.program.func_name(func);
    let is_copy = |spelt: &str| match spelt.strip_prefix(name.as_str()) {
        Some(rest) => rest.is_empty() || var.owner.is_some() && rest.starts_with(".func"),
        None => false,
    };
    let has_one_append =
        tree.exprs().filter(|it| tree.info.mode(it.id) == Mode::Builtin(Builtin::Append)).count() == 1;
    let inlining = remarks
        .of_package()
        .filter(|all| all.iter().any(|it| matches!(it, Remark::Inlined(it) if is_copy(it))));
    inlining.into_iter().all(|all| match fate_of(all, |subject| subject == "append") {
        Fate::Stays => has_one_append,
        fate => fate == Fate::Unnamed,
    })
}

/// Whether a mention lets the program see the capacity: `cap(x)`, `x = x[i:j]`, `x = []T{…}`, or a call.
fn shows_capacity<'p>(tree: &Tree<'p>, var: &Variable<'p>, mention: &'p Expr) -> bool {
    if let Some(argument) = tree.argument_of(mention) {
        return match tree.info.mode(argument.func.id) {
            Mode::Builtin(builtin) => builtin == Builtin::Cap,
            mode => mode != Mode::Type,
        };
    }
    if let Some(StmtKind::Assign { targets, values } | StmtKind::Define { targets, values }) =
        tree.assignment_to(mention).map(|stmt| &stmt.kind)
    {
        return match position_in(targets, mention).and_then(|at| values.get(at)).map(|it| &it.unparen().kind)
        {
            Some(ExprKind::Slice { base, .. }) => tree.info.object(base.unparen().id) == Some(var.object),
            kind => matches!(kind, Some(ExprKind::Composite { .. })),
        };
    }
    tree.selector_on(mention).and_then(|selector| tree.call_on(selector)).and_then(call_parts).is_some()
}

/// The statements through which a variable can escape, each with the token at which Go speaks of it.
fn transitions<'p>(tree: &Tree<'p>, var: &Variable<'p>) -> Vec<(&'p Stmt, Span)> {
    let program = tree.program;
    let has = |values: &[Expr]| values.iter().any(|it| tree.info.object(it.unparen().id) == Some(var.object));
    let is_own = |stmt: &&Stmt| tree.context(stmt.id).literal.map(|it| it.id) == var.owner.map(|it| it.id);
    let transition = |stmt: &'p Stmt| {
        let token = match &stmt.kind {
            StmtKind::Return(values)
                if has(values) || values.is_empty() && matches!(var.origin, Origin::Result) =>
            {
                stmt.span
            }
            StmtKind::Assign { targets, values } | StmtKind::Define { targets, values } if has(values) => {
                program.token_after(targets.last()?.span)
            }
            StmtKind::Range(range) if has(std::slice::from_ref(&range.subject)) => {
                let keyword = Span { end: stmt.span.start + "for".len() as u32, ..stmt.span };
                let last = range.value.as_ref().or(range.key.as_ref());
                program.token_after(last.map_or(keyword, |it| program.token_after(it.span)))
            }
            _ => return None,
        };
        Some((stmt, token))
    };
    tree.stmts().filter(is_own).filter_map(transition).collect()
}

/// The statement of a list ahead of which the move can be written: a transition, or the statement that it starts.
fn listed(tree: &Tree, stmt: &Stmt) -> Option<NodeId> {
    let Some(Node::Stmt(parent)) = tree.context(stmt.id).parent else { return Some(stmt.id) };
    let is = |part: &Option<Stmt>| part.as_ref().is_some_and(|it| it.id == stmt.id);
    match &parent.kind {
        StmtKind::If(it) if is(&it.init) => listed(tree, parent),
        StmtKind::Switch(it) if is(&it.init) => listed(tree, parent),
        StmtKind::TypeSwitch(it) if is(&it.init) => listed(tree, parent),
        StmtKind::If(it) if is(&it.otherwise) => None,
        StmtKind::For(it) if is(&it.init) || is(&it.post) => None,
        _ => Some(stmt.id),
    }
}
