//! The steps that instructions are made of.

use super::control::{Case, Label, Profiled};
use super::services::Service;
use super::{Exit, Flow, Slot};
use crate::lir::arith::Alu;
use crate::lir::{Arith, Num};

/// The values behind a [`Cpu`]'s words and pointers. Only the interpreter has them.
pub struct Known<C: Cpu> {
    pub word: fn(C::Word) -> u64,
    pub pointer: fn(C::Pointer) -> *mut u8,
}

/// Something that takes an instruction's steps, or writes them down. A size is 1, 2, 4 or 8 bytes.
///
/// Both leave the same bytes in guest memory wherever an instruction can exit. The collector reads dead slots
/// too, so otherwise the moment at which native code arrives would show in addresses and finalizers.
///
/// # Safety
/// The `unsafe` methods have the contract of [`Instr::run`](super::Instr::run).
pub trait Cpu: Alu + Sized {
    /// An address of the host's.
    type Pointer: Copy;

    fn machine(&mut self) -> Self::Pointer;
    /// The start of guest memory.
    fn memory(&mut self) -> Self::Pointer;
    fn frame(&mut self) -> Self::Pointer;
    /// The [`Record`](crate::stack::Record) of the call that made the frame.
    fn record(&mut self) -> Self::Pointer;
    /// The address of the next instruction, after one of this length.
    fn following(&mut self, length: usize) -> Self::Pointer;
    /// The same, as a number.
    fn following_address(&mut self, length: usize) -> Self::Word;
    /// The values that lie in the code after an instruction of this length.
    unsafe fn trailing<'a, T>(&mut self, length: usize, count: u32) -> &'a [T];
    fn pointer<T>(&mut self, pointer: *const T) -> Self::Pointer;
    fn advance(&mut self, pointer: Self::Pointer, bytes: Self::Word) -> Self::Pointer;
    fn address(&mut self, pointer: Self::Pointer) -> Self::Word;

    unsafe fn get(&mut self, slot: Slot, size: u32) -> Self::Word;
    unsafe fn set(&mut self, slot: Slot, size: u32, value: Self::Word);
    unsafe fn load(&mut self, from: Self::Pointer, size: u32) -> Self::Word;
    unsafe fn store(&mut self, to: Self::Pointer, size: u32, value: Self::Word);
    unsafe fn load_pointer(&mut self, from: Self::Pointer) -> Self::Pointer;
    unsafe fn store_pointer(&mut self, to: Self::Pointer, value: Self::Pointer);

    /// Exits unless a test holds. Native code has the interpreter run the instruction again, and do that.
    fn require(&mut self, holds: Self::Word, exit: impl FnOnce(Known<Self>) -> Exit) -> Flow;

    /// Whether a word is known to be this constant before the code runs.
    #[inline(always)]
    fn is_constant(&self, _word: Self::Word, _bits: u64) -> bool {
        false
    }

    /// What `check` makes of some words, such as a guest's address. An earlier answer for the same words may serve.
    fn checked(
        &mut self,
        words: &[Self::Word],
        check: impl FnOnce(&mut Self) -> Flow<Self::Pointer>,
    ) -> Flow<Self::Pointer>;

    fn jump(&mut self, to: Label) -> Flow;
    fn jump_if(&mut self, holds: Self::Word, to: Label) -> Flow;
    /// Jumps to the label at an index, or to the last if there is none.
    unsafe fn jump_table(&mut self, index: Self::Word, labels: &[Label]) -> Flow;
    fn jump_search(&mut self, value: Self::Word, sorted: &[Case], otherwise: Label) -> Flow;

    /// Runs a routine whose record has been pushed, in the frame at `window`.
    unsafe fn call(&mut self, routine: Self::Pointer, window: Self::Pointer) -> Flow;
    unsafe fn finish(&mut self) -> Flow;
    /// Goes on in native code, if the function has any and is not running it yet.
    unsafe fn accelerate(&mut self, function: Profiled) -> Flow;
    unsafe fn serve<S: Service>(&mut self, service: &S) -> Flow;
    /// Takes the `usual` steps if a test holds, which leave the frame alone, and else serves.
    unsafe fn serve_unless<S: Service>(
        &mut self,
        holds: Self::Word,
        service: &S,
        usual: impl FnOnce(&mut Self),
    ) -> Flow;

    #[inline(always)]
    fn offset(&mut self, pointer: Self::Pointer, bytes: usize) -> Self::Pointer {
        let bytes = self.constant(bytes as u64);
        self.advance(pointer, bytes)
    }

    /// The address of the machine's field at an offset.
    #[inline(always)]
    fn register(&mut self, offset: usize) -> Self::Pointer {
        let machine = self.machine();
        self.offset(machine, offset)
    }

    #[inline(always)]
    unsafe fn field(&mut self, of: Self::Pointer, offset: usize, size: u32) -> Self::Word {
        let field = self.offset(of, offset);
        self.load(field, size)
    }

    #[inline(always)]
    unsafe fn pointer_field(&mut self, of: Self::Pointer, offset: usize) -> Self::Pointer {
        let field = self.offset(of, offset);
        self.load_pointer(field)
    }

    /// Adds to the word at an offset.
    #[inline(always)]
    unsafe fn increase(&mut self, of: Self::Pointer, offset: usize, amount: Self::Word) {
        let field = self.offset(of, offset);
        let word = self.load(field, 8);
        let sum = self.arith(Arith::Add, Num::U64, word, amount);
        self.store(field, 8, sum);
    }

    #[inline(always)]
    fn plus(&mut self, word: Self::Word, amount: u64) -> Self::Word {
        let amount = self.constant(amount);
        self.arith(Arith::Add, Num::U64, word, amount)
    }

    #[inline(always)]
    fn times(&mut self, word: Self::Word, factor: u64) -> Self::Word {
        let factor = self.constant(factor);
        self.arith(Arith::Mul, Num::U64, word, factor)
    }
}
