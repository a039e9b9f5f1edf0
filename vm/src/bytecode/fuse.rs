//! Superinstructions: one handler for a common run of instructions, which saves the jumps between them.
//!
//! Only the first instruction's handler is replaced. The rest stay as they are, so a jump into the run
//! still works, and a panic still knows which instruction it came from.

#![allow(unused)]

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::control::{Branch, Call, CallNative, Direct, Indirect, Jump, Method, Return, Tick};
use super::data::{Advance, Binary, Charge, Count, Lea, New, NilCheck, SliceCheck, Transfer, Unary, Wide};
use super::operands::{Element, Field, Out, Three, Two};
use super::{Cx, Flow, Handler, Imm, Slot, Step, handler};
use crate::lir::{self, Arith, Cond, Num};

/// One step and then, unless it jumps, another.
struct Then<A, B>(A, B);

impl<A: Step, B: Step> Step for Then<A, B> {
    #[inline(always)]
    unsafe fn step(cx: &mut Cx) -> Flow {
        unsafe {
            A::step(cx)?;
            B::step(cx)
        }
    }
}

/// Gives each instruction the handler of the longest run that starts with it.
pub fn fuse(handlers: &mut [Handler]) {
    static JOINED: LazyLock<HashMap<(usize, usize), Handler>> = LazyLock::new(|| {
        let joins = JOINS.iter().copied().flatten().copied().flatten();
        joins.map(|&[first, second, both]| ((first as usize, second as usize), both)).collect()
    });
    let joined = &*JOINED;
    for first in 0..handlers.len() {
        for next in first + 1..handlers.len() {
            let Some(&both) = joined.get(&(handlers[first] as usize, handlers[next] as usize)) else { break };
            handlers[first] = both;
        }
    }
}

/// The handlers of a step, of the instruction after it, and of the two together.
type Join = [Handler; 3];

const fn join<A: Step, B: Step>() -> Join {
    [handler::<A>, handler::<B>, handler::<Then<A, B>>]
}

/// Every step of the first list, followed by every instruction of the second.
macro_rules! pairs {
    ([$($first:ty),* $(,)?] $seconds:tt) => { &[$(pairs!($first, $seconds)),*] };
    ($first:ty, [$($second:ty),* $(,)?]) => { &[$(join::<$first, $second>()),*] };
}

/// Runs of any length, with all their beginnings.
macro_rules! runs {
    ($([$first:ty $(, $rest:ty)*])*) => { &[$(runs!(@ [] $first $(, $rest)*)),*] };
    (@ [$($done:expr),*] $all:ty) => { &[$($done),*] };
    (@ [$($done:expr),*] $run:ty, $next:ty $(, $rest:ty)*) => {
        runs!(@ [$($done,)* join::<$run, $next>()] Then<$run, $next> $(, $rest)*)
    };
}

macro_rules! names {
    ($($name:ident = $family:ident($form:ty, $op:path, $num:ident);)*) => {
        $(type $name = $family<$form, { $op as usize }, { Num::$num as usize }>;)*
    };
}

names! {
    Add = Binary(Slot, Arith::Add, U64);
    AddImm = Binary(Imm, Arith::Add, U64);
    Sub = Binary(Slot, Arith::Sub, U64);
    Mul = Binary(Slot, Arith::Mul, U64);
    MulImm = Binary(Imm, Arith::Mul, U64);
    And = Binary(Slot, Arith::And, U64);
    AndImm = Binary(Imm, Arith::And, U64);
    Or = Binary(Slot, Arith::Or, U64);
    XorImm = Binary(Imm, Arith::Xor, U64);
    AddFloat = Binary(Slot, Arith::Add, F64);
    SubFloat = Binary(Slot, Arith::Sub, F64);
    MulFloat = Binary(Slot, Arith::Mul, F64);
    IfLt = Branch(Slot, Cond::Lt, I64);
    IfLe = Branch(Slot, Cond::Le, I64);
    IfLtImm = Branch(Imm, Cond::Lt, I64);
    IfGeImm = Branch(Imm, Cond::Ge, I64);
    IfEqImm = Branch(Imm, Cond::Eq, U64);
    IfNeImm = Branch(Imm, Cond::Ne, U64);
    IfEqByte = Branch(Imm, Cond::Eq, U8);
    IfNeByte = Branch(Imm, Cond::Ne, U8);
}

type Move<U = u64> = Transfer<U, Slot, Slot>;
type Set<U = u64> = Transfer<U, Slot, Imm>;
type Load<U = u64> = Transfer<U, Slot, Field>;
type Store<U = u64> = Transfer<U, Field, Slot>;
type Get<U = u64> = Transfer<U, Slot, Element<Slot, Slot>>;
type Put<U = u64> = Transfer<U, Element<Slot, Slot>, Slot>;
type Give<U = u64> = Transfer<U, Out, Slot>;
type GiveImm<U = u64> = Transfer<U, Out, Imm>;
type MulWide<B = Slot> = Wide<B, Imm, { lir::Wide::Mul as usize }>;
type AddWide<C = Slot> = Wide<Slot, C, { lir::Wide::Add as usize }>;

const JOINS: &[&[&[Join]]] = &[
    pairs!([Move, Set, Load, Store, Get, Add, AddImm, Sub, Tick] [Move, Set, Load, Store, Get, Add, AddImm, Sub, Tick, IfLt, IfEqImm, IfNeImm, Call<Direct>]),
    runs! { [Give, Return] [AddImm, Tick, IfLt] },
];
