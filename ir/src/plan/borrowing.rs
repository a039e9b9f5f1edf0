//! The `ref` receivers and parameters that go beyond `ref-params`: primaries, and what they take.
//!
//! Such a function keeps a twin that takes boxes, so no caller can veto it. Its own body decides: the rules
//! must allow each use in the pointer's [`Flow`], and whatever it is handed to must take a `ref` too.

use zhbox_frontend::ast::{Expr, StmtKind};
use zhbox_frontend::{FuncId, PackageId, Type};

use super::explain::variable_topic;
use super::fixpoint::Facts;
use super::flow::{Flow, Use};
use super::ref_params::Reach;
use super::tree::{base_of, call_parts};
use super::typing::Method;
use super::{Cause, Ownership, Param, Planner, Reason, Subject, Unit};
use crate::rules::{Grant, Rule};

/// The uses that C# can make of any `ref`. `receiver-aliasing` and `stack-new` allow them all.
pub(super) const REF_USES: &[Cause] = &[
    Cause::Forwarded,
    Cause::FieldAddress,
    Cause::BoxMethod,
    Cause::FieldMethod,
    Cause::PromotedMethod,
    Cause::ResultUsed,
    Cause::HeldInLocal,
];

/// Whether the receiver or parameter that a pointer is handed to can take a `ref`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    /// It takes nothing else.
    Always,
    /// It has a primary, written by hand or else promised by a stale record.
    Listed,
    /// It can if it gets a primary.
    IfPrimary,
    /// The caller cannot know of any primary.
    Unpublished,
}

impl<'p> Planner<'p> {
    /// Whether the body of a method gets `ref T`, be it the only form or a primary.
    pub fn takes_ref_receiver(&self, func: FuncId) -> bool {
        self.receiver(func) == super::Receiver::Ref
            || self.receiver(func) == super::Receiver::Box
                && (self.has_hand_written_primary(func) || self.is_primary(Subject::Receiver(func)))
    }

    /// The same for a pointer parameter.
    pub fn takes_ref(&self, func: FuncId, index: usize) -> bool {
        let signature = self.program.signature(self.program.func_header(func).ty);
        let is_pointer = signature.and_then(|it| self.program.pointee(*it.params.get(index)?)).is_some();
        is_pointer
            && (self.is_ref_param(func, index) || self.is_primary(Subject::Param(Param { func, index })))
    }

    /// Whether a method's primary returns its receiver as a `ref`, and its twin the box.
    pub fn returns_receiver(&self, func: FuncId) -> bool {
        self.is_primary(Subject::Receiver(func)) && self.is_fluent(func)
    }

    /// Whether a receiver or parameter that would take a box is a `ref` of a primary.
    pub(super) fn is_primary(&self, slot: Subject) -> bool {
        self.makes_primaries() && self.plain_reason(slot).is_some() && self.slot_reason(slot).is_none()
    }

    fn makes_primaries(&self) -> bool {
        self.rules.grants(Grant::Primaries)
    }

    /// Why a receiver or parameter has no `ref` form at all, if it has none.
    pub(super) fn slot_reason(&self, slot: Subject) -> Option<Reason> {
        let plain = self.plain_reason(slot)?;
        if !self.makes_primaries() {
            return Some(plain);
        }
        self.primaries.solve(&self.rules, slot, |slot| {
            let plain = self.plain_reason(slot).expect("only a slot that takes a box is asked about");
            let Some(obstacles) = self.primary_obstacles(slot, plain) else { return Facts::Boxed(plain) };
            let links = obstacles.into_iter().map(|reason| Ok((reason.follows.ok_or(reason)?, reason)));
            links.collect::<Result<_, _>>().map_or_else(Facts::Boxed, Facts::LeansOn)
        })
    }

    /// Why it would take a box if there were no primaries.
    fn plain_reason(&self, slot: Subject) -> Option<Reason> {
        match slot {
            Subject::Param(param) => self.param_reason(param, Reach::Unexported),
            Subject::Receiver(func) => {
                self.program.pointee(self.program.func_header(func).receiver?)?;
                self.receiver_reason(func)
            }
            _ => None,
        }
    }

    /// All that stands, or may stand, in the way of a slot's primary, if some rule offers it one.
    pub(super) fn against_primary(&self, slot: Subject) -> Option<Vec<Reason>> {
        self.primary_obstacles(slot, self.plain_reason(slot).filter(|_| self.makes_primaries())?)
    }

    /// A slot's own vetoes, and its links to other slots. There are none if no rule offers it a primary.
    fn primary_obstacles(&self, slot: Subject, plain: Reason) -> Option<Vec<Reason>> {
        let func = func_of(slot);
        let is_fixed = matches!(plain.cause, Cause::NotCandidate | Cause::Forced | Cause::ConvertedArgument)
            || self.ownership(func) != Ownership::Converted
            || !self.is_production(self.program.func(func).file)
            || self.declaration_vetoes(func).next().is_some();
        let allowed = match slot {
            _ if is_fixed => return None,
            Subject::Param(param) => self.uses_allowed_of_param(param)?,
            _ => self.uses_allowed_of_receiver(func)?,
        };
        let package = self.program.func(func).package;
        let is_unjudged = |used: &&Use| slot == Subject::Receiver(func) && self.is_unjudged(func, used);
        let mut obstacles = Vec::new();
        for &Use { reason, .. } in self.uses_of(slot)?.iter().filter(|used| !is_unjudged(used)) {
            match reason.follows.map(|target| (target, self.binding(package, target))) {
                _ if !allowed.contains(&reason.cause) => obstacles.push(Reason { follows: None, ..reason }),
                Some((_, Binding::Unpublished)) => obstacles.push(Cause::Unpublished.at(reason.span)),
                Some((_, Binding::IfPrimary)) => obstacles.push(reason),
                _ => {}
            }
        }
        // Without aliasing, only a primary's parameters are classified.
        let is_of_method = self.program.func_header(func).receiver.is_some();
        let aliases = || self.has_in(Rule::ReceiverAliasing, func) || self.has_in(Rule::RefMethods, func);
        if matches!(slot, Subject::Param(_)) && is_of_method && !aliases() {
            match self.plain_reason(Subject::Receiver(func)) {
                Some(_) => obstacles.push(plain.following(Subject::Receiver(func))),
                None => obstacles.push(plain),
            }
        }
        Some(obstacles)
    }

    /// The uses that a known-bad rule fails to look at.
    fn is_unjudged(&self, func: FuncId, used: &Use) -> bool {
        !used.is_whole && self.has_in(Rule::NoEligibilityFix, func)
            || used.reason.cause == Cause::BoxMethod && self.has_in(Rule::MixedShape, func)
    }

    /// The flow of a receiver or parameter, unless it has no name or its pointer type has one.
    pub(super) fn uses_of(&self, slot: Subject) -> Option<&[Use]> {
        let unit = Unit::Func(func_of(slot));
        let flows = self.unit(unit).flows.get_or_init(&self.rules, || {
            let tree = &*self.tree(unit);
            let pointers = tree.variables.iter().filter(|var| tree.is_plain_pointer(var.ty));
            let slots = pointers.map(|var| (variable_topic(tree, var).subject, var));
            let slots = slots.filter(|(slot, _)| !matches!(slot, Subject::Variable(..)));
            slots.map(|(slot, var)| (slot, Flow::of_variable(self, tree, var).uses)).collect()
        });
        flows.get(&slot).map(Vec::as_slice)
    }

    fn uses_allowed_of_receiver(&self, func: FuncId) -> Option<Vec<Cause>> {
        let (has, base) = (|rule| self.has_in(rule, func), self.program.func_header(func).receiver?);
        if !(has(Rule::DualReceivers) || has(Rule::RefMethods))
            || !matches!(self.program.under(self.program.pointee(base)?), Type::Struct(_))
        {
            return None;
        }
        let is_fluent = self.is_fluent(func);
        let mut allowed = if has(Rule::ReceiverAliasing) || has(Rule::RefMethods) {
            REF_USES.to_vec()
        } else {
            is_fluent.then(|| vec![Cause::BoxMethod])?
        };
        allowed.extend(is_fluent.then_some(Cause::Returned));
        allowed.extend(has(Rule::DualReceiverParams).then_some(Cause::ResultUsed));
        allowed.extend(has(Rule::MixedShape).then_some(Cause::Forwarded));
        allowed.extend(has(Rule::SyscallOutParams).then_some(Cause::Pinned));
        Some(allowed)
    }

    fn uses_allowed_of_param(&self, param: Param) -> Option<Vec<Cause>> {
        let has = |rule| self.has_in(rule, param.func);
        let is_method = self.program.func_header(param.func).receiver.is_some();
        let is_in_reach =
            is_method || !self.program.func(param.func).name.is_exported() || has(Rule::RefExported);
        let mut allowed = match (has(Rule::DualReceiverParams) && is_in_reach, has(Rule::ReceiverAliasing)) {
            (true, true) => REF_USES.to_vec(),
            _ if is_method && has(Rule::RefMethods) => REF_USES.to_vec(),
            (true, false) if is_method => vec![Cause::Forwarded, Cause::FieldAddress],
            _ if !is_method && has(Rule::SyscallOutParams) && self.is_out_param(param) => {
                vec![Cause::Forwarded]
            }
            _ => return None,
        };
        allowed.extend(has(Rule::SyscallOutParams).then_some(Cause::Pinned));
        Some(allowed)
    }

    /// Whether a parameter is, or is passed on to, a number that a system call is given the address of.
    fn is_out_param(&self, param: Param) -> bool {
        let facts = |param: Param| {
            let signature = self.program.signature(self.program.func_header(param.func).ty);
            let pointee = signature.and_then(|it| self.program.pointee(*it.params.get(param.index)?));
            if !pointee.and_then(|ty| self.program.basic(ty)).is_some_and(|kind| kind.is_numeric()) {
                return Facts::LeansOn(Vec::new());
            }
            let uses = self.uses_of(Subject::Param(param)).unwrap_or_default();
            let onward = uses.iter().filter_map(|used| match used.reason.follows? {
                Subject::Param(next) => Some((next, used.reason)),
                _ => None,
            });
            let pin = uses.iter().find(|used| used.reason.cause == Cause::Pinned);
            pin.map_or_else(|| Facts::LeansOn(onward.collect()), |pin| Facts::Boxed(pin.reason))
        };
        self.out_params.solve(&self.rules, param, facts).is_some()
    }

    /// How code in package `from` can reach a receiver or parameter.
    pub(super) fn binding(&self, from: PackageId, slot: Subject) -> Binding {
        let func = func_of(slot);
        let is_local = self.program.func(func).package == from;
        match slot {
            _ if self.plain_reason(slot).is_none() => Binding::Always,
            Subject::Receiver(_) if is_local && self.is_gate(func) && self.rules.has(Rule::BindLocal) => {
                Binding::Listed
            }
            Subject::Receiver(_) if !is_local && self.is_promised(func) => Binding::Listed,
            _ if !is_local && self.has_only_local_primary(func) => Binding::Unpublished,
            _ if is_local || self.is_publishable(slot) => Binding::IfPrimary,
            _ => Binding::Unpublished,
        }
    }

    /// The primaries of `ref-methods` are for their own package.
    fn has_only_local_primary(&self, func: FuncId) -> bool {
        self.program.func_header(func).receiver.is_some()
            && self.has_in(Rule::RefMethods, func)
            && !self.has_in(Rule::DualReceivers, func)
    }

    /// Whether a method returns its receiver and nothing else, directly or through another such method.
    pub(super) fn is_fluent(&self, func: FuncId) -> bool {
        let facts = |func| {
            let no = Cause::Returned.at(self.program.func_decl(func).name.span);
            Facts::leaning_on(self.returned_methods(func), no)
        };
        self.fluent.solve(&self.rules, func, facts).is_none()
    }

    /// The `M` of each `return r.M()`, if every other return is `return r` and no frame sees the result.
    fn returned_methods(&self, func: FuncId) -> Option<Vec<FuncId>> {
        let header = self.program.func_header(func);
        let &[result] = &self.program.signature(header.ty)?.results[..] else { return None };
        header.receiver.filter(|&ty| ty == result && self.program.pointee(ty).is_some())?;
        let tree = &*self.tree(Unit::Func(func));
        let receiver = tree.receiver()?;
        let is_framed = tree.nodes.iter().any(|&node| tree.needs_frame(node))
            || tree.has_named_results()
            || tree.stmts().any(|it| matches!(&it.kind, StmtKind::Range(it) if matches!(tree.under(&it.subject), Type::Func(_))));
        if is_framed || tree.mentions(receiver.object).iter().any(|it| tree.assignment_to(it).is_some()) {
            return None;
        }
        let (mut methods, mut returns) = (Vec::new(), false);
        for stmt in tree.stmts().filter(|stmt| tree.context(stmt.id).literal.is_none()) {
            let StmtKind::Return(values) = &stmt.kind else { continue };
            let mut value: &Expr = values.first()?.unparen();
            while let Some((selector, _)) = call_parts(value) {
                let Method::Pointer(method) =
                    tree.method(selector).filter(|_| !tree.is_promoted(selector))?
                else {
                    return None;
                };
                methods.push(method);
                value = base_of(selector)?.unparen();
            }
            tree.info.object(value.id).filter(|&var| var == receiver.object)?;
            returns = true;
        }
        returns.then_some(methods)
    }
}

/// The function that a receiver or parameter belongs to.
pub(super) fn func_of(slot: Subject) -> FuncId {
    match slot {
        Subject::Receiver(func) | Subject::Param(Param { func, .. }) => func,
        _ => unreachable!("a slot is a receiver or a parameter"),
    }
}
