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
mod types;

use std::rc::Rc;

use cranelift_entity::EntitySet;
use hashbrown::HashMap;
use zhbox_ir::mir::Func;

use crate::lir::{self, Body};
use crate::{Fallible, Machine};
use cells::Cells;

/// How many functions may be waiting for their callees to be optimised.
const MAX_NESTING: usize = 8;

/// The most rounds of simplification.
const MAX_ROUNDS: usize = 4;

/// The most bytes of source in a callee that is lowered only to be looked at. One that has run is lowered already.
/// Each untried function on the way to it halves these.
const MAX_UNTRIED_SOURCE: u32 = 300;
const MAX_UNTRIED_SOURCE_IN_LOOP: u32 = 700;

/// What is remembered of the functions optimised so far.
#[derive(Default)]
pub struct Optimizer {
    /// `None` while a function is in progress, and if it cannot be built.
    bodies: HashMap<Func, Option<Rc<Body>>>,
    /// Those that were optimised before they had run, when nothing showed which of their calls matter.
    untried: EntitySet<Func>,
    escapes: escape::Summaries,
    /// How many functions are waiting for their callees, and how many of those are untried.
    nesting: usize,
    guesses: usize,
}

/// Which calls of a function are looked into.
#[derive(Clone, Copy, PartialEq)]
enum Calls {
    InLoops,
    All,
}

/// A first version of a function whose loops may run long, though it may never be called again.
pub fn drafted(machine: &mut Machine, mut body: Body) -> Body {
    improve(machine, &mut body, Calls::InLoops);
    hoist::hoist_invariants(&mut body);
    body
}

/// The best body of a function that has run often.
pub fn optimized(machine: &mut Machine, func: Func) -> Fallible<Body> {
    let mut body = match machine.optimizer.bodies.get(&func) {
        Some(Some(body)) if !machine.optimizer.untried.contains(func) => Body::clone(body),
        _ => Rc::unwrap_or_clone(optimize(machine, func)?),
    };
    hoist::hoist_invariants(&mut body);
    Ok(body)
}

fn optimize(machine: &mut Machine, func: Func) -> Fallible<Rc<Body>> {
    machine.optimizer.bodies.insert(func, None);
    let is_untried = !machine.routines.has_run(func);
    match is_untried {
        true => machine.optimizer.untried.insert(func),
        false => machine.optimizer.untried.remove(func),
    };
    let mut body = lir::build(machine, func)?;
    let Optimizer { nesting, guesses, .. } = machine.optimizer;
    (machine.optimizer.nesting, machine.optimizer.guesses) = (nesting + 1, guesses + usize::from(is_untried));
    improve(machine, &mut body, Calls::All);
    (machine.optimizer.nesting, machine.optimizer.guesses) = (nesting, guesses);
    let body = Rc::new(body);
    machine.optimizer.bodies.insert(func, Some(body.clone()));
    Ok(body)
}

/// The optimised body of a callee, unless it is unlikely to matter, is too far down or waits for its caller.
fn callee(machine: &mut Machine, func: Func, in_loop: bool) -> Option<Rc<Body>> {
    let span = machine.module.info(func).span;
    let most = if in_loop { MAX_UNTRIED_SOURCE_IN_LOOP } else { MAX_UNTRIED_SOURCE };
    let is_small = span.end - span.start <= most >> machine.optimizer.guesses;
    match machine.optimizer.bodies.get(&func) {
        Some(known) => known.clone(),
        None if machine.optimizer.nesting >= MAX_NESTING => None,
        None if is_small || machine.routines.has_run(func) => optimize(machine, func).ok(),
        None => None,
    }
}

fn improve(machine: &mut Machine, body: &mut Body, calls: Calls) {
    inline::inline_calls(machine, body, calls);
    for _ in 0..MAX_ROUNDS {
        let before = body.weight();
        let moved = escape::move_to_frame(machine, body, calls);
        simplify(body);
        let answered = types::answer_queries(machine, body);
        if !moved && !answered && body.weight() + before / 32 >= before {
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
