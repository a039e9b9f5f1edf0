//! Frame twins: the copy of a callee that draws on its caller's slots, where Go inlines the call.

use std::sync::Arc;

use zhbox_frontend::ast::Expr;
use zhbox_frontend::types::MemberKind;
use zhbox_frontend::{FuncId, Program, Span, Symbol, TypeId};

use super::remarks::{Remark, anchor};
use super::{Fate, Shape, StackSite};
use crate::Rule;
use crate::plan::tree::{Tree, call_parts};
use crate::plan::typing::Method;
use crate::plan::{Ownership, Planner, Unit};

/// A callee, and what it takes from its caller's slots.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Twin {
    pub func: FuncId,
    /// The dynamic type that leads here, if the call is of an interface's method.
    pub receiver: Option<TypeId>,
    /// Its own sites. Their slots come first.
    pub sites: Vec<(Span, Shape)>,
    /// The calls to which it hands slots on.
    pub calls: Vec<(Span, Arc<Twin>)>,
}

impl Twin {
    /// How many slots its caller reserves.
    pub fn slots(&self) -> usize {
        self.sites.len() + self.calls.iter().map(|(_, twin)| twin.slots()).sum::<usize>()
    }
}

/// A call that Go might inline.
pub(super) struct Call {
    pub span: Span,
    pub anchor: Span,
    callee: Callee,
    is_in_literal: bool,
}

enum Callee {
    Declared(FuncId),
    Method(Symbol),
}

impl Call {
    /// Whether it is of an interface's method.
    pub fn is_dynamic(&self) -> bool {
        matches!(self.callee, Callee::Method(_))
    }

    /// The call of a `defer` or `go` statement is inlined into a wrapper, which has a frame of its own.
    pub fn of<'p>(tree: &Tree<'p>, call: &'p Expr) -> Option<Call> {
        let func = call_parts(call).filter(|_| !tree.is_deferred(call))?.0.unparen();
        let callee = match tree.method(func) {
            Some(Method::Pointer(method) | Method::Value(method)) => Callee::Declared(method),
            Some(Method::Interface) => Callee::Method(tree.info.selection(func.id)?.member.name),
            None => Callee::Declared(tree.declared_callee(func)?.0),
        };
        let is_in_literal = tree.context(call.id).literal.is_some();
        Some(Call { span: call.span, anchor: anchor(tree.program, call), callee, is_in_literal })
    }
}

impl Planner<'_> {
    /// The twin for a call, given the `remarks` at the outermost call that it is inlined into, and the functions
    /// on the way from there.
    pub(super) fn twin(&self, call: &Call, remarks: &[Remark], around: &[FuncId]) -> Option<Arc<Twin>> {
        let (func, receiver) = match call.callee {
            Callee::Declared(func) => (func, None),
            Callee::Method(name) => self.devirtualized(name, remarks, call.span)?,
        };
        let is_inlined =
            |remark: &Remark| matches!(remark, Remark::Inlined(name) if is_called(self.program, func, name));
        let is_converted = || {
            self.ownership(func) == Ownership::Converted
                && self.program.replacement_of(func).is_none()
                && !self.program.is_replacement(func)
                && self.program.func_decl(func).body.is_some()
                && self.program.body(func).diagnostics.is_empty()
        };
        if !remarks.iter().any(is_inlined) || around.contains(&func) || !is_converted() {
            return None;
        }
        let (survey, around) = (self.survey(Unit::Func(func)), [around, &[func]].concat());
        let sites = survey.sites.iter().filter(|site| is_lent(site, remarks));
        let handed_on = |call: &Call| {
            let twin = self.twin(call, remarks, &around).filter(|_| !call.is_in_literal)?;
            let own = self.twin(call, survey.remarks_at(self.program, call.anchor), &around);
            own.is_none_or(|own| own.slots() < twin.slots()).then_some((call.span, twin))
        };
        let calls = survey.calls.iter().filter_map(handed_on).collect();
        let twin = Twin { func, receiver, sites: sites.map(|site| (site.span, site.shape)).collect(), calls };
        (twin.slots() > 0).then(|| Arc::new(twin))
    }

    /// The method that Go calls in place of an interface's, and its receiver, if there is only one that it can be.
    fn devirtualized(
        &self,
        name: Symbol,
        remarks: &[Remark],
        call: Span,
    ) -> Option<(FuncId, Option<TypeId>)> {
        let program = self.program;
        let spelt = remarks.iter().find_map(|remark| match remark {
            Remark::Devirtualized { method, ty } if **method == *name.as_str() => Some(&**ty),
            _ => None,
        })?;
        let bare = spelt.trim_start_matches('*');
        let (qualifier, type_name) = bare.split_once('.').map_or((None, bare), |(it, name)| (Some(it), name));
        let is_meant = |&&package: &&_| {
            qualifier.map_or(package == program.file_package(call.file), |it| {
                program.package_name(package).as_str() == it
            })
        };
        let mut methods = program.packages().iter().filter(is_meant).filter_map(|&package| {
            let named = program.object_type(program.lookup(package, type_name)?);
            let ty = if bare == spelt { named } else { program.pointer_to(named) };
            let member = program.method_named(ty, name, (!name.is_exported()).then_some(package))?;
            let MemberKind::Method { func, pointer_receiver } = member.kind else { return None };
            (member.path.is_empty() && pointer_receiver == (ty != named)).then_some((func, Some(ty)))
        });
        methods.next().filter(|_| methods.next().is_none() && self.has_at(Rule::Devirtualize, call))
    }
}

/// Whether a site that has no slot in its own function stays in the frame of the call that has these remarks.
fn is_lent(site: &StackSite, remarks: &[Remark]) -> bool {
    let is_moved = |remark: &Remark| matches!(remark, Remark::Moved(name) if site.word.is_some_and(|it| **name == *it.as_str()));
    let stays = match site.shape {
        Shape::Variable => site.fate == Fate::Escapes && !remarks.iter().any(is_moved),
        _ => site.fate != Fate::Stays && site.fate_among(remarks) == Fate::Stays,
    };
    stays && !site.is_shared && !site.shape.is_temporary() && !site.is_in_literal
}

/// Whether the compiler's `pkg.(*T[int]).M` is this function. It leaves out the package that it is compiling.
fn is_called(program: &Program, func: FuncId, spelt: &str) -> bool {
    let mut depth = 0;
    let is_outside_brackets = |&letter: &char| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        depth == 0 && !"]()*".contains(letter)
    };
    let spelt: String = spelt.chars().filter(is_outside_brackets).collect();
    let (declared, receiver) = (program.func(func), program.func_header(func).receiver);
    let receiver = receiver.and_then(|ty| program.type_name(program.strip_pointer(ty).0));
    let name = receiver.map_or(declared.name.to_string(), |it| format!("{it}.{}", declared.name));
    spelt == name || spelt == format!("{}.{name}", program.package_name(declared.package))
}
