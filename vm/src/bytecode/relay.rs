//! What one instruction of a run hands to the next in the processor's registers.
//!
//! Which operand is fed, and whether a store is left out, follow from the run's type. So once a handler is
//! compiled, none of the tests here is left in it.

use super::units::{Unit, Words};
use super::{Cx, Flow, Handler, Instr, Slot, Step, handler};

/// How an instruction of a run is tied to those before it. A word counts from the start of its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tie {
    None,
    /// The operand at this word is the slot that was written last.
    Fed(usize),
    /// The same, and nothing else reads that value, so it need not be stored.
    Takes(usize),
    /// It takes the value at this word, and stores it in the place that was loaded last.
    PutsBack(usize),
}

#[derive(Default)]
pub struct Relay {
    /// What the run last wrote to a slot, and how many bytes that is.
    value: Words,
    size: u32,
    /// Whether the slot really holds it.
    is_stored: bool,
    /// The operand of the running instruction that names that slot.
    fed: Option<*const Slot>,
    /// Whether the next instruction takes the result of the running one.
    pub is_taken: bool,
    /// The place that the run last loaded, and whether the running instruction stores there.
    pub loaded: *mut u8,
    pub puts_back: bool,
}

impl Relay {
    /// A slot's `size` bytes, if they are at hand. If not, the frame holds them.
    #[inline(always)]
    pub unsafe fn value_of(&self, slot: &Slot, size: u32, fp: *mut u8) -> Option<Words> {
        if self.fed != Some(slot) {
            return None;
        } else if size > self.size {
            unsafe { self.spill(fp) };
        }
        (size <= self.size).then_some(self.value)
    }

    /// Notes the new value of a slot, and returns whether it must be stored.
    #[inline(always)]
    pub fn hold<U: Unit>(&mut self, value: U) -> bool {
        let size = size_of::<U>();
        let fits = size <= size_of::<Words>();
        (self.value, self.size) = (value.words(), if fits { size as u32 } else { 0 });
        self.is_stored = !(fits && self.is_taken);
        self.is_stored
    }

    /// After a store through an address, which may have reached the slot.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.size = 0;
    }

    /// Makes the store that was left out, for code that reads the frame.
    #[inline(always)]
    pub unsafe fn spill(&self, fp: *mut u8) {
        if let (Some(slot), false) = (self.fed, self.is_stored) {
            let bytes = bytemuck::bytes_of(&self.value);
            unsafe {
                fp.add((*slot).0 as usize).copy_from_nonoverlapping(bytes.as_ptr(), self.size as usize)
            };
        }
    }
}

macro_rules! tied {
    ($($name:ident),*) => {$(
        /// An instruction with the [`Tie`] of this name.
        pub struct $name<I, const WORD: usize>(I);

        impl<I: Instr, const WORD: usize> Step for $name<I, WORD> {
            const TIE: Tie = Tie::$name(WORD);
            const FIRST: Handler = handler::<I>;

            #[inline(always)]
            unsafe fn step(cx: &mut Cx, is_taken: bool) -> Flow {
                unsafe {
                    cx.relay.fed = Some(cx.ip.add(size_of::<Handler>()).cast::<Slot>().add(WORD));
                    cx.relay.puts_back = matches!(Self::TIE, Tie::PutsBack(_));
                    I::step(cx, is_taken)?;
                }
                (cx.relay.fed, cx.relay.puts_back) = (None, false);
                Ok(())
            }
        }
    )*};
}
tied!(Fed, Takes, PutsBack);
