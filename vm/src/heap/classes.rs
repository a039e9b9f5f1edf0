//! Size classes: small objects are rounded up to one of a few sizes, and share spans.

use super::pages::PAGE;

/// The largest object that shares a span.
pub const MAX_SMALL: u64 = 32 << 10;

/// The number of [`SizeClass`]es.
pub const COUNT: usize = 2 * 80;

/// An object size, and whether the objects may hold pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeClass(u32);

impl SizeClass {
    /// The class for 1 to [`MAX_SMALL`] bytes. Sizes step by 8 up to 128, and then by an eighth.
    #[inline]
    pub fn of(size: u64, has_pointers: bool) -> SizeClass {
        let last = size as u32 - 1;
        let rank = if last < 128 { last / 8 } else { 8 * last.ilog2() - 48 + (last >> (last.ilog2() - 3)) };
        SizeClass(2 * rank + u32::from(has_pointers))
    }

    /// Less than [`COUNT`].
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn size(self) -> u64 {
        let rank = u64::from(self.0 / 2);
        if rank < 16 { 8 * (rank + 1) } else { (rank % 8 + 9) << (rank / 8 + 2) }
    }

    pub fn has_pointers(self) -> bool {
        self.0 % 2 == 1
    }

    /// The length of a span of this class.
    pub fn pages(self) -> u64 {
        (8 * self.size()).max(MAX_SMALL).div_ceil(PAGE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_has_a_class_that_wastes_little() {
        for size in 1..=MAX_SMALL {
            let class = SizeClass::of(size, true);
            assert!(class.index() < COUNT);
            assert!((size..size + (size / 8).max(8)).contains(&class.size()), "{size}");
        }
    }
}
