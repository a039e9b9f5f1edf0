//! `append` into a variable's buffer, which the counter does not see, and the move out of it.

use zhbox_frontend::ast::{Expr, NodeId};
use zhbox_frontend::{ObjectId, TypeId};

use super::{BUFFER, MOVE, UNANSWERED};
use crate::build::{Word, boolean, int, type_word, zero};
use crate::emit::context::{Emit, backing, uncounted_backing};
use crate::emit::{Lowering, doubts};
use crate::mir::{BinaryOp, Operand, Place};
use crate::plan::AppendBuffer;

/// What a call of a function knows of one variable's buffer.
#[derive(Clone)]
pub(super) struct State {
    var: ObjectId,
    /// The buffer, or zero.
    data: Place,
    is_used: Place,
}

impl State {
    pub fn places(&self) -> [Place; 2] {
        [self.data.clone(), self.is_used.clone()]
    }
}

fn state<'p>(cx: &mut impl Lowering<'p>, var: ObjectId) -> State {
    if let Some(state) = cx.emitted().stack.buffers.iter().find(|state| state.var == var) {
        return state.clone();
    }
    let state = State { var, data: cx.temp(TypeId::UNSAFE_POINTER), is_used: cx.temp(TypeId::BOOL) };
    cx.emitted_mut().stack.buffers.push(state.clone());
    state
}

fn find<'p>(cx: &impl Lowering<'p>, is_wanted: impl Fn(&AppendBuffer) -> bool) -> Option<&'p AppendBuffer> {
    cx.emitted().stack.appends?.buffers.iter().find(|buffer| is_wanted(buffer))
}

/// Gives the `slice` of a `call` of `append` room for `needed` elements: in its buffer if it can, or else by `grow`.
pub fn grow<'p, L: Lowering<'p>>(
    cx: &mut L,
    call: &Expr,
    slice: Place,
    needed: Operand,
    grow: impl FnOnce(&mut L),
) {
    let Some(buffer) = find(cx, |buffer| buffer.appends.contains(&call.id)) else {
        if cx.emitted().stack.appends.is_some_and(|appends| appends.unanswered.contains(&call.span)) {
            doubts::count(cx, UNANSWERED);
        }
        return grow(cx);
    };
    let (State { data, is_used, .. }, elem) = (state(cx, buffer.var), cx.elem(slice.ty));
    let make = |cx: &mut L| {
        cx.bill(BUFFER, |cx| cx.charge_run(uncounted_backing(elem), int(buffer.len)));
        let made = cx.new_run(elem, int(buffer.len));
        cx.store(data.clone(), made);
    };
    let fits = cx.compare(BinaryOp::Le, needed.clone(), int(buffer.len));
    if buffer.keeps_capacity {
        let inside = |cx: &mut L| {
            let address = cx.read(data.clone());
            let is_missing = cx.compare_zero(BinaryOp::Eq, &address);
            cx.when(is_missing, make);
            let old = cx.load(slice.clone());
            let grown = cx.runtime("growInBuffer", [old, needed, address, type_word(elem)]).remove(0);
            cx.store(slice, grown);
        };
        return cx.either(fits, inside, |cx| {
            cx.store(data.clone(), zero(data.ty));
            grow(cx);
        });
    }
    let (len, was_used) = (cx.load(slice.clone().word(Word::Len)), cx.read(is_used.clone()));
    let conditions = [cx.compare_zero(BinaryOp::Eq, &len), cx.not(was_used)];
    let takes = conditions.into_iter().fold(fits, |all, it| cx.binary(BinaryOp::And, all, it));
    let take = |cx: &mut L| {
        make(cx);
        let address = cx.read(data.clone());
        cx.store(is_used, boolean(true));
        cx.store(slice.clone().word(Word::Data), address);
        cx.store(slice.word(Word::Cap), int(buffer.len));
    };
    cx.either(takes, take, grow);
}

/// Moves to the heap the variables that escape through a statement.
pub fn before_statement<'p>(cx: &mut impl Lowering<'p>, statement: NodeId) {
    let buffers = cx.emitted().stack.appends.into_iter().flat_map(|appends| &appends.buffers);
    for buffer in buffers.filter(|buffer| buffer.move_before == Some(statement)) {
        let (data, place) = (state(cx, buffer.var).data, cx.var_place(buffer.var));
        let (elem, slice, address) = (cx.elem(place.ty), cx.load(place.clone()), cx.load(data.clone()));
        let args = [slice, address, int(buffer.len), boolean(buffer.keeps_capacity), type_word(elem)];
        let results = cx.runtime("leaveBuffer", args);
        cx.bill(MOVE, |cx| {
            let cap = cx.word(&results[0], Word::Cap);
            cx.when(results[1].clone(), |cx| cx.charge_run(backing(elem), cap));
        });
        cx.store(place, results[0].clone());
        cx.store(data.clone(), zero(data.ty));
    }
}
