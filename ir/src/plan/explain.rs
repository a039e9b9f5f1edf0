//! From a box back to its root cause, in words.

use hashbrown::HashSet;
use zhbox_frontend::{FuncId, ObjectId, ObjectKind, Span, VarKind};

use super::tree::{Origin, Tree, Variable};
use super::{Cause, Param, Planner, Reason, Subject, Unit, reversion};

/// The most source text that a description quotes.
const QUOTED_CHARACTERS: usize = 40;

/// One link of a chain, with the subject that it is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub subject: Subject,
    pub reason: Reason,
    /// Such as "parameter `p` of `list.insert` is compared, or used as a key".
    pub sentence: String,
}

/// Something that a user can ask about, whether or not it is boxed.
#[derive(Clone, Copy, Debug)]
pub struct Topic {
    pub subject: Subject,
    /// Its name where it is declared, or the expression itself.
    pub span: Span,
}

impl Planner<'_> {
    /// The links from a subject to its root cause, which comes last. There are none if it has no box.
    pub fn chain(&self, subject: Subject) -> Vec<Step> {
        let step = |subject| Some(self.step(subject, self.reason(subject)?));
        let mut seen = HashSet::new();
        let steps = std::iter::successors(step(subject), |last| step(last.reason.follows?));
        // The reasons of two analyses can lead into each other.
        steps.take_while(|step| seen.insert(step.subject)).collect()
    }

    /// The chain behind an allocation site, given its span and its subject. There is none for what Go itself
    /// asks for, such as a backing.
    pub fn chain_of_site(&self, span: Span, subject: Option<ObjectId>) -> Vec<Step> {
        let named = subject.and_then(|object| self.subject_named(object)).map(|subject| self.chain(subject));
        let at_site =
            || (span != Span::NONE).then(|| self.address_at(span))?.map(|it| Subject::Address(it.span));
        named.filter(|chain| !chain.is_empty()).or_else(|| Some(self.chain(at_site()?))).unwrap_or_default()
    }

    /// The last link of [`Planner::chain_of_site`]. Sites with the same root cause have equal steps.
    pub fn root_cause(&self, span: Span, subject: Option<ObjectId>) -> Option<Step> {
        self.chain_of_site(span, subject).pop()
    }

    /// Everything in a unit that is, or could be, boxed, in source order.
    pub fn topics_of(&self, unit: Unit) -> Vec<Topic> {
        self.topics_within(unit, unit.span(self.program))
    }

    /// The same for what is declared or mentioned within a span, such as a line.
    pub fn topics_at(&self, span: Span) -> Vec<Topic> {
        let package = self.program.file_package(span.file);
        let overlaps = |it: Span| it.file == span.file && it.start < span.end && span.start < it.end;
        let globals = self.program.package_objects(package).iter();
        let globals = globals
            .filter(|&&it| span.contains(self.program.object(it).span))
            .filter_map(|&it| self.topic(it));
        let units = self.package(package).units().filter(|unit| overlaps(unit.span(self.program)));
        globals.chain(units.flat_map(|unit| self.topics_within(unit, span))).collect()
    }

    /// Every variable that a unit declares.
    pub fn variables_of(&self, unit: Unit) -> Vec<Topic> {
        let tree = Tree::new(self.program, unit);
        tree.variables.iter().map(|var| variable_topic(&tree, var)).collect()
    }

    /// The topic of a package-level variable.
    pub fn topic(&self, object: ObjectId) -> Option<Topic> {
        let declared = self.program.object(object);
        (declared.var_kind()? == VarKind::Global)
            .then_some(Topic { subject: Subject::Global(object), span: declared.span })
    }

    fn topics_within(&self, unit: Unit, span: Span) -> Vec<Topic> {
        let tree = &*self.tree(unit);
        let starts_within = |it: Span| (span.start..span.end).contains(&it.start);
        let is_within = |var: &&Variable| {
            starts_within(tree.span_of(var))
                || tree.mentions(var.object).iter().any(|it| starts_within(it.span))
        };
        let could_be_boxed = |var: &&Variable| {
            let subject = variable_topic(tree, var).subject;
            !matches!(subject, Subject::Variable(..))
                || matches!(var.origin, Origin::Variadic)
                || self.reason(subject).is_some()
                || reversion::obstacles(self, tree, var).is_some()
        };
        let variables = tree
            .variables
            .iter()
            .filter(is_within)
            .filter(could_be_boxed)
            .map(|var| variable_topic(tree, var));
        let addresses = self.addresses(self.unit(unit)).iter().filter(|address| starts_within(address.span));
        let addresses = addresses.map(|it| Topic { subject: Subject::Address(it.span), span: it.span });
        let mut topics: Vec<_> = variables.chain(addresses).collect();
        topics.sort_by_key(|topic| topic.span);
        topics
    }

    /// A subject as a noun phrase.
    pub fn describe(&self, subject: Subject) -> String {
        let program = self.program;
        let name = |var| program.object(var).name;
        let of = |func: FuncId| {
            format!("`{}.{}`", program.package_name(program.func(func).package), program.func_name(func))
        };
        match subject {
            Subject::Variable(_, var) => match program.object(var).var_kind() {
                Some(VarKind::Param) => format!("parameter `{}`", name(var)),
                Some(VarKind::Result) => format!("result `{}`", name(var)),
                Some(VarKind::Receiver) => format!("receiver `{}`", name(var)),
                _ => format!("local `{}`", name(var)),
            },
            Subject::Global(var) => format!("global `{}`", name(var)),
            Subject::Param(Param { func, index }) => {
                match program.body(func).vars.params.get(index).map(|&it| name(it).as_str()) {
                    None | Some("" | "_") => format!("parameter {} of {}", index + 1, of(func)),
                    Some(name) => format!("parameter `{name}` of {}", of(func)),
                }
            }
            Subject::Receiver(func) => format!("the receiver of {}", of(func)),
            Subject::Address(span) => {
                let text = program.text(self.address_at(span).map_or(span, |address| address.place));
                let line = text.lines().next().unwrap_or_default();
                let quoted: String = line.chars().take(QUOTED_CHARACTERS).collect();
                format!("`{quoted}{}`", if quoted.len() < text.len() { "…" } else { "" })
            }
        }
    }

    /// The verdict on a subject, as the rest of a sentence that starts with it.
    pub fn verdict(&self, subject: Subject) -> &'static str {
        match (subject, self.reason(subject).map(|reason| reason.cause)) {
            (_, Some(Cause::PackEscapes)) => "is copied on entry",
            (Subject::Param(_) | Subject::Receiver(_), Some(_)) => "takes a box",
            (Subject::Param(_) | Subject::Receiver(_), None) => "is a `ref`",
            (Subject::Address(_), Some(_)) => "gets a box at each evaluation",
            (_, Some(_)) => "is boxed",
            (_, None) => "has no box",
        }
    }

    pub(super) fn step(&self, subject: Subject, reason: Reason) -> Step {
        Step { subject, reason, sentence: format!("{} {}", self.describe(subject), reason.cause.predicate()) }
    }

    fn subject_named(&self, object: ObjectId) -> Option<Subject> {
        let declared = self.program.object(object);
        match declared.kind {
            ObjectKind::Var(VarKind::Global) => Some(Subject::Global(object)),
            ObjectKind::Var(_) => {
                Some(Subject::Variable(self.package(declared.package?).unit_at(declared.span)?.unit, object))
            }
            ObjectKind::Func(func) => Some(Subject::Receiver(func)),
            _ => None,
        }
    }
}

pub(super) fn variable_topic(tree: &Tree, var: &Variable) -> Topic {
    let is_pointer = var.owner.is_none() && tree.program.pointee(var.ty).is_some();
    let subject = match (tree.unit, var.origin) {
        (Unit::Func(func), Origin::Receiver) if is_pointer => Subject::Receiver(func),
        (Unit::Func(func), Origin::Param(index)) if is_pointer => Subject::Param(Param { func, index }),
        _ => Subject::Variable(tree.unit, var.object),
    };
    Topic { subject, span: tree.span_of(var) }
}
