//! A function under construction.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use zhbox_frontend::Span;

use crate::mir::{Block, BlockData, Func, Function, Terminator};

/// The blocks so far, and where the next instruction goes.
pub(crate) struct Code {
    pub func: Func,
    pub function: Function,
    /// The source that instructions are now attributed to.
    pub span: Span,
    pub(super) current: Block,
    /// Blocks in the order that they were entered, which is the order that they are laid out in.
    pub(super) order: Vec<Block>,
}

impl Code {
    pub fn new(func: Func, span: Span) -> Self {
        let mut function = Function::default();
        let entry = function.blocks.push(BlockData { insts: Vec::new(), end: Terminator::Unreachable });
        Code { func, function, span, current: entry, order: vec![entry] }
    }

    /// Drops all that has been emitted, and goes on in the entry block. The signature stays.
    pub fn start_again(&mut self) {
        self.order.truncate(1);
        self.current = self.order[0];
        self.function.blocks[self.current].insts.clear();
        self.function.recover = None;
    }

    /// Drops the blocks that nothing reaches and numbers the rest in source order.
    pub fn finish(self) -> Function {
        let Code { mut function, order, .. } = self;
        let mut reached = SecondaryMap::<Block, bool>::new();
        let mut pending: Vec<Block> = function.recover.into_iter().chain([order[0]]).collect();
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                pending.extend(function.blocks[block].end.successors());
            }
        }
        let mut blocks = PrimaryMap::new();
        let mut renamed = SecondaryMap::with_default(order[0]);
        for block in order.into_iter().filter(|&block| reached[block]) {
            let emptied = BlockData { insts: Vec::new(), end: Terminator::Unreachable };
            renamed[block] = blocks.push(std::mem::replace(&mut function.blocks[block], emptied));
        }
        for block in blocks.values_mut() {
            match &mut block.end {
                Terminator::Goto(next) => *next = renamed[*next],
                Terminator::If { then, otherwise, .. } => {
                    (*then, *otherwise) = (renamed[*then], renamed[*otherwise])
                }
                Terminator::Switch { cases, otherwise, .. } => {
                    cases
                        .iter_mut()
                        .map(|case| &mut case.1)
                        .chain([otherwise])
                        .for_each(|to| *to = renamed[*to]);
                }
                Terminator::Return(_) | Terminator::Unreachable => {}
            }
        }
        Function { blocks, recover: function.recover.map(|block| renamed[block]), ..function }
    }
}
