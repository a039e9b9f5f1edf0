//! How each argument reaches a `ref` parameter: its row, and whether the site can use that row's form.

use hashbrown::HashMap;
use zhbox_frontend::ast::{Decl, Expr, ExprKind, NodeId, StmtKind, UnaryOp};
use zhbox_frontend::{Mode, ObjectId, Type, TypeId};

use super::tree::{Origin, Tree, address_operand, base_of, call_parts};
use super::{Argument, Passing, Planner, Row, Unit};
use crate::Rule;

/// The shape of an argument outside `defer` and `go`.
pub(super) fn row(tree: &Tree, argument: &Expr) -> Row {
    let argument = argument.unparen();
    match &argument.kind {
        ExprKind::Ident(_) if tree.info.mode(argument.id) == Mode::Nil => Row::Nil,
        ExprKind::Ident(_)
        | ExprKind::Selector { .. }
        | ExprKind::Index { .. }
        | ExprKind::Star(_)
        | ExprKind::TypeAssert { .. } => Row::Pointer,
        ExprKind::Unary { op: UnaryOp::Addr, operand } => match operand.unparen().kind {
            ExprKind::Star(_) => Row::Pointer,
            _ if tree.crosses_pointer(operand) => Row::Unfit,
            ExprKind::Selector { .. } => Row::FieldAddress,
            ExprKind::Index { .. } => Row::ElementAddress,
            ExprKind::Composite { .. } => Row::Temporary,
            _ => Row::VariableAddress,
        },
        ExprKind::Call { .. } if tree.is_conversion(argument) => match converted_place(argument) {
            Some(place) if tree.is_plain_pointer(tree.type_of(argument)) && !tree.crosses_pointer(place) => {
                Row::Conversion
            }
            _ => Row::Unfit,
        },
        ExprKind::Call { .. } | ExprKind::Unary { op: UnaryOp::Recv, .. } => Row::Temporary,
        _ => Row::Unfit,
    }
}

/// The `x` of `T(&x)`.
fn converted_place(conversion: &Expr) -> Option<&Expr> {
    Some(address_operand(call_parts(conversion)?.1.first()?.unparen())?.unparen())
}

/// Whether a copy of a `source` header can stand for a `target`.
pub(super) fn shares_header(tree: &Tree, source: TypeId, target: TypeId) -> bool {
    let program = tree.program;
    let is_array = matches!(program.under(source), Type::Array { .. });
    source == target || is_array && program.underlying(source) == program.underlying(target)
}

/// The verdict on every argument in the unit whose parameter is a `ref`.
pub(super) fn plan(planner: &Planner, tree: &Tree) -> HashMap<NodeId, Argument> {
    let sites = Sites::new(planner, tree);
    let mut arguments = HashMap::new();
    for call in tree.exprs() {
        let Some((callee, args)) = call_parts(call) else { continue };
        let Some((func, signature)) = tree.declared_callee(callee) else { continue };
        for (index, (arg, &ty)) in args.iter().zip(&signature.params).enumerate() {
            let is_tuple = matches!(tree.under(arg), Type::Tuple(_));
            if tree.is_plain_pointer(ty) && !is_tuple && planner.is_ref_param(func, index) {
                let row = if tree.is_deferred(call) { Row::Deferred } else { row(tree, arg) };
                let passing = sites.passing(arg.unparen(), row).unwrap_or(Passing::Fallback);
                arguments.insert(arg.id, Argument { row, passing });
            }
        }
    }
    arguments
}

/// Whether an argument would get a box even if its parameter were a `ref`.
pub(super) fn would_fall_back(planner: &Planner, tree: &Tree, argument: &Expr) -> bool {
    Sites::new(planner, tree).passing(argument.unparen(), row(tree, argument)).is_none()
}

/// A pointer parameter or receiver, for which C# has a `ref` to what it points to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    RefParam,
    /// The `ref` is bound on entry, and the pointer is never assigned.
    Unwrapped,
}

fn signature_pointers(planner: &Planner, tree: &Tree) -> HashMap<ObjectId, Root> {
    let Unit::Func(func) = tree.unit else { return HashMap::new() };
    let is_assigned = |&mention: &&Expr| tree.assignment_to(mention).is_some();
    let own = tree.variables.iter().filter(|var| var.owner.is_none() && tree.is_plain_pointer(var.ty));
    own.filter_map(|var| match var.origin {
        Origin::Param(index) if planner.is_ref_param(func, index) => Some((var.object, Root::RefParam)),
        Origin::Param(_) | Origin::Receiver if !tree.mentions(var.object).iter().any(is_assigned) => {
            Some((var.object, Root::Unwrapped))
        }
        _ => None,
    })
    .collect()
}

struct Sites<'t, 'p, 'u> {
    tree: &'t Tree<'u>,
    roots: HashMap<ObjectId, Root>,
    planner: &'t Planner<'p>,
}

impl<'t, 'p, 'u> Sites<'t, 'p, 'u> {
    fn new(planner: &'t Planner<'p>, tree: &'t Tree<'u>) -> Self {
        Sites { tree, roots: signature_pointers(planner, tree), planner }
    }

    /// The row's own form, unless the site must fall back on a box.
    fn passing(&self, argument: &Expr, row: Row) -> Option<Passing> {
        let tree = self.tree;
        let context = tree.context(argument.id);
        let in_lambda = context.literal.is_some() || context.deferred.is_some();
        let root = tree.info.object(argument.id).and_then(|object| self.roots.get(&object));
        match row {
            Row::Deferred => Some(Passing::Deferred),
            Row::Pointer if root == Some(&Root::RefParam) => Some(Passing::Forward),
            Row::Pointer | Row::Nil => Some(Passing::Unwrap),
            Row::Temporary if address_operand(argument).is_none() => Some(Passing::Unwrap),
            Row::Temporary => self.has_room_for_temporary(argument).then_some(Passing::Temporary),
            // Only in a literal is it certain that the variable kept its box.
            Row::VariableAddress => context.literal.is_none().then_some(Passing::Direct { nonnil: false }),
            Row::Unfit => None,
            _ if in_lambda => None,
            Row::FieldAddress | Row::ElementAddress => {
                Some(Passing::Direct { nonnil: self.needs_nonnil(address_operand(argument)?.unparen())? })
            }
            Row::Conversion => {
                let (place, target) =
                    (converted_place(argument)?, tree.program.pointee(tree.type_of(argument))?);
                self.needs_nonnil(place).filter(|_| shares_header(tree, tree.type_of(place), target))?;
                if self.planner.has_at(Rule::RefAccessor, argument.span) {
                    return Some(Passing::Accessor);
                }
                self.has_room_for_temporary(argument).then_some(Passing::HeaderCopy)
            }
        }
    }

    /// Whether the root of a place is a pointer to check. `None` if C# has no `ref` to start from.
    fn needs_nonnil(&self, place: &Expr) -> Option<bool> {
        let tree = self.tree;
        let chain = || std::iter::successors(Some(place), |link| base_of(link.unparen()));
        let root = chain().last()?.unparen();
        let var = root.as_ident().and(tree.info.object(root.id))?;
        tree.program.object(var).var_kind()?;
        if !tree.is_plain_pointer(tree.type_of(root)) {
            return Some(false);
        }
        let is_plain = chain().all(|link| !matches!(link.kind, ExprKind::Paren(_) | ExprKind::Star(_)));
        (self.roots.contains_key(&var) && is_plain && root.id != place.id).then_some(true)
    }

    /// Whether go2cs can declare a temporary for this expression before its statement.
    fn has_room_for_temporary(&self, expr: &Expr) -> bool {
        let Some(stmt) = self.tree.context(expr.id).statement else { return false };
        let is_communication = self.tree.parent_stmt(stmt.id).is_some_and(|parent| match &parent.kind {
            StmtKind::Select(clauses) => {
                clauses.iter().flat_map(|it| &it.comm).any(|comm| comm.id == stmt.id)
            }
            _ => false,
        });
        match &stmt.kind {
            StmtKind::Send { .. }
            | StmtKind::IncDec { .. }
            | StmtKind::Switch(_)
            | StmtKind::TypeSwitch(_) => false,
            StmtKind::Decl(Decl::Var(specs)) => {
                specs.iter().all(|it| it.values.len() != 1 || it.names.len() == 1)
            }
            _ => !is_communication && !self.tree.is_in_for_clause(stmt),
        }
    }
}
