//! Which variadic packs stay a view of the caller's span, and which slice parameters get a span overload.

use zhbox_frontend::ast::{Expr, ExprKind, StmtKind};
use zhbox_frontend::{Builtin, Mode, Type};

use super::fixpoint::Facts;
use super::tree::{Origin, Tree, Variable, call_parts, position_in};
use super::typing::is_in_pack;
use super::{Cause, Ownership, Param, Planner, Reason, Unit};
use crate::Rule;

/// The uses for which a variadic parameter needs a slice of its own.
pub(super) fn needs_for_copy<'p>(
    planner: &Planner,
    tree: &Tree<'p>,
    pack: &Variable<'p>,
) -> impl Iterator<Item = Reason> {
    let is_safe = move |mention: &'p Expr| {
        let has = |rule| planner.has_at(rule, mention.span);
        let is_view = |view: &Expr| {
            let is_element = tree.index_on(view).is_some_and(|element| tree.address_of(element).is_none());
            is_element
                || is_scanned(tree, view)
                || has(Rule::PackViews) && (is_source(tree, view) || is_spread(tree, view))
        };
        let is_overloaded = || {
            let view = resliced(tree, mention);
            is_view(view)
                || is_narrowing(tree, pack, view)
                || planner.overload(tree, pack, view).is_some_and(|it| planner.has_span_overload(it))
        };
        !tree.is_captured(pack, mention) && (is_view(mention) || has(Rule::PackOverloads) && is_overloaded())
    };
    tree.mentions(pack.object).iter().filter(move |it| !is_safe(it)).map(|it| Cause::PackEscapes.at(it.span))
}

/// `len(x)`, `cap(x)` or `range x`.
pub(super) fn is_scanned(tree: &Tree, slice: &Expr) -> bool {
    tree.is_measured(slice) || tree.is_ranged_over(slice)
}

/// `copy(dst, x)` or `append(dst, x...)`.
pub(super) fn is_source(tree: &Tree, slice: &Expr) -> bool {
    tree.argument_of(slice).filter(|it| it.index == 1 && !tree.is_deferred(it.call)).is_some_and(|it| {
        match tree.info.mode(it.func.id) {
            Mode::Builtin(Builtin::Append) => is_spread(tree, slice),
            mode => mode == Mode::Builtin(Builtin::Copy),
        }
    })
}

/// `f(x...)`, made at once.
fn is_spread(tree: &Tree, slice: &Expr) -> bool {
    tree.argument_of(slice).is_some_and(|it| {
        matches!(&it.call.kind, ExprKind::Call { spread: true, args, .. } if it.index + 1 == args.len())
            && !tree.is_deferred(it.call)
    })
}

/// A mention with the two-index slice expressions around it.
fn resliced<'p>(tree: &Tree<'p>, mention: &'p Expr) -> &'p Expr {
    tree.climb(
        mention,
        |child, it| matches!(&it.kind, ExprKind::Slice { base, max: None, .. } if base.id == child.id),
    )
}

/// Whether an expression is the variable, or a part of it that slice expressions cut out.
fn is_part_of(tree: &Tree, var: &Variable, mut expr: &Expr) -> bool {
    while let ExprKind::Slice { base, max: None, .. } = &expr.kind {
        expr = base;
    }
    tree.info.object(expr.id) == Some(var.object)
}

/// Whether an expression is either side of `x = x[i:]`, or the left of `y, x = f(x)`.
fn is_narrowing(tree: &Tree, var: &Variable, side: &Expr) -> bool {
    let Some(StmtKind::Assign { targets, values }) = tree.parent_stmt(side.id).map(|stmt| &stmt.kind) else {
        return false;
    };
    let Some(index) = position_in(targets, side).or(position_in(values, side)) else { return false };
    let is_remainder = || {
        let [call] = &values[..] else { return None };
        let (callee, args) = call_parts(call)?;
        let (func, at) =
            (tree.declared_callee(callee)?.0, args.iter().position(|it| is_part_of(tree, var, it))?);
        Some(remainder_of(tree, Param { func, index: at })? == index)
    };
    is_part_of(tree, var, &targets[index])
        && (targets.len() == values.len() && is_part_of(tree, var, &values[index])
            || is_remainder() == Some(true))
}

/// The result in which a function returns nothing but parts of a parameter, or nil.
fn remainder_of(caller: &Tree, param: Param) -> Option<usize> {
    let tree = &Tree::new(caller.program, Unit::Func(param.func));
    let var = parameter(tree, param)?;
    let returns = || {
        tree.stmts().filter(|stmt| tree.context(stmt.id).literal.is_none()).filter_map(|stmt| {
            match &stmt.kind {
                StmtKind::Return(values) => Some(values),
                _ => None,
            }
        })
    };
    let index = returns().find_map(|values| values.iter().position(|it| is_part_of(tree, var, it)))?;
    let is_remainder = |it: &Expr| is_part_of(tree, var, it) || tree.info.mode(it.id) == Mode::Nil;
    returns().all(|values| values.get(index).is_some_and(is_remainder)).then_some(index)
}

fn parameter<'t, 'p>(tree: &'t Tree<'p>, param: Param) -> Option<&'t Variable<'p>> {
    tree.variables
        .iter()
        .find(|var| var.owner.is_none() && matches!(var.origin, Origin::Param(index) if index == param.index))
}

impl Planner<'_> {
    /// The slice parameter that a view of `var` is given to, if any remainder goes back to `var`.
    fn overload(&self, tree: &Tree, var: &Variable, view: &Expr) -> Option<Param> {
        let argument = tree.argument_of(view).filter(|it| !tree.is_deferred(it.call))?;
        let (func, signature) = tree.declared_callee(argument.func)?;
        let param = Param { func, index: argument.index };
        if is_in_pack(signature, param.index)
            || !matches!(self.program.ty(signature.params[param.index]), Type::Slice(_))
        {
            return None;
        }
        match (remainder_of(tree, param), tree.parent_stmt(argument.call.id).map(|stmt| &stmt.kind)) {
            (None, _) => Some(param),
            (Some(index), Some(StmtKind::Assign { targets, values })) if values.len() == 1 => {
                is_part_of(tree, var, targets.get(index)?).then_some(param)
            }
            _ => None,
        }
    }

    /// Whether a function neither keeps a slice parameter nor writes through it.
    fn has_span_overload(&self, param: Param) -> bool {
        let facts = |param: Param| {
            let no = Cause::PackEscapes.at(self.program.func_decl(param.func).name.span);
            let onward =
                if self.is_span_leaf(param.func) { Some(Vec::new()) } else { self.onward_params(param) };
            Facts::leaning_on(onward, no)
        };
        self.span_params.solve(&self.rules, param, facts).is_none()
    }

    /// The parameters that a slice parameter is passed on to, if it is otherwise only read or narrowed.
    fn onward_params(&self, param: Param) -> Option<Vec<Param>> {
        self.program
            .func_decl(param.func)
            .body
            .as_ref()
            .filter(|_| self.ownership(param.func) == Ownership::Converted)?;
        let tree = &*self.tree(Unit::Func(param.func));
        let Some(var) = parameter(tree, param) else { return Some(Vec::new()) };
        let (remainder, mut onward) = (remainder_of(tree, param), Vec::new());
        for &mention in tree.mentions(var.object) {
            let view = Some(resliced(tree, mention)).filter(|_| !tree.is_captured(var, mention))?;
            let is_read = |place: &Expr| {
                tree.address_of(place).or(tree.array_slice_of(place)).is_none()
                    && tree.pointer_method_on(place).is_none()
                    && tree.assignment_to(place).is_none()
            };
            let is_kept_in_bounds = match tree.parent_stmt(view.id).map(|stmt| &stmt.kind) {
                Some(StmtKind::Return(values)) => position_in(values, view) == remainder,
                _ => tree.index_on(view).is_some_and(|element| is_read(tree.innermost_place(element))),
            };
            if !(is_kept_in_bounds
                || is_scanned(tree, view)
                || is_source(tree, view)
                || is_narrowing(tree, var, view))
            {
                onward.push(self.overload(tree, var, view)?);
            }
        }
        Some(onward)
    }
}
