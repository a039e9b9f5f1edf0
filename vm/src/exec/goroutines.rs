//! Making and switching stacks. Which goroutine runs when is up to package `runtime`.

use crate::stack::{FIRST_SEGMENT, Stack};
use crate::{Fallible, Machine, Stop};

impl Machine<'_> {
    /// The number of a new stack, which will call this func value when it is switched to.
    pub(crate) fn new_stack(&mut self, entry: u64) -> Fallible<u64> {
        let number = match self.idle.pop() {
            Some(number) => number,
            None => {
                self.parked.push(Some(Stack::new(&mut self.memory, &mut self.heap, FIRST_SEGMENT)?));
                self.parked.len() - 1
            }
        };
        let creator = self.running;
        self.swap_stack(number)?;
        // What an earlier goroutine left would pass for the variables that this one has yet to set.
        self.memory.clear(self.memory.address_of(self.stack.fp), FIRST_SEGMENT)?;
        let zeros = self.memory.zeros();
        let started = self.tail_call(entry, zeros, zeros);
        self.swap_stack(creator)?;
        started.map(|()| number as u64)
    }

    #[inline]
    pub(crate) fn switch(&mut self, next: u64) -> Fallible {
        if next as usize != self.running {
            self.switch_bills(next as usize);
            self.stack.meters = self.meters.total;
            self.swap_stack(next as usize)?;
            self.meters.total = self.stack.meters;
        }
        Ok(())
    }

    /// Switches, and frees the stack that was running.
    pub(crate) fn exit_to(&mut self, next: u64) -> Fallible {
        let ended = self.running;
        self.switch(next)?;
        self.abandon_bills(ended);
        if let Some(stack) = &mut self.parked[ended] {
            stack.restart(&self.memory);
            self.idle.push(ended);
        }
        Ok(())
    }

    #[inline]
    fn swap_stack(&mut self, next: usize) -> Fallible {
        let Some(Some(stack)) = self.parked.get_mut(next).map(Option::take) else {
            return Err(Stop::Unsupported("switching to a stack that does not exist".into()).into());
        };
        self.parked[self.running] = Some(std::mem::replace(&mut self.stack, stack));
        self.running = next;
        Ok(())
    }
}
