//! The offsets in a [`Machine`] of what instructions read and write.

use std::mem::offset_of;

use crate::Machine;
use crate::clock::Clock;
use crate::heap::Heap;
use crate::memory::Memory;
use crate::meters::recent::Recent;
use crate::stack::Stack;

pub const FUEL: usize = offset_of!(Machine, clock) + Clock::FUEL;
pub const ROUNDS: usize = offset_of!(Machine, clock) + Clock::ROUNDS;
pub const MEMORY_SIZE: usize = offset_of!(Machine, memory) + Memory::SIZE;
pub const MEMORY_BIAS: usize = offset_of!(Machine, memory) + Memory::BIAS;
pub const TOP: usize = offset_of!(Machine, stack) + Stack::TOP;
pub const LAST: usize = offset_of!(Machine, stack) + Stack::LAST;
pub const LIMIT: usize = offset_of!(Machine, stack) + Stack::LIMIT;
pub const HOST_LIMIT: usize = offset_of!(Machine, routines.tier.host_limit);
pub const READY: usize = offset_of!(Machine, heap) + Heap::READY;
pub const METERS: usize = offset_of!(Machine, meters.total);
pub const RECENT_START: usize = offset_of!(Machine, meters.recent) + Recent::START;
pub const RECENT_MASK: usize = offset_of!(Machine, meters.recent) + Recent::MASK;
