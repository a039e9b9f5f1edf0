//! The two meters, and what `testing.AllocsPerRun` makes of them.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

/// A reading of both meters, or the difference between two. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cost {
    /// The objects that go2cs's `AllocationCounter` sees.
    pub counted: u64,
    /// The bytes that `GC.GetAllocatedBytesForCurrentThread` sees, which include uncounted objects.
    pub bytes: u64,
}

/// What go2cs's `testing.AllocsPerRun` returns, with its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AllocsPerRun {
    /// Counted objects. It is zero only if no byte was allocated.
    Objects(u64),
    /// Bytes, which stand in when something was allocated and nothing counted.
    Bytes(u64),
}

impl Cost {
    /// Nothing.
    pub const ZERO: Cost = Cost { counted: 0, bytes: 0 };

    /// This cost, paid `n` times.
    #[inline]
    pub fn times(self, n: u64) -> Cost {
        Cost { counted: self.counted.saturating_mul(n), bytes: self.bytes.saturating_mul(n) }
    }

    /// One of `n` equal shares, rounded down. There is none if `n` is zero.
    pub fn per(self, n: u64) -> Option<Cost> {
        Some(Cost { counted: self.counted.checked_div(n)?, bytes: self.bytes / n })
    }

    /// This total over `from` runs, as a total over `to` runs, rounded down.
    pub fn rescaled(self, from: u64, to: u64) -> Cost {
        let scale = |total: u64| {
            u64::try_from(u128::from(total) * u128::from(to) / u128::from(from.max(1))).unwrap_or(u64::MAX)
        };
        Cost { counted: scale(self.counted), bytes: scale(self.bytes) }
    }

    /// What `testing.AllocsPerRun` reports if this is the total over `runs`.
    pub fn allocs_per_run(self, runs: u64) -> AllocsPerRun {
        match self.per(runs) {
            Some(run) if self.counted > 0 => AllocsPerRun::Objects(run.counted.max(1)),
            Some(run) if self.bytes > 0 => AllocsPerRun::Bytes(run.bytes.max(1)),
            _ => AllocsPerRun::Objects(0),
        }
    }
}

impl AllocsPerRun {
    /// The number that the test sees.
    pub fn value(self) -> u64 {
        let (AllocsPerRun::Objects(value) | AllocsPerRun::Bytes(value)) = self;
        value
    }
}

impl Add for Cost {
    type Output = Cost;

    #[inline]
    fn add(self, other: Cost) -> Cost {
        Cost {
            counted: self.counted.saturating_add(other.counted),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }
}

impl AddAssign for Cost {
    #[inline]
    fn add_assign(&mut self, other: Cost) {
        *self = *self + other;
    }
}

impl Sub for Cost {
    type Output = Cost;

    fn sub(self, other: Cost) -> Cost {
        Cost {
            counted: self.counted.saturating_sub(other.counted),
            bytes: self.bytes.saturating_sub(other.bytes),
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Cost>>(costs: I) -> Cost {
        costs.fold(Cost::ZERO, Cost::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allocs_per_run_falls_back_to_bytes_and_never_rounds_to_zero() {
        let report = |counted, bytes| Cost { counted, bytes }.allocs_per_run(100);
        assert_eq!(report(0, 0), AllocsPerRun::Objects(0));
        assert_eq!(report(1599, 163_200), AllocsPerRun::Objects(15));
        assert_eq!(report(1, 24), AllocsPerRun::Objects(1));
        assert_eq!(report(0, 8800), AllocsPerRun::Bytes(88));
        assert_eq!(report(0, 24), AllocsPerRun::Bytes(1));
    }
}
