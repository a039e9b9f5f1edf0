//! What a running program records: charges in a calling-context tree, and each function's calls.

use hashbrown::HashMap;
use zhbox_frontend::Span;
use zhbox_ir::mir::{Func, Site};

use super::Tally;
use crate::Cost;

/// A call stack. It lasts as long as its ledger, so it may be cached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Context(pub u32);

impl Context {
    /// The empty stack, from which a goroutine or a measured function starts.
    pub const ROOT: Context = Context(0);
}

/// The last call of a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Call {
    parent: Context,
    /// The function that holds `span`. It is the parent's callee, unless recursion was folded between them.
    caller: Option<Func>,
    span: Span,
    callee: Func,
    /// Whether the callee was already on the stack.
    is_recursive: bool,
}

/// Charges by site and call stack.
///
/// A run of recursive calls keeps only its last. So a stack has at most two frames for each function,
/// however deep the program goes, and still holds every function that is running.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// The last call of each context but the root.
    tree: Vec<Call>,
    contexts: HashMap<Call, Context>,
    /// The answers of [`Ledger::enter`].
    entered: HashMap<(Context, Span, Func), Context>,
    pub(super) charges: HashMap<(Context, Site), Tally>,
    pub(super) calls: HashMap<Func, u64>,
}

impl Ledger {
    /// The context in which `callee` runs when `context` calls it at `span`. This does not count the call.
    pub fn enter(&mut self, context: Context, span: Span, callee: Func) -> Context {
        if let Some(&known) = self.entered.get(&(context, span, callee)) {
            return known;
        }
        let last = self.last_call(context);
        let is_recursive = self.calls_of(context).any(|call| call.callee == callee);
        let parent =
            last.filter(|last| last.is_recursive && is_recursive).map_or(context, |last| last.parent);
        let call = Call { parent, caller: last.map(|last| last.callee), span, callee, is_recursive };
        let entered = *self.contexts.entry(call).or_insert_with(|| {
            self.tree.push(call);
            Context(self.tree.len() as u32)
        });
        self.entered.insert((context, span, callee), entered);
        entered
    }

    /// Records that `site` ran `times` in `context`, for `cost` in all.
    #[inline]
    pub fn charge(&mut self, context: Context, site: Site, times: u64, cost: Cost) {
        *self.charges.entry((context, site)).or_default() += Tally { times, cost };
    }

    /// Records that `func` was called `times` more.
    pub fn count_calls(&mut self, func: Func, times: u64) {
        *self.calls.entry(func).or_default() += times;
    }

    /// Forgets the charges and calls, to start another bill. Contexts stay valid.
    pub fn clear(&mut self) {
        self.charges.clear();
        self.calls.clear();
    }

    /// The stack of something that `func` does at `span` in `context`, innermost first. A frame whose line
    /// was folded away has none.
    pub(super) fn stack(&self, context: Context, func: Func, span: Span) -> Vec<(Func, Option<Span>)> {
        let mut frames = vec![(func, Some(span))];
        for call in self.calls_of(context) {
            if frames.last().is_some_and(|&(func, _)| func != call.callee) {
                frames.push((call.callee, None));
            }
            frames.extend(call.caller.map(|caller| (caller, Some(call.span))));
        }
        frames
    }

    fn last_call(&self, context: Context) -> Option<Call> {
        context.0.checked_sub(1).map(|index| self.tree[index as usize])
    }

    fn calls_of(&self, context: Context) -> impl Iterator<Item = Call> {
        std::iter::successors(self.last_call(context), |call| self.last_call(call.parent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stack_after(calls: impl IntoIterator<Item = u32>) -> (Vec<u32>, usize) {
        let mut ledger = Ledger::default();
        let (mut context, mut func) = (Context::ROOT, Func::from_u32(0));
        for callee in calls {
            func = Func::from_u32(callee);
            context = ledger.enter(context, Span::NONE, func);
        }
        let stack = ledger.stack(context, func, Span::NONE);
        (stack.iter().rev().map(|(func, _)| func.as_u32()).collect(), ledger.tree.len())
    }

    #[test]
    fn a_stack_without_recursion_is_kept_whole() {
        assert_eq!(stack_after([0, 1, 2]), (vec![0, 1, 2], 3));
    }

    #[test]
    fn recursion_is_folded_and_loses_no_function() {
        let (stack, contexts) = stack_after([0].into_iter().chain([1, 2, 3].repeat(1000)).chain([1, 2, 4]));
        assert_eq!(stack, [0, 1, 2, 3, 1, 2, 4]);
        assert_eq!(contexts, 8);
    }
}
