//! Finds generic code that would need infinitely many instances, such as `func f[T any]() { f[*T]() }`.

use hashbrown::HashMap;

use super::*;

/// A type parameter occurs in the argument for another.
pub(crate) struct Flow {
    span: Span,
    from: TypeId,
    to: TypeId,
    /// Whether the argument is more than the parameter itself.
    grows: bool,
}

impl Checker<'_> {
    pub(super) fn note_flows(&self, span: Span, params: &[TypeId], args: &[TypeId]) {
        let program = self.program;
        for (&to, &arg) in params.iter().zip(args) {
            // Packages form no cycles, so neither do flows between them.
            if program.has_type_params(arg)
                && program.object(self.param_object(to)).package == Some(self.package)
            {
                let mut flows = lock(&program.packages[self.package.index()].flows);
                program
                    .for_each_type_param(arg, |from| flows.push(Flow { span, from, to, grows: from != arg }));
            }
        }
    }
}

/// An error at the first type parameter that is fed back into itself, grown.
pub(crate) fn instantiation_cycle(program: &Program, package: PackageId) -> Option<Diagnostic> {
    let flows = lock(&program.packages[package.index()].flows);
    let mut numbers = HashMap::new();
    for param in flows.iter().flat_map(|flow| [flow.from, flow.to]) {
        let next = numbers.len();
        numbers.entry(param).or_insert(next);
    }
    let mut successors = vec![Vec::new(); numbers.len()];
    flows.iter().for_each(|flow| successors[numbers[&flow.from]].push(numbers[&flow.to]));
    let group = graph::components(&successors);
    let cyclic =
        flows.iter().filter(|flow| flow.grows && group[numbers[&flow.from]] == group[numbers[&flow.to]]);
    let declared = |param| {
        if let Type::Param(param) = program.ty(param) {
            program.object(param.object).span
        } else {
            Span::NONE
        }
    };
    let (param, instantiation) = cyclic.map(|flow| (declared(flow.to), flow.span)).min()?;
    let message = format!("instantiation cycle: the argument for {} grows without end", program.text(param));
    Some(Diagnostic::new(param, message).with_note(instantiation, "it grows here"))
}
