//! Superinstructions: one handler for a common run of instructions, which saves the jumps between them.
//!
//! Only the first instruction's handler is replaced. The rest stay as they are, so a jump into the run
//! still works, and a panic still knows which instruction it came from.

use std::cmp::Reverse;
use std::sync::LazyLock;

use hashbrown::HashMap;

use super::runs::RUNS;
use super::{Cx, Flow, Handler, Step, Tie};
use crate::optimize::Handover;

/// One step and then, unless it jumps, another.
pub struct Then<A, B>(A, B);

impl<A: Step, B: Step> Step for Then<A, B> {
    const FIRST: Handler = A::FIRST;
    const TIE: Tie = A::TIE;

    #[inline(always)]
    unsafe fn step(cx: &mut Cx, is_taken: bool) -> Flow {
        unsafe {
            A::step(cx, matches!(B::TIE, Tie::Takes(_) | Tie::PutsBack(_)))?;
            B::step(cx, is_taken)
        }
    }
}

/// An instruction of a run: its own handler, and its tie to those before it.
pub type Part = (Handler, Tie);

/// A table of runs.
pub enum Runs {
    /// Some instructions, and the one handler for them all.
    One(&'static [Part], Handler),
    Many(&'static [Runs]),
}

/// Declares a run for each way to take one instruction from every list of a row.
macro_rules! runs {
    (@then $last:ty) => { $last };
    (@then $first:ty, $($rest:ty),+) => { Then<$first, runs!(@then $($rest),+)> };
    (@row ($($each:ty,)*) ()) => { Runs::One(&[$((<$each as Step>::FIRST, <$each as Step>::TIE)),*], handler::<runs!(@then $($each),*)>) };
    (@row $taken:tt ([$($choice:ty),*] $($rest:tt)*)) => { runs!(@choose $taken [$($choice),*] ($($rest)*)) };
    (@choose $taken:tt [$($choice:ty),*] $rest:tt) => { Runs::Many(&[$(runs!(@take $taken $choice, $rest)),*]) };
    (@take ($($taken:ty,)*) $choice:ty, $rest:tt) => { runs!(@row ($($taken,)* $choice,) $rest) };
    ($($([$($choice:ty),*])+;)*) => { Runs::Many(&[$(runs!(@row () ($([$($choice),*])+))),*]) };
}
pub(super) use runs;

/// The runs as a tree, in which a node and a part lead to a further node, and to the handler of the run
/// that ends there if one does. The root is node 0.
#[derive(Default)]
struct Tree(HashMap<Edge, (usize, Option<Handler>)>);

/// A node and a [`Part`], with the handler as a number.
type Edge = (usize, usize, Tie);

impl Tree {
    fn with(mut self, runs: &Runs) -> Tree {
        let (parts, whole) = match *runs {
            Runs::Many(many) => return many.iter().fold(self, Tree::with),
            Runs::One(parts, whole) => (parts, whole),
        };
        let mut node = 0;
        for (index, &(handler, tie)) in parts.iter().enumerate() {
            let fresh = self.0.len() + 1;
            let next = self.0.entry((node, handler as usize, tie)).or_insert((fresh, None));
            next.1 = next.1.or((index + 1 == parts.len()).then_some(whole));
            node = next.0;
        }
        self
    }
}

/// An instruction of the code.
#[derive(Clone, Copy)]
pub struct Emitted {
    pub handler: Handler,
    /// A bit for each word of its operands that equals the latest result.
    pub fed: u8,
    pub handover: Handover,
}

/// What a jump between handlers costs, in the unit of [`Emitted::ties`].
const JUMP: i64 = 5;

impl Emitted {
    /// The ties that hold, each with the work that it saves.
    fn ties(self) -> impl Iterator<Item = (Tie, i64)> {
        let kinds = match self.handover {
            Handover::None => 1,
            Handover::Result => 2,
            Handover::Update => 3,
        };
        let tied = move |word| {
            [(Tie::Fed(word), 1), (Tie::Takes(word), 2), (Tie::PutsBack(word), 5)].into_iter().take(kinds)
        };
        (0..8).filter(move |word| self.fed >> word & 1 == 1).flat_map(tied).chain([(Tie::None, 0)])
    }
}

/// Gives each instruction the handler that is cheapest from there to the end of the code.
pub fn fuse(code: &[Emitted]) -> Vec<Handler> {
    static TREE: LazyLock<Tree> = LazyLock::new(|| Tree::default().with(&RUNS));
    let (tree, mut fused) = (&TREE.0, Vec::from_iter(code.iter().map(|each| each.handler)));
    let (mut costs, mut work) = (vec![0; code.len() + 1], Vec::new());
    for first in (0..code.len()).rev() {
        // Of two that cost the same, the longer is better.
        let mut best = (costs[first + 1], Reverse(first));
        work.push((0, first, 0));
        while let Some((node, last, saved)) = work.pop() {
            let Some(&instr) = code.get(last) else { continue };
            for (tie, gain) in instr.ties() {
                let Some(&(next, whole)) = tree.get(&(node, instr.handler as usize, tie)) else { continue };
                let saved = saved + gain;
                let cost = (costs[last + 1] - saved, Reverse(last));
                if let Some(whole) = whole.filter(|_| cost < best) {
                    (fused[first], best) = (whole, cost);
                }
                work.push((next, last + 1, saved));
            }
        }
        costs[first] = best.0 + JUMP;
    }
    fused
}
