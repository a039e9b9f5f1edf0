//! A program under one rule set, whose functions are lowered when first asked for.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use zhbox_frontend::TypeId;

use crate::emit::{Emission, Library, Semantics};
use crate::instruments::Instruments;
use crate::layout::Layouts;
use crate::lower::{self, lower_whole};
use crate::mir::{Func, Function, Object, Site};
use crate::plan::Planner;
use crate::symbols::Symbols;

/// The IR of a program. It has no way to the rules: what the VM and the cost model need of them is data.
pub struct Module<'p> {
    pub semantics: Semantics,
    pub library: Library,
    symbols: Symbols<'p>,
    emission: Emission<'p>,
}

impl<'p> Module<'p> {
    /// A module in which nothing is lowered yet.
    pub fn new(planner: &'p Planner<'_>) -> Self {
        let (program, emission) = (planner.program(), Emission::new(planner));
        let library = Library::from(planner.rules());
        let layouts = Layouts::new(program, library.has_inline_arrays)
            .with_identities(emission.keeps_identities(program));
        let symbols = Symbols::new(program, layouts, emission.hand_owned(), planner.shared_by_modules());
        Module { semantics: emission.semantics(), library, symbols, emission }
    }

    /// Has a new module's code serve whoever looks for the cause of a divergence. No other module shares that.
    pub fn instrument(&mut self, instruments: &'p dyn Instruments) {
        self.symbols.use_tables(Arc::default());
        self.emission.instruments = Some(instruments);
    }

    /// The same, for code that counts how often each operation runs.
    pub fn count_operations(&mut self) {
        self.symbols.use_tables(Arc::default());
        self.emission.counts_operations = true;
    }

    /// Lowers a function if need be. What cannot be lowered becomes a call of `runtime.unsupported`. An
    /// intrinsic has its parameters and results, and no blocks.
    pub fn function(&mut self, func: Func) -> Arc<Function> {
        lower::function(&mut self.symbols, &mut self.emission, func)
    }

    /// What a site allocates for a value of this type, if it is a [dynamic](crate::mir::Dynamic) one.
    pub fn dynamic_objects(&mut self, site: Site, ty: TypeId) -> Option<Vec<Object>> {
        self.emission.dynamic_objects(&self.symbols, site, ty, lower_whole)
    }

    /// The Go interfaces that the C# type for `ty` implements by name, or derives from, in no order.
    pub fn bases(&mut self, ty: TypeId) -> Vec<TypeId> {
        self.emission.bases(self.symbols.program, ty, lower_whole)
    }

    /// Whether a function follows go2cs's emission, as opposed to Go itself or hand-written C#.
    pub(crate) fn is_converted(&self, func: Func) -> bool {
        self.emission.converts(self.info(func))
    }
}

impl<'p> Deref for Module<'p> {
    type Target = Symbols<'p>;

    fn deref(&self) -> &Symbols<'p> {
        &self.symbols
    }
}

impl DerefMut for Module<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.symbols
    }
}
