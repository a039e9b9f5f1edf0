//! The runs of instructions that get a handler of their own. The rows follow counts of what a mix of
//! programs and standard packages execute. Each run costs compile time, and none changes behaviour.

use super::control::{
    Branch, Call, CallNative, Direct, Indirect, Jump, JumpTable, Method, Poll, Return, Tick,
};
use super::data::{Advance, Binary, Charge, Compare, CompareStrings, CopyBlock, Count, Lea, New, NilCheck};
use super::data::{SliceCheck, Transfer, Unary, Wide};
use super::fuse::{Runs, Then, runs};
use super::operands::{Apart, Element, Field, Header, Out, Static, Strided, Whole};
use super::relay::{Fed, PutsBack, Takes};
use super::units::{Three, Two};
use super::{Imm, Slot, Step, handler};
use crate::lir::{self, Arith, Cond, Num};

macro_rules! names {
    ($family:ident, $kind:ident: $($name:ident = $op:ident $num:ident,)*) => {
        $(type $name<B = Slot> = $family<B, { $kind::$op as usize }, { Num::$num as usize }>;)*
    };
}

names! { Binary, Arith:
    Add = Add U64, Sub = Sub U64, Mul = Mul U64, Div = Div I64, Rem = Rem I64,
    And = And U64, Or = Or U64, Xor = Xor U64, Shl = Shl U64, Shr = Shr U64, Rotate = RotateLeft U64,
    Add32 = Add U32, Mul32 = Mul U32, And32 = And U32, Or32 = Or U32, Xor32 = Xor U32,
    Shl32 = Shl U32, Shr32 = Shr U32, Rotate32 = RotateLeft U32,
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
type Check = SliceCheck<Slot, Slot>;

/// The places of elements.
type Slice = Element<Header, Whole>;
type Part = Element<Header, Strided>;
type At = Element<Header, Strided, Imm>;
type Array = Element<Apart<Slot, Imm>, Whole>;
type Rows = Element<Apart<Slot, Imm>, Strided>;
type Scattered = Element<Apart<Slot, Slot>, Strided>;

type Move<U = u64> = Transfer<U, Slot, Slot>;
type Set<U = u64> = Transfer<U, Slot, Imm>;
type Global<U = u64> = Transfer<U, Slot, Static>;
type Load<U = u64> = Transfer<U, Slot, Field>;
type Store<U = u64, From = Slot> = Transfer<U, Field, From>;
type Get<U = u64, From = Slice> = Transfer<U, Slot, From>;
type Put<U = u64, From = Slot, To = Slice> = Transfer<U, To, From>;
type Give<U = u64, From = Slot> = Transfer<U, Out, From>;
/// A word of an array, or of a slice that a loop ranges over.
type Item = Get<u64, Array>;
/// The address and the length of a slice in a slice.
type Inner = Get<Two, Part>;

/// The role of the previous result, which is read nowhere else. An operator that commutes has it on the left.
type Left<I> = Takes<I, 1>;
type Right<I> = Takes<I, 2>;
type Tested<I> = Takes<I, 0>;
type Limit<I> = Takes<I, 1>;
type Followed<I = Load> = Takes<I, 1>;
type AsIndex<I = Get> = Takes<I, 2>;
type AsItemIndex = Takes<Item, 4>;
type Stored = Takes<Store, 3>;
type Placed = Takes<Put, 2>;
type Given<U = u64> = Takes<Give<U>, 1>;
type Summed = Takes<AddWide, 2>;
type Carried<I = AddWide<Slot>> = Takes<I, 4>;
type StoredBack = PutsBack<Store, 3>;
type PlacedBack = PutsBack<Put, 2>;
type ItemBack = PutsBack<Put<u64, Slot, Array>, 4>;
/// A test of the previous result, which may be read again.
type Seen<I> = Fed<I, 0>;

#[rustfmt::skip]
pub const RUNS: Runs = runs! {
    // The commonest instructions, in any order.
    [Move, Set, Load, Store, Get, Put, Add, Add<Imm>, Mul<Imm>]
        [Move, Set, Load, Store, Get, Put, Add, Add<Imm>, Sub, Mul<Imm>, Load<Two>, Jump, IfLt, IfLe, IfEq<Imm>, IfNe<Imm>];
    [Load, Store] [Load, Store, Store<u64, Imm>] [Load, Store];
    [Get] [Get] [Put] [Put];
    [Get<u64, Scattered>] [Get<u64, Scattered>] [Put<u64, Slot, Scattered>] [Put<u64, Slot, Scattered>];
    [Get] [Get] [IfLt, IfLe];
    [Item, Inner] [Item, Inner, Get, Load, Add<Imm>];
    [Sub] [Get, Put, Load, Add, Add<Imm>, Sub, Mul<Imm>, Store, IfLt];
    [Store<u64, Imm>, Global, Lea<Slot>, Load<Two>, Load<Three>, Count] [Load, Store, Store<u64, Imm>, Move, Set, Add<Imm>];
    [Load, Set] [Store<u64, Imm>, Lea<Slot>, Global, IfGe<Imm>, IfLt<Imm>, IfLe<Imm>, IfAtMost<Imm>, IfEq, IfNe];

    // Expressions on words.
    [Load, Get, Item, Add, Add<Imm>, Sub, Mul, Mul<Imm>]
        [Left<Add>, Left<Add<Imm>>, Left<Sub>, Right<Sub>, Left<Mul>, Left<Mul<Imm>>, Left<Rem<Imm>>, Left<And<Imm>>,
            Left<Shr<Imm>>, AsIndex, AsIndex<Get<u8>>, AsIndex<Get<u32>>, AsItemIndex, Stored, Placed];
    [Load, Get, Item] [Left<Mul>] [Left<Add>];
    [Mul, Mul<Imm>] [Left<Add>, Left<Add<Imm>>] [AsIndex];
    [Add, Add<Imm>] [AsIndex] [Left<Add>, Left<Add<Imm>>];
    [Load] [Left<Add>, Left<Add<Imm>>, Left<Sub>, Left<Or>, Left<AddF>, Left<SubF>, Left<MulF>] [StoredBack];
    [Get] [Left<Add>, Left<Add<Imm>>, Left<Sub>, Left<Or>, Left<AddF>, Left<SubF>, Left<MulF>] [PlacedBack];
    [Item] [Left<Add>, Left<Add<Imm>>, Left<AddF>, Left<SubF>] [ItemBack];
    [Div<Imm>] [Add, Move];

    // From one address to the next.
    [Load, Get, Item, Global] [Followed, Followed<Load<Two>>, Followed<Item>];
    [Global, Item] [Followed<Item>] [Followed<Item>, Left<Add>, Left<Mul>, Left<AddF>, Left<MulF>];
    [Item] [Item] [Followed<Item>];
    [Lea<Rows>] [Followed<Item>];
    [NilCheck] [Lea<Rows>] [Followed<Item>];
    [Load<Two>, Inner, Global<Two>]
        [Followed<Get>, Followed<Get<u8>>, Followed<Get<u32>>, Followed<Inner>, Takes<Put, 0>, Takes<Put<u8, Imm>, 0>, Fed<Get, 1>];
    [Load<Two>, Inner] [Followed<Get>] [Left<Add>, Left<Mul>, Left<AddF>, Left<MulF>];
    [Load<Two>, Inner] [Followed<Get>] [Left<MulF>] [Left<AddF>, Right<SubF>];
    [Load<Two>, Inner] [Fed<Get, 1>] [Left<Add>, Left<AddF>, Left<SubF>] [PlacedBack];

    // A test, and what follows when it fails.
    [Load, Get, Get<u64, At>, And<Imm>, Rem<Imm>] [Seen<IfEq<Imm>>, Seen<IfNe<Imm>>, Seen<IfAbove<Imm>>];
    [Load, Get, Add<Imm>] [Seen<IfLt>, Seen<IfLe>, Limit<IfLt>, Limit<IfLe>, Seen<IfEq>, Seen<IfNe>, Seen<IfBelow>];
    [Load] [Seen<IfEq<Imm>>, Seen<IfNe<Imm>>] [Load, Fed<Load, 1>, Store];
    [IfEq<Imm>, IfNe<Imm>, IfLt, IfLe, IfLt<Imm>, IfGe<Imm>, IfAbove<Imm>, IfEq8<Imm>, IfNe8<Imm>, NilCheck]
        [Move, Set, Load, Load<Two>, Get, Add<Imm>];
    [Strings<{ Cond::Eq as usize }>, Strings<{ Cond::Eq as usize }, Imm>, Strings<{ Cond::Lt as usize }>]
        [Tested<IfEq8<Imm>>, Tested<IfNe8<Imm>>];

    // The ends of loops.
    [Tick] [IfLt, IfLe, IfEq<Imm>, IfNe<Imm>, IfLt<Imm>, Jump, Load, Move, Count];
    [Add<Imm>, Add, Move] [Tick]
        [Seen<IfLt>, Seen<IfLe>, Seen<IfLt<Imm>>, Seen<IfLe<Imm>>, Seen<IfGe<Imm>>, Seen<IfGt<Imm>>, IfLt, IfNe<Imm>, Jump];
    [Add<Imm>] [Poll] [Seen<IfLt>, Seen<IfLt<Imm>>];
    [Poll] [Load, Move];
    [Add<Imm>] [Tick] [Load] [Limit<IfLt>];
    [Put, Put<u8>, Store, Move, Add, Add<Imm>, AddF] [Add<Imm>] [Tick] [Seen<IfLt>, Seen<IfLe>, Seen<IfLt<Imm>>];
    [Put, Put<u8, Imm>] [Add] [Tick] [Seen<IfLt>, Seen<IfLe>];
    [Get] [Left<Add>, Left<AddF>, Left<SubF>] [PlacedBack] [Add<Imm>] [Tick] [Seen<IfLt>, Seen<IfLt<Imm>>];
    [Get, Item] [Left<MulF>] [Get] [Left<AddF>, Left<SubF>] [PlacedBack] [Add<Imm>] [Tick] [Seen<IfLt>];
    [Get, Item] [Left<MulF>] [Left<AddF>] [Add<Imm>] [Tick] [Seen<IfLt>, Seen<IfLt<Imm>>];

    // Calls and returns.
    [Move, Set] [Move, Set] [Move, Set, Call<Direct>, Call<Method>, Call<Indirect>, CallNative];
    [Move, Set, Load, Add<Imm>, Move<Two>, Move<Three>, Lea<Slot>] [Call<Direct>, Call<Method>, Call<Indirect>, CallNative];
    [Move<Two>, Move<Three>] [Move, Set, Add<Imm>];
    [Move, Set] [Move<Two>, Move<Three>];
    [Give, Give<u8>, Give<u32>, Give<Two>, Give<Three>, Give<u64, Imm>, Give<u8, Imm>, Give<Two, Imm>, Store, Put] [Return];
    [Give, Give<u64, Imm>] [Give, Give<u8, Imm>, Give<Two, Imm>] [Return];
    [Add, Add<Imm>, Mul, Load] [Given] [Return];
    [Store, IfGe<Imm>, IfNe<Imm>] [Give] [Return];
    [IsLt] [Given<u8>] [Return];

    // Allocation, slicing and `append`.
    [New] [Seen<Store>, Seen<Store<u64, Imm>>, Charge];
    [New] [Seen<Store>, Seen<Store<u64, Imm>>] [Store];
    [Charge] [New, Charge, Move, Set];
    [Charge] [Charge] [New, Set];
    [Set] [IfLe, IfAtMost, IfAtMost<Imm>] [Lea<Part>];
    [Check] [Check, Sub, Move, Add<Imm>];
    [Add<Imm>] [Check];
    [Sub, Add<Imm>, Mul<Imm>] [Advance<Slot>, Advance<Imm>];
    [Move, Load<Three>] [Add<Imm>] [IfBelow];
    [Mul, Mul<Imm>, Add] [CopyBlock<Slot>];

    // Bytes, masks and hashes.
    [Get<u8>, Load<u8>, Get<u8, Array>, Get<u8, At>, Get<u8, Scattered>]
        [Left<Extend8>, Seen<IfEq8<Imm>>, Seen<IfNe8<Imm>>, Seen<IfEq8>, Seen<IfNe8>, Seen<IfBelow8<Imm>>, Seen<IfGe8<Imm>>];
    [Add, Add<Imm>] [AsIndex<Get<u8>>] [Seen<IfEq8<Imm>>, Seen<IfNe8<Imm>>, Seen<IfEq8>, Seen<IfNe8>];
    [Load<Two>] [Followed<Get<u8>>] [Tested<IfEq8<Imm>>, Tested<IfNe8<Imm>>];
    [Extend8] [Tested<JumpTable>];
    [Load<u8>, Get<u8>] [Left<Extend8>] [Tested<JumpTable>];
    [And, And<Imm>, Or, Xor, Xor<Imm>, Shl<Imm>, Shr<Imm>, Rotate<Imm>, Extend8, Extend32]
        [Left<Add>, Left<And>, Left<Or>, Left<Xor>, Left<And<Imm>>, Left<Shl<Imm>>, Left<Mul<Imm>>, AsIndex, Stored];
    [And] [And] [Left<Or>];
    [Add32, Add32<Imm>, Mul32<Imm>, And32, Xor32, Shl32<Imm>, Shr32<Imm>, Rotate32<Imm>]
        [Left<Add32>, Left<Add32<Imm>>, Left<And32>, Left<Or32>, Left<Xor32>, Left<Extend32>];
    [Rotate32<Imm>] [Rotate32<Imm>] [Left<Xor32>];
    [Rotate<Imm>] [Rotate<Imm>] [Left<Xor>];

    // Floating point.
    [Load, Get, Item, AddF, SubF, MulF, MulF<Imm>]
        [Left<AddF>, Left<SubF>, Right<SubF>, Left<MulF>, Left<MulF<Imm>>, Right<DivF>];
    [MulF] [Left<AddF>] [Add<Imm>] [Tick] [Seen<IfLt>, Seen<IfLt<Imm>>];
    [AddF, SubF, MulF] [Stored, Placed, Load, Get, MulF];
    [Load, Get, Item, MulF] [Left<MulF>] [Left<AddF>, Right<SubF>, Left<MulF>];
    [MulF] [MulF] [Left<AddF>];
    [Load] [Load] [Left<AddF>, Right<SubF>, Left<MulF>];

    // Arithmetic on many words.
    [MulWide, MulWide<Imm>, AddWide, AddWide<Slot>, Add, Load, Get] [MulWide, MulWide<Imm>, AddWide, AddWide<Slot>];
    [AddWide, AddWide<Slot>] [Carried, Left<Add>, Move, Put];
    [MulWide, MulWide<Imm>] [Summed] [Left<Add>];
    [MulWide, MulWide<Imm>] [Summed] [Left<Add>] [AddWide] [Left<Add>];
    [AddWide, AddWide<Slot>] [Carried] [Carried];
    [AddWide, AddWide<Slot>] [Carried] [Carried] [Carried, Left<Add>];
    [AddWide, AddWide<Slot>] [Carried] [Carried] [Carried] [Carried];
    [AddWide] [Carried] [Carried] [Carried] [Carried] [Carried] [Carried];
    [MulWide<Imm>] [MulWide<Imm>] [MulWide<Imm>];
    [SubWide] [Carried<SubWide>];
    [SubWide<Imm>] [Takes<SubWide<Imm>, 5>];
    [SubWide<Imm>] [Takes<SubWide<Imm>, 5>] [Takes<SubWide<Imm>, 5>];
    [Load] [Takes<MulWide, 3>, Takes<AddWide<Slot>, 3>];
    [Load] [Load] [Takes<AddWide<Slot>, 3>];
    [MulWide] [MulWide] [MulWide];
    [Load] [Seen<IfEq<Imm>>] [Seen<Store>];
};
