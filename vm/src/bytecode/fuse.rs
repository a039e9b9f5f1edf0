//! Superinstructions: one handler for a common run of instructions, which saves the jumps between them.
//!
//! Only the first instruction's handler is replaced. The rest stay as they are, so a jump into the run
//! still works, and a panic still knows which instruction it came from.

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::runs::RUNS;
use super::{Cx, Flow, Handler, Step};

/// One step and then, unless it jumps, another.
pub struct Then<A, B>(A, B);

impl<A: Step, B: Step> Step for Then<A, B> {
    #[inline(always)]
    unsafe fn step(cx: &mut Cx) -> Flow {
        unsafe {
            A::step(cx)?;
            B::step(cx)
        }
    }
}

/// A table of runs.
pub enum Runs {
    /// The handlers of some instructions, and the one handler for them all.
    One(&'static [Handler], Handler),
    Many(&'static [Runs]),
}

/// Declares a run for each way to take one instruction from every list of a row.
macro_rules! runs {
    (@then $last:ty) => { $last };
    (@then $first:ty, $($rest:ty),+) => { Then<$first, runs!(@then $($rest),+)> };
    (@row ($($each:ty,)*) ()) => { Runs::One(&[$(handler::<$each>),*], handler::<runs!(@then $($each),*)>) };
    (@row $taken:tt ([$($choice:ty),*] $($rest:tt)*)) => { runs!(@choose $taken [$($choice),*] ($($rest)*)) };
    (@choose $taken:tt [$($choice:ty),*] $rest:tt) => { Runs::Many(&[$(runs!(@take $taken $choice, $rest)),*]) };
    (@take ($($taken:ty,)*) $choice:ty, $rest:tt) => { runs!(@row ($($taken,)* $choice,) $rest) };
    ($($([$($choice:ty),*])+;)*) => { Runs::Many(&[$(runs!(@row () ($([$($choice),*])+))),*]) };
}
pub(super) use runs;

/// The runs as a tree, in which a node and a handler lead to a further node, and to the handler of the run
/// that ends there if one does. The root is node 0.
#[derive(Default)]
struct Tree(HashMap<(usize, usize), (usize, Option<Handler>)>);

impl Tree {
    fn with(mut self, runs: &Runs) -> Tree {
        let (parts, whole) = match *runs {
            Runs::Many(many) => return many.iter().fold(self, Tree::with),
            Runs::One(parts, whole) => (parts, whole),
        };
        let mut node = 0;
        for (index, &part) in parts.iter().enumerate() {
            let fresh = self.0.len() + 1;
            let next = self.0.entry((node, part as usize)).or_insert((fresh, None));
            next.1 = next.1.or((index + 1 == parts.len()).then_some(whole));
            node = next.0;
        }
        self
    }
}

/// Gives each instruction the handler that takes the fewest jumps from there to the end of the code.
pub fn fuse(handlers: &[Handler]) -> Vec<Handler> {
    static TREE: LazyLock<Tree> = LazyLock::new(|| Tree::default().with(&RUNS));
    let (tree, mut fused) = (&TREE.0, handlers.to_vec());
    let mut jumps = vec![0u32; handlers.len() + 1];
    for first in (0..handlers.len()).rev() {
        let (mut node, mut fewest) = (0, jumps[first + 1]);
        for (last, &handler) in handlers.iter().enumerate().skip(first) {
            let Some(&(next, whole)) = tree.get(&(node, handler as usize)) else { break };
            if let Some(whole) = whole.filter(|_| jumps[last + 1] <= fewest) {
                (fused[first], fewest) = (whole, jumps[last + 1]);
            }
            node = next;
        }
        jumps[first] = fewest + 1;
    }
    fused
}
