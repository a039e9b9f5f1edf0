//! The optimiser. Every pass takes time in proportion to the function, and none adds, drops or reorders
//! a charge, a tick or a panic.

mod branches;
mod cells;
mod dead;
mod escape;
mod fills;
mod fold;
mod hoist;
mod inline;
mod live;
mod propagate;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use hashbrown::HashMap;
use zhbox_ir::mir::Func;

use crate::lir::{self, Body};
use crate::{Fallible, Machine};
use cells::Cells;

/// How many functions may be waiting for their callees to be optimised.
const MAX_NESTING: usize = 8;

/// The most rounds of simplification.
const MAX_ROUNDS: usize = 4;

/// What is remembered of the functions optimised so far.
#[derive(Default)]
pub struct Optimizer {
    /// `None` while a function is in progress, and if it cannot be built.
    bodies: HashMap<Func, Option<Rc<Body>>>,
    escapes: escape::Summaries,
    nesting: usize,
}

impl Optimizer {
    pub fn knows(&self, func: Func) -> bool {
        self.bodies.contains_key(&func)
    }
}

/// The optimised body of a function. `built` is its plain one, if that is at hand.
pub fn optimized(machine: &mut Machine, func: Func, built: Option<Body>) -> Fallible<Body> {
    let mut body = match machine.optimizer.bodies.get(&func) {
        Some(Some(body)) => Body::clone(body),
        _ => Rc::unwrap_or_clone(optimize(machine, func, built)?),
    };
    hoist::hoist_invariants(&mut body);
    Ok(body)
}

fn optimize(machine: &mut Machine, func: Func, built: Option<Body>) -> Fallible<Rc<Body>> {
    machine.optimizer.bodies.insert(func, None);
    let mut body = built.map_or_else(|| lir::build(machine, func), Ok)?;
    machine.optimizer.nesting += 1;
    improve(machine, &mut body);
    machine.optimizer.nesting -= 1;
    let body = Rc::new(body);
    machine.optimizer.bodies.insert(func, Some(body.clone()));
    Ok(body)
}

/// The optimised body of a callee, unless it is too far down or waits for its caller.
fn callee(machine: &mut Machine, func: Func) -> Option<Rc<Body>> {
    match machine.optimizer.bodies.get(&func) {
        Some(known) => known.clone(),
        None if machine.optimizer.nesting >= MAX_NESTING => None,
        None => optimize(machine, func, None).ok(),
    }
}

fn improve(machine: &mut Machine, body: &mut Body) {
    inline::inline_calls(machine, body);
    for _ in 0..MAX_ROUNDS {
        let before = body.weight();
        let moved = escape::move_to_frame(machine, body);
        simplify(body);
        if !moved && body.weight() + before / 32 >= before {
            break;
        }
    }
    branches::rotate_loops(body);
    body.compact_vars();
}

fn simplify(body: &mut Body) {
    branches::thread(body);
    let cells = Cells::of(body);
    dead::sweep(body, &cells);
    let cells = Cells::of(body);
    propagate::propagate(body, &cells);
    let cells = Cells::of(body);
    dead::sweep(body, &cells);
    fills::drop_repeats(body, &cells);
    branches::thread(body);
}
