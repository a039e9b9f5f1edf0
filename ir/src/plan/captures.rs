//! Where go2cs writes a lambda, and whether the lambda shares each variable or takes a snapshot of it.

use hashbrown::HashMap;
use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Expr, ExprKind, NodeId, Stmt, StmtKind};
use zhbox_frontend::{Mode, ObjectId, Span, Type};

use super::boxes::Storage;
use super::tree::{Origin, Tree, Variable, base_of, call_parts, deferred_call, id_of, is_index_on};
use super::typing::Method;
use super::{Capture, CaptureMode, Cause, Planner, Reason, Unit};

/// A function literal, a method value, or a `defer` or `go` call of something other than a literal.
pub(super) struct Site<'p> {
    pub node: NodeId,
    /// The part whose mentions are captured.
    pub span: Span,
    pub form: Form,
    takes_snapshots: bool,
    /// Whether it is the literal of a `defer` in the frame, which is called as a local function.
    pub is_in_frame: bool,
    pub statement: Option<&'p Stmt>,
    /// The innermost site around this one.
    pub parent: Option<usize>,
    pub captures: Vec<Capture>,
}

/// What C# a [`Site`] becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Literal,
    /// A literal that is declared as this variable, and only ever called.
    LocalFunction(ObjectId),
    /// A lambda that go2cs writes around a call.
    Wrapper,
    /// No lambda, although go2cs takes the snapshots for one.
    MethodGroup,
}

/// The sites of a unit, each before those inside it.
pub(super) fn sites<'p>(planner: &Planner, tree: &Tree<'p>, storage: &[Storage]) -> Vec<Site<'p>> {
    let mut sites: Vec<Site> = Vec::new();
    for &node in &tree.nodes {
        let Some((span, form, takes_snapshots)) = site_form(planner, tree, node) else { continue };
        let statement =
            if let Node::Stmt(stmt) = node { Some(stmt) } else { tree.context(id_of(node)).statement };
        let parent = innermost(&sites, sites.len(), span);
        let deferred = statement.filter(|stmt| planner.defers_in_frame(tree).contains(&stmt.id));
        if deferred.is_some_and(|stmt| stmt.id == id_of(node)) {
            continue;
        }
        let is_in_frame = deferred
            .and_then(deferred_call)
            .and_then(call_parts)
            .is_some_and(|(callee, _)| callee.id == id_of(node));
        sites.push(Site {
            node: id_of(node),
            span,
            form,
            takes_snapshots,
            is_in_frame,
            statement,
            parent,
            captures: Vec::new(),
        });
    }
    if !sites.is_empty() {
        tree.variables.iter().zip(storage).for_each(|(var, storage)| capture(tree, &mut sites, var, storage));
    }
    sites
}

/// The innermost site that contains `span`, given how many sites start no later than it.
fn innermost(sites: &[Site], started: usize, span: Span) -> Option<usize> {
    let mut outwards = std::iter::successors(started.checked_sub(1), |&site| sites[site].parent);
    outwards.find(|&site| sites[site].span.contains(span))
}

/// Adds a variable to each site that mentions it from inside its scope.
fn capture(tree: &Tree, sites: &mut [Site], var: &Variable, storage: &Storage) {
    let is_copied = match tree.program.under(var.ty) {
        Type::Array { .. } | Type::Struct(_) | Type::Chan { .. } | Type::Slice(_) | Type::Map { .. } => true,
        _ => storage.escapes,
    };
    let is_own_pointer = matches!(var.origin, Origin::Param(_) | Origin::Receiver)
        && var.owner.is_none()
        && tree.program.pointee(var.ty).is_some();
    let may_snapshot = is_copied && !is_own_pointer && !storage.shares_box;
    let is_shared = may_snapshot && late_write(tree, var).is_some();
    let mut sees_snapshot = HashMap::<usize, bool>::new();
    for mention in tree.mentions(var.object) {
        let started = sites.partition_point(|site| site.span.start <= mention.span.start);
        let around =
            std::iter::successors(innermost(sites, started, mention.span), |&site| sites[site].parent);
        let is_new = |site: &usize| {
            !sees_snapshot.contains_key(site) && !sites[*site].span.contains(tree.span_of(var))
        };
        for index in around.take_while(is_new).collect::<Vec<_>>().into_iter().rev() {
            let site = &mut sites[index];
            let is_literal = matches!(site.form, Form::Literal | Form::LocalFunction(_));
            let inherits = site.parent.is_some_and(|parent| sees_snapshot.get(&parent) == Some(&true));
            let mode = if may_snapshot && site.takes_snapshots && !(is_literal && is_shared) {
                CaptureMode::Snapshot
            } else if storage.boxed.is_some() && !inherits {
                CaptureMode::Box
            } else {
                CaptureMode::Shared
            };
            sees_snapshot.insert(index, inherits || mode == CaptureMode::Snapshot);
            site.captures.push(Capture { var: var.object, mode });
        }
    }
}

/// A site's span, its form, and whether it takes snapshots.
fn site_form(planner: &Planner, tree: &Tree, node: Node) -> Option<(Span, Form, bool)> {
    let expr = match node {
        Node::Expr(expr) => expr,
        Node::Stmt(stmt) => {
            let (callee, args) = call_parts(deferred_call(stmt)?)?;
            let form =
                if wraps_call(planner, tree, stmt, callee, args) { Form::Wrapper } else { Form::MethodGroup };
            return (!matches!(callee.unparen().kind, ExprKind::FuncLit(_))).then_some((
                callee.span,
                form,
                true,
            ));
        }
    };
    match &expr.kind {
        ExprKind::FuncLit(_) => {
            Some((expr.span, local_function(tree, expr).map_or(Form::Literal, Form::LocalFunction), true))
        }
        _ => method_value_form(tree, expr).map(|(form, takes_snapshots)| (expr.span, form, takes_snapshots)),
    }
}

/// What go2cs writes for a method value, and whether it takes snapshots.
fn method_value_form(tree: &Tree, selector: &Expr) -> Option<(Form, bool)> {
    let method = tree.method(selector).filter(|_| tree.call_on(tree.parenthesized(selector)).is_none())?;
    let parent = tree.parent_stmt(selector.id).map(|stmt| &stmt.kind);
    let is_assigned = matches!(parent, Some(StmtKind::Assign { .. } | StmtKind::Define { .. }));
    match method {
        Method::Value(_) => Some((Form::Wrapper, is_assigned)),
        Method::Interface if is_assigned => Some((Form::MethodGroup, true)),
        Method::Pointer(_) if is_assigned && tree.is_pointer(base_of(selector)?) => {
            Some((Form::Wrapper, true))
        }
        _ => None,
    }
}

/// The first method value's lambda that mentions a variable, which therefore cannot be a `ref`.
pub(super) fn in_method_value(tree: &Tree, var: ObjectId) -> Option<Reason> {
    let mut around =
        tree.mentions(var).iter().flat_map(|&it| std::iter::successors(Some(it), |it| tree.parent_expr(it)));
    around
        .find(|it| matches!(method_value_form(tree, it), Some((Form::Wrapper, _))))
        .map(|it| Cause::MethodValue.at(it.span))
}

/// Whether the callee of a `defer` or `go` statement fits no delegate type as it stands.
fn wraps_call(planner: &Planner, tree: &Tree, stmt: &Stmt, callee: &Expr, args: &[Expr]) -> bool {
    let signature = tree.program.signature(tree.type_of(callee));
    let Some(signature) = signature.filter(|_| !matches!(tree.info.mode(callee.id), Mode::Builtin(_))) else {
        return true;
    };
    let has_results = !signature.results.is_empty();
    let has_ref = |(func, _)| (0..args.len()).any(|index| planner.is_ref_param(func, index));
    let is_go = matches!(stmt.kind, StmtKind::Go(_));
    is_go && (has_results || matches!(tree.method(callee), Some(Method::Value(_))))
        || match args.len() {
            0 => has_results || tree.is_named(tree.type_of(callee)),
            count => {
                signature.variadic
                    || count != signature.params.len()
                    || tree.declared_callee(callee).is_some_and(has_ref)
            }
        }
}

/// The `f` of `f := func…`, if it is only ever called.
pub(super) fn local_function(tree: &Tree, literal: &Expr) -> Option<ObjectId> {
    let stmt = tree.parent_stmt(literal.id).filter(|stmt| !tree.is_in_for_clause(stmt))?;
    let StmtKind::Define { targets, .. } = &stmt.kind else { return None };
    let [target] = &targets[..] else { return None };
    // In an initialiser, go2cs makes local functions only once it has met a function in the file.
    if let Unit::Init(init) = tree.unit {
        let funcs = tree.program.package_funcs(tree.program.initializer(init).package);
        let mut spans = funcs.iter().map(|&func| tree.program.func_decl(func).span);
        spans.find(|span| span.file == stmt.span.file && span.start < stmt.span.start)?;
    }
    let var = tree.info.def(target.id)?;
    tree.mentions(var).iter().all(|mention| tree.call_on(mention).is_some()).then_some(var)
}

/// Why lambdas must reach an escaping variable through a box, and never through a snapshot.
pub(super) fn need_for_box<'p>(tree: &Tree<'p>, var: &Variable<'p>) -> Option<Reason> {
    let mentions = tree.mentions(var.object);
    let in_callee = |stmt: &Stmt| {
        let callee = deferred_call(stmt).and_then(call_parts).map(|(callee, _)| callee.span);
        callee.is_some_and(|span| mentions.iter().any(|mention| span.contains(mention.span)))
    };
    // go2cs examines the operand of every method selector as if it were a lambda, even a called one.
    let is_in_lambda = |expr: &Expr| {
        let mut around =
            tree.ancestors(expr.id).take_while(|&it| Some(id_of(it)) != var.owner.map(|it| it.id));
        around.any(|node| match node {
            Node::Expr(expr) => matches!(expr.kind, ExprKind::FuncLit(_)) || tree.method(expr).is_some(),
            Node::Stmt(stmt) => in_callee(stmt),
        })
    };
    let addressed = mentions.iter().find_map(|&mention| {
        let field = tree.selector_on(mention).filter(|_| matches!(tree.under(mention), Type::Struct(_)));
        let address = tree.address_of(field.unwrap_or(mention));
        let call = || tree.call_on(implicit_address(tree, mention)?);
        address.or_else(call).filter(|expr| is_in_lambda(expr))
    });
    let addressed = addressed.map(|expr| Cause::AddressInLiteral.at(expr.span));
    addressed.or_else(|| late_write(tree, var).map(|span| Cause::SharedWithLiteral.at(span)))
}

/// The selector in `x.M` or `x.f.M`, if the method takes the address of `x` or of `x.f`.
fn implicit_address<'p>(tree: &Tree<'p>, mention: &'p Expr) -> Option<&'p Expr> {
    let member = |operand| tree.info.selection(tree.pointer_method_on(operand)?.0.id).map(|it| &it.member);
    if let Some(member) = member(mention) {
        return tree.selector_on(mention).filter(|_| !member.indirect);
    }
    let field = tree.selector_on(mention).filter(|_| matches!(tree.under(mention), Type::Struct(_)))?;
    member(field).filter(|member| member.path.is_empty()).and(tree.selector_on(field))
}

/// A write that a literal's snapshot of the variable could miss. A loop's own variables never count.
fn late_write<'p>(tree: &Tree<'p>, var: &Variable<'p>) -> Option<Span> {
    if loop_of(tree, var).is_some() {
        return None;
    }
    let mentions = tree.mentions(var.object);
    let first_literal = mentions.iter().find_map(|mention| {
        let literals =
            std::iter::successors(tree.context(mention.id).literal, |it| tree.context(it.id).literal);
        literals.last()
    })?;
    mentions.iter().find(|mention| tree.is_captured(var, mention))?;
    let is_late = |mention: &'p Expr| {
        let place = written_place(tree, mention);
        let selector = implicit_address(tree, mention);
        let call = selector.and_then(|selector| tree.call_on(selector));
        if tree.address_of(place).is_some() || selector.is_some() && call.is_none() {
            return true;
        }
        let Some(write) = tree.assignment_to(place).map(|stmt| stmt.span).or(call.map(|call| call.span))
        else {
            return false;
        };
        let loops = tree.ancestors(mention.id).filter_map(|node| match node {
            Node::Stmt(stmt @ Stmt { kind: StmtKind::For(_) | StmtKind::Range(_), .. }) => Some(stmt.span),
            _ => None,
        });
        tree.context(mention.id).literal.is_some()
            || loops.last().unwrap_or(write).end > first_literal.span.start
    };
    mentions.iter().find(|mention| is_late(mention)).map(|mention| mention.span)
}

/// The longest chain of fields and array elements that lie inside the variable.
pub(super) fn written_place<'p>(tree: &Tree<'p>, mention: &'p Expr) -> &'p Expr {
    tree.climb(mention, |child, parent| match parent.kind {
        ExprKind::Paren(_) => true,
        ExprKind::Selector { .. } => tree.is_field(parent) && !tree.is_pointer(child),
        _ => is_index_on(child, parent) && matches!(tree.under(child), Type::Array { .. }),
    })
}

/// The `for` or `range` statement whose clause declares a variable.
pub(super) fn loop_of<'p>(tree: &Tree<'p>, var: &Variable<'p>) -> Option<&'p Stmt> {
    match var.origin {
        Origin::Statement(stmt @ Stmt { kind: StmtKind::Range(_), .. }) => Some(stmt),
        Origin::Statement(stmt) if tree.is_in_for_clause(stmt) => tree.parent_stmt(stmt.id),
        _ => None,
    }
}
