//! What stays in the frame because Go keeps it there. The verdicts are those of Go's own compiler, which is asked
//! only under a rule that needs them. Whatever it does not name stays on the heap.

mod appends;
mod census;
mod remarks;
mod sharing;
mod sites;
mod twins;

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::ast::visit::Node;
use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{FileId, Program, Span};

pub use self::appends::AppendBuffer;
pub use self::census::StackCensus;
pub use self::remarks::{Compiler, Remarks};
use self::remarks::{FileRemarks, Remark};
use self::sharing::Sharing;
use self::sites::Finder;
pub use self::sites::{Fate, SMALL_BUFFER, Shape, StackSite};
use self::twins::Call;
pub use self::twins::Twin;
use super::tree::id_of;
use super::{Planner, Unit};
use crate::rules::{Memo, Rule};

/// What the planner keeps of a unit's frame.
#[derive(Default)]
pub(super) struct FramePlan {
    survey: Memo<Survey>,
    slots: Memo<Slots>,
    appends: Memo<Appends>,
}

/// What Go says of a unit, whatever the rules make of that.
struct Survey {
    /// There are none unless Go has compiled the unit.
    remarks: Option<Arc<Remarks>>,
    is_unanswered: bool,
    sites: Vec<StackSite>,
    calls: Vec<Call>,
    /// The display classes all of whose lambdas end with the frame.
    classes: Vec<usize>,
    /// The lambdas that are bound to any other class, and so are new each time.
    unbound: Vec<Span>,
}

/// What the functions of a unit take from their goroutine's slots.
#[derive(Debug, Default)]
pub struct Slots {
    pub sites: HashSet<(Span, Shape)>,
    /// The [ids](super::DisplayClass::id) of display classes.
    pub classes: Vec<usize>,
    /// By call.
    pub twins: HashMap<Span, Arc<Twin>>,
    /// Whether the unit has sites, and Go could not be asked about them.
    pub is_unanswered: bool,
}

/// The buffers of a unit's slice variables.
#[derive(Debug, Default)]
pub struct Appends {
    pub buffers: Vec<AppendBuffer>,
    /// The calls of `append` that might have had one, if Go could not be asked.
    pub unanswered: Vec<Span>,
}

impl Survey {
    fn remarks_at<'a>(&'a self, program: &'a Program, anchor: Span) -> &'a [Remark] {
        self.remarks.as_ref().and_then(|all| all.on(program, anchor.file)).map_or(&[], |file| file.at(anchor))
    }
}

impl<'p> Planner<'p> {
    /// Lets the plan ask Go's compiler. Without one, the rules that need it put their bills in doubt.
    pub fn asking(self, compiler: Arc<dyn Compiler>) -> Self {
        Planner { compiler: Some(compiler), ..self }
    }

    /// Asks Go all that the rules may need, so that no run's time limit has to allow for it.
    pub fn prepare(&self) {
        let is_needed = |compiler: &&Arc<dyn Compiler>| {
            self.rules().has(Rule::StackSlots)
                || self.rules().has(Rule::StackAppend) && compiler.buffers_appends()
        };
        self.compiler.iter().filter(is_needed).for_each(|compiler| compiler.prepare(self.program));
    }

    /// Whether any code has slots, so that all code must be checked for uses of those that are released.
    pub fn has_slots(&self) -> bool {
        self.rules.has(Rule::StackSlots) || self.rules.has(Rule::SlotsEverywhere)
    }

    /// The slots of a unit, if the rules give it any.
    pub fn slots(&self, unit: Unit) -> Option<&Slots> {
        let span = unit.span(self.program);
        let package = self.program.package(unit.package(self.program));
        let is_reckless = || (package.is_root || !package.is_std) && self.has_at(Rule::SlotsEverywhere, span);
        let plan = || if is_reckless() { self.reckless_slots(unit) } else { self.sound_slots(unit) };
        (is_reckless() || self.has_at(Rule::StackSlots, span))
            .then(|| self.unit(unit).frame.slots.get_or_init(&self.rules, plan))
    }

    fn sound_slots(&self, unit: Unit) -> Slots {
        let (survey, span) = (self.survey(unit), unit.span(self.program));
        let is_own = |site: &&StackSite| {
            site.fate == Fate::Stays
                && !site.is_shared
                && !(site.shape == Shape::Closure && survey.unbound.contains(&site.span))
                && (!site.shape.is_temporary() || self.has_at(Rule::SlotTemporaries, span))
        };
        let twin = |call: &Call| {
            let remarks = survey.remarks_at(self.program, call.anchor);
            let is_wanted = !remarks.is_empty() && (call.is_dynamic() || self.has_at(Rule::FrameTwins, span));
            Some((call.span, is_wanted.then(|| self.twin(call, remarks, &[]))??))
        };
        let has_classes = !survey.classes.is_empty() && self.has_at(Rule::SlotTemporaries, span);
        Slots {
            sites: survey.sites.iter().filter(is_own).map(|site| (site.span, site.shape)).collect(),
            classes: if has_classes { survey.classes.clone() } else { Vec::new() },
            twins: survey.calls.iter().filter_map(twin).collect(),
            is_unanswered: survey.is_unanswered && !survey.sites.is_empty(),
        }
    }

    fn reckless_slots(&self, unit: Unit) -> Slots {
        let finder = Finder {
            tree: &self.tree(unit),
            plan: self.body(unit),
            sharing: Sharing::default(),
            remarks: None,
        };
        let sites = finder.sites().into_iter().filter(|site| !site.shape.is_temporary());
        Slots { sites: sites.map(|site| (site.span, site.shape)).collect(), ..Slots::default() }
    }

    /// The buffers of a unit, if the rules give it any.
    pub fn appends(&self, unit: Unit) -> Option<&Appends> {
        let span = unit.span(self.program);
        let plan = || {
            let tree = &self.tree(unit);
            let candidates = appends::candidates(tree);
            let all = candidates.first().and_then(|_| self.remarks(span.file));
            let remarks = all.as_ref().and_then(|all| self.on_unit(all, unit));
            let buffers = candidates.iter().filter_map(|it| appends::buffer(tree, remarks?, it)).collect();
            let calls = candidates.iter().filter(|_| all.is_none()).flat_map(|(_, _, calls)| calls);
            Appends { buffers, unanswered: calls.map(|call| call.span).collect() }
        };
        let has_buffers = self.compiler.as_ref().is_none_or(|compiler| compiler.buffers_appends())
            && self.has_at(Rule::StackAppend, span)
            && self.program.text(span).contains("append");
        has_buffers.then(|| self.unit(unit).frame.appends.get_or_init(&self.rules, plan))
    }

    fn remarks(&self, file: FileId) -> Option<Arc<Remarks>> {
        let source = self.program.file(file);
        if source.is_replacement {
            return Some(Arc::default());
        }
        let known = &self.package(self.program.file_package(file)).remarks[usize::from(source.is_test)];
        let all = known.get_or_init(|| self.compiler.as_ref()?.remarks(self.program, file));
        // Tags may have led Go to another file than zhbox.
        all.clone().filter(|all| all.on(self.program, file).is_some())
    }

    /// Generic code is compiled only if its package has an instance of it, and then has some remark.
    fn on_unit<'a>(&'a self, all: &'a Remarks, unit: Unit) -> Option<FileRemarks<'a>> {
        let span = unit.span(self.program);
        let is_generic =
            matches!(unit, Unit::Func(func) if !self.program.func_header(func).type_params.is_empty());
        let remarks = all.on(self.program, span.file).filter(|it| !it.are_displaced(span))?;
        (!is_generic || remarks.within(span).next().is_some()).then_some(remarks)
    }

    fn survey(&self, unit: Unit) -> &Survey {
        self.unit(unit).frame.survey.get_or_init(&self.rules, || {
            let (tree, plan) = (&self.tree(unit), self.body(unit));
            let all = self.remarks(unit.span(self.program).file);
            let finder = Finder {
                tree,
                plan,
                sharing: Sharing::of(self, tree),
                remarks: all.as_ref().and_then(|all| self.on_unit(all, unit)),
            };
            let lambdas: HashMap<_, _> = tree
                .nodes
                .iter()
                .filter(|&&node| plan.lambda(id_of(node)).is_some())
                .map(|&it| (id_of(it), it))
                .collect();
            let (mut classes, mut unbound) = (Vec::new(), Vec::new());
            for class in plan.display_classes.values().flatten() {
                let users = class.lambdas.iter().map(|id| lambdas[id]);
                match finder.remarks.is_some() && users.clone().all(|node| finder.lambda_stays(node)) {
                    true => classes.push(class.id),
                    false => unbound.extend(
                        users.filter_map(|it| if let Node::Expr(it) = it { Some(it.span) } else { None }),
                    ),
                }
            }
            let is_framed = |&call: &&'p Expr| {
                let literal = tree.context(call.id).literal;
                matches!(call.kind, ExprKind::Call { .. })
                    && (literal.is_some() || matches!(unit, Unit::Func(_)))
                    && !finder.is_inlined_away(Some(Node::Expr(call)), literal)
            };
            let calls = tree.exprs().filter(is_framed).filter_map(|call| Call::of(tree, call)).collect();
            let (sites, is_compiled) = (finder.sites(), finder.remarks.is_some());
            Survey {
                is_unanswered: all.is_none(),
                remarks: all.filter(|_| is_compiled),
                sites,
                calls,
                classes,
                unbound,
            }
        })
    }
}
