//! The forms that an operand can take.

use super::{Cx, Exit, Flow, packed};
use crate::memory::BASE;

packed! {
    /// Bytes in the frame.
    pub struct Slot(pub u32);

    /// A constant. As a value of several words, it is zero.
    pub struct Imm(pub u64);

    /// Bytes in the block that the caller gave for results.
    pub struct Out(pub u32);

    /// Bytes at an address that was checked while translating.
    pub struct Static(pub *mut u8);

    /// Bytes behind a pointer. `bias` is their offset less [`BASE`].
    pub struct Field {
        pub base: Slot,
        pub bias: u64,
    }

    /// Bytes in an element behind a pointer.
    pub struct Element<B, L> {
        pub base: B,
        pub index: Slot,
        pub len: L,
        pub stride: u64,
        pub bias: u64,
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
    unsafe fn get(self, cx: &Cx, size: u32) -> u64;
}

impl Operand for Slot {
    #[inline(always)]
    unsafe fn get(self, cx: &Cx, size: u32) -> u64 {
        let at = cx.fp.wrapping_add(self.0 as usize);
        unsafe {
            match size {
                1 => u8::load(at).into(),
                2 => u16::load(at).into(),
                4 => u32::load(at).into(),
                _ => u64::load(at),
            }
        }
    }
}

impl Operand for Imm {
    #[inline(always)]
    unsafe fn get(self, _: &Cx, _: u32) -> u64 {
        self.0
    }
}

impl Slot {
    /// Stores the low `size` bytes of a word.
    #[inline(always)]
    pub(super) unsafe fn set(self, cx: &mut Cx, size: u32, bits: u64) {
        cx.wrote = self.0;
        let at = cx.fp.wrapping_add(self.0 as usize);
        unsafe {
            match size {
                1 => (bits as u8).store(at),
                2 => (bits as u16).store(at),
                4 => (bits as u32).store(at),
                _ => bits.store(at),
            }
        }
    }
}

/// Storage.
pub trait Place: Copy {
    /// The host's address of it, after every check.
    unsafe fn locate(self, cx: &mut Cx) -> Flow<*mut u8>;

    /// The guest's address of it, after the check of an index.
    #[inline(always)]
    unsafe fn address(self, cx: &mut Cx) -> Flow<u64> {
        Ok((unsafe { self.locate(cx)? } as u64).wrapping_sub(cx.mem as u64).wrapping_add(BASE))
    }
}

impl Cx {
    #[inline(always)]
    fn contain(&mut self, offset: u64) -> Flow<*mut u8> {
        if offset < self.vm().memory.size() {
            Ok(self.mem.wrapping_add(offset as usize))
        } else {
            Err(self.exit(Exit::Nil(offset.wrapping_add(BASE))))
        }
    }

    #[inline(always)]
    fn in_range(&mut self, index: u64, len: u64) -> Flow<u64> {
        if index < len { Ok(index) } else { Err(self.exit(Exit::Index { index, len })) }
    }
}

impl Place for Slot {
    #[inline(always)]
    unsafe fn locate(self, cx: &mut Cx) -> Flow<*mut u8> {
        cx.wrote = self.0;
        Ok(cx.fp.wrapping_add(self.0 as usize))
    }
}

impl Place for Out {
    #[inline(always)]
    unsafe fn locate(self, cx: &mut Cx) -> Flow<*mut u8> {
        Ok(unsafe { (*cx.vm().stack.top).results.wrapping_add(self.0 as usize) })
    }
}

impl Place for Static {
    #[inline(always)]
    unsafe fn locate(self, _: &mut Cx) -> Flow<*mut u8> {
        Ok(self.0)
    }
}

impl Place for Field {
    #[inline(always)]
    unsafe fn locate(self, cx: &mut Cx) -> Flow<*mut u8> {
        cx.contain(unsafe { self.base.get(cx, 8) }.wrapping_add(self.bias))
    }
}

impl<B: Operand, L: Operand> Element<B, L> {
    #[inline(always)]
    unsafe fn offset(self, cx: &mut Cx) -> Flow<u64> {
        unsafe {
            let index = cx.in_range(self.index.get(cx, 8), self.len.get(cx, 8))?;
            Ok(index.wrapping_mul(self.stride).wrapping_add(self.base.get(cx, 8).wrapping_add(self.bias)))
        }
    }
}

impl<B: Operand, L: Operand> Place for Element<B, L> {
    #[inline(always)]
    unsafe fn locate(self, cx: &mut Cx) -> Flow<*mut u8> {
        let offset = unsafe { self.offset(cx)? };
        cx.contain(offset)
    }

    #[inline(always)]
    unsafe fn address(self, cx: &mut Cx) -> Flow<u64> {
        Ok(unsafe { self.offset(cx)? }.wrapping_add(BASE))
    }
}

impl Place for Row {
    #[inline(always)]
    unsafe fn locate(self, cx: &mut Cx) -> Flow<*mut u8> {
        let index = cx.in_range(unsafe { self.index.get(cx, 8) }, self.len.into())?;
        Ok(cx.fp.wrapping_add(self.first.0 as usize + index as usize * self.stride as usize))
    }
}

/// What a value can be copied from: a place or a constant.
pub trait Input: Copy {
    unsafe fn read<U: Unit>(self, cx: &mut Cx) -> Flow<U>;
}

impl<P: Place> Input for P {
    #[inline(always)]
    unsafe fn read<U: Unit>(self, cx: &mut Cx) -> Flow<U> {
        unsafe { Ok(U::load(self.locate(cx)?)) }
    }
}

impl Input for Imm {
    #[inline(always)]
    unsafe fn read<U: Unit>(self, _: &mut Cx) -> Flow<U> {
        Ok(U::from_bits(self.0))
    }
}

/// As many bytes as one instruction copies.
pub trait Unit: Copy {
    fn from_bits(bits: u64) -> Self;
    unsafe fn load(at: *const u8) -> Self;
    unsafe fn store(self, at: *mut u8);
}

macro_rules! scalar_units {
    ($($ty:ty),*) => {$(
        impl Unit for $ty {
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                bits as $ty
            }

            #[inline(always)]
            unsafe fn load(at: *const u8) -> Self {
                unsafe { at.cast::<Self>().read_unaligned() }
            }

            #[inline(always)]
            unsafe fn store(self, at: *mut u8) {
                unsafe { at.cast::<Self>().write_unaligned(self) }
            }
        }
    )*};
}
scalar_units!(u8, u16, u32, u64);

/// A word, and then more.
#[derive(Clone, Copy)]
pub struct More<U>(u64, U);

pub type Two = More<u64>;
pub type Three = More<Two>;
pub type Four = More<Three>;

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Unaligned(u64);

impl<U: Unit> Unit for More<U> {
    #[inline(always)]
    fn from_bits(_: u64) -> Self {
        More(0, U::from_bits(0))
    }

    /// The read is volatile so that it stays one word wide. A wider one would stall on the stores that
    /// have just made the value.
    #[inline(always)]
    unsafe fn load(at: *const u8) -> Self {
        unsafe { More(at.cast::<Unaligned>().read_volatile().0, U::load(at.add(8))) }
    }

    #[inline(always)]
    unsafe fn store(self, at: *mut u8) {
        unsafe {
            self.0.store(at);
            self.1.store(at.add(8));
        }
    }
}
