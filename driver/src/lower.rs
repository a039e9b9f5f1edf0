//! Lowers the packages that the user named, without running them.

use zhbox_ir::Module;
use zhbox_ir::mir::Func;

use crate::{Checked, Session};

impl Session {
    /// Lowers every function of the roots that is not generic, and says how many that is.
    pub fn lower(&self, program: &Checked) -> usize {
        self.with_module(program, |mut module| lower_roots(program, &mut module).len())
    }

    /// Calls `work` with the IR of `program` under the session's rules. Nothing is lowered yet.
    pub fn with_module<R>(&self, program: &Checked, work: impl FnOnce(Module) -> R) -> R {
        work(Module::new(program, &self.options().rules))
    }
}

fn lower_roots(program: &Checked, module: &mut Module) -> Vec<Func> {
    let declared = program.roots().flat_map(|root| program.package_funcs(root));
    let plain = declared.filter(|&&func| program.func_header(func).type_params.is_empty());
    let funcs: Vec<Func> = plain.map(|&func| module.declared(func, &[])).collect();
    funcs.iter().for_each(|&func| _ = module.function(func));
    funcs
}
