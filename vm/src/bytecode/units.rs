//! The sizes of value that one instruction can copy.

/// The first bytes of a value.
pub type Words = [u64; 2];

/// As many bytes as one instruction copies.
pub trait Unit: Copy {
    /// Any further bytes are zero.
    fn from_words(words: Words) -> Self;
    fn words(self) -> Words;
    unsafe fn load(at: *const u8) -> Self;
    unsafe fn store(self, at: *mut u8);
}

macro_rules! scalar_units {
    ($($ty:ty),*) => {$(
        impl Unit for $ty {
            #[inline(always)]
            fn from_words([first, _]: Words) -> Self {
                first as $ty
            }

            #[inline(always)]
            fn words(self) -> Words {
                [self.into(), 0]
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
    fn from_words([first, second]: Words) -> Self {
        More(first, U::from_words([second, 0]))
    }

    #[inline(always)]
    fn words(self) -> Words {
        [self.0, self.1.words()[0]]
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
