//! What the escape analysis of .NET 10's JIT can prove about a function's objects.
//!
//! It sees one method and what is inlined into it. An object escapes if it is stored in another or passed to a
//! call that remains. Nothing in a loop goes on the stack, since each iteration would need an object of its own.

use std::iter::successors;

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind};
use zhbox_frontend::{FuncId, ObjectId, Span, Type};

use super::inlining::{DEPTH, static_callee};
use super::tree::{Origin, Tree, Variable, base_of, call_parts, position_in};
use super::typing::Method;
use super::{BodyPlan, Delegate, Param, Planner, Unit};

/// The verdicts on one unit.
#[derive(Debug, Default)]
pub struct Escapes {
    /// Stretches of source, each before those inside it.
    regions: Vec<Region>,
    only_called: HashSet<Span>,
    /// The local arrays, and structs with arrays, that are only indexed and measured.
    pub only_indexed: Vec<ObjectId>,
    /// The function, if a loop around its call has it inlined, and so shares that loop.
    pub inlined: Option<FuncId>,
}

#[derive(Debug)]
struct Region {
    span: Span,
    /// Whether control can come back to it.
    repeats: bool,
    /// The latest earlier region that had not ended where this one starts.
    outer: Option<usize>,
}

impl Escapes {
    /// Whether a jump backwards spans this code.
    pub fn is_in_loop(&self, span: Span) -> bool {
        let latest = self.regions.partition_point(|region| region.span.start <= span.start).checked_sub(1);
        let mut outwards =
            successors(latest, |&index| self.regions[index].outer).map(|index| &self.regions[index]);
        outwards.find(|region| region.span.contains(span)).is_some_and(|region| region.repeats)
    }

    /// Whether the func or interface that is made of this expression is only called, or has only methods called.
    pub fn is_only_called(&self, expr: Span) -> bool {
        self.only_called.contains(&expr)
    }
}

pub(super) fn plan<'p>(planner: &Planner<'p>, tree: &Tree<'p>, plan: &BodyPlan) -> Escapes {
    let is_plain = |var: &&Variable| !plan.is_boxed(var.object) && matches!(var.origin, Origin::Statement(_));
    let arrays = tree.variables.iter().filter(is_plain).filter(|var| tree.program.nesting(var.ty).has_arrays);
    let only_indexed = arrays.filter(|var| every_use(tree, var, |mention| is_only_indexed(tree, mention)));
    let stays = |expr| calls_given(tree, expr).is_some_and(|params| planner.only_call(&params, DEPTH));
    let only_called = tree.exprs().filter(|expr| makes_object(tree, plan, expr) && stays(expr));
    Escapes {
        regions: regions(tree),
        only_called: only_called.map(|expr| expr.span).collect(),
        only_indexed: only_indexed.map(|var| var.object).collect(),
        inlined: if let Unit::Func(func) = tree.unit {
            planner.is_inlined_in_loop(func).then_some(func)
        } else {
            None
        },
    }
}

fn regions(tree: &Tree) -> Vec<Region> {
    let mut regions = Vec::new();
    let mut labels = HashMap::new();
    for stmt in tree.stmts() {
        let from = |start| (Span { start, ..stmt.span }, true);
        match &stmt.kind {
            StmtKind::For(clause) => {
                regions.push(from(clause.init.as_ref().map_or(stmt.span.start, |init| init.span.end)))
            }
            StmtKind::Range(range) => regions.push((range.body.span, true)),
            StmtKind::Labeled { label, .. } => _ = labels.insert(label.name, stmt.span.start),
            StmtKind::Goto(label) => regions.extend(labels.get(&label.name).copied().map(from)),
            // The JIT turns a recursive call in tail position into a jump to the start.
            StmtKind::Return(results) if is_recursive(tree, results) => {
                regions.push(from(tree.top_level[0].span.start));
            }
            StmtKind::If(branch) => regions.extend(last_block(&branch.then.stmts)),
            StmtKind::Block(block) => regions.extend(last_block(&block.stmts)),
            StmtKind::Switch(switch) => {
                regions.extend(switch.clauses.iter().filter_map(|it| last_block(&it.body)))
            }
            _ => {}
        }
    }
    let literals = tree.exprs().filter(|expr| matches!(expr.kind, ExprKind::FuncLit(_)));
    // The literal itself is made where it stands, and only its inside is another method.
    regions.extend(literals.map(|literal| (Span { start: literal.span.start + 1, ..literal.span }, false)));
    regions.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let mut nested: Vec<Region> = Vec::with_capacity(regions.len());
    for (span, repeats) in regions {
        let mut outwards = successors(nested.len().checked_sub(1), |&index| nested[index].outer);
        let outer = outwards.find(|&index| nested[index].span.end > span.start);
        nested.push(Region { span, repeats, outer });
    }
    nested
}

fn is_recursive(tree: &Tree, results: &[Expr]) -> bool {
    let ([call], Unit::Func(func)) = (results, tree.unit) else { return false };
    // A pointer method is reached on another box through an overload, which is another method.
    let is_forwarded = call_parts(call).is_some_and(|(callee, _)| {
        matches!(tree.method(callee), Some(Method::Pointer(_)))
            && base_of(callee).is_some_and(|base| base.as_ident().is_none())
    });
    !is_forwarded && tree.context(call.id).literal.is_none() && static_callee(tree, call) == Some(func)
}

/// The basic block that ends these statements, if it returns. It is in no loop, whatever surrounds it.
fn last_block(stmts: &[Stmt]) -> Option<(Span, bool)> {
    use StmtKind::{Assign, Decl, Define, IncDec, OpAssign, Return};
    let last = stmts.last().filter(|last| matches!(last.kind, Return(_)))?;
    let is_straight = |stmt: &&Stmt| {
        matches!(
            stmt.kind,
            Return(_)
                | StmtKind::Expr(_)
                | Assign { .. }
                | Define { .. }
                | OpAssign { .. }
                | IncDec { .. }
                | Decl(_)
        )
    };
    let first = stmts.iter().rev().take_while(is_straight).last()?;
    Some((first.span.to(last.span), false))
}

fn every_use<'p>(tree: &Tree<'p>, var: &Variable, mut is_harmless: impl FnMut(&'p Expr) -> bool) -> bool {
    tree.mentions(var.object).iter().all(|&mention| !tree.is_captured(var, mention) && is_harmless(mention))
}

/// Whether a mention reaches no array but to index it, or to measure one that has no name.
fn is_only_indexed<'p>(tree: &Tree<'p>, mention: &'p Expr) -> bool {
    let part = tree.climb(mention, |_, parent| tree.is_inline_field(parent));
    match tree.index_on(part) {
        _ if !tree.program.nesting(tree.type_of(part)).has_arrays => tree.address_of(part).is_none(),
        Some(element) => tree.address_of(element).is_none(),
        None => tree.is_measured(part) && !tree.is_named(tree.type_of(part)),
    }
}

/// Whether an expression becomes a delegate, or an interface that has methods.
fn makes_object<'p>(tree: &Tree<'p>, plan: &BodyPlan, expr: &'p Expr) -> bool {
    let wanted = match tree.argument_of(expr) {
        Some(argument) if tree.is_conversion(argument.call) => Some(tree.type_of(argument.call)),
        Some(argument) => tree.parameter_type(argument.func, argument.index),
        None => receiving_variable(tree, expr).map(|var| var.ty),
    };
    let has_methods =
        |ty| matches!(tree.program.under(ty), Type::Interface(_)) && !tree.program.method_set(ty).is_empty();
    plan.lambda(expr.id).is_some_and(|lambda| matches!(lambda.delegate, Delegate::Fresh))
        || tree.method(expr).is_some() && tree.call_on(expr).is_none()
        || wanted.is_some_and(|ty| ty != tree.type_of(expr) && has_methods(ty))
}

/// The parameters that a value is given to, if the unit itself does nothing else with it but call it.
fn calls_given<'p>(tree: &Tree<'p>, value: &'p Expr) -> Option<Vec<Param>> {
    let mut params = Vec::new();
    is_only_called(tree, value, &mut params, DEPTH).then_some(params)
}

/// The same for each parameter of the unit.
pub(super) fn calls_given_parameters(tree: &Tree) -> HashMap<usize, Vec<Param>> {
    let of_parameter = |var: &Variable| {
        let (Origin::Param(index), None, mut params) = (var.origin, var.owner, Vec::new()) else {
            return None;
        };
        let is_callable = matches!(tree.program.under(var.ty), Type::Func(_) | Type::Interface(_));
        (is_callable && is_only_called_in(tree, var, &mut params, DEPTH)).then_some((index, params))
    };
    tree.variables.iter().filter_map(of_parameter).collect()
}

fn is_only_called_in(tree: &Tree, var: &Variable, params: &mut Vec<Param>, depth: usize) -> bool {
    // The JIT must know the class behind an interface to call its methods directly.
    let may_change = matches!(tree.program.under(var.ty), Type::Func(_));
    every_use(tree, var, |mention| match tree.assignment_to(mention) {
        Some(_) => may_change,
        None => depth > 0 && is_only_called(tree, mention, params, depth - 1),
    })
}

fn is_only_called<'p>(tree: &Tree<'p>, value: &'p Expr, params: &mut Vec<Param>, depth: usize) -> bool {
    let value = tree.parenthesized(value);
    let callee = tree.selector_on(value).unwrap_or(value);
    if let Some(call) = tree.call_on(callee) {
        return !tree.is_deferred(call);
    }
    if let Some(argument) = tree.argument_of(value) {
        if tree.is_conversion(argument.call) {
            return is_only_called(tree, argument.call, params, depth);
        }
        let param = static_callee(tree, argument.call).map(|func| Param { func, index: argument.index });
        params.extend(param);
        return param.is_some();
    }
    let is_compared =
        |parent: &Expr| matches!(parent.kind, ExprKind::Binary { op: BinaryOp::Eq | BinaryOp::Ne, .. });
    tree.parent_expr(value).is_some_and(is_compared) && matches!(tree.under(value), Type::Func(_))
        || receiving_variable(tree, value).is_some_and(|var| is_only_called_in(tree, var, params, depth))
}

/// The local that an expression is assigned to, or is the initial value of.
fn receiving_variable<'t, 'p>(tree: &'t Tree<'p>, value: &Expr) -> Option<&'t Variable<'p>> {
    let object = match &tree.parent_stmt(value.id)?.kind {
        StmtKind::Assign { targets, values } | StmtKind::Define { targets, values } => {
            let target =
                targets.get(position_in(values, value)?).filter(|target| target.as_ident().is_some())?;
            tree.info.object(target.id)?
        }
        StmtKind::Decl(zhbox_frontend::ast::Decl::Var(specs)) => {
            let name = specs.iter().find_map(|spec| spec.names.get(position_in(&spec.values, value)?))?;
            tree.info.def(name.id)?
        }
        _ => return None,
    };
    let owner = tree.context(value.id).literal.map(|literal| literal.id);
    let is_local =
        |var: &&Variable| matches!(var.origin, Origin::Statement(_)) && var.owner.map(|it| it.id) == owner;
    tree.variable(object).filter(is_local)
}
