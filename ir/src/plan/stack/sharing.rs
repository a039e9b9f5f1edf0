//! Where Go copies an array and go2cs shares its backing with something that may outlive the frame. Go's verdict
//! knows nothing of that, so a slot must not keep such a backing. Only a unit's own copies can be seen here.

use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Expr, ExprKind, Stmt, StmtKind};
use zhbox_frontend::{ObjectId, Program, Type, TypeId};

use crate::Rule;
use crate::plan::Planner;
use crate::plan::tree::Tree;
use crate::plan::typing::Method;

/// The storage whose arrays a unit shares.
#[derive(Default)]
pub(super) struct Sharing {
    pub variables: Vec<ObjectId>,
    /// The types that it shares from behind a pointer or a slice, and so from any site.
    types: Vec<TypeId>,
}

impl Sharing {
    pub fn of<'p>(planner: &Planner, tree: &Tree<'p>) -> Sharing {
        let mut sharing = Sharing::default();
        for expr in tree.exprs().filter(|expr| tree.parenthesized(expr).id == expr.id) {
            let ty = tree.program.behind_pointer(tree.type_of(expr));
            if has_backings(tree.program, ty) && is_shared(planner, tree, expr) {
                let outermost = std::iter::successors(Some(expr), |part| tree.owner_of(part)).last();
                match outermost.and_then(|it| tree.info.object(it.id)).filter(|_| !tree.is_pointer(expr)) {
                    Some(var) => sharing.variables.push(var),
                    None => sharing.types.push(ty),
                }
            }
        }
        sharing
    }

    /// Whether any object of this type may have arrays that are shared.
    pub fn reaches(&self, program: &Program, ty: TypeId) -> bool {
        !self.types.is_empty()
            && (self.types.iter().any(|&it| program.underlying(it) == program.underlying(ty))
                || match program.under(ty) {
                    &Type::Array { elem, .. } => self.reaches(program, elem),
                    _ => program.fields(ty).iter().any(|field| self.reaches(program, field.ty)),
                })
    }
}

fn is_shared<'p>(planner: &Planner, tree: &Tree<'p>, value: &'p Expr) -> bool {
    let is_late = |call: &Expr| tree.parent_stmt(call.id).is_some_and(|stmt| outlasts_iteration(tree, stmt));
    if let Some(selector) =
        tree.selector_on(value).filter(|it| matches!(tree.method(it), Some(Method::Value(_))))
    {
        return tree.call_on(selector).is_none_or(is_late);
    }
    let is_stored = !tree.is_pointer(value)
        && !matches!(value.unparen().kind, ExprKind::Composite { .. } | ExprKind::Call { .. });
    tree.argument_of(value).filter(|_| is_stored).is_some_and(|argument| {
        let target = match tree.is_conversion(argument.call) {
            true => Some(tree.type_of(argument.call)),
            false => tree.parameter_type(argument.func, argument.index),
        };
        let declared = tree.declared_callee(argument.func).and_then(|(_, it)| it.params.get(argument.index));
        let is_opaque =
            |&ty: &TypeId| tree.program.core_type(ty).is_none() && tree.program.has_type_params(ty);
        declared.is_some_and(is_opaque) && !planner.has_at(Rule::FixGenericCopy, value.span)
            || is_late(argument.call) && !planner.has_at(Rule::FixDeferArrays, value.span)
            || target.is_some_and(|ty| tree.program.is_interface(ty))
                && !planner.has_at(Rule::FixInterfaceArrays, value.span)
    })
}

/// Whether a statement puts a call off until some site of its frame may have been released.
pub(super) fn outlasts_iteration(tree: &Tree, stmt: &Stmt) -> bool {
    let is_literal = |node: &Node| matches!(node, Node::Expr(Expr { kind: ExprKind::FuncLit(_), .. }));
    let is_loop = |node| matches!(node, Node::Stmt(Stmt { kind: StmtKind::For(_) | StmtKind::Range(_), .. }));
    match stmt.kind {
        StmtKind::Go(_) => true,
        StmtKind::Defer(_) => {
            tree.ancestors(stmt.id).take_while(|node| !is_literal(node)).any(is_loop)
                || tree.stmts().any(|it| matches!(it.kind, StmtKind::Goto(_)))
        }
        _ => false,
    }
}

/// Whether a value of this type has an array that is not empty.
pub(super) fn has_backings(program: &Program, ty: TypeId) -> bool {
    program.nesting(ty).has_arrays
        && match program.under(ty) {
            Type::Array { len, .. } => *len > 0,
            _ => program.fields(ty).iter().any(|field| has_backings(program, field.ty)),
        }
}
