//! Starting a package: its variables are the static fields of a class, and its `init` functions wait for its first use.

use zhbox_frontend::{InitId, PackageId, Program};

use super::Lowering;
use super::context::Emit;
use crate::build::boolean;
use crate::mir::Callee;
use crate::symbols::{Flag, Origin};
use crate::{Rule, plan};

/// The initialisers of a package that run as it starts, in order. go2cs's standard library is known to bear its order, and
/// keeps Go's, so that its tables can wait until they are needed.
pub fn initializers<'p>(cx: &mut impl Lowering<'p>, package: PackageId) -> Vec<InitId> {
    let program = cx.program();
    if program.package(package).is_std {
        let eager = program.initializers(package).iter().copied().filter(|&init| !cx.symbols().is_lazy(init));
        return program.order_among(&Vec::from_iter(eager));
    }
    let mut order = program.init_order(package).to_vec();
    if cx.is_go() {
        return order;
    }
    let converted = cx.planner().initializer_order(package);
    let astray = converted.iter().zip(&order).find(|(converted, go)| converted != go).map(|pair| *pair.0);
    if astray.is_some_and(|init| lacks_at(cx, Rule::FixInitOrder, init)) {
        order = converted;
    }
    for init in cx.planner().dormant_initializers(package) {
        if lacks_at(cx, Rule::FixDormantInit, init) {
            order.retain(|&other| other != init);
        }
    }
    order
}

/// The packages that start only when they are used. A blank import is a use by the importer's own start.
fn late_packages<'p>(cx: &mut impl Lowering<'p>) -> Vec<PackageId> {
    let program = cx.program();
    let mut late = if cx.is_go() { Vec::new() } else { plan::late_packages(program) };
    late.retain(|&package| {
        let first = program.func_decl(program.init_funcs(package)[0]).name.span;
        cx.at(first, |cx| !cx.has(Rule::FixLazyInit))
    });
    late
}

/// Whether a package is left out of the program's start.
pub fn is_late<'p>(cx: &mut impl Lowering<'p>, package: PackageId) -> bool {
    late_packages(cx).contains(&package)
}

/// Starts those of the packages that the code in hand `uses` which have waited for that.
pub fn start_used<'p>(cx: &mut impl Lowering<'p>, uses: impl FnOnce(&'p Program) -> Vec<PackageId>) {
    let late = late_packages(cx);
    if late.is_empty() {
        return;
    }
    for package in uses(cx.program()).into_iter().filter(|package| late.contains(package)) {
        let flag = cx.flag(Flag::Started(package));
        let has_started = cx.load(flag.clone());
        let is_first = cx.not(has_started);
        cx.when(is_first, |cx| {
            cx.store(flag, boolean(true));
            let start = cx.symbols_mut().intern(Origin::Package(package));
            cx.call(Callee::Static(start), Vec::new(), &[]);
        });
    }
}

fn lacks_at<'p>(cx: &mut impl Lowering<'p>, fix: Rule, init: InitId) -> bool {
    cx.at(cx.program().init_expr(init).span, |cx| !cx.has(fix))
}
