//! How a Rust function stands in for a Go function that has no body.
//!
//! A shim is `fn(&mut Machine, A, B, ...) -> Fallible<R>`. Its parameters mirror the Go ones: a number
//! for a number, `u64` for an address, a func value or a type word, `bool`, [`Str`], [`Slice`] and
//! [`Iface`]. `R` is one of those, a tuple of them, or `()`. The collector never runs during a shim.
//!
//! In a block of arguments or results, each value starts at a multiple of 8 bytes.

use crate::memory::{Iface, Memory, Slice, Str};
use crate::{Fallible, Machine};

/// A shim with its types erased. It gets the addresses of the block of arguments and that of results.
pub type Shim = fn(&mut Machine<'_>, u64, u64) -> Fallible;

/// Declares `fn $lookup(name) -> Option<Shim>` from pairs of a Go name and a Rust function.
macro_rules! shims {
    ($(#[$doc:meta])* $visibility:vis fn $lookup:ident; $($name:pat => $function:expr,)*) => {
        $(#[$doc])*
        $visibility fn $lookup(name: &str) -> Option<$crate::shim::Shim> {
            let shim: $crate::shim::Shim = match name {
                $($name => |machine, args, results| $crate::shim::Typed::call($function, machine, args, results),)*
                _ => return None,
            };
            Some(shim)
        }
    };
}
pub(crate) use shims;

/// What can be an argument or a result. Each method moves `at` past the value.
pub trait Passed: Sized {
    fn take(memory: &Memory, at: &mut u64) -> Fallible<Self>;
    fn give(self, memory: &mut Memory, at: &mut u64) -> Fallible;
}

fn advance<T>(at: &mut u64) -> u64 {
    std::mem::replace(at, *at + size_of::<T>().next_multiple_of(8) as u64)
}

macro_rules! passed_as_bytes {
    ($($ty:ty),*) => {$(
        impl Passed for $ty {
            #[inline(always)]
            fn take(memory: &Memory, at: &mut u64) -> Fallible<Self> {
                memory.read(advance::<Self>(at))
            }

            #[inline(always)]
            fn give(self, memory: &mut Memory, at: &mut u64) -> Fallible {
                memory.write(advance::<Self>(at), self)
            }
        }
    )*};
}
passed_as_bytes!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64, Str, Slice, Iface);

impl Passed for bool {
    #[inline(always)]
    fn take(memory: &Memory, at: &mut u64) -> Fallible<Self> {
        Ok(u8::take(memory, at)? != 0)
    }

    #[inline(always)]
    fn give(self, memory: &mut Memory, at: &mut u64) -> Fallible {
        u8::from(self).give(memory, at)
    }
}

/// A function whose parameters are the tuple `Args`.
pub trait Typed<'m, Args> {
    fn call(self, machine: &mut Machine<'m>, args: u64, results: u64) -> Fallible;
}

macro_rules! tuples {
    ($(($($name:ident)*))*) => {$(
        #[allow(non_snake_case, unused_variables, clippy::unused_unit)]
        impl<$($name: Passed),*> Passed for ($($name,)*) {
            #[inline(always)]
            fn take(memory: &Memory, at: &mut u64) -> Fallible<Self> {
                Ok(($($name::take(memory, at)?,)*))
            }

            #[inline(always)]
            fn give(self, memory: &mut Memory, at: &mut u64) -> Fallible {
                let ($($name,)*) = self;
                $($name.give(memory, at)?;)*
                Ok(())
            }
        }

        #[allow(non_snake_case)]
        impl<'m, Function, R: Passed, $($name: Passed),*> Typed<'m, ($($name,)*)> for Function
        where
            Function: FnOnce(&mut Machine<'m>, $($name),*) -> Fallible<R>,
        {
            #[inline(always)]
            fn call(self, machine: &mut Machine<'m>, mut args: u64, mut results: u64) -> Fallible {
                let ($($name,)*) = Passed::take(&machine.memory, &mut args)?;
                self(machine, $($name),*)?.give(&mut machine.memory, &mut results)
            }
        }
    )*};
}
tuples!(() (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F) (A B C D E F G) (A B C D E F G H));
