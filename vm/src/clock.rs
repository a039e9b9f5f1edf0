//! Ticks: the guest's measure of time, and its budget until the next preemption.

/// The ticks between two preemptions.
const QUANTUM: i64 = 20_000;

#[derive(Clone, Copy)]
pub struct Clock {
    fuel: i64,
    /// What the count will be when the fuel runs out.
    granted: i64,
    /// The rounds of loops that make no ticks, modulo the interval between polls.
    rounds: u16,
}

impl Clock {
    pub const START: Clock = Clock { fuel: QUANTUM, granted: QUANTUM, rounds: 0 };

    /// A clock that never preempts.
    pub const ENDLESS: Clock = Clock { fuel: i64::MAX, granted: i64::MAX, rounds: 0 };

    /// Advances, unless that would overrun the budget.
    #[inline(always)]
    pub fn spend(&mut self, ticks: i64) -> bool {
        let left = self.fuel - ticks;
        if left >= 0 {
            self.fuel = left;
        }
        left >= 0
    }

    /// Counts a round that is no tick. Now and then, it is time to look at the run's limits.
    #[inline(always)]
    pub fn should_poll(&mut self) -> bool {
        self.rounds = self.rounds.wrapping_add(1);
        self.rounds == 0
    }

    pub fn refuel(&mut self) {
        self.fuel += QUANTUM;
        self.granted += QUANTUM;
    }

    pub fn ticks(self) -> i64 {
        self.granted - self.fuel
    }
}
