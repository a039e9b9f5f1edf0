//! What converted code keeps in its frame, or reuses, because Go's compiler keeps it on the stack.
//!
//! - `slots` has a function's reusable objects, and `twins` those that it lends to a callee.
//! - `released` checks that nothing uses one after its release.
//! - `appends` has the buffers of `append`, and `elements` compares addresses without making them.

pub(crate) mod appends;
pub(crate) mod elements;
mod released;
pub(crate) mod slots;
pub(crate) mod twins;

use std::sync::Arc;

use zhbox_frontend::{Span, TypeId};

use super::context::{Emit, Frame};
use super::{Lowering, declare, doubts};
use crate::Rule;
use crate::build::{Moment, int, text, zero};
use crate::mir::{BinaryOp, Local, Object, Operand, Terminator, Ty, Work};
use crate::plan::{Appends, Slots, Twin};

declare! {
    BUFFER "buffer-append": "s = append(s, x), which Go keeps in the frame" => "s = append(sᴷ, s, x), under stack-append";
    MOVE "move-to-heap": "return s, after such an append" => "s = move2heap(sᴷ, s); return s;";
    RESERVE "reserve-slots": "a function with objects that do not escape" => "using var Ꮡs = stackSlots.Enter(n), under stack-slots";
    ZERO "zero-slot": "new(T), which does not escape" => "Ꮡs.@new<T>(i), which zeroes the slot";
    TWIN "call-twin": "New(), which Go inlines" => "New(Ꮡs, i), under frame-twins";
}

/// Why a bill is in doubt under a rule that needs Go's verdicts.
const UNANSWERED: &str = "go2cs asks Go's compiler what stays in the frame here, and zhbox could not";

/// What emission keeps of the frame of the function in hand.
#[derive(Default)]
pub(super) struct Stack<'p> {
    slots: Option<&'p Slots>,
    appends: Option<&'p Appends>,
    /// What the function takes from its caller's slots, if it is a twin.
    twin: Option<Arc<Twin>>,
    /// The index of the first slot that it reserves, and of the first that it is lent.
    first: Option<Local>,
    first_lent: Option<Local>,
    reserved: u64,
    /// The slot whose objects are being made.
    taken: Option<slots::Taken>,
    buffers: Vec<appends::State>,
}

impl<'p> Stack<'p> {
    pub fn new(slots: Option<&'p Slots>, appends: Option<&'p Appends>) -> Self {
        Stack { slots, appends, ..Stack::default() }
    }

    /// A function inside this one has a frame of its own.
    pub fn nested(&self) -> Self {
        Stack::new(self.slots, self.appends)
    }
}

impl Frame<'_> {
    /// The same state, for the body of a twin if this is one.
    pub fn lent(mut self, twin: Option<Arc<Twin>>) -> Self {
        self.stack.twin = twin;
        self
    }
}

/// The index of the first of `count` more slots of the function's own.
fn reserve<'p>(cx: &mut impl Lowering<'p>, count: usize) -> Operand {
    let first = cx.emitted().stack.first.unwrap_or_else(|| cx.local(Ty::Value(TypeId::INT), None));
    let stack = &mut cx.emitted_mut().stack;
    let offset = stack.reserved;
    (stack.first, stack.reserved) = (Some(first), offset + count as u64);
    cx.binary(BinaryOp::Add, first.into(), int(offset))
}

/// The index of one of the slots that a twin is lent.
fn lent<'p>(cx: &mut impl Lowering<'p>, offset: usize) -> Operand {
    let first = first_lent(cx);
    cx.binary(BinaryOp::Add, first.into(), int(offset as u64))
}

fn first_lent<'p>(cx: &mut impl Lowering<'p>) -> Local {
    let first = cx.emitted().stack.first_lent.unwrap_or_else(|| cx.local(Ty::Value(TypeId::INT), None));
    *cx.emitted_mut().stack.first_lent.insert(first)
}

/// Counts some work so many times, under `count-work`.
fn count<'p>(cx: &mut impl Lowering<'p>, work: Work, times: Operand) {
    if cx.is_metered() && cx.has(Rule::CountWork) {
        cx.repeat(times, |cx, _| cx.charge(Object::Work(work)));
    }
}

/// Gives a finished function what it does on entry and on the way out, and then its checks.
pub fn close<'p, L: Lowering<'p>>(cx: &mut L) {
    if cx.emitted().stack.twin.is_some() {
        let first = first_lent(cx);
        cx.code_mut().function.params.push(first);
    }
    let has_slots = cx.planner().has_slots();
    let span = cx.symbols().info(cx.code().func).span;
    // A frame that recovers releases the slots of those that were unwound.
    if has_slots && cx.code().function.recover.is_some() {
        reserve(cx, 0);
    }
    let stack = &cx.emitted().stack;
    if stack.first.is_some() || !stack.buffers.is_empty() || stack.slots.is_some_and(|it| it.is_unanswered) {
        cx.rebuild(|cx, moment| match moment {
            Moment::Entry => cx.at(span, enter),
            Moment::Recovery => {
                release(cx, cx.emitted().stack.reserved, "when a panic unwound its frame", span)
            }
            Moment::End(Terminator::Return(_)) if cx.emitted().stack.reserved > 0 => {
                let name = &cx.symbols().info(cx.code().func).name;
                let when = format!("when {name} returned, at {}", cx.program().position(span.last_byte()));
                release(cx, 0, &when, span);
            }
            _ => {}
        });
    }
    if has_slots {
        released::check_uses(cx);
    }
}

fn enter<'p>(cx: &mut impl Lowering<'p>) {
    for place in Vec::from_iter(cx.emitted().stack.buffers.iter().flat_map(|it| it.places())) {
        cx.store(place.clone(), zero(place.ty));
    }
    if cx.emitted().stack.slots.is_some_and(|slots| slots.is_unanswered) {
        doubts::count(cx, UNANSWERED);
    }
    if let Some(first) = cx.emitted().stack.first {
        let reserved = int(cx.emitted().stack.reserved);
        let index = cx.runtime("reserveSlots", [reserved.clone()]).remove(0);
        cx.store(cx.whole(first), index);
        cx.bill(RESERVE, |cx| count(cx, Work::SlotReserved, reserved));
    }
}

/// Releases the goroutine's slots, but for those of outer frames and the first `kept` of this one's.
fn release<'p>(cx: &mut impl Lowering<'p>, kept: u64, when: &str, function: Span) {
    let Some(first) = cx.emitted().stack.first else { return };
    cx.at(function.last_byte(), |cx| {
        let from = cx.binary(BinaryOp::Add, first.into(), int(kept));
        cx.runtime("releaseSlots", [from, text(when.as_bytes())]);
    });
}
