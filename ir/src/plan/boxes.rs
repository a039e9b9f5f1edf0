//! Which locals, parameters and results live in a box. The tests are blind to control flow.
//!
//! go2cs first marks a variable as escaping. That boxes a value. A reference-like local is always marked,
//! and is boxed only if the variable itself must have an address.

use zhbox_frontend::ast::{Expr, ExprKind, StmtKind};
use zhbox_frontend::{Builtin, Mode, Type};

use super::forms::Forms;
use super::tree::{Origin, Tree, Variable, base_of};
use super::{Cause, Planner, Reason, Subject, Unit, bit_casts, captures, reversion};

/// Where a variable lives.
pub(super) struct Storage {
    pub escapes: bool,
    pub boxed: Option<Reason>,
    /// Whether lambdas reach it through its box, even where they would otherwise take a snapshot.
    pub shares_box: bool,
    /// Whether it has no box, and lives in a one-element array for the sake of its inline arrays.
    pub has_holder: bool,
}

pub(super) fn storage<'p>(
    planner: &Planner<'p>,
    tree: &Tree<'p>,
    var: &Variable<'p>,
    forms: &Forms,
) -> Storage {
    let uses = Uses { planner, tree, var };
    let obstacles = reversion::obstacles(planner, tree, var);
    let is_freed = forms.freed.contains(&var.object);
    let reverts = is_freed || obstacles.as_ref().is_some_and(Vec::is_empty);
    let is_reference = tree.is_reference_like(var.ty);
    let in_signature = if reverts { None } else { uses.escape_of_signature_variable() };
    let is_local = in_signature.is_none() && uses.is_analysed_as_local();
    let escape =
        in_signature.or_else(|| (is_local && !is_reference && !reverts).then(|| uses.escape_of_value())?);
    let escapes = escape.is_some() || is_local && is_reference;
    let shared = if escapes { captures::need_for_box(tree, var) } else { None };
    let is_param = !matches!(var.origin, Origin::Result | Origin::Statement(_) | Origin::Clause(..));
    let boxed = match var.origin {
        _ if !escapes => None,
        Origin::Variadic => None,
        _ if is_param && tree.is_plain_pointer(var.ty) => None,
        Origin::Receiver => in_signature,
        Origin::Param(_) if !is_local => in_signature,
        Origin::Param(_) if !is_reference => shared,
        Origin::Result if is_reference && !is_local => uses.own_address().or(shared),
        // In an initialiser go2cs looks for `&x` in the wrong body, so it boxes a copy at each `&`.
        _ if is_reference && matches!(tree.unit, Unit::Init(_)) => uses.receiver_box().or(shared),
        _ if is_reference => uses.own_address().or_else(|| uses.receiver_box()).or(shared),
        _ => escape,
    };
    let obstacles = obstacles.unwrap_or_default();
    let demand = obstacles.iter().find(|it| !boxes_nothing(it)).or(obstacles.first());
    // Where the address goes says more than that it is taken.
    let boxed = boxed.map(|reason| match reason.cause {
        Cause::AddressTaken => demand.copied().unwrap_or(reason),
        _ => reason,
    });
    let (escapes, boxed) =
        planner.forced_storage(tree, var).map_or((escapes, boxed), |it| (it.is_some(), it));
    let is_exposed = planner.exposes_inline_array(tree, var, is_freed);
    let shares_box = is_exposed || boxed.is_some() && (is_param || shared.is_some());
    Storage { escapes, boxed, shares_box, has_holder: is_exposed && boxed.is_none() }
}

/// Whether an obstacle only stops a reversion.
fn boxes_nothing(obstacle: &Reason) -> bool {
    matches!(obstacle.cause, Cause::PointerMethod | Cause::ArraySliced)
}

/// Every use of a boxed variable that calls for its box.
pub(super) fn all_reasons<'p>(planner: &Planner<'p>, tree: &Tree<'p>, var: &Variable<'p>) -> Vec<Reason> {
    let (uses, is_value) = (Uses { planner, tree, var }, !tree.is_reference_like(var.ty));
    let obstacles = reversion::obstacles(planner, tree, var).filter(|_| is_value);
    // An address that goes to a `ref` is still taken. Then the variable is freed by reverting, or not at all.
    let must_revert = obstacles.is_some() && reversion::keeps_an_address(planner, tree, var);
    let mut reasons = obstacles.clone().unwrap_or_default();
    reasons.retain(|it| must_revert || !boxes_nothing(it));
    for &mention in tree.mentions(var.object) {
        reasons.extend(uses.box_call(mention).or_else(|| uses.binding(mention)));
        if obstacles.is_none() {
            reasons.extend(if is_value { uses.address_in(mention) } else { uses.own_address_in(mention) });
        }
        if is_value && !must_revert && uses.is_analysed_as_local() {
            reasons.extend(uses.element_of_addressed_literal(mention).or_else(|| uses.in_lambda(mention)));
        }
    }
    reasons.extend(captures::need_for_box(tree, var).filter(|_| !is_value));
    reasons
}

struct Uses<'a, 'p> {
    planner: &'a Planner<'p>,
    tree: &'a Tree<'p>,
    var: &'a Variable<'p>,
}

impl<'p> Uses<'_, 'p> {
    fn find(&self, test: impl Fn(&'p Expr) -> Option<Reason>) -> Option<Reason> {
        let is_cast = |mention| bit_casts::read_of(self.planner, self.tree, mention).is_some();
        self.tree
            .mentions(self.var.object)
            .iter()
            .filter(|it| !is_cast(it))
            .find_map(|&mention| test(mention))
    }

    /// A parameter or result that `:=` assigns is analysed as if that declared it.
    fn is_analysed_as_local(&self) -> bool {
        let is_redeclared = |mention: &&Expr| {
            self.tree.assignment_to(mention).is_some_and(|stmt| matches!(stmt.kind, StmtKind::Define { .. }))
        };
        match self.var.origin {
            Origin::Statement(_) => true,
            Origin::Clause(..) if !self.tree.is_reference_like(self.var.ty) => true,
            _ => self.tree.mentions(self.var.object).iter().any(is_redeclared),
        }
    }

    fn escape_of_signature_variable(&self) -> Option<Reason> {
        let address =
            || if self.tree.is_reference_like(self.var.ty) { self.own_address() } else { self.address() };
        match self.var.origin {
            Origin::Result if self.is_analysed_as_local() => None,
            Origin::Result => self.address().or_else(|| self.bound_method()),
            _ if self.tree.is_plain_pointer(self.var.ty) => None,
            Origin::Receiver => address(),
            Origin::Param(_) => address().or_else(|| self.receiver_box()),
            _ => None,
        }
    }

    fn escape_of_value(&self) -> Option<Reason> {
        (self.address())
            .or_else(|| self.find(|mention| self.address_as_argument(mention)))
            .or_else(|| self.receiver_box())
            .or_else(|| self.find(|mention| self.element_of_addressed_literal(mention)))
            .or_else(|| self.mention_in_lambda())
    }

    /// `&x`
    fn own_address(&self) -> Option<Reason> {
        self.find(|mention| self.own_address_in(mention))
    }

    fn own_address_in(&self, mention: &Expr) -> Option<Reason> {
        Some(Cause::AddressTaken.at(self.tree.address_of(mention)?.span))
    }

    /// `&x`, `&x[i]` or `&x.f.g`
    fn address(&self) -> Option<Reason> {
        self.find(|mention| self.address_in(mention))
    }

    fn address_in(&self, mention: &'p Expr) -> Option<Reason> {
        let place = self.tree.index_on(mention).unwrap_or_else(|| self.inline_fields(mention));
        let address = self.tree.address_of(place).filter(|_| !matches!(place.kind, ExprKind::Paren(_)))?;
        Some(Cause::AddressTaken.at(address.span))
    }

    /// The longest chain of parentheses and of fields that lie inside the variable.
    fn inline_fields(&self, mention: &'p Expr) -> &'p Expr {
        self.tree
            .climb(mention, |_, it| matches!(it.kind, ExprKind::Paren(_)) || self.tree.is_inline_field(it))
    }

    /// Any address that starts from the variable, even through a pointer, given to a pointer parameter.
    fn address_as_argument(&self, mention: &'p Expr) -> Option<Reason> {
        let tree = self.tree;
        let place = tree.climb(mention, |child, parent| {
            matches!(parent.kind, ExprKind::Paren(_))
                || base_of(parent).is_some_and(|base| base.id == child.id)
        });
        let address = tree.address_of(place)?;
        let argument = tree.argument_of(address)?;
        let slot = match (tree.info.mode(argument.func.id), argument.call) {
            (Mode::Builtin(Builtin::Append), call) => tree.program.elem(tree.type_of(call))?,
            (Mode::Builtin(Builtin::Panic | Builtin::Sizeof | Builtin::Alignof), _) => return None,
            (Mode::Builtin(_), _) => tree.type_of(address),
            _ => tree.parameter_type(argument.func, argument.index)?,
        };
        matches!(tree.program.under(slot), Type::Pointer(_)).then_some(Cause::AddressTaken.at(address.span))
    }

    /// `&T{x}`, although that only copies `x`.
    fn element_of_addressed_literal(&self, mention: &Expr) -> Option<Reason> {
        let literal = self.tree.parent_expr(mention)?;
        let ExprKind::Composite { elements, .. } = &literal.kind else { return None };
        self.tree.address_of(literal)?;
        elements.binary_search_by_key(&mention.span.start, |element| element.value.span.start).ok()?;
        Some(Cause::InAddressedLiteral.at(mention.span))
    }

    /// A struct or array in a function literal, or anywhere in a `defer` or `go` call, even where declared.
    fn mention_in_lambda(&self) -> Option<Reason> {
        let (tree, var) = (self.tree, self.var);
        let is_declared_in_deferred = match var.origin {
            _ if tree.is_basic(var.ty) => return None,
            Origin::Statement(stmt) => tree.context(stmt.id).deferred.is_some(),
            _ => false,
        };
        let mention = self.find(|mention| self.in_lambda(mention));
        mention.or(is_declared_in_deferred.then(|| Cause::InDeferred.at(tree.span_of(var))))
    }

    fn in_lambda(&self, mention: &Expr) -> Option<Reason> {
        let tree = self.tree;
        match tree.context(mention.id).deferred {
            _ if tree.is_basic(self.var.ty) => None,
            _ if tree.is_captured(self.var, mention) => Some(tree.capture_of(mention).at(mention.span)),
            deferred => deferred
                .filter(|stmt| !self.planner.defers_in_frame(tree).contains(&stmt.id))
                .map(|_| Cause::InDeferred.at(mention.span)),
        }
    }

    /// A call of a method that needs its receiver's box, or a pointer method's value.
    fn receiver_box(&self) -> Option<Reason> {
        self.find(|mention| self.box_call(mention)).or_else(|| self.bound_method())
    }

    fn box_call(&self, mention: &'p Expr) -> Option<Reason> {
        let (selector, func) = self.tree.pointer_method_on(self.inline_fields(mention))?;
        self.tree.call_on(selector)?;
        self.planner.receiver_reason(func)?;
        Some(Cause::BoxMethod.at(selector.span).following(Subject::Receiver(func)))
    }

    fn bound_method(&self) -> Option<Reason> {
        self.find(|mention| self.binding(mention))
    }

    fn binding(&self, mention: &'p Expr) -> Option<Reason> {
        let (selector, _) = self.tree.pointer_method_on(self.inline_fields(mention))?;
        let is_called = self.tree.call_on(self.tree.parenthesized(selector)).is_some();
        (!is_called).then_some(Cause::MethodValue.at(selector.span))
    }
}
