//! The intrinsics that the replacement packages need, by topic.

use crate::memory::Str;
use crate::shim::shims;
use crate::{Fallible, Machine};

/// What the shims of one machine remember.
#[derive(Default)]
pub struct State {}

shims! {
    /// The shim for the Go function of this name.
    pub fn find;
    "internal/bytealg.IndexByteString" => index_byte,
}

fn index_byte(machine: &mut Machine, text: Str, byte: u8) -> Fallible<i64> {
    Ok(machine.memory.str(text)?.iter().position(|&each| each == byte).map_or(-1, |at| at as i64))
}
