//! Superinstructions: one handler for a common pair of instructions, which saves the jump between them.
//!
//! Only the first instruction's handler is replaced. The second stays as it is, so a jump to it still works,
//! and a panic still knows which instruction it came from.

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::charges::Charge;
use super::control::{Branch, Call, Direct, Method, Return, Tick};
use super::data::{Binary, Count, SliceCheck, Transfer, Unary, Wide};
use super::interpreter::Step;
use super::operands::{Element, Field, Header, Out, Whole};
use super::services::CallShim;
use super::{Flow, Handler, Imm, Interpreter, Slot, handler};
use crate::lir::{self, Arith, Cond, Num};

/// One step and then, unless it jumps, another.
struct Then<A, B>(A, B);

impl<A: Step, B: Step> Step for Then<A, B> {
    #[inline(always)]
    unsafe fn step(cpu: &mut Interpreter) -> Flow {
        A::step(cpu)?;
        B::step(cpu)
    }
}

/// The handler that does the work of two in a row, if there is one.
pub fn fused(first: Handler, second: Handler) -> Option<Handler> {
    static BY_PARTS: LazyLock<HashMap<[usize; 2], Handler>> = LazyLock::new(|| {
        let pairs = PAIRS.iter().copied().flatten();
        pairs.map(|&[first, second, both]| ([first as usize, second as usize], both)).collect()
    });
    BY_PARTS.get(&[first as usize, second as usize]).copied()
}

type Move<const SIZE: u32 = 8> = Transfer<Slot, Slot, SIZE>;
type Set = Transfer<Slot, Imm, 8>;
type Load<const SIZE: u32 = 8> = Transfer<Slot, Field, SIZE>;
type Store = Transfer<Field, Slot, 8>;
type GetByte = Transfer<Slot, Element<Header, Whole>, 1>;
type Give<const SIZE: u32 = 8> = Transfer<Out, Slot, SIZE>;
type ExtendByte = Unary<{ lir::Unary::ExtendU8 as usize }>;
type MulWide = Wide<Slot, Imm, { lir::Wide::Mul as usize }>;
type AddWide<Carry> = Wide<Slot, Carry, { lir::Wide::Add as usize }>;

macro_rules! names {
    ($family:ident, $kind:ident: $($name:ident = $op:ident $num:ident),*) => {
        $(type $name<B = Slot> = $family<B, { $kind::$op as usize }, { Num::$num as usize }>;)*
    };
}
names!(Binary, Arith: Add = Add U64, Sub = Sub U64, Mul = Mul U64, And = And U64, Shr = Shr U64);
names!(Branch, Cond: IfNe = Ne U64, IfLt = Lt I64, IfLe = Le I64, IfBelow = Lt U64, IfByteEq = Eq U8, IfByteNe = Ne U8);

/// Each row is an instruction, and those that it is fused with when they follow it.
macro_rules! pairs {
    ($($first:ty => $($second:ty),+;)*) => {
        &[$(&[$([handler::<$first>, handler::<$second>, handler::<Then<$first, $second>>]),+]),*]
    };
}

/// Those that save a quarter of a percent of the jumps in real libraries, as the `pairs` benchmark counts them,
/// but for a few that are only one library's inner loop.
#[rustfmt::skip]
const PAIRS: &[&[[Handler; 3]]] = pairs! {
    Move => Move, Move<24>, Set, Call<Direct>, Call<Method>, CallShim;
    Move<24> => Add<Imm>;
    Set => Move, Set, Call<Direct>;
    Load => Load, Load<16>, Add<Imm>, And<Imm>, Shr<Imm>, IfNe<Imm>;
    Store => Load, Store;
    GetByte => ExtendByte, IfByteEq<Imm>, IfByteNe<Imm>;
    ExtendByte => Add, Load;
    Add => Store;
    Add<Imm> => Tick, Load, IfBelow;
    Mul<Imm> => Add, GetByte;
    And<Imm> => Add;
    MulWide => AddWide<Imm>;
    AddWide<Imm> => AddWide<Slot>;
    AddWide<Slot> => MulWide;
    SliceCheck<Slot, Slot> => Sub;
    Tick => IfLt, IfLt<Imm>, IfLe, Count;
    Charge => Set;
    Give => Give, Return;
    Give<1> => Return;
};
