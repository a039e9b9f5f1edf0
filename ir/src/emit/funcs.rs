//! Func values: delegates, and the display classes that hold what they capture.

use hashbrown::HashSet;
use zhbox_frontend::ast::{Expr, ExprKind, NodeId};
use zhbox_frontend::{ObjectId, Type, TypeId, types};

use super::context::{Emit, Frame};
use super::stack::slots;
use super::{Lowering, arrays, declare};
use crate::Rule;
use crate::build::{Storage, boolean, field_path, int};
use crate::mir::{BinaryOp, Member, Object, Operand, Rvalue};
use crate::plan::{CaptureMode, Delegate, Lambda};
use crate::symbols::declared_method;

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

/// What go2cs's lambda around a call captures, if it writes one. That evaluates the callee at each call.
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
        cx.at(class.span, |cx| {
            slots::display_class(cx, class.id, |cx| cx.bill(CAPTURE, |cx| cx.charge(object)))
        });
        if class.caches > 0 {
            // Only a single cell can be kept in the frame.
            let count = (class.caches > 1).then(|| int(class.caches as u64));
            let flags = cx.eval(Rvalue::New { ty: TypeId::BOOL, count }, TypeId::UNSAFE_POINTER);
            cx.emitted_mut().caches.extend(flags.local().map(|flags| (class.id, flags)));
        }
    }
}

/// Whether a func type has no delegate type of its own. A named one needs one for its methods or type parameters,
/// or if it mentions another.
pub(super) fn has_plain_delegate<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    let program = cx.program();
    let Type::Func(signature) = program.under(ty) else { return false };
    let is_named_func = |&part: &TypeId| {
        let mut inwards = std::iter::successors(Some(part), |&outer| program.elem(outer));
        inwards.find(|&inner| cx.is_named(inner)).is_some_and(|named| program.signature(named).is_some())
    };
    !cx.is_named(ty)
        || program.declared_methods(ty).is_empty()
            && program.type_args(ty).is_empty()
            && !signature.params.iter().chain(&signature.results).any(is_named_func)
}

/// A func, the `value` of `expr`, is given for a parameter or a field of type `ty`. go2cs wraps a new delegate
/// around it if either type has a name that C# might know.
pub fn give<'p, L: Lowering<'p>>(cx: &mut L, expr: &Expr, ty: TypeId, value: impl FnOnce(&mut L) -> Operand) {
    if is_delegate(cx, expr, ty)
        && cx.ty(expr) != ty
        && (cx.is_named(ty) || !has_plain_delegate(cx, cx.ty(expr)))
    {
        let value = value(cx);
        rewrap(cx, expr, &value);
    }
}

/// The same for a conversion, which makes a new delegate for a named type even if nothing changes.
pub fn convert<'p>(cx: &mut impl Lowering<'p>, expr: &Expr, ty: TypeId, value: &Operand) {
    if is_delegate(cx, expr, ty) && (cx.is_named(ty) || !has_plain_delegate(cx, cx.ty(expr))) {
        rewrap(cx, expr, value);
    }
}

/// Whether `expr`, which becomes a `ty`, is a func that has a delegate already.
fn is_delegate<'p>(cx: &impl Lowering<'p>, expr: &Expr, ty: TypeId) -> bool {
    cx.is_converted()
        && matches!(cx.program().under(ty), Type::Func(_))
        && !matches!(expr.unparen().kind, ExprKind::FuncLit(_))
        && !cx.is_method(expr)
        && !cx.is_nil(expr)
}

fn rewrap<'p, L: Lowering<'p>>(cx: &mut L, expr: &Expr, value: &Operand) {
    let is_declared = cx.info().named_object(expr).is_some_and(|it| cx.program().object(it).func().is_some());
    let charge = |cx: &mut L| cx.bill(REWRAP, |cx| cx.charge(Object::Delegate));
    if is_declared {
        return charge(cx);
    }
    let is_nil = cx.compare_zero(BinaryOp::Eq, value);
    let refuse = |cx: &mut L| {
        if cx.lacks(Rule::FixNilFunc) {
            cx.raise("crashNilDelegate", []);
        }
    };
    cx.either(is_nil, |cx| cx.at(expr.span, refuse), charge);
}

/// Whether a method that is called later keeps the pointer `base`, and follows its embedded pointers only then.
/// go2cs generates such a forwarding method for what is promoted within a package.
pub fn binds_outer_pointer<'p>(cx: &impl Lowering<'p>, base: TypeId, member: &types::Member) -> bool {
    let program = cx.program();
    let Some((owner, method)) = program.pointee(base).zip(declared_method(member)) else { return false };
    let Type::Named(named) = program.ty(owner) else { return false };
    cx.hops_to_last_pointer(owner, &field_path(member).collect::<Vec<_>>()) > 0
        && program.object(named.object).package == Some(program.func(method).package)
        && cx.lacks(Rule::FixLateReceiver)
}
