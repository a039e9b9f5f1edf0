//! The sites that a bill would show in a stretch of source: its own, and those of the hand-written code it calls.

use std::collections::HashSet;

use zhbox_frontend::Span;
use zhbox_ir::Module;
use zhbox_ir::mir::{Amount, Callee, Const, Func, Inst, Op, Operand, Rvalue, Selector, Site};

/// Hand-written code panics only on its way out, which no reader of a line is asking about.
const PANIC: &str = "panic";
/// Nor is the report of a use of a released slot a part of any bill.
const CHECKER: &str = "runtime.checkPoison";

/// A site, as a line reaches it.
pub(super) struct Reached {
    pub site: Site,
    /// Where a bill shows it.
    pub span: Span,
    /// The number of elements, if that is a constant.
    pub len: Option<u64>,
    /// The hand-written function or wrapper through which it is reached.
    pub through: Option<Func>,
}

/// The sites of the source within `extent`, in some functions and in the literals inside them.
pub(super) fn sites(module: &mut Module, mut pending: Vec<Func>, extent: Span) -> Vec<Reached> {
    let (mut seen, mut reached) = (HashSet::new(), Vec::new());
    while let Some(func) = pending.pop() {
        if !module.info(func).span.overlaps(extent) || !module.info(func).is_shown() || !seen.insert(func) {
            continue;
        }
        let function = module.function(func);
        pending.extend(function.mentions().filter(|&it| module.is_nested(it)));
        let is_within = |inst: &&Inst| (extent.start..extent.end).contains(&inst.span.start);
        for inst in function.blocks.values().flat_map(|block| &block.insts).filter(is_within) {
            reached.extend(site_of(inst, inst.span, None));
            for callee in hidden_callees(module, inst) {
                reached.extend(within(module, callee, inst.span));
            }
        }
    }
    reached
}

/// The sites of a function that bills do not show, and of those like it that it calls.
fn within(module: &mut Module, entry: Func, call: Span) -> Vec<Reached> {
    let (mut pending, mut seen, mut reached) = (vec![entry], HashSet::from([entry]), Vec::new());
    while let Some(func) = pending.pop() {
        for inst in module.function(func).blocks.values().flat_map(|block| &block.insts) {
            let is_asked = |it: &Reached| func == entry || module.site(it.site).operation.name != PANIC;
            reached.extend(site_of(inst, call, Some(entry)).filter(is_asked));
            if !matches!(inst.op, Op::Call { callee: Callee::Method(..), .. }) {
                pending
                    .extend(hidden_callees(module, inst).into_iter().filter(|&callee| seen.insert(callee)));
            }
        }
    }
    reached
}

fn site_of(inst: &Inst, span: Span, through: Option<Func>) -> Option<Reached> {
    let (site, len) = match inst.op {
        Op::Alloc(site, Amount::Elements(Operand::Const(Const::Bits(len), _))) => (site, Some(len)),
        Op::Alloc(site, _) | Op::Assign(_, Rvalue::MapInsert { growth: Some(site), .. }) => (site, None),
        _ => return None,
    };
    Some(Reached { site, span, len, through })
}

/// The functions that an instruction may run, or wraps to be run later, and that bills do not show.
fn hidden_callees(module: &mut Module, inst: &Inst) -> Vec<Func> {
    let mut callees = match inst.op {
        Op::Call { callee: Callee::Static(func), .. } | Op::Assign(_, Rvalue::Closure { func, .. }) => {
            vec![func]
        }
        Op::Call { callee: Callee::Method(_, selector), .. } if !module.is_hidden(selector) => {
            entries(module, selector)
        }
        _ => Vec::new(),
    };
    callees.retain(|&func| !module.info(func).is_shown() && module.info(func).name != CHECKER);
    callees
}

/// What a method of this name runs, for each type of the program that has one.
fn entries(module: &mut Module, selector: Selector) -> Vec<Func> {
    let program = module.program;
    let objects = program.packages().iter().flat_map(|&package| program.package_objects(package));
    let declared =
        objects.filter(|&&object| program.type_spec(object).is_some_and(|it| it.type_params.is_empty()));
    let named = declared.map(|&object| program.object_type(object)).filter(|&ty| !program.is_interface(ty));
    named.filter_map(|ty| module.method_entry(program.pointer_to(ty), selector)).collect()
}
