//! The order of blocks, and what follows from it.

use cranelift_entity::EntitySet;
use smallvec::{SmallVec, smallvec};

use super::{Base, Body, End, Inst, Op, Var};

impl End {
    /// The blocks that may run next. The one that is best placed next comes last.
    pub fn successors(&self) -> SmallVec<[usize; 2]> {
        match self {
            End::Goto(next) => smallvec![*next],
            End::Branch { then, otherwise, .. } | End::Tick { then, otherwise } => {
                smallvec![*otherwise, *then]
            }
            End::Switch { cases, otherwise, .. } => {
                cases.iter().map(|case| case.1).chain([*otherwise]).collect()
            }
            End::Return(_) | End::Unreachable => SmallVec::new(),
        }
    }

    pub fn retarget(&mut self, mut to: impl FnMut(usize) -> usize) {
        match self {
            End::Goto(next) => *next = to(*next),
            End::Branch { then, otherwise, .. } | End::Tick { then, otherwise } => {
                (*then, *otherwise) = (to(*then), to(*otherwise))
            }
            End::Switch { cases, otherwise, .. } => {
                cases.iter_mut().for_each(|case| case.1 = to(case.1));
                *otherwise = to(*otherwise);
            }
            End::Return(_) | End::Unreachable => {}
        }
    }
}

impl Body {
    /// Drops the blocks that cannot run, and puts the rest in reverse postorder. Then only a loop jumps
    /// backwards. Every pass but this one needs that order.
    pub fn sort_blocks(&mut self) {
        if self.blocks.len() == 1 {
            return;
        }
        let order = self.postorder(self.recover.into_iter().chain([0]));
        let mut position = vec![0; self.blocks.len()];
        order.iter().rev().enumerate().for_each(|(index, &block)| position[block] = index);
        self.blocks = order.iter().rev().map(|&block| std::mem::take(&mut self.blocks[block])).collect();
        self.blocks.iter_mut().for_each(|block| block.end.retarget(|old| position[old]));
        self.recover = self.recover.map(|old| position[old]);
    }

    fn postorder(&self, roots: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut seen = vec![false; self.blocks.len()];
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut work: Vec<_> = roots.map(|root| (root, false)).collect();
        work.reverse();
        while let Some((block, finished)) = work.pop() {
            if finished {
                order.push(block);
            } else if !std::mem::replace(&mut seen[block], true) {
                work.push((block, true));
                let mut next = self.blocks[block].end.successors();
                // A block that panics goes out of the way.
                next.sort_by_key(|&next| !matches!(self.blocks[next].end, End::Unreachable));
                work.extend(next.into_iter().rev().map(|next| (next, false)));
            }
        }
        order
    }

    /// For each block, the number of ways into it.
    pub fn entries(&self) -> Vec<u32> {
        let mut entries = vec![0; self.blocks.len()];
        let jumps = self.blocks.iter().flat_map(|block| block.end.successors());
        jumps.chain(self.recover).chain([0]).for_each(|to| entries[to] += 1);
        entries
    }

    /// For each block, the last block that jumps back to it, if any does.
    pub fn loop_ends(&self) -> Vec<Option<usize>> {
        let mut ends = vec![None; self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            block
                .end
                .successors()
                .into_iter()
                .filter(|&to| to <= index)
                .for_each(|to| ends[to] = Some(index));
        }
        ends
    }

    /// For each block, whether it lies between the head of a loop and its end.
    pub fn in_loop(&self) -> Vec<bool> {
        let ends = self.loop_ends().into_iter().enumerate();
        ends.scan(None, |last, (index, end)| {
            *last = end.max(*last);
            Some(Some(index) <= *last)
        })
        .collect()
    }

    /// The variables that may be read or written where no instruction says so.
    pub fn pinned(&mut self) -> EntitySet<Var> {
        let mut pinned = self.addressed();
        pinned.extend(self.recovered());
        pinned
    }

    /// The variables whose address is taken.
    pub fn addressed(&self) -> EntitySet<Var> {
        let frame_of = |inst: &Inst| match inst.op.address()?.base {
            Base::Frame(var) => Some(var),
            Base::Pointer(_) => None,
        };
        let mut addressed = EntitySet::new();
        addressed.extend(self.insts().filter_map(frame_of));
        addressed
    }

    /// The variables that may be read after a recovery, some of them more than once.
    pub fn recovered(&mut self) -> Vec<Var> {
        let mut vars = Vec::new();
        for block in self.recover.map_or(Vec::new(), |recover| self.postorder([recover].into_iter())) {
            self.blocks[block].visit(|mut access| vars.extend(access.var().copied()));
        }
        vars
    }

    /// The blocks in the order that their code should lie. Those that seldom run come last, so that the
    /// others follow one another without a jump. Such a block panics, or allocates or calls on a detour.
    pub fn layout(&self) -> Vec<usize> {
        let mut is_cold: Vec<_> =
            self.blocks.iter().map(|block| matches!(block.end, End::Unreachable)).collect();
        for (index, block) in self.blocks.iter().enumerate() {
            if let End::Branch { then, otherwise, .. } = block.end {
                let (detour, rest) = (then.min(otherwise), then.max(otherwise));
                is_cold[detour] |= detour > index
                    && matches!(self.blocks[detour].end, End::Goto(next) if next == rest)
                    && self.blocks[detour]
                        .insts
                        .iter()
                        .any(|inst| matches!(inst.op, Op::New { .. } | Op::Call(_)));
            }
        }
        let mut order: Vec<_> = (0..self.blocks.len()).collect();
        order[1..].sort_by_key(|&block| is_cold[block]);
        order
    }
}
