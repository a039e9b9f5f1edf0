//! Whether anything may read a word of a variable after a call. Few programs ask, so it is searched for on demand.

use std::cell::RefCell;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use crate::lir::{Access, Block, Loc, Value, Var};

/// A body's blocks.
#[derive(Default)]
pub struct Paths {
    blocks: RefCell<Vec<Block>>,
    /// The number of each block's last instruction.
    block_ends: Vec<u32>,
    recover: Option<usize>,
    /// By the number of a call, and a word's variable and offset.
    answers: RefCell<HashMap<(u32, Var, u32), bool>>,
}

impl Paths {
    pub fn new(blocks: Vec<Block>, block_ends: Vec<u32>, recover: Option<usize>) -> Paths {
        Paths { blocks: blocks.into(), block_ends, recover, answers: RefCell::default() }
    }

    /// Whether the call with this number, or anything after it, may read what some bytes of a variable hold.
    pub fn may_read(&self, now: u32, var: Var, bytes: &Range<u32>) -> bool {
        *self
            .answers
            .borrow_mut()
            .entry((now, var, bytes.start))
            .or_insert_with(|| self.search(now, var, bytes))
    }

    fn search(&self, now: u32, var: Var, bytes: &Range<u32>) -> bool {
        let (mut blocks, own) = (self.blocks.borrow_mut(), self.block_ends.partition_point(|&end| end < now));
        let call = blocks[own].insts.len() - (self.block_ends[own] - now) as usize;
        // The call may be over, so what it writes counts as held.
        let mut pending = vec![(own, call), (own, call + 1)];
        pending.extend(self.recover.map(|block| (block, 0)));
        let mut seen = HashSet::new();
        'paths: while let Some((index, first)) = pending.pop() {
            let (block, mut uses) =
                (&mut blocks[index], Uses { var, bytes, is_read: false, is_replaced: false });
            for inst in &mut block.insts[first..] {
                inst.op.visit(|access| uses.note(&access));
                if uses.is_read {
                    return true;
                } else if uses.is_replaced {
                    continue 'paths;
                }
            }
            block.end.visit(|access| uses.note(&access));
            if uses.is_read {
                return true;
            }
            pending
                .extend(block.end.successors().into_iter().filter(|&to| seen.insert(to)).map(|to| (to, 0)));
        }
        false
    }
}

/// What has been done to some bytes of a variable.
struct Uses<'a> {
    var: Var,
    bytes: &'a Range<u32>,
    is_read: bool,
    is_replaced: bool,
}

impl Uses<'_> {
    fn note(&mut self, access: &Access) {
        let Range { start, end } = *self.bytes;
        match *access {
            Access::Read(&mut Value::At(Loc { var, offset }), size) if var == self.var => {
                self.is_read |= offset < end && start < offset + size;
            }
            Access::Write(&mut Loc { var, offset }, size) if var == self.var => {
                self.is_replaced |= offset <= start && end <= offset + size;
            }
            _ => {}
        }
    }
}
