//! The addresses and `new`s of one unit that need no box under the rules beyond `ref-params`, and the
//! variables that lose their boxes with them.

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::{Expr, ExprKind, NodeId};
use zhbox_frontend::{ObjectId, Type, VarKind};

use super::borrowing::{Binding, REF_USES, func_of};
use super::flow::Flow;
use super::tree::{Tree, Variable, address_operand, base_of};
use super::typing::Method;
use super::{Cause, Form, Planner, Subject, bit_casts, explain, pins};
use crate::rules::{Grant, Rule};

#[derive(Default)]
pub(super) struct Forms {
    pub by_node: HashMap<NodeId, Form>,
    /// The variables whose every address is a `ref`.
    pub freed: HashSet<ObjectId>,
}

/// What holds the storage that an address names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Variable(ObjectId),
    /// The pointee of the receiver or of a parameter, to which C# has a `ref`.
    Signature,
    Slice,
    /// The pointee of any other pointer.
    Box,
}

/// What all the addresses inside one variable come to.
#[derive(Default)]
struct Addresses {
    steps: Vec<NodeId>,
    needs_box: bool,
    gains: bool,
}

struct Sites<'a, 'p> {
    planner: &'a Planner<'p>,
    tree: &'a Tree<'p>,
    forms: Forms,
    variables: HashMap<ObjectId, Addresses>,
}

pub(super) fn plan<'p>(planner: &Planner<'p>, tree: &Tree<'p>) -> Forms {
    let mut sites = Sites { planner, tree, forms: Forms::default(), variables: HashMap::new() };
    let is_unsafe = tree.info.has_unsafe_pointers();
    if is_unsafe && sites.has(Rule::BoxlessPins) {
        sites.forms.by_node.extend(pins::boxless(planner, tree).into_iter().map(|node| (node, Form::Fixed)));
    }
    if is_unsafe && sites.has(Rule::BitCasts) {
        let names = tree.exprs().filter(|expr| expr.as_ident().is_some());
        let reads = names.filter_map(|name| bit_casts::read_of(planner, tree, name));
        sites.forms.by_node.extend(reads.map(|read| (read.id, Form::BitCast)));
    }
    if planner.rules.grants(Grant::RefForms) {
        tree.variables.iter().for_each(|var| sites.signature_pointer(var));
        tree.exprs().for_each(|expr| sites.expr(expr));
        tree.variables.iter().for_each(|var| sites.free(var));
    }
    sites.forms
}

impl<'p> Sites<'_, 'p> {
    fn has(&self, rule: Rule) -> bool {
        self.planner.has_at(rule, self.tree.unit.span(self.tree.program))
    }

    fn mark(&mut self, steps: &[NodeId]) {
        self.forms.by_node.extend(steps.iter().map(|&node| (node, Form::Ref)));
    }

    /// A primary has no box for its `ref`, so all that comes of it is a `ref` too.
    fn signature_pointer(&mut self, var: &Variable<'p>) {
        let slot = explain::variable_topic(self.tree, var).subject;
        let is_unjudged = matches!(slot, Subject::Receiver(_)) && self.has(Rule::NoEligibilityFix);
        if !is_unjudged && self.planner.is_primary(slot) {
            self.mark(&Flow::of_variable(self.planner, self.tree, var).steps);
        }
    }

    fn expr(&mut self, expr: &'p Expr) {
        let (planner, tree) = (self.planner, self.tree);

        match (address_operand(expr).map(Expr::unparen), tree.method(expr), base_of(expr)) {
            (Some(Expr { kind: ExprKind::Composite { .. }, .. }), ..) => self.allocation(expr),
            _ if tree.is_new(expr) => self.allocation(expr),
            (Some(place), ..) => self.address(self.root(place), Flow::of_pointer(planner, tree, expr)),
            (_, Some(Method::Pointer(_)), Some(base)) if !tree.passes_embedded_pointer(expr) => {
                if !tree.is_pointer(base) {
                    self.address(self.root(base), Flow::of_selector(planner, tree, expr));
                } else if tree.is_promoted(expr) {
                    self.address(self.pointee_root(base), Flow::of_selector(planner, tree, expr));
                }
            }
            _ => {}
        }
    }

    fn allocation(&mut self, expr: &'p Expr) {
        if self.has(Rule::StackNew) || self.has(Rule::RefMethods) {
            let flow = Flow::of_pointer(self.planner, self.tree, expr);
            let is_method = |slot| self.tree.program.func_header(func_of(slot)).receiver.is_some();
            let is_wanted = flow.uses.iter().filter_map(|used| used.reason.follows).any(is_method);
            if (is_wanted || self.has(Rule::StackNew)) && self.judge(&flow, REF_USES, true).is_some() {
                self.mark(&flow.steps);
            }
        }
    }

    fn address(&mut self, root: Root, flow: Flow) {
        let aliases = self.has(Rule::ReceiverAliasing) || self.has(Rule::RefMethods);
        let allowed = match root {
            _ if aliases => REF_USES,
            Root::Box => &[],
            _ => &[Cause::Forwarded, Cause::FieldMethod],
        };
        let gains = self.judge(&flow, allowed, aliases || root == Root::Signature);
        if gains == Some(true) {
            self.mark(&flow.steps);
        }
        if let Root::Variable(var) = root {
            // As under `ref-params`, a pointer method keeps the box, even if it is a primary.
            let has_method = flow.uses.iter().any(|used| used.reason.cause == Cause::FieldMethod);
            let all = self.variables.entry(var).or_default();
            all.needs_box |= gains.is_none() || has_method && !aliases;
            all.gains |= gains == Some(true);
            all.steps.extend(flow.steps);
        }
    }

    /// Whether some use gains from the rules. `None` if one needs a box.
    fn judge(&self, flow: &Flow, allowed: &[Cause], binds_listed: bool) -> Option<bool> {
        let (planner, package) = (self.planner, self.tree.unit.package(self.tree.program));
        flow.uses.iter().try_fold(false, |gains, used| match (used.reason.cause, used.reason.follows) {
            (Cause::Pinned, _) => self.has(Rule::SyscallOutParams).then_some(true),
            (cause, _) if !allowed.contains(&cause) => None,
            (_, None) => Some(gains),
            (_, Some(slot)) => match planner.binding(package, slot) {
                Binding::Always => Some(gains),
                Binding::Listed => (binds_listed || self.has(Rule::StaleContract)).then_some(true),
                Binding::IfPrimary => planner.is_primary(slot).then_some(true),
                Binding::Unpublished => None,
            },
        })
    }

    fn free(&mut self, var: &Variable<'p>) {
        let tree = self.tree;
        let Some(all) = self.variables.remove(&var.object) else { return };
        let is_held =
            |mention: &&Expr| tree.is_captured(var, mention) || self.planner.is_put_off(tree, mention);
        if all.gains
            && !all.needs_box
            && !tree.is_reference_like(var.ty)
            && !tree.mentions(var.object).iter().any(is_held)
        {
            self.mark(&all.steps);
            self.forms.freed.insert(var.object);
        }
    }

    fn root(&self, place: &'p Expr) -> Root {
        let tree = self.tree;
        let outermost =
            std::iter::successors(Some(place), |part| tree.owner_of(part)).last().unwrap_or(place);
        match (tree.info.object(outermost.id), base_of(outermost)) {
            (Some(var), _) => Root::Variable(var),
            (_, Some(base)) if matches!(tree.under(base), Type::Slice(_)) => Root::Slice,
            (_, Some(base)) if tree.is_pointer(base) && !tree.passes_embedded_pointer(outermost) => {
                self.pointee_root(base)
            }
            _ => Root::Box,
        }
    }

    fn pointee_root(&self, pointer: &Expr) -> Root {
        let tree = self.tree;
        let kind = tree.info.object(pointer.id).and_then(|var| tree.program.object(var).var_kind());
        match kind.filter(|_| tree.context(pointer.id).literal.is_none()) {
            Some(VarKind::Param | VarKind::Receiver) => Root::Signature,
            _ => Root::Box,
        }
    }
}
