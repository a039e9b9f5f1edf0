//! The runs of instructions that get a handler of their own. The rows follow counts of what a mix of
//! programs and standard packages execute. Each run costs compile time, and none changes behaviour.

use super::control::{Branch, Call, CallNative, Direct, Indirect, Jump, Method, Return, Tick};
use super::data::{Advance, Binary, Charge, Compare, CompareStrings, CopyBlock, Lea, New, NilCheck};
use super::data::{SliceCheck, Transfer, Unary, Wide};
use super::fuse::{Fed, Runs, Then, runs};
use super::operands::{Element, Field, Out, Static, Three, Two};
use super::{Imm, Slot, Step, handler};
use crate::lir::{self, Arith, Cond, Num};

macro_rules! names {
    ($family:ident, $kind:ident: $($name:ident = $op:ident $num:ident,)*) => {
        $(type $name<B = Slot> = $family<B, { $kind::$op as usize }, { Num::$num as usize }>;)*
    };
}

names! { Binary, Arith:
    Add = Add U64, Sub = Sub U64, Mul = Mul U64, Div = Div I64, Rem = Rem I64,
    And = And U64, Or = Or U64, Xor = Xor U64, Shl = Shl U64, Shr = Shr U64,
    Add32 = Add U32, Mul32 = Mul U32, And32 = And U32, Xor32 = Xor U32, Shr32 = Shr U32, Rotate32 = RotateLeft U32,
    AddF = Add F64, SubF = Sub F64, MulF = Mul F64, DivF = Div F64,
}

names! { Branch, Cond:
    IfEq = Eq U64, IfNe = Ne U64, IfLt = Lt I64, IfLe = Le I64, IfGt = Gt I64, IfGe = Ge I64,
    IfBelow = Lt U64, IfAtMost = Le U64, IfAbove = Gt U64, IfEq8 = Eq U8, IfNe8 = Ne U8, IfBelow8 = Lt U8, IfGe8 = Ge U8,
}

type IsLt = Compare<Slot, { Cond::Lt as usize }, { Num::I64 as usize }>;
type Strings<const COND: usize, B = Slot> = CompareStrings<B, COND>;
type Extend8 = Unary<{ lir::Unary::ExtendU8 as usize }>;
type Extend32 = Unary<{ lir::Unary::ExtendU32 as usize }>;
type MulWide<B = Slot> = Wide<B, Imm, { lir::Wide::Mul as usize }>;
type AddWide<Carry = Imm> = Wide<Slot, Carry, { lir::Wide::Add as usize }>;
type SubWide<B = Slot> = Wide<B, Slot, { lir::Wide::Sub as usize }>;

type Move<U = u64> = Transfer<U, Slot, Slot>;
type Set<U = u64> = Transfer<U, Slot, Imm>;
type Global = Transfer<u64, Slot, Static>;
type Load<U = u64> = Transfer<U, Slot, Field>;
type Store<U = u64, From = Slot> = Transfer<U, Field, From>;
type Get<U = u64, Len = Slot> = Transfer<U, Slot, Element<Slot, Len>>;
type Put<U = u64, From = Slot> = Transfer<U, Element<Slot, Slot>, From>;
type Give<U = u64, From = Slot> = Transfer<U, Out, From>;
type Check = SliceCheck<Slot, Slot>;

/// The previous result, as the left or the right operand of arithmetic, and in other roles.
type Left<I> = Fed<I, 1>;
type Right<I> = Fed<I, 2>;
type Tested<I> = Fed<I, 0>;
type Followed<I = Load> = Fed<I, 1>;
type AsIndex<I = Get> = Fed<I, 2>;
type Stored = Fed<Store, 3>;
type PutBack = Fed<Put, 7>;
type Given = Fed<Give, 1>;
type Summed = Fed<AddWide, 2>;
type Carried<I = AddWide<Slot>> = Fed<I, 4>;

#[rustfmt::skip]
pub const RUNS: Runs = runs! {
    // The commonest instructions, in any order.
    [Move, Set, Load, Store, Get, Put, Add, Add<Imm>, Mul<Imm>]
        [Move, Set, Load, Store, Get, Put, Add, Add<Imm>, Sub, Mul, Mul<Imm>, Load<Two>, Jump, IfLt, IfLe, IfEq<Imm>, IfNe<Imm>];
    [Load, Store] [Load, Store, Store<u64, Imm>] [Load, Store];
    [Load] [Left<Add>, Left<Add<Imm>>, Left<Sub>] [Stored];
    [Get] [Left<Add>, Left<Add<Imm>>, Right<Mul>] [PutBack, Right<Add>];
    [Mul, Mul<Imm>] [Left<Add>, Left<Add<Imm>>] [AsIndex];
    [Load, Get, Mul, Mul<Imm>] [Left<Add>, Right<Add>, Left<Add<Imm>>];
    [Load, Get, Add, Add<Imm>, Sub] [AsIndex];
    [Load, Get] [Followed, Tested<IfEq<Imm>>, Tested<IfNe<Imm>>];
    [Get] [Get] [Put] [Put];
    [Get] [Get] [IfLt, IfLe, Mul];
    [Load<Two>, Get<Two>] [Get, Get<u8>, Get<Two>, Put, Get<u64, Imm>];
    [Sub] [Get, Put, Add, Add<Imm>, Sub, Mul<Imm>, Store];
    [Store<u64, Imm>, Global, Lea<Slot>] [Load, Store, Store<u64, Imm>, Move, Set];
    [Load, Set] [Store<u64, Imm>, Lea<Slot>, Global, IfGe<Imm>, IfLt<Imm>, IfGt<Imm>, IfAbove<Imm>, IfAtMost<Imm>, IfEq, IfNe];

    // A test, and what follows when it fails.
    [IfEq<Imm>, IfNe<Imm>, IfLt, IfLe, IfLt<Imm>, IfGe<Imm>, IfEq8<Imm>, IfNe8<Imm>, NilCheck]
        [Move, Set, Load, Load<Two>, Get, Add<Imm>];
    [Load] [Tested<IfEq<Imm>>, Tested<IfNe<Imm>>] [Load, Followed, Store];
    [Rem<Imm>, And<Imm>] [IfEq<Imm>, IfNe<Imm>, Add<Imm>];
    [Strings<{ Cond::Eq as usize }>, Strings<{ Cond::Eq as usize }, Imm>, Strings<{ Cond::Lt as usize }>] [IfEq8<Imm>, IfNe8<Imm>];

    // The ends of loops.
    [Tick] [IfLt, IfLe, IfEq<Imm>, IfNe<Imm>, IfLt<Imm>, Jump, Load, Move];
    [Add<Imm>, Add, Move] [Tick] [IfLt, IfLe, IfLt<Imm>, IfLe<Imm>, IfGe<Imm>, IfGt<Imm>, IfNe<Imm>, Jump];
    [Put, Put<u8>, Store, Move, Add, Add<Imm>, AddF] [Add<Imm>] [Tick] [IfLt, IfLt<Imm>];
    [Put, Put<u8, Imm>] [Add] [Tick] [IfLt, IfLe];

    // Calls and returns.
    [Move, Set] [Move, Set] [Move, Set, Call<Direct>, Call<Method>, Call<Indirect>, CallNative];
    [Move, Set, Load, Add<Imm>, Move<Two>, Move<Three>, Lea<Slot>] [Call<Direct>, Call<Method>, Call<Indirect>, CallNative];
    [Move<Two>, Move<Three>] [Move, Set, Add<Imm>];
    [Move, Set] [Move<Two>, Move<Three>];
    [Give, Give<u8>, Give<Two>, Give<Three>, Give<u64, Imm>, Give<u8, Imm>, Give<Two, Imm>, Store, Put] [Return];
    [Give, Give<u64, Imm>] [Give, Give<u8, Imm>, Give<Two, Imm>] [Return];
    [Add, Add<Imm>, Mul, Load] [Given] [Return];
    [Store, IfGe<Imm>, IfNe<Imm>] [Give] [Return];
    [IsLt] [Give<u8>] [Return];

    // Allocation, slicing and `append`.
    [New] [Store, Store<u64, Imm>];
    [New] [Store, Store<u64, Imm>] [Store];
    [Charge] [New, Charge, Move, Set];
    [Check] [Check, Sub, Move, Add<Imm>];
    [Sub, Add<Imm>, Mul<Imm>] [Advance<Slot>, Advance<Imm>];
    [Move, Load<Three>] [Add<Imm>] [IfBelow];
    [Put, Put<u8>, Put<Two>] [Move] [Move<Three>, Store<Three>];
    [Mul, Mul<Imm>, Add] [CopyBlock<Slot>];

    // Bytes, masks and hashes.
    [Get<u8>, Load<u8>, Get<u8, Imm>] [Extend8, IfEq8<Imm>, IfNe8<Imm>, IfNe8, IfBelow8<Imm>, IfGe8<Imm>];
    [Add<Imm>, Add, Extend8] [Get<u8>, Get<u8, Imm>];
    [And, And<Imm>, Or, Xor, Xor<Imm>, Shl<Imm>, Shr<Imm>] [And, Or, Xor, And<Imm>, Store];
    [Div<Imm>] [Add, Move];
    [Mul<Imm>] [Left<And>] [Xor<Imm>] [Left<And>] [Right<Or>];
    [Add32, Add32<Imm>, Mul32<Imm>, And32, Xor32, Shr32<Imm>, Rotate32<Imm>]
        [Add32, Add32<Imm>, And32, Xor32, Rotate32<Imm>, Extend32];

    // Floating point.
    [Load, Get, AddF, SubF, MulF] [AddF, SubF, MulF, DivF, MulF<Imm>];
    [Load, Get, AddF, SubF, MulF, MulF<Imm>] [Left<AddF>, Right<AddF>, Left<SubF>, Right<SubF>, Left<MulF>, Right<MulF>];
    [AddF, SubF, MulF] [Load, Get, Stored, PutBack];
    [Load, Get, MulF] [Right<MulF>, MulF] [Right<AddF>, Right<SubF>, Left<MulF>];
    [Load] [Load] [Right<AddF>, Right<SubF>, Right<MulF>];
    [Load] [Left<AddF>, Left<SubF>, Left<MulF>] [Stored];
    [Get] [Left<AddF>, Left<SubF>, Left<MulF>] [PutBack];

    // Arithmetic on many words.
    [MulWide, MulWide<Imm>, AddWide, AddWide<Slot>, Add, Load, Get] [MulWide, MulWide<Imm>, AddWide, AddWide<Slot>];
    [AddWide, AddWide<Slot>] [Carried, Left<Add>, Right<Add>, Move, Put];
    [MulWide, MulWide<Imm>] [Summed] [Right<Add>];
    [MulWide, MulWide<Imm>] [Summed] [Right<Add>] [AddWide] [Right<Add>];
    [AddWide, AddWide<Slot>] [Carried] [Carried];
    [AddWide, AddWide<Slot>] [Carried] [Carried] [Carried, Left<Add>];
    [AddWide, AddWide<Slot>] [Carried] [Carried] [Carried] [Carried];
    [AddWide] [Carried] [Carried] [Carried] [Carried] [Carried] [Carried];
    [MulWide<Imm>] [MulWide<Imm>] [MulWide<Imm>];
    [SubWide] [Carried<SubWide>];
    [SubWide<Imm>] [Fed<SubWide<Imm>, 5>];
    [Load] [Tested<IfEq<Imm>>] [Followed] [MulWide, Fed<MulWide, 3>];
};
