//! Where a rules file overrules the analyses: the scope of a rule or an assumption, and forced verdicts.

use zhbox_frontend::{FuncId, ObjectId, Span};

use super::fixpoint::Facts;
use super::tree::{Tree, Variable};
use super::{Cause, Planner, Reason, Unit};
use crate::Rule;
use crate::rules::{Assumption, ForcedVerdict, FuncName, covers};

impl Planner<'_> {
    /// Whether a rule holds for the code at `span`. Generated code is in no package.
    pub(crate) fn has_at(&self, rule: Rule, span: Span) -> bool {
        let is_on = self.rules.has(rule);
        let Some(limit) = self.rules().limit(rule) else { return is_on };
        self.is_among(&limit.packages, &limit.functions, span) != limit.except
    }

    /// The assumptions that hold for the code at `span`.
    pub(crate) fn assumptions_at(&self, span: Span) -> Vec<&Assumption> {
        let holds = |it: &&Assumption| it.is_everywhere() || self.is_among(&it.packages, &it.functions, span);
        self.rules().assumptions().filter(holds).collect()
    }

    /// Whether the code at `span` is in one of these packages or functions.
    fn is_among(&self, packages: &[String], functions: &[FuncName], span: Span) -> bool {
        if span == Span::NONE {
            return false;
        }
        let package = self.program.file_package(span.file);
        let func = match self.package(package).unit_at(span).map(|plan| plan.unit) {
            Some(Unit::Func(func)) => Some(func),
            _ => None,
        };
        // An external test is a part of the package that it tests.
        let path = self.program.package(package).path.as_str();
        let paths = [path, path.strip_suffix("_test").unwrap_or(path)];
        packages.iter().any(|pattern| paths.iter().any(|path| covers(pattern, path)))
            || func.is_some_and(|func| functions.iter().any(|name| name.means(self.program, func)))
    }

    /// Whether a rule holds in a function.
    pub(super) fn has_in(&self, rule: Rule, func: FuncId) -> bool {
        self.has_at(rule, self.program.func_decl(func).span)
    }

    /// The verdict that is forced on a variable of `func`. The variable is looked up only if there is one.
    fn forced(&self, func: FuncId, var: impl Fn() -> Option<ObjectId>) -> Option<(ForcedVerdict, Reason)> {
        let mut in_func = self.rules().forced().filter(|forced| forced.function.means(self.program, func));
        in_func.find_map(|forced| {
            let object = self.program.object(var()?);
            (object.name.as_str() == forced.variable).then(|| (forced.verdict, Cause::Forced.at(object.span)))
        })
    }

    /// The facts that are forced on a pointer parameter, or on the receiver if there is no index.
    pub(super) fn forced_pointer<K>(&self, func: FuncId, index: Option<usize>) -> Option<Facts<K>> {
        let var = || {
            let vars = &self.program.body(func).vars;
            let var = index.map_or(vars.receiver, |index| vars.params.get(index).copied())?;
            self.program.pointee(self.program.object_type(var)).map(|_| var)
        };
        Some(match self.forced(func, var)? {
            (ForcedVerdict::Ref, _) => Facts::LeansOn(Vec::new()),
            (_, reason) => Facts::Boxed(reason),
        })
    }

    /// The box, or the lack of one, that is forced on any other variable.
    pub(super) fn forced_storage(&self, tree: &Tree, var: &Variable) -> Option<Option<Reason>> {
        let Unit::Func(func) = tree.unit else { return None };
        let (verdict, reason) = self.forced(func, || Some(var.object))?;
        let is_storage =
            matches!(super::explain::variable_topic(tree, var).subject, super::Subject::Variable(..));
        is_storage.then(|| (verdict == ForcedVerdict::Box).then_some(reason))
    }
}
