//! The limits on input. Past one, the program is refused with an error that names it.

/// The most bytes in one source file.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// The deepest syntax tree. Each operator of a chain such as `a + b + c` counts as a level.
pub const MAX_NESTING: u32 = 10_000;

/// The longest chain of package-level declarations in which each needs the next.
pub const MAX_DECLARATION_DEPTH: usize = 10_000;

/// The most bits in an integer constant, as in gc.
pub const MAX_INTEGER_BITS: u64 = 512;

/// The largest binary exponent of a floating-point constant, as in gc.
pub const MAX_FLOAT_EXPONENT: i64 = i32::MAX as i64;

/// The most characters in a numeric literal, as in gc.
pub const MAX_LITERAL_BYTES: usize = 10_000;

/// The most bytes in a string constant.
pub const MAX_STRING_BYTES: usize = 256 << 20;

/// The most bytes in an element of a channel, as in gc.
pub const MAX_CHANNEL_ELEM_BYTES: u64 = (1 << 16) - 1;

/// The most embedded types that the search for a member passes before it ignores generic ones.
pub const MAX_EMBEDDED_INSTANCES: usize = 5_000;

/// The deepest nesting of generic instances inside one value.
pub const MAX_INSTANTIATION_DEPTH: usize = 500;

/// The longest name of a type. Generic code can double one at each call, so a longer one is cut off, not refused.
pub const MAX_TYPE_NAME_BYTES: usize = 1 << 20;

/// Runs one level of a recursion whose depth the input decides, on a new stack segment if need be.
#[inline]
pub fn with_stack<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}
