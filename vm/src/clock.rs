//! Ticks: the guest's measure of time, and its budget until the next preemption.

/// The ticks between two preemptions.
const QUANTUM: i64 = 20_000;

/// The rounds between two polls.
const ROUNDS: i64 = 1 << 16;

#[derive(Clone, Copy)]
pub struct Clock {
    fuel: i64,
    /// What the count will be when the fuel runs out.
    granted: i64,
    /// The rounds that loops which make no ticks may still take, before a look at the run's limits.
    rounds: i64,
}

impl Clock {
    pub const FUEL: usize = std::mem::offset_of!(Clock, fuel);
    pub const ROUNDS: usize = std::mem::offset_of!(Clock, rounds);

    pub const START: Clock = Clock { fuel: QUANTUM, granted: QUANTUM, rounds: ROUNDS };

    /// A clock that never preempts.
    pub const ENDLESS: Clock = Clock { fuel: i64::MAX, granted: i64::MAX, rounds: ROUNDS };

    /// Advances, unless that would overrun the budget.
    pub fn spend(&mut self, ticks: i64) -> bool {
        let left = self.fuel - ticks;
        if left >= 0 {
            self.fuel = left;
        }
        left >= 0
    }

    pub fn polled(&mut self) {
        self.rounds = ROUNDS;
    }

    pub fn refuel(&mut self) {
        self.fuel += QUANTUM;
        self.granted += QUANTUM;
    }

    pub fn ticks(self) -> i64 {
        self.granted - self.fuel
    }
}
