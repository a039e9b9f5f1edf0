//! Inlining of small functions. Each copy keeps its own [`Scope`], its tick and its count, so stacks,
//! bills and the clock stay as they were.

use std::rc::Rc;

use cranelift_entity::{EntityRef, EntitySet};
use hashbrown::HashSet;
use zhbox_ir::mir::Func;

use super::Calls;
use crate::Machine;
use crate::lir::{
    Access, Block, Body, Call, End, Inst, Loc, Op, Origin, Scope, Target, Value, Var, padded, placed,
};

/// The heaviest callee that is inlined, outside a loop and inside one.
const MAX_WEIGHT: [usize; 2] = [64, 128];

/// The same for one that has never run.
const MAX_UNTRIED_WEIGHT: [usize; 2] = [24, 64];

/// A function with more bytes of source than this is not even optimised to be weighed.
const MAX_SOURCE: u32 = 1500;

/// The most bytes of variables that a callee may bring.
const MAX_FRAME: u32 = 1024;

/// A caller may grow by this much, and by as much again as it weighs.
const GROWTH: usize = 1000;

pub fn inline_calls(machine: &mut Machine, body: &mut Body, calls: Calls) {
    let (in_loop, pinned) = (body.in_loop(), body.pinned());
    let mut budget = GROWTH + body.weight();
    for (index, in_loop) in in_loop.into_iter().enumerate() {
        let block = &mut body.blocks[index];
        let is_cold = matches!(block.end, End::Unreachable) || calls == Calls::InLoops && !in_loop;
        if is_cold || !block.insts.iter().any(|inst| callee_of(inst).is_some()) {
            continue;
        }
        let Block { insts, end } = std::mem::take(block);
        let mut current = index;
        for inst in insts {
            if let Some((func, call)) = callee_of(&inst)
                && let Some(callee) =
                    candidate(machine, body, func, call, in_loop).filter(|it| it.weight() <= budget)
            {
                budget -= callee.weight();
                current = Inlining::new(body, &callee, inst.origin).splice(current, func, call, &pinned);
            } else {
                body.blocks[current].insts.push(inst);
            }
        }
        body.blocks[current].end = end;
    }
    let mut needed = HashSet::new();
    body.needs.retain(|&need| needed.insert(need));
    body.sort_blocks();
}

fn callee_of(inst: &Inst) -> Option<(Func, &Call)> {
    match &inst.op {
        Op::Call(call) if let Target::Static(func) = call.target => Some((func, call)),
        _ => None,
    }
}

fn candidate(
    machine: &mut Machine,
    caller: &Body,
    func: Func,
    call: &Call,
    in_loop: bool,
) -> Option<Rc<Body>> {
    let span = machine.module.info(func).span;
    if span.end - span.start > MAX_SOURCE {
        return None;
    }
    let callee = super::callee(machine, func, in_loop)?;
    let calls_go =
        |inst: &Inst| matches!(&inst.op, Op::Call(call) if !matches!(call.target, Target::Native { .. }));
    let most = if machine.routines.has_run(func) { MAX_WEIGHT } else { MAX_UNTRIED_WEIGHT };
    let fits = callee.weight() <= most[usize::from(in_loop)]
        && !callee.traits.needs_frame
        && callee.recover.is_none()
        && callee.closure.is_none()
        && callee.vars.values().sum::<u32>() <= MAX_FRAME
        // A function reached through `go:linkname` may be declared otherwise than it is called.
        && callee.params_size() == call.args.iter().map(|piece| padded(piece.1)).sum()
        && callee.results_size == call.results.map_or(0, |results| results.1)
        // `recover` looks through a wrapper's frame, and must not look through the callee's.
        && !(caller.traits.is_wrapper && callee.insts().any(calls_go));
    fits.then_some(callee)
}

struct Inlining<'a> {
    body: &'a mut Body,
    callee: &'a Body,
    at: Origin,
    /// What each variable of the callee becomes.
    vars: Vec<Var>,
    first_scope: u32,
}

impl<'a> Inlining<'a> {
    fn new(body: &'a mut Body, callee: &'a Body, at: Origin) -> Self {
        let first_scope = body.scopes.len() as u32;
        let shifted = |origin: Origin| Origin { scope: origin.scope + first_scope, ..origin };
        body.scopes.extend(
            callee
                .scopes
                .iter()
                .map(|scope| Scope { caller: Some(scope.caller.map_or(at, shifted)), ..*scope }),
        );
        body.needs.extend(&callee.needs);
        let vars = callee.vars.values().map(|&size| body.vars.push(size)).collect();
        Inlining { body, callee, at, vars, first_scope }
    }

    /// Continues block `current` with the callee, and returns the block that follows it.
    fn splice(mut self, current: usize, func: Func, call: &Call, pinned: &EntitySet<Var>) -> usize {
        let mut blocks = self.callee.blocks.clone();
        let mut entry = self.bind(call, &mut blocks, pinned);
        entry.extend(self.callee.traits.ticks.then_some(Op::Tick));
        entry.extend(self.callee.traits.counted.then_some(Op::Count(func)));
        self.body.blocks[current].insts.extend(entry.into_iter().map(|op| Inst { op, origin: self.at }));

        let first = self.body.blocks.len();
        let (after, departures) = (first + blocks.len(), self.departures());
        for block in &mut blocks {
            block.visit(|mut access| access.var().into_iter().for_each(|var| *var = self.vars[var.index()]));
            block.insts.iter_mut().for_each(|inst| inst.origin.scope += self.first_scope);
            block.end.retarget(|to| first + to);
            if let End::Return(pieces) = &block.end {
                if let Some((dst, _)) = call.results {
                    let moves =
                        placed(pieces).map(|(at, (src, size))| Op::Move { dst: dst.plus(at), src, size });
                    block.insts.extend(moves.map(|op| Inst { op, origin: self.at }));
                }
                block.insts.extend(departures.iter().cloned());
                block.end = End::Goto(after);
            }
        }
        if let [Block { insts, end: End::Goto(to) }] = &mut blocks[..]
            && *to == after
        {
            self.body.blocks[current].insts.append(insts);
            return current;
        }
        self.body.blocks[current].end = End::Goto(first);
        self.body.blocks.extend(blocks.into_iter().chain([Block::default()]));
        after
    }

    /// Clears the variables that pointers may reach. The collector takes those to live as long as their frame, which
    /// is now the caller's.
    fn departures(&self) -> Vec<Inst> {
        let clear = |var: Var| {
            let (dst, size) = (self.vars[var.index()].into(), self.callee.vars[var]);
            Inst { op: Op::Move { dst, src: Value::Imm(0), size }, origin: self.at }
        };
        self.callee
            .addressed()
            .iter()
            .filter(|&var| self.callee.vars[var] as usize >= size_of::<u64>())
            .map(clear)
            .collect()
    }

    /// The moves that pass the arguments. A parameter that the callee only reads becomes the caller's
    /// variable, if nothing can change that meanwhile.
    fn bind(&mut self, call: &Call, blocks: &mut [Block], pinned: &EntitySet<Var>) -> Vec<Op> {
        let mut changed = EntitySet::new();
        for block in blocks {
            block.visit(|access| {
                if let Access::Write(Loc { var, .. }, _) | Access::Pin(var) = access {
                    changed.insert(*var);
                }
            });
        }
        let mut args = placed(&call.args).peekable();
        let (mut moves, mut start) = (Vec::new(), 0);
        for &param in &self.callee.params {
            let whole = self.callee.vars[param];
            while let Some((at, (src, size))) = args.next_if(|&(at, _)| at < start + whole) {
                match src {
                    Value::At(Loc { var, offset: 0 })
                        if size == whole
                            && !changed.contains(param)
                            && !pinned.contains(var)
                            && call.results.is_none_or(|(dst, _)| dst.var != var) =>
                    {
                        self.vars[param.index()] = var
                    }
                    _ => {
                        let dst = Loc { var: self.vars[param.index()], offset: at - start };
                        moves.push(Op::Move { dst, src, size: size.min(whole - dst.offset) })
                    }
                }
            }
            start += padded(whole);
        }
        moves
    }
}
