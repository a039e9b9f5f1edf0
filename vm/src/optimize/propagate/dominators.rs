//! For each block, an earlier one that every way to it passes, by forward jumps alone.

use crate::lir::Body;

/// How far two ways into a block are followed back. Beyond that, only the entry is taken to dominate it.
const MAX_MEETING: usize = 128;

pub fn dominators(body: &Body) -> Vec<usize> {
    let mut dominators = vec![usize::MAX; body.blocks.len()];
    for (index, block) in body.blocks.iter().enumerate() {
        if dominators[index] == usize::MAX {
            dominators[index] = 0;
        }
        for next in block.end.successors().into_iter().filter(|&next| next > index) {
            let (mut a, mut b) = (index, dominators[next].min(index));
            for _ in 0..MAX_MEETING {
                if a == b {
                    break;
                }
                (a, b) = (dominators[a.max(b)], a.min(b));
            }
            dominators[next] = if a == b { a } else { 0 };
        }
    }
    dominators
}
