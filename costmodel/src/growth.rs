//! How .NET's `Dictionary` grows.

/// The capacities that a `Dictionary` prefers. Beyond them it searches for a prime.
const PRIMES: [u64; 72] = [
    3, 7, 11, 17, 23, 29, 37, 47, 59, 71, 89, 107, 131, 163, 197, 239, 293, 353, 431, 521, 631, 761, 919,
    1103, 1327, 1597, 1931, 2333, 2801, 3371, 4049, 4861, 5839, 7013, 8419, 10103, 12143, 14591, 17519,
    21023, 25229, 30293, 36353, 43627, 52361, 62851, 75431, 90523, 108631, 130363, 156437, 187751, 225307,
    270371, 324449, 389357, 467237, 560689, 672827, 807403, 968897, 1162687, 1395263, 1674319, 2009191,
    2411033, 2893249, 3471899, 4166287, 4999559, 5999471, 7199369,
];

/// The largest prime that is a valid length for an array.
const LARGEST_CAPACITY: u64 = 0x7FFF_FFC3;

/// The search skips a prime that is one more than a multiple of this.
const HASH_PRIME: u64 = 101;

/// The capacity of a `Dictionary` that is asked for room for `entries`. Zero means that it has no table.
/// A capacity maps to itself.
pub fn dictionary_capacity(entries: u64) -> u64 {
    if entries == 0 {
        return 0;
    }
    let listed = PRIMES.get(PRIMES.partition_point(|&prime| prime < entries)).copied();
    let suits = |&n: &u64| is_odd_prime(n) && n % HASH_PRIME != 1;
    listed.or_else(|| (entries | 1..LARGEST_CAPACITY).step_by(2).find(suits)).unwrap_or(LARGEST_CAPACITY)
}

/// The capacity that a `Dictionary` grows to when a new key finds all of its `capacity` in use. It reuses
/// the entries of deleted keys first, and never shrinks.
pub fn dictionary_grown(capacity: u64) -> u64 {
    dictionary_capacity(capacity.saturating_mul(2).max(1))
}

fn is_odd_prime(n: u64) -> bool {
    (3..=n.isqrt()).step_by(2).all(|divisor| !n.is_multiple_of(divisor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dictionary_grows_as_it_does_on_dotnet() {
        let grown = std::iter::successors(Some(0), |&capacity| Some(dictionary_grown(capacity)));
        let capacities: Vec<u64> = grown.skip(1).take(23).collect();
        assert_eq!(capacities[..8], [3, 7, 17, 37, 89, 197, 431, 919]);
        assert_eq!(capacities[20..], [11_998_949, 23_997_907, 47_995_853]);
        assert!(capacities.iter().all(|&capacity| dictionary_capacity(capacity) == capacity));
        assert_eq!(dictionary_capacity(u64::MAX), LARGEST_CAPACITY);
    }
}
