//! `break`, `continue`, `goto` and `return`: finding where each leads.

use hashbrown::HashMap;
use zhbox_frontend::Symbol;

use super::range_func::LoopBody;
use crate::lower::prelude::*;
use crate::mir::{Block, Op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    Break(Option<Symbol>),
    Continue(Option<Symbol>),
    Goto(Symbol),
    /// The result variables have been set.
    Return,
}

/// The places that a jump can lead to in the function being lowered.
#[derive(Default)]
pub(in crate::lower) struct Jumps {
    enclosing: Vec<Breakable>,
    /// Each label's block, and whether it lies behind.
    labels: HashMap<Symbol, (Block, bool)>,
    has_label_behind: bool,
    /// Present in the body of a `range` over a function, which hands other jumps to its parent.
    pub(super) loop_body: Option<LoopBody>,
}

/// A loop, `switch` or `select`.
pub(super) struct Breakable {
    pub label: Option<Symbol>,
    pub done: Block,
    /// Where `continue` leads, in a loop.
    pub next: Option<Block>,
}

impl Jumps {
    /// Whether the statement being lowered can run twice in one call of the Go function.
    pub(super) fn may_repeat(&self) -> bool {
        self.enclosing.iter().any(|outer| outer.next.is_some()) || self.has_label_behind
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn within(&mut self, breakable: Breakable, body: impl FnOnce(&mut Self)) {
        self.frame.jumps.enclosing.push(breakable);
        body(self);
        self.frame.jumps.enclosing.pop();
    }

    pub(super) fn declare_label(&mut self, label: Symbol) {
        let block = self.new_block();
        self.frame.jumps.labels.insert(label, (block, false));
    }

    pub(super) fn enter_label(&mut self, label: Symbol) {
        if let Some((block, behind)) = self.frame.jumps.labels.get_mut(&label).filter(|_| !label.is_blank()) {
            (*behind, self.frame.jumps.has_label_behind) = (true, true);
            let block = *block;
            self.enter(block);
        }
    }

    pub(super) fn jump(&mut self, jump: Jump) {
        let named = |label: Option<Symbol>| {
            self.frame
                .jumps
                .enclosing
                .iter()
                .rev()
                .filter(move |outer| label.is_none() || outer.label == label)
        };
        let target = match jump {
            Jump::Break(label) => named(label).next().map(|outer| (outer.done, false)),
            Jump::Continue(label) => named(label).find_map(|outer| outer.next).map(|next| (next, false)),
            Jump::Goto(label) => self.frame.jumps.labels.get(&label).copied(),
            Jump::Return => None,
        };
        match target {
            Some((block, is_backward)) => {
                if is_backward {
                    self.tick();
                }
                self.goto(block);
            }
            None if self.frame.jumps.loop_body.is_some() => self.jump_out_of_loop_body(jump),
            None => self.leave(),
        }
    }

    pub(super) fn tick(&mut self) {
        if !self.symbols.info(self.frame.code.func).hand_owned {
            self.push(Op::Tick);
        }
    }
}
