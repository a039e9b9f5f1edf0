//! The forms that an operand can take.

use super::{Cpu, Exit, Flow, encoded};
use crate::Fault;
use crate::bytecode::registers;
use crate::lir::{Arith, Cond, Num};
use crate::memory::{BASE, SLACK};
use crate::stack::Record;

/// The longest value that one instruction copies, in words.
pub const MAX_WORDS: usize = 4;

/// The greatest offset of a [`Field`].
pub const MAX_OFFSET: u64 = SLACK - 8 * MAX_WORDS as u64;

/// The length of a sequence whose index is known to be in range.
pub const UNBOUNDED: u64 = u64::MAX;

/// A value as words, or as one shorter number.
pub type Unit<C> = [<C as crate::lir::arith::Alu>::Word; MAX_WORDS];

encoded! {
    /// Bytes in the frame.
    pub struct Slot(pub u32);

    /// A constant. As a value of several words, it is zero.
    #[repr(packed(4))]
    pub struct Imm(pub u64);

    /// Bytes in the block that the caller gave for results.
    pub struct Out(pub u32);

    /// Bytes at an offset in guest memory that was checked while translating.
    pub struct Static(pub Imm);

    /// Bytes a little way behind a pointer, so that one check of it serves for all its fields.
    pub struct Field {
        pub base: Slot,
        pub offset: u32,
    }

    /// Bytes in an element of a sequence.
    pub struct Element<Of, S, I = Slot> {
        pub of: Of,
        pub index: I,
        pub spacing: S,
    }

    /// A sequence whose length is the word after its address.
    pub struct Header(pub Slot);

    /// A sequence whose length lies elsewhere.
    pub struct Apart<B, L> {
        pub base: B,
        pub len: L,
    }

    /// The bytes are a whole element.
    pub struct Whole;

    /// The bytes are part of an element.
    pub struct Strided {
        pub stride: Imm,
        pub offset: Imm,
    }

    /// Bytes in an element of an array that lies wholly in the frame.
    pub struct Row {
        pub first: Slot,
        pub index: Slot,
        pub len: u32,
        pub stride: u32,
    }
}

/// A number: a [`Slot`] or an [`Imm`].
pub trait Operand: Copy {
    /// Its `size` bytes, zero-extended.
    unsafe fn get<C: Cpu>(self, cpu: &mut C, size: u32) -> C::Word;
}

impl Operand for Slot {
    #[inline(always)]
    unsafe fn get<C: Cpu>(self, cpu: &mut C, size: u32) -> C::Word {
        cpu.get(self, size)
    }
}

impl Operand for Imm {
    #[inline(always)]
    unsafe fn get<C: Cpu>(self, cpu: &mut C, _: u32) -> C::Word {
        cpu.constant(self.0)
    }
}

impl Slot {
    /// The host's address of it.
    #[inline(always)]
    pub(super) fn at<C: Cpu>(self, cpu: &mut C) -> C::Pointer {
        let frame = cpu.frame();
        cpu.offset(frame, self.0 as usize)
    }

    #[inline(always)]
    fn word(self, index: usize) -> Slot {
        Slot(self.0 + 8 * index as u32)
    }
}

/// Storage.
pub trait Place: Copy {
    /// The host's address of its `size` bytes, after every check.
    unsafe fn locate<C: Cpu>(&self, cpu: &mut C, size: u32) -> Flow<C::Pointer>;

    /// The guest's address of it, after the check of an index.
    #[inline(always)]
    unsafe fn address<C: Cpu>(&self, cpu: &mut C) -> Flow<C::Word> {
        let (host, memory) = (self.locate(cpu, 0)?, cpu.memory());
        let (host, memory) = (cpu.address(host), cpu.address(memory));
        let offset = cpu.arith(Arith::Sub, Num::U64, host, memory);
        Ok(cpu.plus(offset, BASE))
    }

    #[inline(always)]
    unsafe fn load<C: Cpu>(&self, cpu: &mut C, size: u32) -> Flow<Unit<C>> {
        let (from, mut unit) = (self.locate(cpu, size)?, [cpu.constant(0); MAX_WORDS]);
        for index in words(size) {
            unit[index] = cpu.field(from, 8 * index, size.min(8));
        }
        Ok(unit)
    }

    #[inline(always)]
    unsafe fn store<C: Cpu>(&self, cpu: &mut C, size: u32, unit: Unit<C>) -> Flow {
        let first = self.locate(cpu, size)?;
        for index in words(size) {
            let to = cpu.offset(first, 8 * index);
            cpu.store(to, size.min(8), unit[index]);
        }
        Ok(())
    }
}

#[inline(always)]
fn words(size: u32) -> std::ops::Range<usize> {
    0..size.div_ceil(8) as usize
}

/// The host's address of the byte `past` a guest's address, if that address is in guest memory.
#[inline(always)]
pub(super) unsafe fn contain<C: Cpu>(cpu: &mut C, address: C::Word, past: u32) -> Flow<C::Pointer> {
    let host = cpu.checked(
        &[address],
        #[inline(always)]
        |cpu| {
            let machine = cpu.machine();
            let bias = cpu.field(machine, registers::MEMORY_BIAS, 8);
            let offset = cpu.arith(Arith::Add, Num::U64, address, bias);
            let size = cpu.field(machine, registers::MEMORY_SIZE, 8);
            let is_inside = cpu.test(Cond::Lt, Num::U64, offset, size);
            cpu.require(is_inside, |known| {
                Exit::Fault(Fault::Nil((known.word)(address).wrapping_add(past.into())))
            })?;
            let memory = cpu.memory();
            Ok(cpu.advance(memory, offset))
        },
    )?;
    Ok(cpu.offset(host, past as usize))
}

#[inline(always)]
fn check_index<C: Cpu>(cpu: &mut C, index: C::Word, len: C::Word) -> Flow {
    if cpu.is_constant(len, UNBOUNDED) {
        return Ok(());
    }
    let is_in_range = cpu.test(Cond::Lt, Num::U64, index, len);
    cpu.require(is_in_range, |known| {
        Exit::Fault(Fault::Index { index: (known.word)(index), len: (known.word)(len) })
    })
}

impl Place for Slot {
    #[inline(always)]
    unsafe fn locate<C: Cpu>(&self, cpu: &mut C, _: u32) -> Flow<C::Pointer> {
        Ok(self.at(cpu))
    }

    #[inline(always)]
    unsafe fn load<C: Cpu>(&self, cpu: &mut C, size: u32) -> Flow<Unit<C>> {
        let mut unit = [cpu.constant(0); MAX_WORDS];
        for index in words(size) {
            unit[index] = cpu.get(self.word(index), size.min(8));
        }
        Ok(unit)
    }

    #[inline(always)]
    unsafe fn store<C: Cpu>(&self, cpu: &mut C, size: u32, unit: Unit<C>) -> Flow {
        for index in words(size) {
            cpu.set(self.word(index), size.min(8), unit[index]);
        }
        Ok(())
    }
}

impl Place for Out {
    #[inline(always)]
    unsafe fn locate<C: Cpu>(&self, cpu: &mut C, _: u32) -> Flow<C::Pointer> {
        let record = cpu.record();
        let results = cpu.pointer_field(record, std::mem::offset_of!(Record, results));
        Ok(cpu.offset(results, self.0 as usize))
    }
}

impl Place for Static {
    #[inline(always)]
    unsafe fn locate<C: Cpu>(&self, cpu: &mut C, _: u32) -> Flow<C::Pointer> {
        let (memory, offset) = (cpu.memory(), self.0.get(cpu, 8));
        Ok(cpu.advance(memory, offset))
    }
}

impl Place for Field {
    #[inline(always)]
    unsafe fn locate<C: Cpu>(&self, cpu: &mut C, _: u32) -> Flow<C::Pointer> {
        let base = cpu.get(self.base, 8);
        contain(cpu, base, self.offset)
    }
}

impl<Of: Sequence, S: Spacing, I: Operand> Element<Of, S, I> {
    /// The address and the length of the sequence, and the index.
    #[inline(always)]
    unsafe fn operands<C: Cpu>(&self, cpu: &mut C) -> [C::Word; 3] {
        let [base, len] = self.of.extent(cpu);
        [base, len, self.index.get(cpu, 8)]
    }
}

impl Strided {
    /// The guest's address of the bytes, after the check of the index.
    #[inline(always)]
    fn resolve<C: Cpu>(self, cpu: &mut C, [base, len, index]: [C::Word; 3]) -> Flow<C::Word> {
        check_index(cpu, index, len)?;
        let skipped = cpu.times(index, self.stride.0);
        let element = cpu.arith(Arith::Add, Num::U64, base, skipped);
        Ok(cpu.plus(element, self.offset.0))
    }
}

impl<Of: Sequence, S: Spacing, I: Operand> Place for Element<Of, S, I> {
    #[inline(always)]
    unsafe fn locate<C: Cpu>(&self, cpu: &mut C, size: u32) -> Flow<C::Pointer> {
        let (operands @ [base, len, index], spacing) = (self.operands(cpu), self.spacing.of(size));
        let words = [base, len, index, cpu.constant(spacing.stride.0), cpu.constant(spacing.offset.0)];
        cpu.checked(
            &words,
            #[inline(always)]
            |cpu| {
                let address = spacing.resolve(cpu, operands)?;
                contain(cpu, address, 0)
            },
        )
    }

    #[inline(always)]
    unsafe fn address<C: Cpu>(&self, cpu: &mut C) -> Flow<C::Word> {
        let operands = self.operands(cpu);
        self.spacing.of(0).resolve(cpu, operands)
    }
}

impl Place for Row {
    #[inline(always)]
    unsafe fn locate<C: Cpu>(&self, cpu: &mut C, _: u32) -> Flow<C::Pointer> {
        let (index, len) = (cpu.get(self.index, 8), cpu.constant(self.len.into()));
        check_index(cpu, index, len)?;
        let (first, skipped) = (self.first.at(cpu), cpu.times(index, self.stride.into()));
        Ok(cpu.advance(first, skipped))
    }
}

/// What an [`Element`] is of.
pub trait Sequence: Copy {
    /// Its address and its length.
    unsafe fn extent<C: Cpu>(self, cpu: &mut C) -> [C::Word; 2];
}

impl Sequence for Header {
    #[inline(always)]
    unsafe fn extent<C: Cpu>(self, cpu: &mut C) -> [C::Word; 2] {
        Apart { base: self.0, len: self.0.word(1) }.extent(cpu)
    }
}

impl<B: Operand, L: Operand> Sequence for Apart<B, L> {
    #[inline(always)]
    unsafe fn extent<C: Cpu>(self, cpu: &mut C) -> [C::Word; 2] {
        [self.base.get(cpu, 8), self.len.get(cpu, 8)]
    }
}

/// Where the bytes of an [`Element`] lie.
pub trait Spacing: Copy {
    fn of(self, size: u32) -> Strided;
}

impl Spacing for Whole {
    #[inline(always)]
    fn of(self, size: u32) -> Strided {
        Strided { stride: Imm(size.into()), offset: Imm(0) }
    }
}

impl Spacing for Strided {
    #[inline(always)]
    fn of(self, _: u32) -> Strided {
        self
    }
}

/// What a value can be copied from: a place or a constant.
pub trait Input: Copy {
    unsafe fn read<C: Cpu>(&self, cpu: &mut C, size: u32) -> Flow<Unit<C>>;
}

impl<P: Place> Input for P {
    #[inline(always)]
    unsafe fn read<C: Cpu>(&self, cpu: &mut C, size: u32) -> Flow<Unit<C>> {
        self.load(cpu, size)
    }
}

impl Input for Imm {
    #[inline(always)]
    unsafe fn read<C: Cpu>(&self, cpu: &mut C, size: u32) -> Flow<Unit<C>> {
        Ok([cpu.constant(if size <= 8 { self.0 } else { 0 }); MAX_WORDS])
    }
}
