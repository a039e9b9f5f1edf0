//! Lowers, on another thread, the functions that a run is likely to call.

use std::sync::Arc;

use hashbrown::HashSet;
use zhbox_frontend::{PackageId, Program, Span};

use crate::Module;
use crate::plan::Planner;
use crate::symbols::Tables;

/// The most bytes of source that a scout lowers. A large program may never run most of what it mentions.
const MOST_SOURCE: u32 = 1 << 20;

/// Works ahead of a module, which then finds that code ready. What the module comes to is the same either way.
pub struct Scout<'p> {
    planner: Planner<'p>,
    tables: Arc<Tables>,
}

impl<'p> Scout<'p> {
    /// A scout for a module that `planner` plans. A module that has instruments, or counts operations,
    /// must have none.
    pub fn new(planner: &Planner<'p>, module: &Module) -> Self {
        Scout { planner: planner.sibling(planner.rules()), tables: module.tables() }
    }

    /// Lowers what the main package leads to, in the order that it is mentioned, for as long as it `may_go_on`.
    pub fn explore(self, main: PackageId, may_go_on: impl Fn() -> bool) {
        let mut module = Module::new(&self.planner);
        module.use_tables(self.tables);
        let (program, mut seen) = (module.program, HashSet::new());
        let wanted = own_packages(program);
        let (mut pending, mut budget) = (module.members(main), MOST_SOURCE);
        while let Some(func) = pending.pop().filter(|_| may_go_on()) {
            let span = module.info(func).span;
            if span != Span::NONE && wanted[program.file_package(span.file).index()] && seen.insert(func) {
                let Some(left) = budget.checked_sub(span.end - span.start) else { return };
                budget = left;
                let callees: Vec<_> = module.function(func).mentions().collect();
                pending.extend(callees.into_iter().rev());
            }
        }
    }
}

/// By package, whether much of what is mentioned in it is likely to run. Of the standard library, that holds only for
/// what the user has named, and the packages below that.
fn own_packages(program: &Program) -> Vec<bool> {
    let sources = || program.packages().iter().map(|&id| (id, program.package(id)));
    let roots: Vec<&str> = sources().filter(|(_, it)| it.is_root).map(|(_, it)| it.path.as_str()).collect();
    let is_below = |path: &str, root| path.strip_prefix(root).is_some_and(|rest| rest.starts_with('/'));
    let mut wanted = vec![false; sources().map(|(id, _)| id.index() + 1).max().unwrap_or(0)];
    for (id, source) in sources() {
        wanted[id.index()] =
            !source.is_std || source.is_root || roots.iter().any(|&root| is_below(&source.path, root));
    }
    wanted
}
