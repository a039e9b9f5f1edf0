//! The forms that an operand can take.

use super::units::{Two, Unit, Words};
use super::{Cx, Flow, encoded};

use crate::Fault;
use crate::memory::BASE;

encoded! {
    /// Bytes in the frame.
    pub struct Slot(pub u32);

    /// A constant. As a value of several words, it is zero.
    #[repr(packed(4))]
    pub struct Imm(pub u64);

    /// Bytes in the block that the caller gave for results.
    pub struct Out(pub u32);

    /// Bytes at an address that was checked while translating.
    #[repr(packed(4))]
    pub struct Static(pub *mut u8);

    /// Bytes behind a pointer. `bias` is their offset less [`BASE`].
    pub struct Field {
        pub base: Slot,
        pub bias: Imm,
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

    /// The bytes are part of an element. `bias` is their offset in it less [`BASE`].
    pub struct Strided {
        pub stride: Imm,
        pub bias: Imm,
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
    unsafe fn get(&self, cx: &Cx, size: u32) -> u64;
}

impl Operand for Slot {
    #[inline(always)]
    unsafe fn get(&self, cx: &Cx, size: u32) -> u64 {
        unsafe {
            match size {
                1 => self.value::<u8>(cx).into(),
                2 => self.value::<u16>(cx).into(),
                4 => self.value::<u32>(cx).into(),
                _ => self.value(cx),
            }
        }
    }
}

impl Operand for Imm {
    #[inline(always)]
    unsafe fn get(&self, _: &Cx, _: u32) -> u64 {
        self.0
    }
}

impl Slot {
    /// The host's address of it.
    #[inline(always)]
    pub(super) fn at(self, cx: &Cx) -> *mut u8 {
        cx.fp.wrapping_add(self.0 as usize)
    }

    #[inline(always)]
    unsafe fn value<U: Unit>(&self, cx: &Cx) -> U {
        match unsafe { cx.relay.value_of(self, size_of::<U>() as u32, cx.fp) } {
            Some(words) => U::from_words(words),
            None => unsafe { U::load(self.at(cx)) },
        }
    }

    #[inline(always)]
    unsafe fn assign<U: Unit>(self, cx: &mut Cx, value: U) {
        if cx.relay.hold(value) {
            unsafe { value.store(self.at(cx)) }
        }
    }

    /// Stores the low `size` bytes of a word.
    #[inline(always)]
    pub(super) unsafe fn set(self, cx: &mut Cx, size: u32, bits: u64) {
        unsafe {
            match size {
                1 => self.assign(cx, bits as u8),
                2 => self.assign(cx, bits as u16),
                4 => self.assign(cx, bits as u32),
                _ => self.assign(cx, bits),
            }
        }
    }
}

/// Storage.
pub trait Place: Copy {
    /// The host's address of its `size` bytes, after every check.
    unsafe fn locate(&self, cx: &mut Cx, size: usize) -> Flow<*mut u8>;

    /// The guest's address of it, after the check of an index.
    #[inline(always)]
    unsafe fn address(&self, cx: &mut Cx) -> Flow<u64> {
        Ok((unsafe { self.locate(cx, 0)? } as u64).wrapping_sub(cx.mem as u64).wrapping_add(BASE))
    }

    #[inline(always)]
    unsafe fn load<U: Unit>(&self, cx: &mut Cx) -> Flow<U> {
        unsafe {
            cx.relay.loaded = self.locate(cx, size_of::<U>())?;
            Ok(U::load(cx.relay.loaded))
        }
    }

    #[inline(always)]
    unsafe fn store<U: Unit>(&self, cx: &mut Cx, value: U) -> Flow {
        unsafe {
            value.store(if cx.relay.puts_back { cx.relay.loaded } else { self.locate(cx, size_of::<U>())? })
        };
        cx.relay.forget();
        Ok(())
    }
}

impl Cx {
    #[inline(always)]
    pub(super) fn contain(&mut self, offset: u64) -> Flow<*mut u8> {
        if offset < self.vm().memory.size() {
            Ok(self.mem.wrapping_add(offset as usize))
        } else {
            Err(self.fault(Fault::Nil(offset.wrapping_add(BASE))))
        }
    }

    #[inline(always)]
    fn in_range(&mut self, index: u64, len: u64) -> Flow<u64> {
        if index < len { Ok(index) } else { Err(self.fault(Fault::Index { index, len })) }
    }
}

impl Place for Slot {
    #[inline(always)]
    unsafe fn locate(&self, cx: &mut Cx, _: usize) -> Flow<*mut u8> {
        Ok(self.at(cx))
    }

    #[inline(always)]
    unsafe fn load<U: Unit>(&self, cx: &mut Cx) -> Flow<U> {
        Ok(unsafe { self.value(cx) })
    }

    #[inline(always)]
    unsafe fn store<U: Unit>(&self, cx: &mut Cx, value: U) -> Flow {
        unsafe { self.assign(cx, value) };
        Ok(())
    }
}

impl Place for Out {
    #[inline(always)]
    unsafe fn locate(&self, cx: &mut Cx, _: usize) -> Flow<*mut u8> {
        Ok(unsafe { (*cx.vm().stack.top).results.wrapping_add(self.0 as usize) })
    }
}

impl Place for Static {
    #[inline(always)]
    unsafe fn locate(&self, _: &mut Cx, _: usize) -> Flow<*mut u8> {
        Ok(self.0)
    }
}

impl Place for Field {
    #[inline(always)]
    unsafe fn locate(&self, cx: &mut Cx, _: usize) -> Flow<*mut u8> {
        cx.contain(unsafe { self.base.get(cx, 8) }.wrapping_add(self.bias.0))
    }
}

impl<Of: Sequence, S: Spacing, I: Operand> Element<Of, S, I> {
    #[inline(always)]
    unsafe fn offset(&self, cx: &mut Cx, size: usize) -> Flow<u64> {
        let ([base, len], index) = unsafe { (self.of.extent(cx), self.index.get(cx, 8)) };
        let Strided { stride, bias } = self.spacing.of(size);
        Ok(cx.in_range(index, len)?.wrapping_mul(stride.0).wrapping_add(base).wrapping_add(bias.0))
    }
}

impl<Of: Sequence, S: Spacing, I: Operand> Place for Element<Of, S, I> {
    #[inline(always)]
    unsafe fn locate(&self, cx: &mut Cx, size: usize) -> Flow<*mut u8> {
        let offset = unsafe { self.offset(cx, size)? };
        cx.contain(offset)
    }

    #[inline(always)]
    unsafe fn address(&self, cx: &mut Cx) -> Flow<u64> {
        Ok(unsafe { self.offset(cx, 0)? }.wrapping_add(BASE))
    }
}

impl Place for Row {
    #[inline(always)]
    unsafe fn locate(&self, cx: &mut Cx, _: usize) -> Flow<*mut u8> {
        let index = cx.in_range(unsafe { self.index.get(cx, 8) }, self.len.into())?;
        Ok(self.first.at(cx).wrapping_add(index as usize * self.stride as usize))
    }
}

/// What an [`Element`] is of.
pub trait Sequence: Copy {
    /// Its address and its length.
    unsafe fn extent(&self, cx: &Cx) -> Words;
}

impl Sequence for Header {
    #[inline(always)]
    unsafe fn extent(&self, cx: &Cx) -> Words {
        unsafe { self.0.value::<Two>(cx).words() }
    }
}

impl<B: Operand, L: Operand> Sequence for Apart<B, L> {
    #[inline(always)]
    unsafe fn extent(&self, cx: &Cx) -> Words {
        unsafe { [self.base.get(cx, 8), self.len.get(cx, 8)] }
    }
}

/// Where the bytes of an [`Element`] lie.
pub trait Spacing: Copy {
    fn of(self, size: usize) -> Strided;
}

impl Spacing for Whole {
    #[inline(always)]
    fn of(self, size: usize) -> Strided {
        Strided { stride: Imm(size as u64), bias: Imm(BASE.wrapping_neg()) }
    }
}

impl Spacing for Strided {
    #[inline(always)]
    fn of(self, _: usize) -> Strided {
        self
    }
}

/// What a value can be copied from: a place or a constant.
pub trait Input: Copy {
    unsafe fn read<U: Unit>(&self, cx: &mut Cx) -> Flow<U>;
}

impl<P: Place> Input for P {
    #[inline(always)]
    unsafe fn read<U: Unit>(&self, cx: &mut Cx) -> Flow<U> {
        unsafe { self.load(cx) }
    }
}

impl Input for Imm {
    #[inline(always)]
    unsafe fn read<U: Unit>(&self, _: &mut Cx) -> Flow<U> {
        Ok(U::from_words([if size_of::<U>() <= 8 { self.0 } else { 0 }, 0]))
    }
}
