//! `&x`, written or implied: which box go2cs finds or makes for it, from how it is spelled.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::{Member, MemberKind};
use zhbox_frontend::{ObjectId, Type, TypeId, VarKind};

use super::boxes::Reach;
use super::context::Emit;
use super::{Lowering, arrays, bounds, boxes, refs};
use crate::Rule;
use crate::build::{Storage, Word, bits, field_path};
use crate::mir::{BinaryOp, NIL_BOX, Object, Op, Operand, Rvalue};
use crate::plan::Receiver;

/// An address that is not nil, and that fails when it is used.
const UNUSABLE: u64 = NIL_BOX + 1;

/// `&expr` as the source writes it.
pub fn written<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Operand {
    match expr.unparen().kind {
        ExprKind::Composite { .. } => of(cx, expr),
        // go2cs knows a place by its syntax, and does not look inside parentheses.
        _ if matches!(expr.kind, ExprKind::Paren(_)) && boxes_a_copy(cx, cx.ty(expr)) => copy(cx, expr),
        ExprKind::Star(_) if boxes_a_copy(cx, cx.ty(expr)) => copy(cx, expr),
        ExprKind::Star(_) => {
            let pointer = of(cx, expr);
            cx.push(Op::NilCheck(pointer.clone()));
            pointer
        }
        ExprKind::Index { ref base, ref indices } if cx.is_converted() => {
            of_element(cx, expr.unparen(), base, &indices[0], true)
        }
        _ => of(cx, expr),
    }
}

/// The address of an expression.
pub fn of<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Operand {
    let expr = expr.unparen();
    match &expr.kind {
        ExprKind::Composite { .. } => of_literal(cx, expr, cx.written(expr)),
        _ if !cx.is_converted() => {
            let place = cx.writable_place(expr);
            cx.address(place)
        }
        _ if let Some(var) = cx.variable(expr) => of_variable(cx, expr, var),
        ExprKind::Star(pointer) => cx.operand(pointer),
        ExprKind::Selector { base, .. } if is_hidden_pointer(cx, base) && boxes_a_copy(cx, cx.ty(expr)) => {
            copy(cx, expr)
        }
        ExprKind::Selector { base, .. } if let Some(member) = cx.selected_field(expr) => {
            let path: Vec<_> = field_path(member).collect();
            let (owner, ty, rest) = last_pointer(cx, base, &path);
            boxes::field(cx, owner, ty, rest)
        }
        ExprKind::Index { base, indices } => of_element(cx, expr, base, &indices[0], false),
        _ => copy(cx, expr),
    }
}

/// `&T{…}`.
pub fn of_literal<'p>(cx: &mut impl Lowering<'p>, literal: &'p Expr, written: TypeId) -> Operand {
    let (pointer, contents) = boxes::new(cx, cx.concrete(written));
    cx.build_literal(contents, literal, written);
    pointer
}

/// Whether a call of a method takes the address of `base`, its operand. A `ref` receiver needs none.
pub fn is_taken_for_call<'p>(cx: &impl Lowering<'p>, selector: &Expr, base: &Expr, member: &Member) -> bool {
    let MemberKind::Method { func, pointer_receiver: true } = member.kind else { return false };
    !cx.is_converted()
        || refs::form(cx, selector).is_none()
            && (cx.planner().receiver(func) != Receiver::Ref || is_taken_for_any_method(cx, base, member))
}

/// Whether go2cs takes the box of a field or an element for a pointer method even if the method would take a `ref`.
fn is_taken_for_any_method<'p>(cx: &impl Lowering<'p>, base: &Expr, member: &Member) -> bool {
    if let ExprKind::Index { base: array, .. } = &base.kind
        && cx.program().pointee(cx.ty(array)).is_some_and(|pointee| cx.is_named(pointee))
    {
        return true;
    }
    let mut root = base;
    while !cx.is_pointer(cx.ty(root)) && cx.selected_field(root).is_some() {
        let ExprKind::Selector { base, .. } = &root.kind else { break };
        root = base;
    }
    let (is_pointer, var) = (cx.is_pointer(cx.ty(root)), cx.variable(root));
    if !member.path.is_empty() {
        let owner = cx.program().behind_pointer(cx.ty(base));
        let path: Vec<_> = field_path(member).collect();
        let has_box =
            if is_pointer { !refs::is_ref(cx, root) } else { var.is_some_and(|var| has_box(cx, var)) };
        // Another package cannot name an unexported field, and calls a forwarding method.
        let here = cx.program().file_package(base.span.file);
        let is_hidden = cx.program().fields(owner)[path[0]].package.is_some_and(|package| package != here);
        return has_box && !is_hidden && cx.hops_to_last_pointer(owner, &path) == 0;
    }
    match root.id != base.id {
        true if is_pointer => !is_aliased_pointer(cx, root),
        true => var.is_some_and(|var| cx.is_global(var) && has_box(cx, var)),
        false => false,
    }
}

/// Whether storage without a box is given one over a copy.
fn boxes_a_copy<'p>(cx: &impl Lowering<'p>, ty: TypeId) -> bool {
    cx.lacks(Rule::FixCopyBox) && arrays::copies_shallowly(cx, ty)
}

fn has_box<'p>(cx: &impl Lowering<'p>, var: ObjectId) -> bool {
    cx.storage(var).map_or_else(|| cx.planner().is_boxed_global(var), |it| matches!(it, Storage::Box(_)))
}

fn of_variable<'p>(cx: &mut impl Lowering<'p>, name: &'p Expr, var: ObjectId) -> Operand {
    let place = cx.var_place(var);
    match cx.storage(var) {
        // A loop may move the variable to a new box, so the local itself is not handed out.
        Some(Storage::Box(local)) => cx.load(cx.whole(local)),
        None if has_box(cx, var) => {
            let place = cx.writable_place(name);
            cx.address(place)
        }
        // The address of a temporary, which the verifier refuses as C# would the missing box.
        _ if cx.plan().is_some_and(|plan| plan.is_denied_box(var)) => {
            let temporary = cx.temp(place.ty);
            cx.address(temporary)
        }
        _ if boxes_a_copy(cx, place.ty) => {
            let value = cx.load(place);
            boxes::of_copy(cx, value)
        }
        _ => {
            cx.bill(boxes::COPY, |cx| cx.charge(Object::Box(place.ty)));
            cx.address(place)
        }
    }
}

pub(super) fn copy<'p>(cx: &mut impl Lowering<'p>, expr: &'p Expr) -> Operand {
    let value = cx.operand(expr);
    boxes::of_copy(cx, value)
}

/// The last pointer on the way from `base` along a path of fields, its pointee, and the rest of the path.
/// If there is no pointer on the way, that is the box of `base`.
fn last_pointer<'a, 'p>(
    cx: &mut impl Lowering<'p>,
    base: &'p Expr,
    path: &'a [usize],
) -> (Operand, TypeId, &'a [usize]) {
    let base_ty = cx.ty(base);
    let owner = cx.program().behind_pointer(base_ty);
    let hops = cx.hops_to_last_pointer(owner, &path[..path.len() - 1]);
    // A receiver that stays a `ref` has no box from which to reach a field of one of its fields.
    if let ExprKind::Selector { base: root, .. } = &base.kind
        && hops == 0
        && owner == base_ty
        && refs::is_ref(cx, root)
        && cx.lacks(Rule::FixCopyBox)
    {
        return (copy(cx, base), owner, path);
    }
    if hops == 0 && owner == base_ty && starts_in_parentheses(cx, base) && boxes_a_copy(cx, owner) {
        return (copy(cx, base), owner, path);
    }
    if let ExprKind::Index { base: array, indices } = &base.kind
        && hops == 0
        && owner == base_ty
    {
        return (of_element(cx, base, array, &indices[0], true), owner, path);
    }
    if hops == 0 {
        return (if owner == base_ty { of(cx, base) } else { cx.operand(base) }, owner, path);
    }
    let start = cx.indexable(base);
    let pointer = cx.follow(start, path[..hops].iter().copied());
    (cx.load(pointer.clone()), cx.elem(pointer.ty), &path[hops..])
}

/// Whether this is the `(p)` of `&(p).f`, where go2cs does not see the pointer.
fn is_hidden_pointer<'p>(cx: &impl Lowering<'p>, base: &Expr) -> bool {
    matches!(&base.kind, ExprKind::Paren(inner) if inner.as_ident().is_some()) && cx.is_pointer(cx.ty(base))
}

/// Whether a struct is in parentheses, or is a field inside one that is, as in `(*p).f`.
fn starts_in_parentheses<'p>(cx: &impl Lowering<'p>, mut value: &Expr) -> bool {
    while let ExprKind::Selector { base, .. } = &value.kind
        && cx.selected_field(value).is_some_and(|field| !field.indirect)
    {
        value = base;
    }
    matches!(value.kind, ExprKind::Paren(_))
}

/// `is_written` is whether an `&` asks for the box, and not a call of a method.
fn of_element<'p>(
    cx: &mut impl Lowering<'p>,
    expr: &'p Expr,
    base: &'p Expr,
    index: &'p Expr,
    is_written: bool,
) -> Operand {
    let ty = cx.ty(base);
    if cx.is_type_param(cx.written(base)) && cx.lacks(Rule::FixCopyBox) {
        return copy(cx, expr);
    }
    if let Type::Slice(elem) = *cx.program().under(ty) {
        let (slice, position) = (cx.operand(base), cx.index(index));
        let index = bounds::cut(cx, index, position);
        cx.bill(boxes::ELEMENT, |cx| boxes::charge_element(cx, elem, ty));
        let pointer = of_slice_element(cx, slice, index);
        boxes::note_new_element(cx, &pointer);
        return pointer;
    }
    let array_ty = cx.program().behind_pointer(ty);
    let is_of_receiver = root_variable(cx, base).is_some_and(|var| is_pointer_receiver(cx, var));
    let array = if is_of_receiver || cx.has(Rule::InlineArrays) {
        cx.indexable(base)
    } else {
        let owner = if array_ty == ty { of(cx, base) } else { cx.operand(base) };
        cx.deref(owner, array_ty)
    };
    let index = cx.index(index);
    let element = cx.element(array, index);
    let pointer = cx.address(element);
    let (container, reach) = match is_of_receiver {
        false => (array_ty, Reach::Box),
        true if array_ty == ty || !cx.is_named(array_ty) || !cx.has(Rule::PublishedBackings) => {
            (array_ty, Reach::Header)
        }
        true if is_written => (cx.program().underlying(array_ty), Reach::Header),
        true => (array_ty, Reach::Box),
    };
    boxes::charge_array_element(cx, &pointer, container, reach);
    pointer
}

/// go2cs checks the index only when the box is used.
fn of_slice_element<'p>(cx: &mut impl Lowering<'p>, slice: Operand, index: Operand) -> Operand {
    let container = cx.spill(slice.clone());
    let element = cx.element(container, index.clone());
    if !cx.lacks(Rule::FixElementAddress) {
        return cx.address(element);
    }
    let result = cx.temp(cx.program().pointer_to(element.ty));
    cx.store(result.clone(), bits(UNUSABLE, result.ty));
    let len = cx.word(&slice, Word::Len);
    let (index, len) = (cx.retype(index, TypeId::UINT), cx.retype(len, TypeId::UINT));
    let is_inside = cx.compare(BinaryOp::Lt, index, len);
    cx.when(is_inside, |cx| cx.assign(result.clone(), Rvalue::Address(element)));
    cx.read(result)
}

/// The variable at the start of a chain of selectors, indices and indirections.
fn root_variable<'p>(cx: &impl Lowering<'p>, mut expr: &Expr) -> Option<ObjectId> {
    loop {
        if let Some(var) = cx.variable(expr) {
            return Some(var);
        }
        expr = match &expr.kind {
            ExprKind::Paren(base) | ExprKind::Star(base) => base,
            ExprKind::Selector { base, .. } | ExprKind::Index { base, .. } => base,
            _ => return None,
        };
    }
}

pub(super) fn is_pointer_receiver<'p>(cx: &impl Lowering<'p>, var: ObjectId) -> bool {
    cx.program().object(var).var_kind() == Some(VarKind::Receiver) && cx.is_pointer(cx.var_type(var))
}

/// Whether the expression is a parameter or the receiver, whose pointee C# holds as a `ref`.
pub(super) fn is_aliased_pointer<'p>(cx: &impl Lowering<'p>, expr: &Expr) -> bool {
    let kind = cx.variable(expr).and_then(|var| cx.program().object(var).var_kind());
    matches!(kind, Some(VarKind::Param | VarKind::Receiver))
}
