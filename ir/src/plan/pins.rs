//! The seam with the system: which addresses go only to a system call, so that `fixed` can pin them.

use hashbrown::HashSet;
use zhbox_frontend::ast::{Decl, Expr, ExprKind, NodeId, StmtKind};
use zhbox_frontend::{Builtin, Mode, ObjectId, Type, TypeId, VarKind};

use super::Planner;
use super::tree::{Origin, Tree, Variable, address_operand, base_of, call_parts, position_in};

impl Planner<'_> {
    /// Whether `pointer` is the `p` of an argument `uintptr(p)` of a system call.
    pub(super) fn goes_to_system_call(&self, tree: &Tree, pointer: &Expr) -> bool {
        let conversion = tree.conversion_of(pointer).filter(|it| tree.type_of(it) == TypeId::UINTPTR);
        let argument = conversion.and_then(|it| tree.argument_of(it)).filter(|it| !tree.is_deferred(it.call));
        let callee = argument.and_then(|it| tree.declared_callee(it.func)).map(|it| self.program.func(it.0));
        callee.is_some_and(|func| self.is_listed("syscall", func.package, func.name.as_str()))
    }
}

/// The expressions that `boxless-pins` makes plain addresses.
pub(super) fn boxless<'p>(planner: &Planner, tree: &Tree<'p>) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for expr in tree.exprs() {
        if is_element_address(tree, expr)
            && let Some(conversions) = pinned_use(planner, tree, expr)
        {
            nodes.extend(conversions.into_iter().chain([expr.id]));
        }
        nodes.extend(string_window(tree, expr).map(|data| data.id));
    }
    nodes.extend(tree.variables.iter().filter_map(|var| through_variable(planner, tree, var)).flatten());
    nodes
}

/// `&s[i]`, in a slice of numbers.
fn is_element_address(tree: &Tree, expr: &Expr) -> bool {
    let slice =
        address_operand(expr).filter(|it| matches!(it.kind, ExprKind::Index { .. })).and_then(base_of);
    slice.is_some_and(|it| matches!(*tree.under(it), Type::Slice(elem) if tree.is_number(elem)))
}

fn is_unsafe_conversion(tree: &Tree, expr: &Expr) -> bool {
    tree.is_conversion(expr) && tree.type_of(expr) == TypeId::UNSAFE_POINTER
}

/// The conversions that take `pointer` to a system call, if that is where it goes.
fn pinned_use<'p>(planner: &Planner, tree: &Tree<'p>, pointer: &'p Expr) -> Option<Vec<NodeId>> {
    let wrapped = tree.parent_expr(pointer).filter(|it| is_unsafe_conversion(tree, it));
    let last = Some(wrapped.unwrap_or(pointer)).filter(|it| planner.goes_to_system_call(tree, it))?;
    Some(wrapped.into_iter().chain(tree.parent_expr(last)).map(|it| it.id).collect())
}

/// The `_p0` of a generated wrapper: it is set to an element's or a global's address, and only pinned.
fn through_variable<'p>(planner: &Planner, tree: &Tree<'p>, var: &Variable<'p>) -> Option<Vec<NodeId>> {
    let mut nodes = Vec::new();
    for mut value in assigned_values(tree, var)? {
        if is_unsafe_conversion(tree, value) {
            nodes.push(value.id);
            value = call_parts(value)?.1.first()?;
        }
        let place = address_operand(value)?;
        match tree.info.object(place.id).and_then(|it| tree.program.object(it).var_kind()) {
            Some(VarKind::Global) if tree.is_number(tree.type_of(place)) => {}
            _ => nodes.push(is_element_address(tree, value).then_some(value.id)?),
        }
    }
    for mention in tree.mentions(var.object).iter().filter(|it| tree.assignment_to(it).is_none()) {
        nodes.extend(pinned_use(planner, tree, mention).filter(|_| !tree.is_captured(var, mention))?);
    }
    Some(nodes)
}

/// The `unsafe.StringData(s)` of `unsafe.Slice(unsafe.StringData(s), n)`.
fn string_window<'p>(tree: &Tree, expr: &'p Expr) -> Option<&'p Expr> {
    let first = |call, builtin| {
        call_parts(call).filter(|(func, _)| tree.info.mode(func.id) == Mode::Builtin(builtin))?.1.first()
    };
    first(expr, Builtin::Slice).filter(|data| first(data, Builtin::StringData).is_some())
}

/// Every value that a local is given, if there are some and each is an expression of its own.
fn assigned_values<'p>(tree: &Tree<'p>, var: &Variable<'p>) -> Option<Vec<&'p Expr>> {
    let Origin::Statement(declaration) = var.origin else { return None };
    let value_of = |kind: &'p StmtKind, is_target: &dyn Fn(&'p [Expr]) -> Option<usize>| match kind {
        StmtKind::Assign { targets, values } | StmtKind::Define { targets, values }
            if targets.len() == values.len() =>
        {
            values.get(is_target(targets)?)
        }
        _ => None,
    };
    let mut values = match &declaration.kind {
        StmtKind::Decl(Decl::Var(specs)) if specs.iter().all(|spec| spec.values.is_empty()) => Vec::new(),
        kind => vec![value_of(kind, &|targets| {
            targets.iter().position(|it| tree.info.def(it.id) == Some(var.object))
        })?],
    };
    for mention in tree.mentions(var.object) {
        if let Some(stmt) = tree.assignment_to(mention) {
            values.push(value_of(&stmt.kind, &|targets| position_in(targets, mention))?);
        }
    }
    (!values.is_empty()).then_some(values)
}

/// The pointer locals that only ever hold the box of an element, which is new each time and so has no pin.
pub(super) fn element_holders(tree: &Tree) -> HashSet<ObjectId> {
    let pointers = tree.variables.iter().filter(|var| tree.is_plain_pointer(var.ty));
    let holds_elements = |var: &&Variable| {
        assigned_values(tree, var).is_some_and(|all| all.iter().all(|it| is_element_address(tree, it)))
    };
    pointers.filter(holds_elements).map(|var| var.object).collect()
}
