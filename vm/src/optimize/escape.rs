//! Moves an object into the frame if no address of it outlives the function. Its charge is another
//! instruction, and stays.

use std::rc::Rc;

use hashbrown::HashMap;
use smallvec::SmallVec;
use zhbox_ir::mir::Func;

use super::Calls;
use super::cells::Cells;
use crate::Machine;
use crate::lir::{Access, Address, Base, Body, End, Inst, Loc, Op, Target, Value, placed};

/// The largest object that is moved, and the most bytes that a frame may gain.
const MAX_OBJECT: u64 = 256;
const MAX_TOTAL: u64 = 16 << 10;

/// An address that reaches more cells than this, or goes through more calls, is taken to escape.
const MAX_REACH: usize = 96;
const MAX_CALLS: usize = 4;

/// Where the value of a cell may go.
#[derive(Clone, Copy)]
enum Flow {
    Cell(usize),
    /// To the word at this offset in a function's arguments.
    Argument(Func, u32),
    Away,
}

struct Flows {
    cells: Cells,
    from: Vec<SmallVec<[Flow; 2]>>,
}

/// What is known of the parameters of callees.
#[derive(Default)]
pub struct Summaries {
    flows: HashMap<Func, Rc<Flows>>,
    escapes: HashMap<(Func, u32), bool>,
}

/// Returns whether anything moved.
pub fn move_to_frame(machine: &mut Machine, body: &mut Body, calls: Calls) -> bool {
    let is_candidate =
        |inst: &Inst| matches!(inst.op, Op::New { size: 1..=MAX_OBJECT, count: Value::Imm(1), .. });
    if !body.insts().any(is_candidate) {
        return false;
    }
    let (flows, in_loop) = (Flows::of(body), body.in_loop());
    let mut total = 0;
    for (block, in_loop) in body.blocks.iter_mut().zip(in_loop) {
        for inst in std::mem::take(&mut block.insts) {
            if let Op::New { dst, size, .. } = inst.op
                && is_candidate(&inst)
                && (in_loop || calls == Calls::All)
                && total < MAX_TOTAL
                && flows.cells.single(dst, 8).is_some_and(|cell| !flows.escapes(machine, cell, in_loop, 0))
            {
                let object = body.vars.push(size as u32);
                let clear = Op::Move { dst: object.into(), src: Value::Imm(0), size: size as u32 };
                let point = Op::Lea { dst, of: Box::new(Address::new(Base::Frame(object), 0)) };
                block.insts.extend([clear, point].map(|op| Inst { op, origin: inst.origin }));
                total += size;
            } else {
                block.insts.push(inst);
            }
        }
    }
    total > 0
}

impl Flows {
    fn of(body: &mut Body) -> Flows {
        let cells = Cells::of(body);
        let mut flows = Flows { from: vec![SmallVec::new(); cells.count()], cells };
        for block in &mut body.blocks {
            block.insts.iter_mut().for_each(|inst| flows.note(&mut inst.op));
            if let End::Return(pieces) = &block.end {
                pieces.iter().for_each(|&(value, size)| flows.add(value, size, |_| Flow::Away));
            }
        }
        flows
    }

    fn note(&mut self, op: &mut Op) {
        match *op {
            Op::Move { dst, src, size } => {
                let targets: SmallVec<[Flow; 4]> =
                    (0..size.min(128)).step_by(8).map(|at| self.to(dst.plus(at))).collect();
                self.add(src, size, |at| targets.get(at as usize / 8).copied().unwrap_or(Flow::Away));
            }
            Op::Store { src, size, .. } => self.add(src, size, |_| Flow::Away),
            Op::Call(ref call) => {
                if let Target::Value(closure) = call.target {
                    self.add(closure, 8, |_| Flow::Away);
                }
                for (start, (value, size)) in placed(&call.args) {
                    match call.target {
                        Target::Static(func) => self.add(value, size, |at| Flow::Argument(func, start + at)),
                        Target::Native { keeps: false, .. } => {}
                        _ => self.add(value, size, |_| Flow::Away),
                    }
                }
            }
            Op::Lea { dst, .. } | Op::Advance { dst, .. } | Op::Binary { dst, .. } => {
                let target = self.to(dst);
                op.reads(&mut |access| {
                    if let Access::Read(value, 8) = access {
                        self.add(*value, 8, |_| target);
                    }
                });
            }
            // None of these passes on an address that it reads.
            Op::Load { .. } | Op::Unary { .. } | Op::Compare { .. } | Op::CompareStrings { .. } => {}
            Op::Wide { .. } | Op::SliceCheck { .. } | Op::NilCheck(_) | Op::New { .. } => {}
            Op::CopyBytes(_)
            | Op::Depth { .. }
            | Op::Charge(..)
            | Op::ChargeDynamic(..)
            | Op::Count(_)
            | Op::Tick
            | Op::Poll => {}
        }
    }

    fn to(&self, dst: Loc) -> Flow {
        self.cells.single(dst, 1).map_or(Flow::Away, Flow::Cell)
    }

    /// Notes where each word of a value goes, given its offset.
    fn add(&mut self, value: Value, size: u32, flow: impl Fn(u32) -> Flow) {
        if let (Value::At(loc), 8..) = (value, size) {
            for (cell, at) in self.cells.range(loc, size).zip((0..).step_by(8)) {
                self.from[cell].push(flow(at));
            }
        }
    }

    /// Whether an address in this cell may outlive the call. In a loop it must not outlive the iteration
    /// either, which holds if every cell that gets it is written in one place.
    fn escapes(&self, machine: &mut Machine, cell: usize, in_loop: bool, calls: usize) -> bool {
        let mut reached: SmallVec<[usize; 16]> = smallvec::smallvec![cell];
        let mut arguments: SmallVec<[(Func, u32); 4]> = SmallVec::new();
        let mut next = 0;
        while let Some(&cell) = reached.get(next) {
            if in_loop && !self.cells.is_stable(cell) || reached.len() > MAX_REACH {
                return true;
            }
            for &flow in &self.from[cell] {
                match flow {
                    Flow::Away => return true,
                    Flow::Argument(func, offset) => arguments.push((func, offset)),
                    Flow::Cell(cell) if !reached.contains(&cell) => reached.push(cell),
                    Flow::Cell(_) => {}
                }
            }
            next += 1;
        }
        arguments.into_iter().any(|(func, offset)| argument_escapes(machine, func, offset, calls + 1))
    }
}

fn argument_escapes(machine: &mut Machine, func: Func, offset: u32, calls: usize) -> bool {
    if let Some(&known) = machine.optimizer.escapes.escapes.get(&(func, offset)) {
        return known;
    }
    let Some(body) = (calls <= MAX_CALLS).then(|| super::callee(machine, func, false)).flatten() else {
        return true;
    };
    let summaries = &mut machine.optimizer.escapes;
    // A recursive call finds this.
    summaries.escapes.insert((func, offset), true);
    let flows =
        summaries.flows.entry(func).or_insert_with(|| Rc::new(Flows::of(&mut Body::clone(&body)))).clone();
    let cell = body.param_at(offset).and_then(|param| flows.cells.single(param, 8));
    let escapes = cell.is_none_or(|cell| flows.escapes(machine, cell, false, calls));
    machine.optimizer.escapes.escapes.insert((func, offset), escapes);
    escapes
}
