//! Loops: the enumerators of `range`, and how many copies there are of a loop's variables.

use zhbox_frontend::ast::Expr;
use zhbox_frontend::types::Field;
use zhbox_frontend::{ObjectId, Symbol, Type, TypeId};

use super::context::{Emit, uncounted_backing};
use super::headers::Headers;
use super::{Lowering, arrays, boxes, declare, maps, strings};
use crate::Rule;
use crate::build::boolean;
use crate::layout::Class;
use crate::mir::{Callee, Object, Operand, Place, Terminator};

declare! {
    INTEGER "range-integer": "for i := range n" => "foreach (var i in range(n))";
    ARRAY "range-array": "for i, v := range a" => "foreach (var (i, v) in a)";
    STRING "range-string": "for i, r := range s" => "foreach (var (i, r) in s)";
    MAP "range-map": "for k, v := range m" => "foreach (var (k, v) in m)";
    CHANNEL "range-channel": "for v := range c" => "foreach (var v in c)";
    FUNC "range-func": "for v := range seq" => "foreach (var v in range(seq)), which runs seq as a task";
}

fn has_fresh_variables<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.program().file_version(cx.code().span.file).has_per_iteration_loop_variables()
}

/// Whether each iteration of a `for` has its own copy of a variable. go2cs does not look at the language version.
pub fn is_renewed<'p>(cx: &impl Lowering<'p>, var: ObjectId) -> bool {
    if cx.is_converted() { boxes::is_boxed_each_iteration(cx, var) } else { has_fresh_variables(cx) }
}

/// Whether all iterations of a `range` share a variable.
pub fn is_shared<'p>(cx: &impl Lowering<'p>, var: ObjectId) -> bool {
    (!cx.is_converted() || boxes::is_boxed(cx, var)) && !is_renewed(cx, var)
}

/// The box of a `range` variable is given a constructed value, which the element then replaces.
pub fn construct_boxed<'p>(cx: &mut impl Lowering<'p>, var: ObjectId) {
    let written = cx.program().object_type(var);
    if cx.is_metered() && boxes::is_boxed(cx, var) && arrays::needs_construction(cx, written) {
        let wasted = cx.temp(cx.var_type(var));
        arrays::construct(cx, wasted, written);
    }
}

/// The enumerator over `value`, that of `subject`, which is neither an array nor a function.
pub fn enumerate<'p>(cx: &mut impl Lowering<'p>, subject: &Expr, value: &Operand) {
    let ty = cx.ty(subject);
    match *cx.program().under(ty) {
        Type::Slice(_) => Headers::IF_GENERIC.charge(cx, subject),
        Type::Map { key, value: elem } => cx.bill(MAP, |cx| {
            maps::unless_empty(cx, value, |cx| enumerate_map(cx, value, [key, elem]));
        }),
        Type::Chan { elem, .. } => cx.bill(CHANNEL, |cx| cx.charge_class("channel-enumerator", &[elem])),
        Type::Basic(kind) if kind.is_string() && strings::is_view(cx, subject) => {}
        Type::Basic(kind) if kind.is_string() => {
            cx.bill(STRING, |cx| cx.charge_class("string-enumerator", &[]))
        }
        _ => cx.bill(INTEGER, |cx| {
            if !cx.has(Rule::IntegerEnumerator) {
                cx.charge_class("int-enumerator", &[ty]);
            }
        }),
    }
}

/// To allow new keys during the loop, go2cs copies all the entries of a map first.
fn enumerate_map<'p>(cx: &mut impl Lowering<'p>, map: &Operand, parts: [TypeId; 2]) {
    if cx.lacks(Rule::FixMapRangeInsert) {
        return cx.charge_class("map-enumerator", &parts);
    }
    cx.charge_class("map-iterator", &parts);
    let (pair, len) = (pair_of(cx, parts), maps::length(cx, map));
    cx.charge_run(uncounted_backing(pair), len);
}

/// A struct that stands for a C# pair.
fn pair_of<'p>(cx: &impl Lowering<'p>, [key, value]: [TypeId; 2]) -> TypeId {
    let field =
        |name, ty| Field { name: Symbol::intern(name), package: None, ty, embedded: false, tag: [].into() };
    cx.program().struct_of(vec![field("Key", key), field("Value", value)])
}

/// Whether an array is evaluated although the loop needs only its length.
pub fn always_reads_array<'p>(cx: &impl Lowering<'p>) -> bool {
    cx.is_converted()
}

/// The array that a loop reads. go2cs enumerates the array itself, where Go reads a copy.
pub fn enumerate_array<'p>(cx: &mut impl Lowering<'p>, subject: &'p Expr, wants_value: bool) -> Place {
    let ty = cx.ty(subject);
    let elem = cx.elem(cx.program().behind_pointer(ty));
    cx.bill(ARRAY, |cx| {
        if !cx.has(Rule::ArrayEnumerator) {
            cx.charge_class("array-enumerator", &[elem]);
        }
    });
    let array = cx.indexable(subject);
    if wants_value && !cx.is_pointer(ty) && !cx.lacks(Rule::FixRangeCopy) {
        let copy = arrays::duplicate(cx, array, true);
        return cx.spill(copy);
    }
    let has_header = matches!(cx.layout(array.ty).class, Class::Backed { .. });
    if has_header && (wants_value || cx.lacks(Rule::FixRangeNilArray)) {
        arrays::header(cx, array)
    } else {
        array
    }
}

/// Calls an iterator with the loop's `body`. go2cs runs it as a task, whose allocations and panics never reach
/// this goroutine. Its `yield` hands each value back, for the body to run here.
pub fn call_iterator<'p>(cx: &mut impl Lowering<'p>, iterator: Operand, body: Operand, yield_ty: TypeId) {
    let is_fixed = !cx.lacks(Rule::FixIteratorPanic);
    if is_fixed && !(cx.is_converted() && cx.has(Rule::CoroutineIterators)) {
        return drop(cx.call(Callee::Value(iterator), vec![body], &[]));
    }
    let program = cx.program();
    let signature = program.signature(yield_ty).expect("yield is a function");
    cx.bill(FUNC, |cx| match signature.params[..] {
        [] => {}
        [value] if is_fixed => charge_coroutine(cx, value),
        [key, value] if is_fixed => {
            // A lambda makes a pair of the two.
            ["closure", "delegate"].into_iter().for_each(|class| cx.charge_class(class, &[]));
            charge_coroutine(cx, pair_of(cx, [key, value]));
        }
        [_] => cx.charge_class("func-enumerator", &signature.params),
        _ => cx.charge_class("func-enumerator-2", &signature.params),
    });
    let result = signature.results[0];
    let task = cx.runtime("newIteration", [boolean(is_fixed)]).remove(0);
    let handing_back = cx.wrapper(yield_ty, vec![task.clone(), body], |cx, parts| {
        let (values, step_ty) = (cx.take_signature(yield_ty), program.func_of(&[], &[result], false));
        let step = cx.wrapper(step_ty, [&parts[1..], &values].concat(), |cx, mut parts| {
            cx.take_signature(step_ty);
            let goes_on = cx.call(Callee::Value(parts.remove(0)), parts, &[result]);
            cx.end(Terminator::Return(goes_on.into_vec()));
        });
        let goes_on = cx.runtime_as(result, "handBack", [parts[0].clone(), step]);
        cx.end(Terminator::Return(vec![goes_on]));
    });
    let run = cx.wrapper(program.func_of(&[], &[], false), vec![iterator, handing_back], |cx, mut parts| {
        cx.call(Callee::Value(parts.remove(0)), parts, &[]);
    });
    cx.runtime("runIteration", [task, run]);
}

fn charge_coroutine<'p>(cx: &mut impl Lowering<'p>, yielded: TypeId) {
    cx.charge_class("coroutine-enumerator", &[yielded]);
    cx.charge(Object::Opaque("the goroutine of an iterator".into()));
}
