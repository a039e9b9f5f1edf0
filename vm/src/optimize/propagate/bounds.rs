//! Drops the check of an index that a test on the way has shown to be in range, as in `for i := 0; i < len(s); i++`.

use std::collections::VecDeque;

use super::Propagation;
use crate::lir::{Address, Arith, Body, Cond, Num, Op, Test, Value};
use crate::optimize::cells::Cells;

/// How many tests are remembered.
const REMEMBERED: usize = 4;

/// A counter that grows by no more than this would take years to overflow.
const MAX_STEP: u64 = 64;

/// A word that is less than another as unsigned numbers, while neither is written.
struct Less {
    operands: [Value; 2],
    versions: [u32; 2],
    block: usize,
}

#[derive(Default)]
pub struct Bounds {
    /// By cell, whether it only ever starts small and counts up. It is left empty where there is no loop.
    is_counter: Vec<bool>,
    tests: VecDeque<Less>,
}

impl Bounds {
    pub fn of(body: &mut Body, cells: &Cells) -> Bounds {
        let mut is_counter = vec![true; cells.count()];
        for &param in body.params.iter().chain(&body.closure) {
            is_counter[cells.range(param.into(), body.vars[param])].fill(false);
        }
        for inst in body.blocks.iter_mut().flat_map(|block| &mut block.insts) {
            if !counts(&inst.op) {
                inst.op.writes(|loc, size| is_counter[cells.range(*loc, size)].fill(false));
            }
        }
        Bounds { is_counter, tests: VecDeque::new() }
    }
}

fn counts(op: &Op) -> bool {
    match *op {
        Op::Move { dst, src: Value::Imm(start), size: 8 } => dst.offset == 0 && start <= u32::MAX.into(),
        Op::Binary { op: Arith::Add, num: Num::U64 | Num::I64, dst, a, b: Value::Imm(..=MAX_STEP) } => {
            dst.offset == 0 && a == dst.into()
        }
        _ => false,
    }
}

impl Propagation<'_> {
    /// Learns from the outcome of a comparison.
    pub(super) fn assume_order(&mut self, test: Test, holds: bool) {
        let operands = match (test.cond, holds) {
            (Cond::Lt, true) | (Cond::Ge, false) => [test.a, test.b],
            (Cond::Gt, true) | (Cond::Le, false) => [test.b, test.a],
            _ => return,
        };
        let is_counter = match operands[0] {
            Value::At(loc) if loc.offset == 0 => {
                self.cells.single(loc, 8).and_then(|cell| self.bounds.is_counter.get(cell))
            }
            _ => None,
        };
        if test.num == Num::U64 || test.num == Num::I64 && is_counter == Some(&true) {
            let versions = operands.map(|it| self.writes_to(it, 8));
            self.bounds.tests.truncate(REMEMBERED - 1);
            self.bounds.tests.push_front(Less { operands, versions, block: self.block });
        }
    }

    /// A constant bound stays, since the forms that have one are faster.
    pub(super) fn drop_check(&self, address: &mut Address) {
        let Some(index) = &mut address.index else { return };
        let value = index.value;
        index.bound.take_if(|&mut bound| {
            bound.var().is_some()
                && self.bounds.tests.iter().any(|less| {
                    less.operands == [value, bound]
                        && less.versions == less.operands.map(|it| self.writes_to(it, 8))
                        && self.reaches(less.block)
                })
        });
    }
}
