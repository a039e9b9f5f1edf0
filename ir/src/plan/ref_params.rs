//! Which pointer parameters become `ref T`.
//!
//! A parameter may be dereferenced, and it or an address inside it may be passed straight to another
//! parameter that is a `ref`. Any other use vetoes it, as does a caller whose argument has no `ref` form.

use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Expr, ExprKind, StmtKind};
use zhbox_frontend::{FuncId, Type};

use super::fixpoint::Facts;
use super::tree::{ArgumentOf, Origin, Tree, call_parts, is_index_on};
use super::typing::{Method, is_in_pack};
use super::{Cause, Ownership, Param, Planner, Reason, Row, Subject, Unit, arguments};
use crate::Rule;

/// Which functions may have `ref` parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Unexported,
    /// Exported ones too, as go2cs's census counts A′.
    All,
}

/// What a function's own body does with one of its pointer parameters.
pub(super) struct ParamUses {
    pub index: usize,
    pub vetoes: Vec<Reason>,
    /// The veto that `method-value-boxes` adds.
    in_method_value: Option<Reason>,
    pub forwards: Vec<(Param, Reason)>,
}

/// A use of a function that stops one of its parameters, or all, from being a `ref`.
pub(super) struct CallerVeto {
    func: FuncId,
    index: Option<usize>,
    reason: Reason,
}

impl Planner<'_> {
    /// Why a pointer parameter takes a box, if it does.
    pub(super) fn param_reason(&self, param: Param, reach: Reach) -> Option<Reason> {
        self.params[reach as usize].solve(&self.rules, param, |param| self.param_facts(param, reach))
    }

    /// The tests are in order of cost: the last reads the bodies of the callers.
    fn param_facts(&self, param: Param, reach: Reach) -> Facts<Param> {
        if let Some(facts) = self.forced_pointer(param.func, Some(param.index)) {
            return facts;
        }
        let name = self.program.func_decl(param.func).name.span;
        match self.out_of_reach(param, reach) {
            None | Some(Cause::Exported) if self.is_storage_leaf(param.func) => {
                return Facts::LeansOn(Vec::new());
            }
            Some(cause) => return Facts::Boxed(cause.at(name)),
            None => {}
        }
        let Some(uses) = self.param_uses(param) else { return Facts::Boxed(Cause::NotCandidate.at(name)) };
        let bound = uses.in_method_value.filter(|_| self.has_in(Rule::MethodValueBoxes, param.func));
        let veto = self.declaration_vetoes(param.func).chain(uses.vetoes.iter().copied()).chain(bound).next();
        match veto
            .or_else(|| self.inline_array_veto(param))
            .or_else(|| self.caller_vetoes(param, reach).next())
        {
            Some(reason) => Facts::Boxed(reason),
            None => Facts::LeansOn(uses.forwards.clone()),
        }
    }

    fn out_of_reach(&self, param: Param, reach: Reach) -> Option<Cause> {
        let (func, header) = (self.program.func(param.func), self.program.func_header(param.func));
        let ty = self.program.signature(header.ty).and_then(|signature| signature.params.get(param.index));
        let file = self.program.file(func.file);
        let lowers_exported = || {
            self.has_in(Rule::RefExported, param.func) && self.ownership(param.func) == Ownership::Converted
        };
        [
            (ty.is_none_or(|&ty| self.program.pointee(ty).is_none()), Cause::NotCandidate),
            (file.is_replacement, Cause::HandOwned),
            (header.receiver.is_some(), Cause::OfMethod),
            (file.is_test, Cause::OfTest),
            (!self.has_in(Rule::RefParams, param.func), Cause::RuleOff),
            (func.name.is_exported() && reach == Reach::Unexported && !lowers_exported(), Cause::Exported),
        ]
        .into_iter()
        .find_map(|(holds, cause)| holds.then_some(cause))
    }

    pub(super) fn param_uses(&self, param: Param) -> Option<&ParamUses> {
        let all = &self.summary(Unit::Func(param.func)).params;
        all.binary_search_by_key(&param.index, |uses| uses.index).ok().map(|at| &all[at])
    }

    /// What fixes a function's signature, apart from the Go code that uses it.
    pub(super) fn declaration_vetoes(&self, func: FuncId) -> impl Iterator<Item = Reason> {
        let (program, declaration) = (self.program, self.program.func_decl(func));
        let (package, name) = (program.func(func).package, declaration.name);
        let files = program.package_files(package).iter().filter(|&&file| self.is_production(file));
        let mut linknames = files.flat_map(|&file| &program.file_ast(file).linknames);
        let is_exposed = linknames.any(|linkname| linkname.local == name.name && linkname.target.is_none());
        [
            (declaration.body.is_none(), Cause::Bodiless),
            (is_exposed || self.is_listed("linkname", package, name.name.as_str()), Cause::Linkname),
            (self.ownership(func) == Ownership::HandOwnedFile, Cause::HandOwned),
            (self.is_listed("callee", package, name.name.as_str()), Cause::HandOwnedCaller),
        ]
        .into_iter()
        .filter_map(move |(holds, cause)| holds.then_some(cause.at(name.span)))
    }

    /// The uses of the function as a value, and the arguments that fit no row.
    pub(super) fn caller_vetoes(&self, param: Param, reach: Reach) -> impl Iterator<Item = Reason> {
        let func = self.program.func(param.func);
        let crosses_packages = reach == Reach::All && func.name.is_exported();
        let imports_it =
            move |package| self.program.package(package).imports.values().any(|&it| it == func.package);
        let others = if crosses_packages { self.program.packages() } else { &[] };
        let importers = others.iter().copied().filter(move |&package| imports_it(package));
        (std::iter::once(func.package).chain(importers))
            .flat_map(|package| self.package(package).units_containing(func.name.as_str()))
            .filter(|unit| self.is_production(unit.span(self.program).file))
            .flat_map(|unit| &self.summary(unit).caller_vetoes)
            .filter(move |veto| {
                veto.func == param.func && veto.index.is_none_or(|index| index == param.index)
            })
            .map(|veto| veto.reason)
            .filter(move |reason| {
                reason.cause != Cause::ConvertedArgument || self.has_in(Rule::VetoConversions, param.func)
            })
    }
}

/// The uses of each pointer parameter of the unit's own signature.
pub(super) fn param_uses(tree: &Tree) -> Vec<ParamUses> {
    let mut all = Vec::new();
    for var in tree.variables.iter().filter(|var| var.owner.is_none()) {
        let (Origin::Param(index), Some(_)) = (var.origin, tree.program.pointee(var.ty)) else { continue };
        let mut uses = ParamUses {
            index,
            in_method_value: super::captures::in_method_value(tree, var.object),
            vetoes: Vec::new(),
            forwards: Vec::new(),
        };
        if !tree.is_plain_pointer(var.ty) {
            uses.vetoes.push(Cause::NamedPointer.at(tree.span_of(var)));
        }
        for &mention in tree.mentions(var.object) {
            let used = if tree.is_captured(var, mention) {
                Err(tree.capture_of(mention).at(mention.span))
            } else {
                pointer_use(tree, mention)
            };
            match used {
                Ok(forward) => uses.forwards.extend(forward),
                Err(veto) => uses.vetoes.push(veto),
            }
        }
        all.push(uses);
    }
    all
}

/// A veto, or else the parameter that the use passes a pointer to, if any.
type Use = Result<Option<(Param, Reason)>, Reason>;

fn pointer_use<'p>(tree: &Tree<'p>, mention: &'p Expr) -> Use {
    let pointer = tree.parenthesized(mention);
    let (cause, span) = match tree.context(pointer.id).parent {
        Some(Node::Expr(parent)) => match &parent.kind {
            ExprKind::Selector { .. } if !tree.is_field(parent) => (Cause::MethodCalled, parent.span),
            ExprKind::Star(_) | ExprKind::Selector { .. } => return pointee_use(tree, parent),
            ExprKind::Index { .. } if is_index_on(pointer, parent) => return pointee_use(tree, parent),
            ExprKind::Index { base, .. } if matches!(tree.under(base), Type::Map { .. }) => {
                (Cause::Compared, parent.span)
            }
            ExprKind::Call { .. } if tree.is_conversion(parent) => (Cause::Converted, parent.span),
            ExprKind::Call { .. } => return forward(tree, pointer, false),
            ExprKind::Binary { .. } => (Cause::Compared, parent.span),
            ExprKind::Composite { .. } => (Cause::Stored, mention.span),
            ExprKind::Slice { .. } => (Cause::Sliced, parent.span),
            _ => (Cause::OtherUse, parent.span),
        },
        _ if tree.is_ranged_over(pointer) => return Ok(None),
        _ if tree.assignment_to(pointer).is_some() => (Cause::Repointed, mention.span),
        _ => match tree.parent_stmt(pointer.id).map(|stmt| &stmt.kind) {
            Some(StmtKind::Return(_)) => (Cause::Returned, mention.span),
            Some(StmtKind::Switch(_)) => (Cause::Compared, mention.span),
            _ => (Cause::Stored, mention.span),
        },
    };
    Err(cause.at(span))
}

/// `place` is `*p`, `p.f` or `p[i]`.
fn pointee_use<'p>(tree: &Tree<'p>, place: &'p Expr) -> Use {
    let place = whole_place(tree, place);
    if let Some((selector, _)) = tree.pointer_method_on(place) {
        return Err(Cause::MethodCalled.at(selector.span));
    }
    let Some(address) = tree.address_of(place) else { return Ok(None) };
    if tree.crosses_pointer(place) {
        return Err(Cause::OtherUse.at(address.span));
    }

    let mut pointer = tree.parenthesized(address);
    if let Some(conversion) = tree.conversion_of(pointer) {
        if !tree.is_plain_pointer(tree.type_of(conversion)) {
            return Err(Cause::Converted.at(conversion.span));
        }
        pointer = tree.parenthesized(conversion);
    }
    match tree.conversion_of(pointer) {
        Some(second) => Err(Cause::OtherUse.at(second.span)),
        None => forward(tree, pointer, true),
    }
}

/// The longest chain of fields, indices and parentheses that starts with `place`.
pub(super) fn whole_place<'p>(tree: &Tree<'p>, place: &'p Expr) -> &'p Expr {
    tree.climb(place, |child, parent| {
        matches!(parent.kind, ExprKind::Paren(_)) || tree.is_field(parent) || is_index_on(child, parent)
    })
}

/// `pointer` is the parameter itself, or else an address that is `derived` from it.
fn forward(tree: &Tree, pointer: &Expr, derived: bool) -> Use {
    let veto = |cause: Cause| Err(cause.at(pointer.span));
    let Some(argument) = tree.argument_of(pointer) else { return veto(Cause::Stored) };
    if matches!(pointer.kind, ExprKind::Paren(_)) {
        return veto(Cause::OtherUse);
    }
    let Some((func, signature)) = tree.declared_callee(argument.func) else {
        return Err(Reason { follows: method_param(tree, argument), ..Cause::Forwarded.at(pointer.span) });
    };
    let target = Param { func, index: argument.index };
    match signature.params.get(argument.index).map(|&ty| tree.program.ty(tree.program.underlying(ty))) {
        _ if is_in_pack(signature, argument.index) => veto(Cause::Stored),
        _ if tree.is_plain_pointer(signature.params[argument.index]) => {
            if tree.is_deferred(argument.call) {
                return veto(Cause::DeferredArgument);
            }
            Ok(Some((target, Cause::Forwarded.at(pointer.span).following(Subject::Param(target)))))
        }
        Some(Type::Interface(_) | Type::Param(_)) => veto(Cause::Converted),
        _ => veto(if derived { Cause::Converted } else { Cause::OtherUse }),
    }
}

/// The pointer parameter of a declared method that an argument goes to.
pub(super) fn method_param(tree: &Tree, argument: ArgumentOf) -> Option<Subject> {
    let (Method::Pointer(func) | Method::Value(func)) = tree.method(argument.func)? else { return None };
    let signature = tree.program.signature(tree.program.func_header(func).ty)?;
    let is_pointer = signature.params.get(argument.index).is_some_and(|&ty| tree.is_plain_pointer(ty));
    is_pointer.then_some(Subject::Param(Param { func, index: argument.index }))
}

/// What the unit does to the functions that it mentions.
pub(super) fn caller_vetoes(tree: &Tree) -> Vec<CallerVeto> {
    let package = tree.unit.package(tree.program);
    let mut vetoes = Vec::new();
    for expr in tree.exprs() {
        if let Some((callee, args)) = call_parts(expr)
            && let Some((func, signature)) = tree.declared_callee(callee)
        {
            let is_spread = !signature.variadic && args.len() == 1 && signature.params.len() > 1;
            for index in (0..signature.params.len()).filter(|&it| tree.is_plain_pointer(signature.params[it]))
            {
                let Some(arg) = args.get(if is_spread { 0 } else { index }) else { continue };
                let cause = match arguments::row(tree, arg) {
                    _ if is_spread => Cause::CallerShape,
                    _ if tree.is_deferred(expr) => continue,
                    Row::Unfit => Cause::CallerShape,
                    Row::Conversion => Cause::ConvertedArgument,
                    _ => continue,
                };
                vetoes.push(CallerVeto { func, index: Some(index), reason: cause.at(arg.span) });
            }
        } else if expr.as_ident().is_some()
            && let Some((func, _)) = tree.declared_callee(expr)
            && tree.program.func(func).package == package
        {
            let callee =
                tree.climb(expr, |child, it| matches!(it.kind, ExprKind::Paren(_)) || is_index_on(child, it));
            if tree.call_on(callee).is_none() {
                vetoes.push(CallerVeto { func, index: None, reason: Cause::FuncValue.at(expr.span) });
            }
        }
    }
    vetoes
}
