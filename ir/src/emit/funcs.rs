//! Func values: delegates, and the display classes that hold what they capture.

use hashbrown::HashSet;
use zhbox_frontend::ast::{Expr, ExprKind, NodeId};
use zhbox_frontend::{ObjectId, Type, TypeId};

use super::context::{Emit, Frame};
use super::{Lowering, arrays, declare};
use crate::Rule;
use crate::build::{Storage, boolean, int};
use crate::mir::{Member, Object, Operand, Rvalue};
use crate::plan::{CaptureMode, Delegate, Lambda};

declare! {
    CAPTURE "capture": "n := 0; f := func() { n++ }" => "var c = new DisplayClass(); c.n = 0;";
    LITERAL "func-literal": "use(func() { n++ })" => "use(() => { n++; })";
    METHOD "method-value": "f := p.M" => "var f = Ꮡp.M;";
    REWRAP "convert-func": "use(f), for a named func type" => "use(new Handler(f))";
}

/// Variables, each with the storage through which a nested function sees it.
pub type Captured = Vec<(ObjectId, Storage)>;

impl Frame<'_> {
    /// The variables that are shared with a lambda which go2cs writes at a node where Go has no literal.
    pub fn shared_with_lambda(&self, node: NodeId) -> impl Iterator<Item = ObjectId> {
        let captures = self.plan.and_then(|plan| plan.lambda(node)).into_iter().flat_map(|it| &it.captures);
        captures.filter(|capture| capture.mode == CaptureMode::Shared).map(|capture| capture.var)
    }
}

pub(super) fn lambda<'p>(cx: &impl Lowering<'p>, node: NodeId) -> Option<&'p Lambda> {
    cx.plan()?.lambda(node)
}

/// Evaluates a function literal that mentions these variables. go2cs gives it snapshots of some.
pub fn literal<'p>(cx: &mut impl Lowering<'p>, literal: NodeId, vars: &[ObjectId]) -> Captured {
    let has_snapshots = |lambda: &&Lambda| lambda.captures.iter().any(|it| it.mode == CaptureMode::Snapshot);
    let copying = lambda(cx, literal).filter(has_snapshots).filter(|_| cx.lacks(Rule::FixCaptureCopy));
    let captured = capture(cx, vars.iter().copied(), copying);
    cx.bill(LITERAL, |cx| charge_lambda(cx, literal));
    captured
}

/// The delegate of a method value.
pub fn method_value<'p>(cx: &mut impl Lowering<'p>, selector: NodeId) {
    cx.bill(METHOD, |cx| match lambda(cx, selector) {
        Some(_) => charge_lambda(cx, selector),
        None => cx.charge(Object::Delegate),
    });
}

/// What go2cs's lambda around a method call captures, if it writes one. That reads the receiver at each call.
pub fn late_receiver<'p>(cx: &mut impl Lowering<'p>, node: NodeId) -> Option<Captured> {
    let lambda = lambda(cx, node).filter(|_| cx.lacks(Rule::FixLateReceiver))?;
    Some(capture(cx, lambda.captures.iter().map(|capture| capture.var), Some(lambda)))
}

/// The receiver that a method value keeps. In converted code, the method clones it when it is called.
pub fn bound_receiver<'p>(cx: &mut impl Lowering<'p>, receiver: Operand) -> Operand {
    let place = cx.spill(receiver);
    if cx.is_converted() { cx.read(place) } else { arrays::copy_of(cx, place.clone(), place.ty) }
}

fn capture<'p>(
    cx: &mut impl Lowering<'p>,
    vars: impl Iterator<Item = ObjectId>,
    lambda: Option<&Lambda>,
) -> Captured {
    let captures = lambda.into_iter().flat_map(|lambda| &lambda.captures);
    let snapshots: HashSet<_> = captures
        .filter(|it| it.mode == CaptureMode::Snapshot && arrays::copies_shallowly(cx, cx.var_type(it.var)))
        .map(|capture| capture.var)
        .collect();
    let seen = |var| match snapshots.contains(&var) {
        true => (var, snapshot(cx, var)),
        false => (var, cx.storage(var).expect("only a local is captured")),
    };
    vars.map(seen).collect()
}

fn snapshot<'p>(cx: &mut impl Lowering<'p>, var: ObjectId) -> Storage {
    let place = cx.var_place(var);
    let (ty, value) = (place.ty, cx.load(place));
    let local = |operand: &Operand| operand.local().expect("a computed value is in a local");
    if !cx.is_addressed(var) {
        return Storage::Frame(local(&value));
    }
    // A method may change the snapshot, and the next call of the lambda sees that.
    let cell = cx.new_cell(ty);
    let target = cx.deref(cell.clone(), ty);
    cx.store(target, value);
    Storage::Cell(local(&cell))
}

/// Charges for the delegate of the lambda at this node, if there is one and C# makes one now.
pub(super) fn charge_lambda<'p>(cx: &mut impl Lowering<'p>, node: NodeId) {
    let flags_of = |class| cx.emitted().caches.iter().rfind(|it| it.0 == class).map(|it| it.1);
    match lambda(cx, node).map(|lambda| lambda.delegate) {
        Some(Delegate::Cached { class, slot }) if let Some(flags) = flags_of(class) => {
            let flag = cx.unchecked(cx.whole(flags), int(slot as u64), TypeId::BOOL);
            let is_made = cx.load(flag.clone());
            let is_first = cx.not(is_made);
            cx.when(is_first, |cx| {
                cx.store(flag, boolean(true));
                cx.charge(Object::Delegate);
            });
        }
        Some(Delegate::Fresh | Delegate::Cached { .. }) => cx.charge(Object::Delegate),
        Some(Delegate::LocalFunction | Delegate::Static) | None => {}
    }
}

/// Lowers a list of statements, after which their display classes are out of scope.
pub fn scope<'p, L: Lowering<'p>>(cx: &mut L, statements: impl FnOnce(&mut L)) {
    let outer = cx.emitted().caches.len();
    statements(cx);
    cx.emitted_mut().caches.truncate(outer);
}

/// The display classes that C# makes ahead of a statement, and the delegates of local functions that it snapshots.
pub fn before_statement<'p>(cx: &mut impl Lowering<'p>, statement: NodeId) {
    let Some(plan) = cx.plan() else { return };
    for &span in plan.delegates_before(statement) {
        cx.at(span, |cx| cx.bill(LITERAL, |cx| cx.charge(Object::Delegate)));
    }
    for class in plan.display_classes_before(statement) {
        let concrete = |member: &Member| match *member {
            Member::Value(ty) => Member::Value(cx.concrete(ty)),
            reference => reference,
        };
        let object = Object::DisplayClass(class.members.iter().map(concrete).collect());
        cx.at(class.span, |cx| cx.bill(CAPTURE, |cx| cx.charge(object)));
        if class.caches > 0 {
            // Only a single cell can be kept in the frame.
            let count = (class.caches > 1).then(|| int(class.caches as u64));
            let flags = cx.eval(Rvalue::New { ty: TypeId::BOOL, count }, TypeId::UNSAFE_POINTER);
            cx.emitted_mut().caches.extend(flags.local().map(|flags| (class.id, flags)));
        }
    }
}

/// go2cs wraps a new delegate around a func that is given where the named func type `ty` is wanted.
pub fn rewrap<'p>(cx: &mut impl Lowering<'p>, expr: &Expr, ty: TypeId) {
    if !cx.is_metered() || !matches!(cx.program().under(ty), Type::Func(_)) {
        return;
    }
    let is_new = matches!(expr.unparen().kind, ExprKind::FuncLit(_)) || cx.is_method(expr);
    // It does so for an unnamed type too, if the func has methods and so a delegate type of its own.
    let differs = cx.is_named(ty) || !cx.program().method_set(cx.ty(expr)).is_empty();
    if !is_new && differs && cx.ty(expr) != ty && !cx.is_nil(expr) {
        cx.bill(REWRAP, |cx| cx.charge(Object::Delegate));
    }
}
