//! What a program is told of the world outside: the time, random bytes and its process's number.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::memory::Slice;
use crate::shim::shims;
use crate::{Fallible, Machine, Trap, World};

shims! {
    pub(super) fn find;
    "runtime.whichWorld" => world,
    "runtime.hostClocks" => clocks,
    "runtime.hostRandom" => random,
    "runtime.hostSleep" => sleep,
}

/// How long a run waits before it looks at its limits again.
const MOMENT: Duration = Duration::from_millis(20);

/// When a machine was made.
pub(super) struct Start(Instant);

impl Default for Start {
    fn default() -> Self {
        Start(Instant::now())
    }
}

impl Machine<'_> {
    /// Repeats an attempt, which may wait as long as it is told, until it succeeds or patience runs out.
    pub(super) fn wait_for<T>(
        &mut self,
        patience: Duration,
        mut attempt: impl FnMut(&mut Self, Duration) -> Fallible<Option<T>>,
    ) -> Fallible<Option<T>> {
        let start = Instant::now();
        loop {
            self.check_limits()?;
            let result = attempt(self, patience.saturating_sub(start.elapsed()).min(MOMENT))?;
            if result.is_some() || start.elapsed() >= patience {
                return Ok(result);
            }
        }
    }
}

fn world(machine: &mut Machine) -> Fallible<(bool, u64)> {
    Ok(match machine.config.world {
        World::Host => (true, std::process::id().into()),
        World::Virtual { identity } => (false, identity),
    })
}

fn clocks(machine: &mut Machine) -> Fallible<(u64, u64)> {
    let wall = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Ok((wall.as_nanos() as u64, machine.shims.start.0.elapsed().as_nanos() as u64))
}

fn random(machine: &mut Machine, buffer: Slice) -> Fallible {
    getrandom::fill(machine.memory.bytes_mut(buffer.data, buffer.len)?)
        .map_err(|error| Trap::Unsupported(format!("a host without randomness ({error})").into()))
}

fn sleep(machine: &mut Machine, nanos: u64) -> Fallible {
    let doze = |_: &mut Machine, moment| {
        std::thread::sleep(moment);
        Ok(None::<()>)
    };
    machine.wait_for(Duration::from_nanos(nanos), doze).map(drop)
}
