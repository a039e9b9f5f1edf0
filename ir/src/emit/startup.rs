//! Setting a package's variables, which are the static fields of a class.

use zhbox_frontend::{InitId, PackageId};

use super::Lowering;
use super::context::Emit;
use crate::Rule;

/// The initialisers of a package that run, in order. go2cs's standard library is known to bear its order, and
/// keeps Go's, so that its tables can wait until they are needed.
pub fn initializers<'p>(cx: &mut impl Lowering<'p>, package: PackageId) -> Vec<InitId> {
    let program = cx.program();
    let mut order = program.init_order(package).to_vec();
    if cx.is_go() || program.package(package).is_std {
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

fn lacks_at<'p>(cx: &mut impl Lowering<'p>, fix: Rule, init: InitId) -> bool {
    cx.at(cx.program().init_expr(init).span, |cx| !cx.has(fix))
}
